// The in-page capture control. It uses no markup and no style attribute, which a page's policy may forbid.

const BUTTON_STYLE = `
:host { all: initial !important; }
div { position: fixed; z-index: 2147483647; right: max(8px, env(safe-area-inset-right)); bottom: max(8px, env(safe-area-inset-bottom));
  display: flex; flex-wrap: wrap; justify-content: end; align-items: center; gap: 4px; box-sizing: border-box; max-width: min(420px, 100vw - 16px);
  padding: 4px; border-radius: 10px; background: #16181df0; color: #e8eaf0; font: 14px/1.3 system-ui, sans-serif; box-shadow: 0 2px 10px #0008; }
p { margin: 0; }
p:not(:empty) { padding: 4px 8px; overflow-wrap: anywhere; }
button { min-height: 44px; padding: 0 14px; border: 0; border-radius: 7px; background: #353a46; color: inherit; font: inherit; cursor: pointer; touch-action: manipulation; }
button:last-child { background: #3b62d9; color: #fff; }`;
const POINTER_EVENTS = ["pointerdown", "pointerup", "mousedown", "mouseup", "touchstart", "touchend", "click"];

/** @type {HTMLElement | undefined} */
let shownButton;

/** @param {ButtonOptions} [options] */
function showButton({ target, inspector, onPress } = {}) {
  if (!globalThis.document) throw new Error("Afterimage: a worker has nowhere to show a button");
  const [holder, panel, message] = ["afterimage-button", "div", "p"].map((name) => document.createElement(name));
  const style = new CSSStyleSheet();
  style.replaceSync(BUTTON_STYLE);
  Object.assign(holder.attachShadow({ mode: "open" }), { adoptedStyleSheets: [style] }).append(panel);
  message.role = "status";
  panel.append(message);
  for (const type of POINTER_EVENTS) holder.addEventListener(type, (event) => event.stopPropagation());

  /**
   * @param {string} text
   * @param {Record<string, () => unknown>} actions
   */
  const show = (text, actions) => {
    const hadFocus = document.activeElement === holder;
    const buttons = Object.entries(actions).map(([textContent, onclick]) => Object.assign(document.createElement("button"), { textContent, onclick }));
    message.textContent = text;
    panel.querySelectorAll("button").forEach((button) => button.remove());
    panel.append(...buttons);
    if (hadFocus) buttons.at(-1)?.focus();
  };
  const explain = (/** @type {any} */ error) => String(error?.message ?? error).replace("Afterimage: ", "");
  const press = async () => {
    const waiting = new AbortController();
    show("Waiting for a frame\u2026", { Cancel: () => waiting.abort("") });
    try {
      if (onPress) return show(await onPress(waiting.signal), { Capture: press });
      const capture = await api.capture(target, { signal: waiting.signal });
      const inspect = () => capture.inspect(inspector).catch((error) => (message.textContent = explain(error)));
      show(`${capture.draws} ${capture.draws === 1 ? "draw" : "draws"}`, { Save: () => capture.download(), Inspect: inspect, Capture: press });
    } catch (error) {
      show(explain(error), { Capture: press });
    }
  };
  show("", { Capture: press });

  shownButton?.remove();
  shownButton = holder;
  const attach = () => shownButton === holder && document.documentElement.append(holder);
  if (document.readyState === "loading") document.addEventListener("DOMContentLoaded", attach);
  else attach();
  return {
    remove() {
      holder.remove();
      if (shownButton === holder) shownButton = undefined;
    },
  };
}

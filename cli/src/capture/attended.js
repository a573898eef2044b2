// Shows the capture button in the top frame, and holds each press until attended.rs answers it.

(() => {
  const key = Symbol.for("afterimage.attendant");
  if (key in globalThis || globalThis.top !== globalThis.window || !globalThis.document) return;
  const { afterimage } = /** @type {typeof globalThis & {afterimage: import("../../../capture/api.js").Afterimage}} */ (globalThis);

  /** @type {((text: string) => void) | undefined} */
  let reply;
  /** @param {string} text */
  const answer = (text) => {
    reply?.(text);
    reply = undefined;
  };

  afterimage.showButton({
    onPress: (cancelled) =>
      new Promise((resolve) => {
        // A press writes a file, so the page's own clicks do not count.
        if (!navigator.userActivation.isActive) return resolve("");
        reply = resolve;
        cancelled.addEventListener("abort", () => answer(""));
      }),
  });
  Object.defineProperty(globalThis, key, { value: { isPressed: () => Boolean(reply), answer } });
})();

// The `afterimage` object.

let usesWebGpu = false;
/** The API of the same-origin frame in which `start` began a capture. @type {any} */
let startedIn;

/**
 * Each realm has its own prototypes, and so its own recorder.
 * @param {any} target
 */
function apiOfOtherRealm(target) {
  const realm = (target?.canvas ?? target)?.ownerDocument?.defaultView;
  if (!realm || realm === globalThis || watchedBy.has(target)) return undefined;
  if (!realm.afterimage) throw new Error("Afterimage: that canvas is in another frame. Load the script there, before that frame's own");
  return realm.afterimage;
}

/**
 * Lets the target be left out before the options.
 * @param {any} target
 * @param {CaptureOptions} [options]
 * @returns {[Target | undefined, CaptureOptions]}
 */
function targetAndOptions(target, options) {
  const isOptions = typeof target === "object" && target !== null && Object.prototype.toString.call(target) === "[object Object]";
  return isOptions ? [undefined, target] : [target, options ?? {}];
}

/** @param {Canvas} canvas */
function describeCanvas(canvas) {
  if (!("localName" in canvas)) return "OffscreenCanvas";
  const selector = ["canvas", canvas.id && `#${canvas.id}`, ...Array.from(canvas.classList, (name) => `.${name}`)].join("");
  if (!canvas.isConnected) return `${selector} (detached)`;
  return canvas.getRootNode() === canvas.ownerDocument ? selector : `${selector} (in a shadow root)`;
}

/** @satisfies {import("../api.js").Afterimage} */
const api = {
  /**
   * Captures the next frames that draw.
   * @param {Target | CaptureOptions} [first]
   * @param {CaptureOptions} [second]
   * @returns {Promise<Capture>}
   */
  async capture(first, second) {
    const [target, options] = targetAndOptions(first, second);
    const other = apiOfOtherRealm(target);
    if (other) return other.capture(target, options);
    return await (options.untilMarked ? captureUntilMarked : captureNext)(target, options);
  },

  mark,
  showButton,
  live,
  watchErrors,

  /**
   * Records every call from now until `stop`.
   * @param {Target | CaptureOptions} [first]
   * @param {CaptureOptions} [second]
   */
  start(first, second) {
    const [target, options] = targetAndOptions(first, second);
    startedIn = apiOfOtherRealm(target);
    if (startedIn) startedIn.start(target, options);
    else beginCapture(target, 0, options);
  },

  /** @returns {Promise<Capture>} */
  async stop() {
    const other = startedIn;
    startedIn = undefined;
    if (other) return other.stop();
    if (!capturing || capturing.settle) throw failure ?? new Error("Afterimage: stop() needs a start() before it");
    return finishCapture();
  },

  /**
   * @param {unknown} object
   * @param {string} name
   */
  label(object, name) {
    if (typeof object === "object" && object) labels.set(object, String(name));
  },

  /** @param {string} name */
  pushGroup(name) {
    if (recording) writeMarker(wasm_bindgen.push_group, name);
  },

  popGroup() {
    if (recording) guarded(wasm_bindgen.pop_group);
  },

  canvases: () =>
    [...watchedContexts].flatMap((watched) => {
      const [context, canvas] = [watched.weak.deref(), shownCanvas(watched)];
      if (!context || !canvas || isLost(watched)) return [];
      const api = classOf(context) === "WebGL2RenderingContext" ? "webgl2" : "webgl";
      const { drawingBufferWidth: width, drawingBufferHeight: height } = context;
      return [{ number: watched.number, canvas, context, api, width, height, description: describeCanvas(canvas) }];
    }),

  status: () => ({
    error: failure?.message ?? null,
    blocked: blockedByPolicy,
    webgpu: usesWebGpu,
    recording: Boolean(guarded(wasm_bindgen.has_drawn)),
  }),

  /** Defines the `spector` that engines look for. It is opt-in, because engines behave differently when they find it. */
  shimSpector() {
    let marked = false;
    const clearMarker = () => {
      if (marked) api.popGroup();
      marked = false;
    };
    const setMarker = (/** @type {string} */ name) => {
      clearMarker();
      api.pushGroup(name);
      marked = true;
    };
    const log = (/** @type {string} */ message) => recording && writeMarker(wasm_bindgen.log, message);
    /** @type {any} */ (globalThis).spector ??= { setMarker, clearMarker, log };
  },
};

/**
 * @param {(text: string) => void} write
 * @param {unknown} value
 */
function writeMarker(write, value) {
  const text = String(value);
  guarded(() => write(text));
}

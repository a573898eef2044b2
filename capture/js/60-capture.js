// Starting and ending a capture, and the result.

/** Where `cargo xtask serve` puts the inspector too. */
const INSPECTOR = "http://127.0.0.1:8080/";
const INSPECTOR_WAIT_MS = 10_000;
const ALREADY_CAPTURING = "Afterimage: a capture is already running. Wait for it, or stop it";

class Capture {
  #file;

  /**
   * @param {Recorded} recorded
   * @param {Capture[]} others
   */
  constructor([file, draws, commands, frames, key], others = []) {
    this.#file = file;
    this.draws = draws;
    this.commands = commands;
    this.frames = frames;
    /** After a `start` with no target: the captures of the contexts that drew less. */
    this.others = others;
    /** @type {Capture[]} */
    this.earlier = [];
    this.canvas = [...watchedContexts].find((watched) => watched.key === key)?.number ?? -1;
  }

  async blob() {
    return this.#file;
  }

  download(name = "capture.json") {
    if (!globalThis.document) throw new Error("Afterimage: a worker cannot download. Post `await capture.blob()` to the page");
    const href = URL.createObjectURL(this.#file);
    Object.assign(document.createElement("a"), { href, download: name }).click();
    later(() => URL.revokeObjectURL(href), 60_000);
  }

  /** Opens the inspector at `address` and hands it the file, which goes to no server. */
  inspect(address = INSPECTOR) {
    const url = new URL(address, location.href);
    url.searchParams.set("from", "opener");
    const inspector = globalThis.open?.(url);
    if (!inspector) return Promise.reject(new Error("Afterimage: no window could be opened. Allow pop-ups, or use download()"));
    return new Promise((resolve, reject) => {
      const reply = (/** @type {object} */ message) => inspector.postMessage(message, url.origin);
      // It goes on listening, so that an inspector that was started too late only needs a reload.
      const onMessage = (/** @type {MessageEvent} */ event) => {
        if (event.source !== inspector || event.origin !== url.origin) return;
        event.stopImmediatePropagation();
        if (event.data?.afterimage === "ready") {
          reply({ afterimage: "capture", name: `${document.title || "capture"}.json`, file: this.#file });
          resolve(undefined);
        } else if (event.data?.afterimage === "shader") {
          const { program, stage, source } = event.data;
          const replaced = (async () => live.replaceShader(this.canvas, program, stage, source))();
          replaced.catch((error) => error.message).then((error) => reply({ afterimage: "replaced", error }));
        }
      };
      addEventListener("message", onMessage, { capture: true });
      const remedy = `Run \`afterimage open --port ${url.port || 8080}\` and reload its tab, or use download()`;
      later(() => reject(new Error(`Afterimage: no inspector answered at ${url.origin}. ${remedy}`)), INSPECTOR_WAIT_MS);
    });
  }
}

/** @type {Capturing | undefined} */
let capturing;
/** The element that shows each transferred OffscreenCanvas. @type {WeakMap<object, HTMLCanvasElement>} */
const placeholders = new WeakMap();
/** Canvases that have another kind of context, by its name. @type {WeakMap<object, string>} */
const otherContexts = new WeakMap();

/** @param {Watched} watched */
function shownCanvas(watched) {
  const canvas = watched.weak.deref()?.canvas;
  return canvas && (placeholders.get(canvas) ?? canvas);
}

/**
 * @param {any} target
 * @returns {Capturing["wants"]}
 */
function matcher(target) {
  if (target === undefined || target === null) return () => true;
  if (typeof target === "number") return (watched) => watched.number === target;
  if (typeof target === "string") {
    // An invalid selector must throw now, and not inside one of the page's calls.
    globalThis.document?.createDocumentFragment().querySelector(target);
    return (watched) => Boolean(/** @type {any} */ (shownCanvas(watched))?.matches?.(target));
  }
  if (!/^(HTMLCanvasElement|OffscreenCanvas|WebGL2?RenderingContext)$/.test(classOf(target))) {
    throw new TypeError("Afterimage: the target must be a canvas, a WebGL context, a selector or a number from canvases()");
  }
  if (otherContexts.has(target)) throw new Error(`Afterimage: that canvas has a ${otherContexts.get(target)} context, not WebGL`);
  return (watched) => watchedBy.get(target) === watched || shownCanvas(watched) === target;
}

/** @param {Watched} watched */
function enlistIfWanted(watched) {
  if (!capturing?.wants(watched)) return;
  watched.held = watched.weak.deref();
  guarded(() => wasm_bindgen.enlist(watched.key));
}

/**
 * @param {unknown} target
 * @param {number} frames 0 records until `finishCapture`
 * @param {CaptureOptions} options
 * @param {Capturing["settle"]} [settle]
 */
function beginCapture(target, frames, options, settle) {
  if (failure) throw failure;
  if (capturing) throw new Error(ALREADY_CAPTURING);
  const begun = { wants: matcher(target), settle, arm: () => wasm_bindgen.arm(frames, Boolean(options.allStacks)) };
  capturing = begun;
  recording = watching = true;
  guarded(begun.arm);
  watchedContexts.forEach(enlistIfWanted);
  awaitPaint();
  return begun;
}

/**
 * @param {Target | undefined} target
 * @param {CaptureOptions} options
 * @returns {Promise<Capture>}
 */
function captureNext(target, options) {
  return new Promise((resolve, reject) => {
    const { frames = 1, signal } = options;
    if (!Number.isInteger(frames) || frames < 1 || frames >= 2 ** 31) throw new RangeError("Afterimage: frames must be a whole number from 1");
    signal?.throwIfAborted();
    const begun = beginCapture(target, frames, options, { resolve, reject });
    signal?.addEventListener("abort", () => capturing === begun && abandonCapture(signal.reason), { once: true });
    step();
  });
}

function endCapture() {
  const ended = capturing;
  capturing = undefined;
  recording = false;
  watching = relocated.size > 0 || Boolean(errorWatch);
  stopClock();
  for (const watched of watchedContexts) watched.held = undefined;
  return ended;
}

/** @param {unknown} reason */
function abandonCapture(reason) {
  guarded(wasm_bindgen.cancel);
  endCapture()?.settle?.reject(reason);
}

function finishCapture() {
  const [busiest, ...rest] = guarded(wasm_bindgen.finish) ?? [];
  endCapture();
  if (failure) throw failure;
  if (typeof busiest !== "object") {
    throw new Error(`Afterimage: ${busiest ?? "the target had no working WebGL context between start() and stop()"}`);
  }
  return new Capture(busiest, rest.flatMap((other) => (typeof other === "object" ? [new Capture(other)] : [])));
}

function endFrame() {
  const settle = capturing?.settle;
  if (!recording) return;
  if (guarded(wasm_bindgen.end_frame) && settle) {
    try {
      settle.resolve(finishCapture());
    } catch (error) {
      settle.reject(error);
    }
  } else if (!guarded(wasm_bindgen.has_drawn)) {
    // A selector may match only once the canvas is in the document.
    watchedContexts.forEach(enlistIfWanted);
  } else if (settle) {
    step();
  }
}

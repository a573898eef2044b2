// Installs everything, unless the page already has the script.

/**
 * Tells the recorder around something that may clear a canvas.
 * @param {Native} native
 * @param {boolean} transfers
 * @param {any} canvas or its context
 * @param {IArguments} args
 */
function changeCanvas(native, transfers, canvas, args) {
  const key = recording ? watchedBy.get(canvas)?.key : undefined;
  if (key) guarded(() => wasm_bindgen.before_canvas_change(key, transfers));
  const result = Reflect.apply(native, canvas, args);
  if (key && !transfers) guarded(() => wasm_bindgen.after_resize(key));
  return result;
}

/**
 * @param {any} canvas
 * @param {unknown} context
 */
function noteContext(canvas, context) {
  if (!context || inRecorder || watchedBy.has(context)) return;
  if (!hookedPrototypeOf(context)) {
    otherContexts.set(canvas, classOf(context));
    return;
  }
  const first = !memory;
  if (!loadRecorder()) return failure && abandonCapture(failure);
  if (first && capturing) guarded(capturing.arm);
  watchContext(/** @type {Context} */ (context), false);
}

/** @param {object} prototype */
function hookCanvas(prototype) {
  replaceMethod(prototype, "getContext", (native) => ({
    getContext() {
      const context = Reflect.apply(native, this, arguments);
      noteContext(this, context);
      return context;
    },
  }));
  replaceMethod(prototype, "transferToImageBitmap", (native) => ({
    transferToImageBitmap() {
      return changeCanvas(native, true, this, arguments);
    },
  }));
  replaceMethod(prototype, "transferControlToOffscreen", (native) => ({
    transferControlToOffscreen() {
      const offscreen = Reflect.apply(native, this, arguments);
      placeholders.set(offscreen, /** @type {any} */ (this));
      return offscreen;
    },
  }));
  hookClearingSetter(prototype, "width");
  hookClearingSetter(prototype, "height");
}

/**
 * @param {object} prototype
 * @param {string} name
 */
function hookClearingSetter(prototype, name) {
  const native = Object.getOwnPropertyDescriptor(prototype, name)?.set;
  if (!native) return;
  const wrapper = {
    set [name](/** @type {unknown} */ _value) {
      changeCanvas(native, false, this, arguments);
    },
  };
  Object.defineProperty(prototype, name, { set: Object.getOwnPropertyDescriptor(wrapper, name)?.set });
}

/**
 * @param {unknown} prototype
 * @param {string} name
 * @param {() => void} notice
 */
function noticeCalls(prototype, name, notice) {
  replaceMethod(prototype, name, (native) => ({
    [name]() {
      notice();
      return Reflect.apply(native, this, arguments);
    },
  }));
}

/** A worker presents its canvas straight after its animation callbacks, before any microtask could read the picture. */
function hookWorkerAnimation() {
  let holder = /** @type {any} */ (globalThis);
  while (holder && !Object.hasOwn(holder, "requestAnimationFrame")) holder = Object.getPrototypeOf(holder);
  replaceMethod(holder, "requestAnimationFrame", (native) => ({
    requestAnimationFrame(...args) {
      const [callback] = args;
      const thenRead = (/** @type {number} */ time) => {
        try {
          callback(time);
        } finally {
          if (recording) guarded(wasm_bindgen.checkpoint);
        }
      };
      return native.apply(this, typeof callback === "function" ? [thenRead] : args);
    },
  }));
}

function install() {
  const realm = /** @type {any} */ (globalThis);
  for (const name of ["WebGLRenderingContext", "WebGL2RenderingContext"]) {
    if (!realm[name]) continue;
    installHooks(realm[name].prototype, Hooks.table[name]);
    hookClearingSetter(realm[name].prototype, "drawingBufferColorSpace");
  }
  for (const kind of [realm.HTMLCanvasElement, realm.OffscreenCanvas]) if (kind) hookCanvas(kind.prototype);
  noticeCalls(realm.GPU?.prototype, "requestAdapter", () => (usesWebGpu = true));
  noticeCalls(realm.XRSession?.prototype, "requestAnimationFrame", () => (clock.inXrFrame = recording));
  Object.defineProperty(globalThis, "afterimage", { value: api, writable: true, configurable: true });
  // A policy in a <meta> tag further down would block a later compile.
  if (realm.document) loadRecorder();
  else hookWorkerAnimation();
}

if (!Object.hasOwn(globalThis, "afterimage")) install();

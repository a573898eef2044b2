// Puts the trampolines on the prototypes, and carries a watched call through the recorder.

const NULL_KEY = 0;
const UNKNOWN_KEY = 1;
let lastKey = UNKNOWN_KEY;

/** @type {WeakMap<object, number>} */
const keys = new WeakMap();
/** By context, by extension object and by canvas. @type {WeakMap<object, Watched>} */
const watchedBy = new WeakMap();
/** @type {Set<Watched>} */
const watchedContexts = new Set();
let contextsSeen = 0;
/** The browser's own functions. @type {WeakMap<object, Record<string, Native>>} */
const nativesByPrototype = new WeakMap();

/** By key, what stands for each uniform location that a shader edit has outdated. @type {Map<number, object | null>} */
const relocated = new Map();

/** The call in progress. @type {{args: any[], watched?: Watched}} */
const current = { args: [] };
const NO_ARGUMENTS = current.args;
/** Lets the frame clock see whether the page is still calling. */
let callCount = 0;

/** @param {any} object */
const keyOf = (object) => (object === null || object === undefined ? NULL_KEY : (keys.get(object) ?? UNKNOWN_KEY));

/** @param {any} value */
const relocate = (value) => (typeof value === "object" && relocated.has(keyOf(value)) ? relocated.get(keyOf(value)) : value);

/** @type {FinalizationRegistry<[Watched, number]>} */
const collected = new FinalizationRegistry(([watched, key]) => {
  if (key === watched.key) watchedContexts.delete(watched);
  guarded(() => wasm_bindgen.forget(watched.key, key));
});

/**
 * Replaces a method with one of the same name and length.
 * @param {any} prototype
 * @param {string} name
 * @param {(native: Native) => Record<string, Native>} wrap
 */
function replaceMethod(prototype, name, wrap) {
  const native = prototype?.[name];
  if (typeof native !== "function") return undefined;
  const value = Object.defineProperty(wrap(native)[name], "length", { value: native.length });
  Object.defineProperty(prototype, name, { value });
  return native;
}

/**
 * @param {object} prototype
 * @param {Hook[]} hooks
 */
function installHooks(prototype, hooks) {
  if (nativesByPrototype.has(prototype)) return;
  /** @type {Record<string, Native>} */
  const natives = {};
  for (const [name, overloads, trampoline] of hooks) {
    const native = replaceMethod(prototype, name, (native) => trampoline(native, watcher(name, overloads, native)));
    if (native) natives[name] = native;
  }
  nativesByPrototype.set(prototype, natives);
}

/**
 * An object through which the recorder reaches the browser's own functions, without keeping the receiver alive.
 * @param {object} prototype
 * @param {() => unknown} receiver
 */
function standIn(prototype, receiver) {
  const natives = Object.entries(nativesByPrototype.get(prototype) ?? {});
  return Object.fromEntries(natives.map(([name, native]) => [name, (/** @type {any[]} */ ...args) => native.apply(receiver(), args)]));
}

/**
 * The prototype that has a context's hooks; undefined for anything but a WebGL context.
 * @param {unknown} context
 */
function hookedPrototypeOf(context) {
  return [globalThis.WebGLRenderingContext, globalThis.WebGL2RenderingContext].find((kind) => kind && context instanceof kind)?.prototype;
}

/**
 * @param {Context} context
 * @param {boolean} late
 */
function watchContext(context, late) {
  /** @type {Watched} */
  const watched = { key: ++lastKey, number: contextsSeen++, weak: new WeakRef(context), held: undefined, late, lost: false, lifeline: [[], []] };
  watchedBy.set(context, watched).set(context.canvas, watched);
  watchedContexts.add(watched);
  collected.register(context, [watched, watched.key]);
  listenForLoss(context.canvas, watched);
  startTracking(watched);
  return watched;
}

/**
 * @param {EventTarget} canvas
 * @param {Watched} watched
 */
function listenForLoss(canvas, watched) {
  const onLoss = () => {
    // The page can dispatch such an event itself.
    watched.lost = isLost(watched);
    if (watched.lost) guarded(() => wasm_bindgen.context_lost(watched.key));
  };
  canvas.addEventListener("webglcontextlost", onLoss, { capture: true });
}

/** @param {Watched} watched */
function isLost(watched) {
  const context = watched.weak.deref();
  return Boolean(nativesByPrototype.get(hookedPrototypeOf(context) ?? {})?.isContextLost.call(context) ?? true);
}

/** @param {Watched} watched */
function startTracking(watched) {
  const context = () => /** @type {any} */ (watched.held ?? watched.weak.deref());
  const functions = standIn(hookedPrototypeOf(context()) ?? {}, context);
  for (const name of ["drawingBufferWidth", "drawingBufferHeight", "drawingBufferFormat", "drawingBufferColorSpace"]) {
    Object.defineProperty(functions, name, { get: () => context()[name] });
  }
  watched.lost = false;
  watched.lifeline = guarded(() => wasm_bindgen.watch_context(watched.key, functions, watched.late)) ?? watched.lifeline;
  enlistIfWanted(watched);
}

/**
 * The context that a call must be recorded for, if any.
 * @param {any} receiver
 */
function contextFor(receiver) {
  const watched = watchedBy.get(receiver) ?? (hookedPrototypeOf(receiver) && loadRecorder() ? watchContext(receiver, true) : undefined);
  if (!watched?.lost) return watched;
  if (isLost(watched)) return undefined;
  watched.late = false;
  startTracking(watched);
  return watched;
}

/** How many frames of a stack are `takeStack`, `watch` and the trampoline. */
const OWN_FRAMES = 3;
const STACK_DEPTH = 40;

/** Formatting is the slow part, and V8 leaves that until `stack` is read. */
function takeStack() {
  const limit = Error.stackTraceLimit;
  Reflect.set(Error, "stackTraceLimit", OWN_FRAMES + STACK_DEPTH);
  const stack = new Error();
  if (limit === undefined) Reflect.deleteProperty(Error, "stackTraceLimit");
  else Reflect.set(Error, "stackTraceLimit", limit);
  return stack;
}

/**
 * @param {string} name
 * @param {Overload[]} overloads
 * @param {Native} native
 * @returns {Native}
 */
function watcher(name, overloads, native) {
  const longest = Math.max(...overloads.map((overload) => overload[1].length));
  return function watch(...args) {
    if (failure && name === "getError") return watchedBy.get(this)?.lifeline[1].shift() ?? native.apply(this, args);
    const watched = failure || inRecorder ? undefined : contextFor(this);
    const overload = watched && chooseOverload(overloads, args, longest);
    if (!overload || !convertArguments(overload[1], args) || failure) return native.apply(this, args);

    inRecorder = true;
    current.args = args;
    current.watched = watched;
    callCount++;
    let length = 0;
    let stack;
    try {
      handOverRepeats();
      length = writeWords(overload, args);
      if (wasm_bindgen.before_call(watched.key, overload[0], length)) stack = takeStack();
    } catch (cause) {
      crash(cause);
    }
    const errors = errorWatch;
    const pending = watched.lifeline[1].length;
    try {
      const result = native.apply(this, relocated.size ? args.map(relocate) : args);
      try {
        if (failure) return result;
        const seen = wasm_bindgen.after_call(watched.key, overload[0], length, result, stack);
        const error = errors && errorOfCall(errors, watched, pending);
        if (errors && error) noteError(errors, name, args, error, takeStack());
        return seen;
      } catch (cause) {
        crash(cause);
        return result;
      }
    } finally {
      inRecorder = false;
      current.args = NO_ARGUMENTS;
    }
  };
}

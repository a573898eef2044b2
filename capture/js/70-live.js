// What the user can do to the running page. None of it is in place until it is asked for.

const STEP_MS = 1000 / 60;
/** Measuring ends by itself this long after the last request, so a closed panel leaves no cost behind. */
const MEASURE_MS = 2000;
const SAMPLES_KEPT = 240;
const STAGES = { vertex: 0x8b31, fragment: 0x8b30 };

/** @typedef {{held: Map<number, FrameRequestCallback>, time: number, undo: (() => void)[]}} Pause */
/** @type {Pause | undefined} */
let paused;

function pause() {
  if (paused || !nextAnimationFrame) return;
  // The frame that is already due still runs, and the clock must not go back after it.
  /** @type {Pause} */
  const state = (paused = { held: new Map(), time: performance.now() + STEP_MS, undo: [] });
  const epoch = Date.now() - performance.now();
  /**
   * @param {any} holder
   * @param {string} name
   * @param {(native: Native, ...args: any[]) => unknown} whilePaused
   */
  const override = (holder, name, whilePaused) => {
    const own = Object.getOwnPropertyDescriptor(holder, name);
    const native = holder[name].bind(holder);
    holder[name] = (/** @type {any[]} */ ...args) => (paused === state ? whilePaused(native, ...args) : native(...args));
    state.undo.push(() => (own ? Object.defineProperty(holder, name, own) : delete holder[name]));
  };
  override(globalThis, "requestAnimationFrame", (native, callback) => {
    const id = native(() => {});
    state.held.set(id, callback);
    return id;
  });
  override(globalThis, "cancelAnimationFrame", (native, id) => void (state.held.delete(id) || native(id)));
  override(performance, "now", () => state.time);
  override(Date, "now", () => Math.round(epoch + state.time));
}

/**
 * @param {Map<number, FrameRequestCallback>} held
 * @param {number} time
 */
function runHeld(held, time) {
  for (const id of Array.from(held.keys())) {
    const callback = held.get(id);
    held.delete(id);
    try {
      callback?.(time);
    } catch (error) {
      reportError(error);
    }
  }
}

function step() {
  if (paused) nextAnimationFrame(() => paused && runHeld(paused.held, (paused.time += STEP_MS)));
}

function resume() {
  if (!paused) return;
  nextAnimationFrame((time) => {
    const state = paused;
    paused = undefined;
    state?.undo.forEach((undo) => undo());
    if (state) runHeld(state.held, time);
  });
}

/** @type {WeakMap<Watched, {draws?: number, samples: FrameSample[]}>} */
let meters = new WeakMap();
let measureTimer = 0;

/**
 * Called by the trampolines of draws and clears.
 * @param {object} receiver
 * @param {number} draws
 */
function meter(receiver, draws) {
  const watched = watchedBy.get(receiver);
  if (!watched) return;
  const counted = meters.get(watched) ?? { samples: [] };
  meters.set(watched, counted);
  if (counted.draws === undefined) nextAnimationFrame?.((time) => closeSample(watched, time));
  counted.draws = (counted.draws ?? 0) + draws;
}

/**
 * @param {Watched} watched
 * @param {number} time
 */
function closeSample(watched, time) {
  const counted = meters.get(watched);
  if (counted?.draws === undefined) return;
  const objects = guarded(() => wasm_bindgen.live_objects(watched.key)) ?? 0;
  counted.samples.push({ time, draws: counted.draws, objects });
  counted.samples.splice(0, counted.samples.length - SAMPLES_KEPT);
  counted.draws = undefined;
}

/** @param {unknown} target */
function contextOf(target) {
  const watched = [...watchedContexts].find(matcher(target));
  if (!watched) throw failure ?? new Error("Afterimage: the page has no such WebGL canvas");
  return watched;
}

const live = {
  pause,
  step,
  resume,
  isPaused: () => Boolean(paused),

  /** @param {Target} [target] */
  measure(target) {
    metering = true;
    cancelLater(measureTimer);
    measureTimer = later(() => {
      metering = false;
      meters = new WeakMap();
    }, MEASURE_MS);
    return meters.get(contextOf(target))?.samples.slice() ?? [];
  },

  /**
   * @param {Target} target
   * @param {string} program
   * @param {keyof typeof STAGES} stage
   * @param {string | null} source
   */
  replaceShader(target, program, stage, source) {
    if (capturing) throw new Error("Afterimage: a capture is running. Wait for it, or stop it");
    const { key } = contextOf(target);
    const number = Number(/^program(\d+)$/.exec(program)?.[1]);
    if (!number || !Object.hasOwn(STAGES, stage)) throw new TypeError('Afterimage: name a program and a stage, as in "program3", "fragment"');
    const text = source === null ? undefined : String(source);
    const moved = guarded(() => wasm_bindgen.replace_shader(key, number, STAGES[stage], text));
    if (typeof moved !== "object") throw failure ?? new Error(`Afterimage: ${moved}`);
    for (const [location, successor] of moved) relocated.set(location, successor);
    watching = true;
    step();
  },
};

// Finds the first call that raises an error, which may come long before any capture.

/** Each check waits for the GPU, so after this many the page gets its speed back. */
const MOST_CHECKED_CALLS = 50_000;
const CONTEXT_LOST_WEBGL = 0x9242;

/** Set while calls are checked. @type {import("../api.js").ErrorWatch | undefined} */
let errorWatch;

function watchErrors() {
  watching = true;
  return (errorWatch ??= { calls: 0, gaveUp: false, first: null });
}

function endErrorWatch() {
  errorWatch = undefined;
  watching = recording || relocated.size > 0;
}

/**
 * The error stays set aside for the page's own `getError`.
 * @param {import("../api.js").ErrorWatch} watch
 * @param {Watched} watched
 * @param {number} pending how many errors were set aside before the call
 */
function errorOfCall(watch, watched, pending) {
  wasm_bindgen.keep_errors(watched.key);
  watch.gaveUp = ++watch.calls >= MOST_CHECKED_CALLS;
  if (watch.gaveUp) endErrorWatch();
  return watched.lifeline[1].slice(pending).find((error) => error !== CONTEXT_LOST_WEBGL);
}

/**
 * @param {import("../api.js").ErrorWatch} watch
 * @param {string} name
 * @param {unknown[]} args
 * @param {number} error
 * @param {Error} stack
 */
function noteError(watch, name, args, error, stack) {
  const brief = (/** @type {unknown} */ value) => (typeof value === "object" && value ? classOf(value) : String(value).slice(0, 60));
  watch.first = { name, args: args.map(brief), error, stack: host.stackText(stack) };
  watch.gaveUp = false;
  endErrorWatch();
}

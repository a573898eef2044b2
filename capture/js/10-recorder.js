// The wasm recorder, and what happens if it is refused or crashes.

let recording = false;
/** While true, every call is watched. The generated trampolines read this and the next two. */
let watching = false;
let indexedBlending = false;
let metering = false;

/** Why the recorder cannot work, once it cannot. Every call then goes straight to the browser. @type {Error | undefined} */
let failure;
let blockedByPolicy = false;

/** @type {WebAssembly.Memory | undefined} */
let memory;
/** Where a call's arguments are written for the recorder. */
let words = new Float64Array(0);

/** The reverse of `as_text` in the bundler. */
function decodeWasm() {
  const bytes = new Uint8Array(WASM_TEXT.length);
  let length = 0;
  for (let i = 0; i < WASM_TEXT.length; i++) {
    const code = WASM_TEXT.charCodeAt(i);
    if (code > 123) bytes[length] = (code - 123) * 88;
    else bytes[length++] += code - 35;
  }
  return bytes.subarray(0, length);
}

/** Whether the recorder is ready. It is compiled on first use, because a worker cannot compile while it starts. */
function loadRecorder() {
  if (!memory && !failure) {
    try {
      ({ memory } = wasm_bindgen.initSync({ module: decodeWasm() }));
    } catch (cause) {
      blockedByPolicy = true;
      const remedy = "If the page has a Content-Security-Policy, add 'wasm-unsafe-eval' to its script-src";
      failure = new Error(`Afterimage: the browser refused the recorder's WebAssembly. ${remedy}`, { cause });
    }
  }
  return !failure;
}

/**
 * Growing wasm memory empties the view, so this is asked before each call.
 * @param {number} length
 */
function reserveWords(length) {
  if (length <= words.length || !memory) return;
  const room = Math.max(length, 1024);
  const address = wasm_bindgen.reserve_words(room) >>> 0;
  words = new Float64Array(memory.buffer, address, room);
}

/** True while the recorder runs. WebGL calls made meanwhile are not the page's. */
let inRecorder = false;

/**
 * Calls the recorder from anywhere but a trampoline. Nothing that goes wrong in it reaches the caller.
 * @template T
 * @param {() => T} work
 */
function guarded(work) {
  if (failure || inRecorder || !memory) return undefined;
  inRecorder = true;
  try {
    handOverRepeats();
    return work();
  } catch (cause) {
    crash(cause);
    return undefined;
  } finally {
    inRecorder = false;
  }
}

/**
 * The recorder's memory cannot be trusted after an exception, so it stops for good.
 * @param {unknown} cause
 */
function crash(cause) {
  const message = `Afterimage: the recorder failed (${cause}), and the page carries on without it. Reload to capture again`;
  failure = new Error(message, { cause });
  repeater = undefined;
  for (const { lifeline, weak } of watchedContexts) {
    const [undo] = lifeline;
    while (undo.length && weak.deref()) undo.pop()?.();
  }
  abandonCapture(failure);
}

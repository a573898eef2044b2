// The frame clock. A frame takes in every callback and promise before the browser presents it.
//
// A new ResizeObserver reports after all animation callbacks and just before the paint, and the page cannot see it. Where
// nothing paints (a worker, a hidden tab, an XR session), each task that calls WebGL is a frame.

// Pages under test replace these with fake clocks.
const later = globalThis.setTimeout?.bind(globalThis);
const cancelLater = globalThis.clearTimeout?.bind(globalThis);
const nextAnimationFrame = globalThis.requestAnimationFrame?.bind(globalThis);
const NativeResizeObserver = globalThis.ResizeObserver;
const settled = (async () => {})();

/** How many microtasks must pass with no call before the page counts as quiet. Reading the picture sooner is only slower. */
const QUIET_MICROTASKS = 16;
/** Painting counts as stopped once two timers of this length have run in a row without it. */
const STALL_MS = 100;

const clock = {
  /** @type {ResizeObserver | undefined} */
  observer: undefined,
  awaitingQuiet: false,
  /** Observing from inside an observer's callback would raise an error event on the page. */
  justPainted: false,
  stalled: false,
  stallTimer: 0,
  inXrFrame: false,
  /** @type {MessagePort | undefined} */
  port: undefined,
  /** @type {(() => void)[]} */
  tasks: [],
};

/** @param {() => void} task */
function inNextTask(task) {
  if (!clock.port) {
    const { port1, port2 } = new MessageChannel();
    port1.addEventListener("message", () => clock.tasks.shift()?.());
    port1.start();
    clock.port = port2;
  }
  clock.tasks.push(task);
  clock.port.postMessage(0);
}

function awaitPaint() {
  if (!recording || clock.observer || !NativeResizeObserver) return;
  if (clock.justPainted || !document.documentElement) {
    nextAnimationFrame(() => {
      clock.justPainted = false;
      awaitPaint();
    });
    return;
  }
  clock.observer = new NativeResizeObserver(() => {
    stopClock();
    clock.stalled = false;
    clock.justPainted = true;
    inNextTask(() => (clock.justPainted = false));
    endFrame();
    awaitPaint();
  });
  clock.observer.observe(document.documentElement);
}

function stopClock() {
  clock.observer?.disconnect();
  clock.observer = undefined;
  cancelLater(clock.stallTimer);
  clock.stallTimer = 0;
}

async function awaitQuiet() {
  if (clock.awaitingQuiet) return;
  clock.awaitingQuiet = true;
  for (let quiet = 0, seen = callCount; quiet < QUIET_MICROTASKS; seen = callCount) {
    await settled;
    quiet = seen === callCount ? quiet + 1 : 0;
  }
  clock.awaitingQuiet = false;
  if (!recording) return;
  guarded(wasm_bindgen.checkpoint);
  if (!NativeResizeObserver || document.hidden || clock.stalled || clock.inXrFrame) inNextTask(endFrame);
  else clock.stallTimer ||= later(() => (clock.stallTimer = later(onStall, STALL_MS)), STALL_MS);
  clock.inXrFrame = false;
}

function onStall() {
  clock.stalled = true;
  clock.stallTimer = 0;
  endFrame();
}

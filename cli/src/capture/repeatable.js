// Makes a realm's frames repeatable: it counts them, and can fix the clock and seed Math.random. It runs before agent.js.

(() => {
  const key = Symbol.for("afterimage.repeatable");
  if (key in globalThis) return;
  const FRAME_MS = 1000 / 60;
  /** 2024-01-01, at noon UTC. */
  const EPOCH_MS = 1_704_110_400_000;
  /** Pages take a time of 0 for none. */
  const START_MS = 1000;

  let isClockFixed = false;
  /** How many frames the clock has run for. */
  let ticks = 0;
  /** @type {{before(): void, after(): void} | undefined} */
  let watcher;
  let isWrapped = false;
  const now = () => START_MS + ticks * FRAME_MS;

  function wrapAnimationFrames() {
    const native = globalThis.requestAnimationFrame;
    if (isWrapped || !native) return;
    isWrapped = true;
    let lastTime = NaN;
    globalThis.requestAnimationFrame = (callback) =>
      native((time) => {
        // All the callbacks of one frame get the same time.
        if (time !== lastTime) watcher?.before();
        lastTime = time;
        try {
          callback(isClockFixed ? now() : time);
        } finally {
          watcher?.after();
        }
      });
  }

  function fixClock() {
    isClockFixed = true;
    wrapAnimationFrames();
    const date = () => Math.floor(EPOCH_MS + now());
    performance.now = now;
    if (globalThis.document) Object.defineProperty(document.timeline, "currentTime", { get: now });
    Date.now = date;
    globalThis.Date = new Proxy(Date, {
      construct: (Native, args, subclass) => Reflect.construct(Native, args.length ? args : [date()], subclass),
      apply: (Native) => new Native(date()).toString(),
    });
  }

  /** The generator is Mulberry32. @param {number} state */
  function seed(state) {
    Math.random = () => {
      state = (state + 0x6d2b79f5) | 0;
      let bits = Math.imul(state ^ (state >>> 15), state | 1);
      bits ^= bits + Math.imul(bits ^ (bits >>> 7), bits | 61);
      return ((bits ^ (bits >>> 14)) >>> 0) / 2 ** 32;
    };
  }

  /**
   * Calls `begin` at the start of each animation frame after the first that draws, with its number, from 2. A fixed
   * clock runs from then on.
   * @param {() => boolean} hasDrawn
   * @param {(frame: number) => void} begin
   */
  function countFrames(hasDrawn, begin) {
    let frame = 0;
    watcher = {
      before() {
        if (!frame) return;
        ticks++;
        begin(++frame);
      },
      after: () => void (frame ||= Number(hasDrawn())),
    };
  }

  Object.defineProperty(globalThis, key, { value: { wrapAnimationFrames, fixClock, seed, countFrames } });
})();

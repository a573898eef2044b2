// Runs after the page script in every realm. It holds the realm's capture until agent.rs collects it.

/**
 * @typedef {{blob(): Promise<Blob>, draws: number}} Capture
 * @typedef {{number: number, api: string, width: number, height: number, description: string}} Canvas
 * @typedef {object} Recorder
 * @property {(target: unknown, options: object) => Promise<Capture>} capture
 * @property {() => Canvas[]} canvases
 * @property {() => {recording: boolean}} status
 */

(() => {
  const key = Symbol.for("afterimage.agent");
  if (key in globalThis) return;
  // Taken now, since the page may reuse either name.
  const { afterimage, fetch } = /** @type {typeof globalThis & {afterimage: Recorder}} */ (globalThis);
  const FETCH_LIMIT_MS = 20_000;

  /** @type {AbortController | undefined} */
  let armed;
  /** @type {Capture | undefined} */
  let latest;
  /** @type {Capture | undefined} */
  let held;
  let captures = 0;
  let counted = 0;
  /** @type {string | undefined} */
  let failure;

  /**
   * A first capture shows when the page starts to draw. Another begins with the frame that is wanted.
   * @param {number} wanted
   * @param {(signal: AbortSignal) => Promise<Capture>} capture
   * @param {AbortSignal} signal
   * @returns {Promise<Capture>}
   */
  function captureFrame(wanted, capture, signal) {
    return new Promise((resolve, reject) => {
      const scouting = new AbortController();
      let isFinished = false;
      capture(AbortSignal.any([signal, scouting.signal])).then(
        (first) => (wanted === 1 ? resolve(first) : (isFinished = true)),
        (error) => scouting.signal.aborted || reject(error),
      );
      const hasDrawn = () => {
        counted = Number(isFinished || afterimage.status().recording);
        if (counted && wanted > 1) scouting.abort();
        return counted > 0;
      };
      /** @type {any} */ (globalThis)[Symbol.for("afterimage.repeatable")].countFrames(hasDrawn, (/** @type {number} */ frame) => {
        counted = Math.min(frame, wanted);
        if (frame === wanted) resolve(capture(signal));
      });
    });
  }

  /** @param {{target?: string | number, frames: number, allStacks: boolean, keepLast: boolean, frame?: number}} order */
  async function record({ target, frames, allStacks, keepLast, frame }) {
    const capture = (/** @type {AbortSignal} */ signal) => afterimage.capture(target ?? undefined, { frames, allStacks, signal });
    if (armed) return;
    const { signal } = (armed = new AbortController());
    try {
      do {
        latest = await (frame ? captureFrame(frame, capture, signal) : capture(signal));
        captures++;
      } while (keepLast && !signal.aborted);
    } catch (error) {
      if (!signal.aborted) failure = error instanceof Error ? error.message : String(error);
    }
  }

  function report() {
    const canvases = afterimage.canvases();
    return {
      url: location.href,
      loading: !!globalThis.document && document.readyState !== "complete",
      status: afterimage.status(),
      canvases: canvases.map(({ number, api, width, height, description }) => ({ number, api, width, height, description })),
      armed: !!armed,
      captures,
      counted,
      draws: latest?.draws,
      failure,
      watched: Reflect.get(globalThis, Symbol.for("afterimage.watched")),
    };
  }

  function file() {
    armed?.abort();
    return (held ?? latest)?.blob();
  }

  const hold = () => (held = latest)?.blob();

  function disarm() {
    armed?.abort();
    armed = latest = held = failure = undefined;
  }

  /** @param {string | URL} url */
  async function download(url) {
    const response = await fetch(url, { cache: "force-cache", signal: AbortSignal.timeout(FETCH_LIMIT_MS) });
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    return response;
  }

  /**
   * The script at `cleanUrl` with its source map, or null if it cannot be read or names none.
   * @param {string} cleanUrl
   */
  async function sourceMap(cleanUrl) {
    /** @param {string} url */
    const matches = (url) => url.split(/[?#]/)[0] === cleanUrl;
    // Asking for the page again could repeat what loading it did.
    if (globalThis.document && matches(location.href)) return null;
    const loaded = [location.href, ...performance.getEntriesByType("resource").map(({ name }) => name)];
    const response = await download(loaded.find(matches) ?? cleanUrl).catch(() => null);
    if (!response) return null;
    const script = await response.text();
    const comments = [...script.matchAll(/\/\/[#@] sourceMappingURL=([^\s'"`]+)\s*$/gm)];
    const reference = response.headers.get("SourceMap") ?? comments.pop()?.[1];
    if (!reference) return null;
    const url = new URL(reference, response.url);
    return { script, base: url.protocol === "data:" ? response.url : url.href, map: await (await download(url)).text() };
  }

  const arm = (/** @type {Parameters<typeof record>[0]} */ order) => void record(order);
  Object.defineProperty(globalThis, key, { value: { arm, disarm, report, file, hold, sourceMap } });
})();

// Runs after the page script in every realm. It holds the realm's capture until agent.rs collects it.

/**
 * @typedef {{blob(): Promise<Blob>, draws: number}} Capture
 * @typedef {{number: number, api: string, width: number, height: number, description: string}} Canvas
 * @typedef {object} Recorder
 * @property {(target: unknown, options: object) => Promise<Capture>} capture
 * @property {() => Canvas[]} canvases
 * @property {() => object} status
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
  let captures = 0;
  /** @type {string | undefined} */
  let failure;

  /** @param {{target?: string | number, frames: number, allStacks: boolean, keepLast: boolean}} order */
  async function record({ target, frames, allStacks, keepLast }) {
    if (armed) return;
    const { signal } = (armed = new AbortController());
    try {
      do {
        latest = await afterimage.capture(target ?? undefined, { frames, allStacks, signal });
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
      draws: latest?.draws,
      failure,
      watched: Reflect.get(globalThis, Symbol.for("afterimage.watched")),
    };
  }

  function file() {
    armed?.abort();
    return latest?.blob();
  }

  function disarm() {
    armed?.abort();
    armed = latest = failure = undefined;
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
  Object.defineProperty(globalThis, key, { value: { arm, disarm, report, file, sourceMap } });
})();

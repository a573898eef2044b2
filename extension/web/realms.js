// Asks page/agent.js in a tab's windows and workers. What comes back is the page's word, so each field is forced into its type.

/** A page can claim any number of workers, canvases and samples. */
const MOST = 256;

/** @param {unknown} value */
export const asText = (value) => (typeof value === "string" ? value.slice(0, 4000) : "");
/** @param {unknown} value */
export const asNumber = (value) => (typeof value === "number" && Number.isFinite(value) ? value : 0);
/**
 * @param {unknown} value
 * @returns {any[]}
 */
export const asList = (value) => (Array.isArray(value) ? value.slice(0, MOST) : []);

/**
 * @param {number} tabId
 * @param {string} name
 * @param {unknown[]} args
 * @param {Realm} [only]
 * @returns {Promise<{realm: Realm, value: any, error: string}[]>}
 */
export async function ask(tabId, name, args = [], only) {
  const frames = await chrome.scripting.executeScript({
    target: only ? { tabId, frameIds: [only.frameId] } : { tabId, allFrames: true },
    world: "MAIN",
    injectImmediately: true,
    args: [name, args, only?.worker ?? null],
    func: (/** @type {unknown[]} */ ...all) => /** @type {any} */ (globalThis)[Symbol.for("afterimage.extension")]?.ask(...all),
  });
  return frames
    .toSorted((a, b) => a.frameId - b.frameId)
    .flatMap(({ frameId, result }) =>
      asList(result).map((reply) => ({ realm: { frameId, worker: asNumber(reply?.worker) }, value: reply?.value, error: asText(reply?.error) })),
    );
}

/**
 * @param {number} tabId
 * @param {Realm} realm
 * @param {string} name
 * @param {unknown[]} args
 */
export async function askOne(tabId, realm, name, ...args) {
  const [reply] = await ask(tabId, name, args, realm).catch(() => []);
  if (!reply || reply.error) throw new Error(reply?.error.replace("Afterimage: ", "") ?? "the page has been closed or left");
  return reply.value;
}

/**
 * Empty where the recorder is not in the tab.
 * @param {number} tabId
 * @param {boolean} measure
 * @returns {Promise<(Report & {realm: Realm})[]>}
 */
export async function reports(tabId, measure = false) {
  const replies = await ask(tabId, "report", [measure]).catch(() => []);
  return replies.filter(({ value }) => value).map(({ realm, value }) => ({
    realm,
    host: asText(value.host),
    blocked: value.blocked === true,
    webgpu: value.webgpu === true,
    paused: value.paused === true,
    recording: value.recording === true,
    busy: /** @type {Mode[]} */ (["next", "span", "marked"]).find((mode) => mode === value.busy),
    failure: asText(value.failure),
    draws: typeof value.draws === "number" ? value.draws : undefined,
    canvases: asList(value.canvases).map((canvas) => ({
      number: asNumber(canvas?.number),
      description: asText(canvas?.description),
      api: canvas?.api === "webgl2" ? "WebGL 2" : "WebGL 1",
      width: asNumber(canvas?.width),
      height: asNumber(canvas?.height),
      samples: asList(canvas?.samples).map((it) => ({ time: asNumber(it?.time), draws: asNumber(it?.draws), objects: asNumber(it?.objects) })),
    })),
  }));
}

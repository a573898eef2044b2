// Which sites the recorder is on for. A site is on only if the user switched it on and the browser grants it.

const IS_FIREFOX = location.protocol === "moz-extension:";

/**
 * The match pattern of an address's site; undefined where no extension can run.
 * @param {string | undefined} address
 */
export function siteOf(address) {
  const url = URL.parse(address ?? "");
  // Firefox's patterns cannot name a port.
  return url && /^https?:$/.test(url.protocol) && !url.host.includes("*") ? `${url.protocol}//${IS_FIREFOX ? url.hostname : url.host}/*` : undefined;
}

/** @returns {Promise<Map<string, SiteOptions>>} */
export async function sitesOn() {
  const on = new Map();
  for (const [site, options] of Object.entries(await chrome.storage.local.get())) {
    if (await chrome.permissions.contains({ origins: [site] })) on.set(site, options);
  }
  return on;
}

/**
 * Must be called straight from a click. The browser's prompt may close the popup, so the wish is stored first.
 * @param {string} site
 * @param {SiteOptions} options
 */
export async function turnOn(site, options = { markers: false, workers: false }) {
  const [, isGranted] = await Promise.all([chrome.storage.local.set({ [site]: options }), chrome.permissions.request({ origins: [site] })]);
  if (!isGranted) await chrome.storage.local.remove(site);
}

/** @param {string} site */
export async function turnOff(site) {
  await chrome.storage.local.remove(site);
  await chrome.permissions.remove({ origins: [site] });
}

let registering = Promise.resolve();

/** Makes the content scripts match the settings. Only the background calls this, one call at a time. */
export function registerScripts() {
  const register = async () => {
    const awaitsFirstFrame = Object.values(await chrome.storage.session.get()).some((it) => it.fromStart);
    /** @type {chrome.scripting.RegisteredContentScript[]} */
    const scripts = [];
    for (const [site, { markers, workers }] of await sitesOn()) {
      const parts = ["agent", markers && "markers", workers && "workers", awaitsFirstFrame && "first-frame"];
      const js = ["afterimage.js", ...parts.filter(Boolean).map((part) => `page/${part}.js`)];
      const everywhere = { matches: [site], allFrames: true, matchOriginAsFallback: true, runAt: /** @type {const} */ ("document_start") };
      scripts.push({ ...everywhere, id: `recorder ${site}`, world: "MAIN", js }, { ...everywhere, id: `relay ${site}`, js: ["page/relay.js"] });
    }
    // Changing only what differs leaves no moment in which a page could load without its scripts.
    const known = await chrome.scripting.getRegisteredContentScripts();
    const isIn = (/** @type {{id: string}[]} */ list) => (/** @type {{id: string}} */ script) => list.some(({ id }) => id === script.id);
    const ids = known.filter((script) => !isIn(scripts)(script)).map(({ id }) => id);
    if (ids.length) await chrome.scripting.unregisterContentScripts({ ids });
    await chrome.scripting.updateContentScripts(scripts.filter(isIn(known)));
    await chrome.scripting.registerContentScripts(scripts.filter((script) => !isIn(known)(script)));
  };
  return (registering = registering.then(register, register));
}

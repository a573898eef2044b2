// Starts captures, and opens the inspector when one is finished. It may be stopped at any time, so the tabs that the user
// asked to capture are kept in session storage. A page that was not asked cannot open anything.

import { ask, reports } from "./realms.js";
import { registerScripts } from "./sites.js";

/** How long a finished capture waits for a busier canvas elsewhere in the tab. */
const SETTLE_MS = 1000;
const POLL_MS = 100;

/**
 * @param {number} tabId
 * @param {{fromStart: boolean} | undefined} wish
 */
async function setWish(tabId, wish) {
  await (wish ? chrome.storage.session.set({ [tabId]: wish }) : chrome.storage.session.remove(`${tabId}`));
  await registerScripts();
  await showBadge(tabId, wish ? "REC" : "");
}

/**
 * @param {number} tabId
 * @param {string} text
 */
const showBadge = (tabId, text) => chrome.action.setBadgeText({ tabId, text }).catch(() => {});

/** What the popup may ask. */
const requests = {
  register: registerScripts,

  /** @param {{tabId: number, order: Order, realm?: Realm}} request */
  async capture({ tabId, order, realm }) {
    await ask(tabId, "cancel");
    await setWish(tabId, { fromStart: false });
    await ask(tabId, "arm", [order], realm);
  },

  /** @param {{tabId: number, firstFrame: boolean}} request */
  async reload({ tabId, firstFrame }) {
    await setWish(tabId, firstFrame ? { fromStart: true } : undefined);
    await chrome.tabs.reload(tabId);
  },

  /** @param {{tabId: number}} request */
  async cancel({ tabId }) {
    await setWish(tabId, undefined);
    await ask(tabId, "cancel");
  },
};

/** @type {Set<number>} */
const collecting = new Set();

/** @param {number} tabId */
async function collect(tabId) {
  if (!(await chrome.storage.session.get(`${tabId}`))[tabId]) return;
  let all = await reports(tabId);
  const deadline = Date.now() + SETTLE_MS;
  const mayYetFinish = (/** @type {Report} */ it) => it.busy === "next" && (it.recording || (it.canvases.length && Date.now() < deadline));
  while (all.some(mayYetFinish)) {
    await new Promise((resolve) => setTimeout(resolve, POLL_MS));
    all = await reports(tabId);
  }
  const [best] = all.filter((it) => it.draws !== undefined).toSorted((a, b) => (b.draws ?? 0) - (a.draws ?? 0));
  if (!best && all.some((it) => it.busy && (it.canvases.length || it.busy !== "span"))) return;
  await setWish(tabId, undefined);
  if (!best) return showBadge(tabId, "!");
  await Promise.all(all.filter((it) => it !== best).map(({ realm }) => ask(tabId, "cancel", [], realm)));
  const query = new URLSearchParams({ from: "self", tab: `${tabId}`, frame: `${best.realm.frameId}`, worker: `${best.realm.worker}` });
  await chrome.tabs.create({ url: `captured.html?${query}` });
}

chrome.runtime.onMessage.addListener((message, sender, respond) => {
  if (sender.url?.startsWith(chrome.runtime.getURL(""))) {
    const perform = requests[/** @type {keyof typeof requests} */ (message.request)];
    perform(message).then(() => respond(), (error) => respond(error.message));
    return true;
  }
  const tabId = sender.tab?.id;
  if (tabId !== undefined && !collecting.has(tabId)) {
    collecting.add(tabId);
    collect(tabId).finally(() => collecting.delete(tabId));
  }
  return false;
});

chrome.commands.onCommand.addListener(async (_, tab) => {
  const tabId = tab?.id;
  if (tabId === undefined) return;
  const all = await reports(tabId);
  if (all.some(({ busy }) => busy === "span" || busy === "marked")) await ask(tabId, "end");
  else if (all.some(({ canvases }) => canvases.length)) await requests.capture({ tabId, order: { mode: "next", frames: 1 } });
  // The popup says what is missing.
  else await chrome.action.openPopup().catch(() => showBadge(tabId, "!"));
});

chrome.tabs.onRemoved.addListener(async (tabId) => {
  if ((await chrome.storage.session.get(`${tabId}`))[tabId]) await setWish(tabId, undefined);
});
for (const event of [chrome.runtime.onInstalled, chrome.runtime.onStartup, chrome.permissions.onAdded, chrome.permissions.onRemoved]) {
  event.addListener(() => void registerScripts());
}

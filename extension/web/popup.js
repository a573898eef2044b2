// The popup. With `?tab=`, it is a window of its own that stays open beside that tab.

import { advice } from "./advice.js";
import { byId, element, showRows } from "./elements.js";
import { frameRate, plots } from "./plots.js";
import { ask, asList, asText, reports } from "./realms.js";
import { siteOf, sitesOn, turnOff, turnOn } from "./sites.js";

const REFRESH_MS = 300;
const BUSIEST = "busiest";

const given = new URLSearchParams(location.search).get("tab");
const tabId = Number(given ?? (await chrome.tabs.query({ active: true, currentWindow: true }))[0]?.id);
const shortcut = (await chrome.commands.getAll()).find(({ name }) => name === "capture")?.shortcut ?? "";
const options = Array.from(byId("options").querySelectorAll("input"));

/** Once listed, a site stays listed, so that it can be switched back. @type {Set<string>} */
const listed = new Set();
/** @type {Map<string, CanvasReport & {realm: Realm, place: string}>} */
let canvases = new Map();
let chosen = BUSIEST;
let isPaused = false;
let needsReload = false;
let problem = "";

/** @param {object} request */
async function send(request) {
  const error = await chrome.runtime.sendMessage({ tabId, ...request });
  if (error) throw new Error(error);
}

/**
 * Runs what the user asked for, and shows any failure.
 * @template {unknown[]} Args
 * @param {(...args: Args) => Promise<unknown>} work
 */
const action = (work) => (/** @type {Args} */ ...args) => {
  problem = "";
  work(...args).catch((error) => (problem = error.message)).then(refresh);
};

/** @param {Promise<unknown>} change */
async function changeSettings(change) {
  await change;
  await send({ request: "register" });
  needsReload = true;
}

/** @param {boolean} firstFrame */
async function reloadIfConfirmed(firstFrame) {
  const dialog = /** @type {HTMLDialogElement} */ (document.getElementById("confirm"));
  dialog.returnValue = "";
  dialog.showModal();
  await new Promise((resolve) => dialog.addEventListener("close", resolve, { once: true }));
  if (!dialog.returnValue) return;
  await send({ request: "reload", firstFrame });
  needsReload = false;
}

/** @param {Mode} mode */
async function capture(mode) {
  if (!byId("frames").reportValidity()) return;
  const canvas = canvases.get(chosen);
  const frames = mode === "next" ? byId("frames").valueAsNumber : 1;
  await send({ request: "capture", order: { mode, frames, target: canvas?.number }, realm: canvas?.realm });
}

/** The tab's own site, then those of its iframes. */
async function sitesInTab() {
  const func = () => [location.href, ...Array.from(document.querySelectorAll("iframe"), (frame) => frame.src)];
  const frames = await chrome.scripting.executeScript({ target: { tabId, allFrames: true }, injectImmediately: true, func }).catch(() => []);
  const addresses = [(await chrome.tabs.get(tabId)).url, ...frames.flatMap(({ result }) => asList(result).map(asText))];
  return addresses.flatMap((address) => siteOf(address) ?? []);
}

/**
 * @param {{type: string, name?: string, onchange: (event: Event) => unknown}} input
 * @param {string} text
 */
const choice = (input, text = "") =>
  element("li", {}, element("label", {}, element("input", input), element("span", { className: "grow" }, text), element("span", { className: "dim tally" })));

/** @param {Map<string, SiteOptions>} on */
function showSites(on) {
  const create = (/** @type {string} */ site) => {
    const onchange = action((/** @type {any} */ { target }) => changeSettings(target.checked ? turnOn(site) : turnOff(site)));
    return choice({ type: "checkbox", onchange }, site.slice(0, -2));
  };
  const items = new Map(Array.from(listed, (site) => [site, on.has(site)]));
  showRows(byId("sites"), items, create, (row, isOn) => row.querySelectorAll("input").forEach((input) => (input.checked = isOn)));
  const settings = [...listed].flatMap((site) => on.get(site) ?? []);
  byId("options").hidden = !settings.length;
  for (const input of options) input.checked = settings.some((it) => it[/** @type {keyof SiteOptions} */ (input.name)]);
}

function showCanvases() {
  if (!canvases.has(chosen)) chosen = BUSIEST;
  /** @type {Map<string, string[]>} */
  const rows = new Map(canvases.size > 1 ? [[BUSIEST, ["Whichever draws most", ""]]] : []);
  for (const [key, { description, place, api, width, height, samples }] of canvases) {
    const rate = frameRate(samples);
    rows.set(key, [`${description}${place}`, `${width}×${height} · ${api} · ${rate === undefined ? "idle" : `${Math.round(rate)} fps`}`]);
  }
  const create = (/** @type {string} */ key) => choice({ type: "radio", name: "canvas", onchange: () => (chosen = key) });
  showRows(byId("canvases"), rows, create, (row, texts, key) => {
    row.querySelectorAll("span").forEach((span, index) => (span.textContent = span.title = texts[index]));
    row.querySelectorAll("input").forEach((input) => (input.checked = key === chosen || rows.size === 1));
  });
  const draws = (/** @type {CanvasReport} */ canvas) => canvas.samples.at(-1)?.draws ?? 0;
  const plotted = canvases.get(chosen) ?? [...canvases.values()].toSorted((a, b) => draws(b) - draws(a))[0];
  byId("plots").replaceChildren(...plots(plotted?.samples ?? []));
}

async function refresh() {
  const [inTab, on, all] = await Promise.all([sitesInTab(), sitesOn(), reports(tabId, true)]);
  inTab.forEach((site) => listed.add(site));
  const isOn = [...listed].some((site) => on.has(site));
  const recorded = isOn ? all : [];
  canvases = new Map(recorded.flatMap(({ realm, host, canvases }) => {
    const place = realm.worker ? " in a worker" : realm.frameId ? ` in ${host || "an iframe"}` : "";
    return canvases.map((canvas) => [`${realm.frameId}/${realm.worker}/${canvas.number}`, { ...canvas, realm, place }]);
  }));
  isPaused = recorded.some(({ paused }) => paused);
  showSites(on);
  showCanvases();

  const { text, reload, cancel, end } = advice({ isOn, canRun: listed.size > 0 || given !== null, needsReload, shortcut, reports: recorded });
  if (byId("message").textContent !== (problem || text)) byId("message").textContent = problem || text;
  byId("end").textContent = end ?? "";
  byId("pause").textContent = isPaused ? "Resume" : "Pause";
  const shown = { notice: problem || text, reload, cancel, end, capture: recorded.length, live: canvases.size };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  byId("modes").disabled = Boolean(cancel);
  byId("step").disabled = !isPaused;
}

/** @type {Record<string, () => Promise<unknown>>} */
const buttons = {
  next: () => capture("next"),
  span: () => capture("span"),
  marked: () => capture("marked"),
  first: () => reloadIfConfirmed(true),
  reload: () => reloadIfConfirmed(false),
  end: () => ask(tabId, "end"),
  cancel: () => send({ request: "cancel" }),
  pause: () => ask(tabId, isPaused ? "resume" : "pause"),
  step: () => ask(tabId, "step"),
  detach: () => chrome.windows.create({ url: `popup.html?tab=${tabId}`, type: "popup", width: 390, height: 560 }).then(() => close()),
};
for (const [id, work] of Object.entries(buttons)) byId(id).addEventListener("click", action(work));
byId("detach").hidden = given !== null;
byId("next").title = shortcut;

byId("another").addEventListener("submit", action(async (/** @type {Event} */ event) => {
  event.preventDefault();
  const form = /** @type {HTMLFormElement} */ (event.target);
  const site = siteOf(form.address.value.trim());
  if (!site) throw new Error("A site's address starts with http:// or https://.");
  listed.add(site);
  form.reset();
  await changeSettings(turnOn(site));
}));

byId("options").addEventListener("change", action(async () => {
  const settings = Object.fromEntries(options.map(({ name, checked }) => [name, checked]));
  const sites = [...(await sitesOn()).keys()].filter((site) => listed.has(site));
  await changeSettings(chrome.storage.local.set(Object.fromEntries(sites.map((site) => [site, settings]))));
}));

chrome.tabs.onRemoved.addListener((closed) => closed === tabId && close());
for (;;) {
  await refresh();
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
}

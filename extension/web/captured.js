// Runs beside the inspector: fetches the finished capture from its tab, hands it over, and carries shader edits back.

import { asList, asNumber, askOne, asText } from "./realms.js";

/** Well under what one extension message may hold, once it is base64. */
const CHUNK_BYTES = 12 << 20;
/** More than the inspector opens. */
const MOST_BYTES = 2 ** 31;
const MOST_FILES = 5;

const query = new URLSearchParams(location.search);
const tabId = Number(query.get("tab"));
const realm = { frameId: Number(query.get("frame")), worker: Number(query.get("worker")) };
const tell = (/** @type {object} */ message) => postMessage(message, location.origin);

/**
 * @param {number} file
 * @param {number} size
 */
async function fetchFile(file, size) {
  const parts = [];
  for (let start = 0; start < Math.min(size, MOST_BYTES); start += CHUNK_BYTES) {
    tell({ afterimage: "progress", text: `Fetching the capture… ${Math.round((100 * start) / size)}%` });
    const url = String(await askOne(tabId, realm, "slice", file, start, start + CHUNK_BYTES));
    // The page chooses this text, so it is decoded and never fetched.
    parts.push(new Blob([Uint8Array.fromBase64(url.slice(url.indexOf(",") + 1))]));
  }
  return new Blob(parts, { type: "application/json" });
}

async function handOver() {
  const [described, tab] = await Promise.all([askOne(tabId, realm, "describe"), chrome.tabs.get(tabId)]);
  const sizes = asList(described?.sizes).slice(-MOST_FILES).map(asNumber);
  if (!sizes.length) throw new Error("the page no longer holds it");
  for (const [index, size] of sizes.entries()) {
    const before = sizes.length - 1 - index;
    const name = `${asText(tab.title) || "capture"}${before ? ` (${before} before)` : ""}.json`;
    tell({ afterimage: "capture", name, file: await fetchFile(index, size) });
  }
  sessionStorage.canvas = asNumber(described.canvas);
  await askOne(tabId, realm, "cancel");
}

addEventListener("message", async ({ source, data }) => {
  if (source !== window) return;
  // After a reload, the inspector finds the capture among its recent ones.
  if (data.afterimage === "ready" && !sessionStorage.canvas) {
    await handOver().catch((error) => tell({ afterimage: "failed", text: `Cannot fetch the capture: ${error.message}` }));
  } else if (data.afterimage === "shader") {
    const replaced = askOne(tabId, realm, "replaceShader", Number(sessionStorage.canvas), data.program, data.stage, data.source);
    tell({ afterimage: "replaced", error: await replaced.then(() => undefined, (error) => error.message) });
  }
});

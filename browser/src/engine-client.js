// Relays one question at a time between engine.rs and the engine's worker.

/** @typedef {{answer?: string, error?: string, bytes?: Blob}} Reply */

const worker = new Worker("engine-worker.js", { type: "module" });

/** @type {Promise<Reply>} */
const stopped = new Promise((resolve) => {
  worker.addEventListener("error", ({ message }) => {
    resolve({ error: `the replay engine stopped: ${message ?? "its worker did not load"}` });
  });
});

let lastId = 0;
/** @type {Blob | undefined} */
let lastBytes;

/**
 * @param {string} question
 * @param {string | null} fileUrl
 * @returns {Promise<Reply>}
 */
async function askEngine(question, fileUrl) {
  const file = fileUrl ? await (await fetch(fileUrl)).blob() : undefined;
  /** @type {Promise<Reply>} */
  const replied = new Promise((resolve) => {
    worker.addEventListener("message", ({ data }) => resolve(data), { once: true });
  });
  worker.postMessage({ id: ++lastId, question, file });
  const { answer, error, bytes } = await Promise.race([replied, stopped]);
  lastBytes = bytes;
  return { answer, error };
}

function takeBytes() {
  const bytes = lastBytes;
  lastBytes = undefined;
  return bytes;
}

Object.assign(globalThis, { askEngine, takeBytes });

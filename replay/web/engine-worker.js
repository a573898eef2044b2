// The engine's worker. The messages are described in analysis/src/protocol.rs.

import init, { Engine } from "./engine.js";

/** @type {{id: number, question: string, file?: Blob}[]} */
let waiting = [];
const engine = init().then(() => new Engine());

async function answerNext() {
  const asked = waiting.shift();
  if (!asked) return;
  const { id, question, file } = asked;
  try {
    const [answer, bytes] = (await engine).ask(question, file);
    if (answer === undefined) {
      waiting.unshift(asked);
      setTimeout(answerNext, 5);
      return;
    }
    postMessage({ id, answer, bytes: bytes && new Blob([bytes]) });
  } catch (error) {
    // The engine's own errors are text. Anything else is a crash, which leaves its memory unfit for use.
    const fatal = typeof error !== "string";
    postMessage({ id, fatal, error: fatal ? `the replay engine failed: ${error}` : error });
  }
}

addEventListener("message", ({ data }) => {
  if ("cancel" in data) {
    waiting = waiting.filter(({ id }) => id !== data.cancel);
    return;
  }
  waiting.push(data);
  // A timer runs after the messages that are already queued, so that they can withdraw this question.
  setTimeout(answerNext);
});

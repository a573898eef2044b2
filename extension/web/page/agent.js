// Runs in the page's own world, after the page script, in each window and worker. It does what the extension asks, and
// holds a finished capture until that is collected. The page can tamper with it, so the extension trusts nothing it says.

(() => {
  const key = Symbol.for("afterimage.extension");
  if (key in globalThis) return;
  /** @type {import("../../../capture/api.js").Afterimage} */
  const afterimage = /** @type {any} */ (globalThis).afterimage;
  const { live } = afterimage;

  /** @type {Order | undefined} */
  let order;
  let cancelling = new AbortController();
  /** @type {import("../../../capture/api.js").Capture | undefined} */
  let finished;
  let failure = "";

  /** @param {Promise<import("../../../capture/api.js").Capture>} capturing */
  async function finish(capturing) {
    const { signal } = cancelling;
    const outcome = await capturing.catch((error) => String(error?.message ?? error));
    if (signal.aborted) return;
    order = undefined;
    if (typeof outcome === "string") failure = outcome.replace("Afterimage: ", "");
    else finished = outcome;
    agent.announce();
  }

  const files = () => (finished ? [...finished.earlier, finished] : []);

  const commands = {
    /** @param {boolean} measure */
    report: (measure) => ({
      ...afterimage.status(),
      host: location.host,
      paused: live.isPaused(),
      busy: order?.mode,
      failure,
      draws: finished?.draws,
      canvases: afterimage.canvases().map(({ number, description, width, height, api }) => ({
        number, description, width, height, api, samples: measure ? live.measure(number) : [],
      })),
    }),

    /** @param {Order} given */
    arm(given) {
      commands.cancel();
      const { mode, frames, target } = (order = given);
      if (mode === "span") afterimage.start(target);
      else finish(afterimage.capture(target, { frames, untilMarked: mode === "marked", signal: cancelling.signal }));
    },

    end() {
      if (order?.mode === "span") finish(afterimage.stop());
      else afterimage.mark();
    },

    async cancel() {
      const wasSpan = order?.mode === "span";
      cancelling.abort();
      agent.preludes = agent.preludes.filter(([name]) => name !== "arm");
      [order, finished, failure, cancelling] = [undefined, undefined, "", new AbortController()];
      if (wasSpan) await afterimage.stop().catch(() => {});
    },

    describe: async () => ({
      canvas: finished?.canvas,
      sizes: await Promise.all(files().map(async (capture) => (await capture.blob()).size)),
    }),

    /**
     * Part of a file as a data URL, since only JSON crosses to the extension.
     * @param {number} file
     * @param {number} start
     * @param {number} end
     */
    async slice(file, start, end) {
      const reader = new FileReader();
      reader.readAsDataURL((await files()[file].blob()).slice(start, end));
      await new Promise((resolve) => reader.addEventListener("loadend", resolve));
      if (reader.error) throw reader.error;
      return reader.result;
    },

    shimSpector: afterimage.shimSpector,
    pause: live.pause,
    step: live.step,
    resume: live.resume,
    replaceShader: live.replaceShader,
  };

  const agent = {
    /** Tells page/relay.js that there is something to collect. */
    announce: () => void globalThis.dispatchEvent(new Event("afterimage-finished")),
    /** Each worker's `run`, from page/workers.js. @type {Map<number, (name: string, args: unknown[]) => Promise<object>>} */
    workers: new Map(),
    /** Commands that a worker runs before its own script. @type {[string, unknown[]][]} */
    preludes: [],

    /**
     * @param {string} name
     * @param {unknown[]} args
     * @returns {Promise<object>}
     */
    async run(name, args) {
      try {
        return { value: await /** @type {any} */ (commands)[name](...args) };
      } catch (error) {
        return { error: error instanceof Error ? error.message : String(error) };
      }
    },

    /**
     * Runs a command now, and in each worker that starts later.
     * @param {string} name
     * @param {unknown[]} args
     */
    runEverywhere(name, ...args) {
      agent.run(name, args);
      agent.preludes.push([name, args]);
    },

    /**
     * @param {string} name
     * @param {unknown[]} args
     * @param {number | null} only a worker's number, 0 for the window, or null for all
     */
    ask(name, args, only) {
      const realms = [/** @type {const} */ ([0, agent.run]), ...agent.workers].filter(([worker]) => only === null || only === worker);
      return Promise.all(realms.map(async ([worker, run]) => ({ worker, ...(await run(name, args)) })));
    },
  };
  Object.defineProperty(globalThis, key, { value: agent });
})();

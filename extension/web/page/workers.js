// Browsers give extensions no way into a worker, so this starts each one from a script of ours that then loads the page's.
// The page can notice that, which is why it has a switch.

(() => {
  /** A worker that is this slow to report is busy or gone. */
  const REPORT_PATIENCE_MS = 1000;
  const agent = /** @type {any} */ (globalThis)[Symbol.for("afterimage.extension")];
  const scriptUrl = (/** @type {string} */ text) => URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  /** @type {string | undefined} */
  let recorderUrl;
  let started = 0;

  /**
   * Runs in the worker, from its source text.
   * @param {string} channelName
   * @param {string} address
   * @param {[string, unknown[]][]} preludes
   */
  function join(channelName, address, preludes) {
    const scope = /** @type {any} */ (globalThis);
    const own = scope[Symbol.for("afterimage.extension")];
    const channel = new BroadcastChannel(channelName);
    channel.addEventListener("message", async ({ data }) => channel.postMessage({ id: data.id, reply: await own.run(data.name, data.args) }));
    own.announce = () => channel.postMessage({ finished: true });
    for (const [name, args] of preludes) own.run(name, args);

    // Relative addresses must still count from the page's script.
    Object.defineProperty(scope, "location", { value: new URL(address) });
    if (!address.startsWith("http")) return;
    const resolve = (/** @type {unknown} */ url) => (typeof url === "string" ? new URL(url, address).href : url);
    /**
     * @param {any} holder
     * @param {string} name
     * @param {number} [position] of the address among the arguments; by default they all are
     */
    const rebase = (holder, name, position) => {
      const resolved = (/** @type {unknown[]} */ args) => args.map((arg, index) => (index === (position ?? index) ? resolve(arg) : arg));
      holder[name] = new Proxy(holder[name], {
        apply: (native, receiver, args) => Reflect.apply(native, receiver, resolved(args)),
        construct: (native, args, kind) => Reflect.construct(native, resolved(args), kind),
      });
    };
    for (const name of ["fetch", "Request", "Worker"]) rebase(scope, name, 0);
    rebase(scope, "importScripts");
    rebase(XMLHttpRequest.prototype, "open", 1);
  }

  /** @param {string} channelName */
  function connect(channelName) {
    const channel = new BroadcastChannel(channelName);
    /** @type {Map<number, (reply: object) => void>} */
    const waiting = new Map();
    let lastId = 0;
    channel.addEventListener("message", ({ data }) => (data.finished ? agent.announce() : waiting.get(data.id)?.(data.reply)));
    return (/** @type {string} */ name, /** @type {unknown[]} */ args) => {
      const id = ++lastId;
      channel.postMessage({ id, name, args });
      return new Promise((resolve) => {
        waiting.set(id, resolve);
        if (!["describe", "slice", "replaceShader"].includes(name)) setTimeout(resolve, REPORT_PATIENCE_MS, { error: "the worker is busy" });
      }).finally(() => waiting.delete(id));
    };
  }

  /**
   * Pages revoke a worker's blob address as soon as the worker is made, which is before ours would load it.
   * @param {string} address
   */
  function lastingCopy(address) {
    const request = new XMLHttpRequest();
    request.open("GET", address, false);
    request.send();
    return scriptUrl(request.responseText);
  }

  globalThis.Worker = new Proxy(Worker, {
    construct(Native, [url, options], kind) {
      const address = URL.parse(String(url), document.baseURI);
      if (address?.origin !== origin) return Reflect.construct(Native, [url, options], kind);
      const channelName = `afterimage-${Math.random()}`;
      const joining = `(${join})(...${JSON.stringify([channelName, address.href, agent.preludes])});`;
      const own = address.protocol === "blob:" ? lastingCopy(address.href) : address.href;
      const scripts = [(recorderUrl ??= scriptUrl(WORKER_SCRIPT)), scriptUrl(joining), own].map((script) => JSON.stringify(script));
      const start = options?.type === "module" ? scripts.map((script) => `import ${script};`).join("") : `importScripts(${scripts});`;
      const worker = Reflect.construct(Native, [scriptUrl(start), options], kind);
      const number = ++started;
      agent.workers.set(number, connect(channelName));
      const terminate = () => {
        agent.workers.delete(number);
        Native.prototype.terminate.call(worker);
      };
      return Object.defineProperty(worker, "terminate", { value: terminate, writable: true, configurable: true });
    },
  });
})();

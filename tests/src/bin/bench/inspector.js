// Runs before the inspector, and times it for inspector.rs. Times are in milliseconds.

const REPEATS = 7;

/**
 * The time at which the document first meets a condition, once it has been laid out.
 * @param {() => unknown} holds
 * @returns {Promise<number>}
 */
const when = (holds) =>
  new Promise((resolve) => {
    const observer = new MutationObserver(() => {
      if (!holds()) return;
      observer.disconnect();
      document.body.getBoundingClientRect();
      resolve(performance.now());
    });
    observer.observe(document, { subtree: true, childList: true, attributes: true });
  });

const has = (/** @type {string} */ selector) => document.querySelector(selector);
const usable = when(() => has("[role=treeitem]"));
const verified = when(() => has("#verdict[data-verdict=exact]"));

async function settled() {
  do await new Promise((resolve) => setTimeout(resolve, 100));
  while (has("[aria-busy=true], .loading"));
}

/** @param {() => Promise<number>} act gives the time at which its effect showed */
async function repeated(act) {
  const times = [];
  for (let i = 0; i < REPEATS; i++) {
    await settled();
    const start = performance.now();
    times.push((await act()) - start);
  }
  return times;
}

const press = (/** @type {string} */ key) => document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

/** @param {string} key */
async function seek(key) {
  const asked = when(() => has("#picture[aria-busy=true]"));
  press(key);
  await asked;
  return when(() => has("#picture[aria-busy=false]"));
}

function select() {
  const before = has("[role=treeitem][aria-selected=true]")?.id;
  const shown = when(() => has("[role=treeitem][aria-selected=true]")?.id !== before);
  press("k");
  return shown;
}

function scroll() {
  const [tree, before] = [has("[role=tree]"), has("[role=treeitem]")?.id];
  const shown = when(() => has("[role=treeitem]")?.id !== before);
  tree?.scrollBy(0, -tree.scrollHeight / (REPEATS + 3));
  tree?.dispatchEvent(new Event("scroll"));
  return shown;
}

/** @type {any} */ (globalThis).bench = async () => ({
  usable: await usable,
  verified: await verified,
  back: await repeated(() => seek("[")),
  forward: await repeated(() => seek("]")),
  select: await repeated(select),
  scroll: await repeated(scroll),
});

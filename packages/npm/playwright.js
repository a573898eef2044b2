import { spawn } from "node:child_process";
import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { basename, dirname, join } from "node:path";
import { text } from "node:stream/consumers";
import { expect as baseExpect, test as base } from "@playwright/test";
import { PAGE_SCRIPT, program } from "./paths.js";

/** @import { Frame, JSHandle, Locator, Page } from "@playwright/test" */
/** @typedef {import("./playwright.d.ts").MatchOptions} MatchOptions */

const FRAME_TIMEOUT_MS = 20_000;
/** A multiple of 3, so that chunks need no base64 padding. */
const CHUNK_BYTES = 12 << 20;

export const test = base.extend({
  async context({ context }, use) {
    await context.addInitScript({ path: PAGE_SCRIPT });
    await use(context);
  },
});

/**
 * Runs in the page. The capture's promise is wrapped, so that this returns once the recorder is waiting.
 * @param {Element} element
 * @param {number} timeout
 */
function arm(element, timeout) {
  if (!globalThis.afterimage) throw new Error('the page has no recorder: import `test` from "afterimage/playwright"');
  const signal = AbortSignal.timeout(timeout);
  const file = afterimage.capture(element instanceof HTMLCanvasElement ? element : undefined, { signal }).then((capture) => capture.blob());
  const explain = (/** @type {Error} */ error) =>
    signal.aborted ? `no WebGL frame was drawn in ${timeout} ms. If the page draws on demand, pass \`trigger\`` : error.message;
  return { file: file.catch(explain) };
}

/** @param {JSHandle<ReturnType<typeof arm>>} armed */
async function* chunks(armed) {
  const outcome = await armed.evaluate(({ file }) => file.then((it) => (typeof it === "string" ? it : it.size)));
  if (typeof outcome === "string") throw new Error(`Cannot capture: ${outcome}`);
  for (let start = 0; start < outcome; start += CHUNK_BYTES) {
    const url = await armed.evaluate(async ({ file }, [start, end]) => {
      const reader = new FileReader();
      reader.readAsDataURL(/** @type {Blob} */ (await file).slice(start, end));
      await new Promise((resolve) => reader.addEventListener("loadend", resolve));
      if (reader.error) throw reader.error;
      return String(reader.result);
    }, [start, start + CHUNK_BYTES]);
    yield Buffer.from(url.slice(url.indexOf(",") + 1), "base64");
  }
}

/**
 * @param {string[]} args
 * @param {string | undefined} browser
 * @returns {Promise<{status: string, details?: string[], error?: string}>}
 */
async function runTest(args, browser) {
  const child = spawn(program(), ["test", "--json", ...args], { env: { AFTERIMAGE_BROWSER: browser, ...process.env } });
  const [json, errors] = await Promise.all([text(child.stdout), text(child.stderr), once(child, "exit")]);
  return json ? JSON.parse(json).results[0] : { status: "error", error: errors };
}

export const expect = baseExpect.extend({
  /**
   * @param {Page | Frame | Locator} target
   * @param {string} name
   * @param {MatchOptions} options
   */
  async toMatchCapture(target, name, { trigger, tolerance = 0, maxPixels = 0, masks = [], allowBlank, timeout = FRAME_TIMEOUT_MS } = {}) {
    if (this.isNot) throw new Error("toMatchCapture cannot be negated");
    const info = test.info();
    const element = "goto" in target ? target.locator(":root") : target;
    const armed = await element.evaluateHandle(arm, timeout);
    await trigger?.();
    const stem = name.replaceAll(/[^\p{L}\p{N}_.-]+/gu, "-");
    const [actual, report] = [info.outputPath(`${stem}.json`), info.outputPath(`${stem}.html`)];
    await writeFile(actual, chunks(armed));
    await armed.dispose();

    const snapshot = info.snapshotPath(`${stem}.json`);
    const args = [actual, "--baseline", join(dirname(snapshot), "{renderer}", basename(snapshot)), "--report", report];
    args.push(`--tolerance=${tolerance}`, `--max-pixels=${maxPixels}`, ...masks.map((mask) => `--mask=${mask}`));
    if (["all", "changed"].includes(info.config.updateSnapshots)) args.push("--update", ...(allowBlank ? ["--allow-blank"] : []));
    const { browserName = "chromium", launchOptions } = info.project.use;
    const { status, details = [], error } = await runTest(args, browserName === "chromium" ? launchOptions?.executablePath : undefined);

    const pass = status === "passed" || status === "updated";
    if (!pass) await info.attach(`${stem}.json`, { path: actual });
    if (status === "failed") await info.attach(`${stem}.html`, { path: report });
    const hint = status === "failed" ? ["To accept this capture, run Playwright with --update-snapshots."] : [];
    return { pass, message: () => [`The capture "${name}" does not match its baseline.`, ...details, error ?? [], ...hint].flat().join("\n") };
  },
});

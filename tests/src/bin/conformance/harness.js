// Stands in for the suite's own harness, which its pages look for on their parent window.

const page = /** @type {any} */ (globalThis);

if (page.document && page.parent === page) {
  const { afterimage } = page;
  /** @type {string[]} */
  const failures = [];
  /** @type {{blob(): Promise<Blob>}[]} */
  let recordings = [];

  page.conformance = {
    finished: false,
    failures,
    /** Ends the recording, and returns how many contexts it holds. */
    async stop() {
      if (afterimage.canvases().length === 0 && !afterimage.status().error) {
        // A recording of no context is an error, but not for this page.
        await afterimage.stop().then(keep, () => {});
      } else {
        keep(await afterimage.stop());
      }
      return recordings.length;
    },
    file: (/** @type {number} */ index) => recordings[index].blob(),
  };

  /** @param {any} capture */
  function keep(capture) {
    recordings = [capture, ...capture.others];
  }

  page.webglTestHarness = {
    /** @type {(url: string, passed: boolean, message: unknown) => void} */
    reportResults(_url, passed, message) {
      if (!passed) failures.push(String(message));
    },
    notifyFinished() {
      page.conformance.finished = true;
    },
  };
  afterimage?.start();
}

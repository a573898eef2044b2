// What the popup tells the user about the tab.

/**
 * @param {{isOn: boolean, canRun: boolean, needsReload: boolean, shortcut: string, reports: Report[]}} tab
 * @returns {{text: string, reload?: boolean, cancel?: boolean, end?: string}}
 */
export function advice({ isOn, canRun, needsReload, shortcut, reports }) {
  const busy = reports.find((report) => report.busy)?.busy;
  const blocked = reports.find((report) => report.blocked);
  const hasCanvas = reports.some((report) => report.canvases.length);
  const failure = reports.find((report) => report.failure && (report.canvases.length || !hasCanvas))?.failure;
  const orKey = shortcut ? `, or ${shortcut}` : "";

  if (busy === "span") return { text: `Recording every call until you press Stop${orKey}.`, end: "Stop", cancel: true };
  if (busy === "marked") {
    return { text: `Recording frame after frame. When you see the glitch, press Keep${orKey}.`, end: "Keep", cancel: true };
  }
  if (busy) return { text: "Waiting for a frame. If the page draws only on demand, make it draw.", cancel: true };
  if (!isOn) return { text: canRun ? "Turn the site on to capture it. Until then, nothing of Afterimage is in its pages." : "Extensions cannot run in this tab." };
  if (needsReload || !reports.length) return { text: "The recorder has to start before the page does.", reload: true };
  if (blocked && !hasCanvas) {
    const remedy = "Add 'wasm-unsafe-eval' to its script-src, or run `afterimage open URL`, which lifts the policy in a throwaway profile.";
    return { text: `The Content-Security-Policy of ${blocked.host} blocks the recorder, and stays as it is. ${remedy}` };
  }
  if (failure) return { text: failure };
  if (hasCanvas) return { text: "" };
  if (reports.some((report) => report.webgpu)) return { text: "This page uses WebGPU, and Afterimage records only WebGL." };
  return { text: "No WebGL canvas yet. If it is in an iframe or a worker, turn on that site, or Record in workers." };
}

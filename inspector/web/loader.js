import init from "./inspector.js";

try {
  await init({ module_or_path: new URL("inspector_bg.wasm", import.meta.url) });
} catch (error) {
  document.body.textContent = `Afterimage could not start: ${error}. Reload the page, or use a newer browser.`;
  throw error;
}

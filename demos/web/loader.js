// Imported inside the `try`, so that a module that fails to load is reported on the page too.
try {
  const { default: init, run } = await import("./demos.js");
  await init();
  run();
} catch (error) {
  const message = /** @type {HTMLElement} */ (document.getElementById("message"));
  message.textContent = `The demos could not be loaded (${error}). Check that WebAssembly is enabled, then reload.`;
}

export {};

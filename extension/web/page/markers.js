/** @type {any} */ (globalThis)[Symbol.for("afterimage.extension")].runEverywhere("shimSpector");

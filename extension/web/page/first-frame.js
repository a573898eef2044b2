/** @type {any} */ (globalThis)[Symbol.for("afterimage.extension")].runEverywhere("arm", { mode: "next", frames: 1 });

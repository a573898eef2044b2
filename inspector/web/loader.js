import init from "./inspector.js";

await init({ module_or_path: new URL("inspector_bg.wasm", import.meta.url) });

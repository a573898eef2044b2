// The part of wasm-bindgen's output that loader.js uses.

export default function init(options: { module_or_path: URL }): Promise<unknown>;

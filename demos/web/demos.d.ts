// The part of wasm-bindgen's generated demos.js that the loader uses.
export default function init(): Promise<unknown>;
export function run(): void;

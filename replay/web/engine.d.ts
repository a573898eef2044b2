// What wasm-bindgen writes for this crate.

export default function init(): Promise<unknown>;

export class Engine {
  ask(question: string, file?: Blob): [answer: string | undefined, bytes?: Uint8Array<ArrayBuffer>];
}

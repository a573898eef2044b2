// What the bundler puts before these files, and the shapes that they share.

declare const WASM_TEXT: string;
declare const wasm_bindgen: {
  initSync(options: { module: Uint8Array }): { memory: WebAssembly.Memory };
  reserve_words(length: number): number;
  before_call(context: number, op: number, length: number): boolean;
  after_call(context: number, op: number, length: number, result: unknown, stack: Error | undefined): unknown;
  repeat_calls(context: number, length: number): void;
  watch_context(context: number, standIn: object, late: boolean): Lifeline;
  keep_errors(context: number): void;
  context_lost(context: number): void;
  before_canvas_change(context: number, transfer: boolean): void;
  after_resize(context: number): void;
  forget(context: number, object: number): void;
  live_objects(context: number): number;
  replace_shader(context: number, program: number, stage: number, source: string | undefined): [number, object | null][] | string;
  arm(frames: number, allStacks: boolean): void;
  enlist(context: number): void;
  push_group(name: string): void;
  pop_group(): void;
  log(message: string): void;
  checkpoint(): void;
  end_frame(): boolean;
  has_drawn(): boolean;
  finish(): (Recorded | string)[];
  cancel(): void;
};

/** Generated from the API table. */
declare const Hooks: {
  /** By interface name, or by extension name in lower case. */
  table: Record<string, Hook[]>;
  setFresh(object: object, fresh: boolean): void;
};

type Native = (this: any, ...args: any[]) => any;
type Hook = [name: string, overloads: Overload[], trampoline: (native: Native, watch: Native) => Record<string, Native>];
/** A row of the API table, with its parameters' conversions and the most list elements that it reads. */
type Overload = [op: number, conversions: number[], required: number, mostElements: number];
type Lifeline = [undo: (() => void)[], keptErrors: number[]];
type Recorded = [file: Blob, draws: number, commands: number, frames: number, context: number];
type Context = WebGLRenderingContext | WebGL2RenderingContext;
type Canvas = HTMLCanvasElement | OffscreenCanvas;
type Target = import("../api.js").Target;

interface Watched {
  key: number;
  /** Its place in `afterimage.canvases()`. */
  number: number;
  weak: WeakRef<Context>;
  /** Set during a capture, which must not see the context collected. */
  held: Context | undefined;
  late: boolean;
  lost: boolean;
  lifeline: Lifeline;
}

type CaptureOptions = import("../api.js").CaptureOptions;
type ButtonOptions = import("../api.js").ButtonOptions;
type FrameSample = import("../api.js").FrameSample;

interface Capturing {
  wants(watched: Watched): boolean;
  /** Tells the recorder, which a worker may not have loaded yet. */
  arm(): void;
  /** Absent between `start` and `stop`. */
  settle?: { resolve(capture: Capture): void; reject(reason: unknown): void };
}

interface ErrorConstructor {
  stackTraceLimit?: number;
  prepareStackTrace?: unknown;
}

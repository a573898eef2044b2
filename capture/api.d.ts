// The page script's API. docs/page-script.md explains it.

/** A canvas, its context, a CSS selector, or a number from `canvases()`. */
export type Target = HTMLCanvasElement | OffscreenCanvas | WebGLRenderingContext | WebGL2RenderingContext | number | string;

export interface CaptureOptions {
  /** How many frames, in a row. 1 by default. */
  frames?: number;
  /** Stores a call stack for every draw, upload and uniform write, not only the first 2,000. */
  allStacks?: boolean;
  /** Records frame after frame, and keeps the one in which `mark()` is called. */
  untilMarked?: boolean;
  signal?: AbortSignal;
}

export interface Capture {
  readonly draws: number;
  readonly commands: number;
  readonly frames: number;
  /** The canvas's number in `canvases()`. */
  readonly canvas: number;
  /** After a `start()` with no target: the captures of the contexts that drew less. */
  readonly others: Capture[];
  /** With `untilMarked`: up to four frames before the marked one, oldest first. */
  readonly earlier: Capture[];
  /** The JSON file. */
  blob(): Promise<Blob>;
  download(name?: string): void;
  /** Opens the inspector at `address`, and hands it the file. */
  inspect(address?: string): Promise<unknown>;
}

export interface CanvasInfo {
  number: number;
  canvas: HTMLCanvasElement | OffscreenCanvas;
  context: WebGLRenderingContext | WebGL2RenderingContext;
  api: string;
  width: number;
  height: number;
  description: string;
}

export interface Status {
  /** Why the recorder cannot work. */
  error: string | null;
  /** Whether the browser refused the recorder's WebAssembly. */
  blocked: boolean;
  /** Whether the page has asked for WebGPU. */
  webgpu: boolean;
  /** Whether the capture in progress has seen a draw. */
  recording: boolean;
}

export interface ButtonOptions {
  target?: Target;
  /** The address of the inspector that its Inspect button opens. */
  inspector?: string;
  /** Runs in place of the capture. The button shows the text that it returns. */
  onPress?(cancelled: AbortSignal): Promise<string>;
}

export interface FrameSample {
  /** In milliseconds, on the clock of animation frames. */
  time: number;
  draws: number;
  /** How many WebGL objects are alive. */
  objects: number;
}

export interface Live {
  /** Holds back animation frames, and stops `performance.now()` and `Date.now()`. */
  pause(): void;
  /** Lets one frame run while paused. */
  step(): void;
  resume(): void;
  isPaused(): boolean;
  /** The latest frames that drew. Measuring starts with the first call, and ends two seconds after the last. */
  measure(target?: Target): FrameSample[];
  /** Relinks a program, named as in a capture, with another source; `null` goes back to the page's own. Throws the log. */
  replaceShader(target: Target, program: string, stage: "vertex" | "fragment", source: string | null): void;
}

/** It fills in as the page runs. */
export interface ErrorWatch {
  /** How many calls have been checked. */
  calls: number;
  /** Whether the checks ended with no error found, because there were too many calls. */
  gaveUp: boolean;
  first: { name: string; args: string[]; error: number; stack: string } | null;
}

export interface Afterimage {
  /** Captures the next frames that draw. */
  capture(target?: Target | CaptureOptions, options?: CaptureOptions): Promise<Capture>;
  /** Records every call from now until `stop()`. */
  start(target?: Target | CaptureOptions, options?: CaptureOptions): void;
  stop(): Promise<Capture>;
  /** Ends a capture with `untilMarked` at this frame. Otherwise it does nothing. */
  mark(): void;
  label(object: unknown, name: string): void;
  pushGroup(name: string): void;
  popGroup(): void;
  canvases(): CanvasInfo[];
  status(): Status;
  /** Checks each call from now on, until one raises an error. That slows the page. */
  watchErrors(): ErrorWatch;
  /** Defines the `spector` global that engines send their markers to. */
  shimSpector(): void;
  /** Adds a small capture control to the page. */
  showButton(options?: ButtonOptions): { remove(): void };
  readonly live: Live;
}

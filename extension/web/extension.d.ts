/// <reference types="chrome-types" />

/** What the bundler puts before page/workers.js: the page script and page/agent.js. */
declare const WORKER_SCRIPT: string;

type Mode = "next" | "span" | "marked";

interface Order {
  mode: Mode;
  frames: number;
  /** A canvas's number in its realm. */
  target?: number;
}

/** A window of a tab, or one of that window's workers. */
interface Realm {
  frameId: number;
  /** 0 for the window itself. */
  worker: number;
}

interface CanvasReport {
  number: number;
  description: string;
  width: number;
  height: number;
  api: string;
  samples: import("../../capture/api.js").FrameSample[];
}

interface Report {
  host: string;
  blocked: boolean;
  webgpu: boolean;
  paused: boolean;
  /** Whether the capture in progress has seen a draw. */
  recording: boolean;
  busy: Mode | undefined;
  failure: string;
  /** Of the finished capture that waits to be collected. */
  draws: number | undefined;
  canvases: CanvasReport[];
}

interface SiteOptions {
  markers: boolean;
  workers: boolean;
}

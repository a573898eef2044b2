import type { Expect, Frame, Locator, Page, test as base } from "@playwright/test";

export interface MatchOptions {
  /** For a page that draws on demand: makes it draw, once the recorder is waiting. */
  trigger?: () => Promise<unknown>;
  /** How far a channel may be off, of 255. 0 by default. */
  tolerance?: number;
  /** How many pixels may differ. 0 by default. */
  maxPixels?: number;
  /** Rectangles to ignore, as `[x, y, width, height]` from the top left. */
  masks?: [number, number, number, number][];
  /** Accepts a baseline that is all one colour. */
  allowBlank?: boolean;
  /** How long to wait for a frame, in milliseconds. */
  timeout?: number;
}

/** Playwright's `test`, with the recorder in every page. */
export const test: typeof base;

export const expect: Expect<{
  /** Captures the next frame of a page, a frame or a canvas, and compares it with the baseline of this name. */
  toMatchCapture(target: Page | Frame | Locator, name: string, options?: MatchOptions): Promise<{ pass: boolean; message(): string }>;
}>;

// What the recorder's test cases share.

export function context(api = "webgl2", attributes = {}, size = 32) {
  const canvas = Object.assign(document.createElement("canvas"), { width: size, height: size });
  document.body.append(canvas);
  return canvas.getContext(api, { antialias: false, ...attributes });
}

export function assert(actual, expected, what = "") {
  const [a, b] = [actual, expected].map((value) => JSON.stringify(value));
  if (a !== b) throw new Error(`${what}: expected ${b}, got ${a}`);
}

export const nextFrame = () => new Promise(requestAnimationFrame);
export const nextTask = () => new Promise((resolve) => setTimeout(resolve));
export const parsed = async (capture) => JSON.parse(await (await capture.blob()).text());
export const namesIn = (frame) => frame.commands.map((command) => command.name);
export const messageOf = (promise) => promise.then(() => "no error", (error) => error.message);

/** Captures exactly the calls that `draw` makes. */
export function record(gl, draw, options) {
  afterimage.start(gl, options);
  draw();
  return afterimage.stop();
}

/** After this, routine calls take the quick way through the recorder. */
export function useUpStacks(gl) {
  for (let i = 0; i < 2000; i++) gl.uniform1f(null, 0);
}

/** Fills a rectangle of the bound framebuffer without drawing a primitive. */
export function fill(gl, [x, y, width, height], color) {
  gl.enable(gl.SCISSOR_TEST);
  gl.scissor(x, y, width, height);
  gl.clearColor(...color);
  gl.clear(gl.COLOR_BUFFER_BIT);
  gl.disable(gl.SCISSOR_TEST);
}

export function readPixels(gl, size, format = gl.RGBA, type = gl.UNSIGNED_BYTE, View = Uint8Array) {
  const pixels = new View(size * size * 4);
  gl.readPixels(0, 0, size, size, format, type, pixels);
  return pixels;
}

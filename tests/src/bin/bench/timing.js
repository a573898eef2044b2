// Runs before the scene, and times it for in_page.rs. Times are in milliseconds.

const page = /** @type {any} */ (globalThis);

/** @type {WebAssembly.Memory[]} */
const memories = [];
page.WebAssembly.Instance = new Proxy(WebAssembly.Instance, {
  construct(Instance, args) {
    const instance = Reflect.construct(Instance, args);
    memories.push(...Object.values(instance.exports).filter((item) => item instanceof WebAssembly.Memory));
    return instance;
  },
});

/** @type {WebGLRenderingContext | undefined} */
let context;
const { readPixels: readPixels1 } = WebGLRenderingContext.prototype;
const { readPixels: readPixels2 } = WebGL2RenderingContext.prototype;

/** Waits for the GPU, through a function that no tool has hooked. */
function finish() {
  const gl = (context ??= page.scene.source.getContext("webgl2") ?? page.scene.source.getContext("webgl"));
  const readPixels = gl instanceof WebGLRenderingContext ? readPixels1 : readPixels2;
  Reflect.apply(readPixels, gl, [0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4)]);
}

const presented = () => new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));

/** @param {number} count */
async function frames(count) {
  const times = [];
  for (let i = 0; i < count; i++) {
    await presented();
    const start = performance.now();
    page.scene.frame();
    const submit = performance.now() - start;
    finish();
    times.push({ submit, whole: performance.now() - start });
  }
  return times;
}

/**
 * From the start of the frame to the finished file.
 * @param {() => Promise<Blob>} makeFile
 */
async function timeCapture(makeFile) {
  await presented();
  const start = performance.now();
  const { size } = await makeFile();
  return { time: performance.now() - start, bytes: size };
}

async function withAfterimage() {
  page.afterimage.start(page.scene.source);
  page.scene.frame();
  return (await page.afterimage.stop()).blob();
}

/** @param {boolean} quick */
async function withSpector(quick) {
  const MOST_COMMANDS = 10_000;
  const captured = new Promise((resolve) => page.spector.onCapture.add(resolve));
  page.spector.startCapture(page.scene.source, MOST_COMMANDS, quick);
  page.scene.frame();
  page.spector.stopCapture();
  return new Blob([JSON.stringify(await captured)]);
}

page.bench = {
  frames,
  afterimage: () => timeCapture(withAfterimage),
  spector: (/** @type {boolean} */ quick) => timeCapture(() => withSpector(quick)),
  wasmBytes: () => memories.reduce((sum, memory) => sum + memory.buffer.byteLength, 0),
};

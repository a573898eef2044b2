// What the planted faults share.
//
// A case has a `rule`, the phrases that its finding `says`, the name of the call that is its `cause`, and `plant(gl, bad)`,
// which sets up and returns a function that draws a frame. With `bad` false, the rule must not fire.

import { SQUARE, clearCanvas, createBuffer, healthyShapes, linkUnchecked, pointAttribute, uniforms } from "/gl.js";
import { context, nextFrame } from "/recorder/kit.js";

export const SIZE = 64;
export const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];

export const fault = (rule, name, expected, plant) => ({ rule, name, says: [], ...expected, plant });

/** A program of its own on a square of its own. `place` and `color` are expressions; `uv` goes from 0 to 1. */
export function shape(gl, options = {}) {
  const { declare = "", inputs = "", place = "vec4(position * 0.5, 0, 1)", color = "vec4(1)", vertex = "", fragment = "" } = options;
  const [input, output, varying] = gl.texStorage2D ? ["in", "out", "in"] : ["attribute", "varying", "varying"];
  const result = gl.texStorage2D ? "out vec4 color;" : "#define color gl_FragColor\n#define texture texture2D";
  const program = linkUnchecked(
    gl,
    `${declare}\n${input} vec2 position; ${inputs} ${output} vec2 uv;
    void main() { uv = position * 0.5 + 0.5; gl_Position = ${place}; ${vertex} }`,
    `${declare}\n${varying} vec2 uv;\n${result}
    void main() { color = ${color}; ${fragment} }`,
    options.beforeLink,
  );
  const buffer = createBuffer(gl, gl.ARRAY_BUFFER, new Float32Array(options.corners ?? SQUARE));
  const at = uniforms(gl, program);
  const use = () => {
    gl.useProgram(program);
    pointAttribute(gl, 0, 2, buffer);
  };
  const draw = (prepare, mode = gl.TRIANGLE_STRIP, count = 4) => {
    use();
    prepare?.(at);
    gl.drawArrays(mode, 0, count);
  };
  return { program, buffer, at, use, draw };
}

export const viewer = (gl, sampler = "sampler2D", read = "texture(image, uv)") =>
  shape(gl, { declare: `uniform ${sampler} image;`, color: `vec4(${read})` });

/** Runs `draw` with a capability on. */
export function enabled(gl, capability, draw) {
  gl.enable(capability);
  draw();
  gl.disable(capability);
}

export const times = (count, act) => Array.from({ length: count }, (_, index) => act(index));

/** The case's second frame, with three healthy draws before it, as a file. */
export async function capture({ webgl = 2, attributes, isBare, plant }, bad) {
  const gl = context(webgl === 2 ? "webgl2" : "webgl", { stencil: true, ...attributes }, SIZE);
  const [drawShapes, draw] = [healthyShapes(gl), plant(gl, bad)];
  const frame = async () => {
    if (!isBare) {
      clearCanvas(gl);
      drawShapes(0);
    }
    await draw();
  };
  await frame();
  for (let i = 0; i < 3; i++) await nextFrame();
  afterimage.start(gl);
  await frame();
  const file = await (await afterimage.stop()).blob();
  gl.getExtension("WEBGL_lose_context").loseContext();
  gl.canvas.remove();
  return file;
}

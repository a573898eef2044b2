// What a page can see of WebGL, to compare with the recorder and without.

import { context } from "./kit.js";

function describe(prototype) {
  return Object.entries(Object.getOwnPropertyDescriptors(prototype)).map(([key, { value, set, ...rest }]) => {
    const shape = (method) => typeof method === "function" && [method.name, method.length, Reflect.ownKeys(method).sort()];
    return JSON.stringify([key, rest, shape(value), shape(set)]);
  });
}

/** The prototypes of both contexts and of every extension, by name. */
export function prototypes() {
  const holders = ["webgl", "webgl2"].flatMap((api) => {
    const gl = context(api);
    return [[api, gl], ...gl.getSupportedExtensions().map((name) => [name, gl.getExtension(name)])];
  });
  return holders.map(([name, holder]) => [name, Object.getPrototypeOf(holder)]);
}

function misuse(gl) {
  const seen = [];
  const counted = (name, value) => ({ valueOf: () => (seen.push(name), value), toString: () => (seen.push(`${name} as text`), `${value}`) });
  const numbers = function* () {
    seen.push("iterated");
    yield* [1, counted("element", 2), 3, 4];
  };
  const [program, buffer] = [gl.createProgram(), gl.createBuffer()];
  const attempts = [
    () => gl.viewport(counted("x", 1), counted("y", 2), counted("width", 3), 4, counted("extra", 5)),
    () => gl.viewport(counted("x", 1), 2, 3),
    () => gl.viewport(counted("x", 1), Symbol("y"), counted("width", 3), 4),
    () => gl.viewport(1n, 2, 3, 4),
    () => gl.clear({ valueOf: () => { throw new RangeError("the page's own"); } }),
    () => gl.lineWidth({ valueOf: () => (gl.enable(gl.BLEND), 1) }),
    () => gl.vertexAttrib4fv(counted("index", 1), numbers()),
    () => gl.vertexAttrib4fv(1, "1234"),
    () => gl.vertexAttrib4fv(1, { length: 4 }),
    () => gl.bindTexture(gl.TEXTURE_2D, buffer),
    () => gl.bindTexture(gl.TEXTURE_2D, 7),
    () => gl.bindTexture(gl.TEXTURE_2D, {}),
    () => gl.attachShader(null, null),
    () => gl.getAttribLocation(program, counted("name", "a")),
    () => gl.bindBuffer(gl.ARRAY_BUFFER, buffer),
    () => gl.bufferData(gl.ARRAY_BUFFER, counted("size", 8), gl.STATIC_DRAW),
    () => gl.bufferData(gl.ARRAY_BUFFER, [1, 2], gl.STATIC_DRAW),
    () => gl.bufferData(gl.ARRAY_BUFFER, null, gl.STATIC_DRAW),
    () => gl.bufferData(gl.ARRAY_BUFFER, new DataView(new ArrayBuffer(9)), gl.STATIC_DRAW, 1),
    () => gl.bufferSubData(gl.ARRAY_BUFFER, 0, null),
    () => gl.getBufferParameter(gl.ARRAY_BUFFER, gl.BUFFER_SIZE),
    () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, "picture"),
    () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, 1, 1, 0, gl.RGBA),
    () => gl.drawArrays.call({}, 0, 0, 0),
    () => new gl.clear(0),
    () => [gl.isBuffer(gl.createBuffer()), gl.isFramebuffer(gl.createFramebuffer()), Reflect.ownKeys(buffer), Reflect.ownKeys(gl)],
    () => gl.getParameter(0x9246),
    () => [gl.getParameter(gl.VIEWPORT), gl.getVertexAttrib(1, gl.CURRENT_VERTEX_ATTRIB), gl.isEnabled(gl.BLEND)],
  ];
  for (const attempt of attempts) {
    try {
      seen.push(JSON.stringify(attempt()));
    } catch (error) {
      seen.push(`${error.name}: ${error.message}`);
    }
    seen.push(`error ${gl.getError()}`);
  }
  return seen;
}

export async function everything(recording) {
  const seen = [...prototypes().map(([, prototype]) => prototype), HTMLCanvasElement.prototype, OffscreenCanvas.prototype].flatMap(describe);
  for (const api of ["webgl", "webgl2"]) {
    const gl = context(api);
    if (recording) afterimage.start(gl);
    seen.push(...misuse(gl).map(String));
    if (recording) await afterimage.stop();
  }
  return seen;
}

// Frames that are slow, or that would differ elsewhere.

import { createBuffer, createTarget, createTexture, noise, noiseTexture } from "/gl.js";
import { nextFrame } from "/recorder/kit.js";
import { SIZE, fault, shape, times, viewer } from "./kit.js";

const hint = (rule, name, expected, plant) => fault(rule, name, { isHint: true, ...expected }, plant);
const readPixel = (gl) => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4));

const points = (gl, bad) => {
  const dots = shape(gl, { vertex: `\n#if ${bad ? 0 : 1}\ngl_PointSize = 4.0;\n#endif\n` });
  return () => dots.draw(undefined, gl.POINTS);
};

/** Draws into a texture, and shows it unless `between` gets in the way. */
function offscreen(gl, between) {
  const [square, show, other] = [shape(gl), viewer(gl), noiseTexture(gl, 4, 1)];
  const { framebuffer, texture } = createTarget(gl, gl.RGBA8, SIZE / 2);
  return (size = SIZE / 2, shown = texture) => {
    gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
    square.draw(() => gl.viewport(0, 0, size, size));
    between?.(framebuffer);
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    gl.viewport(0, 0, SIZE, SIZE);
    show.draw(() => gl.bindTexture(gl.TEXTURE_2D, shown ?? other));
  };
}

export default [
  hint("viewport-mismatch", "the canvas's viewport on a smaller target", { says: ["64×64", "32×32", "cut off"], cause: "viewport" }, (gl, bad) => {
    const draw = offscreen(gl);
    return () => draw(bad ? SIZE : SIZE / 2);
  }),
  hint("viewport-mismatch", "a canvas that grew", { isBare: true, says: ["viewport(0, 0, 128, 64)"] }, (gl, bad) => {
    gl.canvas.width = 2 * SIZE;
    if (!bad) gl.viewport(0, 0, 2 * SIZE, SIZE);
    return shape(gl).draw;
  }),

  hint("point-size", "a write that the preprocessor drops", { says: ["gl_PointSize"] }, points),
  hint("point-size", "a triangle program used for points", { webgl: 1, says: ["POINTS"] }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(undefined, bad ? gl.POINTS : gl.TRIANGLE_STRIP);
  }),

  hint("line-width", "set in the frame", { says: ["lineWidth is 3"], cause: "lineWidth" }, (gl, bad) => {
    const lines = shape(gl);
    return () => lines.draw(() => gl.lineWidth(bad ? 3 : 1), gl.LINE_STRIP);
  }),
  hint("line-width", "set at the start, and harmless for triangles", { webgl: 1, says: ["before the capture"] }, (gl, bad) => {
    const lines = shape(gl);
    gl.lineWidth(2);
    return () => lines.draw(undefined, bad ? gl.LINE_LOOP : gl.TRIANGLE_STRIP);
  }),

  hint("canvas-read", "picking before drawing", { isBare: true, says: ["readPixels"] }, (gl, bad) => {
    const square = shape(gl);
    return () => (bad ? (readPixel(gl) ?? square.draw()) : (square.draw() ?? readPixel(gl)));
  }),
  hint("canvas-read", "a copy some frames later", { says: ["copyTexSubImage2D"] }, (gl, bad) => {
    noiseTexture(gl, 4, 1);
    return async () => {
      for (let i = 0; i < (bad ? 3 : 0); i++) await nextFrame();
      gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4);
    };
  }),

  hint("unused-pass", "another texture is shown", { says: ["nothing in the capture reads"] }, (gl, bad) => {
    const draw = offscreen(gl);
    return () => draw(undefined, bad ? null : undefined);
  }),
  hint("unused-pass", "cleared after drawing", { says: ["clears framebuffer1 before anything reads"], cause: "clear" }, (gl, bad) => offscreen(gl, () => bad && gl.clear(gl.COLOR_BUFFER_BIT))),

  hint("unused-pass", "a canvas that is cleared last", { says: ["clears the canvas"], cause: "clear" }, (gl, bad) => {
    return () => gl.clear(bad ? gl.COLOR_BUFFER_BIT : gl.DEPTH_BUFFER_BIT);
  }),

  hint("sync-read", "readPixels", { says: ["PIXEL_PACK_BUFFER"] }, (gl, bad) => {
    if (!bad) createBuffer(gl, gl.PIXEL_PACK_BUFFER, 4, gl.STREAM_READ);
    return () => (bad ? readPixel(gl) : gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, 0));
  }),
  hint("sync-read", "getError", { says: ["getError"] }, (gl, bad) => () => bad && gl.getError()),

  hint("compile-in-frame", "a new program", { says: ["compileShader"] }, (gl, bad) => {
    const kept = shape(gl);
    return () => (bad ? shape(gl) : kept).draw();
  }),
  hint("compile-in-frame", "a relink", { says: ["linkProgram"] }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(() => bad && gl.linkProgram(square.program));
  }),

  hint("unchanged-upload", "a buffer", { says: ["the same 1.0 KiB"], cause: "bufferData" }, (gl, bad) => {
    const buffer = gl.createBuffer();
    return () => times(2, (nth) => gl.bindBuffer(gl.ARRAY_BUFFER, buffer) ?? gl.bufferData(gl.ARRAY_BUFFER, noise(1024, bad ? 1 : nth), gl.DYNAMIC_DRAW));
  }),
  hint("unchanged-upload", "a texture, unless a copy came between", { says: ["texSubImage2D"] }, (gl, bad) => {
    noiseTexture(gl, 16, 1);
    const upload = () => gl.texSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 16, 16, gl.RGBA, gl.UNSIGNED_BYTE, noise(1024, 2));
    return () => [upload(), bad || gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 0, 0, 4, 4), upload()];
  }),

  hint("could-instance", "a uniform each", { says: ["12 draws in a row"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float x;", place: "vec4(position * 0.1 + x, 0, 1)" });
    return () => times(bad ? 12 : 3, (nth) => square.draw((at) => gl.uniform1f(at.x, nth / 20)));
  }),
  hint("could-instance", "a range of a block each", { says: ["10 draws in a row"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform Look { vec4 tint; };", color: "tint" });
    const buffer = createBuffer(gl, gl.UNIFORM_BUFFER, new Float32Array(640).fill(1));
    return () => times(10, (nth) => square.draw(() => gl.bindBufferRange(gl.UNIFORM_BUFFER, 0, buffer, nth * 256, 16), bad || nth % 2 ? gl.TRIANGLE_STRIP : gl.TRIANGLES));
  }),

  hint("redundant-state", "a capability", { says: ["disable (30)"] }, (gl, bad) => () => times(bad ? 30 : 2, () => gl.disable(gl.BLEND))),
  hint("redundant-state", "a uniform", { webgl: 1, says: ["uniform1f (25)"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float x;", color: "vec4(x)" });
    return () => square.draw((at) => times(25, (nth) => gl.uniform1f(at.x, bad ? 1 : nth)));
  }),

  hint("mediump", "a time in milliseconds", { says: ["`time` holds 90000"], cause: "uniform1f" }, (gl, bad) => {
    const square = shape(gl, { declare: `uniform ${bad ? "mediump" : "highp"} float time;`, color: "vec4(sin(time))" });
    return () => square.draw((at) => gl.uniform1f(at.time, 90000));
  }),
  hint("mediump", "a hash", { webgl: 1, says: ["`43758.5453`"] }, (gl, bad) => {
    return shape(gl, { declare: bad ? "precision mediump float;" : "", color: "vec4(fract(sin(uv.x) * 43758.5453))" }).draw;
  }),

  hint("phone-limit", "a wide texture", { says: ["8192×1", "4096"] }, (gl, bad) => {
    createTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8, bad ? 8192 : 4096, 1);
    return viewer(gl).draw;
  }),
  hint("phone-limit", "many bones", { says: ["vertex shader", "400 uniform vectors"] }, (gl, bad) => {
    const bones = bad ? 100 : 50;
    const square = shape(gl, { declare: `uniform mat4 bones[${bones}];`, place: "vec4(position, 0, 2) + bones[gl_VertexID][0]" });
    return () => square.draw((at) => gl.uniformMatrix4fv(at.bones, false, new Float32Array(16 * bones)));
  }),
];

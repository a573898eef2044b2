// Frames that are hard to replay. Each case returns a capture that must replay exactly, with no notes.

import * as lib from "/gl.js";
import { assert, context, fill, nextFrame, parsed, readPixels, record } from "./kit.js";

const { attachRenderbuffer, createFramebuffer, createPainter, createPass, createTarget, createTexture, createViewer, noise } = lib;

/** Every uncompressed format of WebGL 2, as [internal format, format, type, sampler prefix]. */
function allFormats(gl) {
  const norm16 = gl.getExtension("EXT_texture_norm16") ?? {};
  const kinds = [
    ["8", "UNSIGNED_BYTE"], ["8_SNORM", "BYTE"], ["16_EXT", "UNSIGNED_SHORT"], ["16_SNORM_EXT", "SHORT"], ["16F", "FLOAT"], ["32F", "FLOAT"],
    ["8UI", "UNSIGNED_BYTE", "u"], ["16UI", "UNSIGNED_SHORT", "u"], ["32UI", "UNSIGNED_INT", "u"], ["8I", "BYTE", "i"], ["16I", "SHORT", "i"], ["32I", "INT", "i"],
  ];
  const regular = kinds.flatMap(([suffix, type, prefix]) =>
    ["R", "RG", "RGB", "RGBA"].map((channels) => [channels + suffix, (channels === "R" ? "RED" : channels) + (prefix ? "_INTEGER" : ""), type, prefix]),
  );
  const others = [
    "SRGB8 RGB UNSIGNED_BYTE", "SRGB8_ALPHA8 RGBA UNSIGNED_BYTE", "RGB565 RGB UNSIGNED_SHORT_5_6_5", "RGBA4 RGBA UNSIGNED_SHORT_4_4_4_4",
    "RGB5_A1 RGBA UNSIGNED_SHORT_5_5_5_1", "RGB10_A2 RGBA UNSIGNED_INT_2_10_10_10_REV", "RGB10_A2UI RGBA_INTEGER UNSIGNED_INT_2_10_10_10_REV u",
    "R11F_G11F_B10F RGB FLOAT", "RGB9_E5 RGB UNSIGNED_INT_5_9_9_9_REV", "RGB RGB UNSIGNED_SHORT_5_6_5", "RGBA RGBA UNSIGNED_SHORT_4_4_4_4",
    "LUMINANCE LUMINANCE UNSIGNED_BYTE", "ALPHA ALPHA UNSIGNED_BYTE", "LUMINANCE_ALPHA LUMINANCE_ALPHA UNSIGNED_BYTE",
    "DEPTH_COMPONENT16 DEPTH_COMPONENT UNSIGNED_SHORT", "DEPTH_COMPONENT24 DEPTH_COMPONENT UNSIGNED_INT", "DEPTH24_STENCIL8 DEPTH_STENCIL UNSIGNED_INT_24_8",
  ].map((format) => format.split(" "));
  const resolved = [...regular, ...others].map(([internal, format, type, prefix = ""]) => [gl[internal] ?? norm16[internal], gl[format], type, prefix]);
  return resolved.filter(([internal]) => internal);
}

function texels(type, seed) {
  const bytes = noise(4096, seed);
  if (type === "FLOAT") return Float32Array.from(bytes, (byte, i) => (i % 37 ? (byte - 99) / 7.3 : Infinity));
  const View = { BYTE: Int8Array, SHORT: Int16Array, INT: Int32Array, UNSIGNED_BYTE: Uint8Array }[type] ?? (/SHORT/.test(type) ? Uint16Array : Uint32Array);
  return new View(bytes.buffer);
}

function everyFormat(withFloatTargets) {
  const gl = context();
  if (withFloatTargets) gl.getExtension("EXT_color_buffer_float");
  const formats = allFormats(gl);
  const kinds = [[gl.TEXTURE_2D, "2D", "uv"], [gl.TEXTURE_2D_ARRAY, "2DArray", "vec3(uv, 1)"], [gl.TEXTURE_CUBE_MAP, "Cube", "vec3(uv * 4.0 - 2.0, -1)"]];
  const passes = {};
  const items = kinds.flatMap(([target, kind, at]) =>
    formats.map(([internal, format, type, prefix], seed) => {
      const texture = createTexture(gl, target);
      gl.texParameteri(target, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
      gl.texParameteri(target, gl.TEXTURE_MAX_LEVEL, 1);
      for (const [level, size] of [6, 3].entries()) {
        if (kind === "2DArray") gl.texImage3D(target, level, internal, size, size, 2, 0, format, gl[type], texels(type, seed + level));
        const faces = { "2D": [target], Cube: [0, 1, 2, 3, 4, 5].map((face) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + face) }[kind] ?? [];
        for (const face of faces) gl.texImage2D(face, level, internal, size, size, 0, format, gl[type], texels(type, seed + face + level));
      }
      const bits = prefix ? "uvec4" : "floatBitsToUint";
      passes[prefix + kind] ??= createPass(gl, `uniform highp ${prefix}sampler${kind} image; in vec2 uv; out uvec4 bits;
        void main() { bits = ${bits}(textureLod(image, ${at}, float(int(gl_FragCoord.x) & 1))); }`);
      return { target, texture, pass: passes[prefix + kind] };
    }),
  );
  createTarget(gl, gl.RGBA32UI, 16);
  assert(gl.getError(), 0, "error");
  return record(gl, () => {
    for (const { target, texture, pass } of items) {
      gl.bindTexture(target, texture);
      pass.draw();
      readPixels(gl, 16, gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array);
    }
  });
}

export const everyFormatUnattachable = () => everyFormat(false);
export const everyFormatAttachable = () => everyFormat(true);

export function everyRenderbufferFormat() {
  const gl = context();
  gl.getExtension("EXT_color_buffer_float");
  const renderable = allFormats(gl).flatMap(([internal, format, type, prefix], seed) => {
    const source = createTexture(gl);
    // Chromium uploads infinity to this format as a NaN, and a NaN's payload is not kept.
    const data = texels(type, seed).map((value) => (internal === gl.R11F_G11F_B10F ? Math.min(value, 999) : value));
    gl.texImage2D(gl.TEXTURE_2D, 0, internal, 8, 8, 0, format, gl[type], data);
    const copy = createFramebuffer(gl, source);
    if (internal === format || gl.checkFramebufferStatus(gl.FRAMEBUFFER) !== gl.FRAMEBUFFER_COMPLETE) return [];
    const framebuffer = createFramebuffer(gl);
    attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, internal, 8);
    gl.bindFramebuffer(gl.READ_FRAMEBUFFER, copy);
    gl.blitFramebuffer(0, 0, 8, 8, 0, 0, 8, 8, gl.COLOR_BUFFER_BIT, gl.NEAREST);
    const read = { u: [gl.RGBA_INTEGER, gl.UNSIGNED_INT, Uint32Array], i: [gl.RGBA_INTEGER, gl.INT, Int32Array] }[prefix];
    return gl.getError() ? [] : [[framebuffer, read ?? (type === "FLOAT" ? [gl.RGBA, gl.FLOAT, Float32Array] : [])]];
  });
  assert(renderable.length > 30, true, "enough formats");
  return record(gl, () => {
    for (const [framebuffer, read] of renderable) {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      readPixels(gl, 8, ...read);
    }
  });
}

export function webgl1FloatsAndMipmaps() {
  const gl = context("webgl", {}, 64);
  gl.getExtension("OES_texture_float");
  const half = gl.getExtension("OES_texture_half_float").HALF_FLOAT_OES;
  const halves = (seed) => texels("UNSIGNED_SHORT", seed).map((bits) => (bits & 0x8fff) | 0x3000);
  const formats = [[gl.RGBA, gl.UNSIGNED_BYTE], [gl.RGBA, gl.FLOAT], [gl.RGB, gl.FLOAT], [gl.LUMINANCE_ALPHA, gl.FLOAT], [gl.RGBA, half], [gl.ALPHA, half]];
  const textures = formats.map(([format, type]) => {
    const texture = createTexture(gl);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MIN_FILTER, gl.NEAREST_MIPMAP_NEAREST);
    for (let level = 0; level < 5; level++) {
      const data = type === half ? halves(level) : texels(type === gl.FLOAT ? "FLOAT" : "UNSIGNED_BYTE", level);
      gl.texImage2D(gl.TEXTURE_2D, level, format, 16 >> level, Math.max(1, 4 >> level), 0, format, type, data);
    }
    return texture;
  });
  const lowBits = createPass(gl, "uniform sampler2D image; varying vec2 uv; void main() { gl_FragColor = fract(texture2D(image, uv) * 77777.7); }");
  return record(gl, () =>
    textures.forEach((texture, row) => {
      gl.bindTexture(gl.TEXTURE_2D, texture);
      for (let level = 0; level < 5; level++) {
        gl.viewport(32 - (32 >> level), row * 8, 16 >> level, Math.max(1, 4 >> level));
        lowBits.draw();
      }
    }),
  );
}

/** Leaves slanted depths and a stencil pattern, and captures a frame that tests against them. */
function keptDepthAndStencil(gl) {
  const next = lib.random(5);
  const program = lib.createProgram(gl,
    `${"texStorage2D" in gl ? "in" : "attribute"} vec3 position; void main() { gl_Position = vec4(position, 1); }`,
    `uniform vec4 tint; ${"texStorage2D" in gl ? "out vec4 color; void main() { color" : "void main() { gl_FragColor"} = tint; }`);
  lib.createAttribute(gl, 0, 3, Array.from({ length: 180 }, () => next() * 2 - 1));
  const draw = (first, tint) => {
    gl.uniform4fv(gl.getUniformLocation(program, "tint"), tint);
    gl.drawArrays(gl.TRIANGLES, first, 30);
  };
  gl.enable(gl.DEPTH_TEST);
  gl.enable(gl.STENCIL_TEST);
  gl.stencilOp(gl.KEEP, gl.INVERT, gl.INCR_WRAP);
  draw(0, [1, 0, 0, 1]);
  return record(gl, () => {
    gl.stencilFunc(gl.NOTEQUAL, 2, 0x83);
    draw(30, [0, 1, 0, 1]);
    gl.depthFunc(gl.EQUAL);
    draw(0, [0, 0, 1, 1]);
    readPixels(gl, 32);
  });
}

export const webgl1DrawingBufferDepth = () => keptDepthAndStencil(context("webgl", { stencil: true }));
export const webgl2DrawingBufferDepth = () => keptDepthAndStencil(context("webgl2", { stencil: true }));

export function webgl1RenderbufferDepth() {
  const gl = context("webgl");
  createFramebuffer(gl);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGB565, 32);
  attachRenderbuffer(gl, gl.DEPTH_STENCIL_ATTACHMENT, gl.DEPTH_STENCIL, 32);
  return keptDepthAndStencil(gl);
}

export async function imageSources() {
  const gl = context("webgl2", {}, 64);
  const show = createViewer(gl);
  const flat = Object.assign(document.createElement("canvas"), { width: 8, height: 8 });
  flat.getContext("2d").putImageData(new ImageData(new Uint8ClampedArray(noise(256, 1)), 8), 0, 0);
  const svg = "data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg' width='4' height='4'><circle cx='2' cy='2' r='2' fill='red'/></svg>";
  const images = [{ srcset: `${flat.toDataURL()} 2x` }, { src: svg, width: 12, height: 10 }, { src: flat.toDataURL(), width: 3 }].map((properties) => Object.assign(new Image(), properties));
  await Promise.all(images.map((image) => image.decode()));
  const upload = (image) => {
    const texture = createTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, image);
    return texture;
  };
  const early = images.map(upload);
  const cube = createPass(gl, "uniform samplerCube image; in vec2 uv; out vec4 color; void main() { color = texture(image, vec3(uv * 4.0 - 2.0, 1)); }");
  return record(gl, () => {
    [...early, ...images.map(upload)].forEach((texture, i) => {
      lib.tile(gl, i, 3);
      show(texture);
    });
    createTexture(gl, gl.TEXTURE_CUBE_MAP);
    for (let face = 0; face < 6; face++) gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA16F, gl.RGBA, gl.HALF_FLOAT, flat);
    lib.tile(gl, 8, 3);
    cube.draw();
  });
}

/** Enough deletions to bring several sweeps, which must keep the buffers that a vertex array holds. */
export function buffersDeletedLongAgo() {
  const gl = context();
  lib.createProgram(gl, "in vec2 position; void main() { gl_Position = vec4(position, 0, 1); }", "out vec4 color; void main() { color = vec4(1); }");
  const mesh = lib.createMesh(gl);
  const corners = lib.createAttribute(gl, 0, 2, [-1, -1, 1, 0, 0, 1]);
  gl.bindVertexArray(null);
  gl.deleteBuffer(corners);
  for (let i = 0; i < 30; i++) gl.deleteBuffer(lib.createBuffer(gl, gl.ARRAY_BUFFER, 1 << 20));
  return record(gl, () => {
    gl.bindVertexArray(mesh);
    gl.drawArrays(gl.TRIANGLES, 0, 3);
  });
}

/** Feedback has written some points when the capture begins, and writes more before the frame draws them all. */
function feedbackUnderWay(paused) {
  const gl = context();
  const scatter = lib.createProgram(gl, "uniform float seed; out vec2 place; void main() { place = sin(seed + float(gl_VertexID) * vec2(3, 7)); }", "void main() {}",
    (program) => gl.transformFeedbackVaryings(program, ["place"], gl.INTERLEAVED_ATTRIBS));
  const dots = lib.createProgram(gl, "in vec2 position; void main() { gl_PointSize = 2.0; gl_Position = vec4(position, 0, 1); }", "out vec4 color; void main() { color = vec4(1); }");
  const points = lib.createBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 160);
  const write = (seed) => [gl.uniform1f(gl.getUniformLocation(scatter, "seed"), seed), gl.drawArrays(gl.POINTS, 0, 10)];
  if (paused) gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
  gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, points);
  gl.useProgram(scatter);
  gl.enable(gl.RASTERIZER_DISCARD);
  gl.beginTransformFeedback(gl.POINTS);
  write(1);
  if (paused) gl.pauseTransformFeedback();
  return record(gl, () => {
    if (paused) gl.resumeTransformFeedback();
    write(2);
    gl.endTransformFeedback();
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
    gl.disable(gl.RASTERIZER_DISCARD);
    gl.useProgram(dots);
    lib.pointAttribute(gl, 0, 2, points);
    gl.drawArrays(gl.POINTS, 0, 20);
    assert([gl.getError(), readPixels(gl, 32).includes(255)], [0, true]);
  });
}

export const feedbackRunning = () => feedbackUnderWay(false);
export const feedbackPaused = () => feedbackUnderWay(true);

export function floatDrawingBuffer() {
  const gl = context();
  gl.getExtension("EXT_color_buffer_float");
  gl.drawingBufferStorage(gl.RGBA16F, 24, 24);
  createPainter(gl)(2);
  return record(gl, () => {
    fill(gl, [2, 2, 9, 9], [0.3, 1.7, 0.1, 1]);
    readPixels(gl, 24, gl.RGBA, gl.FLOAT, Float32Array);
  });
}

/** Nothing clears this canvas but the browser. */
export async function framesThatThePresentationClears() {
  const gl = context();
  let n = 0;
  const capturing = afterimage.capture(gl, { frames: 3 });
  while (n++ < 4) fill(gl, [n * 5, n * 5, 4, 4], [1, 0, 0, 1], await nextFrame());
  const { frames } = await parsed(await capturing);
  assert(frames.map((frame) => frame.commands.some(({ name }) => name === "@present")), [false, true, true], "presentations");
  return capturing;
}

export async function resizedThereAndBack() {
  const gl = context();
  fill(gl, [0, 0, 8, 8], [1, 1, 0, 1]);
  return record(gl, () => {
    fill(gl, [8, 8, 8, 8], [1, 0, 0, 1]);
    gl.canvas.width = 5;
    gl.canvas.width = 32;
    fill(gl, [16, 16, 8, 8], [0, 1, 0, 1]);
    readPixels(gl, 32);
    gl.drawingBufferColorSpace = "display-p3";
    fill(gl, [0, 16, 8, 8], [0, 0, 1, 1]);
  });
}

export function objectsOfOtherContexts() {
  const [gl, other] = [context(), context()];
  const [texture, stale] = [createTexture(other), createPass(gl, "uniform vec4 tint; out vec4 color; void main() { color = tint + 0.5; }")];
  gl.linkProgram(stale.program);
  return record(gl, () => {
    gl.bindTexture(gl.TEXTURE_2D, texture);
    stale.draw((at) => gl.uniform4f(at.tint, 1, 0, 0, 1));
    gl.bufferData(gl.ARRAY_BUFFER, new Uint8Array(4), gl.STATIC_DRAW, 9);
  });
}

// What an exported page needs beside WebGL's own calls. page.rs takes these apart at the blank lines.

/**
 * Data is deflated, and in base64.
 * @param {string[]} chunks
 */
export async function inflate(chunks) {
  const parts = chunks.map((chunk) => new Blob([Uint8Array.from(atob(chunk), (it) => it.charCodeAt(0))]).stream());
  const blobs = parts.map((part) => new Response(part.pipeThrough(new DecompressionStream("deflate-raw"))).blob());
  return new Blob(await Promise.all(blobs)).arrayBuffer();
}

/**
 * An object of another context, which this one refuses.
 * @param {WebGL2RenderingContext} gl
 * @param {string} create
 */
export function foreign(gl, create) {
  const other = /** @type {any} */ (new OffscreenCanvas(1, 1).getContext("webgl2"));
  return other[create](create === "createShader" ? gl.VERTEX_SHADER : other.SYNC_GPU_COMMANDS_COMPLETE, 0);
}

/**
 * Clears the canvas, as the browser does after showing a frame.
 * @param {WebGL2RenderingContext} gl
 */
export function present(gl) {
  const target = gl.DRAW_FRAMEBUFFER ?? gl.FRAMEBUFFER;
  const get = (/** @type {number} */ name) => gl.getParameter(name);
  const [framebuffer, front] = [get(gl.FRAMEBUFFER_BINDING), get(gl.STENCIL_WRITEMASK)];
  const enabled = [gl.SCISSOR_TEST, gl.RASTERIZER_DISCARD].filter((name) => name && gl.isEnabled(name));
  /** @type {[Function, number, unknown[]][]} */
  const settings = [
    [gl.clearColor, gl.COLOR_CLEAR_VALUE, [0, 0, 0, 0]],
    [gl.clearDepth, gl.DEPTH_CLEAR_VALUE, [1]],
    [gl.clearStencil, gl.STENCIL_CLEAR_VALUE, [0]],
    [gl.colorMask, gl.COLOR_WRITEMASK, [true, true, true, true]],
    [gl.depthMask, gl.DEPTH_WRITEMASK, [true]],
  ];
  const before = settings.map(([, name]) => get(name));
  for (const [set, , plain] of settings) set.apply(gl, plain);
  enabled.forEach((name) => gl.disable(name));
  gl.stencilMaskSeparate(gl.FRONT, 0xff);
  gl.bindFramebuffer(target, null);
  gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT | gl.STENCIL_BUFFER_BIT);
  gl.bindFramebuffer(target, framebuffer);
  gl.stencilMaskSeparate(gl.FRONT, front);
  enabled.forEach((name) => gl.enable(name));
  settings.forEach(([set], index) => set.apply(gl, before[index].length ? before[index] : [before[index]]));
}

/**
 * Stands for an upload from an image, a canvas or a video, with the texels that arrived.
 * @param {WebGL2RenderingContext} gl
 * @param {() => void} upload
 */
export function unpackPlainly(gl, upload) {
  const skips = [gl.UNPACK_ROW_LENGTH, gl.UNPACK_IMAGE_HEIGHT, gl.UNPACK_SKIP_PIXELS, gl.UNPACK_SKIP_ROWS, gl.UNPACK_SKIP_IMAGES];
  const names = [gl.UNPACK_ALIGNMENT, gl.UNPACK_FLIP_Y_WEBGL, gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, ...skips].filter(Boolean);
  const before = names.map((name) => gl.getParameter(name));
  names.forEach((name) => gl.pixelStorei(name, name === gl.UNPACK_ALIGNMENT ? 1 : 0));
  upload();
  names.forEach((name, index) => gl.pixelStorei(name, before[index]));
}

/**
 * Stands for transform feedback that began before the frame.
 * @param {WebGL2RenderingContext} gl
 * @param {WebGLBuffer} buffer
 * @param {BufferSource} bytes
 */
export function restoreBuffer(gl, buffer, bytes) {
  const [bound, feedback] = [gl.getParameter(gl.COPY_WRITE_BUFFER_BINDING), gl.getParameter(gl.TRANSFORM_FEEDBACK_BINDING)];
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, gl.createTransformFeedback());
  gl.bindBuffer(gl.COPY_WRITE_BUFFER, buffer);
  gl.bufferSubData(gl.COPY_WRITE_BUFFER, 0, bytes);
  gl.bindBuffer(gl.COPY_WRITE_BUFFER, bound);
  gl.bindTransformFeedback(gl.TRANSFORM_FEEDBACK, feedback);
}

/**
 * Draws what an image held when the frame began, where WebGL cannot upload it. It runs before the frame's state is set.
 * @param {WebGL2RenderingContext} gl
 * @param {{object: any, point: number, target: number, level: number, layer: number, kind: string, size: number[], layout: number[]}} image
 * @param {Float32Array} texels
 */
export function restoreImage(gl, { object, point, target, level, layer, kind, size: [width, height], layout }, texels) {
  const isWebGl2 = Boolean(gl.texStorage2D);
  const [framebuffer, program, texture, buffer] = [gl.createFramebuffer(), gl.createProgram(), gl.createTexture(), gl.createBuffer()];
  gl.bindFramebuffer(gl.FRAMEBUFFER, object && framebuffer);
  if (object instanceof WebGLRenderbuffer) gl.framebufferRenderbuffer(gl.FRAMEBUFFER, point, gl.RENDERBUFFER, object);
  else if (target === gl.TEXTURE_3D || target === gl.TEXTURE_2D_ARRAY) gl.framebufferTextureLayer(gl.FRAMEBUFFER, point, object, level, layer);
  else if (object) gl.framebufferTexture2D(gl.FRAMEBUFFER, point, target, object, level);
  // WebGL 1 has no fragment depth, so each pixel is a point.
  const asPoints = kind === "depth" && !isWebGl2;
  const prefix = { int: "i", uint: "u" }[kind] ?? "";
  const sources = isWebGl2 && kind !== "stencil"
    ? ["#version 300 es\nin vec3 p; void main() { gl_Position = vec4(p, 1); }",
      `#version 300 es\nuniform highp ${prefix}sampler2D image; out highp ${prefix}vec4 o;
       void main() { o = texelFetch(image, ivec2(gl_FragCoord.xy), 0); ${kind === "depth" ? "gl_FragDepth = o.r;" : ""} }`]
    : ["attribute vec3 p; void main() { gl_Position = vec4(p, 1); gl_PointSize = 1.0; }",
      `precision highp float; uniform sampler2D image; uniform float bit;
       void main() {
         gl_FragColor = texture2D(image, gl_FragCoord.xy / vec2(${width}, ${height}));
         if (bit > 0.0 && mod(floor((gl_FragColor.r * 255.0 + 0.5) / bit), 2.0) < 0.5) discard;
       }`];
  sources.forEach((source, index) => {
    const shader = /** @type {WebGLShader} */ (gl.createShader(index ? gl.FRAGMENT_SHADER : gl.VERTEX_SHADER));
    gl.shaderSource(shader, source);
    gl.compileShader(shader);
    gl.attachShader(program, shader);
  });
  gl.bindAttribLocation(program, 0, "p");
  gl.linkProgram(program);
  const before = [gl.CURRENT_PROGRAM, gl.TEXTURE_BINDING_2D, gl.ARRAY_BUFFER_BINDING, gl.UNPACK_ALIGNMENT].map((name) => gl.getParameter(name));
  gl.useProgram(program);
  gl.uniform1i(gl.getUniformLocation(program, "image"), gl.getParameter(gl.ACTIVE_TEXTURE) - gl.TEXTURE0);
  gl.bindTexture(gl.TEXTURE_2D, texture);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, 1);
  if (!asPoints) gl.texImage2D(gl.TEXTURE_2D, 0, layout[0], width, height, 0, layout[1], layout[2], texels);
  for (const name of [gl.TEXTURE_MIN_FILTER, gl.TEXTURE_MAG_FILTER]) gl.texParameteri(gl.TEXTURE_2D, name, gl.NEAREST);
  for (const name of [gl.TEXTURE_WRAP_S, gl.TEXTURE_WRAP_T]) gl.texParameteri(gl.TEXTURE_2D, name, gl.CLAMP_TO_EDGE);
  const toPoint = (/** @type {number} */ depth, /** @type {number} */ at) =>
    [((at % width) + 0.5) / width, (Math.floor(at / width) + 0.5) / height, depth].map((it) => it * 2 - 1);
  const vertices = asPoints ? Array.from(texels).flatMap(toPoint) : [-1, -1, 0, 3, -1, 0, -1, 3, 0];
  gl.bindBuffer(gl.ARRAY_BUFFER, buffer);
  gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(vertices), gl.STATIC_DRAW);
  gl.vertexAttribPointer(0, 3, gl.FLOAT, false, 0, 0);
  gl.enableVertexAttribArray(0);
  gl.viewport(0, 0, width, height);
  const test = { depth: gl.DEPTH_TEST, stencil: gl.STENCIL_TEST }[kind];
  if (test) gl.enable(test);
  gl.colorMask(!test, !test, !test, !test);
  gl.depthFunc(gl.ALWAYS);
  gl.stencilFunc(gl.ALWAYS, 0xff, 0xff);
  gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
  for (const bit of kind === "stencil" ? [1, 2, 4, 8, 16, 32, 64, 128] : [0]) {
    gl.stencilMask(bit);
    gl.uniform1f(gl.getUniformLocation(program, "bit"), bit);
    gl.drawArrays(asPoints ? gl.POINTS : gl.TRIANGLES, 0, vertices.length / 3);
  }
  if (test) gl.disable(test);
  gl.colorMask(true, true, true, true);
  gl.disableVertexAttribArray(0);
  gl.bindFramebuffer(gl.FRAMEBUFFER, null);
  gl.useProgram(before[0]);
  gl.bindTexture(gl.TEXTURE_2D, before[1]);
  gl.bindBuffer(gl.ARRAY_BUFFER, before[2]);
  gl.pixelStorei(gl.UNPACK_ALIGNMENT, before[3]);
}

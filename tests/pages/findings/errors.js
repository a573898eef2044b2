// Calls that WebGL refuses.

import { attachRenderbuffer, createBuffer, createFramebuffer, createShader, createTarget, createTexture, linkUnchecked, noiseTexture } from "/gl.js";
import { SIZE, fault, shape, viewer } from "./kit.js";

const refused = (name, expected, plant) => fault("gl-error", name, expected, plant);

const into = (gl, framebuffer, draw) => () => {
  gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
  draw();
};

export default [
  refused("an undefined constant", { says: ["INVALID_ENUM", "undefined"] }, (gl, bad) => () => gl.disable(bad ? gl.CULL : gl.CULL_FACE)),
  refused("a mipmap filter for magnification", { says: ["LINEAR_MIPMAP_LINEAR", "NEAREST, LINEAR"] }, (gl, bad) => {
    noiseTexture(gl, 4, 1);
    return () => gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_MAG_FILTER, bad ? gl.LINEAR_MIPMAP_LINEAR : gl.LINEAR);
  }),
  refused("32-bit indices without their extension", { webgl: 1, says: ["OES_element_index_uint"] }, (gl, bad) => {
    if (!bad) gl.getExtension("OES_element_index_uint");
    const square = shape(gl);
    createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint32Array([0, 1, 2]));
    return () => square.use() ?? gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_INT, 0);
  }),
  refused("the wrong uniform function", { says: ["`tint` is declared vec4", "uniform4f"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform vec4 tint;", color: "tint" });
    return () => square.draw((at) => (bad ? gl.uniform3f(at.tint, 1, 1, 1) : gl.uniform4f(at.tint, 1, 1, 1, 1)));
  }),
  refused("a location of -1", { says: ["-1", "getAttribLocation"] }, (gl, bad) => {
    const { program } = shape(gl);
    return () => gl.enableVertexAttribArray(gl.getAttribLocation(program, bad ? "positon" : "position"));
  }),
  refused("a write past a buffer", { says: ["16 bytes at offset 24", "has 32"] }, (gl, bad) => {
    const square = shape(gl);
    return () => square.use() ?? gl.bufferSubData(gl.ARRAY_BUFFER, bad ? 24 : 16, new Float32Array(4));
  }),
  refused("padded rows", { says: ["UNPACK_ALIGNMENT"] }, (gl, bad) => {
    createTexture(gl);
    gl.pixelStorei(gl.UNPACK_ALIGNMENT, bad ? 4 : 1);
    return () => gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGB, 3, 3, 0, gl.RGB, gl.UNSIGNED_BYTE, new Uint8Array(27));
  }),
  refused("mipmaps of no power of two", { webgl: 1, says: ["6×6", "powers of two"] }, (gl, bad) => {
    noiseTexture(gl, bad ? 6 : 8, 1);
    return () => gl.generateMipmap(gl.TEXTURE_2D);
  }),
  refused("an enabled attribute with no buffer", { says: ["attribute 3", "no buffer"], cause: "enableVertexAttribArray" }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(() => bad && gl.enableVertexAttribArray(3)) ?? gl.disableVertexAttribArray(3);
  }),
  refused("a short uniform buffer", { says: ["`Look` takes", "gives it 24"] }, (gl, bad) => {
    const square = shape(gl, { declare: "layout(std140) uniform Look { vec3 a; vec3 b; };", color: "vec4(a + b, 1)" });
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, createBuffer(gl, gl.UNIFORM_BUFFER, new Float32Array(bad ? 6 : 8)));
    return square.draw;
  }),
  refused("a float sampler on integers", { says: ["RGBA8UI", "usampler"] }, (gl, bad) => {
    createTexture(gl);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA8UI, 2, 2);
    return viewer(gl, bad ? "sampler2D" : "usampler2D").draw;
  }),
  refused("a draw buffer with no output", { says: ["COLOR_ATTACHMENT1", "no output 1"] }, (gl, bad) => {
    const { framebuffer } = createTarget(gl, gl.RGBA8, SIZE);
    attachRenderbuffer(gl, gl.COLOR_ATTACHMENT1, gl.RGBA8, SIZE);
    gl.drawBuffers([gl.COLOR_ATTACHMENT0, bad ? gl.COLOR_ATTACHMENT1 : gl.NONE]);
    return into(gl, framebuffer, shape(gl).draw);
  }),
  refused("a deleted texture", { says: ["was deleted by"], cause: "deleteTexture" }, (gl, bad) => () => {
    const texture = createTexture(gl);
    gl.deleteTexture(texture);
    gl.bindTexture(gl.TEXTURE_2D, bad ? texture : null);
  }),

  fault("shader-compile", "an undeclared name", { says: ["vertex shader", "positoin"] }, (gl, bad) => {
    return shape(gl, { place: `vec4(${bad ? "positoin" : "position"}, 0, 1)` }).draw;
  }),
  fault("shader-compile", "a swizzle out of range, in WebGL 1", { webgl: 1, says: ["fragment shader", "uv.z"] }, (gl, bad) => {
    const square = shape(gl, { color: `vec4(uv.${bad ? "z" : "y"})` });
    gl.getAttachedShaders(square.program).forEach((shader) => gl.detachShader(square.program, shader) ?? gl.deleteShader(shader));
    return square.draw;
  }),
  fault("shader-compile", "a program that was put in use only at the start", { isBare: true, says: ["vec3(1)"] }, (gl, bad) => {
    const square = shape(gl, { color: bad ? "vec3(1)" : "vec4(1)" });
    gl.useProgram(null);
    square.use();
    return () => gl.drawArrays(gl.TRIANGLE_STRIP, 0, 4);
  }),
  fault("program-link", "varyings that differ", { says: ["did not link", "shade"] }, (gl, bad) => {
    const square = shape(gl);
    const program = linkUnchecked(
      gl,
      `in vec2 position; out ${bad ? "vec3" : "vec2"} shade; void main() { shade.xy = position; gl_Position = vec4(position, 0, 1); }`,
      "in vec2 shade; out vec4 color; void main() { color = shade.xyxy; }",
    );
    return () => square.draw(() => gl.useProgram(program));
  }),
  fault("program-link", "no fragment shader", { says: ["Attach one vertex shader and one fragment"] }, (gl, bad) => {
    const [square, program] = [shape(gl), gl.createProgram()];
    gl.attachShader(program, createShader(gl, gl.VERTEX_SHADER, "in vec4 position; void main() { gl_Position = position; }"));
    if (!bad) gl.attachShader(program, createShader(gl, gl.FRAGMENT_SHADER, "out vec4 color; void main() { color = vec4(1); }"));
    gl.linkProgram(program);
    return () => square.draw(() => gl.useProgram(program));
  }),

  fault("incomplete-framebuffer", "floats without their extension", { says: ["COLOR_ATTACHMENT0", "EXT_color_buffer_float"] }, (gl, bad) => {
    if (!bad) gl.getExtension("EXT_color_buffer_float");
    return into(gl, createTarget(gl, gl.RGBA16F, SIZE).framebuffer, shape(gl).draw);
  }),
  fault("incomplete-framebuffer", "a texture with no storage", { says: ["has no storage"] }, (gl, bad) => {
    const texture = bad ? createTexture(gl) : noiseTexture(gl, SIZE, 1);
    return into(gl, createFramebuffer(gl, texture), () => gl.clear(gl.COLOR_BUFFER_BIT));
  }),
  fault("incomplete-framebuffer", "mixed samples", { says: ["DEPTH_ATTACHMENT", "multisampled"] }, (gl, bad) => {
    const framebuffer = createFramebuffer(gl);
    attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8, SIZE, 4);
    attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16, SIZE, bad ? 0 : 4);
    return into(gl, framebuffer, shape(gl).draw);
  }),

  fault("feedback-loop", "sampling the depth that is attached", { says: ["`image`", "DEPTH_ATTACHMENT"] }, (gl, bad) => {
    const { framebuffer } = createTarget(gl, gl.DEPTH_COMPONENT16, SIZE, gl.DEPTH_ATTACHMENT);
    attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8, SIZE);
    if (!bad) noiseTexture(gl, 4, 1);
    return into(gl, framebuffer, viewer(gl).draw);
  }),
  fault("feedback-loop", "copying a texture onto itself", { says: ["copyTexSubImage2D", "COLOR_ATTACHMENT0"] }, (gl, bad) => {
    const { framebuffer } = createTarget(gl, gl.RGBA8, SIZE);
    if (!bad) noiseTexture(gl, 8, 1);
    return into(gl, framebuffer, () => gl.copyTexSubImage2D(gl.TEXTURE_2D, 0, 0, 0, 2, 2, 4, 4));
  }),
];

// Draws that WebGL accepts, with a texture, a uniform or an attribute that is wrong.

import { SQUARE, createAttribute, createBuffer, createTexture, noise, noiseTexture } from "/gl.js";
import { IDENTITY, enabled, fault, shape, times, viewer } from "./kit.js";

const shifted = (gl) =>
  shape(gl, {
    inputs: `${gl.texStorage2D ? "in" : "attribute"} vec2 shift;`,
    place: "vec4(position * 0.5 + shift, 0, 1)",
    beforeLink: (program) => gl.bindAttribLocation(program, 1, "shift"),
  });

/** A shape whose one uniform only a healthy page sets. */
const forgotten = (options, set) => (gl, bad) => {
  const square = shape(gl, options);
  return () => enabled(gl, gl.BLEND, () => square.draw((at) => bad || set(gl, at)));
};

export default [
  fault("incomplete-texture", "repeating no power of two", { webgl: 1, says: ["6×6", "TEXTURE_WRAP_S is REPEAT"] }, (gl, bad) => {
    noiseTexture(gl, bad ? 6 : 8, 1);
    gl.texParameteri(gl.TEXTURE_2D, gl.TEXTURE_WRAP_S, gl.REPEAT);
    return viewer(gl).draw;
  }),
  fault("incomplete-texture", "filtering floats", { says: ["RGBA32F", "OES_texture_float_linear"] }, (gl, bad) => {
    createTexture(gl, gl.TEXTURE_2D, bad ? gl.LINEAR : gl.NEAREST);
    gl.texStorage2D(gl.TEXTURE_2D, 1, gl.RGBA32F, 2, 2);
    return viewer(gl).draw;
  }),
  fault("incomplete-texture", "a missing cube face", { says: ["TEXTURE_CUBE_MAP_NEGATIVE_Z"] }, (gl, bad) => {
    createTexture(gl, gl.TEXTURE_CUBE_MAP);
    times(bad ? 5 : 6, (face) => gl.texImage2D(gl.TEXTURE_CUBE_MAP_POSITIVE_X + face, 0, gl.RGBA, 2, 2, 0, gl.RGBA, gl.UNSIGNED_BYTE, noise(16, 1)));
    return viewer(gl, "samplerCube", "texture(image, vec3(uv, 1))").draw;
  }),
  fault("incomplete-texture", "a sampler object that wants mipmaps", { says: ["sampler1's TEXTURE_MIN_FILTER"] }, (gl, bad) => {
    noiseTexture(gl, 4, 1);
    gl.bindSampler(0, bad ? gl.createSampler() : null);
    return viewer(gl).draw;
  }),
  fault("incomplete-texture", "the wrong unit", { says: ["unit 1", "nothing reads it there"], cause: "uniform1i" }, (gl, bad) => {
    const square = viewer(gl);
    noiseTexture(gl, 4, 1);
    return () => square.draw((at) => gl.uniform1i(at.image, bad ? 1 : 0));
  }),

  fault("nan-uniform", "an aspect of 0 / 0", { says: ["`matrix`", "NaN"], cause: "uniformMatrix4fv" }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform mat4 matrix;", place: "matrix * vec4(position, 0, 1)" });
    return () => square.draw((at) => gl.uniformMatrix4fv(at.matrix, false, IDENTITY.with(0, bad ? NaN : 1)));
  }),
  fault("nan-uniform", "a member of a block, past NaN in its padding", { says: ["`b`", "byte 20"], cause: "bufferSubData" }, (gl, bad) => {
    const square = shape(gl, { declare: "layout(std140) uniform Look { vec3 a; vec3 b; };", color: "vec4(a + b, 1)" });
    gl.bindBufferBase(gl.UNIFORM_BUFFER, 0, createBuffer(gl, gl.UNIFORM_BUFFER, 32));
    return () => square.draw(() => gl.bufferSubData(gl.UNIFORM_BUFFER, 0, new Float32Array([1, 0, 0, NaN, 0, bad ? NaN : 1, 0, NaN])));
  }),

  fault("unset-uniform", "a matrix", { says: ["mat4 `model`", "collapses"] },
    forgotten({ declare: "uniform mat4 model;", place: "model * vec4(position, 0, 1)" }, (gl, at) => gl.uniformMatrix4fv(at.model, false, IDENTITY))),
  fault("unset-uniform", "a factor of the colour", { webgl: 1, says: ["`light.power`", "black"] },
    forgotten({ declare: "struct Light { float power; }; uniform Light light;", fragment: "vec3 lit = vec3(uv, 1); lit *= light.power; color.rgb = lit;" },
      (gl, at) => gl.uniform1f(at["light.power"], 1))),
  fault("unset-uniform", "an opacity", { says: ["`opacity`", "alpha 0"] },
    forgotten({ declare: "uniform float opacity;", color: "vec4(uv, 1, opacity)" }, (gl, at) => gl.uniform1f(at.opacity, 1))),
  fault("unset-uniform", "a resolution", { says: ["`resolution`", "divides"] },
    forgotten({ declare: "uniform vec2 resolution;", color: "vec4(gl_FragCoord.xy / resolution, 0, 1)" }, (gl, at) => gl.uniform2f(at.resolution, 64, 64))),
  fault("unset-uniform", "a missing prefix", { says: ["looked up `time`", "`u_time`"], cause: "uniform1f" }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float u_time;", color: "vec4(cos(uv + u_time), 0, 1)" });
    const time = gl.getUniformLocation(square.program, bad ? "time" : "u_time");
    return () => square.draw(() => gl.uniform1f(time, 1));
  }),
  fault("unset-uniform", "a second sampler", { says: ["`detail`", "on unit 1"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform sampler2D base, detail;", color: "texture(base, uv) * texture(detail, uv)" });
    times(2, (unit) => gl.activeTexture(gl.TEXTURE0 + unit) ?? noiseTexture(gl, 4, unit));
    return () => square.draw((at) => gl.uniform1i(at.base, 0) ?? (bad || gl.uniform1i(at.detail, 1)));
  }),

  fault("attribute-out-of-range", "an index too many", { says: ["`position` up to vertex 4"] }, (gl, bad) => {
    const square = shape(gl);
    createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array(bad ? [1, 2, 4] : [0, 1, 3]));
    return () => square.use() ?? gl.drawElements(gl.TRIANGLES, 3, gl.UNSIGNED_SHORT, 0);
  }),
  fault("attribute-out-of-range", "an instance too many", { says: ["`shift` up to instance row 2"] }, (gl, bad) => {
    const square = shifted(gl);
    createAttribute(gl, 1, 2, [0, 0, 0.2, 0.2]);
    gl.vertexAttribDivisor(1, 1);
    return () => square.use() ?? gl.drawArraysInstanced(gl.TRIANGLE_STRIP, 0, 4, bad ? 3 : 2);
  }),

  fault("attribute-disabled", "switched off by another pass", { webgl: 1, says: ["`shift` at location 1"], cause: "disableVertexAttribArray" }, (gl, bad) => {
    const square = shifted(gl);
    createAttribute(gl, 1, 2, SQUARE);
    return () => square.draw(() => bad && gl.disableVertexAttribArray(1));
  }),
  fault("attribute-disabled", "only a matrix's first column", { says: ["`spin[1]`", "enableVertexAttribArray(2)"] }, (gl, bad) => {
    const square = shape(gl, { inputs: "layout(location = 1) in mat2 spin;", place: "vec4(position * 0.5 + spin * position * 0.1, 0, 1)" });
    createAttribute(gl, 1, 2, SQUARE);
    gl.vertexAttribPointer(2, 2, gl.FLOAT, false, 0, 0);
    if (!bad) gl.enableVertexAttribArray(2);
    return square.draw;
  }),

  fault("nan-vertex", "one corner's data", { says: ["1 of 4 vertices", "`position` is (1, NaN)"], cause: "bufferData" }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(() => gl.bufferData(gl.ARRAY_BUFFER, new Float32Array(SQUARE.with(7, bad ? undefined : 1)), gl.DYNAMIC_DRAW));
  }),
  fault("nan-vertex", "normalising nothing", { webgl: 1, says: ["the vertex shader makes it"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform vec2 heading;", place: "vec4(position * 0.5 + 0.1 * normalize(heading), 0, 1)" });
    return () => square.draw((at) => gl.uniform2f(at.heading, bad ? 0 : 1, 0));
  }),

  fault("nan-output", "the root of a negative", { says: ["writes NaN", "the canvas"] }, (gl, bad) => {
    return shape(gl, { color: `vec4(sqrt(uv.x ${bad ? "-" : "+"} 0.5), 0, 0, 1)` }).draw;
  }),
  fault("nan-output", "NaN in a texture", { says: ["1,024 pixels"] }, (gl, bad) => {
    createTexture(gl);
    gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA32F, 1, 1, 0, gl.RGBA, gl.FLOAT, new Float32Array([bad ? NaN : 1, 0, 0, 1]));
    return viewer(gl).draw;
  }),
];

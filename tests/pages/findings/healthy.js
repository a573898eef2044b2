// Techniques that look like faults. None may raise more than a hint.

import { SQUARE, clearCanvas, createAttribute, createBuffer, createTarget, noiseTexture } from "/gl.js";
import { SIZE, enabled, fault, shape, times, viewer } from "./kit.js";

const healthy = (name, plant, options) => fault(null, name, options, plant);

const movable = (gl) => {
  const square = shape(gl, { declare: "uniform vec3 centre;", place: "vec4(vec3(position * 0.3, 0) + centre, 1)" });
  return (...centre) => square.draw((at) => gl.uniform3fv(at.centre, centre));
};

const masked = (gl, draw) => {
  gl.colorMask(false, false, false, false);
  draw();
  gl.colorMask(true, true, true, true);
};

export default [
  healthy("off screen, and behind another", (gl) => {
    const draw = movable(gl);
    return () => enabled(gl, gl.DEPTH_TEST, () => [draw(0, 0, 0), draw(3, 0, 0), draw(0, 0, 0.5)]);
  }),
  healthy("a crowd, with programs that show nowhere", (gl) => {
    const [draw, away, hidden] = times(3, () => movable(gl));
    return () => enabled(gl, gl.DEPTH_TEST, () => [times(20, (nth) => draw(0, 0, -nth / 40)), away(0, 4, 0), hidden(0, 0, 0.5), draw(0, 0, 3)]);
  }),
  healthy("each side in its own draw", (gl) => {
    const [back, front] = [shape(gl), shape(gl)];
    const side = (face) => () => gl.cullFace(face) ?? front.use();
    return () => enabled(gl, gl.CULL_FACE, () => [back.draw(() => side(gl.FRONT)() ?? gl.useProgram(back.program)), front.draw(side(gl.BACK))]);
  }),
  healthy("an occluder", (gl) => {
    const [occluder, draw] = [movable(gl), movable(gl)];
    return () => enabled(gl, gl.DEPTH_TEST, () => masked(gl, () => occluder(0, 0, 0)) ?? draw(0.2, 0, 0.5));
  }),
  healthy("a shadow map that misses its caster", (gl) => {
    const [draw, show, { framebuffer }] = [movable(gl), viewer(gl), createTarget(gl, gl.DEPTH_COMPONENT16, SIZE, gl.DEPTH_ATTACHMENT)];
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.clear(gl.DEPTH_BUFFER_BIT);
      enabled(gl, gl.DEPTH_TEST, () => draw(5, 0, 0));
      clearCanvas(gl);
      show.draw();
      draw(0, 0, 0);
    };
  }),
  healthy("an occlusion query", (gl) => {
    const [box, query] = [shape(gl), gl.createQuery()];
    return () => [gl.beginQuery(gl.ANY_SAMPLES_PASSED, query), masked(gl, box.draw), gl.endQuery(gl.ANY_SAMPLES_PASSED)];
  }),
  healthy("transform feedback alone", (gl) => {
    const step = shape(gl, { beforeLink: (program) => gl.transformFeedbackVaryings(program, ["uv"], gl.SEPARATE_ATTRIBS) });
    gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, createBuffer(gl, gl.TRANSFORM_FEEDBACK_BUFFER, 32, gl.STREAM_COPY));
    return () => enabled(gl, gl.RASTERIZER_DISCARD, () => step.draw(() => gl.beginTransformFeedback(gl.POINTS), gl.POINTS) ?? gl.endTransformFeedback());
  }),
  healthy("defaults for an offset, a switch and a sampler, and a look-up of a variant's name", (gl) => {
    const square = shape(gl, {
      declare: "uniform vec2 offset; uniform bool lit; uniform sampler2D image, glow; uniform vec3 emissive;\n#ifdef MORE\nuniform vec2 offsets;\n#endif",
      place: "vec4(position * 0.5 + offset, 0, 1)",
      color: "texture(image, uv) + vec4(emissive, 0)",
      fragment: "if (lit) color *= texture(glow, uv);",
    });
    gl.getUniformLocation(square.program, "offsets");
    noiseTexture(gl, 4, 1);
    return () => square.draw((at) => gl.uniform1i(at.glow, 3));
  }),
  healthy("a constant attribute after a mesh that has an array", (gl) => {
    const options = { inputs: "attribute vec2 shift;", vertex: "uv += shift;", color: "uv.xyxy", beforeLink: (program) => gl.bindAttribLocation(program, 1, "shift") };
    const [first, second] = [shape(gl, options), shape(gl, options)];
    createAttribute(gl, 1, 2, SQUARE);
    return () => first.draw(() => gl.enableVertexAttribArray(1)) ?? second.draw(() => gl.disableVertexAttribArray(1));
  }, { webgl: 1 }),
  healthy("primitive restart", (gl) => {
    const square = shape(gl);
    createBuffer(gl, gl.ELEMENT_ARRAY_BUFFER, new Uint16Array([0, 1, 2, 0xffff, 1, 2, 3]));
    return () => square.use() ?? gl.drawElements(gl.TRIANGLE_STRIP, 7, gl.UNSIGNED_SHORT, 0);
  }),
];

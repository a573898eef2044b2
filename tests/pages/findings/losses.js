// Draws that have no effect.

import { attachRenderbuffer, clearCanvas, createTarget } from "/gl.js";
import { SIZE, enabled, fault, shape } from "./kit.js";

const placed = (wrong, right = "vec4(position * 0.5, 0, 1)") => (gl, bad) => shape(gl, { place: bad ? wrong : right }).draw;

/** A shape drawn with a capability on, after `prepare`. */
const under = (capability, prepare, options) => (gl, bad) => {
  const square = shape(gl, options);
  return () => enabled(gl, gl[capability], () => square.draw(() => prepare(gl, bad)));
};

export default [
  fault("all-clipped", "pixels for clip space", { says: ["Clip space runs from -1 to 1"] }, placed("vec4(position * 10.0 + 30.0, 0, 1)")),
  fault("all-clipped", "beyond the far plane", { webgl: 1, says: ["far plane", "z is 5"] }, placed("vec4(position, 5, 1)")),
  fault("all-clipped", "an empty viewport", { says: ["0×0"], cause: "viewport" }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(() => gl.viewport(0, 0, bad ? undefined : SIZE, bad ? undefined : SIZE));
  }),

  fault("all-degenerate", "a scale of 0, in a program that shows elsewhere", { says: ["one point", "`scale`"], cause: "uniform1f" }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float scale;", place: "vec4(position * scale, 0, 1)" });
    return () => [0.5, bad ? 0 : 0.2].forEach((scale) => square.draw((at) => gl.uniform1f(at.scale, scale)));
  }),
  fault("all-degenerate", "corners in a line", { says: ["area"] }, placed("vec4(position.xx, 0, 1)")),
  fault("all-degenerate", "a count of triangles", { says: ["count of 2"] }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(undefined, gl.TRIANGLE_STRIP, bad ? 2 : 4);
  }),

  fault("all-culled", "frontFace left over", { says: ["2 triangles", "frontFace is CW"], cause: "frontFace" },
    under("CULL_FACE", (gl, bad) => gl.frontFace(bad ? gl.CW : gl.CCW))),
  fault("all-culled", "a mirrored copy", { webgl: 1, says: ["wound clockwise", "negative scale"] }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float flip;", place: "vec4(position.x * flip, position.y, 0, 2)" });
    return () => enabled(gl, gl.CULL_FACE, () => [1, bad ? -1 : 0.5].forEach((flip) => square.draw((at) => gl.uniform1f(at.flip, flip))));
  }),

  fault("all-scissored", "a box left over", { says: ["4×4 at (0, 0)"], cause: "scissor" }, under("SCISSOR_TEST", (gl, bad) => gl.scissor(0, 0, bad ? 4 : 40, bad ? 4 : 40))),
  fault("all-scissored", "measured from the top", { says: ["pass 8"] },
    under("SCISSOR_TEST", (gl, bad) => gl.scissor(0, bad ? 46 : 8, SIZE, 10), { place: "vec4(position * 0.2 - vec2(0, 0.6), 0, 1)" })),

  fault("all-discarded", "a cutoff in bytes", { says: ["1,024 pixels", "`cutoff`"], cause: "uniform1f" }, (gl, bad) => {
    const square = shape(gl, { declare: "uniform float cutoff;", fragment: "if (uv.x < cutoff) discard;" });
    return () => square.draw((at) => gl.uniform1f(at.cutoff, bad ? 128 : 0.5));
  }),
  fault("all-discarded", "the rasteriser left off", { says: ["RASTERIZER_DISCARD"], cause: "enable" }, (gl, bad) => {
    const square = shape(gl);
    return () => enabled(gl, bad ? gl.RASTERIZER_DISCARD : gl.BLEND, square.draw);
  }),

  fault("all-stencil-failed", "no mask was drawn", { says: ["reference 1", "stored 0", "No draw has written"], cause: "stencilFunc" },
    under("STENCIL_TEST", (gl, bad) => gl.stencilFunc(gl.EQUAL, bad ? 1 : 0, 0xff))),
  fault("all-stencil-failed", "another reference than the mask's", { webgl: 1, says: ["reference 2", "stored 1"] }, (gl, bad) => {
    const [mask, square] = [shape(gl), shape(gl)];
    gl.stencilOp(gl.KEEP, gl.KEEP, gl.REPLACE);
    return () => enabled(gl, gl.STENCIL_TEST, () => {
      mask.draw(() => gl.stencilFunc(gl.ALWAYS, 1, 0xff) ?? gl.colorMask(false, false, false, false));
      square.draw(() => gl.stencilFunc(gl.EQUAL, bad ? 2 : 1, 0xff) ?? gl.colorMask(true, true, true, true));
    });
  }),

  fault("all-depth-failed", "GREATER on a depth cleared to 1", { says: ["0.5 is not greater than the stored 1", "cleared to"], cause: "depthFunc" },
    under("DEPTH_TEST", (gl, bad) => gl.depthFunc(bad ? gl.GREATER : gl.LESS))),
  fault("all-depth-failed", "a sky at the far plane", { says: ["LEQUAL"] },
    under("DEPTH_TEST", (gl, bad) => gl.depthFunc(bad ? gl.LESS : gl.LEQUAL), { place: "position.xyxy * vec4(1, 1, 0, 0) + vec4(0, 0, 1, 1)" })),
  fault("all-depth-failed", "a clear under depthMask(false)", { says: ["depthMask was false"], cause: "depthMask" }, (gl, bad) => {
    const [square, { framebuffer }] = [shape(gl), createTarget(gl, gl.RGBA8, SIZE)];
    attachRenderbuffer(gl, gl.DEPTH_ATTACHMENT, gl.DEPTH_COMPONENT16, SIZE);
    return () => {
      gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer);
      gl.depthMask(!bad);
      gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
      enabled(gl, gl.DEPTH_TEST, () => square.draw(() => gl.depthMask(true)));
      clearCanvas(gl);
    };
  }),

  fault("color-masked", "a mask left on after a prepass", { says: ["colorMask is false"], cause: "colorMask" }, (gl, bad) => {
    const square = shape(gl);
    gl.depthFunc(gl.LEQUAL);
    return () => enabled(gl, gl.DEPTH_TEST, () => {
      square.draw(() => gl.colorMask(false, false, false, false));
      square.draw(() => bad || gl.colorMask(true, true, true, true));
      gl.colorMask(true, true, true, true);
    });
  }),
  fault("color-masked", "no draw buffer", { says: ["drawBuffers names no attachment"], cause: "drawBuffers" }, (gl, bad) => {
    const square = shape(gl);
    return () => square.draw(() => gl.drawBuffers([bad ? gl.NONE : gl.BACK])) ?? gl.drawBuffers([gl.BACK]);
  }),
];

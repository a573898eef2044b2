// Seeded random WebGL calls. Most are valid; some get a wrong argument on purpose, and many more fail by themselves.

import { random } from "/gl.js";

const SIZE = 16;

/** Returns `{gl, names, log, step, reveal}`. `log` holds everything that the calls let a page see. */
export function randomCalls(seed) {
  const next = random(seed);
  const below = (n) => Math.floor(next() * n);
  const chance = (p) => next() < p;
  const pick = (list) => list[below(list.length)];
  const flag = () => chance(0.5);

  const two = seed % 3 !== 0;
  const canvas = Object.assign(document.createElement("canvas"), { width: SIZE, height: SIZE });
  const attributes = { antialias: false, alpha: flag(), stencil: flag(), preserveDrawingBuffer: flag() };
  const gl = canvas.getContext(two ? "webgl2" : "webgl", attributes);
  const wanted = two
    ? ["EXT_color_buffer_float", "OES_draw_buffers_indexed", "EXT_texture_norm16", "EXT_clip_control"]
    : ["OES_vertex_array_object", "ANGLE_instanced_arrays", "OES_texture_float", "WEBGL_depth_texture", "EXT_sRGB"];
  const extensions = [...wanted, "WEBGL_compressed_texture_s3tc"].filter(() => chance(0.6)).map((name) => gl.getExtension(name));
  const holders = [gl, ...extensions].filter(Boolean);
  const G = (text) => gl[text] ?? holders.find((holder) => text in holder)?.[text] ?? 0;
  const oneOf = (text) => G(pick(text.split(" ")));

  const log = [];
  const names = new Map();
  const pools = {};
  const show = (value) => names.get(value) ?? (value?.length === undefined ? String(value) : Array.from(value).join());

  function call(name, ...args) {
    const holder = holders.find((holder) => name in holder || `${name}OES` in holder || `${name}ANGLE` in holder);
    if (!holder) return undefined;
    const spoiled = below(args.length);
    // Chromium crashes on -1 as a texture's type, and reports a refused attribute pointer as if it were set. A draw that
    // reads past its buffers may give anything.
    const wrong = name.startsWith("draw") ? [-3] : [-3, 0x1234, 1];
    if (chance(0.03) && !/^(vertexAttribPointer|bufferData)/.test(name) && typeof args[spoiled] === "number") args[spoiled] = pick(wrong);
    try {
      return (holder[name] ?? holder[`${name}OES`] ?? holder[`${name}ANGLE`]).apply(holder, args);
    } catch (error) {
      log.push(`${name} threw ${error.message}`);
      return undefined;
    }
  }

  function create(kind, ...args) {
    const object = call(`create${kind[0].toUpperCase()}${kind.slice(1)}`, ...args);
    if (!object) return null;
    (pools[kind] ??= []).push(object);
    names.set(object, `${kind}${pools[kind].length}`);
    return object;
  }
  const some = (kind) => (pools[kind]?.length && chance(0.95) ? pick(pools[kind].slice(-5)) : create(kind));
  const someOrNull = (kind) => (chance(0.25) ? null : some(kind));
  const numbers = (length, low = 0, high = 1) => Array.from({ length }, () => low + below(65) * ((high - low) / 64));

  const formats = [
    ..."RGBA RGBA RGB LUMINANCE LUMINANCE_ALPHA ALPHA".split(" ").map((name) => `${name} ${name} UNSIGNED_BYTE`),
    ...(two
      ? ["RGBA8 RGBA UNSIGNED_BYTE", "SRGB8_ALPHA8 RGBA UNSIGNED_BYTE", "SRGB8 RGB UNSIGNED_BYTE", "RG8 RG UNSIGNED_BYTE",
         "RGBA16F RGBA FLOAT", "RGB32F RGB FLOAT", "R11F_G11F_B10F RGB FLOAT", "RGB9_E5 RGB FLOAT", "RGBA8_SNORM RGBA BYTE",
         "RGB565 RGB UNSIGNED_SHORT_5_6_5", "RGBA4 RGBA UNSIGNED_SHORT_4_4_4_4", "RGB10_A2 RGBA UNSIGNED_INT_2_10_10_10_REV",
         "RGBA16_EXT RGBA UNSIGNED_SHORT", "DEPTH_COMPONENT16 DEPTH_COMPONENT UNSIGNED_SHORT", "DEPTH24_STENCIL8 DEPTH_STENCIL UNSIGNED_INT_24_8"]
      : ["RGBA RGBA FLOAT", "LUMINANCE LUMINANCE FLOAT", "RGBA RGBA UNSIGNED_SHORT_5_5_5_1", "SRGB_EXT SRGB_EXT UNSIGNED_BYTE",
         "DEPTH_COMPONENT DEPTH_COMPONENT UNSIGNED_SHORT"]),
  ].map((format) => format.split(" "));
  const formatOf = new Map();

  function texels(type) {
    if (type === "FLOAT") return new Float32Array(numbers(4096, -0.5, 1.5));
    // Chromium crashes if it is asked to premultiply signed bytes.
    if (type === "BYTE") gl.pixelStorei(gl.UNPACK_PREMULTIPLY_ALPHA_WEBGL, 0);
    const View = type === "BYTE" ? Int8Array : /SHORT/.test(type) ? Uint16Array : /INT/.test(type) ? Uint32Array : Uint8Array;
    return View.from({ length: 4096 }, () => below(2 ** 32));
  }
  const picture = () => new ImageData(Uint8ClampedArray.from(texels("").subarray(0, 4 * 8 * 8)), 8);

  function source(stage, variant) {
    const [into, out] = !two ? ["attribute", "varying"] : ["in", "out"];
    const body = stage === "VERTEX_SHADER"
      ? `${into} vec4 ${flag() ? "a, b" : "b, a"}; uniform mat2 turn; uniform float shift[3]; ${out} vec4 v;
         void main() { v = b * 0.5 + a; gl_PointSize = 3.0; gl_Position = vec4(a.xy + turn * b.xy * 0.2, a.z * 0.7 + shift[${variant}] * 0.2, 1); }`
      : `uniform sampler2D flat2; uniform samplerCube cube; uniform vec4 tint; uniform bool on;
         ${two ? "uniform highp sampler2DArray layers; uniform Block { vec4 more; }; in vec4 v; out vec4 color;" : "varying vec4 v;\n#define color gl_FragColor"}
         void main() {
           color = fract(v * 0.3 + tint + (on ? 0.1 : 0.0) + 3.0 * ${two ? "texture" : "texture2D"}(flat2, v.xy * 2.0)
             ${["", two ? "+ texture(layers, v.xyz * 2.0) + more" : "", `+ ${two ? "texture" : "textureCube"}(cube, v.xyz - 0.3)`][variant]});
         }`;
    return `${two ? "#version 300 es\n" : ""}precision highp float;\n${body}${chance(0.04) ? "oops" : ""}`;
  }

  function compile(shader, stage) {
    call("shaderSource", shader, source(stage, below(3)));
    if (chance(0.95)) call("compileShader", shader);
    return shader;
  }

  const locations = [];
  function link(program) {
    call("linkProgram", program);
    call("useProgram", program);
    for (const [unit, name] of ["flat2", "cube", "layers"].entries()) call("uniform1i", call("getUniformLocation", program, name), unit);
  }

  const unitTargets = ["TEXTURE_2D", "TEXTURE_CUBE_MAP", ...(two ? ["TEXTURE_2D_ARRAY"] : [])];
  const texturesByTarget = {};
  function bindSomeTexture(unit = below(unitTargets.length), fresh = false) {
    const target = unitTargets[unit];
    const own = (texturesByTarget[target] ??= []);
    if (fresh || !own.length) own.push(create("texture"));
    const texture = chance(0.03) ? some("texture") : fresh ? own.at(-1) : pick(own.slice(-3));
    call("activeTexture", gl.TEXTURE0 + unit);
    call("bindTexture", G(target), texture);
    return [G(target), texture];
  }
  const facesOf = (target) => (target === gl.TEXTURE_CUBE_MAP ? [0, 1, 2, 3, 4, 5].map((face) => gl.TEXTURE_CUBE_MAP_POSITIVE_X + face) : [target]);

  function defineTexture(unit) {
    const [target, texture] = bindSomeTexture(unit, chance(0.6));
    const [internal, format, type] = pick(formats);
    formatOf.set(texture, [format, type]);
    const data = () => (/DEPTH/.test(format) ? null : texels(type));
    const [fromPicture, immutable] = [chance(0.2), two && chance(0.25)];
    if (target === gl.TEXTURE_2D_ARRAY) call("texImage3D", target, 0, G(internal), 8, 8, 2, 0, G(format), G(type), data());
    else if (immutable) call("texStorage2D", target, 1 + below(4), G(internal), 8, 8);
    else for (const face of facesOf(target)) {
      if (fromPicture) call("texImage2D", face, 0, G(internal), G(format), G(type), picture());
      else call("texImage2D", face, 0, G(internal), 8, 8, 0, G(format), G(type), data());
    }
    call("texParameteri", target, gl.TEXTURE_MAG_FILTER, gl.NEAREST);
    call("texParameteri", target, gl.TEXTURE_MIN_FILTER, oneOf("NEAREST NEAREST NEAREST_MIPMAP_NEAREST"));
    if (chance(0.5)) call("generateMipmap", target);
    return texture;
  }

  const indexBuffers = [];
  const vertexData = () => new Float32Array(numbers(64, -1.2, 1.2));
  const bufferTargets = two ? "ARRAY_BUFFER ARRAY_BUFFER COPY_WRITE_BUFFER UNIFORM_BUFFER" : "ARRAY_BUFFER";
  const vertexBuffers = [];
  function vertexBuffer() {
    if (vertexBuffers.length > 2 && chance(0.8)) return pick(vertexBuffers.slice(-4));
    vertexBuffers.push(create("buffer"));
    call("bindBuffer", gl.ARRAY_BUFFER, vertexBuffers.at(-1));
    call("bufferData", gl.ARRAY_BUFFER, vertexData(), oneOf("STATIC_DRAW DYNAMIC_DRAW"));
    return vertexBuffers.at(-1);
  }

  function pointAttributes() {
    for (const index of [0, 1]) {
      call("bindBuffer", gl.ARRAY_BUFFER, vertexBuffer());
      call("vertexAttribPointer", index, 2 + below(3), gl.FLOAT, flag(), pick([0, 16]), 4 * below(4));
      call(chance(0.9) ? "enableVertexAttribArray" : "disableVertexAttribArray", index);
    }
    if (!indexBuffers.length || chance(0.3)) indexBuffers.push(create("buffer"));
    call("bindBuffer", gl.ELEMENT_ARRAY_BUFFER, indexBuffers.at(-1));
    call("bufferData", gl.ELEMENT_ARRAY_BUFFER, Uint8Array.from({ length: 12 }, () => below(12)), gl.STATIC_DRAW);
  }

  function newProgram() {
    const program = create("program");
    for (const stage of ["VERTEX_SHADER", "FRAGMENT_SHADER"]) call("attachShader", program, compile(create("shader", G(stage)), stage));
    ["a", "b"].forEach((name, index) => chance(0.7) && call("bindAttribLocation", program, index, name));
    if (two) call("transformFeedbackVaryings", program, ["v"], gl.INTERLEAVED_ATTRIBS);
    link(program);
  }

  function newFramebuffer() {
    call("bindFramebuffer", gl.FRAMEBUFFER, create("framebuffer"));
    const attachRenderbuffer = (point, format) => {
      const renderbuffer = create("renderbuffer");
      call("bindRenderbuffer", gl.RENDERBUFFER, renderbuffer);
      call("renderbufferStorage", gl.RENDERBUFFER, G(format), 8, 8);
      call("framebufferRenderbuffer", gl.FRAMEBUFFER, G(point), gl.RENDERBUFFER, renderbuffer);
    };
    if (chance(0.3)) attachRenderbuffer("COLOR_ATTACHMENT0", pick(two ? ["RGBA8", "RGB10_A2", "RGBA4", "SRGB8_ALPHA8"] : ["RGBA4", "RGB565"]));
    else {
      const unit = below(unitTargets.length);
      const texture = defineTexture(unit);
      const point = { DEPTH_COMPONENT: gl.DEPTH_ATTACHMENT, DEPTH_STENCIL: gl.DEPTH_STENCIL_ATTACHMENT }[formatOf.get(texture)[0]] ?? gl.COLOR_ATTACHMENT0;
      if (unit === 2) call("framebufferTextureLayer", gl.FRAMEBUFFER, point, texture, 0, below(2));
      else call("framebufferTexture2D", gl.FRAMEBUFFER, point, pick(facesOf(G(unitTargets[unit]))), texture, 0);
      call("bindTexture", G(unitTargets[unit]), null);
      if (point !== gl.COLOR_ATTACHMENT0) return;
    }
    if (chance(0.7)) attachRenderbuffer(...pick([["DEPTH_ATTACHMENT", "DEPTH_COMPONENT16"], ["DEPTH_STENCIL_ATTACHMENT", "DEPTH_STENCIL"]]));
  }

  function draw() {
    const mode = oneOf("TRIANGLES TRIANGLE_STRIP TRIANGLE_FAN LINE_STRIP POINTS");
    if (chance(0.15)) call("drawArraysInstanced", mode, 0, 6, 2);
    else if (flag()) call("drawElements", mode, 9, gl.UNSIGNED_BYTE, below(3));
    else call("drawArrays", mode, below(3), 9);
  }

  /** GL may give pending errors in any order. */
  function logErrors() {
    const errors = new Set();
    for (let error = gl.getError(); error; error = gl.getError()) errors.add(error);
    log.push([...errors].sort().join());
  }

  function readPixels() {
    const pixels = new Uint8Array(4096).fill(7);
    call("readPixels", 0, 0, SIZE, SIZE, gl.RGBA, gl.UNSIGNED_BYTE, pixels);
    log.push(pixels.reduce((hash, byte) => (Math.imul(hash, 31) + byte) | 0));
  }

  function setUniform() {
    const [name, setter, ...args] = pick([
      ["tint", "uniform4f", ...numbers(4)], ["tint", "uniform4fv", numbers(4)], ["tint", "uniform1f", 1], ["on", "uniform1i", below(2)],
      ["turn", "uniformMatrix2fv", false, numbers(4, -1)], ["shift", "uniform1fv", numbers(3)], ["shift[1]", "uniform1fv", numbers(2)],
    ]);
    const current = gl.getParameter(gl.CURRENT_PROGRAM);
    locations.push(current && call("getUniformLocation", current, name));
    call(setter, chance(0.1) ? pick(locations) : locations.at(-1), ...args);
  }

  /** Chromium goes on using a deleted object that another one holds, at binding points that it reports as empty. */
  function unbindAll(kind) {
    if (kind === "buffer") {
      call("bindVertexArray", create("vertexArray"));
      for (const index of two ? [0, 1] : []) gl.bindBufferBase(gl.UNIFORM_BUFFER, index, null);
    }
    if (kind === "texture" || kind === "renderbuffer") gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    for (const unit of kind === "texture" ? [0, 1, 2] : []) {
      gl.activeTexture(gl.TEXTURE0 + unit);
      unitTargets.forEach((target) => gl.bindTexture(G(target), null));
    }
  }

  const compare = () => oneOf("ALWAYS LESS LEQUAL GREATER NOTEQUAL GEQUAL");
  const factor = () => oneOf("ONE ZERO SRC_ALPHA ONE_MINUS_DST_COLOR SRC_COLOR");
  const face = () => oneOf("FRONT BACK FRONT_AND_BACK");
  const bits = () => pick([0x4000, 0x100, 0x400, 0x4500]);
  const settings = [
    () => call(pick(["enable", "disable"]), oneOf("BLEND DEPTH_TEST DEPTH_TEST STENCIL_TEST STENCIL_TEST SCISSOR_TEST CULL_FACE POLYGON_OFFSET_FILL")),
    () => call(pick(["enable", "disable"]), oneOf("BLEND DEPTH_TEST STENCIL_TEST")),
    () => call("viewport", below(3), below(3), 8 + below(9), 8 + below(9)),
    () => call("scissor", below(4), below(4), 4 + below(14), 4 + below(14)),
    () => call("blendFuncSeparate", factor(), factor(), factor(), factor()),
    () => call("blendEquation", oneOf("FUNC_ADD FUNC_SUBTRACT")),
    () => call("colorMask", ...numbers(4).map((number) => number > 0.15)),
    () => call("clearColor", ...numbers(4)),
    () => call("clearDepth", next()),
    () => call("clearStencil", below(256)),
    () => call("depthFunc", compare()),
    () => call("depthMask", chance(0.8)),
    () => call("depthRange", ...numbers(1, 0, 0.5), ...numbers(1, 0.5, 1)),
    () => call("frontFace", oneOf("CW CCW")),
    () => call("polygonOffset", ...numbers(2)),
    () => call("stencilFunc", compare(), below(256), pick([0xff, 0x0f])),
    () => call("stencilOpSeparate", face(), ...[0, 1, 2].map(() => oneOf("KEEP REPLACE INCR_WRAP INVERT"))),
    () => call("stencilMask", pick([0xff, 0x3c])),
    () => call("pixelStorei", oneOf("UNPACK_ALIGNMENT PACK_ALIGNMENT"), pick([1, 2, 4, 8])),
    () => call("pixelStorei", oneOf("UNPACK_FLIP_Y_WEBGL UNPACK_PREMULTIPLY_ALPHA_WEBGL"), Number(chance(0.3))),
    () => two && call("pixelStorei", oneOf("UNPACK_ROW_LENGTH PACK_ROW_LENGTH"), pick([0, 0, 19])),
    () => two && call("pixelStorei", oneOf("UNPACK_SKIP_ROWS PACK_SKIP_ROWS"), pick([0, 0, 1])),
    () => call("vertexAttrib4fv", below(2), numbers(4)),
    () => call("vertexAttribDivisor", 1, below(2)),
    () => call(pick(["enableiOES", "disableiOES"]), gl.BLEND, below(2)),
    () => call("blendFunciOES", below(2), factor(), factor()),
    () => call("clipControlEXT", oneOf("LOWER_LEFT_EXT UPPER_LEFT_EXT"), oneOf("NEGATIVE_ONE_TO_ONE_EXT ZERO_TO_ONE_EXT")),
  ];

  const actions = [
    [12, draw],
    [14, () => pick(settings)()],
    [6, setUniform],
    [4, readPixels],
    [3, () => call("clear", bits())],
    [3, logErrors],
    [3, () => call("bindFramebuffer", two ? oneOf("FRAMEBUFFER FRAMEBUFFER READ_FRAMEBUFFER DRAW_FRAMEBUFFER") : gl.FRAMEBUFFER, someOrNull("framebuffer"))],
    [2, () => call("bindVertexArray", someOrNull("vertexArray"))],
    [2, () => call("useProgram", some("program"))],
    [3, () => bindSomeTexture()],
    [2, () => defineTexture()],
    [2, pointAttributes],
    [1, newFramebuffer],
    [0.4, newProgram],
    [0.3, () => link(some("program"))],
    [0.4, () => ((shader) => compile(shader, call("getShaderParameter", shader, gl.SHADER_TYPE) === gl.VERTEX_SHADER ? "VERTEX_SHADER" : ""))(pick(pools.shader))],
    [0.2, () => call("detachShader", some("program"), pick(pools.shader.slice(-4)))],
    [0.2, () => call("bindAttribLocation", some("program"), below(3), pick(["a", "b"]))],
    [1.5, () => {
      const kind = pick(["buffer", "buffer", "texture", "renderbuffer", "framebuffer", "shader", "vertexArray", "sampler"]);
      unbindAll(kind);
      call(`delete${kind[0].toUpperCase()}${kind.slice(1)}`, pick(pools[kind]?.slice(-6) ?? [null]));
    }],
    [2, () => {
      const target = oneOf(bufferTargets);
      call("bindBuffer", target, vertexBuffer());
      if (chance(0.3)) call("bufferData", target, vertexData(), gl.STREAM_DRAW, ...(two ? [pick([0, 4, 80])] : []));
      else call("bufferSubData", target, pick([0, 64]), vertexData().subarray(pick([0, 32])));
    }],
    [2, () => {
      const [target, texture] = bindSomeTexture(below(2));
      const [format, type] = formatOf.get(texture) ?? ["RGBA", "UNSIGNED_BYTE"];
      const [at, size] = [pick(facesOf(target)), pick([4, 8])];
      if (chance(0.2)) call("texSubImage2D", at, 0, 0, 0, G(format), G(type), picture());
      else if (chance(0.3)) call("copyTexSubImage2D", at, 0, 0, 0, below(4), below(4), size, size);
      else call("texSubImage2D", at, below(2), 0, 0, size, size, G(format), G(type), texels(type));
    }],
    [0.5, () => call("generateMipmap", bindSomeTexture()[0])],
    [0.5, () => call("texParameteri", bindSomeTexture()[0], oneOf("TEXTURE_WRAP_S TEXTURE_WRAP_T"), oneOf("REPEAT MIRRORED_REPEAT CLAMP_TO_EDGE"))],
    [0.5, () => {
      const [target] = bindSomeTexture(0, flag());
      const format = G("COMPRESSED_RGB_S3TC_DXT1_EXT");
      if (flag()) call("compressedTexImage2D", target, 0, format, 8, 8, 0, texels("").subarray(0, 32));
      call("compressedTexSubImage2D", target, 0, 4 * below(2), 4, 4, 4, format, texels("").subarray(0, 8));
      call("texParameteri", target, gl.TEXTURE_MIN_FILTER, gl.NEAREST);
    }],
    ...(two ? [
      [1, () => call("blitFramebuffer", 0, 0, 8, 8, 0, 0, 8, 8, bits(), gl.NEAREST)],
      [0.5, () => call("clearBufferfv", oneOf("COLOR DEPTH"), 0, numbers(6), below(2))],
      [1.5, () => call("bindBufferRange", gl.UNIFORM_BUFFER, below(2), vertexBuffer(), 0, 64)],
      [0.4, () => call("uniformBlockBinding", some("program"), 0, below(2))],
      [0.4, () => call("texParameteri", bindSomeTexture()[0], oneOf("TEXTURE_BASE_LEVEL TEXTURE_MAX_LEVEL"), below(3))],
      [0.5, () => {
        const sampler = someOrNull("sampler");
        call("bindSampler", below(3), sampler);
        if (sampler) call("samplerParameteri", sampler, gl.TEXTURE_MIN_FILTER, oneOf("NEAREST LINEAR"));
      }],
      [1, () => {
        call("bindBuffer", gl.COPY_READ_BUFFER, vertexBuffer());
        const bytes = new Uint8Array(80);
        if (flag()) call("copyBufferSubData", gl.COPY_READ_BUFFER, gl.ARRAY_BUFFER, 0, 128, 64);
        call("getBufferSubData", gl.COPY_READ_BUFFER, 128, bytes, 8, 64);
        log.push(show(bytes));
      }],
      [0.7, () => (flag() ? call("beginQuery", gl.ANY_SAMPLES_PASSED, some("query")) : call("endQuery", gl.ANY_SAMPLES_PASSED))],
      [0.5, () => log.push(show(call("getQuery", gl.ANY_SAMPLES_PASSED, gl.CURRENT_QUERY)))],
      [0.7, () => {
        call("bindTransformFeedback", gl.TRANSFORM_FEEDBACK, someOrNull("transformFeedback"));
        call("bindBufferBase", gl.TRANSFORM_FEEDBACK_BUFFER, 0, vertexBuffer());
        call("beginTransformFeedback", gl.POINTS);
        call("drawArrays", gl.POINTS, 0, 8);
        call("endTransformFeedback");
        // Whether Chromium refuses to draw from a buffer that is still bound here depends on what it has cached.
        gl.bindBufferBase(gl.TRANSFORM_FEEDBACK_BUFFER, 0, null);
      }],
    ] : []),
  ];
  const totalWeight = actions.reduce((sum, [weight]) => sum + weight, 0);

  function step() {
    let at = next() * totalWeight;
    (actions.find(([weight]) => (at -= weight) < 0) ?? actions[0])[1]();
  }

  /** Draws with, and reads, much of what the steps may have left alone. */
  function reveal() {
    for (const framebuffer of [...(pools.framebuffer ?? []).slice(-6), null]) {
      call("bindFramebuffer", gl.FRAMEBUFFER, framebuffer);
      call("useProgram", some("program"));
      call("bindVertexArray", someOrNull("vertexArray"));
      unitTargets.forEach((_, unit) => bindSomeTexture(unit));
      call("enable", oneOf("DEPTH_TEST STENCIL_TEST"));
      draw();
      readPixels();
    }
    logErrors();
  }

  unitTargets.forEach((_, unit) => defineTexture(unit));
  if (two) for (const index of [0, 1]) call("bindBufferBase", gl.UNIFORM_BUFFER, index, vertexBuffer());
  for (let i = 0; i < 3; i++) {
    call("bindVertexArray", i < 2 ? create("vertexArray") : null);
    pointAttributes();
    newProgram();
  }
  return { gl, names, log, step, reveal, logErrors, stepsBefore: below(250) };
}

// The page API. Each case throws unless it behaves as docs/page-script.md says.

import { createPainter, createPass, createTarget, createTexture, attachRenderbuffer, createFramebuffer, healthyShapes } from "/gl.js";
import { assert, context, fill, messageOf, namesIn, nextFrame, nextTask, parsed, readPixels, record, useUpStacks } from "./kit.js";

const draws = (frame) => namesIn(frame).filter((name) => name.startsWith("draw")).length;

export async function startAndStopTakeExactlyTheirCalls() {
  const gl = context();
  gl.lineWidth(1);
  const stopping = record(gl.canvas, () => {
    gl.enable(gl.BLEND);
    gl.clear(gl.COLOR_BUFFER_BIT | gl.DEPTH_BUFFER_BIT);
    gl.getParameter(gl.DEPTH_FUNC);
  });
  gl.disable(gl.BLEND);
  const [{ commands }] = (await parsed(await stopping)).frames;
  assert(commands.map(({ name, args, result }) => [name, ...args, result]), [["enable", "BLEND", null], ["clear", "COLOR_BUFFER_BIT|DEPTH_BUFFER_BIT", null], ["getParameter", "DEPTH_FUNC", "LESS"]]);
}

export async function aFrameTakesInEveryCallbackAndPromise() {
  const paint = createPainter(context());
  const loop = (body) => requestAnimationFrame(() => body(loop(body)));
  loop(() => paint(1));
  loop(async () => {
    for (let i = 0; i < 100; i++) await null;
    paint(2);
  });
  await nextTask();
  assert((await parsed(await afterimage.capture({ frames: 3 }))).frames.map(draws), [2, 2, 2]);
}

export async function timersAndEventsDriveFramesToo() {
  const gl = context();
  const paint = createPainter(gl);
  const timer = setInterval(() => paint(1), 70);
  assert((await afterimage.capture(gl, { frames: 2 })).frames, 2);
  clearInterval(timer);

  addEventListener("click", () => [paint(1), paint(2)]);
  const capturing = afterimage.capture(gl);
  gl.getError();
  for (let i = 0; i < 4; i++) await nextFrame();
  document.body.click();
  const { frames } = await parsed(await capturing);
  assert([frames.map(draws), namesIn(frames[0]).includes("getError")], [[2], false]);
}

/** The session is a mock: only its `requestAnimationFrame` is real enough to be noticed. */
export async function eachXrFrameIsAFrame() {
  const paint = createPainter(context());
  const { port1, port2 } = new MessageChannel();
  port1.onmessage = () => {
    try {
      XRSession.prototype.requestAnimationFrame.call(null);
    } catch {
      paint(1);
    }
    setTimeout(() => port2.postMessage(0), 1);
  };
  port2.postMessage(0);
  assert((await parsed(await afterimage.capture({ frames: 4 }))).frames.map(draws), [1, 1, 1, 1]);
}

export async function theBusiestCanvasIsTheDefault() {
  const contexts = [context(), context("webgl", {}, 20), context("webgl2", {}, 10)];
  document.body.appendChild(document.createElement("div")).attachShadow({ mode: "closed" }).append(contexts[1].canvas);
  contexts[2].canvas.remove();
  contexts[2].canvas.id = "gone";
  const painters = contexts.map(createPainter);
  const capture = async (target) => {
    const capturing = afterimage.capture(target);
    [0, 1, 1, 2].forEach((index) => painters[index](1));
    return (await parsed(await capturing)).context.width;
  };
  assert(afterimage.canvases().map(({ number, description }) => [number, description]), [[0, "canvas"], [1, "canvas (in a shadow root)"], [2, "canvas#gone (detached)"]]);
  assert([await capture(), await capture(0), await capture("#gone")], [20, 32, 10]);
}

export async function aCaptureCanWaitForTheFirstContext() {
  const capturing = afterimage.capture();
  await nextFrame();
  createPainter(context())(1);
  assert(namesIn((await parsed(await capturing)).frames[0])[0], "createProgram");
}

export async function aLostContextYieldsWhatWasRecorded() {
  const gl = context();
  const [paint, loser] = [createPainter(gl), gl.getExtension("WEBGL_lose_context")];
  const capturing = afterimage.capture(gl, { frames: 5 });
  paint(1);
  loser.loseContext();
  paint(2);
  const { frames, notes } = await parsed(await capturing);
  assert([frames.map(draws), notes.length, notes[0].message.includes("context was lost")], [[1], 1, true]);
  assert(gl.getError(), gl.CONTEXT_LOST_WEBGL);
}

export async function multisampledContentsAreCalledApproximate() {
  const gl = context();
  const drawShapes = healthyShapes(gl);
  createFramebuffer(gl);
  attachRenderbuffer(gl, gl.COLOR_ATTACHMENT0, gl.RGBA8, 32, 4);
  drawShapes(0);
  const { notes } = await parsed(await record(gl, () => drawShapes(9)));
  assert(notes.map(({ object, message }) => [object, message.includes("approximate")]), [["renderbuffer1", true]]);
  assert((await parsed(await record(gl, () => [gl.clear(gl.COLOR_BUFFER_BIT), drawShapes(9)]))).notes, []);
}

/** Saving the depth texture takes a draw, in the middle of the page's query. */
export async function ourDrawsStayOutOfOcclusionQueries() {
  const gl = context();
  const paint = createPainter(gl);
  const { framebuffer } = createTarget(gl, gl.DEPTH_COMPONENT24, 8, gl.DEPTH_ATTACHMENT);
  gl.enable(gl.DEPTH_TEST);
  for (const [test, expected] of [[gl.NEVER, 0], [gl.ALWAYS, 1]]) {
    const query = gl.createQuery();
    gl.depthFunc(test);
    gl.beginQuery(gl.ANY_SAMPLES_PASSED, query);
    await record(gl, () => [gl.bindFramebuffer(gl.FRAMEBUFFER, framebuffer), paint(1)]);
    assert(gl.getQuery(gl.ANY_SAMPLES_PASSED, gl.CURRENT_QUERY) === query, true, "current query");
    assert([gl.getQueryParameter(query, gl.QUERY_RESULT), gl.getError()], [null, gl.INVALID_OPERATION], "while active");
    gl.endQuery(gl.ANY_SAMPLES_PASSED);
    while (!gl.getQueryParameter(query, gl.QUERY_RESULT_AVAILABLE)) await nextFrame();
    assert(gl.getQueryParameter(query, gl.QUERY_RESULT), expected, "result");
  }
}

export async function aFaultInTheRecorderNeverReachesThePage() {
  const gl = context();
  const { framebuffer } = createTarget(gl, gl.RGBA8, 8);
  gl.lineWidth(-1);
  const { pop } = Array.prototype;
  const capturing = messageOf(afterimage.capture(gl));
  // The recorder trips over this once, in the middle of borrowing the context.
  Array.prototype.pop = function () { // oxlint-disable-line no-extend-native
    Array.prototype.pop = pop; // oxlint-disable-line no-extend-native
    throw new Error("planted");
  };
  fill(gl, [0, 0, 8, 8], [0, 1, 0, 1]);
  assert((await capturing).includes("planted"), true, "the capture's error");
  const pixel = new Uint8Array(4);
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, pixel);
  assert([[...pixel], gl.getParameter(gl.FRAMEBUFFER_BINDING) === framebuffer, gl.getError(), gl.getError()], [[0, 255, 0, 255], true, gl.INVALID_VALUE, 0]);
}

export async function namesComeFromTheApiAndFromEngines() {
  const gl = context();
  afterimage.shimSpector();
  afterimage.label(createTexture(gl), "albedo");
  gl.createBuffer().__SPECTOR_Metadata = { name: "corners" };
  const pass = createPass(gl, "#define SHADER_NAME water\nuniform vec4 tint, unset; out vec4 color; void main() { color = tint + unset; }");
  gl.getUniformLocation(pass.program, "tnit");
  gl.uniform1f(pass.at.unset, 1);
  const file = await parsed(await record(gl, () => {
    afterimage.pushGroup("shadows");
    spector.setMarker("cascade");
    spector.log("hello");
    pass.draw((at) => gl.uniform4f(at.tint, 0, 0, 0, 0));
    spector.clearMarker();
    afterimage.popGroup();
  }));
  assert(file.objects.filter(({ label }) => label).map(({ id, label }) => `${id} ${label}`), ["buffer1 corners", "texture1 albedo", "shader2 water", "program1 water"]);
  const marks = file.frames[0].commands.filter(({ name }) => name.startsWith("@")).map(({ name, args }) => [name, ...args].join(" "));
  assert(marks, ["@pushGroup shadows", "@pushGroup cascade", "@log hello", "@popGroup", "@popGroup"]);
  assert([file.links[0].missed, file.links[0].neverSet], [["tnit"], ["unset"]]);
}

export async function stacksAreDeepCappedAndFreeOfSecrets() {
  const gl = context();
  const pass = createPass(gl, "uniform float x; out vec4 color; void main() { color = vec4(x); }");
  const nested = (depth) => (depth ? [nested(depth - 1)] : gl.uniform1f(pass.at.x, 1));
  const application = () => Array.from({ length: 2100 }, () => nested(25));
  const capture = await record(gl, application);
  const { frames, stacks, sites, objects } = await parsed(capture);
  const functions = (stack) => stacks[stack].map((site) => sites[site].function);
  assert(frames[0].commands.filter((command) => "stack" in command).length, 2000);
  assert([functions(frames[0].commands[0].stack)[0], functions(frames[0].commands[0].stack).includes("application")], ["nested", true]);
  assert(functions(objects[0].stack)[0], "createShader");
  assert([location.href.includes("secret"), (await (await capture.blob()).text()).includes("secret=")], [true, false]);
  assert((await parsed(await record(gl, application, { allStacks: true }))).frames[0].commands.every((command) => "stack" in command), true);
  assert(Error.stackTraceLimit, 10);
}

export async function equalRecordingsGiveEqualBytes() {
  const gl = context();
  const drawShapes = healthyShapes(gl);
  const files = [];
  for (let i = 0; i < 3; i++) files.push(await (await (await record(gl, () => [gl.clear(gl.COLOR_BUFFER_BIT), drawShapes(1)])).blob()).text());
  assert([files[1] === files[2], files[1].startsWith('{"format": "afterimage", "version": 1')], [true, true]);
}

export async function misuseIsNamed() {
  const flat = document.createElement("canvas");
  flat.getContext("2d");
  const stopper = new AbortController();
  const attempts = [afterimage.stop(), afterimage.capture(flat), afterimage.capture(document.body), afterimage.capture({ frames: 0 })];
  attempts.push(afterimage.capture({ signal: stopper.signal }), afterimage.capture());
  stopper.abort(new Error("enough"));
  const messages = await Promise.all(attempts.map(messageOf));
  ["needs a start", "not WebGL", "must be a canvas", "whole number", "enough", "already running"].forEach((part, i) => assert(messages[i].includes(part), true, messages[i]));
}

export async function routineCallsGiveTheSameFileByTheQuickWay() {
  const file = async (allStacks) => {
    const [gl, other] = [context(), context()];
    const pass = createPass(gl, `uniform sampler2D map; uniform vec4 tint; in vec2 uv; out vec4 color;
      void main() { color = texture(map, uv) + tint; }`);
    const [first, second] = [createTarget(gl, gl.RGBA8, 8), createTarget(gl, gl.RGBA8, 8)];
    const thrown = [];
    const draws = (texture) => {
      for (let i = 0; i < 3; i++) {
        gl.bindTexture(gl.TEXTURE_2D, texture);
        gl.viewport(i + 0.5, -i, 2 ** 32 + 8, "8");
        gl.depthMask(i);
        gl.uniform4f(pass.at.tint, 0.1, -0, NaN, true);
        pass.draw((at) => gl.uniform4fv(at.tint, new Float32Array([0.1, i / 3, 0, 1, 0, 0, 0, 0]), ...(i ? [] : [0, 4])));
        for (const wrong of [() => gl.bindBuffer(gl.ARRAY_BUFFER, texture), () => gl.bindTexture(gl.TEXTURE_2D)]) {
          try {
            wrong();
          } catch (error) {
            thrown.push(error.name);
          }
        }
        pass.draw();
        pass.draw();
      }
    };
    gl.bindFramebuffer(gl.FRAMEBUFFER, null);
    const capture = await record(gl, () => {
      useUpStacks(gl);
      draws(first.texture);
      gl.enable(gl.DEPTH_TEST);
      draws(first.texture);
      gl.canvas.setAttribute("width", 24);
      pass.draw();
      other.viewport(0, 0, 1, 1);
      afterimage.pushGroup("into the texture that was read");
      gl.bindFramebuffer(gl.FRAMEBUFFER, first.framebuffer);
      draws(second.texture);
      gl.linkProgram(pass.program);
      for (let i = 0; i < 3000; i++) pass.draw((at) => gl.uniform4f(at.tint, i, 0, 0, 1));
    }, { allStacks });
    assert(thrown, Array(18).fill("TypeError"));
    const text = await (await capture.blob()).text();
    return JSON.parse(text, (key, value) => (["stack", "stacks", "sites"].includes(key) ? undefined : value));
  };
  assert(await file(false), await file(true));
}

export async function runningOutOfMemoryEndsOnlyTheCapture() {
  const gl = context("webgl2", {}, 1024);
  const Native = Uint8Array;
  const scarce = (_, args) => (args[0] > 1e6 ? new Native(2 ** 52) : new Native(...args));
  globalThis.Uint8Array = new Proxy(Native, { construct: scarce });
  const draw = () => fill(gl, [0, 0, 8, 8], [0, 1, 0, 1]);
  const message = await messageOf(record(gl, draw));
  globalThis.Uint8Array = Native;
  assert(message.includes("out of memory"), true, message);
  assert([[...readPixels(gl, 1)], gl.getError()], [[0, 255, 0, 255], 0]);
  assert((await record(gl, draw)).commands, 5, "the next capture");
}

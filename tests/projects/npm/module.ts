import { afterimage, type Capture } from "afterimage";

const gl = document.createElement("canvas").getContext("webgl2")!;
afterimage.start(gl);
gl.clearColor(1, 0, 0, 1);
gl.clear(gl.COLOR_BUFFER_BIT);
const capture: Capture = await afterimage.stop();
document.title = `${capture.commands} commands`;

// @ts-expect-error The types are real ones.
export const wrong = () => afterimage.capture({ frames: "two" });

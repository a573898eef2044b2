import type { Afterimage } from "./api.js";

export type * from "./api.js";

/** Importing this module starts the recorder, so import it before anything that makes a WebGL context. */
export const afterimage: Afterimage;
export default afterimage;

declare global {
  var afterimage: Afterimage;
}

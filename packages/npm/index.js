import "./afterimage.js";

export const { afterimage } = /** @type {any} */ (globalThis);
export default afterimage;

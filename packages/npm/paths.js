import { createRequire } from "node:module";
import { fileURLToPath } from "node:url";

export const PAGE_SCRIPT = fileURLToPath(new URL("afterimage.js", import.meta.url));

/** The `afterimage` program, from this platform's package. */
export function program() {
  const name = `afterimage-${process.platform}-${process.arch}`;
  try {
    return createRequire(import.meta.url).resolve(`${name}/afterimage${process.platform === "win32" ? ".exe" : ""}`);
  } catch (cause) {
    throw new Error(`the package ${name}, which holds the program for this platform, is not installed. Install it beside afterimage`, { cause });
  }
}

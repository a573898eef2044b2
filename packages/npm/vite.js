import { readFileSync } from "node:fs";
import { PAGE_SCRIPT } from "./paths.js";

const ADDRESS = "/@afterimage.js";

/**
 * @param {{button?: boolean, spectorMarkers?: boolean}} [options]
 * @returns {import("vite").Plugin}
 */
export default function afterimage({ button = false, spectorMarkers = false } = {}) {
  const extras = [spectorMarkers && "afterimage.shimSpector();", button && "afterimage.showButton();"];
  return {
    name: "afterimage",
    apply: "serve",
    configureServer({ middlewares }) {
      const script = [readFileSync(PAGE_SCRIPT, "utf8"), ...extras.filter(Boolean)].join("\n");
      middlewares.use(ADDRESS, (_, response) => response.setHeader("content-type", "text/javascript").end(script));
    },
    // A classic script at the top runs before any of the page's own.
    transformIndexHtml: () => [{ tag: "script", attrs: { src: ADDRESS }, injectTo: "head-prepend" }],
  };
}

import type { Plugin } from "vite";

export interface Options {
  /** Shows the capture button in the page. */
  button?: boolean;
  /** Records the markers that engines send to Spector.js. */
  spectorMarkers?: boolean;
}

/** Loads the recorder into every page of the development server. Builds are left alone. */
export default function afterimage(options?: Options): Plugin;

// Frame time, draws and live objects, over a canvas's latest frames.

import { element } from "./elements.js";

/** @param {CanvasReport["samples"]} samples */
const frameTimes = (samples) => samples.slice(1).map(({ time }, index) => time - samples[index].time);

/**
 * Over about the last second.
 * @param {CanvasReport["samples"]} samples
 */
export function frameRate(samples) {
  const end = samples.at(-1)?.time ?? 0;
  const first = Math.min(samples.findIndex(({ time }) => end - time < 1000), samples.length - 2);
  return first < 0 ? undefined : (1000 * (samples.length - 1 - first)) / (end - samples[first].time);
}

/**
 * @param {string} title
 * @param {number[]} values
 * @param {(value: number) => string} format
 */
function plot(title, values, format) {
  const [svg, line] = ["svg", "polyline"].map((name) => document.createElementNS("http://www.w3.org/2000/svg", name));
  const most = Math.max(1, ...values);
  line.setAttribute("points", values.map((value, index) => `${index / Math.max(1, values.length - 1)},${1 - (0.9 * value) / most}`).join(" "));
  svg.setAttribute("viewBox", "0 0 1 1");
  svg.setAttribute("preserveAspectRatio", "none");
  svg.append(line);
  const latest = element("strong", {}, values.length ? format(values[values.length - 1]) : "–");
  const caption = element("figcaption", { className: "tally" }, latest, element("span", { className: "dim" }, ` ${title}`));
  return element("figure", { title: `At most ${format(most)}` }, svg, caption);
}

/** @param {CanvasReport["samples"]} samples */
export const plots = (samples) => [
  plot("ms a frame", frameTimes(samples), (time) => time.toFixed(1)),
  plot("draws", samples.map(({ draws }) => draws), (count) => count.toLocaleString()),
  plot("live objects", samples.map(({ objects }) => objects), (count) => count.toLocaleString()),
];

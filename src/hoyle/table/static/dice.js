// Draws a die.

import { svg } from "./dom.js";

/** Where the pips of each face lie, on a square of three by three that is counted from 0. */
const PIPS = ["4", "26", "246", "0268", "02468", "023568"];

/** A face as large as the text round it: pips from 1 to 6, and any other value in writing. */
export function die(value, attributes = { width: "1.7em", height: "1.7em" }) {
  const pips = Number.isInteger(value) && PIPS[value - 1];
  const pip = (n) =>
    svg("circle", { cx: 2.5 * (n % 3) - 2.5, cy: 2.5 * Math.floor(n / 3) - 2.5, r: 0.95 });
  const size = Math.min(6, 13 / `${value}`.length);
  return svg(
    "svg",
    { class: "dice", viewBox: "-5 -5 10 10", role: "img", "aria-label": `${value}`, ...attributes },
    svg("rect", { x: -4.7, y: -4.7, width: 9.4, height: 9.4, rx: 1.8 }),
    pips ? [...pips].map(pip) : svg("text", { "font-size": size }, value),
  );
}

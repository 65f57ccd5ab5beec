// Draws what stands on a place: a piece, a stack, a count or a note, each round the origin.

import { svg } from "./dom.js";
import { polar, range } from "./scenery.js";

const PAWN = "M-.3 .33Q0 .47 .3 .33Q.29 .16 .11-.13A.19 .19 0 1 0-.11-.13Q-.29 .16-.3 .33Z";
const BOAT = "M-.4 .16H.42L.26 .38H-.27ZM-.03-.52V.1H-.36ZM.04-.4Q.36-.16 .34 .1H.04Z";
const TOKEN = "M0-.36L.32 0L0 .36L-.32 0Z";
const AS_TEXT = "\ufe0e"; // Without it, a phone may draw a symbol as an emoji, in its own colours.
const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
const MOST_SEEDS = 60;

const fitted = (text, size) => `${Math.min(size, (2 * size) / [...`${text}`].length)}px`;

/** A piece by its symbol, or else as a disc with its letter. `more` is its number or a count. */
export function body({ letter, symbol }, more = "", radius = 0.39) {
  if (symbol) {
    return [
      svg("text", { class: "symbol", "--size": fitted(symbol, 0.92) }, symbol + AS_TEXT),
      more !== "" && svg("text", { class: "number", x: 0.3, y: 0.3 }, more),
    ];
  }
  const words = letter + more;
  return [
    svg("circle", { class: "body disc", r: radius }),
    words && svg("text", { class: "letter", "--size": fitted(words, 0.4) }, words),
  ];
}

/** One of the view's pieces. With nothing to tell its kind by, it is a pawn, or at sea a boat. */
export function figurine(sign, number, surface) {
  if (sign.symbol || (sign.seat && sign.letter) || surface === "points") {
    return body(sign, number, sign.letter ? 0.36 : 0.39);
  }
  const d = sign.seat ? (surface === "sea" ? BOAT : PAWN) : TOKEN;
  return [
    svg("path", { class: "body", d }),
    svg("text", { class: "number", y: sign.seat ? 0.2 : 0 }, sign.letter + (number ?? "")),
  ];
}

/** A small disc at the rim, for a note or a figure. */
export function badge(text, index) {
  return svg(
    "g",
    { class: "badge", transform: `translate(${polar(0.42, 0.85 * index - Math.PI / 4)})` },
    svg("circle", { r: 0.17 }),
    svg("text", { "--size": fitted(text, 0.24 - 0.04 * (text.length > 1)) }, text),
  );
}

/** Seeds in a hollow, on a sunflower's spiral. `tall` draws it out upward and downward. */
export function seeds(count, tall) {
  const shown = Math.min(count, MOST_SEEDS);
  const step = Math.min(0.105 / Math.sqrt(tall), 0.32 / Math.sqrt(shown));
  return range(shown).map((n) => {
    const [cx, y] = polar(step * Math.sqrt(n + 0.5), n * GOLDEN_ANGLE);
    return svg("circle", { class: `seed seed-${n % 3}`, cx, cy: y * tall, r: 0.075 });
  });
}

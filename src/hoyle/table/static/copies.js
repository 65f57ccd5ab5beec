// Zones that keep a list of their cards, drawn copy by copy: as a row, a cascade or a stack.

import { back, face, suitSign } from "./cards.js";
import { html } from "./dom.js";
import { cardKey } from "./options.js";
import { noun, say } from "./words.js";

const MOST_IN_A_ROW = 8;

const hasState = (copies) => copies.some(({ vars }) => Object.keys(vars).length);

/** Whether a zone's list says more than its count. */
export function isLaidOut(box, name, { copies }) {
  if (!copies) return false;
  const open = box.zones.get(name).public || box.isBlind(name);
  return open || hasState(copies) || copies.some(({ card }) => card);
}

function marks(box, vars) {
  return Object.entries(vars)
    .filter(([, value]) => value)
    .map(([name, value]) => {
      const shown = value !== true && html("b", {}, suitSign(value) ?? box.words(value));
      return html("span", { class: "mark", "--tint": box.tint(value) }, `${noun(name)} `, shown);
    });
}

function copy(box, zone, { card, vars }, position, numbered) {
  const key = { "data-key": cardKey(box, zone, card, position) };
  return html(
    "span",
    { class: card ? "copy" : "copy unseen" },
    card
      ? face(box, card, "button", key)
      : back("button", { ...key, "aria-label": `${box.ownWords(zone)}, ${say("card_at", { position })}` }),
    numbered && html("span", { class: "position" }, position),
    marks(box, vars),
  );
}

/** The copies of a zone from the bottom up, but for the lowest `skipped`. */
export function row(box, zone, copies, skipped = 0, form = "row") {
  const numbered = form === "row" && (hasState(copies) || box.isBlind(zone));
  const all = copies.map((each, n) => n >= skipped && copy(box, zone, each, n + 1, numbered));
  const space = html("span", { class: "card empty" });
  return html("div", { class: `laid ${form}` }, copies.length ? all : space);
}

/**
 * A zone as it lies on the table. Numbered piles are cascades, as in a game of patience. A pile for
 * each of some things, or one that shows only its top, is squared up. Others show their top few.
 */
export function laidOut(box, zone, copies, offered) {
  const { indexes, owner } = box.names.get(zone);
  if (hasState(copies)) return row(box, zone, copies);
  if (!owner && typeof indexes[0] === "number") return row(box, zone, copies, 0, "cascade");
  const onOffer = copies.findIndex(({ card }, n) => offered.has(cardKey(box, zone, card, n + 1)));
  const squared = indexes.length > 0 || !copies.slice(0, -1).some(({ card }) => card);
  const shown = Math.max(
    squared && !box.isBlind(zone) ? 1 : MOST_IN_A_ROW,
    onOffer < 0 ? 0 : copies.length - onOffer,
  );
  const form = shown === 1 && copies.length > 1 ? "stack" : "row";
  return row(box, zone, copies, copies.length - shown, form);
}

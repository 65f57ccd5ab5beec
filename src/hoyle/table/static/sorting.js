// The order of the cards in a hand: by suit or by rank, as the game suggests or the player wishes.

import { textOf } from "./box.js";
import { html } from "./dom.js";
import { say } from "./words.js";

let wish = null;

/** Suits keep together, unless ranks are what the rules speak of: in card texts, or in a figure. */
function columnFor(box, view) {
  const ranked = [...box.cards.values()].filter(({ rank }) => rank !== undefined);
  const shown = Object.values(view.shown);
  return wish ?? (ranked.some((card) => textOf(card) || shown.includes(card.rank)) ? "rank" : "suit");
}

/** Values come in the order in which the rules list their cards. */
export function sorted(box, view, cards) {
  const column = columnFor(box, view);
  const order = [...new Set([...box.cards.values()].map((card) => card[column]))];
  return cards.toSorted((a, b) => order.indexOf(a[column]) - order.indexOf(b[column]));
}

/** A button that sorts a hand the other way, if there is another. */
export function sortButton(box, view, cards, redraw) {
  const other = columnFor(box, view) === "suit" ? "rank" : "suit";
  const varies = (column) => new Set(cards.map((card) => card[column])).size > 1;
  const onclick = () => {
    wish = other;
    redraw();
  };
  const button = html("button", { class: "sort", "aria-label": say(`sort_by_${other}`), onclick }, "⇄");
  return cards.length > 6 && varies("suit") && varies("rank") ? button : "";
}

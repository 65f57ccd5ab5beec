// Card faces, made from a card's columns, and zones as rows or piles of them.

import { textOf, valuesOf } from "./box.js";
import { grouped, html } from "./dom.js";
import { cardKey } from "./options.js";
import { noun, say } from "./words.js";

const SUITS = new Map([
  ["S", ["♠", "spades"]],
  ["H", ["♥", "hearts"]],
  ["D", ["♦", "diamonds"]],
  ["C", ["♣", "clubs"]],
]);
const MOST_FANNED = 4;
const MOST_BACKS = 4;

export const suitSign = (name) => SUITS.get(name)?.[0];

export function cardWords(box, name) {
  const { rank, suit } = box.cards.get(name) ?? {};
  return rank !== undefined && suitSign(suit) ? `${rank}${suitSign(suit)}` : box.words(name);
}

/** A card, face up. `tag` is `button` for one that can be clicked. */
export function face(box, name, tag = "span", given = {}) {
  const card = box.cards.get(name);
  const colour = card.colour ?? card.color ?? card.suit;
  const tint = box.tint(colour);
  const text = textOf(card) && html("span", { class: "text" }, textOf(card));
  const attributes = { "data-card": name, "data-words": cardWords(box, name), "--tint": tint, ...given };
  const [sign, suit] = (card.rank !== undefined && SUITS.get(card.suit)) || [];
  const isColoured = card.rank !== undefined && tint && !text;
  if (sign || isColoured || name.length <= 2) {
    const rank = sign || isColoured ? card.rank : name;
    const label = sign ? say("playing_card", { rank, suit: say(suit) }) : noun(name);
    return html(
      tag,
      {
        class: `card pips ${suit ?? ""}`,
        "aria-label": label,
        role: tag === "span" && "img",
        ...attributes,
      },
      isColoured && !sign
        ? html("span", { class: "kind" }, noun(colour))
        : html("span", { class: "index" }, html("b", {}, rank), sign),
      html("span", { class: "pip" }, sign ?? rank),
      text,
    );
  }
  const table = box.tableOf.get(name);
  const hue = (205 + box.tables.indexOf(table) * 137.5) % 360;
  const values = valuesOf(card).map(([column, value]) => [
    `${noun(column)} `,
    html("b", {}, value),
  ]);
  const letters = Math.max(...noun(name).split(/[\s-]/).map((word) => word.length));
  return html(
    tag,
    { class: "card named", title: noun(name), "--hue": hue, "--letters": letters, ...attributes },
    html("span", { class: "kind" }, noun(table)),
    html("span", { class: "title" }, noun(name)),
    text,
    values.map((value) => html("span", { class: "value" }, value)),
  );
}

export const back = (tag = "span", attributes = {}) =>
  html(tag, { class: "card back", ...attributes });

/** What some cards do, as a list in which those that do the same share an entry. */
export function texts(box, names) {
  const worded = [...new Set(names)].filter((name) => textOf(box.cards.get(name)));
  const entries = [...grouped(worded, (name) => textOf(box.cards.get(name)))].map(([text, alike]) =>
    html(
      "li",
      {},
      html(
        "div",
        { class: "spread" },
        alike.map((name) => face(box, name)),
      ),
      text,
    ),
  );
  return html("ul", { class: "texts" }, entries);
}

const copies = (count) => count > 1 && html("span", { class: "copies" }, `×${count}`);

/**
 * Every card of a zone, with equal cards as one. Those that have been `chosen` are ticked where they
 * lie, so that the row keeps still under the pointer.
 */
export function spread(box, zone, cards, chosen = []) {
  const faces = [...grouped(cards, ({ name }) => name)].map(([name, { length }]) => {
    const card = face(box, name, "button", { "data-key": cardKey(box, zone, name) });
    const taken = chosen.filter((other) => other.name === name).length;
    if (length > 1) card.append(copies(length));
    if (taken) card.append(html("span", { class: "tick" }, length > 1 ? `✓${taken}` : "✓"));
    card.classList.toggle("chosen", taken === length);
    return card;
  });
  return html("div", { class: "spread" }, faces);
}

/** A zone's latest cards, fanned. It has no order, so `arrivals` comes from the events. */
export function pile(box, { count, cards }, arrivals = []) {
  if (count === 0) return html("span", { class: "pile" }, html("span", { class: "card empty" }));
  if (cards.length === 0) return html("span", { class: "pile hidden" }, back());
  const latest = cards.map(({ name }) => name);
  latest.sort((a, b) => arrivals.lastIndexOf(a) - arrivals.lastIndexOf(b));
  const shown = (count > MOST_FANNED ? [...new Set(latest)] : latest).slice(-MOST_FANNED);
  return html(
    "span",
    { class: count > MOST_FANNED ? "pile" : "pile few" },
    shown.map((name) => face(box, name)),
  );
}

export function backs(count) {
  return html(
    "span",
    { class: "backs" },
    Array.from({ length: Math.min(count, MOST_BACKS) }, () => back()),
  );
}

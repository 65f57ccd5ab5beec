// Card faces, made from a card's columns, and zones as rows or piles of them.

import { textOf, valuesOf } from "./box.js";
import { cardKey } from "./choosing.js";
import { grouped, html } from "./dom.js";
import { noun, say } from "./words.js";

const SUITS = new Map([
  ["S", ["♠", "spades"]],
  ["H", ["♥", "hearts"]],
  ["D", ["♦", "diamonds"]],
  ["C", ["♣", "clubs"]],
]);
const MOST_FANNED = 4;
const MOST_BACKS = 8;

export const suitSign = (name) => SUITS.get(name)?.[0];

/** A card, face up. `tag` is `button` for one that can be clicked. */
export function face(box, name, tag = "span", given = {}) {
  const card = box.cards.get(name);
  const tint = box.tint(card.colour ?? card.color ?? card.suit);
  const attributes = { "data-card": name, "--tint": tint, ...given };
  const [sign, suit] = (card.rank !== undefined && SUITS.get(card.suit)) || [];
  if (sign || name.length <= 2) {
    const rank = sign ? card.rank : name;
    const label = sign ? say("playing_card", { rank, suit: say(suit) }) : name;
    return html(
      tag,
      {
        class: `card pips ${suit ?? ""}`,
        "aria-label": label,
        role: tag === "span" && "img",
        ...attributes,
      },
      html("span", { class: "index" }, html("b", {}, rank), sign),
      html("span", { class: "pip" }, sign ?? rank),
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
    textOf(card) && html("span", { class: "text" }, textOf(card)),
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

/** Every card of a zone, with equal cards as one. Those in `chosen` stand apart. */
export function spread(box, zone, cards, chosen = []) {
  const left = chosen.map(({ name }) => name);
  const take = (name) => left.includes(name) && left.splice(left.indexOf(name), 1);
  const taken = cards.filter(({ name }) => take(name));
  const free = [...grouped(cards, ({ name }) => name)].map(([name, alike]) => {
    const count = alike.length - taken.filter((card) => card.name === name).length;
    const button = count && face(box, name, "button", { "data-key": cardKey(box, zone, name) });
    if (count > 1) button.append(copies(count));
    return button || null;
  });
  const apart = taken.map(({ name }) => face(box, name));
  for (const card of apart) card.classList.add("chosen");
  return html("div", { class: "spread" }, free, apart);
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
    { class: "pile" },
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

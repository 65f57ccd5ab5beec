// Keeps in sight the cards that were on the table for only a moment: a finished trick, a hand that
// was shown, bids that were turned up. They stay until the viewer has had their next turn.

import { face } from "./cards.js";
import { byId, capital, fill, html } from "./dom.js";

const MOST_GROUPS = 4;
const MOST_CARDS = 8;

export class Recap {
  #box;
  #groups = [];
  /** For each zone, the seat that each of its cards came from, in the order of their coming. */
  #players = new Map();

  constructor(box) {
    this.#box = box;
  }

  hear(events, whole) {
    if (whole) this.#groups = [];
    for (const event of events) {
      const { kind, seat, zone, from, to, card, cards } = event;
      if (kind === "move" && seat === this.#box.me) for (const group of this.#groups) group.read = true;
      if (kind === "turn") this.#groups = this.#groups.filter(({ read }) => !read);
      if (kind === "show" && cards?.length && !event.position) this.#add(zone, null, cards);
      if (kind === "cards" && this.#isSwept(event)) this.#add(from, to, cards);
      if (kind === "cards") this.#players.delete(from);
      if (kind === "card" && card && !this.#ownerOf(to)) {
        const others = (this.#players.get(to) ?? []).slice(-MOST_CARDS);
        this.#players.set(to, [...others, { card, seat: this.#ownerOf(from) }]);
      }
    }
  }

  show() {
    const box = this.#box;
    const groups = this.#groups.map(({ zone, to, cards }) => {
      const taker = to && (this.#ownerOf(to) ? box.who(this.#ownerOf(to)) : box.words(to));
      const faces = cards.map(({ card, seat }) =>
        html("span", { class: "copy" }, face(box, card), seat && html("small", {}, box.who(seat))),
      );
      const caption = [zone && capital(this.#wordsFor(zone)), taker && ` → ${taker}`];
      return html("figure", {}, html("figcaption", {}, caption), html("div", { class: "laid" }, faces));
    });
    fill(byId("recap"), groups);
  }

  #ownerOf(zone) {
    return this.#box.names.get(zone)?.owner;
  }

  #wordsFor(zone) {
    const { owner, base } = this.#box.parts(zone);
    return owner ? `${this.#box.who(owner)}: ${base}` : this.#box.words(zone);
  }

  /** Whether some cards left the table, other than to be shuffled or put away by their owner. */
  #isSwept({ from, to, cards = [] }) {
    const { zones, places } = this.#box;
    const isFew = cards.length > 0 && cards.length <= MOST_CARDS;
    const isTidied = this.#ownerOf(from) && this.#ownerOf(from) === this.#ownerOf(to);
    return isFew && !isTidied && zones.get(to)?.seen_by.length > 0 && (zones.get(from)?.public || !places.size);
  }

  #add(zone, to, names) {
    const played = (this.#players.get(zone) ?? []).slice(-names.length);
    const isTrick = to && names.every((name) => played.some(({ card }) => card === name));
    const cards = isTrick ? played : names.map((card) => ({ card }));
    const others = this.#groups.filter((group) => group.zone !== zone);
    this.#groups = [...others, { zone, to, cards }].slice(-MOST_GROUPS);
  }
}

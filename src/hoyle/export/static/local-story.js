// Puts people's names into a seating's words, and tells events as a story, as `game/story.py` does.

import { Names } from "../names.js";

const MOST_CARDS_NAMED = 13;
const MARK = /\{(\d+)\}/g;
const ASIDE = / \(\{(\d+)\}\)/g; // A seat's person, after the place or card that has its name.

/** Rewords the tables. `personal` has their entries with `{0}` for the first seat's person. */
export function personalise(tables, personal, players) {
  const plain = new Map(Object.values(tables.names.thing).map(([name, words]) => [name, words]));
  const person = (_, n) => players[n].name || plain.get(players[n].seat);
  const aside = (words, n) => (players[n].name ? words : "");
  const named = (words) => words.replace(ASIDE, aside).replace(MARK, person);
  for (const [sort, entries] of Object.entries(personal)) {
    for (const [number, [value, words, forms = {}]] of Object.entries(entries)) {
      if (![...words.matchAll(MARK)].some(([, n]) => players[n].name)) continue;
      const inflected = Object.entries(forms).map(([form, words]) => [form, named(words)]);
      tables.names[sort][number] = [value, named(words), Object.fromEntries(inflected)];
    }
  }
}

export class Narrator {
  #names;
  #numbers;

  constructor(tables) {
    const numbered = (sort) =>
      new Map(Object.entries(tables.names[sort]).map(([n, [name]]) => [name, n]));
    this.#names = new Names(tables);
    this.#numbers = { thing: numbered("thing"), zone: numbered("zone") };
  }

  /** A paragraph for each run of one seat's moves that has something to tell. */
  narrate(events) {
    const runs = [{ seat: null, told: [] }];
    for (const event of events) {
      const { kind, seat } = event;
      if (kind === "turn" || (kind === "move" && seat !== runs.at(-1).seat))
        runs.push({ seat, told: [] });
      if (event.story) runs.at(-1).told.push(event);
    }
    return runs
      .filter(({ told }) => told.length)
      .map(({ seat, told }) => ({
        seat,
        sentences: alike(told).map((group) => this.#sentence(group)),
      }));
  }

  #sentence(group) {
    const [{ kind, text, from, to }, { language }] = [group[0], this.#names];
    const said = (key, values) => ({ kind, text: language.say(key, values).text });
    if (kind === "cards" || (kind === "card" && group.length > 1)) {
      const cards = this.#tallied(group.flatMap(({ cards, card }) => cards ?? [card]));
      return said("hoyle.event.cards", {
        source: this.#named("zone", from),
        target: this.#named("zone", to),
        cards,
      });
    }
    if (group.length === 1) return { kind, text: kind === "move" ? `${text}.` : text };
    if (dieOf(group[0])) {
      const face = ({ value }) =>
        Number.isInteger(value) ? `${value}` : this.#named("thing", value);
      return said("hoyle.story.rolls", { values: language.listed(group.map(face)) });
    }
    return said("hoyle.story.repeated", { event: text.replace(/\.$/, ""), count: group.length });
  }

  #tallied(cards) {
    const { language } = this.#names;
    if (cards.length > MOST_CARDS_NAMED)
      return language.say("hoyle.story.many_cards", { count: cards.length }).text;
    const copies = (name) => {
      const [card, count] = [
        this.#named("thing", name),
        cards.filter((each) => each === name).length,
      ];
      return count === 1 ? card : language.say("hoyle.story.copies", { card, count }).text;
    };
    return language.listed([...new Set(cards)].map(copies));
  }

  #named(sort, name) {
    return this.#names.phrase(sort, this.#numbers[sort].get(name));
  }
}

/** The name of a roll whose result is seen. */
const dieOf = ({ kind, rule, value }) =>
  kind === "roll" && ["number", "string"].includes(typeof value) && rule;

/** Groups cards that go the same way, dice, and an event that is repeated. */
function alike(events) {
  const keyOf = (event) => {
    const { kind, from, to, text } = event;
    return JSON.stringify(["card", "cards"].includes(kind) ? [from, to] : dieOf(event) || text);
  };
  const groups = [];
  for (const [n, event] of events.entries()) {
    if (n > 0 && keyOf(event) === keyOf(events[n - 1])) groups.at(-1).push(event);
    else groups.push([event]);
  }
  return groups;
}

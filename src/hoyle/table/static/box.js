// A game's components, indexed for drawing.

import { grouped } from "./dom.js";
import { learn, noun } from "./words.js";

const PALETTE = new Map(
  Object.entries({
    red: "#d23f31",
    blue: "#2a6fc9",
    green: "#2f9152",
    yellow: "#eab812",
    purple: "#8b4bb3",
    orange: "#ec7f1c",
    grey: "#78818c",
    pink: "#dd5f9b",
    brown: "#8a5a36",
    black: "#33302c",
    violet: "#8659c9",
    gray: "#78818c",
    white: "#e9e4d8",
  }),
);
const NOT_A_VALUE = new Set(["name", "x", "y", "number", "row", "column"]);

function colourOf(seat) {
  const word = String(seat.colour ?? seat.name).toLowerCase();
  return PALETTE.get(word) ?? (/^[a-z]+$/.test(word) && CSS.supports("color", word) ? word : null);
}

function colours(seats) {
  const given = seats.map(colourOf);
  const spare = [...PALETTE.values()].filter((colour) => !given.includes(colour));
  const other = (index) => spare.shift() ?? `hsl(${index * 137} 55% 45%)`;
  return new Map(seats.map((seat, index) => [seat.name, given[index] ?? other(index)]));
}

const byName = (things) => new Map(things.map((thing) => [thing.name, thing]));

/** A thing's columns that are numbers worth printing on it, as pairs of name and value. */
export function valuesOf(thing) {
  const pairs = Object.entries(thing ?? {});
  return pairs.filter(([name, value]) => typeof value === "number" && !NOT_A_VALUE.has(name));
}

/** What a card does, if the rules say. */
export const textOf = (card) => (typeof card?.text === "string" ? card.text : "");

export class Box {
  constructor({ components, players, seat }) {
    const { board, cards } = components;
    learn(components.words);
    this.me = seat;
    this.board = board;
    this.dice = new Set(components.dice);
    this.teams = components.teams;
    this.seat(players);
    this.seats = byName(components.seats);
    this.zones = byName(components.zones);
    this.zoneNumbers = new Map(components.zones.map(({ name }, number) => [name, number]));
    this.pieces = byName(components.pieces);
    this.places = byName(board.places);
    this.routes = byName(board.routes);
    this.names = new Map(Object.entries(components.names));
    this.cards = byName(Object.values(cards).flat());
    this.suits = new Set([...this.cards.values()].map(({ suit }) => suit));
    this.tables = Object.keys(cards);
    this.tableOf = new Map(this.tables.flatMap((t) => cards[t].map(({ name }) => [name, t])));
    this.colours = colours(components.seats);
    this.linksFrom = grouped(board.links, ([from]) => from);
  }

  /** Takes who plays each seat, which can change during a game. */
  seat(players) {
    this.players = new Map(players.map((player) => [player.seat, player]));
  }

  thing(name) {
    return this.cards.get(name) ?? this.seats.get(name) ?? this.places.get(name);
  }

  /** A name's parts, for a caption. `thing` is its only index, if that is a thing. */
  parts(name) {
    const { base, owner, indexes } = this.names.get(name);
    const thing = indexes.length === 1 && this.names.has(indexes[0]) ? indexes[0] : null;
    const place = !owner && this.places.has(thing) ? thing : null;
    const rest = indexes.map((index) => this.names.get(index)?.words ?? index).join(" ");
    return { base: noun(base), owner, thing, place, rest };
  }

  /** Any value in words. */
  words(value) {
    const words = this.names.get(value)?.words ?? value;
    return words === value ? noun(value) : words;
  }

  /** The same, without saying whose it is if it is the viewer's. */
  ownWords(value) {
    if (!this.me || this.names.get(value)?.owner !== this.me) return this.words(value);
    const { base, rest } = this.parts(value);
    return `${base} ${rest}`.trim();
  }

  /** The colour that a value names. */
  tint(value) {
    return PALETTE.get(String(value).toLowerCase());
  }

  /** Whether a zone is a seat's own, and yet for other eyes only. */
  isBlind(zone) {
    const [{ owner }, { seen_by }] = [this.names.get(zone), this.zones.get(zone)];
    return owner !== null && seen_by.length > 0 && !seen_by.includes(owner);
  }

  who(seat) {
    return this.players.get(seat)?.name || noun(seat);
  }

  /** Whether a place has a name of its own, and not a letter and a number. */
  isNamed(place) {
    return this.names.get(place).base === place && !/^\p{L}{0,2}\d+$/u.test(place);
  }
}

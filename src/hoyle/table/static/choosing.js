// Turns clicks into one of the legal moves. It knows no rule: it only narrows the server's list.
//
// Whatever can be clicked has a key, such as `place:Harbour` or `action:draw`. A move is known by
// the keys of its arguments, and by those of where the server says that it leads.

import { grouped } from "./dom.js";

export const nameOf = (key) => key.slice(key.indexOf(":") + 1);

/** A card in a zone, and if the zone keeps a list, at a position. An unseen one goes by that. */
export const cardKey = (box, zone, card, position = 0) =>
  `card/${box.zoneNumbers.get(zone)}/${position}:${card ?? position}`;

/** A shared, ordered zone is a pile, which a move can take from or lay a card on. */
const pileKey = (box, zone) =>
  box.zones.get(zone)?.ordered && !box.names.get(zone).owner && `zone:${zone}`;

/**
 * The zones that some offered cards lie in, since a move names a card but not its zone. The best
 * guess is one zone with them all, the viewer's own first, and best of all with no others.
 */
function sourcesOf(box, view, names) {
  const zones = Object.entries(view.zones).map(([zone, { cards }]) => {
    const { owner } = box.names.get(zone);
    return { zone, owner, kinds: new Set(cards.map(({ name }) => name)) };
  });
  zones.sort((a, b) => (b.owner === box.me) - (a.owner === box.me));
  const holding = zones.filter(({ kinds }) => names.every((name) => kinds.has(name)));
  const near = holding.filter(({ owner }) => owner === holding[0].owner);
  const best = near.findLast(({ kinds }) => kinds.size === names.length) ?? holding[0];
  const homes = best ? [best] : names.map((name) => zones.find(({ kinds }) => kinds.has(name)));
  return homes.every(Boolean) ? [...new Set(homes.map(({ zone }) => zone))] : [];
}

/** The zone that a position counts in: of those with that name, a named seat's or the viewer's. */
function zoneOf(box, args, base) {
  const zones = [...box.zones.keys()].filter((zone) => box.names.get(zone).base === base);
  const isAt = (value) => (zone) => {
    const { owner, indexes } = box.names.get(zone);
    return [owner, ...indexes].includes(value);
  };
  const named = args.filter(({ zone }) => !zone).map(({ value }) => value);
  return [...named, box.me].map((value) => zones.find(isAt(value))).find(Boolean) ?? zones[0];
}

/** The keys of the cards that a move names, by name, by position or by both. */
function cardKeysOf(box, view, { action, args }, sources) {
  return args.flatMap(({ name, value, sort, zone: base }, n) => {
    if (base && args[n - 1]?.sort !== "card") {
      const zone = zoneOf(box, args, base);
      return [cardKey(box, zone, view.zones[zone].copies?.[value - 1]?.card, value)];
    }
    if (sort !== "card") return [];
    const position = args[n + 1]?.zone && args[n + 1].value;
    return sources.get(`${action} ${name}`).flatMap((zone) => {
      const { cards, copies } = view.zones[zone];
      if (!copies) return cards.some((c) => c.name === value) ? [cardKey(box, zone, value)] : [];
      const positions = copies.flatMap(({ card }, index) => (card === value ? [index + 1] : []));
      const alike = (at) => JSON.stringify(copies[at - 1]) === JSON.stringify(copies[position - 1]);
      const fits = (at) =>
        !position || at === position || (!box.zones.get(zone).ordered && alike(at));
      return positions.filter(fits).map((at) => cardKey(box, zone, value, at));
    });
  });
}

function keysOf(box, { name, value, sort }) {
  if (sort === "card") return [];
  if (sort === "route") return [`place:${box.routes.get(value)?.end}`];
  if (sort !== "number") return [`${sort}:${value}`];
  const cells = ["column", "row"].includes(name) ? [...box.places.values()] : [];
  return cells.filter((place) => place[name] === value).map((place) => `place:${place.name}`);
}

function optionFor(box, view, move, sources, preview = [], transfer = {}) {
  const cards = cardKeysOf(box, view, move, sources);
  // A move without arguments, such as a draw, is made by a click on the pile that it takes from.
  const [from, to] = [transfer.from, transfer.to].map((zone) => pileKey(box, zone));
  const drawn = from && !move.args.length ? [from] : [];
  const given = [...cards, ...drawn, ...move.args.flatMap((argument) => keysOf(box, argument))];
  const named = preview.filter(({ piece }) => given.includes(`piece:${piece}`));
  const own = preview.filter(({ piece }) => box.pieces.get(piece).owner === box.me);
  const step = named.length > 1 ? null : (named[0] ?? own.at(-1) ?? preview.at(-1));
  // Where the rules take whichever piece is waiting, a click on any of them will do.
  const movers = [...box.pieces.keys()].filter(
    (piece) =>
      step?.from &&
      !named.length &&
      view.pieces[piece].at === step.from &&
      box.pieces.get(piece).owner === box.pieces.get(step.piece).owner,
  );
  const route = move.args.find(({ sort, value }) => sort === "route" && box.routes.has(value));
  const landing = step?.to ? `place:${step.to}` : cards.length > 0 && to;
  const first = [...given, ...movers.map((piece) => `piece:${piece}`)];
  const words = move.args.map(({ value }, n) => `argument/${move.action}/${n}:${value}`);
  return {
    move,
    words,
    first,
    landing: !given.includes(landing) && landing,
    keys: new Set([`action:${move.action}`, ...words, ...first, landing].filter(Boolean)),
    trail: route
      ? box.routes.get(route.value).places
      : step?.path && [step.from, ...step.path, step.to].filter(Boolean),
  };
}

export class Choice {
  picked = [];

  constructor(box, view, moves, { previews = {}, transfers = {} } = {}) {
    const offers = moves.flatMap(({ action, args }) =>
      args.filter(({ sort }) => sort === "card").map((a) => [`${action} ${a.name}`, a.value]),
    );
    const sources = new Map();
    for (const [parameter, alike] of grouped(offers, ([parameter]) => parameter)) {
      const names = new Set(alike.map(([, name]) => name).filter(Boolean));
      sources.set(parameter, names.size ? sourcesOf(box, view, [...names]) : []);
    }
    /** The zones that hold the cards on offer. */
    this.sources = new Set([...sources.values()].flat());
    this.all = moves.map((move) =>
      optionFor(box, view, move, sources, previews[move.text], transfers[move.text]),
    );
  }

  get options() {
    return this.#fitting(this.picked);
  }

  /** What could be clicked next. Landings show once something is picked. */
  get lit() {
    const keys = this.options.flatMap((o) => [...o.first, this.picked.length && o.landing]);
    return new Set(keys.filter((key) => key && !this.picked.includes(key)));
  }

  knows(key) {
    return this.#fitting([key]).length > 0;
  }

  /** Picks or unpicks a key, and gives a move if that leaves no doubt. */
  pick(key) {
    if (this.picked.includes(key)) {
      this.picked = this.picked.filter((other) => other !== key);
      return null;
    }
    this.picked = this.#fitting([...this.picked, key]).length ? [...this.picked, key] : [key];
    const [only, other] = this.options;
    if (other) return null;
    if (!only.move.args.length) return only.move;
    const clicked = this.all.filter(({ first, move }) => first.length && move.args.length);
    const actions = new Set(clicked.map(({ move }) => move.action));
    const travels = only.trail || (only.landing && !only.landing.startsWith("zone:"));
    const plain = actions.size === 1 && only.move.args.length === 1 && !travels;
    return plain || this.picked.length > 1 ? only.move : null;
  }

  #fitting(picked) {
    return this.all.filter(({ keys }) => picked.every((key) => keys.has(key)));
  }
}

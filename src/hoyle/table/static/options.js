// Works out which things on the page stand for each legal move. It knows no rule, and uses no DOM.
//
// Whatever can be clicked has a key, such as `place:Harbour` or `action:draw`. A move has parts, and
// each part has the keys of the things that stand for it. A part is an `argument` of the move, or
// comes from its preview: the `mover` that it takes without naming it, and that one's `landing`.

import { grouped } from "./dom.js";

const ON_THE_PAGE = ["place", "piece", "link", "seat"];

export const nameOf = (key) => key.slice(key.indexOf(":") + 1);

export const kindOf = (key) => key.split(/[:/]/, 1)[0];

/** A card in a zone, and if the zone keeps a list, at a position. An unseen one goes by that. */
export const cardKey = (box, zone, card, position = 0) =>
  `card/${box.zoneNumbers.get(zone)}/${position}:${card ?? position}`;

const isShared = (box, zone) => box.zones.has(zone) && !box.names.get(zone).owner;

/** A shared, ordered zone is a pile, which a move can take from or lay a card on. */
const isPile = (box, zone) => isShared(box, zone) && box.zones.get(zone).ordered;

const isTransfer = ({ kind }) => kind === "card" || kind === "cards";

const cardsOf = ({ card, cards }) => cards ?? (card ? [card] : []);

/** The zones that some offered cards lie in, since a move names a card but not its zone. */
function sourcesOf(box, view, offers) {
  if (view.prompt?.zone && view.zones[view.prompt.zone].cards.length) return [view.prompt.zone];
  const left = offers.map(({ value, transfers }) => transfers.find((t) => cardsOf(t).includes(value)));
  const known = [...new Set(left.filter(Boolean).map(({ from }) => from))];
  if (offers.every(({ transfers }) => transfers.length)) return known.filter((zone) => view.zones[zone]);
  const names = [...new Set(offers.map(({ value }) => value).filter(Boolean))];
  return names.length ? likelySources(box, view, names) : [];
}

/** Failing previews, one zone with all the cards: the viewer's own first, and best with no others. */
function likelySources(box, view, names) {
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

/** The keys of a card's copies in a zone, or of those that are like the one at a position. */
function copyKeys(box, view, zone, card, position) {
  const { cards, copies } = view.zones[zone];
  if (!copies) return cards.some(({ name }) => name === card) ? [cardKey(box, zone, card)] : [];
  const alike = (at) => JSON.stringify(copies[at - 1]) === JSON.stringify(copies[position - 1]);
  const fits = (at) => !position || at === position || (!box.zones.get(zone).ordered && alike(at));
  const positions = copies.flatMap((copy, index) => (copy.card === card ? [index + 1] : []));
  return positions.filter(fits).map((at) => cardKey(box, zone, card, at));
}

function argumentKeys(box, view, { action, args }, n, sources) {
  const { name, value, sort, zone: base } = args[n];
  if (value === null) return [];
  if (sort === "card") {
    const position = args[n + 1]?.zone && args[n + 1].value;
    const zones = sources.get(`${action} ${name}`);
    return zones.flatMap((zone) => copyKeys(box, view, zone, value, position));
  }
  if (base && args[n - 1]?.sort !== "card") {
    const zone = zoneOf(box, args, base);
    return [cardKey(box, zone, view.zones[zone].copies?.[value - 1]?.card, value)];
  }
  if (sort === "route") return [`place:${box.routes.get(value)?.end}`];
  if (ON_THE_PAGE.includes(sort)) return [`${sort}:${value}`];
  const axes = args.filter((other) => ["column", "row"].includes(other.name));
  const cells = args[n] === axes[0] ? [...box.places.values()] : [];
  return cells
    .filter((cell) => axes.every((axis) => cell[axis.name] === axis.value))
    .map((cell) => `place:${cell.name}`);
}

/** Of the pieces that a move would move, the one that the player would take in hand. */
function stepOf(box, events, given) {
  const steps = events.filter(({ kind }) => kind === "piece");
  const named = steps.filter(({ piece }) => given.includes(`piece:${piece}`));
  if (named.length) return named.length === 1 ? named[0] : null;
  return (
    steps.find(({ from }) => given.includes(`place:${from}`)) ??
    steps.find(({ to }) => given.includes(`place:${to}`)) ??
    steps.findLast(({ piece }) => box.pieces.get(piece)?.owner === box.me) ??
    steps.at(-1)
  );
}

/** Where men are only counted, a step is an own count that falls at a place and rises at another. */
function countedStep(box, view, events, given) {
  const changes = events.flatMap(({ kind, var: name, value }) => {
    const { role, seat, at } = (kind === "set" && box.board.picture.variables[name]) || {};
    return role === "count" && seat === box.me ? [{ at, by: value - view.vars[name] }] : [];
  });
  const source = changes.find(({ at, by }) => by < 0 && given.includes(`place:${at}`));
  const [target, other] = changes.filter(({ by }) => by > 0);
  return source && target && !other ? { from: source.at, to: target.at } : null;
}

/** Where the rules take whichever piece is waiting, a click on any of them will do. */
function moverKeys(box, view, { piece, from }, given) {
  if (!from || given.includes(`piece:${piece}`) || given.includes(`place:${from}`)) return [];
  if (!Object.hasOwn(view.pieces, piece)) return [`place:${from}`];
  const ownerOf = (name) => box.pieces.get(name).owner;
  return Object.keys(view.pieces)
    .filter((other) => view.pieces[other].at === from && ownerOf(other) === ownerOf(piece))
    .map((other) => `piece:${other}`);
}

/** What a move takes and where it puts it, as keys, for a piece or else for a card. */
function journeyOf(box, view, move, events, given) {
  const step = stepOf(box, events, given) ?? countedStep(box, view, events, given);
  if (step) {
    const trail = step.path && [step.from, ...step.path, step.to].filter(Boolean);
    return { movers: moverKeys(box, view, step, given), to: step.to && `place:${step.to}`, trail };
  }
  const transfer = move.args.length > 0 && events.find(isTransfer);
  if (!transfer || !isPile(box, transfer.to)) return {};
  const [to, [card, other]] = [`zone:${transfer.to}`, cardsOf(transfer)];
  if (move.args.some(({ value }) => cardsOf(transfer).includes(value))) return { to };
  if (given.length || !card || other || !isPile(box, transfer.from)) return {};
  return { movers: copyKeys(box, view, transfer.from, card).slice(-1), to };
}

/** An argument may stand for several of the viewer's cards, as a meld does. Each is then a part. */
function meldOf(box, view, events) {
  const { from } = events.find(isTransfer) ?? {};
  if (!from || box.names.get(from)?.owner !== box.me) return [];
  const cards = new Set(events.filter((e) => isTransfer(e) && e.from === from).flatMap(cardsOf));
  const parts = [...cards].map((card) => ({ role: "argument", keys: copyKeys(box, view, from, card) }));
  return parts.length > 1 ? parts.filter(({ keys }) => keys.length) : [];
}

function optionFor(box, view, move, sources, foreseen, isRivalled) {
  const events = foreseen.events?.[move.text] ?? [];
  const words = move.args.map(({ value }, n) => `argument/${move.action}/${n}:${value}`);
  const named = words
    .map((word, n) => ({ role: "argument", word, keys: argumentKeys(box, view, move, n, sources) }))
    .filter(({ keys }) => keys.length);
  if (move.args.length && !named.length) named.push(...meldOf(box, view, events));
  // A move from one place to another is clicked in that order.
  const places = named.filter(({ keys }) => kindOf(keys[0]) === "place");
  places.forEach((part, n) => (part.after = places[n - 1]));
  const given = named.flatMap(({ keys }) => keys);
  // A piece may move on after a card is paid or a plain answer given, but it is not what is chosen.
  const isAside = isRivalled || view.prompt?.wanted;
  const { movers = [], to, trail } = isAside ? {} : journeyOf(box, view, move, events, given);
  // A move without arguments, such as a draw, is made by a click on the pile that it takes from.
  const pile = !move.args.length && foreseen.transfers?.[move.text]?.from;
  const taken = !movers.length && isShared(box, pile) ? [`zone:${pile}`] : movers;
  const route = move.args.find(({ sort, value }) => sort === "route" && box.routes.has(value));
  return {
    move,
    events,
    words,
    buttons: [`move:${move.text}`, `action:${move.action}`, ...words],
    parts: [
      ...named,
      { role: "mover", keys: taken },
      { role: "landing", keys: to && !given.includes(to) ? [to] : [] },
    ].filter(({ keys }) => keys.length),
    isDraw: Boolean(isPile(box, pile) && !view.zones[pile].cards.length),
    trail: route ? box.routes.get(route.value).places : trail,
    follows: foreseen.follows?.[move.text],
  };
}

/** An option for each move, and the zones that hold the cards on offer. */
export function optionsFor(box, view, moves, foreseen) {
  const offers = moves.flatMap(({ action, args, text }) => {
    const transfers = (foreseen.events?.[text] ?? []).filter(isTransfer);
    const cards = args.filter(({ sort }) => sort === "card");
    return cards.map(({ name, value }) => ({ parameter: `${action} ${name}`, value, transfers }));
  });
  const sources = new Map();
  for (const [parameter, alike] of grouped(offers, ({ parameter }) => parameter)) {
    sources.set(parameter, sourcesOf(box, view, alike));
  }
  const plain = moves.filter(({ args }) => !args.length);
  const isRivalled = (move) => plain.length > 1 && plain.includes(move);
  return {
    all: moves.map((move) => optionFor(box, view, move, sources, foreseen, isRivalled(move))),
    sources: new Set([...sources.values()].flat()),
  };
}

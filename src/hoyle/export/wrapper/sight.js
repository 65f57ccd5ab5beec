// The one place that decides what a viewer sees. The module and its tables give each part an
// audience, which has a bit for each seat and one for spectators.
import { Captions } from "./captions.js";
import { UsageError, quoted } from "./errors.js";
import { ASKED, CHANCE, OVER, WINNERS } from "./machine.js";
import { listed } from "./names.js";

/** The viewer who sees everything. It is no string, so no text from outside can name it. */
export const REFEREE = Symbol("referee");

export const SPECTATOR = 2 ** 30;

export class Sight {
  #tables;
  #names;
  #machine;
  #pieces;
  #captions;

  constructor(tables, names, machine) {
    this.#tables = tables;
    this.#names = names;
    this.#machine = machine;
    this.#captions = new Captions(tables, names, machine);
    this.#pieces = new Map(tables.variables.map(({ address, piece }) => [address, piece]));
  }

  indexOf(seat) {
    const { seats } = this.#tables;
    if (seats.includes(seat)) return seats.indexOf(seat);
    const known = `the seats are ${listed(seats)}`;
    throw new UsageError(`there is no seat ${quoted(seat)} in this game; ${known}`);
  }

  toMove({ state }) {
    return state[CHANCE] ? ["chance"] : this.#tables.seats.filter((_, n) => state[ASKED + n]);
  }

  result({ state }) {
    const { address, names } = this.#tables.result;
    return names[state[address]] ?? null;
  }

  resigned({ state }) {
    return this.#tables.seats.filter((_, n) => (state[this.#tables.resigned] >> n) & 1);
  }

  winners({ state }) {
    return this.#tables.seats.filter((_, n) => (state[WINNERS] >> n) & 1);
  }

  scores(position) {
    const scored = (seat, n) => [seat, this.#machine.score(position, n)];
    return Object.fromEntries(this.#tables.seats.map(scored));
  }

  /** Whether a viewer sees a zone or a variable now. */
  shows(state, { audience, viewers }, viewer) {
    return this.#eyes(viewer)(audience | (viewers === null ? 0 : state[viewers]));
  }

  /** Whether a viewer sees the card at a position of a zone, counted from 0. */
  inSight(state, zone, position, viewer) {
    if (viewer === REFEREE) return true;
    const isTop = zone.order && position === state[zone.address] - 1;
    const seen =
      this.shows(state, zone, viewer) || (isTop && this.#eyes(viewer)(zone.order.top_audience));
    return seen && isFaceUp(state, zone, position);
  }

  /** The number of each card in a zone, with 0 for those that the viewer does not see. */
  cardsInSight(state, zone, viewer) {
    const { address, order } = zone;
    return (order ? this.#entries(state, zone) : this.#numbers(state, address)).map((card, n) =>
      this.inSight(state, zone, n, viewer) ? card : 0,
    );
  }

  view(position, viewer) {
    const { state } = position;
    const sees = this.#eyes(viewer);
    const shows = (part) => this.shows(state, part, viewer);
    const groups = new Map([[null, []]]);
    for (const variable of this.#tables.variables) {
      const { name, address, sort, piece } = variable;
      if (!groups.has(piece)) groups.set(piece, []);
      if (shows(variable)) groups.get(piece).push([name, this.#names.value(sort, state[address])]);
    }
    const [[, vars], ...pieces] = [...groups].map(([key, all]) => [key, Object.fromEntries(all)]);
    const zones = this.#tables.zones.map((zone) => {
      const contents = zone.order
        ? this.#listed(state, zone, viewer, shows)
        : { cards: shows(zone) ? this.#cards(state, zone.address) : [] };
      return [zone.name, { count: state[zone.address], ...contents }];
    });
    return {
      seat: viewer === REFEREE ? "referee" : viewer,
      to_move: this.toMove(position),
      over: state[OVER] !== 0,
      result: this.result(position),
      winners: this.winners(position),
      resigned: this.resigned(position),
      // A score can count hidden cards, so none is shown before the end.
      scores: state[OVER] ? this.scores(position) : null,
      prompt: this.#prompt(position, viewer),
      zones: Object.fromEntries(zones),
      pieces: Object.fromEntries(pieces),
      vars,
      ...this.#captions.figures(position, sees),
    };
  }

  /** The records of which a viewer sees anything. */
  seen(log, viewer) {
    const sees = this.#eyes(viewer);
    return log.filter(([type, audience]) => sees(audience) || this.#tables.events[type].veiled);
  }

  /** The events that a viewer sees, of which only those from `since` on are put into words. */
  events(log, viewer, since = 0) {
    const sees = this.#eyes(viewer);
    return this.seen(log, viewer)
      .slice(since)
      .map(([type, audience, ...numbers]) => {
        return this.#tell(this.#tables.events[type], audience, numbers, !sees(audience));
      });
  }

  #inStory(story, audience, [source], veiled) {
    if (veiled || story !== "if_private_news") {
      return story === "always" || (story === "if_seen" && !veiled);
    }
    const before = this.#tables.zones.find(({ address }) => address === source).audience;
    return !(audience & SPECTATOR) && (audience & ~before) !== 0;
  }

  #eyes(viewer) {
    if (viewer === REFEREE) return () => true;
    const bit = viewer === null ? SPECTATOR : 1 << this.indexOf(viewer);
    return (audience) => (audience & bit) !== 0;
  }

  /** The number of each card in a zone, once for each copy. */
  #numbers(state, zone) {
    return this.#tables.cards.flatMap((_, n) => Array(state[zone + n + 1]).fill(n + 1));
  }

  #entries(state, { address, order }) {
    return [...state.subarray(order.cards, order.cards + state[address])];
  }

  #faces(cards) {
    return cards.map((card) => structuredClone(this.#tables.cards[card - 1]));
  }

  #cards(state, zone) {
    return this.#faces(this.#numbers(state, zone));
  }

  /** A zone that keeps a list of its cards, with what is seen of the copy at each position. */
  #listed(state, zone, viewer, shows) {
    const { order, address } = zone;
    const held = this.#entries(state, zone);
    const inSight = (n) => this.inSight(state, zone, n, viewer);
    const variables = order.variables.filter(shows);
    const copies = held.map((card, n) => ({
      card: this.#names.value("thing", inSight(n) ? card : 0),
      face_up: isFaceUp(state, zone, n),
      vars: Object.fromEntries(
        variables.map((v) => [v.name, this.#names.value(v.sort, state[v.address + n])]),
      ),
    }));
    const cards = held.filter((card, n) => card && inSight(n));
    if (shows(zone) && held.every((card, n) => card || inSight(n))) {
      // These cards are known to be there, though chance has yet to say where.
      const unplaced = this.#numbers(state, address);
      for (const card of held.filter(Boolean)) unplaced.splice(unplaced.indexOf(card), 1);
      cards.unshift(...unplaced);
    }
    return { cards: this.#faces(order.ordered ? cards : cards.sort((a, b) => a - b)), copies };
  }

  #prompt(position, viewer) {
    const { state } = position;
    if (typeof viewer !== "string" || state[CHANCE]) return null;
    const seat = this.indexOf(viewer);
    const index = state[ASKED + seat] - 1;
    if (index < 0) return null;
    const { pile } = this.#tables.decisions[index];
    const picked = pile === null ? [] : this.#cards(state, pile);
    return this.#captions.prompt(position, seat, index, picked);
  }

  #tell({ kind, rule, fields, listing, story, ...sentences }, audience, numbers, veiled) {
    let sentence = veiled ? sentences.veiled : sentences.sentence;
    const names = this.#names;
    const details = [];
    const phrases = fields.map(({ name, sort, secret }, n) => {
      if (veiled && secret) return null;
      details.push([name, names.value(sort, numbers[n])]);
      const piece = sort === "variable" && this.#pieces.get(numbers[n]);
      if (piece) details.push(["piece", piece]);
      return names.phrase(sort, numbers[n]);
    });
    if (listing && !(veiled && listing.secret)) {
      let items = numbers.slice(fields.length);
      if (kind === "end" && items.at(-1) < 0) {
        // A referee's reason follows the winners, as negated letters.
        const reason = String.fromCodePoint(...items.filter((n) => n < 0).map((n) => -n));
        sentence = {
          ...sentence,
          fills: [...sentence.fills, ["reason", { term: [reason, reason] }]],
        };
        items = items.filter((n) => n > 0);
      }
      details.push([listing.name, items.map((item) => names.value(listing.sort, item))]);
      phrases.push(names.language.listed(items.map((item) => names.phrase(listing.sort, item))));
    }
    const said = names.language.tell(sentence, phrases);
    const event = { kind, rule, ...said, story: this.#inStory(story, audience, numbers, veiled) };
    if (kind === "say") return event;
    if (kind !== "move") return { ...event, ...Object.fromEntries(details) };
    const [[, seat], ...args] = details;
    return { ...event, seat, action: rule, args: Object.fromEntries(args) };
  }
}

function isFaceUp(state, { order }, position) {
  return !order?.face_down || !state[order.face_down + position];
}

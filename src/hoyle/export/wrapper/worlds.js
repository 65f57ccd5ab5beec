// Determinization: deals whole states, called worlds, that agree with what one seat has seen.
//
// A world starts at an earlier position, the anchor. There each card and variable that the seat did
// not know is guessed, and each slot of the flow that may hold a secret is cleared. The moves since
// then are played again with guesses for their unseen parts, which fills those slots anew. A world
// is kept if that shows the seat the same events, and leaves it the same moves.
import { HoyleError } from "./errors.js";
import { ASKED, CHANCE } from "./machine.js";
import { Knowledge, dealFor, remove } from "./tracking.js";

/** The most steps that are played again, and the most from the start where only cards are hidden. */
const WINDOW = 200;
const SHORT_WINDOW = 24;
/** The work, in moves tried, after which an anchor that gives no further world is given up. */
const EFFORT = 800;
const EFFORT_OF_A_DEAL = 20;

export class Worlds {
  #tables;
  #machine;
  #sight;
  #seat;
  #steps;
  #seen;
  #moves;
  #effort;

  constructor({ tables, sight }, machine, steps, seat) {
    [this.#tables, this.#machine, this.#sight, this.#seat] = [tables, machine, sight, seat];
    // Until chance first falls, every game is alike, and so nothing is secret.
    const [[first, ...later], opening] = [steps, machine.start(0n, false)];
    const rest = { ...first, log: first.log.slice(opening.log.length) };
    this.#steps = first.arranged ? steps : [{ ...opening, log: [], opening: true }, rest, ...later];
    this.#seen = this.#steps.map(({ log }) =>
      log.flatMap((record) => this.#observed(record) ?? []),
    );
    this.#moves = this.#legal(steps.at(-1).state);
  }

  get eventsSeen() {
    return this.#seen.reduce((count, events) => count + events.length, 0);
  }

  /** Up to `count` worlds. A worse anchor is used only if the better ones give too few. */
  deal(count, random) {
    const worlds = [];
    for (const anchor of this.#anchors()) {
      const [known, events] = [this.#known(anchor), this.#seen.slice(anchor + 1).flat()];
      const { opening, state } = this.#steps[anchor];
      for (this.#effort = EFFORT; worlds.length < count && this.#effort > 0;) {
        this.#effort -= EFFORT_OF_A_DEAL + events.length / 2;
        const { lists, moved } = dealFor(events, known.lists, known.unknown, random);
        const start = opening ? state : this.#guessed(known, lists, random);
        const world = orNull(() => this.#replayed(start, events, moved, random));
        if (!world) continue;
        worlds.push(world);
        this.#effort = Math.min(this.#effort + EFFORT / 2, EFFORT);
      }
      if (2 * worlds.length >= count) break;
    }
    return worlds;
  }

  /** The bits of each seat's team, where teams are dealt. */
  teamsIn(state) {
    const { decisions, options, seats } = this.#tables;
    const read = () => this.#machine.read({ state }, 1 + decisions.length + options.length);
    return orNull(read) ?? seats.map((_, seat) => 1 << seat);
  }

  /** The steps to try as the anchor, best first. */
  #anchors() {
    const { variables, secrets, search } = this.#tables;
    const [steps, last] = [this.#steps, this.#steps.length - 1];
    const first = Math.max(
      last - WINDOW,
      steps.findLastIndex(({ arranged }) => arranged),
      0,
    );
    const recent = Array.from({ length: last - first + 1 }, (_, n) => last - n);
    const paused = recent.filter((n) => steps[n].opening || !steps[n].state[CHANCE]);
    const secret = search.secret_decisions[this.#seat];
    const isClear = (n) => !this.#asked(steps[n].state).some((each) => secret.includes(each));
    const turn = (n) => steps[n].state[search.turn];
    // The opening holds no secret at all, and only play from there sets hidden variables as the
    // rules would. But the longer the game, the fewer guesses fit.
    const reach = variables.some(({ audience }) => !this.#sees(audience)) ? WINDOW : SHORT_WINDOW;
    const anchors = [
      secrets && steps[first].opening && last <= reach ? first : -1,
      paused.find((n) => steps[n].opening || isClear(n)),
      paused.findLast((n) => turn(n) === turn(last)),
      last,
    ];
    return new Set(anchors.filter((n) => n >= 0));
  }

  /** All that the seat knew after a step. Nothing else reads what a real state holds in secret. */
  #known(anchor) {
    const { zones, variables, cards, search, masks } = this.#tables;
    const [real, viewer] = [this.#steps[anchor].state, this.#tables.seats[this.#seat]];
    const knowledge = new Knowledge(zones, this.#steps[0].state);
    for (const event of this.#seen.slice(1, anchor + 1).flat()) knowledge.note(event);

    // How many there are of each card is no secret.
    const copies = (card) => zones.reduce((sum, { address }) => sum + real[address + card], 0);
    const unknown = cards.flatMap((_, n) => Array(copies(n + 1)).fill(n + 1));
    const inSight = zones.map((zone) => this.#sight.cardsInSight(real, zone, viewer));
    for (const card of inSight.flat()) remove(unknown, card);
    const lists = zones.map(({ address }, n) => {
      const list = knowledge.listOf(address, inSight[n]);
      return [
        address,
        list.map((card, at) => inSight[n][at] || (remove(unknown, card) ? card : 0)),
      ];
    });

    const live = this.#asked(real).reduce((bits, n) => bits | BigInt(search.live[n]), 0n);
    const kept = [...(live & ~BigInt(search.hidden[this.#seat])).toString(2)].reverse();
    const state = real.map((value, slot) =>
      slot < search.frames || kept[slot] === "1" ? value : 0,
    );
    for (const slot of masks.in_prompt[real[ASKED + this.#seat] - 1] ?? [])
      state[slot] = real[slot];
    const ofCopies = zones.flatMap(({ address, order }) =>
      (order?.variables ?? []).flatMap((variable) =>
        Array.from({ length: real[address] }, (_, n) => ({
          ...variable,
          address: variable.address + n,
        })),
      ),
    );
    return {
      state,
      lists: new Map(lists),
      unknown,
      zones: zones.filter((_, n) => inSight[n].includes(0)),
      variables: [...variables, ...ofCopies].filter(
        (each) => !this.#sight.shows(real, each, viewer),
      ),
    };
  }

  /** The known state, with every hidden zone and variable written over. */
  #guessed(known, lists, random) {
    const state = known.state.slice();
    for (const { address, order } of known.zones) {
      state.fill(0, address + 1, address + 1 + this.#tables.cards.length);
      for (const [n, card] of lists.get(address).entries()) {
        state[address + card]++;
        if (order) state[order.cards + n] = card;
        if (order?.labels) state[order.labels + n] = n + 1;
      }
    }
    for (const { address, guesses } of known.variables) {
      const { values, start, stop } = guesses;
      state[address] = values ? random.choice(values) : start + random.below(stop - start);
    }
    return state;
  }

  /** Plays until the events are all seen again, or gives `null`. `moved` has the cards of each. */
  #replayed(start, events, moved, random) {
    let [state, at] = [start, 0];
    while (state[CHANCE] || at < events.length) {
      const from = { state };
      const seat = this.#tables.seats.indexOf(this.#tables.names.thing[events[at]?.seat]?.[0]);
      let tries;
      if (state[CHANCE]) {
        const outcomes = random.shuffled(this.#machine.outcomes(from)).map((n) => [0, n]);
        const isRoll = this.#tables.chances[state[CHANCE] - 1].action === "roll";
        tries = byHints(outcomes, isRoll ? [events[at]?.rolled] : (moved[at] ?? []));
      } else if (events[at].kind === "move" && state[ASKED + seat]) {
        const fitting = this.#machine
          .legal(from, seat)
          .filter((move) => this.#fits(move, events[at]));
        tries = byHints(random.shuffled(fitting), fitting.length > 1 ? moved.slice(at).flat() : []);
      } else return null;

      const matches = (move) => {
        if (this.#effort-- <= 0) return false;
        const next = state[CHANCE]
          ? this.#machine.fall(from, move[1])
          : this.#machine.play(from, seat, move, false);
        const seen = next.log.flatMap((record) => this.#observed(record) ?? []);
        if (seen.some(({ key }, n) => key !== events[at + n]?.key)) return false;
        [state, at] = [next.state, at + seen.length];
        return true;
      };
      if (!tries.some(matches)) return null;
    }
    return state[ASKED + this.#seat] && this.#legal(state) === this.#moves ? state : null;
  }

  /** Whether a move has an event's action, and the arguments that were seen. */
  #fits([option, ...numbers], { rule, values: [, ...seen] }) {
    const fits = (value, n) => value === null || value === numbers[n];
    return this.#tables.options[option].action === rule && seen.every(fits);
  }

  /** What the seat sees of an event, if anything. `cards` has 0 for each that moves unseen. */
  #observed([type, audience, ...numbers]) {
    const { kind, rule, fields, listing, veiled } = this.#tables.events[type];
    const whole = this.#sees(audience);
    if (!whole && !veiled) return null;
    const values = fields.map(({ secret }, n) => (whole || !secret ? numbers[n] : null));
    const listed = whole || !listing?.secret ? numbers.slice(fields.length) : [];
    const event = { kind, rule, values, key: `${kind} ${rule} ${values} ${listed}`, cards: [] };
    const named = Object.fromEntries(fields.map(({ name }, n) => [name, values[n]]));
    if (kind === "move") return { ...event, seat: values[0] };
    if (kind === "roll") return { ...event, rolled: values[0] };
    if (kind === "card") return { ...named, ...event, cards: [named.card ?? 0] };
    if (kind === "cards")
      return { ...named, ...event, cards: whole ? listed : Array(named.count).fill(0) };
    if (!["show", "flip", "shuffle"].includes(kind)) return event;
    return { ...named, ...event, cards: [named.card, ...listed].filter(Boolean) };
  }

  #sees(audience) {
    return (audience >> this.#seat) & 1;
  }

  /** The decisions that seats owe. */
  #asked(state) {
    return this.#tables.seats.map((_, seat) => state[ASKED + seat] - 1).filter((n) => n >= 0);
  }

  #legal(state) {
    const { options } = this.#tables;
    const exact = (move) => move.slice(0, 1 + options[move[0]].picks.length);
    return this.#machine.legal({ state }, this.#seat).map(exact).join(" ");
  }
}

/** Moves in the order in which one of their arguments comes among the hints, and then the rest. */
function byHints(moves, hints) {
  const place = ([, ...numbers]) =>
    hints.findIndex((hint) => numbers.includes(hint)) + 1 || hints.length + 1;
  return moves
    .map((move) => [place(move), move])
    .sort(([a], [b]) => a - b)
    .map(([, move]) => move);
}

/** A guess may be a position in which the rules go wrong. */
function orNull(action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof HoyleError) return null;
    throw error;
  }
}

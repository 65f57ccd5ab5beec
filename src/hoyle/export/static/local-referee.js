// Does for an exported page what the server does for a table: answers its routes, and plays the bots.
//
// All the people share one screen, which shows one `seat` at a time. When another of them is to
// move, the state says who is `next`. If the game has secrets, it then waits to be passed on.

import { HoyleError, IllegalMove, PlayFault, SaveError, load } from "../index.js";
import { Bots, BUDGETS } from "./local-bots.js";
import { previews } from "./local-previews.js";
import { Narrator, personalise } from "./local-story.js";

const RECENT = 400; // Events of a long game that are told at a time.

/**
 * Opens a game from its `save`, or begins it. `read` gives a promise of a file's bytes, and
 * `publish` is given each state, with the record that is to be kept whenever that has changed.
 */
export async function open({ players, free, save, pause }, read, publish) {
  const json = async (name) => JSON.parse(new TextDecoder().decode(await read(name)));
  const [page, seats] = [await json("page.json"), players.map(({ seat }) => seat)];
  const index = page.seatings.findIndex(
    (each) => JSON.stringify(each.seats) === JSON.stringify(seats),
  );
  if (index < 0 || players.some(({ bot }) => bot && !Object.hasOwn(BUDGETS, bot))) {
    throw new Refused({ error: "no_table" });
  }
  const file = `seating-${index + 1}.json`;
  const tables = await json(file);
  personalise(tables, page.seatings[index].personal, players);
  const reworded = async (name) =>
    name === file ? new TextEncoder().encode(JSON.stringify(tables)) : read(name);
  const rules = await load({ read: reworded, lazy: true });
  await rules.prepare(seats);
  const table = {
    watch: null,
    players,
    variants: page.variants.map(({ title }) => title),
    components: rules.components(seats),
    rulebook: `rulebook-${index + 1}.html`,
  };
  const game = save ? rules.restore(save) : rules.newGame({ players: seats });
  return new Referee(playable(game), table, new Narrator(tables), {
    secrets: tables.secrets,
    free,
    pause,
    publish,
  });
}

/** The game, unless a rule goes wrong in listing its moves. */
function playable(game) {
  for (const seat of game.toMove) game.legalMoves(seat);
  return game;
}

class Refused {
  constructor(body) {
    this.body = body;
  }
}

/** The body of the reply that a server would give for an error. */
export function refusalFor(error) {
  if (error instanceof Refused) return error.body;
  if (error instanceof IllegalMove) return { error: "illegal_move", ...error.toJSON() };
  if (error instanceof SaveError) return { error: "other_rules" };
  if (!(error instanceof PlayFault)) return { error: "failed", message: error.message };
  // A fault's own message can name a hidden card.
  const [{ file, line, column }] = error.problems;
  return {
    error: "fault",
    message: `A rule went wrong at ${file}:${line}:${column}. Nothing has changed.`,
  };
}

class Referee {
  #game;
  #table;
  #narrator;
  #options;
  #bots = new Bots();
  #people;
  #seat = null;
  #version = 0;
  /** The version since which the seat's question has stood, and its moves as text. */
  #asked = { version: 0, moves: "" };
  /** The seat that made the latest move, and the person who last did. */
  #mover = null;
  #lastPerson = null;
  #timer;

  constructor(game, table, narrator, options) {
    [this.#game, this.#table, this.#narrator, this.#options] = [game, table, narrator, options];
    this.#people = table.players.filter(({ bot }) => !bot).map(({ seat }) => seat);
    if (this.#people.length === 1 || !options.secrets || game.over) {
      this.#seat = this.#next() ?? this.#people[0] ?? null;
    }
  }

  /** The reply of one of the table's routes. `follow` and `pass` are the page's own. */
  answer(route, { version, move, before, to }) {
    const [game, seat] = [this.#game, this.#seat];
    const stale = () => new Refused({ error: "stale" });
    switch (route) {
      case "table":
        return { ...this.#table, seat };
      case "table/follow":
        return this.#changed(null);
      case "table/pass":
        // It is whoever the curtain named, though a bot may since have made another person `next`.
        this.#seat = to;
        return this.#changed(null);
      case "table/history":
        return this.#told(Number(before));
      case "table/previews":
        return { version: this.#version, ...previews(game, seat) };
      case "table/why-not":
        return { move: game.parseMove(move, seat) };
      case "table/hint":
        if (!game.toMove.includes(seat)) throw stale();
        return { version: this.#version, move: this.#bots.choose(game, seat, "search") };
      case "table/moves":
        if (version < this.#asked.version) throw stale();
        return this.#play(move, seat);
      case "table/resign":
        game.resign(seat);
        return this.#changed(game.lastEvents(seat));
      case "table/take-back":
        if (version !== this.#version || !this.#canTakeBack()) throw stale();
        game.takeBack(this.#taker(), { freely: this.#options.free });
        this.#seat = this.#taker();
        return this.#changed(null);
    }
    throw new HoyleError(`a page with no server has no route ${route}`);
  }

  #play(move, seat) {
    const game = this.#game.copy();
    game.play(move, seat);
    this.#game = playable(game);
    this.#mover = seat;
    if (seat === this.#seat) [this.#lastPerson, this.#asked.moves] = [seat, ""];
    return this.#changed(this.#game.lastEvents(this.#seat));
  }

  /** Publishes what the seat saw of a change, or with no events the whole game. */
  #changed(events) {
    const game = this.#game;
    this.#version += 1;
    this.#publish(events, null, { save: game.dumps(), over: game.over });
    if (!this.#options.secrets && this.#next()) {
      this.#seat = this.#next();
      this.#publish(null);
    }
    this.#wakeBots();
    return { version: this.#version };
  }

  #publish(events, trouble = null, record = null) {
    const [game, seat, { secrets, publish }] = [this.#game, this.#seat, this.#options];
    const moves = seat === null ? [] : game.legalMoves(seat);
    const texts = JSON.stringify([seat, ...moves.map(({ text }) => text)]);
    if (texts !== this.#asked.moves) this.#asked = { version: this.#version, moves: texts };
    const state = {
      version: this.#version,
      trouble,
      seat,
      next: secrets ? this.#next() : null,
      view: game.view(seat),
      moves,
      can_take_back: this.#canTakeBack(),
      whole: events === null,
      ...(events ? { events, story: this.#narrator.narrate(events) } : this.#told()),
    };
    publish(state, record);
  }

  /** The latest of the seat's events before an index, from the start of a move. */
  #told(before = Infinity) {
    const all = this.#game.history(this.#seat).slice(0, before);
    const start = Math.max(
      0,
      all.findLastIndex(({ kind }, n) => kind === "move" && n < all.length - RECENT),
    );
    const events = all.slice(start);
    return { events, story: this.#narrator.narrate(events), earlier: start || null };
  }

  #next() {
    const { toMove } = this.#game;
    return toMove.includes(this.#seat)
      ? null
      : (toMove.find((seat) => this.#people.includes(seat)) ?? null);
  }

  /** Without secrets the screen has gone on to the next person by itself, so it can also go back. */
  #taker() {
    return this.#options.secrets ? this.#seat : (this.#lastPerson ?? this.#seat);
  }

  #canTakeBack() {
    const [game, seat] = [this.#game, this.#taker()];
    return seat !== null && !game.over && game.canTakeBack(seat, { freely: this.#options.free });
  }

  #wakeBots() {
    clearTimeout(this.#timer);
    const { seat, bot } =
      this.#table.players.find((p) => p.bot && this.#game.toMove.includes(p.seat)) ?? {};
    if (!bot) return;
    // A choice of several cards is one move to the eye, so only its first card waits.
    const due = performance.now() + (seat === this.#mover ? 0 : this.#options.pause);
    this.#later(0, () => {
      const move = this.#bots.choose(this.#game, seat, bot);
      this.#later(due - performance.now(), () => this.#play(move, seat));
    });
  }

  #later(milliseconds, step) {
    this.#timer = setTimeout(() => {
      try {
        step();
      } catch (error) {
        this.#publish([], refusalFor(error).message);
      }
    }, milliseconds);
  }
}

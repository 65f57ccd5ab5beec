// One game. It is a chain of steps, each a position with the move and the events that led to it.
// A step is `arranged` if it comes of a snapshot or a ruling, and not of a move or the set-up.
// The calls are described in index.d.ts.
import { IllegalMove, UsageError, optionsOf } from "./errors.js";
import { OVER } from "./machine.js";
import { BY_CHANCE } from "./moves.js";
import { listed } from "./names.js";
import { attempt, discloses } from "./previews.js";
import { Random, bits } from "./random.js";
import { ending, resignation, ruled } from "./rulings.js";
import { dumps } from "./saves.js";
import { search } from "./search.js";
import { REFEREE } from "./sight.js";
import { snapshotOf } from "./snapshots.js";
import { Worlds } from "./worlds.js";

const PLAYOUTS = 1000;
const MOST_PLAYOUTS = 10 ** 9;

export class Game {
  #seating;
  #origin;
  #step;

  /** `origin` is the generator's first state, and whether chance is "auto" or "manual". */
  constructor(seating, origin, step) {
    this.#seating = seating;
    this.#origin = origin;
    this.#step = step;
  }

  /** A new game, played up to its first decision. */
  static begin(seating, origin, choose) {
    const position = seating.machine.start(origin.generator, origin.chance === "auto", choose);
    return new Game(seating, origin, { ...position, before: null, number: 0 });
  }

  /** A game with no past, at the position of a snapshot. */
  static at({ seating, chance, position }) {
    const step = { ...position, log: [], fallen: [], before: null, arranged: true };
    return new Game(seating, { generator: position.generator, chance }, step);
  }

  /** A game with no past that a seat which is to move cannot tell from this one, if one is found. */
  static guessed(game, seat) {
    const seating = game.#seating;
    const worlds = new Worlds(
      seating,
      seating.searcher().machine,
      game.#steps(),
      game.#mover(seat),
    );
    const [state] = worlds.deal(1, new Random(0n));
    const position = { state, generator: 0n, number: 0 };
    return state && Game.at({ seating, chance: "auto", position });
  }

  /** Plays a saved move again, with `choose` to say how chance fell. */
  static repeat(game, move, seat, choose) {
    game.#advance(move, seat, choose);
  }

  /** The same for a saved step that holds `resign` or `end`. */
  static repeatRuling(game, saved, choose) {
    const [seating, step] = [game.#seating, game.#step];
    if ("resign" in saved) game.#rule(resignation(seating, step, saved.resign), choose);
    else game.#rule(ending(seating, step, saved.end?.winners, saved.end?.reason), choose);
  }

  /** Keeps the position by name that Python has saved with a step, for a later version to open. */
  static keepPosition(game, { position, moves_made }) {
    game.#step = { ...game.#step, named: { position, moves_made } };
  }

  /** Has chance go on from another state of the generator than the one that the step `left`. */
  static reseed(game, generator) {
    game.#step = { left: game.#step.generator, ...game.#step, generator };
    return game;
  }

  get seats() {
    return [...this.#seating.tables.seats];
  }

  get toMove() {
    return this.#seating.sight.toMove(this.#step);
  }

  get over() {
    return this.#step.state[OVER] !== 0;
  }

  get result() {
    return this.#seating.sight.result(this.#step);
  }

  get winners() {
    return this.#seating.sight.winners(this.#step);
  }

  get scores() {
    return this.#seating.sight.scores(this.#step);
  }

  get resigned() {
    return this.#seating.sight.resigned(this.#step);
  }

  get movesMade() {
    return this.#step.number;
  }

  legalMoves(seat) {
    const mover = this.#mover(seat);
    if (mover === null) return [];
    return this.#seating.moves.offers(this.#step, mover).map(({ move }) => move);
  }

  parseMove(move, seat) {
    return this.#find(move, seat).move;
  }

  whyNot(move, seat) {
    try {
      this.#find(move, seat);
      return null;
    } catch (error) {
      if (error instanceof IllegalMove) return error;
      throw error;
    }
  }

  play(move, seat) {
    const { mover } = this.#advance(move, seat);
    return this.lastEvents(mover === BY_CHANCE ? REFEREE : this.seats[mover]);
  }

  resign(seat) {
    this.#rule(resignation(this.#seating, this.#step, seat));
    return this.lastEvents(seat);
  }

  end(winners, reason = "") {
    this.#rule(ending(this.#seating, this.#step, winners, reason));
    return this.lastEvents();
  }

  preview(move, seat) {
    const { mover, candidate } = this.#find(move, seat);
    if (mover === BY_CHANCE) return this.copy().play(move, seat);
    const viewer = this.seats[mover];
    const { log } = attempt(this.#seating, this.#step, mover, candidate, viewer);
    return this.#seating.sight.events(log, viewer);
  }

  view(viewer = null) {
    return this.#seating.sight.view(this.#step, viewer);
  }

  history(viewer = null, options) {
    const { since = 0 } = optionsOf("history", options, "since");
    if (!Number.isInteger(since)) throw new UsageError("`since` is a number of events");
    const log = this.#steps().flatMap((step) => step.log);
    return this.#seating.sight.events(log, viewer, since);
  }

  lastEvents(viewer = null) {
    return this.#seating.sight.events(this.#step.log, viewer);
  }

  suggest(seat, options) {
    const { playouts = PLAYOUTS, seed } = optionsOf("suggest", options, "playouts", "seed");
    if (!Number.isInteger(playouts) || playouts < 1 || playouts > MOST_PLAYOUTS) {
      throw new UsageError(`playouts is a whole number from 1 to ${MOST_PLAYOUTS}`);
    }
    const [seating, mover] = [this.#seating, this.#mover(seat)];
    if (mover === null) {
      throw new UsageError(this.over ? "the game is over" : `${seat} is not to move`);
    }
    if (mover === BY_CHANCE) throw new UsageError("chance is to move, and it has no best move");
    const offers = seating.moves.offers(this.#step, mover);
    return search(seating, this.#steps(), mover, offers, playouts, bits(seed ?? 0)).move;
  }

  copy(options) {
    const { seed } = optionsOf("copy", options, "seed");
    const copy = new Game(this.#seating, this.#origin, this.#step);
    return seed == null ? copy : Game.reseed(copy, this.#seating.machine.generatorFor(bits(seed)));
  }

  undo() {
    const { before, move } = this.#step;
    if (!before) throw new UsageError("there is no move to undo");
    this.#step = before;
    return structuredClone(move);
  }

  canTakeBack(seat, options) {
    return this.#toTakeBack(seat, optionsOf("canTakeBack", options, "freely")) !== null;
  }

  takeBack(seat, options) {
    const step = this.#toTakeBack(seat, optionsOf("takeBack", options, "freely"));
    const { language } = this.#seating.names;
    if (!step) throw new IllegalMove("take_back", language.say("hoyle.refusal.no_take_back"));
    this.#step = step;
    return this.undo();
  }

  snapshot() {
    return snapshotOf(this.#seating, this.#origin.chance, this.#step);
  }

  dumps() {
    return dumps(this.#seating, this.#origin, this.#steps());
  }

  /** The index of the seat that is meant, or `null` if it is not to move. */
  #mover(seat) {
    const { toMove, seats } = this;
    if (seat == null && toMove.length > 1) {
      throw new UsageError(`${listed(toMove)} are to move, so say which seat`);
    }
    const name = seat ?? toMove[0];
    if (name === undefined) return null;
    const byChance = name === "chance" && !seats.includes(name);
    const index = byChance ? BY_CHANCE : this.#seating.sight.indexOf(name);
    return toMove.includes(name) ? index : null;
  }

  /** The step of the move that a seat may take back, or `null`. */
  #toTakeBack(seat, { freely }) {
    const index = this.#seating.sight.indexOf(seat);
    let step = this.#step;
    while (freely && step.before && !step.arranged && step.mover !== index) step = step.before;
    if (step.mover !== index) return null;
    return freely || (step.fallen.length === 0 && !discloses(this.#seating, step)) ? step : null;
  }

  #find(move, seat) {
    const text = move?.text ?? move;
    if (typeof text !== "string")
      throw new UsageError("a move is one of legalMoves(), or its text");
    const { names } = this.#seating;
    const refusal = (rule, name, values) =>
      new IllegalMove(rule, names.language.say(`hoyle.refusal.${name}`, values));
    if (move.seat && seat != null && seat !== move.seat) {
      throw refusal("not_to_move", "not_yours", { seat: names.seat(move.seat) });
    }
    const mover = this.#mover(move.seat ?? seat);
    if (mover !== null) return { mover, ...this.#seating.moves.find(this.#step, mover, text) };
    if (this.over) throw refusal("game_over", "game_over");
    const seats = names.language.listed(this.toMove.map((name) => names.seat(name)));
    throw refusal("not_to_move", "not_to_move", { seats });
  }

  #advance(given, seat, choose) {
    const { mover, move, candidate } = this.#find(given, seat);
    const { machine } = this.#seating;
    const before = this.#step;
    const position =
      mover === BY_CHANCE
        ? machine.fall(before, candidate[1])
        : machine.play(before, mover, candidate, this.#origin.chance === "auto", choose);
    this.#step = { ...position, before, number: before.number + 1, mover, move, candidate };
    return this.#step;
  }

  #rule(ruling, choose) {
    const [before, { move, saved }] = [this.#step, ruling];
    const settle = this.#origin.chance === "auto";
    const position = ruled(this.#seating.machine, before, ruling, settle, choose);
    this.#step = { ...position, before, number: before.number + 1, move, saved, arranged: true };
  }

  #steps() {
    const steps = [];
    for (let step = this.#step; step; step = step.before) steps.push(step);
    return steps.reverse();
  }
}

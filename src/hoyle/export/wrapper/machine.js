// Calls one WebAssembly module, which holds all the rules. Everything here is integers.
// A position is `{ state, generator }`. None is ever changed, so all games share one instance.
import { HoyleError, PlayFault } from "./errors.js";

// The slots that open every state.
export const OVER = 0;
export const WINNERS = 1;
export const CHANCE = 3;
export const ASKED = 4;

/** Stands for an argument that is left open. */
const OPEN = -(2 ** 31);

export class Machine {
  #wasm;
  #faults;

  constructor(instance, faults) {
    this.#wasm = instance.exports;
    this.#faults = faults;
  }

  /** The generator's state for a seed. */
  generatorFor(seed, index = 0) {
    this.#wasm.seed(seed, BigInt(index));
    return BigInt.asUintN(64, this.#wasm.generator.value);
  }

  /** Each legal move of a seat: the index of its option, and then its arguments. */
  legal(position, seat) {
    this.#enter(position);
    const words = this.#output("legal", seat);
    const size = this.#wasm.move_size.value;
    return Array.from({ length: words.length / size }, (_, n) => words.slice(n * size, ++n * size));
  }

  /** How the chance that is due can fall. Each has equal odds, and one may come twice. */
  outcomes(position) {
    this.#enter(position);
    return this.#output("outcomes");
  }

  score(position, seat) {
    this.#enter(position);
    return this.#call("score", seat);
  }

  /** The values of a reading: the figures, a decision's question or an option's label. */
  read(position, reading, numbers = []) {
    this.#enter(position);
    this.#propose([reading, ...numbers]);
    return this.#output("read");
  }

  /** A refusal's index, a pick with nothing to offer or -1, and values. Empty if none objects. */
  objection(position, seat, wanted) {
    this.#enter(position);
    this.#propose(wanted.map((value) => value ?? OPEN));
    return this.#output("why_not", seat);
  }

  /** The `log` of a move up to any chance or fault, and whether it is `whole`, with no fault. */
  attempt(position, seat, candidate) {
    // A fault gives no length, so the log then ends at the first record that was never closed.
    const heap = () => this.#words(this.#wasm.heap.value);
    heap().fill(0);
    try {
      return { log: this.play(position, seat, candidate, false).log, whole: true };
    } catch (error) {
      if (!(error instanceof HoyleError)) throw error;
      return { log: records(heap()), whole: false };
    }
  }

  // These four give the next position, with the `log` of events and the chance that has `fallen`.
  // With `settle`, chance falls for as long as it is due, and `choose` may overrule it.

  start(generator, settle, choose) {
    this.#wasm.generator.value = generator;
    return this.#leave(this.#output("start"), settle, choose);
  }

  play(position, seat, candidate, settle, choose) {
    this.#enter(position);
    this.#propose(candidate);
    return this.#leave(this.#output("play", seat), settle, choose);
  }

  rule(position, entry, argument, settle, choose) {
    this.#enter(position);
    return this.#leave(this.#output("referee", entry, argument), settle, choose);
  }

  fall(position, outcome) {
    this.#enter(position);
    return this.#leave(this.#output("fall", outcome, 1), false);
  }

  #enter({ state, generator = 0n }) {
    this.#state().set(state);
    this.#wasm.generator.value = generator;
  }

  #propose(move) {
    this.#words(this.#wasm.move.value, move.length).set(move);
  }

  #leave(output, settle, choose) {
    const outputs = [output];
    const fallen = [];
    while (settle && this.#state()[CHANCE]) {
      const chance = this.#state()[CHANCE] - 1;
      const drawn = this.#call("draw");
      const outcome = choose ? choose(chance, this.#output("outcomes")) : drawn;
      fallen.push({ chance, outcome });
      outputs.push(this.#output("fall", outcome, 0));
    }
    const generator = BigInt.asUintN(64, this.#wasm.generator.value);
    return { state: this.#state().slice(), generator, log: outputs.flatMap(records), fallen };
  }

  #call(name, ...args) {
    try {
      return this.#wasm[name](...args);
    } catch (trap) {
      const slot = this.#words(this.#wasm.fault.value, 1);
      const fault = this.#faults[slot[0] - 1];
      slot[0] = 0;
      if (fault) throw new PlayFault(fault);
      throw new HoyleError(`the module could not go on: ${trap.message}`, { cause: trap });
    }
  }

  #output(name, ...args) {
    const count = this.#call(name, ...args);
    return [...this.#words(this.#wasm.heap.value, count)];
  }

  #state() {
    return this.#words(0, this.#wasm.state_size.value);
  }

  // Any call may grow the memory, which spoils every earlier view of it.
  #words(address, count) {
    return new Int32Array(this.#wasm.memory.buffer, address, count);
  }
}

/** Cuts output into events, each of which opens with its length. */
function records(words) {
  const found = [];
  for (let at = 0; words[at]; at += 1 + words[at]) {
    found.push([...words.slice(at + 1, at + 1 + words[at])]);
  }
  return found;
}

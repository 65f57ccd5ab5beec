// Drives the tree search in a seating's second module, as `bots/search/compiled.py` does in Python.
// The key of a node is a hash of the moves that lead to it.

const ROOT = 0x243f6a8885a308d3n;
const GAMMA = 0x9e3779b97f4a7c15n;
const EDGE_SIZE = 32;
const PAGE = 65536;

/** In place of a root move's key: lets the search select the move. */
const ANY = 0n;

export class Tree {
  #wasm;
  #tables;
  #at;
  #trees = 0;
  #config;
  #mask;
  #iterations;

  constructor(instance, tables) {
    this.#wasm = instance.exports;
    this.#tables = tables;
    this.#at = tables.at;
    this.#reserve(this.#at.TABLE);
    this.#write(Int32Array, "OPTIONS", tables.options);
  }

  /** Takes the worlds in which playouts start, and the bits of each seat's team in each. */
  load(worlds, teams) {
    const { buffer } = this.#wasm.memory;
    for (const [n, world] of worlds.entries()) {
      new Int32Array(buffer, this.#at.WORLDS + n * world.byteLength).set(world);
    }
    this.#write(Float64Array, "WEIGHTS", teams.flatMap(leadWeights));
    this.#set({ WORLD_COUNT: worlds.length });
  }

  /** Begins an empty tree. The config has the names of the module's fields. */
  reset(config) {
    const places = 2 << (32 - Math.clz32(config.ROOM));
    this.#reserve(this.#at.TABLE + places * EDGE_SIZE);
    [this.#config, this.#mask, this.#iterations] = [config, places - 1, 0];
    this.#set({ ...config, LEAD_SUM: 0, FINISHED: 0, MASK: this.#mask, TREE: ++this.#trees });
    this.#write(Uint8Array, "ROOT_EDGE", Array(EDGE_SIZE).fill(0));
  }

  /** Runs some iterations, each of one playout for each key, and says how all so far have gone. */
  search(iterations, keys = [ANY], exploiting = false) {
    this.#write(BigUint64Array, "ROOT_MOVES", keys);
    this.#set({
      ITERATIONS: this.#iterations,
      WIDTH: keys.length,
      PLAYOUTS: iterations * keys.length,
      BEGUN: 0,
      EXPLOITING: exploiting,
      EXPLORATION: exploiting ? 0 : this.#config.EXPLORATION,
      URGENCY: exploiting ? 0 : 1e9,
    });
    this.#iterations += iterations;
    for (let done = false; !done;) {
      try {
        this.#wasm.search();
        done = true;
      } catch (trap) {
        // A playout in which the rules fault counts for nothing, and the next call goes on after it.
        if (!(trap instanceof WebAssembly.RuntimeError)) throw trap;
      }
    }
    const memory = this.#memory();
    return {
      finished: memory.getInt32(this.#at.FINISHED, true),
      leadSum: memory.getFloat64(this.#at.LEAD_SUM, true),
    };
  }

  /** The key of the node that a move leads to from the root. */
  keyOf([option, ...numbers]) {
    const [action, count] = this.#tables.options.slice(3 * option);
    return [action, ...numbers.slice(0, count)].reduce((key, number) => {
      const mixed = BigInt.asUintN(64, (key ^ BigInt(number >>> 0)) * GAMMA);
      return mixed ^ (mixed >> 32n);
    }, ROOT);
  }

  /** The statistics of the move that leads to a node, or `null` if it was never made. */
  edge(key) {
    const memory = this.#memory();
    for (let index = Number(key & BigInt(this.#mask)) + 1; ; index++) {
      const at = this.#at.TABLE + (index & this.#mask) * EDGE_SIZE;
      const [visits, proof, tree] = [16, 24, 28].map((n) => memory.getInt32(at + n, true));
      if (tree !== this.#trees) return null;
      if (memory.getBigUint64(at, true) !== key) continue;
      return visits ? { visits, proof, mean: memory.getFloat64(at + 8, true) / visits } : null;
    }
  }

  #set(fields) {
    const setters = { Q: "setBigUint64", d: "setFloat64", i: "setInt32" };
    const memory = this.#memory();
    for (const [name, value] of Object.entries(fields)) {
      memory[setters[this.#tables.formats[name]]](this.#at[name], value, true);
    }
  }

  #write(Type, name, values) {
    const bytes = new Uint8Array(Type.from(values).buffer);
    new Uint8Array(this.#wasm.memory.buffer).set(bytes, this.#at[name]);
  }

  #reserve(end) {
    const lacking = end - this.#wasm.memory.buffer.byteLength;
    if (lacking > 0) this.#wasm.memory.grow(Math.ceil(lacking / PAGE));
  }

  #memory() {
    return new DataView(this.#wasm.memory.buffer);
  }
}

/** A seat's lead is its team's mean less that of the others: its row, times the standings. */
function leadWeights(teams) {
  return teams.flatMap((team) => {
    const members = teams.map((_, seat) => (team >> seat) & 1);
    const size = members.filter(Boolean).length;
    return members.map((member) => (member ? 1 / size : -1 / (teams.length - size)));
  });
}

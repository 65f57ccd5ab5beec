// A game exported by Hoyle. Its rules are in the .wasm files, and its names and words in the .json
// files. These scripts are the same for every game. The calls are described in index.d.ts.
import { HoyleError, UsageError } from "./errors.js";
import { Game } from "./game.js";
import { Machine } from "./machine.js";
import { Moves } from "./moves.js";
import { Names, listed } from "./names.js";
import { restore } from "./restoring.js";
import { Sight } from "./sight.js";

export { HoyleError, IllegalMove, PlayFault, SaveError, UsageError } from "./errors.js";
export { REFEREE } from "./sight.js";

const VERSION = 1;

export async function load({ read = readBeside } = {}) {
  const file = async (name, open) => {
    try {
      return await open(await read(name));
    } catch (error) {
      throw new HoyleError(`cannot load ${name}: ${error.message}`, { cause: error });
    }
  };
  const json = (bytes) => JSON.parse(new TextDecoder().decode(bytes));
  const manifest = await file("rules.json", json);
  if (manifest.version !== VERSION) {
    throw new HoyleError(
      "rules.json and index.js are of different versions; export the game again",
    );
  }
  const seatings = manifest.seatings.map(async (_, index) => {
    const [tables, { instance }] = await Promise.all([
      file(`seating-${index + 1}.json`, json),
      file(`seating-${index + 1}.wasm`, (bytes) => WebAssembly.instantiate(bytes)),
    ]);
    const [names, machine] = [new Names(tables), new Machine(instance, tables.faults)];
    const [sight, moves] = [new Sight(tables, names, machine), new Moves(tables, names, machine)];
    return { manifest, tables, names, machine, sight, moves };
  });
  return new Rules(manifest, await Promise.all(seatings));
}

class Rules {
  #manifest;
  #seatings;

  constructor(manifest, seatings) {
    this.#manifest = manifest;
    this.#seatings = seatings;
    const { name, title, language, variants, settings, seatings: seats } = structuredClone(manifest);
    const players = [...new Set(seats.map((seating) => seating.length))];
    Object.assign(this, { name, title, language, variants, settings, players, seatings: seats });
  }

  newGame(options = {}) {
    const { players, seed, chance = "auto", ...others } = options ?? {};
    if (typeof options !== "object" || Array.isArray(options) || Object.keys(others).length > 0) {
      throw new UsageError("newGame takes an object with any of players, seed and chance");
    }
    if (!["auto", "manual"].includes(chance)) throw new UsageError('chance is "auto" or "manual"');
    const seating = this.#seating(players);
    return Game.begin(seating, { generator: seating.machine.generatorFor(bits(seed)), chance });
  }

  restore(text) {
    return restore(text, this.#manifest, (seats) => this.#seating(seats));
  }

  components(players) {
    return structuredClone(this.#seating(players).tables.components);
  }

  #seating(players) {
    const { title, seatings } = this.#manifest;
    const fits = (seats) =>
      Array.isArray(players)
        ? seats.length === players.length && seats.every((seat, n) => seat === players[n])
        : players == null || seats.length === players;
    if (seatings.some(fits)) return this.#seatings[seatings.findIndex(fits)];
    const all = seatings.map((seats) => `${seats.length} (${seats.join(", ")})`);
    throw new UsageError(`this export of ${title} is only for ${listed(all, "or")} players`);
  }
}

/** A seed's 64 bits, or else the system's randomness. */
function bits(seed) {
  if (seed == null) return crypto.getRandomValues(new BigUint64Array(1))[0];
  if (typeof seed === "bigint" || Number.isSafeInteger(seed)) return BigInt(seed);
  throw new UsageError("a seed is a whole number, and from 2 ** 53 up a BigInt");
}

async function readBeside(name) {
  const url = new URL(name, import.meta.url);
  if (url.protocol === "file:") {
    // In a variable, the name is not seen by a bundler that builds for browsers.
    const files = "node:fs/promises";
    return (await import(/* webpackIgnore: true */ /* @vite-ignore */ files)).readFile(url);
  }
  const response = await fetch(url);
  if (!response.ok) throw new Error(`${url} gave status ${response.status}`);
  return response.arrayBuffer();
}

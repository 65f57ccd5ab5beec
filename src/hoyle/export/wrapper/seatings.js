// The seatings of an export, each loaded once, when it is first needed.
import { UsageError } from "./errors.js";
import { file, fileNow, json } from "./files.js";
import { Machine } from "./machine.js";
import { Moves } from "./moves.js";
import { Names, listed } from "./names.js";
import { Sight } from "./sight.js";
import { Tree } from "./tree.js";

export class Seatings {
  #manifest;
  #readers;
  #loaded = [];
  #loading = [];

  constructor(manifest, readers) {
    this.#manifest = manifest;
    this.#readers = readers;
  }

  /** A seating, for which it blocks if it must. */
  get(players) {
    const [index, { now }] = [this.#indexOf(players), this.#readers];
    if (!this.#loaded[index] && !now) {
      throw new UsageError("that seating is not loaded; first await rules.prepare(players)");
    }
    return (this.#loaded[index] ??= this.#seating(
      fileNow(`seating-${index + 1}.json`, now, json),
      fileNow(`seating-${index + 1}.wasm`, now, (bytes) => {
        const module = new WebAssembly.Module(bytes);
        return { module, instance: new WebAssembly.Instance(module) };
      }),
    ));
  }

  async prepare(players) {
    const [index, { read }] = [this.#indexOf(players), this.#readers];
    if (this.#loaded[index]) return;
    // After a failure, the next call tries again.
    this.#loading[index] ??= Promise.all([
      file(`seating-${index + 1}.json`, read, json),
      file(`seating-${index + 1}.wasm`, read, (bytes) => WebAssembly.instantiate(bytes)),
    ]).finally(() => delete this.#loading[index]);
    const files = await this.#loading[index];
    this.#loaded[index] ??= this.#seating(...files);
  }

  #indexOf(players) {
    const { title, seatings } = this.#manifest;
    const fits = (seats) =>
      Array.isArray(players)
        ? seats.length === players.length && seats.every((seat, n) => seat === players[n])
        : players == null || seats.length === players;
    if (seatings.some(fits)) return seatings.findIndex(fits);
    const all = seatings.map((seats) => `${seats.length} (${seats.join(", ")})`);
    throw new UsageError(`this export of ${title} is only for ${listed(all, "or")} players`);
  }

  #seating(tables, { module, instance }) {
    unpackRoutes(tables);
    const [names, machine] = [new Names(tables), new Machine(instance, tables.faults)];
    const [sight, moves] = [new Sight(tables, names, machine), new Moves(tables, names, machine)];
    // Guesses are played in a memory of their own, where a wild one can harm no real game.
    const searcher = once(() => ({
      machine: new Machine(new WebAssembly.Instance(module), []),
      tree: new Tree(inner(module, "search"), tables.search),
    }));
    const guarded = once(() => new Machine(inner(module, "preview") ?? instance, []));
    return { manifest: this.#manifest, tables, names, machine, sight, moves, searcher, guarded };
  }
}

function once(make) {
  let made;
  return () => (made ??= make());
}

/** An instance of the module that another holds in a custom section, if it does. */
function inner(module, name) {
  const [bytes] = WebAssembly.Module.customSections(module, name);
  return bytes && new WebAssembly.Instance(new WebAssembly.Module(bytes));
}

/** Undoes `_pack_routes` of metadata.py. */
function unpackRoutes({ names: { thing }, components: { board } }) {
  board.routes = board.routes.map((route) => {
    if (!Array.isArray(route)) return route;
    const [number, length, ...numbers] = route;
    const places = numbers.map((place) => thing[place][0]);
    const name = places.join("-");
    thing[number] ??= [name, name];
    return { name, start: places[0], end: places.at(-1), places, length };
  });
}

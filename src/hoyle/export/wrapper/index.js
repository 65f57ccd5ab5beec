// A game exported by Hoyle. Its rules are in the .wasm files, and its names and words in the .json
// files. These scripts are the same for every game. The calls are described in index.d.ts.
import { HoyleError, UsageError, optionsOf } from "./errors.js";
import { file, json, readersBeside } from "./files.js";
import { Game } from "./game.js";
import { bits } from "./random.js";
import { restore } from "./restoring.js";
import { Seatings } from "./seatings.js";
import { openSnapshot } from "./snapshots.js";

export { HoyleError, IllegalMove, PlayFault, SaveError, UsageError } from "./errors.js";
export { REFEREE } from "./sight.js";

const VERSION = 2;

export async function load({ read, lazy } = {}) {
  const readers = read ? { read } : await readersBeside();
  const first = (name) => {
    const bytes = readers.read(name);
    if (!bytes?.then) readers.now = readers.read;
    return bytes;
  };
  const manifest = await file("rules.json", first, json);
  if (manifest.version !== VERSION) {
    throw new HoyleError(
      "rules.json and index.js are of different versions; export the game again",
    );
  }
  const seatings = new Seatings(manifest, readers);
  // `newGame` cannot wait, so a seating that could not be read then is read now.
  if (!(lazy ?? readers.now))
    await Promise.all(manifest.seatings.map((seats) => seatings.prepare(seats)));
  return new Rules(manifest, seatings);
}

class Rules {
  #manifest;
  #seatings;

  constructor(manifest, seatings) {
    this.#manifest = manifest;
    this.#seatings = seatings;
    const {
      name,
      title,
      language,
      variants,
      settings,
      seatings: seats,
    } = structuredClone(manifest);
    const players = [...new Set(seats.map((seating) => seating.length))];
    Object.assign(this, { name, title, language, variants, settings, players, seatings: seats });
  }

  prepare(players) {
    return this.#seatings.prepare(players);
  }

  newGame(options) {
    const {
      players,
      seed,
      chance = "auto",
    } = optionsOf("newGame", options, "players", "seed", "chance");
    if (!["auto", "manual"].includes(chance)) throw new UsageError('chance is "auto" or "manual"');
    const seating = this.#seatings.get(players);
    return Game.begin(seating, { generator: seating.machine.generatorFor(bits(seed)), chance });
  }

  restore(text) {
    return restore(text, this.#manifest, (seats) => this.#seatings.get(seats));
  }

  resume(snapshot) {
    return Game.at(openSnapshot(snapshot, this.#manifest, (seats) => this.#seatings.get(seats)));
  }

  components(players) {
    return structuredClone(this.#seatings.get(players).tables.components);
  }
}

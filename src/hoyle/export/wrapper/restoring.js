// Opens a save: sees that it is of these rules, and plays its moves again.
import { HoyleError, SaveError, quoted } from "./errors.js";
import { Game } from "./game.js";
import { damaged, loads, typed, verify } from "./saves.js";
import { openSnapshot } from "./snapshots.js";

export function restore(text, manifest, seatingFor) {
  const save = loads(text);
  requireSameRules(save, manifest);
  if (!["auto", "manual"].includes(save.chance)) {
    throw damaged("chance", 'it should be "auto" or "manual"');
  }
  if (save.steps.length === 0) throw damaged("steps", "the set-up is missing");
  const seating = at("seats", () => seatingFor(save.seats));
  const start = generator(save.generator, "generator", "start");
  const origin = { generator: start, chance: save.chance };
  let game;
  // Replaying first lets an altered move be named, where the checksum could only say "somewhere".
  for (const [index, step] of save.steps.entries()) {
    const place = `steps[${index}]`;
    const luck = new Luck(seating, typed(step, "an object", place).chance ?? [], `${place}.chance`);
    if (index === 0 && "snapshot" in step) {
      game = resumed(step, seating, save.chance, seatingFor);
    } else if (index === 0) {
      game = at(place, () => Game.begin(seating, origin, luck.next));
    } else {
      if ("generator" in step) Game.reseed(game, generator(step, place, "generator"));
      at(place, () => repeat(game, step, place, luck.next));
    }
    if ("position" in step) Game.keepPosition(game, step);
    luck.finish();
  }
  verify(save, "steps");
  return Game.reseed(game, generator(save.generator, "generator", "now"));
}

function repeat(game, step, place, choose) {
  if ("resign" in step || "end" in step) return Game.repeatRuling(game, step, choose);
  const [seat, move] = ["seat", "move"].map((key) =>
    typed(step[key], "a string", `${place}.${key}`),
  );
  Game.repeat(game, move, seat, choose);
}

/** The game at the snapshot with which a save begins. */
function resumed(step, seating, chance, seatingFor) {
  try {
    const opened = openSnapshot(step.snapshot, seating.manifest, seatingFor);
    if (opened.seating === seating && opened.chance === chance) return Game.at(opened);
    throw new SaveError("its seats or its chance are not the save's");
  } catch (error) {
    throw error instanceof SaveError ? damaged("steps[0].snapshot", error.message) : error;
  }
}

/** A module cannot compile rules, so it opens only saves of the texts that it was made from. */
function requireSameRules({ rules, settings }, manifest) {
  const other = (cause) => new SaveError(`the save is of other rules than this export: ${cause}`);
  const { texts } = manifest;
  if (rules.length !== texts.length) {
    throw other(`its rule files number ${rules.length}, and the export's ${texts.length}`);
  }
  const edited = texts.findIndex(({ text }, n) => rules[n]?.text !== text);
  if (edited >= 0) throw other(`\`rules[${edited}]\` is not its ${quoted(texts[edited].name)}`);
  const saved = new Map(Object.entries(settings));
  const inForce = new Map(Object.entries(manifest.settings));
  for (const name of [...saved.keys(), ...Object.keys(manifest.changed)]) {
    if (saved.get(name) !== inForce.get(name)) throw other(`the setting ${quoted(name)} differs`);
  }
}

/** The outcomes that a save lists for one step. */
class Luck {
  #seating;
  #left;
  #place;

  constructor(seating, outcomes, place) {
    this.#seating = seating;
    this.#left = [...typed(outcomes, "a list", place)].reverse();
    this.#place = place;
  }

  next = (chance, possible) => {
    const { tables, names } = this.#seating;
    const { action, picks } = tables.chances[chance];
    if (this.#left.length === 0)
      throw damaged(this.#place, `the outcome of a ${action} is missing`);
    const listed = this.#left.pop();
    const outcome = possible.find((number) => names.value(picks[0].sort, number) === listed);
    if (outcome !== undefined) return outcome;
    const shown = typeof listed === "string" ? quoted(listed) : "that";
    throw damaged(this.#place, `the ${action} cannot give ${shown}`);
  };

  finish() {
    if (this.#left.length > 0)
      throw damaged(this.#place, "it lists more outcomes than chance gave");
  }
}

function generator(part, place, key) {
  const digits = part[key];
  if (typeof digits === "string" && /^[0-9a-f]{16}$/.test(digits)) return BigInt(`0x${digits}`);
  throw damaged(`${place}.${key}`, "it should be 16 hexadecimal digits");
}

/** Blames a place in the save for whatever goes wrong. */
function at(place, action) {
  try {
    return action();
  } catch (error) {
    if (error instanceof SaveError || !(error instanceof HoyleError)) throw error;
    throw damaged(place, error.message);
  }
}

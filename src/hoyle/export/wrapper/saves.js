// The text of a saved game, which is the same as Python's: writing it, and checking its shape.
import { SaveError } from "./errors.js";
import { crc32, snapshotOf } from "./snapshots.js";

const FORMAT = "hoyle-save";
const VERSION = 2;
const IN_VERSION_1 = ["seat", "move", "generator", "chance"];
const PARTS = {
  rules: "a list",
  settings: "an object",
  seats: "a list",
  chance: "a string",
  generator: "an object",
  steps: "a list",
};

export function dumps(seating, origin, steps) {
  const { manifest, tables, names } = seating;
  const hex = (generator) => generator.toString(16).padStart(16, "0");
  const nameOf = ({ chance, outcome }) =>
    names.value(tables.chances[chance].picks[0].sort, outcome);
  const parts = {
    rules: manifest.texts,
    settings: manifest.changed,
    seats: tables.seats,
    chance: origin.chance,
    generator: { start: hex(origin.generator), now: hex(steps.at(-1).generator) },
    steps: steps.map(({ before, move, saved, fallen, named }) => ({
      ...(saved ?? (move && { seat: move.seat, move: move.text })),
      ...(before?.left !== undefined &&
        before.left !== before.generator && { generator: hex(before.generator) }),
      ...(fallen.length > 0 && { chance: fallen.map(nameOf) }),
      ...named,
    })),
  };
  if (steps[0].arranged) {
    const { left, generator } = steps[0];
    const snapshot = snapshotOf(seating, origin.chance, {
      ...steps[0],
      generator: left ?? generator,
    });
    parts.steps[0] = { snapshot, ...steps[0].named };
  }
  const checksums = Object.fromEntries(
    Object.keys(parts).map((key) => [key, checksum(parts[key])]),
  );
  // A line for each part and each step, so that a line number says much.
  const whole = { format: FORMAT, version: versionFor(parts), ...parts, checksums };
  const lines = Object.entries(whole).map(([key, part]) => {
    if (key !== "steps") return ` "${key}": ${JSON.stringify(part)}`;
    return ` "steps": [\n  ${part.map((step) => JSON.stringify(step)).join(",\n  ")}\n ]`;
  });
  return `{\n${lines.join(",\n")}\n}\n`;
}

/** The parts of a save, each of the right type. The steps' checksum is yet to be compared. */
export function loads(text) {
  if (typeof text !== "string") throw new SaveError("a save is the text that `dumps` gives");
  let save;
  try {
    save = JSON.parse(text.replace(/^\ufeff+/, ""));
  } catch (error) {
    const place = /position \d+/.exec(error.message)?.[0];
    throw new SaveError(`the save is cut short or is not JSON${place ? `, at ${place}` : ""}`);
  }
  if (save?.format !== FORMAT) {
    throw new SaveError(`this is no saved game: its \`format\` is not "${FORMAT}"`);
  }
  if (![1, VERSION].includes(typed(save.version, "a number", "version"))) {
    const reads = `this export reads 1 to ${VERSION}`;
    throw new SaveError(`the save's \`version\` is ${save.version}, and ${reads}`);
  }
  typed(save.checksums, "an object", "checksums");
  for (const [key, type] of Object.entries(PARTS)) {
    typed(save[key], type, key);
    if (key !== "steps") verify(save, key);
  }
  if (save.version > versionFor(save)) {
    throw new SaveError(
      `the save has been altered: its \`version\` is ${save.version}, but not its steps`,
    );
  }
  return save;
}

/** The earliest version that can hold a game. */
function versionFor({ steps }) {
  const keys = steps.flatMap((step) => (step?.constructor === Object ? Object.keys(step) : []));
  return keys.every((key) => IN_VERSION_1.includes(key)) ? 1 : VERSION;
}

/** The value, if it is of the type that its place in a save calls for. */
export function typed(value, wanted, place) {
  const type = Array.isArray(value) ? "list" : value === null ? "null" : typeof value;
  if (!wanted.endsWith(` ${type}`)) throw damaged(place, `it should be ${wanted}`);
  return value;
}

export function verify(save, key) {
  if (!shallow(save[key]) || save.checksums[key] !== checksum(save[key])) {
    throw damaged(key, "it has been altered, and does not match its checksum");
  }
}

export function damaged(place, cause) {
  return new SaveError(`the save is wrong at \`${place}\`: ${cause}`);
}

/** No true part nests this deep, and a false one could use up the stack. */
function shallow(value, room = 8) {
  if (value === null || typeof value !== "object") return true;
  return room > 0 && Object.values(value).every((inner) => shallow(inner, room - 1));
}

/** CRC-32 of a part as UTF-8 JSON with sorted keys and no spaces. It is no signature. */
function checksum(part) {
  return crc32(new TextEncoder().encode(canonical(part)))
    .toString(16)
    .padStart(8, "0");
}

function canonical(value) {
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  if (Array.isArray(value)) return `[${value.map(canonical)}]`;
  const member = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member)}}`;
}

// A position as short text, which is the same as Python's. `game/snapshots.py` lays down its form.
import { SaveError, UsageError } from "./errors.js";
import { ASKED, CHANCE } from "./machine.js";
import { isAmong } from "./notation.js";

const NAME = "hoyle-position";
const VERSION = 1;
const FORM = new RegExp(`^\\s*${NAME}-([0-9]{1,9}):(\\S*)\\s*$`);

export function snapshotOf({ manifest, tables }, chance, { state, generator, number }) {
  const { layout, initial } = tables.snapshot;
  const seats = tables.seats.map((seat) => manifest.seats.indexOf(seat));
  const numbers = [Number(chance === "manual"), number, seats.length, ...seats];
  let after = 0;
  for (const [slot, value] of state.entries()) {
    if (value === initial[slot]) continue;
    if (value === 0 || value === 1) numbers.push(3 * (slot - after) + value);
    else numbers.push(3 * (slot - after) + 2, value > 0 ? 2 * value : -2 * value - 1);
    after = slot + 1;
  }
  const body = [
    ...manifest.digest,
    ...layout,
    ...bytesOf(generator, 8),
    ...numbers.flatMap(leb128),
  ];
  return `${NAME}-${VERSION}:${sealed(body)}`;
}

/** The `seating`, the `chance` and the `position` that some text holds. */
export function openSnapshot(text, manifest, seatingFor) {
  const body = unsealed(text);
  const [manual, number, seated, ...rest] = numbersIn(body.slice(20));
  if (seated === undefined) throw damaged();
  if (`${body.slice(0, 8)}` !== `${manifest.digest}`) {
    throw new SaveError("the snapshot is of other rules: a file, a variant or a setting differs");
  }
  let seating;
  try {
    seating = seatingFor(rest.slice(0, seated).map((index) => manifest.seats[index]));
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    throw new SaveError(`the snapshot cannot be opened: ${error.message}`);
  }
  if (`${body.slice(8, 12)}` !== `${seating.tables.snapshot.layout}`) {
    throw new SaveError("the snapshot was made under other limits, or by another version of Hoyle");
  }
  const state = changed(seating.tables, rest.slice(seated));
  const generator = new DataView(Uint8Array.from(body).buffer).getBigUint64(12, true);
  return { seating, chance: manual ? "manual" : "auto", position: { state, generator, number } };
}

export function crc32(bytes) {
  let crc = -1;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

/** Some bytes and their checksum, in URL-safe Base64. */
function sealed(body) {
  const bytes = [...body, ...bytesOf(BigInt(crc32(body)), 4)];
  const base64 = btoa(bytes.map((byte) => String.fromCharCode(byte)).join(""));
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function unsealed(text) {
  if (typeof text !== "string") throw new SaveError("a snapshot is the text that `snapshot` gives");
  const [, version, letters] = FORM.exec(text) ?? [];
  if (!version) {
    throw new SaveError(`this is no snapshot, which is one word that begins with \`${NAME}-\``);
  }
  if (version !== `${VERSION}`) {
    throw new SaveError(`the snapshot's version is ${version}, and this export reads ${VERSION}`);
  }
  if (/[^\w-]/.test(letters) || letters.length % 4 === 1) throw damaged();
  const bytes = atob(letters.replaceAll("-", "+").replaceAll("_", "/"));
  const body = Array.from(bytes.slice(0, -4), (byte) => byte.charCodeAt(0));
  if (sealed(body) !== letters) throw damaged();
  return body;
}

function changed(tables, numbers) {
  const state = Int32Array.from(tables.snapshot.initial);
  for (let [n, slot] = [0, -1]; n < numbers.length; n++) {
    slot += 1 + Math.floor(numbers[n] / 3);
    const isSmall = numbers[n] % 3 < 2;
    const number = isSmall ? 2 * (numbers[n] % 3) : numbers[++n];
    if (slot >= state.length || !(number < 2 ** 32)) throw damaged();
    state[slot] = number % 2 ? -(number + 1) / 2 : number / 2;
  }
  if (!isPlausible(tables, state)) throw damaged();
  return state;
}

/** Whether what a view shows of a state is in range. The flow's slots are taken on trust. */
function isPlausible({ seats, cards, zones, chances, decisions, snapshot }, state) {
  const counts = ({ address }) => state.subarray(address + 1, address + 1 + cards.length);
  const size = (zone) => counts(zone).reduce((sum, count) => (count < 0 ? NaN : sum + count), 0);
  return (
    state[CHANCE] >>> 0 <= chances.length &&
    seats.every((_, seat) => state[ASKED + seat] >>> 0 <= decisions.length) &&
    zones.every((zone) => size(zone) === state[zone.address]) &&
    snapshot.variables.every(([possible, addresses]) =>
      addresses.every((at) => !state[at] || isAmong(state[at], possible)),
    )
  );
}

function bytesOf(bits, count) {
  return Array.from({ length: count }, (_, n) => Number((bits >> BigInt(8 * n)) & 255n));
}

function leb128(number) {
  return number > 127 ? [(number % 128) + 128, ...leb128(Math.floor(number / 128))] : [number];
}

function numbersIn(bytes) {
  const numbers = [];
  let [number, unit] = [0, 1];
  for (const byte of bytes) {
    [number, unit] = [number + (byte & 127) * unit, 128 * unit];
    if (byte < 128) {
      numbers.push(number);
      [number, unit] = [0, 1];
    } else if (unit > 2 ** 28) throw damaged();
  }
  return numbers;
}

function damaged() {
  return new SaveError("the snapshot has been cut short or altered");
}

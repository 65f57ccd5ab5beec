// Reads the export's files. A reader gives bytes, or a promise of them.
import { HoyleError } from "./errors.js";

/** Each address is written so that a bundler finds the files, and takes them along. */
function addressOf(name) {
  const [, number, type] = /^seating-(\d+)\.(\w+)$/.exec(name) ?? [];
  if (type === "json") return new URL(`./seating-${number}.json`, import.meta.url);
  if (type === "wasm") return new URL(`./seating-${number}.wasm`, import.meta.url);
  return new URL("./rules.json", import.meta.url);
}

/** Two readers of the files beside the scripts. `now` blocks, and is missing where nothing can. */
export async function readersBeside() {
  if (addressOf("rules.json").protocol === "file:") {
    // In a variable, the name is not seen by a bundler that builds for browsers.
    const name = "node:fs";
    const { readFileSync } = await import(/* webpackIgnore: true */ /* @vite-ignore */ name);
    const now = (file) => readFileSync(addressOf(file));
    return { read: now, now };
  }
  return { read: fetched, now: globalThis.XMLHttpRequest && requested };
}

async function fetched(name) {
  const response = await fetch(addressOf(name));
  if (!response.ok) throw new Error(`${response.url} gave status ${response.status}`);
  return response.arrayBuffer();
}

function requested(name) {
  const request = new XMLHttpRequest();
  request.open("GET", addressOf(name), false);
  // A page may wait only for text. In this encoding, the low byte of each character is the file's.
  request.overrideMimeType("text/plain; charset=x-user-defined");
  request.send();
  if (request.status !== 200)
    throw new Error(`${request.responseURL} gave status ${request.status}`);
  return Uint8Array.from(request.responseText, (character) => character.charCodeAt(0));
}

export function json(bytes) {
  return JSON.parse(new TextDecoder().decode(bytes));
}

/** What `open` makes of a file's bytes. */
export async function file(name, read, open) {
  try {
    return await open(await read(name));
  } catch (error) {
    throw unreadable(name, error);
  }
}

/** The same, without waiting. */
export function fileNow(name, read, open) {
  try {
    const bytes = read(name);
    if (bytes?.then) throw new Error("`read` gave a promise, so call load with `lazy: false`");
    return open(bytes);
  } catch (error) {
    throw unreadable(name, error);
  }
}

function unreadable(name, cause) {
  return new HoyleError(`cannot load ${name}: ${cause.message}`, { cause });
}

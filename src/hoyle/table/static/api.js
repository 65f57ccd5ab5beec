// Calls the server. Addresses are relative, so the table can be mounted under any path.

import { has, query, say } from "./words.js";

export class Refusal extends Error {
  constructor(body) {
    super();
    Object.assign(this, body, has(body.error) && { message: say(body.error) });
  }
}

const LOST = { error: "lost" };
const SILENCE = 40_000; // The server writes at least every 15 seconds.
const RECENT = 100; // Moves of a long game that are told at first.
const POLL = 3000;

async function request(path, { token, body, search, signal }) {
  const headers = token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
  const sent = body && {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const asked = new URLSearchParams([...new URLSearchParams(query), ...Object.entries(search ?? {})]);
  const address = `api/${path}?${asked}`.replace(/\?$/, "");
  const reply = await fetch(address, { headers, signal, ...sent }).catch(() => null);
  if (!reply?.ok) throw new Refusal((await reply?.json().catch(() => null)) ?? LOST);
  return reply;
}

export async function call(path, options = {}) {
  const reply = await request(path, options);
  return reply.json().catch(() => Promise.reject(new Refusal(LOST)));
}

export const linkFor = (token) => new URL(`play#${token}`, location.href).href;

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/**
 * Follows a table for as long as it exists. A browser allows six connections to a server, so a tab
 * that is out of sight gives up its stream, and asks now and then instead.
 */
export async function follow(token, onState, onLost) {
  for (let [failures, version] = [0, null]; ; ) {
    const stop = new AbortController();
    const { hidden } = document;
    document.addEventListener("visibilitychange", () => stop.abort(), { signal: stop.signal });
    let cause = new Refusal(LOST);
    try {
      for await (const state of hidden ? polled(token, stop, version) : streamed(token, stop)) {
        [failures, version] = [0, state.version];
        onState(state);
      }
    } catch (error) {
      if (error instanceof Refusal) cause = error;
    }
    stop.abort();
    if (cause.error === "no_table") return;
    if (hidden !== document.hidden) continue;
    onLost(cause);
    await pause(Math.min(4000, 250 * 2 ** failures++));
  }
}

async function* polled(token, { signal }, since) {
  const stopped = new Promise((done) => signal.addEventListener("abort", done));
  for (let first = true; !signal.aborted; first = false) {
    const search = since === null ? { recent: RECENT } : { recent: RECENT, since };
    const state = await (await request("table/state", { token, search, signal })).json();
    if (first || state.version !== since) yield state;
    since = state.version;
    await Promise.race([pause(POLL), stopped]);
  }
}

/** `EventSource` would need the token in the address. */
async function* streamed(token, stop) {
  const search = { recent: RECENT };
  const reply = await request("table/updates", { token, search, signal: stop.signal });
  const reader = reply.body.pipeThrough(new TextDecoderStream()).getReader();
  for (let rest = ""; ;) {
    const watchdog = setTimeout(() => stop.abort(), SILENCE);
    const { value, done } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const messages = (rest + value).split("\n\n");
    rest = messages.pop();
    for (const message of messages) {
      if (message.startsWith("data: ")) yield JSON.parse(message.slice(6));
    }
  }
}

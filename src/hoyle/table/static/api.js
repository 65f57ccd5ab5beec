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

async function request(path, { token, body, signal }) {
  const headers = token ? { Authorization: `Bearer ${encodeURIComponent(token)}` } : {};
  const sent = body && {
    method: "POST",
    headers: { ...headers, "Content-Type": "application/json" },
    body: JSON.stringify(body),
  };
  const reply = await fetch(`api/${path}${query}`, { headers, signal, ...sent }).catch(() => null);
  if (!reply?.ok) throw new Refusal((await reply?.json().catch(() => null)) ?? LOST);
  return reply;
}

export async function call(path, options = {}) {
  return (await request(path, options)).json();
}

export const linkFor = (token) => new URL(`play#${token}`, location.href).href;

export const pause = (milliseconds) => new Promise((done) => setTimeout(done, milliseconds));

/** Follows a table for ever. `EventSource` would need the token in the address. */
export async function follow(token, onState, onLost) {
  for (let failures = 0; ; failures += 1) {
    // A browser allows six connections to a server, so a tab that is out of sight gives up its own.
    while (document.hidden) await pause(200);
    const stop = new AbortController();
    const hide = () => document.hidden && stop.abort();
    document.addEventListener("visibilitychange", hide);
    let cause = new Refusal(LOST);
    try {
      for await (const state of states(token, stop)) {
        failures = 0;
        onState(state);
      }
    } catch (error) {
      if (error instanceof Refusal) cause = error;
    }
    document.removeEventListener("visibilitychange", hide);
    if (document.hidden) continue;
    onLost(cause);
    await pause(Math.min(4000, 250 * 2 ** failures));
  }
}

async function* states(token, stop) {
  const reply = await request("table/updates", { token, signal: stop.signal });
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

// The games that this browser keeps for an exported page.
//
// A token is the part of a link after the #. It names a game and says who plays, so a link to a
// game that is not kept begins one.

import { keep, kept } from "./storage.js";

const PREFIX = `hoyle.page.1 ${new URL("..", import.meta.url).pathname} `;

export function tokenFor({ players, free }) {
  const [id] = crypto.getRandomValues(new Uint32Array(1));
  const parts = players.flatMap(({ seat, name, bot }) =>
    Object.entries({ seat, name, bot: bot ?? "" }),
  );
  return String(
    new URLSearchParams([["game", id.toString(36)], ...parts, ...(free ? [["free", 1]] : [])]),
  );
}

export function setupOf(token) {
  const parts = new URLSearchParams(token);
  const players = parts.getAll("seat").map((seat, n) => {
    const name = (parts.getAll("name")[n] ?? "").replace(/\p{C}/gu, "").trim().slice(0, 40);
    return { seat, name, bot: parts.getAll("bot")[n] || null };
  });
  return { players, free: parts.has("free") };
}

export const keyOf = (token) => PREFIX + token;

export const savedGame = (token) => kept(keyOf(token), null);

/** Each with its `token` and `players`, from the one that was played last. */
export function savedGames() {
  const tokens = keys().flatMap((key) => (key.startsWith(PREFIX) ? key.slice(PREFIX.length) : []));
  const games = tokens.map((token) => ({ ...savedGame(token), ...setupOf(token), token }));
  return games.filter(({ time }) => time).sort((a, b) => b.time - a.time);
}

/** Keeps a game's `save` and whether it is `over`. Gives false if the browser would not. */
export function keepGame(token, record) {
  const time = Date.now();
  keep(keyOf(token), { ...record, time });
  return savedGame(token)?.time === time;
}

export const forgetGame = (token) => localStorage.removeItem(keyOf(token));

function keys() {
  try {
    return Object.keys(localStorage);
  } catch {
    return [];
  }
}

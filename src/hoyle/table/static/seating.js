// Who plays each seat: the host can hand an empty one to a bot, and its player can take it back.

import { call } from "./api.js";
import { byId, fill, html } from "./dom.js";
import { tokenOf } from "./links.js";
import { notify } from "./notices.js";
import { say } from "./words.js";

const POLL = 3000;

let timer;

function seatButton(words, token, bot) {
  const onclick = () => call("table/seat", { token, body: { bot } }).catch((e) => notify(e.message));
  return html("button", { onclick }, words);
}

/** `away` are the seats whose players have not been heard from lately. */
export function showSeating(box, view, token, table, away = []) {
  const others = view.to_move.filter((seat) => seat !== box.me);
  const awaited = others.filter((seat) => !box.players.get(seat)?.bot && tokenOf(table, seat));
  const handOver = (seat) =>
    seatButton(say("hand_to_bot", { seat: box.who(seat) }), tokenOf(table, seat), "search");
  const isLent = !view.over && box.players.get(box.me)?.bot;
  fill(
    byId("seating"),
    isLent && seatButton(say("take_seat_back"), token, null),
    awaited.filter((seat) => away.includes(seat)).map(handOver),
  );

  // The referee does not announce that somebody has gone, so the host asks while it waits for them.
  async function ask() {
    const mine = timer;
    const summary = await call("table/summary", { token }).catch(() => ({ away }));
    if (mine === timer) showSeating(box, view, token, table, summary.away);
  }
  clearTimeout(timer);
  timer = awaited.length > 0 && setTimeout(ask, POLL);
}

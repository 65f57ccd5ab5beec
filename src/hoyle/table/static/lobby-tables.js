// The front page's list of the tables that this browser has set or been invited to.

import { call, linkFor } from "./api.js";
import { byId, capital, fill, html } from "./dom.js";
import { forget, known, linkList } from "./links.js";
import { listed, say } from "./words.js";

const AT_A_TIME = 4;

let shown = AT_A_TIME;

export function showTables() {
  const entries = known();
  fill(byId("tables"), entries.slice(0, shown).map(card));
  byId("earlier").hidden = entries.length === 0;
  byId("older").hidden = entries.length <= shown;
}

function card(entry) {
  const token = entry.own ?? (entry.seats.length === 1 ? entry.seats[0].token : entry.watch);
  const element = html("article");
  const show = (now, problem) => fill(element, contents(entry, token, now, problem));
  call("table/summary", { token }).then(show, (refusal) => show(null, refusal));
  return show(null);
}

function contents(entry, token, now, problem) {
  const isGone = problem?.error === "no_table";
  const when = new Date(entry.made).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  function remove() {
    if (!isGone && !now?.result && !confirm(say("forget_question"))) return;
    forget(entry);
    showTables();
  }
  function links() {
    fill(byId("links-title"), now?.title ?? entry.title);
    fill(byId("links"), linkList(entry, now));
    byId("ready").showModal();
  }
  const going = now?.result ? "look_back" : token === entry.watch ? "watch" : "play";
  const isDue = now?.to_move.includes(now.seat);
  return [
    html("h3", {}, now?.title ?? entry.title, " ", html("small", {}, when)),
    now?.variants.length > 0 && html("p", {}, `${say("house_rules")}: ${listed(now.variants)}`),
    now && html("p", {}, listed(now.players.map((player) => described(player, now)))),
    html(
      "p",
      { class: isDue ? "stand due" : "stand" },
      now ? capital(standOf(now)) : isGone ? say("gone") : (problem?.message ?? "…"),
    ),
    html(
      "div",
      {},
      !isGone && html("a", { class: "button primary", href: linkFor(token) }, say(going)),
      !isGone && !entry.guest && html("button", { type: "button", onclick: links }, say("links")),
      html("button", { type: "button", onclick: remove }, say("forget")),
    ),
  ];
}

const nameOf = (seat, { players, words }) =>
  players.find((player) => player.seat === seat).name || capital(words.names[seat]);

function described({ seat, bot }, now) {
  const note = seat === now.seat ? say("you") : bot && say("bot");
  return note ? `${nameOf(seat, now)} (${note})` : nameOf(seat, now);
}

function standOf(now) {
  const { seat, to_move, result, winners } = now;
  const names = (seats) => listed(seats.map((each) => nameOf(each, now)));
  if (to_move.includes(seat)) return say("your_move");
  if (!result) return say("waiting", { seats: names(to_move) });
  if (result !== "won") return say({ drawn: "drawn", lost: "all_lose" }[result] ?? "finished");
  if (winners.length === 1 && winners[0] === seat) return say("you_win");
  return say(winners.length > 1 ? "win" : "wins", { seat: names(winners), seats: names(winners) });
}

byId("older").addEventListener("click", () => {
  shown += 2 * AT_A_TIME;
  showTables();
});
// The player comes back from a game, in this tab or another.
addEventListener("pageshow", ({ persisted }) => persisted && showTables());
document.addEventListener("visibilitychange", () => document.hidden || showTables());

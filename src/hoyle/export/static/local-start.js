// The start screen of an exported page: the games under way, and who plays in a new one.

import { linkFor } from "./api.js";
import { byId, capital, fill, html } from "./dom.js";
import { chosen, draft, save } from "./lobby-draft.js";
import { seating, showSeats } from "./lobby-seats.js";
import { forgetGame, savedGames, tokenFor } from "./local-games.js";
import { BUDGETS } from "./local-bots.js";
import { learn, listed, noun, say } from "./words.js";

const OFFER = { bots: Object.keys(BUDGETS), default_bot: "search" };

const page = await (await fetch("page.json")).json();
const players = [...new Set(page.seatings.map(({ seats }) => seats.length))];

/** What the lobby's seats are drawn from: the first seating of the size that has been chosen. */
function outline() {
  const wanted = page.seatings.findIndex(({ seats }) => seats.length === chosen().count);
  const index = Math.max(wanted, 0);
  const { seats, teams } = page.seatings[index];
  return { index, players, seats, teams, count: seats.length };
}

function showForm() {
  showSeats(outline(), OFFER, showForm);
  byId("rulebook").href = `rulebook-${outline().index + 1}.html`;
}

function start(event) {
  event.preventDefault();
  save();
  location.href = linkFor(tokenFor({ players: seating(outline()), free: draft.free }));
}

function card({ token, players, time }) {
  const who = ({ seat, name, bot }) =>
    name || `${capital(noun(seat))}${bot ? ` (${say("bot")})` : ""}`;
  const when = new Date(time).toLocaleString(document.documentElement.lang, {
    dateStyle: "medium",
    timeStyle: "short",
  });
  function forget() {
    if (confirm(say("remove_question"))) forgetGame(token);
    showGames();
  }
  const link = html("a", { class: "button primary", href: linkFor(token) }, say("carry_on"));
  return html(
    "article",
    {},
    html("h3", {}, when),
    html("p", {}, listed(players.map(who))),
    html("div", {}, link, html("button", { onclick: forget }, say("forget"))),
  );
}

function showGames() {
  const games = savedGames().filter(({ over }) => !over);
  fill(byId("tables"), games.map(card));
  byId("earlier").hidden = !games.length;
}

learn(page.words);
fill(byId("about"), page.text);
const changes = [...page.variants, ...page.settings];
fill(
  byId("variants"),
  changes.map(({ title, text }) => [html("dt", {}, capital(title)), html("dd", {}, text)]),
);
byId("rules").hidden = !changes.length;
for (const tick of ["lot", "free"]) {
  byId(tick).checked = draft[tick];
  byId(tick).onchange = ({ target }) => {
    draft[tick] = target.checked;
    showForm();
  };
}
byId("form").onsubmit = start;
// The Back button brings the page out of a cache, without running this script again.
addEventListener("pageshow", showGames);
showGames();
showForm();
byId("unserved").remove();
document.querySelector("main").hidden = false;

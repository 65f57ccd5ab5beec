// The first page: choose rules and players, and get the links.

import { call } from "./api.js";
import { byId, capital, fill, html } from "./dom.js";
import { linkList, remember, remembered } from "./links.js";
import { learn, noun, say, translate } from "./words.js";

const OWN = { name: "", title: say("own_game"), text: say("own_game_text"), variants: [] };
const PASTED = "pasted.rules";
const TYPING = 600;

const text = byId("text");
const seated = []; // What was entered for the first seat, the second, and so on.
let offer, game, outline, count, timer;
let settings = {};
let checks = 0;

function order() {
  const ticked = [...byId("variants").querySelectorAll(":checked")].map((tick) => tick.value);
  return { game: game.name, variants: ticked, text: text.value, settings };
}

function option(type, name, { name: value, title, text }, onchange) {
  const words = html("span", {}, html("b", {}, title), html("small", {}, text));
  return html("label", {}, html("input", { type, name, value, onchange }), words);
}

function tile(game) {
  const letters = (words) => words.toLowerCase().replace(/[^a-z]/g, "");
  const plain = !game.name || letters(game.name) === letters(game.title);
  const title = plain ? game.title : `${capital(noun(game.name))}: ${game.title}`;
  return option("radio", "game", { ...game, title }, () => choose(game));
}

function choose(chosen) {
  if (game) game.draft = text.value;
  [game, outline, settings, count] = [chosen, null, {}, null];
  text.value = game.draft ?? "";
  text.placeholder = game.name ? `variant "Our way" of ${game.name}\n\n…` : 'game "Ours"\n\n…';
  byId("own").open = game === OWN || text.value !== "";
  byId("chosen").hidden = false;
  byId("tuning").hidden = true;
  for (const id of ["settings", "counts", "seats"]) fill(byId(id));
  fill(
    byId("variants"),
    game.variants.map((v) => option("checkbox", "variant", v, check)),
  );
  check();
}

function unsettle() {
  clearTimeout(timer);
  byId("start").disabled = true;
  return (checks += 1);
}

async function check() {
  const mine = unsettle();
  if (game === OWN && !text.value.trim()) return showProblems(null);
  try {
    const checked = await call("rules", { body: order() });
    if (mine !== checks) return;
    outline = checked;
    learn(outline.words);
    showProblems(null);
    showSettings();
    showSeats();
    byId("start").disabled = false;
  } catch (refusal) {
    if (mine === checks) showProblems(refusal);
  }
}

function showProblems(refusal) {
  const problems = refusal?.problems ?? [];
  const shown = problems.map((problem) => {
    const onclick = () => problem.file === PASTED && goTo(problem);
    return html("button", { type: "button", class: "problem", onclick }, problem.text);
  });
  fill(byId("problems"), refusal && html("p", {}, refusal.message), shown);
  numberLines(problems.filter(({ file }) => file === PASTED).map(({ line }) => line));
}

function numberLines(wrong = []) {
  const numbers = text.value.split("\n").map((_, index) => index + 1);
  const line = (n) => html("div", { class: wrong.includes(n) && "wrong" }, n);
  fill(byId("gutter"), numbers.map(line)).scrollTop = text.scrollTop;
}

function goTo({ line, column }) {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
  text.focus();
  text.setSelectionRange(start + column - 1, start + (lines[line - 1]?.length ?? 0));
}

function showSettings() {
  const focused = document.activeElement.name;
  const rows = outline.settings.map(({ name, value, choices, text }) => {
    const flag = typeof value === "boolean";
    function onchange({ target }) {
      if (flag || target.value.trim()) settings[name] = flag ? target.checked : target.value.trim();
      else delete settings[name];
      check();
    }
    const kind = flag ? { type: "checkbox", checked: value } : { value: String(value), size: 5 };
    const about = html("small", {}, flag ? text : `${text} (${choices})`);
    const words = html("span", {}, html("b", {}, capital(noun(name))), about);
    return html("label", {}, html("input", { ...kind, name: `set ${name}`, onchange }), words);
  });
  fill(byId("settings"), rows);
  byId("tuning").hidden = rows.length === 0;
  if (focused?.startsWith("set ")) byId("form").elements[focused]?.focus();
}

function showSeats() {
  if (!outline.players.includes(count))
    count = outline.players.includes(4) ? 4 : outline.players[0];
  const counts = outline.players.map((number) => {
    const onchange = () => seat(number);
    const radio = { type: "radio", name: "count", value: number, checked: number === count };
    return html("label", {}, html("input", { ...radio, onchange }), number);
  });
  fill(byId("counts"), counts);
  seat(count);
}

function seat(number) {
  count = number;
  fill(byId("seats"), outline.seats.slice(0, count).map(seatRow));
}

function seatRow(seat, index) {
  const entry = (seated[index] ??= { name: "", bot: index ? offer.default_bot : "" });
  const kinds = ["", ...offer.bots].map((bot) => {
    const words = bot ? say("a_bot", { bot: bot.replace(":", ", ") }) : say("person");
    return html("option", { value: bot, selected: bot === entry.bot }, words);
  });
  const onchange = ({ target }) => (entry.bot = target.value);
  const oninput = ({ target }) => (entry.name = target.value);
  const name = { value: entry.name, maxlength: 40, placeholder: say("name"), oninput };
  const who = byId("lot").checked ? say("player", { number: index + 1 }) : noun(seat);
  return html(
    "div",
    {},
    html("b", {}, capital(who)),
    html("select", { "aria-label": say("who_plays", { seat: who }), onchange }, kinds),
    html("input", { ...name, "aria-label": say("name_for", { seat: who }) }),
  );
}

/** Who has each seat, in the order of the seats. By lot, any of the game's seats may be drawn. */
function seating() {
  const left = [...outline.seats];
  const draw = () => left.splice(byId("lot").checked ? Math.random() * left.length : 0, 1)[0];
  const players = seated.slice(0, count).map((entry) => ({ seat: draw(), ...entry }));
  return players.sort((a, b) => outline.seats.indexOf(a.seat) - outline.seats.indexOf(b.seat));
}

async function start(event) {
  event.preventDefault();
  const players = seating();
  unsettle();
  try {
    const made = await call("tables", { body: { ...order(), players } });
    const people = players.filter(({ bot }) => !bot);
    const seats = people.map(({ seat, name }) => ({ seat, name, token: made.seats[seat] }));
    const table = { title: outline.title, made: Date.now(), watch: made.watch, seats };
    remember(table);
    showEarlier();
    fill(byId("links"), linkList(table));
    byId("ready").showModal();
  } catch (refusal) {
    showProblems(refusal);
    byId("problems").scrollIntoView({ block: "center" });
  }
  byId("start").disabled = false;
}

function showEarlier() {
  const tables = remembered().map((table) => {
    const when = new Date(table.made).toLocaleString([], {
      dateStyle: "medium",
      timeStyle: "short",
    });
    return html("details", {}, html("summary", {}, `${table.title}, ${when}`), linkList(table));
  });
  fill(byId("tables"), tables);
  byId("earlier").hidden = tables.length === 0;
}

document.querySelector("header").prepend(translate());
byId("form").addEventListener("submit", start);
byId("lot").addEventListener("change", () => outline && seat(count));
text.addEventListener("scroll", () => (byId("gutter").scrollTop = text.scrollTop));
text.addEventListener("input", () => {
  unsettle();
  numberLines();
  timer = setTimeout(check, TYPING);
});
showEarlier();
try {
  offer = await call("games");
  fill(byId("games"), [...offer.games, OWN].map(tile));
} catch (refusal) {
  fill(byId("games"), refusal.message);
}

// The first page: choose rules and players, and get the links.

import { call } from "./api.js";
import { byId, capital, fill, grouped, html } from "./dom.js";
import { linkList, remember } from "./links.js";
import { chosen, draft, save } from "./lobby-draft.js";
import { option, showProblems, showRules, showSettings } from "./lobby-rules.js";
import { seating, showSeats } from "./lobby-seats.js";
import { showTables } from "./lobby-tables.js";
import { learn, noun, say, translate } from "./words.js";

const OWN = { name: "", title: say("own_game"), text: say("own_game_text"), variants: [] };
const GROUPS = ["group_board_cards", "group_board", "group_cards", "group_other"];
const TYPING = 600;

let offer, game, outline, timer;
/** The latest check, which gives whether the rules are good, or null until typing has stopped. */
let checking = null;
let starting = false;

const groupOf = ({ holds }) => `group_${holds?.join("_") || "other"}`;

function titleOf({ name, title }) {
  const letters = (words) => words.toLowerCase().replace(/[^a-z]/g, "");
  return !name || letters(name) === letters(title) ? title : `${capital(noun(name))}: ${title}`;
}

function headcount(players) {
  const [first, last] = [players[0], players.at(-1)];
  const isRange = players.length > 1 && last - first === players.length - 1;
  const counts = isRange ? `${first}–${last}` : players.join(" / ");
  return last === 1 ? say("one_player") : say("for_players", { counts });
}

function tile(each) {
  const radio = { type: "radio", name: "game", value: each.name, onchange: () => choose(each) };
  const count = each.players ? headcount(each.players) : "";
  const label = option({ ...radio, checked: each === game }, titleOf(each), count, each.text);
  // The arrow keys also click, and then the list should stay in sight.
  label.firstChild.onclick = ({ detail }) => detail && setTimeout(goToChoices);
  return label;
}

const goToChoices = () => byId("chosen").scrollIntoView({ block: "start" });

function showGames() {
  const groups = grouped([...offer.games, OWN], groupOf);
  const section = (key) => [
    html("h3", {}, say(key)),
    html("div", { class: "tiles" }, groups.get(key).map(tile)),
  ];
  fill(byId("games"), GROUPS.filter((key) => groups.has(key)).map(section));
}

function choose(each) {
  [game, draft.game, outline] = [each, each.name, null];
  byId("chosen").hidden = false;
  fill(byId("chosen-title"), titleOf(game));
  fill(byId("chosen-text"), game.text);
  for (const id of ["counts", "seats", "teams"]) fill(byId(id));
  showRules(game, changed);
  changed(false);
}

/** Start stays ready while a check is under way, since a click on a disabled button is lost. */
function changed(typing) {
  clearTimeout(timer);
  byId("start").disabled = false;
  if (typing) [checking, timer] = [null, setTimeout(changed, TYPING)];
  else checking = check();
}

function recount() {
  showSeats(outline, offer, recount);
  changed(false);
}

const order = () => ({ game: game.name, ...chosen() });

async function check() {
  const asked = JSON.stringify(order());
  const isOutdated = () => asked !== JSON.stringify(order());
  const ask = (body) => call("rules", { body }).then((reply) => [reply], (why) => [null, why]);
  if (game === OWN && !chosen().text.trim()) return refuse(null);
  let [checked, refusal] = await ask(order());
  const given = Object.keys(chosen().settings);
  // A setting is wrong, and its field must be there to mend, or its house rule has been unticked.
  if (refusal?.error === "bad_request" && given.length && !isOutdated()) {
    [checked] = await ask({ ...order(), settings: {} });
  }
  if (isOutdated()) return false;
  if (checked) {
    outline = checked;
    const gone = given.filter((name) => !outline.settings.some((each) => each.name === name));
    for (const name of gone) delete chosen().settings[name];
    if (gone.length) return check();
    learn(outline.words);
    showSettings(outline.settings, changed);
    showSeats(outline, offer, recount);
  }
  if (refusal) return refuse(refusal);
  showProblems(game, null);
  return true;
}

/** Only the rules' own faults disable Start. After any other refusal, it tries again. */
function refuse(refusal) {
  showProblems(game, refusal);
  byId("start").disabled = !refusal || ["rules", "bad_request"].includes(refusal.error);
  return false;
}

/** Whether the rules are good, once the check of what is entered now has ended. */
async function settled() {
  if (!(await checking)) changed(false);
  for (;;) {
    const mine = checking;
    const isGood = await mine;
    if (checking === null) changed(false);
    else if (checking === mine) return isGood;
  }
}

async function start(event) {
  event.preventDefault();
  if (starting || !game) return;
  starting = true;
  byId("start").setAttribute("aria-busy", "true");
  const isOpen = (await settled()) && (await open().catch(refuse));
  if (!isOpen) byId("problems").scrollIntoView({ block: "center" });
  starting = false;
  byId("start").removeAttribute("aria-busy");
}

async function open() {
  const [players, { title }] = [seating(outline), outline];
  const made = await call("tables", { body: { ...order(), players, free_take_back: draft.free } });
  const people = players.filter(({ bot }) => !bot);
  const seats = people.map(({ seat, name }) => ({ seat, name, token: made.seats[seat] }));
  const table = { title, made: Date.now(), watch: made.watch, seats };
  remember(table);
  showTables();
  fill(byId("links-title"), say("ready"));
  fill(byId("links"), linkList(table));
  byId("ready").showModal();
  return true;
}

document.querySelector("header").prepend(translate());
byId("form").addEventListener("submit", start);
for (const kind of ["input", "change"]) byId("form").addEventListener(kind, save);
for (const id of ["lot", "free"]) {
  byId(id).checked = draft[id];
  byId(id).addEventListener("change", ({ target }) => {
    draft[id] = target.checked;
    if (outline) showSeats(outline, offer, recount);
  });
}
showTables();
try {
  offer = await call("games");
  game = [...offer.games, OWN].find(({ name }) => name === draft.game);
  showGames();
  if (game) choose(game);
  if (game && performance.getEntriesByType("navigation")[0]?.type === "reload") goToChoices();
} catch (refusal) {
  fill(byId("games"), refusal.message);
}

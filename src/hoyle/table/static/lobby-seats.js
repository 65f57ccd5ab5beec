// The lobby's players: how many, who has each seat, and who are partners.

import { byId, capital, fill, html } from "./dom.js";
import { arrange, chosen, draft } from "./lobby-draft.js";
import { has, listed, noun, say } from "./words.js";

const rows = [];
const counts = [];

/** The number asked for, or else the fewest, as the server also decides. */
const countIn = ({ players }) => (players.includes(chosen().count) ? chosen().count : players[0]);

export function showSeats(outline, offer, onCount) {
  const count = countIn(outline);
  const radio = (number) => (counts[number] ??= countButton(number, onCount));
  arrange(byId("counts"), outline.players.map(radio));
  counts[count].firstChild.checked = true;

  const seats = outline.seats.slice(0, count);
  const teams = outline.count === count ? outline.teams.filter((team) => team.length > 1) : [];
  const against = teams.filter((team) => team.length < count);
  arrange(
    byId("seats"),
    seats.map((_, index) => (rows[index] ??= seatRow(index, offer))),
  );
  for (const [index, seat] of seats.entries()) {
    const [title, kinds, name] = rows[index].children;
    const who = draft.lot ? say("player", { number: index + 1 }) : noun(seat);
    const partners = against.find((team) => team.includes(seat))?.filter((each) => each !== seat);
    const note = partners && !draft.lot && say("partners", { seats: listed(partners.map(noun)) });
    fill(title, html("b", {}, capital(who)), note && html("small", {}, note));
    kinds.setAttribute("aria-label", say("who_plays", { seat: who }));
    name.setAttribute("aria-label", say("name_for", { seat: who }));
  }
  const together = teams.length > against.length && say("all_together");
  fill(byId("teams"), together || (draft.lot && against.length > 0 && say("partners_by_lot")));
}

function countButton(number, onCount) {
  function onchange() {
    chosen().count = number;
    onCount();
  }
  const radio = html("input", { type: "radio", name: "count", value: number, onchange });
  return html("label", {}, radio, number);
}

function seatRow(index, { bots, default_bot }) {
  const entry = (draft.seated[index] ??= { name: "", bot: index ? default_bot : "" });
  // The default bot is one of the levels, which need not be listed twice.
  const kinds = ["", ...bots.filter((bot) => bot !== `${default_bot}:medium`)].map((bot) => {
    const key = `bot_${bot.replace(":", "_")}`;
    const words = bot ? say("a_bot", { bot: has(key) ? say(key) : bot }) : say("person");
    return html("option", { value: bot, selected: bot === entry.bot }, words);
  });
  const onchange = ({ target }) => (entry.bot = target.value);
  const oninput = ({ target }) => (entry.name = target.value);
  const name = { value: entry.name, maxlength: 40, placeholder: say("name"), oninput };
  return html("div", {}, html("span"), html("select", { onchange }, kinds), html("input", name));
}

/** Who has each seat, in the order of the seats. By lot, any of the game's seats may be drawn. */
export function seating(outline) {
  const left = [...outline.seats];
  const draw = () => left.splice(draft.lot ? Math.random() * left.length : 0, 1)[0];
  const players = draft.seated.slice(0, countIn(outline)).map((each) => ({ seat: draw(), ...each }));
  return players.sort((a, b) => outline.seats.indexOf(a.seat) - outline.seats.indexOf(b.seat));
}

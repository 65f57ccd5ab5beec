// A table's links. The server keeps only digests, so the browser that has a link remembers it.
//
// An entry has `title`, `made`, the spectators' token as `watch`, and the `seats` whose links this
// browser was given when it set the table. `own` is the token that it last played with, and a
// `guest` was only invited.

import { call, linkFor } from "./api.js";
import { capital, fill, html } from "./dom.js";
import { keep, kept } from "./storage.js";
import { noun, say } from "./words.js";

const KEY = "hoyle.tables.1";
const MOST = 200;
const BOT = "search";
const THIS_MACHINE = /^((.+\.)?localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

/** Every table that this browser knows, the one that it was at last first. */
export const known = () => kept(KEY, []);

/** The tables that this browser set. */
export const remembered = () => known().filter(({ guest }) => !guest);

const others = ({ watch }) => known().filter((other) => other.watch !== watch);
const entryOf = ({ watch }) => known().find((entry) => entry.watch === watch);

export const remember = (entry) => keep(KEY, [entry, ...others(entry)].slice(0, MOST));

export const forget = (entry) => keep(KEY, others(entry));

export const tokenOf = (table, seat) => entryOf(table)?.seats.find((s) => s.seat === seat)?.token;

/** Notes a table that has been opened, so that the front page leads back to it. */
export function visited(token, { watch, seat, components }) {
  const invited = { title: components.title, made: Date.now(), watch, seats: [], guest: true };
  remember({ ...(entryOf({ watch }) ?? invited), ...(seat && { own: token }) });
}

/** Gives the token for the next game. The browser that set this table gets all the new links. */
export async function playAgain(token, table) {
  const next = (token) => call("table/again", { token, body: {} });
  const [mine, entry] = [await next(token), entryOf(table)];
  if (entry && !entry.guest) {
    const carried = async (seat) => ({ ...seat, token: (await next(seat.token)).token });
    const seats = await Promise.all(entry.seats.map(carried));
    remember({ title: entry.title, made: Date.now(), watch: mine.watch, seats });
  }
  return mine.token;
}

/** With the table's `players` and who is `away` now, it also offers to hand a seat to a bot. */
export function linkList({ seats, watch }, now = null) {
  const rows = seats.map(({ seat, name, token }) => {
    const words = now?.words?.names[seat] ?? noun(seat);
    const who = name ? `${name} (${words})` : capital(words);
    return row(who, token, "play", now && !now.result && handOver(seat, token, now));
  });
  const list = html("ul", { class: "links" }, rows, row(say("spectators"), watch, "watch"));
  return [list, THIS_MACHINE.test(location.hostname) && localNote(list, seats.length > 1)];
}

function row(who, token, action, more) {
  const link = linkFor(token);
  const label = say("link_for", { who });
  const field = html("input", { readonly: true, value: link, "aria-label": label });
  async function copy({ target }) {
    field.select();
    // The clipboard is only there on localhost and HTTPS.
    await (navigator.clipboard?.writeText(field.value) ?? document.execCommand("copy"));
    target.textContent = say("copied");
  }
  return html(
    "li",
    {},
    html("b", {}, who),
    field,
    html("button", { type: "button", onclick: copy }, say("copy")),
    html("a", { class: "button primary", href: link, target: "_blank" }, say(action)),
    more,
  );
}

function handOver(seat, token, now) {
  const line = html("p", { class: "presence" });
  function show({ players, away = now.away }, problem) {
    const { bot } = players.find((player) => player.seat === seat);
    const onclick = () =>
      call("table/seat", { token, body: { bot: bot ? null : BOT } }).then(show, ({ message }) =>
        show({ players }, message),
      );
    const button = html("button", { type: "button", onclick }, say(bot ? "to_person" : "to_bot"));
    const isEmpty = bot || away?.includes(seat);
    return fill(line, isEmpty && [problem ?? say(bot ? "bot_plays" : "is_away"), " ", button]);
  }
  return show(now);
}

/** Says that the links lead nowhere on another device, and mends them once it has an address. */
function localNote(list, open) {
  function oninput({ target }) {
    const given = target.value.trim().replace(/^\w+:\/\/|(:\d+)?(\/.*)?$/g, "");
    for (const item of list.children) {
      const link = new URL(item.querySelector("a").href);
      if (given) link.hostname = given;
      item.querySelector("input").value = link.href;
      item.querySelector("button").textContent = say("copy");
    }
  }
  const port = location.port && location.port !== "8000" ? ` --port ${location.port}` : "";
  const address = html("input", { placeholder: "192.168.1.20", autocapitalize: "off", oninput });
  return html(
    "details",
    { class: "local", open },
    html("summary", {}, say("local_only")),
    html("p", {}, say("local_restart")),
    html("p", {}, html("code", {}, `hoyle serve --host 0.0.0.0${port}`)),
    html("label", {}, html("p", {}, say("local_address")), address),
  );
}

// The bar at the top of the page, and the browser's tab.

import { call } from "./api.js";
import { textOf } from "./box.js";
import { texts } from "./cards.js";
import { confirm, showDialog } from "./dialogs.js";
import { byId, fill, html } from "./dom.js";
import { linkList, remembered } from "./links.js";
import { notify } from "./notices.js";
import { query, say } from "./words.js";

async function invite(token, table) {
  const known = remembered().find(({ watch }) => watch === table.watch);
  const note = html("p", {}, say(known ? "send_links" : "watch_link"));
  const now = await call("table", { token }).catch(() => table);
  showDialog(say("invite"), note, linkList(known ?? { seats: [], watch: table.watch }, now));
}

function resign(token) {
  const leave = () => call("table/resign", { token, body: {} }).catch(({ message }) => notify(message));
  confirm(say("resign"), say("resign_question"), leave);
}

export function layHeader(box, token, table) {
  fill(byId("title"), table.components.title);
  fill(byId("variants"), [...table.variants, ...(box.me ? [] : [say("watching")])].join(" · "));
  byId("rulebook").href = table.rulebook ?? `rulebook/${table.watch}${query}`;
  byId("cards").hidden = ![...box.cards.values()].some(textOf);
  byId("cards").onclick = () => showDialog(say("cards"), texts(box, box.cards.keys()));
  byId("invite").hidden = !table.watch;
  byId("invite").onclick = () => invite(token, table);
  byId("resign").onclick = () => resign(token);
}

/** The title and the icon are all that shows of a tab in the background. */
export function showTurnInTab({ components }, stand) {
  const news = { due: `● ${say("your_move")}`, over: say("game_over") }[stand];
  document.title = news ? `${news} · ${components.title}` : components.title;
  document.querySelector("[rel=icon]").href = `static/${stand === "due" ? "icon-due" : "icon"}.svg`;
}

// On a narrow screen the links are a menu, which any other click closes.
document.addEventListener("click", ({ target }) => {
  const menu = byId("menu");
  if (!target.closest("select")) menu.ariaExpanded = target === menu && menu.ariaExpanded === "false";
});

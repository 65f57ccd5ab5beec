// A table's links. The server keeps only digests, so the browser that made a table remembers them.

import { linkFor } from "./api.js";
import { capital, html } from "./dom.js";
import { noun, say } from "./words.js";

const KEY = "hoyle.tables.1";
const MOST = 30;

export function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? [];
  } catch {
    return [];
  }
}

export function remember(table) {
  const others = remembered().filter((other) => other.watch !== table.watch);
  try {
    localStorage.setItem(KEY, JSON.stringify([table, ...others].slice(0, MOST)));
  } catch {
    // With storage turned off, the links are still on the page.
  }
}

export function linkList({ seats, watch }) {
  const rows = seats.map(({ seat, name, token }) =>
    row(name ? `${name} (${noun(seat)})` : capital(noun(seat)), token, "play"),
  );
  return html("ul", { class: "links" }, rows, row(say("spectators"), watch, "watch"));
}

function row(who, token, action) {
  const link = linkFor(token);
  const label = say("link_for", { who });
  const field = html("input", { readonly: true, value: link, "aria-label": label });
  async function copy({ target }) {
    field.select();
    // The clipboard is only there on localhost and HTTPS.
    await (navigator.clipboard?.writeText(link) ?? document.execCommand("copy"));
    target.textContent = say("copied");
  }
  return html(
    "li",
    {},
    html("b", {}, who),
    field,
    html("button", { type: "button", onclick: copy }, say("copy")),
    html("a", { class: "button primary", href: link, target: "_blank" }, say(action)),
  );
}

// The page's short messages: why a click made no move, what a thing is, and a lost connection.

import { byId, capital, fill, html } from "./dom.js";

export function warn(message) {
  fill(byId("connection"), message).hidden = !message;
}

export function notify(message, kind = "refusal") {
  fill(byId("notice"), message && capital(message)).className = kind;
}

/** Says what was last clicked is or does, so that no text needs a pointer held over it. */
export function describe(text, name) {
  fill(byId("reading"), text && [name && [html("b", {}, name), " "], capital(text)]);
}

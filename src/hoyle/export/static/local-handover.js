// Passing the device round: one person's cards are out of sight before the next one looks.

import { byId, capital, fill, html } from "./dom.js";
import { pause } from "./server.js";
import { noun, say } from "./words.js";

const DRAWING = 30;

document.head.append(html("link", { rel: "stylesheet", href: "static/local-play.css" }));

const curtain = html("section", { id: "curtain" });
const offer = html("div", { id: "handover" });
let offered = null;

/** Hides the whole table behind a few words and a button. */
export function showCurtain(heading, label, onclick) {
  const button = html("button", { class: "primary", onclick }, label);
  byId("dialog").close();
  document.body.append(fill(curtain, html("h2", {}, heading), button));
  button.focus({ preventScroll: true });
}

/** Offers to pass the device to whoever is `next`. `pass` has the referee show a seat. */
export function showHandover({ players }, { seat, next }, pass) {
  // A button that was replaced in the middle of a click would lose it.
  if (next === offered) return;
  offered = next;
  const who = players.find((player) => player.seat === next)?.name || (next && noun(next));
  const words = next && say("pass_to", { seat: who });

  async function lift(event) {
    // The second half of a double click on the offer must not get through.
    if (event.detail > 1) return;
    event.target.disabled = true;
    const { version } = await pass(next);
    const main = document.querySelector("main");
    while (main.ariaBusy || !(main.dataset.version >= version)) await pause(DRAWING);
    curtain.remove();
  }
  const lower = () => showCurtain(capital(words), say("show_seat", { seat: who }), lift);

  byId("asking").after(
    fill(offer, next && html("button", { class: "primary", onclick: lower }, capital(words))),
  );
  // Where nobody has had the device yet, there is nothing to read first.
  if (next && seat === null && !curtain.isConnected) lower();
}

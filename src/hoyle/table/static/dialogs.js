// What opens over the table: a list of cards, the actions on offer, or a question.

import { texts } from "./cards.js";
import { byId, capital, fill, html } from "./dom.js";
import { polished } from "./story.js";
import { say, verb } from "./words.js";

export function showDialog(title, ...content) {
  fill(byId("dialog-title"), title);
  fill(byId("dialog-body"), content);
  byId("dialog").showModal();
}

/** Asks before something that cannot be undone. */
export function confirm(title, question, proceed) {
  const onclick = () => {
    byId("dialog").close();
    proceed();
  };
  showDialog(title, html("p", {}, question), html("button", { class: "danger", onclick }, title));
  byId("dialog").querySelector("form button").focus();
}

/** How to move, what each action on offer does, and what the viewer's cards do. */
export function showHelp(box, view) {
  const actions = Object.entries(view.prompt.actions)
    .filter(([, text]) => text)
    .map(([action, text]) => [html("dt", {}, capital(verb(action))), html("dd", {}, polished(box, text))]);
  const held = [...byId("hand").querySelectorAll("[data-card]")].map(({ dataset }) => dataset.card);
  showDialog(say("help"), html("p", {}, say("how_to_move")), html("dl", {}, actions), texts(box, held));
}

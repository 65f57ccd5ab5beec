// Shows a choice: lights what can be clicked, and gives every move a button as well.

import { suitSign } from "./cards.js";
import { byId, capital, fill, html } from "./dom.js";
import { menuOf } from "./menu.js";
import { kindOf, nameOf } from "./options.js";
import { polished } from "./story.js";
import { listed, noun, say, verb } from "./words.js";

export function labelOf(box, { action, args, label, label_key }) {
  if (label_key) {
    const routes = args.filter(({ sort, value }) => sort === "route" && box.routes.has(value));
    const via = routes.flatMap(({ value }) => stopsOf(box, value));
    return polished(box, via.length ? say("by", { move: label, places: listed(via) }) : label);
  }
  function words({ name, value, sort, zone }) {
    if (zone) return say("card_at", { position: value });
    if (sort === "number") return name === action ? value : `${noun(name)} ${value}`;
    if (sort === "route" && box.routes.has(value)) return routeWords(box, value);
    if (sort === "seat" && value) return box.who(value);
    const sign = sort === "thing" && suitSign(value);
    return sign || box.ownWords(value ?? "none");
  }
  return polished(box, `${capital(verb(action))} ${args.map(words).join(", ")}`.trim());
}

function stopsOf(box, route) {
  const { places } = box.routes.get(route);
  return places.slice(1, -1).filter((place) => box.isNamed(place)).map(noun);
}

function routeWords(box, route) {
  const [, ...places] = box.routes.get(route).places;
  const via = stopsOf(box, route);
  const values = { place: box.words(places.at(-1)), length: places.length, places: listed(via) };
  return say(via.length ? "route_by" : "route", values);
}

/** The thing that a key stands for, in words. */
export function keyWords(box, key) {
  const name = nameOf(key);
  if (kindOf(key) === "action") return verb(name);
  if (kindOf(key) === "seat") return box.who(name);
  if (kindOf(key) === "card" && !box.cards.has(name)) return say("card_at", { position: name });
  return polished(box, box.ownWords(name));
}

export const pickedWords = (box, { picked }) =>
  picked.filter(([key]) => kindOf(key) !== "move").map(([key]) => keyWords(box, key)).join(", ");

/** Marks the things on the page, and gives the keys of those that it lit. */
function light(choice, view) {
  const [lit, picks, found] = [choice.lit, choice.picked.flat(), new Set()];
  const pieces = Object.keys(view.pieces).filter((piece) => lit.has(`piece:${piece}`));
  const covered = pieces.map((piece) => `place:${view.pieces[piece].at}`);
  for (const element of document.querySelectorAll("main [data-key]:not(#choices *)")) {
    const { key } = element.dataset;
    const idle = element.closest("[data-idle]");
    const [isLit, picked] = [!idle && lit.has(key), !idle && picks.includes(key)];
    element.classList.toggle("lit", isLit);
    element.classList.toggle("picked", picked);
    element.classList.toggle("covered", isLit && covered.includes(key));
    element.classList.remove("hinted");
    // The seats may be out of sight, so a choice of one is given buttons in any case.
    if (isLit && kindOf(key) !== "seat") found.add(key);
    const attributes = { "aria-pressed": picked };
    if (element.tagName !== "BUTTON") Object.assign(attributes, { role: "button", tabindex: 0 });
    for (const [name, value] of Object.entries(attributes)) {
      if (isLit || picked) element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
  }
  return found;
}

/** A click on a button is heard where any click is: by its `data-move` or its `data-key`. */
export function showChoice(box, board, choice, view, clear) {
  const found = light(choice, view);
  const { options, picks, sole } = choice;
  const actions = view.prompt?.actions ?? {};
  const rest = () => board?.trace(sole?.trail ?? []);
  board?.offer(options.map(({ events }) => events));

  function moveButton({ move, trail, events }) {
    const trace = () => board?.trace(trail ?? []);
    const pointing = { onpointerenter: trace, onfocus: trace, onpointerleave: rest, onblur: rest };
    const kind = sole || choice.all.length === 1 ? "primary" : "";
    const attributes = { class: kind, title: move.description, "data-move": move.text };
    const places = (board?.captures(events) ?? []).map((place) => box.words(place));
    const label = labelOf(box, move);
    const words = places.length ? say("capturing", { move: label, places: listed(places) }) : label;
    return html("button", { ...attributes, ...pointing }, words);
  }

  function button({ option, key, shown, barred, action, folded }) {
    if (barred) {
      const words = capital(verb(barred));
      const named = { title: actions[barred], "aria-label": say("why_not", { action: words }) };
      return html("button", { class: "barred", "data-key": `action:${barred}`, ...named }, words);
    }
    if (folded) {
      const summary = html("summary", {}, `${capital(verb(action))}…`);
      return html("details", {}, summary, folded.map(button));
    }
    if (!key) return moveButton(option);
    const { move } = option;
    const start = labelOf(box, { action: move.action, args: move.args.slice(0, shown) });
    return html("button", { title: move.description, "data-key": key }, `${start}…`);
  }

  const isAsking = picks.length > 0 && options.length > 1;
  const undo = { class: "barred", id: "unpick", "aria-label": say("unpick"), onclick: clear };
  fill(
    byId("choices"),
    picks.length > 0 && html("button", undo, `✕ ${pickedWords(box, choice)}`),
    isAsking && html("span", { id: "which" }, say("which")),
    menuOf(choice, Object.keys(actions), found).map(button),
  );
  // This comes last, since a button that loses the focus as it goes draws its own trail again.
  rest();
}

export function showHint(choice, move) {
  const option = choice.all.find((option) => option.move.text === move.text);
  const keys = option ? [...option.buttons, ...option.parts.flatMap(({ keys }) => keys)] : [];
  for (const element of document.querySelectorAll("main :is([data-key], [data-move])")) {
    const { key, move: text } = element.dataset;
    const meant = text === move.text || (keys.includes(key) && !element.closest("[data-idle]"));
    element.classList.toggle("hinted", meant);
  }
}

/** Keeps the keyboard's place while part of the page is drawn again. */
export function keepingFocus(draw) {
  const { key, move } = document.activeElement.dataset;
  draw();
  if (document.activeElement !== document.body || !(key || move)) return;
  const same = key && document.querySelector(`[data-key="${CSS.escape(key)}"]:is(.lit, .picked)`);
  (same || stops()[0])?.focus({ preventScroll: true });
}

function stops() {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const things = ":is(.lit, .picked)";
  return [
    ...all(`#hand ${things}`),
    ...all(`${things}:not(#hand *)`),
    ...all("#choices :is(summary, button:not(details:not([open]) *))"),
  ];
}

/** Moves the focus on or back among all that can be chosen. */
export function step(by) {
  const all = stops();
  const at = all.indexOf(document.activeElement);
  all.at(at < 0 ? Math.min(by, 0) : (at + by) % all.length)?.focus();
}

// Shows a choice: lights what can be clicked, and gives every move a button as well.

import { nameOf } from "./choosing.js";
import { suitSign } from "./cards.js";
import { byId, capital, fill, grouped, html } from "./dom.js";
import { polished } from "./story.js";
import { listed, noun, say, verb } from "./words.js";

const MOST_BUTTONS = 10;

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

/** Marks the things on the page, and gives the keys of those that it lit. */
function light(choice) {
  const [lit, found] = [choice.lit, new Set()];
  for (const element of document.querySelectorAll("main [data-key]:not(#choices *)")) {
    const { key } = element.dataset;
    const idle = element.closest("[data-idle]");
    const [isLit, picked] = [!idle && lit.has(key), !idle && choice.picked.includes(key)];
    element.classList.toggle("lit", isLit);
    element.classList.toggle("picked", picked);
    element.classList.remove("hinted");
    if (isLit) found.add(key);
    const attributes = { "aria-pressed": picked };
    if (element.tagName !== "BUTTON") Object.assign(attributes, { role: "button", tabindex: 0 });
    for (const [name, value] of Object.entries(attributes)) {
      if (isLit || picked) element.setAttribute(name, value);
      else element.removeAttribute(name);
    }
  }
  return found;
}

export function showChoice(box, board, choice, actions, { play, explain, clear }) {
  const found = light(choice);
  const { options, picked } = choice;
  const sole = picked.length > 0 && options.length === 1;
  const rest = () => board?.trace(sole ? (options[0].trail ?? []) : []);
  rest();

  function moveButton({ move, trail }) {
    const trace = () => board?.trace(trail ?? []);
    const pointing = { onpointerenter: trace, onfocus: trace, onpointerleave: rest, onblur: rest };
    const kind = sole || choice.all.length === 1 ? "primary" : "";
    const attributes = { class: kind, title: move.description, "data-move": move.text };
    return html(
      "button",
      { ...attributes, ...pointing, onclick: () => play(move) },
      labelOf(box, move),
    );
  }

  /** Many moves of one action are narrowed by the first argument in which they differ. */
  function narrowed(alike) {
    const at = alike[0].words.findIndex((key, n) => alike.some(({ words }) => words[n] !== key));
    const groups = [...grouped(alike, ({ words }) => words[at])];
    if (alike.length <= MOST_BUTTONS || groups.length === alike.length)
      return alike.map(moveButton);
    return groups.map(([key, [first, other]]) => {
      if (!other) return moveButton(first);
      const start = labelOf(box, { action: first.move.action, args: first.move.args.slice(0, at + 1) });
      return html("button", { title: first.move.description, "data-key": key }, `${start}…`);
    });
  }

  function buttonsFor(action, alike) {
    const [words, title] = [capital(verb(action)), actions[action]];
    if (alike.length === 0) {
      const onclick = () => explain(`action:${action}`);
      return html(
        "button",
        { class: "barred", title, "aria-label": say("why_not", { action: words }), onclick },
        words,
      );
    }
    const clickable = alike.every(({ first }) => first.some((key) => found.has(key)));
    const few = options.length <= MOST_BUTTONS && (picked.length > 0 || !clickable);
    const settled = picked.length > 0 || choice.all.length === 1 || !alike[0].move.args.length;
    if (few || (alike.length === 1 && settled)) return alike.map(moveButton);
    if ([...byAction.values()].filter(([{ move }]) => move.args.length).length > 1) {
      return html("button", { title, "data-key": `action:${action}` }, `${words}…`);
    }
    const sorted = alike.toSorted((a, b) => (a.trail?.length ?? 0) - (b.trail?.length ?? 0));
    if (!clickable) return narrowed(sorted);
    return html("details", {}, html("summary", {}, `${words}…`), sorted.map(moveButton));
  }

  const byAction = grouped(options, ({ move }) => move.action);
  const names = picked.length ? [...byAction.keys()] : Object.keys(actions);
  const undo = picked.map((key) => polished(box, box.words(nameOf(key)))).join(", ");
  fill(
    byId("choices"),
    names.map((action) => buttonsFor(action, byAction.get(action) ?? [])),
    undo && html("button", { class: "barred", onclick: clear }, `✕ ${undo}`),
  );
}

export function showHint(choice, move) {
  const { keys = [] } = choice.all.find((option) => option.move.text === move.text) ?? {};
  for (const element of document.querySelectorAll("main :is([data-key], [data-move])")) {
    const { key, move: text } = element.dataset;
    const meant =
      text === move.text || ([...keys].includes(key) && !element.closest("[data-idle]"));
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

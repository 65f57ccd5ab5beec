// The lobby's rules: house rules to tick, pasted text, settings, and what is wrong with them.

import { byId, capital, fill, html } from "./dom.js";
import { arrange, chosen } from "./lobby-draft.js";
import { listed, noun, say } from "./words.js";

const PASTED = "pasted.rules";

const text = byId("text");
const settingRows = new Map();

export function option(attributes, title, ...notes) {
  const small = notes.map((note) => html("small", {}, note));
  return html("label", {}, html("input", attributes), html("span", {}, html("b", {}, title), small));
}

/** Lays out a game's house rules. `changed` is told whether the change was a key press. */
export function showRules(game, changed) {
  function onchange() {
    chosen().variants = [...byId("variants").querySelectorAll(":checked")].map((t) => t.value);
    changed(false);
  }
  const offered = (name) => game.variants.some((variant) => variant.name === name);
  const ticked = (chosen().variants = chosen().variants.filter(offered));
  const ticks = game.variants.map(({ name: value, title, text }) =>
    option({ type: "checkbox", value, checked: ticked.includes(value), onchange }, title, text),
  );
  fill(byId("variants"), ticks);
  text.value = chosen().text;
  text.placeholder = game.name ? `variant "Our way" of ${game.name}\n\n…` : 'game "Ours"\n\n…';
  text.oninput = () => {
    chosen().text = text.value;
    numberLines();
    changed(true);
  };
  byId("own").open = !game.name || text.value !== "";
  byId("tuning").open = Object.keys(chosen().settings).length > 0;
  settingRows.clear();
  showSettings([]);
  showProblems(game, null);
}

export function showSettings(settings, changed) {
  const rows = settings.map(({ name, value, choices, bounds, text }) => {
    const kind = typeof value;
    if (settingRows.get(name)?.dataset.kind !== kind) {
      settingRows.set(name, settingRow(name, kind, changed));
    }
    const row = settingRows.get(name);
    const [field, about] = [row.querySelector("input"), row.querySelector("small")];
    if (kind === "boolean") field.checked = chosen().settings[name] ?? value;
    else if (field !== document.activeElement) field.value = chosen().settings[name] ?? value;
    [field.min, field.max] = bounds ?? ["", ""];
    fill(about, kind === "boolean" ? text : `${text} (${bounds?.join("–") ?? choices})`);
    return row;
  });
  arrange(byId("settings"), rows);
  byId("tuning").hidden = rows.length === 0;
}

function settingRow(name, kind, changed) {
  const type = { boolean: "checkbox", number: "number" }[kind];
  function oninput({ target }) {
    const value = kind === "boolean" ? target.checked : target.value.trim();
    if (value === "") delete chosen().settings[name];
    else chosen().settings[name] = value;
    changed(kind !== "boolean");
  }
  const row = option({ type, name: `set ${name}`, size: 5, oninput }, capital(noun(name)), "");
  row.dataset.kind = kind;
  return row;
}

export function showProblems(game, refusal) {
  const { problems = [], clashing = [] } = refusal ?? {};
  const shown = problems.map((problem) => {
    const onclick = () => problem.file === PASTED && goTo(problem);
    return html("button", { type: "button", class: "problem", onclick }, problem.text);
  });
  const titleOf = (name) => game.variants.find((each) => each.name === name)?.title;
  const quoted = clashing.map((name) => say("quoted", { title: titleOf(name) ?? say("own_rules") }));
  const message = clashing.length
    ? say("clashing", { rules: listed(quoted) })
    : (problems.length ? say("mistakes") : null) ?? wrongSetting(refusal) ?? refusal?.message;
  // What the checker says of a clash helps only the author of one of the house rules.
  const details = clashing.length && !clashing.includes(PASTED) ? [] : shown;
  fill(byId("problems"), message && html("p", {}, message), details);
  for (const tick of byId("variants").querySelectorAll("input")) {
    tick.parentElement.classList.toggle("wrong", clashing.includes(tick.value));
  }
  numberLines(problems.filter(({ file }) => file === PASTED).map(({ line }) => line));
}

function wrongSetting(refusal) {
  const field = refusal && byId("settings").querySelector(":invalid");
  if (!field?.min) return null;
  byId("tuning").open = true;
  const setting = field.parentElement.querySelector("b").textContent;
  return say("out_of_range", { setting, low: field.min, high: field.max });
}

function numberLines(wrong = []) {
  const numbers = text.value.split("\n").map((_, index) => index + 1);
  const line = (n) => html("div", { class: wrong.includes(n) && "wrong" }, n);
  fill(byId("gutter"), numbers.map(line)).scrollTop = text.scrollTop;
}

function goTo({ line, column }) {
  const lines = text.value.split("\n");
  const start = lines.slice(0, line - 1).reduce((sum, before) => sum + before.length + 1, 0);
  text.focus();
  text.setSelectionRange(start + column - 1, start + (lines[line - 1]?.length ?? 0));
}

text.addEventListener("scroll", () => (byId("gutter").scrollTop = text.scrollTop));

// The page's words, in the reader's language. The server has the translations.

import { capital, html } from "./dom.js";
import fetched from "./texts.js";

const KEY = "hoyle.language"; // Where texts.js looks for the reader's choice.

const { language, languages, texts, chosen } = fetched;
let [nouns, verbs] = [new Map(), new Map()];

/** What asks the server for this language. Without it, the server speaks its own. */
export const query = chosen ? `?language=${chosen}` : "";

export const say = (key, values = {}) => texts[key].replace(/\{(\w+)\}/g, (_, n) => values[n]);

export const has = (key) => Object.hasOwn(texts, key);

export const listed = (words) =>
  new Intl.ListFormat(language === "en" ? "en-GB" : language).format(words);

/** Takes the words for a game's names and actions. */
export function learn({ names = {}, actions = {} }) {
  [nouns, verbs] = [new Map(Object.entries(names)), new Map(Object.entries(actions))];
}

const spaced = (name) => String(name).replaceAll("_", " ");

export const noun = (name) => nouns.get(name) ?? spaced(name);

export const verb = (action) => verbs.get(action) ?? spaced(action);

function choose({ target }) {
  const address = new URL(location.href);
  try {
    localStorage.setItem(KEY, target.value);
    address.searchParams.delete("language");
  } catch {
    address.searchParams.set("language", target.value);
  }
  history.replaceState(null, "", address);
  location.reload();
}

/** Words the page's fixed parts, and gives a menu of the languages. */
export function translate() {
  document.documentElement.lang = language;
  for (const element of document.querySelectorAll("[data-text], [data-label]")) {
    const { text, label } = element.dataset;
    if (text) element.textContent = say(text);
    if (label) element.setAttribute("aria-label", say(label));
  }
  const options = [...new Set([language, ...languages])].map((code) => {
    const name = new Intl.DisplayNames([code], { type: "language" }).of(code);
    return html("option", { value: code, selected: code === language }, capital(name));
  });
  const attributes = { "aria-label": say("language"), onchange: choose, hidden: options.length < 2 };
  return html("select", attributes, options);
}

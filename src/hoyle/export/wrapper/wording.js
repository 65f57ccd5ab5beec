// Fills in texts, in the language of the export. A phrase is `{ value, words }`: a value as JSON
// has it, and a function from an inflected form to its words.

/** The phrase for an entry of the tables. */
export function phrase([value, plain, forms = {}]) {
  return { value, words: (form) => (Object.hasOwn(forms, form) ? forms[form] : plain) };
}

export class Language {
  #texts;

  constructor(texts) {
    this.#texts = texts;
  }

  /** One of the engine's texts, as `{ text, key, values }`. A value is a phrase, or plain. */
  say(key, values = {}) {
    const asPhrase = (value) => (value.words ? value : phrase([value, String(value)]));
    const named = Object.entries(values).map(([name, value]) => [name, asPhrase(value)]);
    return filled(this.#texts[key], new Map(named));
  }

  /** A sentence of the tables. Only the phrases that it names are read. */
  tell(sentence, phrases) {
    const resolved = (fill) => {
      if (Array.isArray(fill)) return row(fill.map((n) => (n === null ? null : phrases[n])));
      return fill.term ? phrase(fill.term) : phrases[fill];
    };
    return filled(sentence, new Map(sentence.fills.map(([name, fill]) => [name, resolved(fill)])));
  }

  /** A list in a sentence, cut short after `most`. */
  listed(items, joiner = "and", most = Infinity) {
    const shown = items.slice(0, most).map((item) => (item.words ? item : phrase([item, item])));
    const words = (form) => {
      const each = shown.map((item) => item.words(form));
      const count = items.length - shown.length;
      if (count > 0) each.push(this.say("hoyle.list.more", { count }).text);
      if (each.length < 2) return each[0] ?? this.#nothing(form);
      const last = each.pop();
      return this.say(`hoyle.list.${joiner}`, { others: each.join(", "), last }).text;
    };
    return { value: shown.map(({ value }) => value), words };
  }

  #nothing(form) {
    return phrase(this.#texts.nothing).words(form);
  }
}

function row(phrases) {
  return {
    value: phrases.filter(Boolean).map(({ value }) => value),
    words: (form) => phrases.map((each) => each?.words(form) ?? "?").join(" "),
  };
}

function filled({ key, templates, count, plurals }, phrases) {
  const number = Math.abs(phrases.get(count)?.value);
  const plural = Number.isNaN(number) ? 0 : plurals[Math.min(number, 100 + (number % 100))];
  let text = "";
  for (const part of templates[plural]) {
    const words = typeof part === "string" ? part : phrases.get(part[0]).words(part[1]);
    text = words ? text + words : text.replace(/ $/, "");
  }
  const values = Object.fromEntries([...phrases].map(([name, { value }]) => [name, value]));
  return { text, key, values };
}

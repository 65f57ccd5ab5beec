// Reads the text of a move as people type it: in any letter case, and with arguments left out.

const NUMBER = /^[+-]?[0-9]{1,10}$/;
const FLAGS = new Map(Object.entries({ true: 1, yes: 1, false: 0, no: 0 }));

/** The words of a move or a name, without the punctuation and spacing that mean nothing. */
export function split(text) {
  const plain = text
    .normalize("NFC")
    .replace(/[\]\ufeff\u200b'"\u2018\u2019\u201c\u201d]/g, "")
    .replace(/[\u2010\u2011\u2013\u2212]/g, "-")
    .replace(/[\s,\x1c-\x1f\x85]+/g, " ")
    .replace(/ ?[.[] ?/g, ".");
  return plain.split(" ").filter(Boolean);
}

export function folded(text) {
  return text.toUpperCase().toLowerCase();
}

/** Whether a number is among those that the tables list, or give as a range. */
export function isAmong(number, { values, start, stop }) {
  return values?.includes(number) ?? (start <= number && number < stop);
}

/** All that an argument could ever be, if it is a thing. */
export function thingsOf({ sort, values, start, stop }) {
  if (sort !== "thing") return [];
  return values ?? Array.from({ length: stop - start }, (_, n) => start + n);
}

export class Notation {
  #spellings;
  #things = new Map();
  #known = new Set(FLAGS.keys());
  #longest = 1;

  constructor(names) {
    this.#spellings = names.things.map((name) => split(name).join(" "));
    for (const [thing, spelling] of this.#spellings.entries()) {
      const key = folded(spelling);
      this.#things.set(key, [...(this.#things.get(key) ?? []), thing]);
      for (const word of key.split(" ")) this.#known.add(word);
      this.#longest = Math.max(this.#longest, key.split(" ").length);
    }
  }

  /**
   * A value for each pick, or `null` for one left out. Each word goes to the first pick that it
   * could ever fit. If that fails, words go to the picks in order, so that a rule can refuse them.
   */
  read(words, picks) {
    const strictly = this.#read(words, picks, true);
    return strictly ?? this.#asAGroup(words, picks) ?? this.#read(words, picks, false);
  }

  /** A lone argument such as `3+6+6`, from its members in any order, as in `6 3 6`. */
  #asAGroup(words, picks) {
    if (picks.length !== 1) return null;
    const members = (text) => split(folded(text).replaceAll("+", " ")).sort().join(" ");
    const [names, typed] = [this.#spellings, members(words.join(" "))];
    const fits = (thing) => names[thing].includes("+") && members(names[thing]) === typed;
    const found = thingsOf(picks[0]).find(fits);
    return found === undefined ? null : [found];
  }

  /** The first word that is no part of any value. */
  unknown(words) {
    return words.find((word) => !this.#known.has(folded(word)) && !NUMBER.test(word));
  }

  #read(words, picks, strict) {
    const tried = new Set();
    const rest = (word, pick) => {
      if (word === words.length) return Array(picks.length - pick).fill(null);
      if (pick === picks.length || tried.has(`${word} ${pick}`)) return null;
      tried.add(`${word} ${pick}`);
      const { sort } = picks[pick];
      for (let end = Math.min(words.length, word + this.#longest); end > word; end--) {
        for (const value of this.#values(words.slice(word, end).join(" "), sort)) {
          const fits = !strict || isAmong(value, picks[pick]);
          const later = fits && rest(end, pick + 1);
          if (later) return [value, ...later];
        }
      }
      const later = strict && rest(word, pick + 1);
      return later ? [null, ...later] : null;
    };
    return rest(0, 0);
  }

  #values(text, sort) {
    if (sort === "flag") return FLAGS.has(folded(text)) ? [FLAGS.get(folded(text))] : [];
    if (sort === "number") return NUMBER.test(text) && Math.abs(text) < 2 ** 31 ? [text | 0] : [];
    // Of two names that differ only in letter case, the one that was typed comes first.
    const differs = (thing) => this.#spellings[thing] !== text;
    return [...(this.#things.get(folded(text)) ?? [])].sort((a, b) => differs(a) - differs(b));
  }
}

/** The known name that is most like a misspelt one, if any is near enough. */
export function nearest(name, known) {
  const typed = folded(name);
  let best = { likeness: 0.7, key: "" };
  for (const other of known.filter((other) => other !== name)) {
    const key = folded(other);
    const [a, b] = [[...key], [...typed]];
    const likeness = (2 * shared(a, b)) / (a.length + b.length);
    const better = likeness > best.likeness || (likeness === best.likeness && key >= best.key);
    if (better) best = { likeness, key, other };
  }
  return best.other;
}

/** The letters of the longest common run, and likewise on each side, as in Python's difflib. */
function shared(a, b) {
  let [from, to, size] = [0, 0, 0];
  for (let i = 0; i < a.length; i++) {
    for (let j = 0; j < b.length; j++) {
      let run = 0;
      while (i + run < a.length && a[i + run] === b[j + run]) run++;
      if (run > size) [from, to, size] = [i, j, run];
    }
  }
  if (size === 0) return 0;
  const before = shared(a.slice(0, from), b.slice(0, to));
  return before + size + shared(a.slice(from + size), b.slice(to + size));
}

// Looks integers up in the tables: by name for programs, and in words for people.
import { Language, phrase } from "./wording.js";

export class Names {
  #names;

  constructor(tables) {
    this.#names = tables.names;
    this.language = new Language(tables.texts);
    this.things = Object.values(tables.names.thing).map(([name]) => name ?? "none");
  }

  value(sort, number) {
    return this.#entry(sort, number)[0];
  }

  words(sort, number) {
    return this.#entry(sort, number)[1];
  }

  phrase(sort, number) {
    return phrase(this.#entry(sort, number));
  }

  /** A seat by its name, to set into a text. */
  seat(name) {
    return this.things.includes(name) ? this.phrase("thing", this.things.indexOf(name)) : name;
  }

  /** The move for an option or a chance with some arguments. */
  move(seat, form, numbers) {
    const args = form.picks.map(({ name, sort, kind, zone }, n) => {
      return { name, value: this.value(sort, numbers[n]), sort: kind, ...(zone && { zone }) };
    });
    const written = args.map(({ value }) => String(value ?? "none"));
    const texts = written.map((text) => (form.quoted && text.includes(" ") ? `'${text}'` : text));
    const words = form.picks.map(({ sort }, n) => this.words(sort, numbers[n]));
    const { action, description } = form;
    const text = [action, ...texts].join(" ");
    const label = words.length > 0 ? `${form.label} ${words.join(", ")}` : form.label;
    return { seat, action, text, label, description, args };
  }

  #entry(sort, number) {
    if (sort === "number") return [number, String(number)];
    return this.#names[sort][sort === "flag" && number ? 1 : number];
  }
}

/** Words as a list in an English message for a programmer. */
export function listed(words, joiner = "and") {
  if (words.length < 2) return words[0] ?? "nothing";
  return `${words.slice(0, -1).join(", ")} ${joiner} ${words.at(-1)}`;
}

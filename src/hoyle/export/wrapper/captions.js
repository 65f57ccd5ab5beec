// Words the prompt and the figures of a view, and a move's label, from values that the module reads.
import { phrase } from "./wording.js";

export class Captions {
  #tables;
  #names;
  #machine;

  constructor(tables, names, machine) {
    this.#tables = tables;
    this.#names = names;
    this.#machine = machine;
  }

  /** What the seat at an index is asked, when it owes a decision and has picked some cards. */
  prompt(position, seat, index, picked) {
    const { decisions, options, actions, seats, secrets } = this.#tables;
    const [names, decision] = [this.#names, decisions[index]];
    const read = this.#machine.read(position, 1 + index);
    const [part, asker, zone, least, most, needed, left, ...rest] = read;
    const isPass = (n) => options[n].action === "pass" && options[n].picks.length === 0;
    const only =
      decision.options.some(isPass) &&
      this.#machine.legal(position, seat).every(([option]) => isPass(option));
    const by = asker && names.things[asker] !== seats[seat] ? names.phrase("thing", asker) : null;
    const action = part ? phrase(actions[part]) : null;
    const say = (key, values) => names.language.say(`hoyle.prompt.${key}`, values).text;

    const said = this.#told(decision.caption, rest);
    const texts = [said.text];
    if (!decision.worded) {
      if (by && action) texts.unshift(say("asked_in", { seat: by, action }));
      else if (by) texts.unshift(say("asked", { seat: by }));
      else if (action) texts.unshift(say("part_of", { action }));
    }
    const [count, reached] = [picked.length, needed - left];
    if (count && needed >= 0) texts.push(say("sum_so_far", { reached, needed, count: left }));
    else if (count && least === most) texts.push(say("cards_to_go", { count: most - count }));
    else if (count) texts.push(say("cards_so_far", { count }));
    if (only) texts.push(say(secrets ? "only_pass_unseen" : "only_pass"));

    const offered = decision.options.map((n) => [options[n].action, options[n].description]);
    return {
      ...said,
      text: texts.filter(Boolean).join(" "),
      action: action?.value ?? null,
      asked_by: by?.value ?? null,
      zone: zone ? names.value("zone", zone) : null,
      wanted:
        decision.pile === null ? null : { least: Math.max(least, 0), most: most < 0 ? null : most },
      sum: decision.column ? { column: decision.column, needed, reached } : null,
      only_pass: only,
      actions: Object.fromEntries(offered),
      picked,
    };
  }

  /** The value of each figure whose audience a viewer `sees`, and the label of each that has one. */
  figures(position, sees) {
    const values = this.#machine.read(position, 0);
    const [shown, figures] = [[], []];
    for (const { id, sort, caption, ...label } of this.#tables.figures) {
      const [audience, value, ...rest] = values.splice(0, 2 + caption.sorts.length);
      if (!sees(audience)) continue;
      shown.push([id, this.#names.value(sort, value)]);
      if (value || sort === "number") figures.push([id, { ...label, ...this.#told(caption, rest) }]);
    }
    return { shown: Object.fromEntries(shown), figures: Object.fromEntries(figures) };
  }

  /** The move, with the label that the rules give it, if they do. */
  labelled(position, move, [option, ...numbers]) {
    const { caption } = this.#tables.options[option];
    if (!caption) return move;
    const values = this.#machine.read(position, 1 + this.#tables.decisions.length + option, numbers);
    const { text, key } = this.#told(caption, values);
    return { ...move, label: text, label_key: key };
  }

  #told({ sentence, sorts }, values) {
    const phrases = sorts.map((sort, n) => this.#names.phrase(sort, values[n]));
    return this.#names.language.tell(sentence, phrases);
  }
}

// Lists legal moves, and finds the one that some text means or else says why there is none.
// An offer is `{ move, candidate }`: a move as callers see it, and as the module does.
import { Captions } from "./captions.js";
import { IllegalMove, shortened } from "./errors.js";
import { ASKED, CHANCE } from "./machine.js";
import { Notation, folded, nearest, split, thingsOf } from "./notation.js";
import { phrase } from "./wording.js";

/** Chance's place among the indexes of seats. */
export const BY_CHANCE = -1;

const LONGEST_MOVE = 2000;
const MOST_SHOWN = 8;

export class Moves {
  #tables;
  #names;
  #machine;
  #notation;
  #captions;

  constructor(tables, names, machine) {
    this.#tables = tables;
    this.#names = names;
    this.#machine = machine;
    this.#captions = new Captions(tables, names, machine);
    this.#notation = new Notation(names);
  }

  /** The offers to chance, or to a seat that is to move. */
  offers(position, seat) {
    if (seat === BY_CHANCE) return this.#outcomes(position);
    const { seats, options } = this.#tables;
    return this.#machine.legal(position, seat).map((candidate) => {
      const move = this.#names.move(seats[seat], options[candidate[0]], candidate.slice(1));
      return { move: this.#captions.labelled(position, move, candidate), candidate };
    });
  }

  /** The offer that the text means. */
  find(position, seat, text) {
    const offers = this.offers(position, seat);
    const exact = offers.find(({ move }) => move.text === text);
    if (exact) return exact;
    if (text.length > LONGEST_MOVE) throw this.#unknown("too_long", offers);
    const words = split(text);
    if (words.length === 0) throw this.#unknown("empty", offers);
    if (seat === BY_CHANCE) return this.#findOutcome(position, words, offers);
    return this.#findMove(position, seat, words, offers);
  }

  #outcomes(position) {
    const chance = this.#tables.chances[position.state[CHANCE] - 1];
    const outcomes = this.#machine.outcomes(position);
    const counts = new Map();
    for (const outcome of outcomes) counts.set(outcome, (counts.get(outcome) ?? 0) + 1);
    return [...counts].map(([outcome, ways]) => {
      const move = this.#names.move("chance", chance, [outcome]);
      const probability = fraction(ways, outcomes.length);
      return { move: { ...move, probability }, candidate: [0, outcome] };
    });
  }

  #findOutcome(position, typed, offers) {
    const chance = this.#tables.chances[position.state[CHANCE] - 1];
    const words = folded(typed[0]) === chance.action ? typed.slice(1) : typed;
    const offer = this.#onlyFit([0, ...this.#read(words, chance, offers)], offers);
    if (offer) return offer;
    const message = this.#say("outcome", offers, { typed: shortened(words.join(" ")) });
    throw new IllegalMove(chance.action, message, chance.where);
  }

  #findMove(position, seat, [typed, ...words], offers) {
    const { decisions, options } = this.#tables;
    const decision = decisions[position.state[ASKED + seat] - 1];
    const actions = decision.options.map((option) => options[option].action);
    const action = actions.includes(typed)
      ? typed
      : actions.find((a) => folded(a) === folded(typed));
    if (!action) {
      const opened = decision.options.filter((n) => this.#opens(options[n], typed));
      if (opened.length === 0) throw this.#misspelt("not_on_offer", offers, typed, actions);
      return this.#unnamed(position, seat, opened, [typed, ...words], offers);
    }
    let refusal;
    for (const option of decision.options.filter((n) => options[n].action === action)) {
      try {
        return this.#ofOption(position, seat, option, words, offers);
      } catch (error) {
        if (!(error instanceof IllegalMove)) throw error;
        refusal ??= error;
      }
    }
    throw refusal;
  }

  #ofOption(position, seat, option, words, offers) {
    const { decisions, options } = this.#tables;
    const decision = decisions[position.state[ASKED + seat] - 1];
    const wanted = [option, ...this.#read(words, options[option], offers)];
    return this.#onlyFit(wanted, offers) ?? this.#refuse(position, seat, decision, wanted);
  }

  /** Whether the word is a card or a cell such as `e2`, and could be the first argument. */
  #opens({ picks }, word) {
    const isNamed = (thing) => folded(split(this.#names.things[thing]).join(" ")) === folded(word);
    const firsts = picks.slice(0, 1).flatMap(thingsOf);
    return firsts.some((thing) => isNamed(thing) && this.#tables.openers.includes(thing));
  }

  /** The offer for some arguments without their action, or the refusal that came nearest to one. */
  #unnamed(position, seat, opened, words, offers) {
    const [found, refusals] = [[], []];
    for (const option of opened) {
      try {
        found.push(this.#ofOption(position, seat, option, words, offers));
      } catch (error) {
        if (!(error instanceof IllegalMove)) throw error;
        const near = new Map(this.#tables.options[option].nearness);
        const nearness = near.get(error.key) ?? near.get(error.rule) ?? Infinity;
        refusals.push({ error, nearness });
      }
    }
    if (found.length > 1) throw new IllegalMove("ambiguous_move", this.#say("ambiguous", found));
    const unsure = refusals.find(({ error }) => error.rule === "ambiguous_move");
    if (found.length > 0 && !unsure) return found[0];
    throw (unsure ?? refusals.reduce((a, b) => (b.nearness > a.nearness ? b : a))).error;
  }

  #read(words, { action, picks }, offers) {
    const reading = this.#notation.read(words, picks);
    if (reading) return reading;
    const usage = [action, ...picks.map(({ name }) => name.toUpperCase())].join(" ");
    const word = picks.length > 0 && this.#notation.unknown(words);
    const things = picks.flatMap(thingsOf).map((thing) => this.#names.things[thing]);
    const alike = offers.filter(({ move }) => move.action === action);
    const shown = alike.length > 0 ? alike : offers;
    if (word) throw this.#misspelt("unknown", shown, word, things);
    throw this.#unknown("misfit", shown, { typed: shortened(words.join(" ")), usage });
  }

  #refuse(position, seat, decision, wanted) {
    const { action, verb } = this.#tables.options[wanted[0]];
    const { language } = this.#names;
    const [index, lacking, ...values] = this.#machine.objection(position, seat, wanted);
    if (index === undefined) {
      const message = language.say("hoyle.refusal.last_resort", { action: phrase(verb) });
      throw new IllegalMove(action, message, decision.where);
    }
    const { rule, sentence, sorts, where } = this.#tables.refusals[index];
    if (lacking >= 0) {
      throw new IllegalMove(rule, language.say("hoyle.refusal.nothing_to_choose"), where);
    }
    const phrases = sorts.map((sort, n) => this.#names.phrase(sort, values[n]));
    throw new IllegalMove(rule, language.tell(sentence, phrases), where);
  }

  #onlyFit(wanted, offers) {
    const fits = ({ candidate }) =>
      wanted.every((value, n) => value === null || value === candidate[n]);
    const fitting = offers.filter(fits);
    if (fitting.length < 2) return fitting[0];
    throw new IllegalMove("ambiguous_move", this.#say("ambiguous", fitting));
  }

  #unknown(cause, offers, values) {
    return new IllegalMove("unknown_move", this.#say(cause, offers, values));
  }

  #misspelt(cause, offers, word, known) {
    const [typed, near] = [shortened(word), nearest(word, known)];
    if (near) return this.#unknown(`${cause}_near`, offers, { typed, near });
    return this.#unknown(cause, offers, { typed });
  }

  /** Why some text is no move, with the moves that could be typed. */
  #say(cause, offers, values) {
    const { language } = this.#names;
    const code = (text) => phrase([text, `\`${text}\``]);
    const actions = [...new Set(offers.map(({ move }) => move.action))];
    const byAction = offers.length > MOST_SHOWN && actions.length > 1;
    const texts = byAction ? actions : offers.map(({ move }) => move.text);
    const choices = language.listed(texts.map(code), "or", byAction ? Infinity : MOST_SHOWN);
    return language.say(`hoyle.typing.${cause}`, { ...values, choices });
  }
}

function fraction(ways, all) {
  let [factor, rest] = [all, ways];
  while (rest) [factor, rest] = [rest, factor % rest];
  return ways === all ? "1" : `${ways / factor}/${all / factor}`;
}

// Turns clicks into one of the legal moves. It knows no rule, and uses no DOM.
//
// A click is a list of keys, since it may mean a piece or the place under it, or a card or its pile.
// A pick keeps all of its meanings, so that none is guessed. A move is played only when it alone fits
// every pick, and the picks say what it spends and what it moves.

import { kindOf, nameOf, optionsFor } from "./options.js";

const shares = (keys, others) => keys.some((key) => others.includes(key));

/** Whether a part can be clicked, when some others have been. */
function isOpen(part, filled, picks) {
  if (filled.includes(part)) return false;
  if (part.role === "landing") return picks.length > 0;
  return !part.after || isFilled(part.after, filled, picks);
}

const isFilled = (part, filled, picks) =>
  filled.includes(part) || picks.some(([key]) => key === part.word);

/** The parts of an option that the picks stand for, one each, or `null` if they do not fit it. */
function match(option, picks, at = 0, filled = []) {
  if (at === picks.length) return filled;
  if (shares(picks[at], option.buttons)) return match(option, picks, at + 1, filled);
  for (const part of option.parts) {
    const fits = shares(picks[at], part.keys) && isOpen(part, filled, picks.slice(0, at));
    const found = fits && match(option, picks, at + 1, [...filled, part]);
    if (found) return found;
  }
  return null;
}

const fitting = (options, picks) => options.filter((option) => match(option, picks));

/** What a click on one thing may mean. A finger that touches a place may have aimed at its piece. */
export function meanings(choice, view, key, { pile, touch } = {}) {
  if (kindOf(key) === "piece") return [key, `place:${view.pieces[nameOf(key)].at}`];
  if (pile && pile !== key) return [key, pile];
  if (!touch && choice.lit.has(key)) return [key];
  const standing = Object.entries(view.pieces).filter(([, { at }]) => `place:${at}` === key);
  return [key, ...standing.map(([piece]) => `piece:${piece}`)];
}

export class Choice {
  /** The clicks so far. The list is replaced, and never changed. */
  picks = [];
  #box;
  #view;
  #known = new WeakMap();

  /** `foreseen` is the referee's previews of the moves. */
  constructor(box, view, moves, foreseen = {}) {
    [this.#box, this.#view] = [box, view];
    Object.assign(this, optionsFor(box, view, moves, foreseen));
  }

  /** The options that fit the picks. */
  get options() {
    return this.#once("options", () => fitting(this.all, this.picks));
  }

  /** For each pick, the meanings that some option has a use for. */
  get picked() {
    const isUsed = (n) => (key) => fitting(this.options, this.picks.with(n, [key])).length > 0;
    return this.#once("picked", () => this.picks.map((pick, n) => pick.filter(isUsed(n))));
  }

  /** The option that the picks leave, if they leave only one. */
  get sole() {
    const [only, other] = this.options;
    return this.picks.length > 0 && !other ? only : undefined;
  }

  /** The keys that would add to the picks. */
  get lit() {
    return this.#once("lit", () => {
      const keys = this.options.flatMap((option) => this.#open(option).flatMap(({ keys }) => keys));
      const onward = [...(this.#next?.lit ?? [])].filter((key) => this.#isOnward([key]));
      const picked = this.picked.flat();
      return new Set([...keys, ...onward].filter((key) => !picked.includes(key)));
    });
  }

  /** Goes on from some picks, or from as many of them as still fit. */
  resume(picks) {
    this.picks = [];
    for (const pick of picks) this.#add(pick);
  }

  /**
   * Takes a click. Gives `null` if it fits nothing, and then the picks stay as they are. Otherwise
   * it gives any `move` to play, and `again` if the click also answers the question after that move.
   * A click that is `unsure` is only a pick, which a button must then confirm.
   */
  click(keys, unsure = false) {
    const again = this.picked.findIndex((pick) => pick.includes(keys[0]));
    if (again >= 0) {
      this.resume(this.picks.toSpliced(again, 1));
      return {};
    }
    if (this.#add(keys)) {
      return !unsure && this.sole && this.#isMeant(this.sole, keys) ? { move: this.sole.move } : {};
    }
    const kept = this.#replacing(keys);
    if (kept) {
      this.picks = [...kept, keys];
      return {};
    }
    return this.#isOnward(keys) ? { move: this.sole.move, again: true } : null;
  }

  /** Works something out once for the present picks. */
  #once(name, work) {
    if (!this.#known.has(this.picks)) this.#known.set(this.picks, {});
    return (this.#known.get(this.picks)[name] ??= work());
  }

  #add(keys) {
    const picks = [...this.picks, keys];
    const fits = this.options.some((option) => match(option, picks));
    if (fits) this.picks = picks;
    return fits;
  }

  #open(option) {
    const filled = match(option, this.picks);
    return option.parts.filter((part) => isOpen(part, filled, this.picks));
  }

  /** The parts of an option that no pick stands for. */
  #lacking(option) {
    const filled = match(option, this.picks);
    return option.parts.filter((part) => !isFilled(part, filled, this.picks));
  }

  /** The choice that comes within the same turn, if the picks name the whole of one move. */
  get #next() {
    const { sole } = this;
    const isWhole = sole?.follows && this.#lacking(sole).every(({ role }) => role === "mover");
    return isWhole ? this.#once("next", () => new Choice(this.#box, this.#view, sole.follows)) : null;
  }

  /** Whether a click answers that next choice. One that is like a pick may be a change of mind. */
  #isOnward(keys) {
    const isNew = this.#next && !shares(this.picked.flat().map(kindOf), [kindOf(keys[0])]);
    return Boolean(isNew) && fitting(this.#next.all, [keys]).length > 0;
  }

  /** The picks that stay if a click is a change of mind: one card or piece for another. */
  #replacing(keys) {
    const wantsPiece = (option) =>
      this.#open(option).some(({ role, keys }) => role === "argument" && kindOf(keys[0]) === "piece");
    if (kindOf(keys[0]) === "piece" && this.options.every(wantsPiece)) return null;
    const at = this.picked.findLastIndex((pick) => shares(pick.map(kindOf), keys.map(kindOf)));
    const kept = this.picks.slice(0, at);
    return at >= 0 && fitting(this.all, [...kept, keys]).length ? kept : null;
  }

  /** Whether the picks, which end with a click, say enough of the one option that they fit. */
  #isMeant(option, [clicked]) {
    if (option.buttons.includes(clicked)) return false;
    const lacking = this.#lacking(option);
    const unnamed = lacking.filter(({ role }) => role === "argument");
    if (this.picks.length === 1) return !unnamed.length && this.#takesOneClick(option);
    if (!unnamed.length) return true;
    // A landing tells which piece goes there, unless the player may have meant the piece on it.
    const landed = option.parts.some((part) => part.role === "landing" && !lacking.includes(part));
    const isOwn = kindOf(clicked) === "piece" && this.#mayMove(clicked);
    return landed && !isOwn && unnamed.every(({ keys }) => kindOf(keys[0]) !== "card");
  }

  #mayMove(piece) {
    const { owner } = this.#box.pieces.get(nameOf(piece));
    return owner === this.#box.me || fitting(this.all, [[piece]]).length > 0;
  }

  /** One click is enough where there is only one thing to say, and no journey to look at first. */
  #takesOneClick({ move, parts, trail, isDraw }) {
    if (!move.args.length) return isDraw;
    const travels = parts.some(({ role, keys }) => role === "landing" && kindOf(keys[0]) === "place");
    const isRival = (other) =>
      other.move.action !== move.action && other.move.args.length && other.parts.length;
    const isNamed = parts[0].role === "argument";
    return move.args.length === 1 && isNamed && !trail && !travels && !this.all.some(isRival);
  }
}

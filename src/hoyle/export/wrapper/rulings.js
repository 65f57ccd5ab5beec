// What a referee does to a game, as opposed to a move: taking a seat out, and ending the game.
// A ruling has the module's `entry` and `argument`, the `move` that undo gives, and its `saved` step.
import { IllegalMove, UsageError, printable } from "./errors.js";
import { OVER } from "./machine.js";

const RESIGN = 0;
const END = 1;
const LONGEST_REASON = 200;

export function resignation({ sight, names }, position, seat) {
  const argument = sight.indexOf(seat);
  refuseIfOver(names, position);
  if (sight.resigned(position).includes(seat)) {
    const said = names.language.say("hoyle.refusal.resigned", { seat: names.seat(seat) });
    throw new IllegalMove("resigned", said);
  }
  return { entry: RESIGN, argument, move: moveOf(seat, "resign"), saved: { resign: seat } };
}

export function ending({ tables, sight, names }, position, given, text) {
  const named = typeof given === "string" ? [given] : given;
  if (!named?.[Symbol.iterator]) {
    throw new UsageError("the winners are a list of seats, or [] for a draw");
  }
  const argument = [...named].reduce((bits, seat) => bits | (1 << sight.indexOf(seat)), 0);
  if (typeof text !== "string") throw new UsageError("the reason is a sentence");
  if ([...text].length > LONGEST_REASON) {
    throw new UsageError(`the reason is longer than ${LONGEST_REASON} characters`);
  }
  refuseIfOver(names, position);
  const winners = tables.seats.filter((_, seat) => (argument >> seat) & 1);
  const words = text.split(/[\p{White_Space}\x1c-\x1f]/u).filter(Boolean);
  const reason = printable(words.join(" "));
  const move = moveOf("referee", "end", winners);
  return { entry: END, argument, move, reason, saved: { end: { winners, reason } } };
}

/** The position after a ruling. An ending's record gets its reason, as negated letters. */
export function ruled(machine, position, { entry, argument, reason = "" }, settle, choose) {
  const after = machine.rule(position, entry, argument, settle, choose);
  for (const letter of reason) after.log.at(-1).push(-letter.codePointAt(0));
  return after;
}

function moveOf(seat, action, args = []) {
  return { seat, action, text: [action, ...args].join(" "), label: "", description: "", args: [] };
}

function refuseIfOver({ language }, { state }) {
  if (state[OVER]) throw new IllegalMove("game_over", language.say("hoyle.refusal.game_over"));
}

// What each of a seat's moves would do. It gives the parts of `table/previews.py` that the page reads.

import { Game } from "../game.js";
import { PlayFault } from "../index.js";

const MOST_MOVES = 1000;

const first = (events, ...kinds) => events.find(({ kind }) => kinds.includes(kind));

export function previews(game, seat) {
  const moves = seat === null ? [] : game.legalMoves(seat);
  const [events, transfers, follows] = [0, 1, 2].map(() => Object.create(null));
  let world;
  for (const { text, args } of moves.length <= MOST_MOVES ? moves : []) {
    const sure = (events[text] = game.preview(text, seat));
    // Beyond what is sure, the real game could show a hidden card, so a guessed one is played.
    const guess = !first(sure, "turn", "end") && (world ??= Game.guessed(game, seat) ?? false);
    const { likely = sure, next } = (guess && tried(guess.copy(), text, seat)) || {};
    const { kind, from, to } = first(likely, "turn", "roll", "card", "cards") ?? {};
    if (!args.length && kind?.startsWith("card")) transfers[text] = { from, to };
    if (args.length && next?.length && likely.length === sure.length) follows[text] = next;
  }
  return { events, transfers, follows };
}

function tried(game, move, seat) {
  try {
    return { likely: game.play(move, seat), next: game.legalMoves(seat) };
  } catch (error) {
    if (!(error instanceof PlayFault)) throw error;
  }
}

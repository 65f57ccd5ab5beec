// The bots of an exported page.

/** The most playouts and milliseconds that each takes for a move, as at the table. */
export const BUDGETS = {
  random: [0, 0],
  "search:easy": [40, 500],
  search: [4000, 1000],
  "search:hard": [100_000, 2000],
};

const LEAST_PLAYOUTS = 10;

export class Bots {
  /** Playouts in a millisecond, in the latest search. A search cannot be stopped by the clock. */
  #rate = 0.1;

  choose(game, seat, bot) {
    const [moves, [most, time]] = [game.legalMoves(seat), BUDGETS[bot]];
    if (!most || moves.length === 1) return moves[Math.floor(Math.random() * moves.length)];
    const playouts = Math.min(most, Math.max(LEAST_PLAYOUTS, Math.round(this.#rate * time)));
    const [seed] = crypto.getRandomValues(new Uint32Array(1));
    const start = performance.now();
    const move = game.suggest(seat, { playouts, seed });
    // One position that is quickly settled says little of the next.
    this.#rate = Math.min(4 * this.#rate, playouts / (1 + performance.now() - start));
    return move;
  }
}

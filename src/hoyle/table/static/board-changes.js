// Reads off events where the last move was made, and what a move on offer would capture.
// The terminal does the same in `drawing/changes.py`.

/** The places and links that were changed by the latest turn that changed any. */
export class LastMove {
  spots = new Set();
  #variables;
  #mover = null;
  #hasBegun = false;
  #isOld = false;

  constructor({ variables }) {
    this.#variables = variables;
  }

  hear(events) {
    for (const event of events) {
      if (event.kind === "turn") this.#mover = null;
      if (event.kind === "move" && event.seat !== this.#mover) {
        [this.#mover, this.#hasBegun, this.#isOld] = [event.seat, true, true];
      }
      const changed = this.#hasBegun ? this.#changed(event) : [];
      if (!changed.length) continue;
      this.spots = new Set([...(this.#isOld ? [] : this.spots), ...changed]);
      this.#isOld = false;
    }
  }

  #changed(event) {
    if (event.kind === "piece") return [event.from, event.to].filter(Boolean);
    const drawn = event.kind === "set" && this.#variables.get(event.var);
    return drawn && drawn.role !== "note" ? [drawn.at] : [];
  }
}

/**
 * The places where the viewer's move takes something, from the events of its preview.
 *
 * Something is taken if it is another seat's and leaves the board, changes hands or grows fewer,
 * or if it is sent off by a piece that lands on it.
 */
export function captures({ signs, spots, variables }, view, preview) {
  const end = preview.findIndex(({ kind }) => kind === "turn");
  const events = end < 0 ? preview : preview.slice(0, end);
  const isTheirs = (seat) => seat && seat !== view.seat;
  const steps = events.filter(({ kind }) => kind === "piece");
  const sentOff = steps.filter(
    ({ piece, from, to }) =>
      from &&
      Object.hasOwn(view.pieces, piece) &&
      (!to || ["yard", "bar"].includes(spots.get(to).figure)) &&
      (isTheirs(signs.get(piece).seat) || steps.some((step) => step.to === from)),
  );
  const found = sentOff.map(({ from }) => from);
  const sets = events.filter((event) => event.kind === "set" && "value" in event);
  for (const [name, value] of new Map(sets.map((event) => [event.var, event.value]))) {
    const [drawn, before] = [variables.get(name), view.vars[name]];
    if (!spots.has(drawn?.at) || !before || drawn.role === "note") continue;
    if (steps.some(({ piece, from }) => piece === before && from === drawn.at)) continue;
    const isCount = drawn.role === "count";
    const seat = isCount ? (drawn.seat ?? spots.get(drawn.at).seat) : signs.get(before).seat;
    const isLost = isCount ? value < before : signs.get(value)?.seat !== seat;
    if (isLost && isTheirs(seat)) found.push(drawn.at);
  }
  return [...new Set(found)];
}

// Turns clicks into one of the legal moves. It knows no rule: it only narrows the server's list.
//
// Whatever can be clicked has a key, such as `card:7H`, `place:Harbour` or `action:draw`. A move
// is known by the keys of its arguments, and by those of where the server says that it leads.

export const nameOf = (key) => key.slice(key.indexOf(":") + 1);

function keysOf(box, { name, value, sort }) {
  if (sort === "route") return [`place:${box.routes.get(value)?.end}`];
  if (sort !== "number") return [`${sort}:${value}`];
  const cells = ["column", "row"].includes(name) ? [...box.places.values()] : [];
  return cells.filter((place) => place[name] === value).map((place) => `place:${place.name}`);
}

function optionFor(box, view, move, preview = []) {
  const given = move.args.flatMap((argument) => keysOf(box, argument));
  const named = preview.filter(({ piece }) => given.includes(`piece:${piece}`));
  const own = preview.filter(({ piece }) => box.pieces.get(piece).owner === box.me);
  const step = named.length > 1 ? null : (named[0] ?? own.at(-1) ?? preview.at(-1));
  // Where the rules take whichever piece is waiting, a click on any of them will do.
  const movers = [...box.pieces.keys()].filter(
    (piece) =>
      step?.from &&
      !named.length &&
      view.pieces[piece].at === step.from &&
      box.pieces.get(piece).owner === box.pieces.get(step.piece).owner,
  );
  const route = move.args.find(({ sort, value }) => sort === "route" && box.routes.has(value));
  const landing = step?.to && `place:${step.to}`;
  const first = [...given, ...movers.map((piece) => `piece:${piece}`)];
  return {
    move,
    first,
    landing: !given.includes(landing) && landing,
    keys: new Set([`action:${move.action}`, ...first, landing].filter(Boolean)),
    trail: route
      ? box.routes.get(route.value).places
      : step?.path && [step.from, ...step.path, step.to].filter(Boolean),
  };
}

export class Choice {
  picked = [];

  constructor(box, view, moves, previews = {}) {
    this.all = moves.map((move) => optionFor(box, view, move, previews[move.text]));
  }

  get options() {
    return this.#fitting(this.picked);
  }

  /** What could be clicked next. Landings show once something is picked. */
  get lit() {
    const keys = this.options.flatMap((o) => [...o.first, this.picked.length && o.landing]);
    return new Set(keys.filter((key) => key && !this.picked.includes(key)));
  }

  knows(key) {
    return this.#fitting([key]).length > 0;
  }

  /** Picks or unpicks a key, and gives a move if that leaves no doubt. */
  pick(key) {
    if (this.picked.includes(key)) {
      this.picked = this.picked.filter((other) => other !== key);
      return null;
    }
    this.picked = this.#fitting([...this.picked, key]).length ? [...this.picked, key] : [key];
    const [only, other] = this.options;
    if (other) return null;
    const actions = new Set(this.all.filter((o) => o.first.length).map((o) => o.move.action));
    const plain = actions.size === 1 && only.move.args.length === 1 && !only.landing && !only.trail;
    return plain || this.picked.length > 1 ? only.move : null;
  }

  #fitting(picked) {
    return this.all.filter(({ keys }) => picked.every((key) => keys.has(key)));
  }
}

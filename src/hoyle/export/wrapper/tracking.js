// Card tracking: follows the cards through the events that one seat saw. A zone is a list from the
// bottom up, in which 0 is a card that the seat does not know.

/** What a seat knows for sure of each zone's cards. */
export class Knowledge {
  #ordered;
  #lists;

  /** It begins at a state, of which it reads only the sizes of the zones. */
  constructor(zones, state) {
    this.#ordered = new Set(zones.filter((z) => z.order?.ordered).map((z) => z.address));
    this.#lists = new Map(zones.map(({ address }) => [address, Array(state[address]).fill(0)]));
  }

  note(event) {
    const list = this.#lists.get(event.zone);
    if (list && event.kind === "shuffle") list.fill(0);
    else if (list && event.position) list[event.position - 1] ||= event.cards[0] ?? 0;
    else if (list && !this.#ordered.has(event.zone)) include(list, event.cards);
    if (event.from !== undefined) this.#transfer(event);
  }

  /** A zone's list, with what is `inSight` now in its place and other known cards among the rest. */
  listOf(address, inSight) {
    const [known, list] = [this.#lists.get(address), [...inSight]];
    if (known.length !== list.length) return list;
    if (this.#ordered.has(address)) return list.map((card, n) => card || known[n]);
    return include(list, known.filter(Boolean));
  }

  #transfer({ kind, from, to, from_position, to_position, cards }) {
    const [source, target] = [this.#lists.get(from), this.#lists.get(to)];
    const placed = kind === "card" && this.#ordered.has(from);
    for (const card of cards) {
      // An unseen card that leaves may be any of those that were known.
      if (!card && !placed) source.fill(0);
      const found = source.includes(card) ? source.indexOf(card) : source.indexOf(0);
      const [known] = source.splice(placed ? from_position - 1 : found, 1);
      target.splice(to_position ? to_position - 1 : target.length, 0, card || (known ?? 0));
    }
    // Cards that move together have no order among them.
    if (kind === "cards" && this.#ordered.has(from)) source.fill(0);
    if (kind === "cards" && this.#ordered.has(to)) target.fill(0, target.length - cards.length);
  }
}

/** Makes a list hold some cards, in the places of unknown ones. */
function include(list, cards) {
  const unmatched = [...list];
  for (const card of cards) {
    if (!remove(unmatched, card) && list.includes(0)) list[list.indexOf(0)] = card;
  }
  return list;
}

export function remove(items, item) {
  const index = items.indexOf(item);
  if (index >= 0) items.splice(index, 1);
  return index >= 0;
}

/**
 * Deals the `unknown` cards at random to the zeros of the lists, so that the events that follow can
 * happen: a copy is followed through them, and becomes a card only when it is seen, or else at last.
 * Gives the lists, and the cards that each event moves.
 */
export function dealFor(events, lists, unknown, random) {
  const pool = random.shuffled(unknown);
  const dealt = new Map([...lists].map(([zone, list]) => [zone, list.map((card) => ({ card }))]));
  const now = new Map([...dealt].map(([zone, copies]) => [zone, [...copies]]));
  const identified = (copies, card) => {
    const blank = copies.filter((copy) => !copy.card);
    const copy = copies.find((copy) => copy.card === card);
    if (copy || blank.length === 0 || !remove(pool, card)) return copy ?? random.choice(copies);
    return Object.assign(random.choice(blank), { card });
  };
  const lastSeenLeaving = new Map(
    events.flatMap(({ from, cards }, index) => cards.map((card) => [`${from} ${card}`, index])),
  );
  const unseen = (copies, { from }, index) => {
    const isNeeded = ({ card }) => card && lastSeenLeaving.get(`${from} ${card}`) > index;
    const spare = copies.filter((copy) => !isNeeded(copy));
    return random.choice(spare.length > 0 ? spare : copies);
  };

  const moved = events.map((event, index) => {
    const { from, to, zone, cards, to_position } = event;
    const [source, target] = [
      from === undefined ? [...(now.get(zone) ?? [])] : now.get(from),
      now.get(to),
    ];
    const position = event.from_position ?? event.position;
    return cards.flatMap((card) => {
      const placed = source[position - 1];
      const fits = placed && (!card || !placed.card || placed.card === card);
      const copies = fits ? [placed] : source;
      const copy = card ? identified(copies, card) : unseen(copies, event, index);
      if (!remove(source, copy)) return [];
      target?.splice(to_position ? to_position - 1 : target.length, 0, copy);
      return [copy];
    });
  });
  const cardsOf = (copies) => copies.map((copy) => (copy.card ||= pool.pop()));
  return {
    lists: new Map([...dealt].map(([zone, copies]) => [zone, cardsOf(copies)])),
    moved: moved.map(cardsOf),
  };
}

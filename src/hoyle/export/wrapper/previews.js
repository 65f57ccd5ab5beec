// What a move is sure to cause, and whether it showed anything that was hidden. Both come from
// making it on a state whose secrets are masked, in a module that stops where it would read one.
// `game/preview.py` and `Views.discloses` define them.
import { ASKED } from "./machine.js";
import { SPECTATOR } from "./sight.js";

const UNKNOWN = -(2 ** 31) + 2 ** 15;
const EVERYBODY = 2 * SPECTATOR - 1;

/** The `log` of a seat's move up to the first chance, or secret from a viewer, and if it is `whole`. */
export function attempt(seating, { state }, seat, candidate, viewer) {
  const masked = state.slice();
  for (const slot of hidden(seating, state, viewer)) masked[slot] = UNKNOWN;
  return seating.guarded().attempt({ state: masked }, seat, candidate);
}

function* hidden({ tables, sight }, state, viewer) {
  const { masks, seats, cards, variables, zones } = tables;
  const seat = seats.indexOf(viewer);
  const shown = (seat >= 0 && masks.in_prompt[state[ASKED + seat] - 1]) || [];
  const misses = (part) => !sight.shows(state, part, viewer);
  yield* masks.secrets.at(seat).filter((slot) => !shown.includes(slot));
  yield* variables.filter(misses).map(({ address }) => address);
  for (const zone of zones) {
    const { address, order } = zone;
    const positions = Array.from({ length: state[address] }, (_, n) => n);
    const covered = positions.filter((n) => !sight.inSight(state, zone, n, viewer));
    if (positions.length > 0 && (misses(zone) || covered.length > 0)) {
      yield* cards.map((_, n) => address + 1 + n);
    }
    if (!order) continue;
    for (const at of [order.cards, order.labels].filter(Boolean)) yield* covered.map((n) => at + n);
    for (const each of order.variables.filter(misses))
      yield* positions.map((n) => each.address + n);
  }
}

/** Whether the move of a step may have shown anybody something that was hidden. */
export function discloses(seating, { before, mover, candidate, log }) {
  const { secrets, events, zones, variables, seats } = seating.tables;
  if (!secrets) return false;
  const zoneAt = (at) => zones.find(({ address }) => address === at);
  // An audience can change by a step that the seat did not see.
  let bare = [...zones, ...variables].every(({ viewers }) => viewers === null);
  for (const [type, , from, to] of seating.sight.seen(log, seats[mover])) {
    const { kind } = events[type];
    if (["show", "reveal", "flip"].includes(kind)) return true;
    if (kind === "card" || kind === "cards") {
      const [source, target] = [zoneAt(from), zoneAt(to)];
      const gained = (target.audience | (target.order?.top_audience ?? 0)) & ~source.audience;
      if (!((source.audience >> mover) & 1) || gained || covers(source)) return true;
    } else if (kind !== "move") bare = false;
  }
  return !bare && !attempt(seating, before, mover, candidate, null).whole;
}

/** Whether a card that leaves a zone may bring to light more than the zone's audience saw. */
function covers({ audience, order }) {
  if (!order) return false;
  const hasHidden = order.variables.some((each) => each.audience !== EVERYBODY);
  return order.face_down !== null || (order.top_audience & ~audience) !== 0 || hasHidden;
}

// Chooses a move by information set Monte Carlo tree search. It sets the search up and shares out
// its playouts as the `search` bot does in Python: see `bots/search/bots.py` and `budget.py`.
import { Random } from "./random.js";
import { Worlds } from "./worlds.js";

const LOOKAHEAD_ROUNDS = 2;
const SHORT_GAME = 64;
const MAX_DECISIONS = 2000;
const SAMPLES = 16;
const MAX_WORLDS = 64;
const MAX_ROOT_MOVES = 1024;
const MAX_EDGES = 2 ** 19 - 1;

/** The best of a seat's offers, in the game that some steps lead to. */
export function search(seating, steps, seat, offers, playouts, seed) {
  if (offers.length === 1) return offers[0];
  const [{ tables }, { machine, tree }] = [seating, seating.searcher()];
  const dealer = new Worlds(seating, machine, steps, seat);
  // Without the count, a position that comes again would always get the same answer.
  const random = new Random(machine.generatorFor(seed, dealer.eventsSeen));
  const worlds = dealer.deal(Math.min(Math.floor(Math.sqrt(playouts) / 3) + 1, MAX_WORLDS), random);
  // Ties are broken at random, and not by the order of the rules.
  const shuffled = random.shuffled(offers);
  if (worlds.length === 0) return shuffled[0];

  tree.load(
    worlds,
    worlds.map((world) => tables.search.teams ?? dealer.teamsIn(world)),
  );
  const common = { SEAT: seat, SEED: random.bits(), ROOM: Math.min(8 * playouts, MAX_EDGES) };
  const config = calibrated(tree, configFor(tree, tables, common), Math.min(SAMPLES, playouts));
  const byKey = new Map(shuffled.map((offer) => [tree.keyOf(offer.candidate), offer]));
  tree.reset(config);
  const best = config.ADVERSARIAL ? bestByUcb : sequentialHalving;
  return byKey.get(best(tree, [...byKey.keys()], playouts, config));
}

/** Plays to the end, unless that is far and the rules have an estimate. */
function configFor(tree, { seats, search: { deterministic, cooperative, estimates } }, common) {
  const byScore = cooperative || !deterministic;
  const toTheEnd = {
    ...common,
    TURNS: 2 ** 31 - 1,
    DECISIONS: MAX_DECISIONS,
    ADVERSARIAL: true,
    ESTIMATING: false,
    PROVING: !byScore,
    MARGIN: byScore ? 0.5 : 0,
    SCALE: 1,
    EXPLORATION: 0.45,
  };
  if (!estimates) return toTheEnd;
  if (!cooperative) {
    tree.reset({ ...toTheEnd, DECISIONS: SHORT_GAME });
    if ([0, 1, 2, 3].every((tried) => tree.search(1).finished > tried)) return toTheEnd;
  }
  const turns = LOOKAHEAD_ROUNDS * seats.length * (deterministic ? 2 : 1);
  const horizon = { TURNS: turns, DECISIONS: 16 * turns };
  return { ...toTheEnd, ...horizon, ESTIMATING: true, MARGIN: 0, ADVERSARIAL: deterministic };
}

/** The config with its scale fitted to the leads that a few playouts reach. */
function calibrated(tree, config, samples) {
  if (!config.ESTIMATING && !config.MARGIN) return config;
  tree.reset(config);
  const lead = tree.search(samples).leadSum / samples || 1;
  if (config.ADVERSARIAL) return { ...config, SCALE: 2 * lead };
  return { ...config, SCALE: 15 * lead, EXPLORATION: 0.03 };
}

/** Selects by UCB at the root as at any node, and gives the key with the best lower bound. */
function bestByUcb(tree, keys, playouts, config) {
  tree.search(playouts);
  return ranked(tree, keys, ({ visits, mean, proof }) => {
    if (proof > 1) return ((proof - 1) >> config.SEAT) & 1 ? 2 + mean : -3 - 1 / visits;
    return proof ? 0.5 : mean - (2 * config.EXPLORATION) / Math.sqrt(visits);
  })[0];
}

/** Each round explores below the moves, measures them with the same luck, and drops half. */
function sequentialHalving(tree, all, playouts) {
  let keys = all.slice(0, Math.min(Math.max(2, playouts >> 2), MAX_ROOT_MOVES));
  for (let left = 2 * (32 - Math.clz32(keys.length - 1)); left > 0 && playouts > 0;) {
    for (const exploiting of [false, true]) {
      const iterations = Math.max(1, Math.floor(playouts / left-- / keys.length));
      playouts -= iterations * keys.length;
      tree.search(iterations, keys, exploiting);
    }
    keys = ranked(tree, keys, ({ mean }) => mean).slice(0, (keys.length + 1) >> 1);
  }
  return keys[0];
}

/** The keys from best to worst. A move that was never tried is below all but proved losses. */
function ranked(tree, keys, worth) {
  const edges = keys.map((key) => [key, tree.edge(key)]);
  const worths = new Map(edges.map(([key, edge]) => [key, edge ? worth(edge) : -2]));
  return [...keys].sort((a, b) => worths.get(b) - worths.get(a));
}

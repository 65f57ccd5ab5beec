"""How often the `search` bot wins, with seats rotated and 95% intervals, on one core.

    python benchmarks/strength.py [MATCH ...] [--games N] [--budget PLAYOUTS | SECONDSs] [--seed N]

The bot takes each seat in turn. Intervals are Wilson's, and a draw is no win. The time of a move is
its thread's CPU time, over the decisions at which the bot had a choice. OpenSpiel's bot is its C++
MCTS with one random rollout and its solver on, and gets as many seconds a move as `search` does.

Where all the seats are one side, `search` takes them all, and then its rival plays the same deals.
Each gets its mean score with a normal interval, and the target is that the two do not overlap.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable
from math import sqrt

from attrs import frozen

import hoyle
from hoyle import bots

Z = statistics.NormalDist().inv_cdf(0.975)
MOST_SECONDS = 0.2


@frozen
class Match:
    game: str
    players: int
    rival: str
    budget: str
    games: int
    target: float
    counts: str = "wins"
    """What the target is a share of: `wins`, or games that are `not lost`. Or else `score`."""


MATCHES = {
    "keezen-random": Match("keezen", 4, "random", "2500", 200, 0.95),
    "parkkipeli-random": Match("parkkipeli", 4, "random", "1000", 100, 0.95),
    "keezen-greedy": Match("keezen", 4, "greedy", "1000", 200, 0.35),
    "parkkipeli-greedy": Match("parkkipeli", 4, "greedy", "2000", 160, 0.35),
    "courtiers-greedy": Match("courtiers", 2, "greedy", "4000", 300, 0.55),
    "guildhall-greedy": Match("guildhall", 2, "greedy", "1000", 30, 0.55),
    "fireworks-random": Match("fireworks", 2, "random", "1000", 20, 0.0, "score"),
    "klondike-random": Match("klondike", 1, "random", "300", 20, 0.0, "score"),
    "tic_tac_toe-random": Match("tic_tac_toe", 2, "random", "4000", 100, 1.0, "not lost"),
    "tic_tac_toe-perfect": Match("tic_tac_toe", 2, "perfect", "4000", 100, 1.0, "not lost"),
    "connect_four-openspiel": Match("connect_four", 2, "openspiel", "0.02s", 400, 0.6),
}


class Timed:
    """A bot that notes how long each real choice takes."""

    def __init__(self, bot: bots.Bot, times: list[float]) -> None:
        self._bot, self._times = bot, times

    def choose(self, situation: bots.Situation) -> hoyle.Move | str:
        start = time.thread_time()
        move = self._bot.choose(situation)
        if len(situation.moves) > 1:
            self._times.append(time.thread_time() - start)
        return move


class Perfect:
    """Plays a small game of two seats and no secrets by minimax, at random among the best moves."""

    def __init__(self, seed: int, values: dict[tuple[int, ...], int]) -> None:
        self._dealer, self._values, self._seed = bots.Dealer(seed), values, seed

    def choose(self, situation: bots.Situation) -> hoyle.Move:
        game = self._dealer.deal(situation)
        worth = {move: self._worth(game, move) for move in situation.moves}
        best = [move for move in worth if worth[move] == max(worth.values())]
        return best[hash((self._seed, game.key())) % len(best)]

    def _worth(self, game: hoyle.Game, move: hoyle.Move) -> int:
        game = game.copy()
        game.play(move)
        if game.over:
            return int(move.seat in game.winners)
        if game.key() not in self._values:
            self._values[game.key()] = -max(self._worth(game, m) for m in game.legal_moves())
        return self._values[game.key()]


class OpenSpiel:
    """OpenSpiel's MCTS at connect four."""

    def __init__(self, seed: int, seconds: float) -> None:
        import pyspiel

        self._game = pyspiel.load_game("connect_four")
        self._evaluator = pyspiel.RandomRolloutEvaluator(1, seed)
        self._bot = pyspiel.MCTSBot(
            self._game,
            self._evaluator,
            uct_c=sqrt(2),
            max_simulations=2**31 - 1,
            max_memory_mb=1000,
            solve=True,
            seed=seed,
            verbose=False,
            max_wall_clock_time=seconds,
        )

    def choose(self, situation: bots.Situation) -> str:
        state = self._game.new_initial_state()
        for event in situation.history():
            if event["kind"] == "move":
                state.apply_action(event["args"]["column"] - 1)
        return f"drop {self._bot.step(state) + 1}"


def rivals(name: str, budget: str) -> Callable[[int], bots.Bot]:
    """What makes a match's other players, from a seed."""
    if name == "perfect":
        values: dict[tuple[int, ...], int] = {}
        return lambda seed: Perfect(seed, values)
    if name == "openspiel":
        if not budget.endswith("s"):
            sys.exit("Equal time needs a budget in seconds, such as --budget 0.02s.")
        return lambda seed: OpenSpiel(seed, float(budget[:-1]))
    return lambda seed: bots.make(name, seed)


def wilson(successes: int, trials: int) -> tuple[float, float]:
    middle = (successes + Z**2 / 2) / (trials + Z**2)
    reach = Z * sqrt(successes * (trials - successes) / trials + Z**2 / 4) / (trials + Z**2)
    return max(0.0, middle - reach), middle + reach


def compare_scores(name: str, rules: hoyle.Rules, bot: str, seeds: range) -> bool:
    """Prints the mean score of a bot and of its rival, and says whether the bot's is higher."""
    match, intervals = MATCHES[name], []
    for player in (bot, match.rival):
        scores, times = [], list[float]()
        for seed in seeds:
            game = rules.new_game(match.players, seed)
            players = {
                seat: Timed(bots.make(player, 10 * seed + index), times)
                for index, seat in enumerate(game.seats)
            }
            while not game.over:
                seat = game.to_move[0]
                game.play(bots.ask(players[seat], game, seat))
            scores.append(game.scores[game.seats[0]])
        mean, reach = statistics.mean(scores), Z * statistics.stdev(scores) / sqrt(len(scores))
        intervals.append((mean - reach, mean + reach))
        print(
            f"{name:23} {player} scores {mean:.1f} ({mean - reach:.1f} to {mean + reach:.1f})"
            f" in {len(scores)} games, at {1000 * statistics.mean(times):.1f} ms a move",
            flush=True,
        )
    return intervals[0][0] > intervals[1][1]


def play(name: str, games: int | None, budget: str | None, seed: int) -> bool:
    """Plays a match, prints its line, and says whether it met its target."""
    match, start = MATCHES[name], time.process_time()
    games, budget = games or match.games, budget or match.budget
    rules, rival = hoyle.load(match.game), rivals(match.rival, budget)
    # The first choice compiles the rules, which is no part of thinking.
    bots.ask(bots.make("greedy"), game := rules.new_game(match.players, seed), game.to_move[0])
    if match.counts == "score":
        return compare_scores(name, rules, f"search:{budget}", range(seed, seed + games))
    ours: list[float] = []
    theirs: list[float] = []
    wins = draws = 0
    for number in range(seed, seed + games):
        game = rules.new_game(match.players, number)
        seeds = dict(zip(game.seats, range(10 * number, 10 * number + 10), strict=False))
        hero = game.seats[number % match.players]
        players = {seat: Timed(rival(seeds[seat]), theirs) for seat in game.seats if seat != hero}
        players[hero] = Timed(bots.make(f"search:{budget}", seeds[hero]), ours)
        while not game.over:
            seat = game.to_move[0]
            game.play(bots.ask(players[seat], game, seat))
        wins += hero in game.winners
        draws += not game.winners
    good = wins if match.counts == "wins" else wins + draws
    low, high = wilson(good, games)
    met = good >= match.target * games and statistics.mean(ours) <= MOST_SECONDS
    print(
        f"{name:23} {budget:>6} {f'{wins}-{draws}-{games - wins - draws}':>11} {match.counts:>9}"
        f" {good / games:6.1%} {f'{low:.1%} to {high:.1%}':>15} {match.target:6.0%}"
        f" {'met' if met else 'MISSED':6} {1000 * statistics.mean(ours):6.1f}"
        f" {1000 * max(ours):7.1f} {1000 * statistics.mean(theirs):6.1f}"
        f" {time.process_time() - start:6.0f}",
        flush=True,
    )
    return met


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("matches", nargs="*", metavar="MATCH", help=", ".join(MATCHES))
    parser.add_argument("--games", type=int, help="games in each match")
    parser.add_argument("--budget", help="playouts for a move, as 2000, or seconds, as 0.2s")
    parser.add_argument("--seed", type=int, default=10_000, help="the first game's seed")
    arguments = parser.parse_args()
    if unknown := [name for name in arguments.matches if name not in MATCHES]:
        parser.error(f"there is no match {unknown[0]}; choose from {', '.join(MATCHES)}")
    print(
        f"{'match':23} {'budget':>6} {'W-D-L':>11} {'counts':>9} {'share':>6} {'95% interval':>15}"
        f" {'target':>6} {'':6} {'ms':>6} {'slowest':>7} {'rival':>6} {'CPU s':>6}"
    )
    names = arguments.matches or MATCHES
    met = [play(name, arguments.games, arguments.budget, arguments.seed) for name in names]
    return int(not all(met))


if __name__ == "__main__":
    sys.exit(main())

"""Random play in the compiled engine, beside OpenSpiel's games in C++, on one core in one run.

    python benchmarks/wasm.py [GAME ...]

Time is the process's CPU time, and each figure is the best of several rounds in which the two take
turns. OpenSpiel plays each game inside `evaluate_bots`. What it costs to make a new state and to
call that function is measured, and taken off its time. Chance is played but not counted. Where both
play the same game, the ratio is the lower of those for decisions and for games a second.
"""

import resource
import statistics
import subprocess
import sys
import time
from collections.abc import Callable

import pyspiel

import hoyle

SAME_GAMES = (
    "tic_tac_toe",
    "connect_four",
    "pig",
    "kuhn_poker",
    "goofspiel",
    "hearts",
    "crazy_eights",
    "othello",
    "draughts",
    "chess",
    "kalah",
    "backgammon",
    "go",
    "hex",
)
BOARD_GAMES = ("chess", "go", "hex", "othello", "draughts", "backgammon", "kalah")
PEER_NAMES = {"draughts": "checkers", "kalah": "mancala", "go": "go(board_size=9)"}
RACES = ("keezen", "parkkipeli")
RACE_PEER = "maedn"
RACE_PLAYERS = 4
ROUNDS = 5
ROUND_SECONDS = 0.2

FIRST_PLAYOUT = """
import time
start = time.process_time()
import hoyle
hoyle.load("parkkipeli").playouts(1, players=4, seed=1, engine="wasm")
print(time.process_time() - start)
"""


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


class Ours:
    def __init__(self, name: str, players: int) -> None:
        self.rules, self.players = hoyle.load(name), players

    def play(self, games: int) -> int:
        return self.rules.playouts(games, players=self.players, seed=1, engine="wasm").decisions

    def cost(self, games: int) -> float:
        return seconds(lambda: self.play(games))

    def overhead(self, games: int) -> float:
        return 0

    def length(self, games: int) -> float:
        return self.play(games) / games


class Peer:
    def __init__(self, name: str, **parameters: int) -> None:
        self.game = pyspiel.load_game(name, parameters) if parameters else pyspiel.load_game(name)
        self.players = self.game.num_players()
        self.bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(self.players)]

    def cost(self, games: int) -> float:
        new, play, bots = self.game.new_initial_state, pyspiel.evaluate_bots, self.bots
        return seconds(lambda: [play(new(), bots, seed) for seed in range(games)])

    def overhead(self, games: int) -> float:
        """The same calls, on a game that is over already."""
        new, play, bots = self.game.new_initial_state, pyspiel.evaluate_bots, self.bots
        over = self.finished(0)
        return seconds(lambda: [new() and play(over, bots, seed) for seed in range(games)])

    def length(self, games: int) -> float:
        histories = (self.finished(seed).full_history() for seed in range(min(games, 3000)))
        return statistics.fmean(sum(step.player >= 0 for step in steps) for steps in histories)

    def finished(self, seed: int) -> pyspiel.State:
        state = self.game.new_initial_state()
        pyspiel.evaluate_bots(state, self.bots, seed)
        return state


def enough_games(side: Ours | Peer) -> int:
    side.cost(1)
    games = 16
    while (taken := side.cost(games)) < ROUND_SECONDS / 8:
        games *= 4
    return round(games * ROUND_SECONDS / taken) + 1


def race(ours: Ours, peer: Peer) -> list[tuple[float, float]]:
    """For each side, its games a second and its decisions a game."""
    sides = [(side, enough_games(side)) for side in (ours, peer)]
    rounds = [[(side.cost(n), side.overhead(n)) for side, n in sides] for _ in range(ROUNDS)]
    figures = []
    for (side, games), timings in zip(sides, zip(*rounds, strict=True), strict=True):
        cost, overhead = map(min, zip(*timings, strict=True))
        figures.append((games / (cost - overhead), side.length(games)))
    return figures


def compare(name: str) -> float:
    same = PEER_NAMES.get(name, name)
    peer = Peer(RACE_PEER, players=RACE_PLAYERS) if name in RACES else Peer(same)
    (games, length), (peer_games, peer_length) = race(Ours(name, peer.players), peer)
    ratio = games * length / (peer_games * peer_length)
    if name not in RACES:
        ratio = min(ratio, games / peer_games)
    print(
        f"{name:14}{games * length / 1e6:9.2f}{length:9.1f}"
        f"{peer_games * peer_length / 1e6:11.2f}{peer_length:9.1f}{ratio:8.2f}"
    )
    return ratio


def first_playout() -> float:
    command = [sys.executable, "-c", FIRST_PLAYOUT]
    return min(float(subprocess.check_output(command)) for _ in range(3))


def peak_growth() -> int:
    """The bytes by which a thousand times as many playouts raise the peak of memory."""
    ours, peaks = Ours("tic_tac_toe", 2), []
    for games in (10_000, 10_000_000):
        ours.play(games)
        peaks.append(resource.getrusage(resource.RUSAGE_SELF).ru_maxrss)
    return (peaks[1] - peaks[0]) * (1 if sys.platform == "darwin" else 1024)


def main(names: list[str]) -> int:
    """Prints the figures, and gives 1 if one of them misses its target."""
    # First, while no other work has raised the peak.
    growth = 0 if names else peak_growth()
    print(f"{'':14}{'Hoyle':>18}{'OpenSpiel':>20}")
    print(f"{'game':14}{'M/s':>9}{'a game':>9}{'M/s':>11}{'a game':>9}{'ratio':>8}")
    ratios = {name: compare(name) for name in names or (*SAME_GAMES, *RACES)}
    met = all(ratio >= (2 if name == "keezen" else 1) for name, ratio in ratios.items())
    if ratios.keys() >= set(BOARD_GAMES):
        boards = [ratios[name] for name in BOARD_GAMES]
        mean = statistics.geometric_mean(boards)
        print(f"Geometric mean of the seven board games: {mean:.1f} (target 4, and none below 1.5)")
        met = met and mean >= 4 and min(boards) >= 1.5
    if not names:
        mean, wait = statistics.geometric_mean(ratios[name] for name in SAME_GAMES), first_playout()
        print(f"Geometric mean where the game is the same: {mean:.1f} (target 3, and none below 1)")
        print(f"The peer of {' and '.join(RACES)} is {RACE_PEER} (target 2 for keezen)")
        print(f"From `import hoyle` to the first playout of parkkipeli: {wait:.2f} s (target 1)")
        print(f"Peak memory, from 10 thousand playouts to 10 million: {growth // 1024:+} KiB")
        met = met and mean >= 3 and wait < 1 and growth < 2**20
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))

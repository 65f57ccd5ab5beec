"""`Game` beside OpenSpiel's `maedn` and python-chess, driven one move at a time from Python.

Each side plays uniformly random games through its own public calls, and starting a game is part of
its time. Decisions by seats are counted, and those of chance are not. The sides take turns in short
rounds, so that a busy machine slows both alike, and each figure is the median round.
"""

import os
import random
import statistics
import subprocess
import sys
import tempfile
import time
import timeit
from collections.abc import Callable

import chess
import pyspiel

import hoyle

ROUNDS = 9
SECONDS = 0.4
GAMES = ("keezen", "parkkipeli")
PLAYERS = 4

PlayGame = Callable[[random.Random], int]


def hoyle_player(rules: hoyle.Rules, engine: str | None = None, viewing: bool = False) -> PlayGame:
    players = min(PLAYERS, max(rules.players))

    def play(rng: random.Random) -> int:
        game = rules.new_game(players, rng.getrandbits(32), engine=engine)
        while to_move := game.to_move:
            if viewing:
                game.view(to_move[0])
            game.play(rng.choice(game.legal_moves(to_move[0])))
        return game.moves_made

    return play


def peer_player() -> PlayGame:
    game = pyspiel.load_game("maedn", {"players": PLAYERS})

    def play(rng: random.Random) -> int:
        state = game.new_initial_state()
        decisions = 0
        while not state.is_terminal():
            if state.is_chance_node():
                # The die's outcomes have equal odds, and this is the peer's quickest draw.
                state.apply_action(rng.choice(state.chance_outcomes())[0])
            else:
                state.apply_action(rng.choice(state.legal_actions()))
                decisions += 1
        return decisions

    return play


def python_chess_player(rng: random.Random) -> int:
    """The endings are those of the rule file, each by the peer's quickest test."""
    board = chess.Board()
    while (moves := list(board.legal_moves)) and not (
        board.is_insufficient_material() or board.halfmove_clock >= 100 or board.is_repetition()
    ):
        board.push(rng.choice(moves))
    return len(board.move_stack)


def rates(*players: PlayGame) -> list[float]:
    """Decisions a second of processor time, for each player."""
    rng = random.Random(1)
    rounds: list[list[float]] = [[] for _ in players]
    for _ in range(ROUNDS):
        for play, measured in zip(players, rounds, strict=True):
            start, decisions = time.process_time(), 0
            while time.process_time() - start < SECONDS:
                batch = decisions + 500
                while decisions < batch:
                    decisions += play(rng)
            measured.append(decisions / (time.process_time() - start))
    return [statistics.median(measured) for measured in rounds]


def seconds_for(call: Callable[[], object]) -> float:
    calls, seconds = timeit.Timer(call, timer=time.process_time).autorange()
    return seconds / calls


def storing(rules: hoyle.Rules, moves: int) -> str:
    """What it takes to copy, store and open a game that has gone on for up to `moves`."""
    game, rng = rules.new_game(PLAYERS, seed=1), random.Random(1)
    while game.moves_made < moves and not game.over:
        game.play(rng.choice(game.legal_moves(game.to_move[0])))
    snapshot, save = game.snapshot(), game.dumps()
    seat, seen = game.seats[0], len(game.history(game.seats[0]))
    calls = {
        "copy": game.copy,
        "snapshot": game.snapshot,
        "resume": lambda: rules.resume(snapshot),
        "restore": lambda: hoyle.restore(save, rules=rules),
        "the last 5 events": lambda: game.history(seat, seen - 5),
    }
    times = ", ".join(f"{name} {seconds_for(call) * 1e6:,.0f} µs" for name, call in calls.items())
    return f"after {game.moves_made:,} moves, a snapshot has {len(snapshot)} bytes: {times}"


def load_time(name: str) -> float:
    """Seconds for a fresh process to import Hoyle and load a game."""
    code = (
        "import time; start = time.process_time(); import hoyle; "
        f"hoyle.load({name!r}); print(time.process_time() - start)"
    )
    # An installed package has its bytecode, so the first run only writes that.
    with tempfile.TemporaryDirectory() as cache:
        env = os.environ | {"PYTHONDONTWRITEBYTECODE": "", "PYTHONPYCACHEPREFIX": cache}
        runs = [subprocess.check_output([sys.executable, "-c", code], env=env) for _ in range(6)]
    return statistics.median(map(float, runs[1:]))


def main() -> None:
    print("Random play through legal_moves and play, in decisions a second")
    for name in GAMES:
        rules = hoyle.load(name)
        theirs, ours, viewing, interpreted = rates(
            peer_player(),
            hoyle_player(rules),
            hoyle_player(rules, viewing=True),
            hoyle_player(rules, "interpreter"),
        )
        print(f"  {name:<12} {ours:>9,.0f}   maedn {theirs:,.0f}   ratio {ours / theirs:.3f}")
        print(f"    with a view for each move {1e6 / viewing:.0f} µs a move")
        print(f"    in the interpreter {interpreted:,.0f}   ratio {interpreted / theirs:.3f}")
        for moves in (0, 1_000):
            print(f"    {storing(rules, moves)}")
    theirs, ours = rates(python_chess_player, hoyle_player(hoyle.load("chess")))
    print(f"  {'chess':<12} {ours:>9,.0f}   python-chess {theirs:,.0f}   ratio {ours / theirs:.3f}")
    print(f"import hoyle and load parkkipeli: {load_time('parkkipeli'):.2f} s")


if __name__ == "__main__":
    main()

"""Time and memory for a ruleset, a board, a deck, effects and a save, at two sizes.

The usual size is that of the larger bundled games. Every job runs within the default limits, in a
process of its own. Time is the least of a few rounds, and memory is the peak of Python's own
allocations. Each figure's peer is the same job at the usual size, so a ratio of ten is in step.
"""

import itertools
import random
import time
import tracemalloc
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor

import hoyle

ROUNDS = 3
DECISIONS = 300

HEAD = 'game "Scale"\nseats a, b, c, d\nvar n per seat = 0\n'

Job = Callable[[], object]


def ruleset(times: int) -> str:
    """Rules that use one another, for about 3,700 words at the usual size."""
    each = """
var tally{0} per seat = 0
define ahead{0}(player) = tally{0}[player] - tally{0}[next(player)] + n[player] mod 3
procedure gain{0}(player, amount):
    if ahead{0}(player) + ahead{0}(next(player)) < amount: add amount to tally{0}[player]
action act{0}(amount: 1..3):
    require modest: ahead{0}(me) < 5 + ahead{0}(previous(me))  else "You are too far ahead."
    do gain{0}(me, amount)
    do gain{0}(next(me), ahead{0}(me) mod 2)
"""
    numbers = range(30 * times)
    actions = ", ".join(f"act{number}" for number in numbers)
    flow = f"action rest: add 1 to n[me]\nflow: take turns: choose rest, {actions}\n"
    return HEAD + "".join(map(each.format, numbers)) + flow


def board(times: int) -> str:
    return f"""{HEAD}board:
    ring track of {64 * times}
    line home of {4 * times} per seat
    lane way per seat: track[owner.number] -> home[owner][1]
piece pawn per seat, 1..4 at track[owner.number * 12 + number * 2]
action walk(mover: pawn[me], steps: 1..12):
    require free: pawn on ahead(mover.at, steps) is none
    move mover to ahead(mover.at, steps) via path(mover.at, steps)
    n[me] = distance(mover.at, home[me][1])
flow: take turns: choose walk
"""


def deck(times: int) -> str:
    return f"""{HEAD}kind rank: 1..{33 * times}
kind suit: S, H, D, C
cards playing_card: 1 of each rank, suit
zone stock: seen by nobody, refilled from discard
zone hand per seat: seen by its owner
zone discard
action lay(card: hand[me]):
    move card to discard
    deal 1 from stock to hand[me]
flow:
    for each player in seat: deal 6 from stock to hand[player]
    take turns: choose lay
"""


def effects(times: int) -> str:
    """Cards with a text and an effect of their own: a hundred at the usual size."""
    each = """
card Spell{0} in spell:
    "Gain {{it.cost}}, and perhaps draw."
    cost = {1}
    effect:
        add it.cost to n[me]
        if n[me] > {0}: deal 1 from stock to hand[me]
"""
    cards = "".join(each.format(number, number % 7) for number in range(100 * times))
    return f"""{HEAD}{cards}
zone stock: seen by nobody, refilled from discard
zone hand per seat: seen by its owner
zone discard
action cast(card: hand[me]):
    move card to discard
    do effect of card
flow:
    take turns:
        deal 1 from stock to hand[me]
        choose cast
"""


def played(rules: hoyle.Rules, decisions: int, seed: int = 1) -> hoyle.Game:
    game, chooser = rules.new_game(seed=seed), random.Random(seed)
    for _ in range(decisions):
        game.play(chooser.choice(game.legal_moves()))
    return game


def loading(write: Callable[[int], str], times: int) -> Job:
    text = write(times)
    return lambda: hoyle.loads(text)


def playing(write: Callable[[int], str], times: int) -> Job:
    rules, seeds = hoyle.loads(write(times)), itertools.count()
    return lambda: played(rules, DECISIONS, next(seeds)).view(hoyle.REFEREE)


def compiling(write: Callable[[int], str], times: int) -> Job:
    from hoyle import wasm

    program = hoyle.loads(write(times)).program()
    return lambda: wasm.Engine(program).results(1, seed=1, cap=DECISIONS)


def saving(write: Callable[[int], str], times: int) -> Job:
    return played(hoyle.loads(write(1)), 1_600 * times).dumps


def restoring(write: Callable[[int], str], times: int) -> Job:
    text = played(hoyle.loads(write(1)), 1_600 * times).dumps()
    return lambda: hoyle.restore(text)


JOBS = {
    **{
        f"{write.__name__}, {prepare.__name__}": (prepare, write)
        for write in (ruleset, board, deck, effects)
        for prepare in (loading, playing, compiling)
    },
    "saved game, saving": (saving, deck),
    "saved game, restoring": (restoring, deck),
}


def measure(name: str, times: int) -> tuple[float, float]:
    """Milliseconds and megabytes. Memory is taken first, before any cache has filled."""
    hoyle.load("pig")
    prepare, write = JOBS[name]
    job = prepare(write, times)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    seconds = []
    for _ in range(ROUNDS):
        start = time.process_time()
        job()
        seconds.append(time.process_time() - start)
    return min(seconds) * 1e3, peak / 1e6


def main() -> None:
    print(f"{'':24}{'ms':>8}{'ten times':>11}{'ratio':>7}{'MB':>10}{'ten times':>11}{'ratio':>7}")
    with ProcessPoolExecutor(1, max_tasks_per_child=1) as pool:
        for name in JOBS:
            usual, large = (pool.submit(measure, name, times).result() for times in (1, 10))
            cells = (f"{a:8.1f}{b:11.1f}{b / a:7.1f}" for a, b in zip(usual, large, strict=True))
            print(f"{name:24}{'  '.join(cells)}", flush=True)


if __name__ == "__main__":
    main()

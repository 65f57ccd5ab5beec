"""Decisions a second, each with an observation and a mask: `Batch` beside PettingZoo.

    python benchmarks/learning.py [GAME ...]

Both play at random with the most players, and begin a new game as one ends. Time is the process's
CPU time, without that of choosing the moves, which is the learner's. Each figure is the best of
several rounds in which the two take turns.
"""

import sys
import time
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

import hoyle
from hoyle import wasm
from hoyle.adapters.pettingzoo import Environment

GAMES = ("tic_tac_toe", "kuhn_poker", "hearts", "fireworks", "klondike", "keezen", "parkkipeli")
BATCH = 256
ROUNDS = 3
ROUND_SECONDS = 0.2

Steps = Iterator[tuple[int, float]]
"""The decisions and the seconds of each step."""

random = np.random.default_rng(1)


def any_legal(mask: NDArray[np.int8]) -> int:
    legal = mask.view(bool).nonzero()[0]
    return int(legal[random.integers(len(legal))])


def batch_steps(rules: hoyle.Rules) -> Steps:
    batch = wasm.Batch(rules.program(rules.players[-1]), BATCH, seed=1)
    masks, observations = np.asarray(batch.masks), np.asarray(batch.observations)
    while observations.any():
        moves = [any_legal(mask) for mask in masks]
        start = time.process_time()
        batch.step(moves)
        batch.restart()
        yield BATCH, time.process_time() - start


def environment_steps(rules: hoyle.Rules) -> Steps:
    # An environment moves on to the compiled engine by itself. This spares it the wait.
    rules.setup(rules.players[-1]).engines.change_over()
    env = Environment(rules, rules.players[-1])
    env.reset(seed=1)
    seen = env.observe(env.agent_selection)
    while True:
        move = any_legal(seen["action_mask"])
        start = time.process_time()
        env.step(move)
        if env.game.over:
            env.reset()
        seen = env.observe(env.agent_selection)
        yield 1, time.process_time() - start


def rate(steps: Steps) -> float:
    decisions, seconds, end = 0, 0.0, time.process_time() + ROUND_SECONDS
    while time.process_time() < end:
        made, taken = next(steps)
        decisions, seconds = decisions + made, seconds + taken
    return decisions / seconds


def main() -> None:
    print(f"{'':<12} {'Batch':>12} {'PettingZoo':>12} {'ratio':>7}")
    for name in sys.argv[1:] or GAMES:
        rules = hoyle.load(name)
        both = batch_steps(rules), environment_steps(rules)
        ours, theirs = map(max, zip(*([*map(rate, both)] for _ in range(ROUNDS)), strict=True))
        print(f"{name:<12} {ours:>12,.0f} {theirs:>12,.0f} {ours / theirs:>7.0f}")


if __name__ == "__main__":
    main()

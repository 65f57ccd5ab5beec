"""A search's budget, and two ways to share it among the moves at the root."""

import time
from collections.abc import Sequence
from math import inf, isqrt, sqrt

from attrs import frozen

from hoyle.bots.search.config import ANY, MAX_ROOT_MOVES, MAX_WORLDS, Config, Edge, Tree

_MAX_EDGES = 2**19 - 1
_MAX_CALL_SECONDS = 0.05
"""Seconds for which the compiled engine may keep Ctrl-C waiting."""


@frozen
class Budget:
    """How much to think about one move. The search stops at whichever limit comes first."""

    playouts: int = 2**31 - 1
    seconds: float = inf

    @property
    def worlds(self) -> int:
        """How many worlds to deal. One costs as much as dozens of compiled playouts."""
        return int(min(isqrt(self.playouts) // 3 + 1, 4 + 400 * self.seconds, MAX_WORLDS))

    @property
    def edges(self) -> int:
        """Room enough for the tree. A small table stays in the processor's cache."""
        return int(min(8 * self.playouts, 64 + 2e6 * self.seconds, _MAX_EDGES))


def best_by_ucb(
    tree: Tree, config: Config, keys: Sequence[int], playouts: int, deadline: float
) -> int:
    """Selects by UCB at the root as at any node, and gives the key with the best lower bound."""
    run(tree, playouts, deadline)

    def rank(key: int) -> float:
        edge = tree.edge(key)
        if edge is None or not edge.visits:
            return -2.0
        if edge.proof > 1:
            # Of two moves that lose, the one that took longer to refute is harder to punish.
            won = edge.proof - 1 >> config.seat & 1
            return 2 + _mean(edge) if won else -3 - 1 / edge.visits
        return 0.5 if edge.proof else _mean(edge) - 2 * config.exploration / sqrt(edge.visits)

    return max(keys, key=rank)


def sequential_halving(tree: Tree, keys: Sequence[int], playouts: int, deadline: float) -> int:
    """Gives the key of the best move by sequential halving (Karnin, Koren and Somekh, 2013).

    Each round tries the moves with common random numbers, and drops the worse half. That suits a
    game in which luck drowns small differences. A round first explores the tree below the moves,
    and only then measures them, or a move would suffer for each poor continuation that it allows.
    """
    keys = keys[: min(max(2, playouts // 4), MAX_ROOT_MOVES)]
    for halves in range(2 * (len(keys) - 1).bit_length(), 0, -2):
        for left, exploiting in ((halves, False), (halves - 1, True)):
            now, iterations = time.perf_counter(), max(1, playouts // left // len(keys))
            playouts -= iterations * len(keys)
            run(tree, iterations, now + (deadline - now) / left, keys, exploiting)
        keys = sorted(keys, key=lambda key: -_mean(tree.edge(key)))[: (len(keys) + 1) // 2]
        if playouts <= 0 or time.perf_counter() > deadline:
            break
    return keys[0]


def run(
    tree: Tree,
    iterations: int,
    deadline: float,
    root_moves: Sequence[int] = (ANY,),
    exploiting: bool = False,
) -> int:
    """Runs at least one iteration, in batches that end in time, and gives the number run."""
    start, done, batch = time.perf_counter(), 0, 1
    while batch and not tree.search(batch, root_moves, exploiting).solved:
        done, now = done + batch, time.perf_counter()
        affordable = min(0.8 * (deadline - now), _MAX_CALL_SECONDS) * done / max(now - start, 1e-9)
        batch = min(int(affordable) + 1, 64 * done, iterations - done) if now < deadline else 0
    return done + batch


def _mean(edge: Edge | None) -> float:
    return edge.total / edge.visits if edge and edge.visits else -1.0

"""The `greedy` and `search` bots."""

import time
from contextlib import AbstractContextManager, nullcontext, suppress
from copy import copy

from attrs import evolve

from hoyle import wasm
from hoyle.bots.base import Situation
from hoyle.bots.determinize import Dealer
from hoyle.bots.determinize.observer import setup_for
from hoyle.bots.search.budget import Budget, best_by_ucb, run, sequential_halving
from hoyle.bots.search.config import NO_HORIZON, Config, Tree, traits
from hoyle.bots.search.tree import InterpretedTree
from hoyle.core.engine import State
from hoyle.core.program import Program
from hoyle.errors import PlayFault
from hoyle.game import Move, Setup
from hoyle.game.seeds import generator_for

_LOOKAHEAD_ROUNDS = 2
"""How far ahead estimates are taken."""
_SHORT_GAME = 64
"""A game that random play ends within so many decisions is played out, estimates or no."""
_MAX_DECISIONS = 2_000
"""Decisions after which a game with no estimates is judged by its scores."""
_FEWEST_PLAYOUTS = 40
"""What a hurried search still gets."""
_SAMPLES = 16
"""Playouts that measure the scale of the scores or estimates."""


class Search:
    """Searches until its budget is spent, and makes the move that did best."""

    def __init__(self, budget: Budget, seed: int | None = None) -> None:
        self._budget = budget
        self._generator = generator_for(seed)
        self._dealer = Dealer(self._generator.next())

    def choose(self, situation: Situation) -> Move:
        if len(situation.moves) == 1:
            return situation.moves[0]
        start, budget = time.perf_counter(), self._budget_for(situation)
        setup, worlds = setup_for(situation), self._dealer.states(situation, budget.worlds)
        # Ties are broken at random, and not by the order of the rules.
        moves = sorted(situation.moves, key=lambda _: self._generator.next())
        if not worlds:
            return moves[0]
        # Compiling the rules is no part of thinking, and nor is catching up with a long game.
        seconds = max(budget.seconds / 2, budget.seconds - (time.perf_counter() - start))
        with _tree_for(setup) as tree:
            deadline = time.perf_counter() + seconds
            tree.load(worlds, [teams_in(setup, world) for world in worlds])
            config = self._config(
                tree, setup.program, situation.seats.index(situation.seat), budget
            )
            if config.estimating or config.margin or not config.adversarial:
                config = _calibrated(tree, config, min(_SAMPLES, budget.playouts), deadline)
            by_key = {traits(setup.program).root_key(move): move for move in moves}
            tree.reset(config)
            if config.adversarial:
                return by_key[best_by_ucb(tree, config, list(by_key), budget.playouts, deadline)]
            return by_key[sequential_halving(tree, list(by_key), budget.playouts, deadline)]

    def hurried(self, effort: float) -> "Search":
        """The same bot, with all that it has learnt, and with a share of its budget."""
        other, budget = copy(self), self._budget
        playouts = max(int(budget.playouts * effort), min(budget.playouts, _FEWEST_PLAYOUTS))
        other._budget = evolve(budget, playouts=playouts)  # noqa: SLF001
        return other

    def _budget_for(self, situation: Situation) -> Budget:
        return self._budget

    def _config(self, tree: Tree, program: Program, seat: int, budget: Budget) -> Config:
        deterministic = traits(program).deterministic
        by_score = traits(program).cooperative or not deterministic
        to_the_end = Config(
            seat=seat,
            seed=self._generator.next(),
            turns=NO_HORIZON,
            decisions=_MAX_DECISIONS,
            adversarial=True,
            estimating=False,
            margin=0.5 if by_score else 0.0,
            proving=not by_score,
            edges=budget.edges,
        )
        if not program.estimates:
            return to_the_end
        # With no rival, random play ends a game by blundering, which says nothing of its length.
        if not traits(program).cooperative:
            tree.reset(evolve(to_the_end, decisions=_SHORT_GAME))
            if all(tree.search(1).finished > tried for tried in range(4)):
                return to_the_end
        turns = _LOOKAHEAD_ROUNDS * len(program.seats) * (2 if deterministic else 1)
        ahead = evolve(to_the_end, turns=turns, decisions=16 * turns, estimating=True, margin=0.0)
        return evolve(ahead, adversarial=deterministic)


class Greedy(Search):
    """Makes the move after which its turn ends best, by the ruleset's estimate or else its score.

    A turn can hold chance and several decisions, so it is a search that stops where the turn does.
    """

    def __init__(self, seed: int | None = None) -> None:
        super().__init__(Budget(), seed)

    def _budget_for(self, situation: Situation) -> Budget:
        return Budget(min(160 + 12 * len(situation.moves), 2_000))

    def _config(self, tree: Tree, program: Program, seat: int, budget: Budget) -> Config:
        return Config(
            seat=seat,
            seed=self._generator.next(),
            turns=0,
            decisions=_SHORT_GAME,
            adversarial=False,
            estimating=program.estimates is not None,
            margin=0.5 if traits(program).cooperative else 0.0,
            proving=False,
            edges=budget.edges,
        )


def teams_in(setup: Setup, world: State) -> tuple[int, ...]:
    """The bits of each seat's team in a world."""
    program = setup.program
    with suppress(PlayFault):
        if program.dealt_teams:
            return tuple(setup.engines.interpreter.evaluate(world, program.dealt_teams))
    return program.teams


def _tree_for(setup: Setup) -> AbstractContextManager[Tree]:
    if not wasm.available():
        return nullcontext(InterpretedTree(setup.program, setup.engines.interpreter))
    from hoyle.bots.search.compiled import compiled_tree

    return compiled_tree(setup.program)


def _calibrated(tree: Tree, config: Config, samples: int, deadline: float) -> Config:
    """The config with its `scale` fitted to the leads that a few playouts reach."""
    tree.reset(config)
    start = time.perf_counter()
    done = run(tree, samples, start + (deadline - start) / 4)
    lead_sum = tree.search(0).lead_sum / done
    # Against random replies, rewards stay nearly linear in estimates, or the bot would shun risk.
    stretch, exploration = (2, config.exploration) if config.adversarial else (15, 0.03)
    return evolve(config, scale=stretch * (lead_sum or 1.0), exploration=exploration)

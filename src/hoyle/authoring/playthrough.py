"""A recorded game, from its start to its end or its first failure, which can be replayed."""

from collections.abc import Callable, Sequence
from typing import Literal

from attrs import Factory, define, frozen

from hoyle.authoring.stage import BrokenInvariant, Stage, Stuck
from hoyle.core.generator import Generator
from hoyle.errors import PlayFault, Problem
from hoyle.game import Setup
from hoyle.interpreter import Candidate
from hoyle.source import Span

PickOutcome = Callable[[Sequence[int]], int]
"""Picks one of the ways that chance can fall."""


@frozen
class Failure:
    kind: Literal["invariant", "stuck", "fault", "endless"]
    problem: Problem

    def is_like(self, other: "Failure | None") -> bool:
        """Whether the same rule goes wrong in the same way, for whichever seat."""
        if other is None:
            return False
        return (self.kind, self.problem.span) == (other.kind, other.problem.span)


@define
class Played:
    """A seat's move, and how chance fell after it."""

    seat: int
    candidate: Candidate
    asked_at: Span
    outcomes: list[int] = Factory(list)


class Playthrough:
    """Plays a game and keeps its moves. It checks the invariants at every decision."""

    def __init__(self, setup: Setup) -> None:
        self.stage = Stage(setup)
        self.opening: list[int] = []
        """How chance fell before the first move."""
        self.moves: list[Played] = []
        self.failure: Failure | None = None
        self.legal: dict[int, list[Candidate]] = {}
        """The moves of each seat that is asked. There are none after the end or a failure."""
        self.begun = False

    def begin(self, luck: PickOutcome) -> None:
        self.begun = True
        self._advance(self.stage.run, self.opening, luck)

    def onward(self) -> "Playthrough":
        """A walk with no past that starts where this one stands."""
        walk = Playthrough(self.stage.setup)
        walk.stage.memory, walk.legal, walk.begun = self.stage.memory.copy(), self.legal, True
        return walk

    def play(self, seat: int, candidate: Candidate, luck: PickOutcome) -> None:
        asked_at = self.stage.machine.decision(self.stage.memory, seat).site.span
        self.moves.append(played := Played(seat, candidate, asked_at))
        self._advance(lambda: self.stage.make(seat, candidate), played.outcomes, luck)

    def _advance(self, act: Callable[[], None], fallen: list[int], luck: PickOutcome) -> None:
        stage, self.legal = self.stage, {}
        try:
            act()
            while stage.chance_is_due:
                fallen.append(luck(stage.machine.outcomes(stage.memory)))
                stage.fall(fallen[-1])
            stage.check_invariants()
            self.legal = {seat: stage.legal(seat) for seat in stage.asked}
        except BrokenInvariant as fault:
            self.failure = Failure("invariant", fault.problems[0])
        except PlayFault as fault:
            self.failure = Failure(
                "stuck" if isinstance(fault, Stuck) else "fault", fault.problems[0]
            )


def play_randomly(walk: Playthrough, generator: Generator, longest: int) -> Playthrough:
    """Goes on at random, until the walk has `longest` moves or can go no further."""

    def luck(outcomes: Sequence[int]) -> int:
        return outcomes[generator.below(len(outcomes))]

    if not walk.begun:
        walk.begin(luck)
    while walk.legal and len(walk.moves) < longest:
        seat = luck(list(walk.legal))
        legal = walk.legal[seat]
        walk.play(seat, legal[generator.below(len(legal))], luck)
    return walk


def replay(walk: Playthrough, moves: Sequence[Played]) -> Playthrough:
    """Follows a walk's opening and then other moves, leaving out those that are not legal."""
    again = Playthrough(walk.stage.setup)
    again.begin(_as_before(walk.opening))
    for move in moves:
        if move.candidate in again.legal.get(move.seat, ()):
            again.play(move.seat, move.candidate, _as_before(move.outcomes))
    return again


def _as_before(fallen: Sequence[int]) -> PickOutcome:
    wanted = iter(fallen)

    def luck(outcomes: Sequence[int]) -> int:
        outcome = next(wanted, outcomes[0])
        return outcome if outcome in outcomes else outcomes[0]

    return luck

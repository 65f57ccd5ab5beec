"""A recorded game, from its start to its end or its first failure, which can be replayed.

It holds integers only, and names nothing, so that it runs about as fast as its engine does.
"""

from collections.abc import Callable, Iterable, Sequence
from copy import copy
from functools import partial
from typing import Literal, NamedTuple

from attrs import frozen

from hoyle.core import faults
from hoyle.core.decisions import Candidate, Decision
from hoyle.core.engine import BY_CHANCE, Engine, Record, State, Transition
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE, Program
from hoyle.core.visibility import EventKind, EventType
from hoyle.errors import PlayFault, Problem
from hoyle.game import NoLegalMove, Setup

_WAY_OUT = "give a way out: `may choose`, or `otherwise` with an action that is always legal"


class BrokenInvariant(PlayFault):
    """An `always` does not hold."""


@frozen
class Failure:
    """What went wrong in a game."""

    kind: Literal["invariant", "stuck", "fault", "endless"]
    problem: Problem

    def is_like(self, other: "Failure | None") -> bool:
        """Whether the same rule goes wrong in the same way, for whichever seat."""
        if other is None:
            return False
        return (self.kind, self.problem.span) == (other.kind, other.problem.span)


class Luck(NamedTuple):
    """How chance falls after a move: first as `outcomes`, and then by a generator's state.

    An engine that meets a fault gives no outcomes, and then only the generator can repeat them.
    """

    outcomes: Sequence[int]
    generator: int


class Played(NamedTuple):
    """A seat's answer to a decision, and how chance fell after it."""

    seat: int
    decision: Decision
    candidate: Candidate
    luck: Luck


class Playthrough:
    """Plays a game and keeps its moves. It checks the invariants at every decision."""

    def __init__(self, setup: Setup, engine_name: str | None, luck: Luck) -> None:
        self.setup = setup
        self.engine_name = engine_name
        self.state: State = setup.program.initial
        self.log: list[Record] = []
        self.moves: list[Played] = []
        self.failure: Failure | None = None
        self.legal: dict[int, Sequence[Candidate]] = {}
        """The moves of each seat that is asked. There are none after the end or a failure."""
        self.generator = Generator(luck.generator)
        """Where the latest chance has left the generator."""
        self.opening = self._advance(self.engine.start, luck)
        """How chance fell before the first move."""

    @property
    def engine(self) -> Engine:
        return self.setup.engines.for_game(self.engine_name)

    def play(self, seat: int, candidate: Candidate, luck: Luck) -> None:
        decision = self.setup.program.decisions[self.state[ASKED + seat] - 1]
        luck = self._advance(partial(self.engine.play, self.state, seat, candidate), luck)
        self.moves.append(Played(seat, decision, candidate, luck))

    def play_randomly(self, longest: int) -> "Playthrough":
        """Goes on at random, until there are `longest` moves or the game can go no further."""
        while self.legal and len(self.moves) < longest:
            seat = [*self.legal][self.generator.below(len(self.legal))]
            candidate = self.legal[seat][self.generator.below(len(self.legal[seat]))]
            self.play(seat, candidate, Luck((), self.generator.state))
        return self

    def branch(self, generator: Generator) -> "Playthrough":
        """A game with no past that goes on from this position, with another generator."""
        branch = copy(self)
        branch.log, branch.moves, branch.generator = [], [], generator
        return branch

    def replay(self, moves: Iterable[Played]) -> "Playthrough":
        """Follows this game's opening and then other moves, leaving out those that are illegal."""
        again = Playthrough(self.setup, self.engine_name, self.opening)
        for move in moves:
            if move.candidate in again.legal.get(move.seat, ()):
                again.play(move.seat, move.candidate, move.luck)
        return again

    def _advance(self, step: Callable[[int | None], Transition], luck: Luck) -> Luck:
        """Takes a step with the chance after it, and gives how that chance fell."""
        setup, engine, outcomes, self.legal = self.setup, self.engine, [], {}
        try:
            for wanted in luck.outcomes:
                self._arrive(step(None))
                if not self.state[CHANCE]:
                    break
                possible = engine.outcomes(self.state)
                outcomes.append(wanted if wanted in possible else possible[0])
                step = partial(engine.play, self.state, BY_CHANCE, (0, outcomes[-1]))
            else:
                self._arrive(last := step(luck.generator))
                outcomes += [outcome for _, outcome in last.outcomes]
            check_invariants(setup.program, engine, self.state)
            check_captions(setup.program, engine, self.state)
            self.legal = legal_candidates(setup.program, engine, self.state)
        except BrokenInvariant as fault:
            self.failure = Failure("invariant", fault.problems[0])
        except NoLegalMove as fault:
            self.failure = Failure("stuck", fault.problems[0])
        except PlayFault as fault:
            self.failure = Failure("fault", fault.problems[0])
        return Luck(outcomes, luck.generator)

    def _arrive(self, transition: Transition) -> None:
        self.state = transition.state
        self.log += transition.log
        if transition.generator is not None:
            self.generator.state = transition.generator


def random_game(
    setup: Setup, engine_name: str | None, generator: Generator, longest: int
) -> Playthrough:
    """A game of at most `longest` uniformly random moves."""
    return Playthrough(setup, engine_name, Luck((), generator.state)).play_randomly(longest)


def legal_candidates(
    program: Program, engine: Engine, state: State
) -> dict[int, Sequence[Candidate]]:
    """The moves of each seat that is asked. If one has none, raises `NoLegalMove`."""
    legal = {}
    for seat in range(len(program.seats)):
        if asked := state[ASKED + seat]:
            legal[seat], _ = engine.legal(state, seat)
            if not legal[seat]:
                span = program.decisions[asked - 1].site.span
                raise NoLegalMove([Problem(span, faults.stuck(program, seat), _WAY_OUT)])
    return legal


def check_invariants(program: Program, engine: Engine, state: State) -> None:
    """Raises `BrokenInvariant` for the first that does not hold."""
    if (index := engine.broken_invariant(state)) is not None:
        invariant = program.invariants[index]
        message = f"the invariant `{invariant.name}` is broken"
        raise BrokenInvariant([Problem(invariant.span, message)])


def check_captions(program: Program, engine: Engine, state: State) -> None:
    """Raises the `PlayFault` that a view would, for a figure or a question with no value."""
    if program.figures:
        engine.read(state, 0)
    for asked in filter(None, state[ASKED : ASKED + len(program.seats)]):
        if program.decisions[asked - 1].question.worded:
            engine.read(state, asked)


def rules_fired(program: Program, log: Sequence[Record]) -> list[EventType]:
    """The `fired` event of each rule in a traced program's log, once, and the latest first."""
    events = (program.events[index] for index in dict.fromkeys(r[0] for r in reversed(log)))
    return [event for event in events if event.kind is EventKind.FIRED]

"""A game that is played one step at a time, chance included, and watched for faults."""

from collections.abc import Sequence

from attrs import evolve

from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE, OVER
from hoyle.errors import PlayFault, Problem
from hoyle.game import Game, Move, Setup, game_at
from hoyle.game.views import ALL_SEEING
from hoyle.interpreter import Candidate, Record
from hoyle.source import Span

_WAY_OUT = "give a way out: `may choose`, or `otherwise` with an action that is always legal"


class Stuck(PlayFault):
    """A seat is asked, and has no legal move."""


class BrokenInvariant(PlayFault):
    """An `always` does not hold."""


class Stage:
    """A position of a traced program, with all that has happened on the way to it."""

    def __init__(self, setup: Setup, state: Sequence[int] | None = None) -> None:
        self.setup = setup
        self.machine = setup.machine
        self.memory = setup.machine.memory(state)
        self.log: list[Record] = []

    @property
    def over(self) -> bool:
        return bool(self.memory[OVER])

    @property
    def chance_is_due(self) -> bool:
        return bool(self.memory[CHANCE])

    @property
    def asked(self) -> list[int]:
        return self.machine.asked(self.memory)

    def game(self) -> Game:
        """The position as a game of its own, to read moves and word refusals."""
        return game_at(self.setup, self.machine.state(self.memory), seed=0, manual=True)

    def run(self, block: int = 0) -> None:
        self.machine.run(self.memory, block, self.log)

    def legal(self, seat: int) -> list[Candidate]:
        try:
            return self.machine.legal(self.memory, seat) if self.memory[ASKED + seat] else []
        except PlayFault as fault:
            if str(fault) != str(self.machine.stuck(self.memory, seat)):
                raise
            raise Stuck(evolve(problem, hint=_WAY_OUT) for problem in fault.problems) from None

    def make(self, seat: int, candidate: Candidate) -> None:
        self.machine.make(self.memory, seat, candidate, self.log)

    def play(self, move: Move) -> None:
        """Makes a legal move of `game()`, which lists its moves in the machine's order."""
        index = self.game().legal_moves(move.seat).index(move)
        if self.chance_is_due:
            self.fall([*dict.fromkeys(self.machine.outcomes(self.memory))][index])
        else:
            seat = self.setup.indexes[move.seat]
            self.make(seat, self.legal(seat)[index])

    def fall(self, outcome: int) -> None:
        self.machine.fall(self.memory, outcome, self.log)

    def settle(self, generator: Generator) -> None:
        self.machine.settle(self.memory, generator, self.log)

    def check_invariants(self) -> None:
        for invariant in self.setup.program.invariants:
            if not self.machine.evaluate(self.memory, invariant.test):
                message = f"the invariant `{invariant.name}` is broken"
                raise BrokenInvariant([Problem(invariant.span, message)])

    def fired(self) -> set[Span]:
        """Where each rule that has come into play is declared."""
        events = self.setup.program.events
        seen = (events[index] for index in {record[0] for record in self.log})
        return {event.span for event in seen if event.kind == "fired"}

    def story(self, since: int) -> list[str]:
        """The sentences for what has happened since the log had that length."""
        events = self.setup.sight.events(self.log[since:], ALL_SEEING)
        return [event.text for event in events if event.kind != "fired"]

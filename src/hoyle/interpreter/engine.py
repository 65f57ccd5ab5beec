"""The interpreter as an `Engine`."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from hoyle.core import faults
from hoyle.core.decisions import Candidate
from hoyle.core.engine import (
    BY_CHANCE,
    BY_REFEREE,
    Counting,
    Listing,
    Objection,
    Record,
    Results,
    State,
    Tally,
    Transition,
    packed,
)
from hoyle.core.expressions import Each, Expression
from hoyle.core.generator import Generator
from hoyle.core.program import OVER, WINNERS, Program
from hoyle.core.readings import Reading, readings
from hoyle.errors import PlayFault, UsageError
from hoyle.interpreter.machine import Machine
from hoyle.interpreter.memory import Memory
from hoyle.interpreter.why_not import objection


class Interpreter:
    """An `Engine` in pure Python. It can also `run` any block and `evaluate` any expression."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self._machine = Machine(program)

    @cached_property
    def _readings(self) -> tuple[Reading, ...]:
        return readings(self._program)

    def start(self, generator: int | None) -> Transition:
        return self.run(self._program.initial, 0, generator)

    def run(self, state: State, block: int, generator: int | None) -> Transition:
        """Plays on from a block, such as one that arranges an example's position."""
        m, log = self._machine.memory(state), list[Record]()
        self._machine.run(m, block, log)
        return self._settled(m, log, generator)

    def legal(self, state: State, seat: int) -> Listing:
        m = self._machine.memory(state)
        return self._machine.legal(m, seat), m[self._machine.layout.work]

    def outcomes(self, state: State) -> Sequence[int]:
        return self._machine.outcomes(self._machine.memory(state))

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        m, log = self._machine.memory(state), list[Record]()
        if seat == BY_CHANCE:
            self._machine.fall(m, candidate[1], log)
        elif seat == BY_REFEREE:
            self._machine.rule(m, candidate[0], candidate[1], log)
        else:
            self._machine.make(m, seat, candidate, log)
        return self._settled(m, log, generator)

    def attempt(self, state: State, seat: int, candidate: Candidate) -> tuple[list[Record], bool]:
        """The events of a seat's move up to any chance or fault, and whether it met no fault."""
        log = list[Record]()
        try:
            self._machine.make(self._machine.memory(state), seat, candidate, log)
        except PlayFault:
            return log, False
        return log, True

    def why_not(
        self, state: State, seat: int, option: int, wanted: Sequence[int | None]
    ) -> Objection | None:
        return objection(self._machine, self._machine.memory(state), seat, option, wanted)

    def scores(self, state: State) -> Sequence[int]:
        return self.evaluate(state, self._program.scores)

    def read(self, state: State, reading: int, arguments: Sequence[int] = ()) -> tuple[int, ...]:
        machine = self._machine
        return machine.read(machine.memory(state), self._readings[reading], arguments)

    def broken_invariant(self, state: State) -> int | None:
        m = self._machine.memory(state)
        for index, invariant in enumerate(self._program.invariants):
            if not self._machine.evaluate(m, invariant.test):
                return index
        return None

    def evaluate(self, state: State, expressions: Sequence[Expression]) -> list[int]:
        """The value of each expression."""
        m = self._machine.memory(state)
        return [self._machine.evaluate(m, expression) for expression in expressions]

    def items(self, state: State, each: Each) -> Sequence[int]:
        """The items of a sequence."""
        return self._machine.items(self._machine.memory(state), each)

    def random_move(self, state: State, seat: int, generator: Generator) -> Candidate:
        """The move that a playout would draw for a seat."""
        return self._machine.random_move(self._machine.memory(state), seat, generator)

    def playouts(self, games: int, seed: int, start: State | None = None, first: int = 0) -> Tally:
        wins, decisions, draws = [0] * len(self._program.seats), 0, 0
        for state, made, _ in self._played_out(games, seed, [start] if start else [], first):
            decisions += made
            draws += not state[WINNERS]
            wins = [won + (state[WINNERS] >> seat & 1) for seat, won in enumerate(wins)]
        return Tally(games, decisions, tuple(wins), draws)

    def results(
        self,
        games: int,
        seed: int,
        starts: Sequence[State] = (),
        first: int = 0,
        *,
        cap: int | None = None,
        counts: bool = False,
        choices: bool = False,
    ) -> Results:
        if games < 0 or (cap is not None and cap < 0):
            raise UsageError("A count of games or of decisions cannot be below 0.")
        program, seats = self._program, len(self._program.seats)
        counting = Counting(program) if counts else None
        readings = (*program.scores, *(program.estimates or ()))
        columns: list[list[int]] = [[] for _ in range(4 + len(readings))]
        for state, *totals in self._played_out(games, seed, starts, first, cap, counting, choices):
            row = (state[OVER], state[WINNERS], *totals, *self.evaluate(state, readings))
            for column, value in zip(columns, row, strict=True):
                column.append(value)
        over, winners, decisions, offered, *rest = columns
        return Results(
            over,
            winners,
            decisions,
            scores=tuple(rest[:seats]),
            estimates=None if program.estimates is None else tuple(rest[seats:]),
            choices=offered if choices else None,
            counts=counting.counts() if counting else None,
        )

    def _played_out(
        self,
        games: int,
        seed: int,
        starts: Sequence[State],
        first: int,
        cap: int | None = None,
        counting: Counting | None = None,
        choices: bool = False,
    ) -> Iterator[tuple[State, int, int]]:
        """Each random game's last state, its decisions, and the legal moves of them all."""
        machine, limits = self._machine, self._program.limits
        for index in range(games):
            generator = Generator.for_game(seed, first + index)
            m = machine.memory(starts[index % len(starts)] if starts else None)
            log = list[Record]() if counting else None
            if not starts:
                machine.run(m, 0, log)
            machine.settle(m, generator, log)
            made = offered = 0
            while made != cap and (asked := machine.asked(m)):
                seat, decision = asked[0], machine.decision(m, asked[0])
                if made >= limits.game_length:
                    raise PlayFault([faults.too_long(decision.site.span, limits)])
                made += 1
                offered += len(machine.legal(m, seat)) if choices else 0
                move = machine.random_move(m, seat, generator)
                machine.make(m, seat, move, log)
                machine.settle(m, generator, log)
                if counting:
                    counting.add_move(decision.options[move[0]], move)
            if counting and log:
                counting.add_log(log)
            yield machine.state(m), made, offered

    def _settled(self, m: Memory, log: list[Record], generator: int | None) -> Transition:
        machine = self._machine
        if generator is not None:
            outcomes = machine.settle(m, stream := Generator(generator), log)
            log += [(-1 - chance, outcome) for chance, outcome in outcomes]
            generator = stream.state
        return Transition(packed(log), machine.state(m), generator, m[machine.layout.work])

"""Whole games of random moves, as every engine plays them."""

from collections.abc import Sequence

from hoyle.core import faults
from hoyle.core.engine import Tally
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, OVER, WINNERS, Program
from hoyle.interpreter.choices import Candidate
from hoyle.interpreter.machine import Machine
from hoyle.interpreter.memory import Memory, fault


def random_move(machine: Machine, m: Memory, seat: int, generator: Generator) -> Candidate:
    """One of a seat's legal moves, each with equal odds, found with little looking ahead."""
    for fallback in (False, True):
        candidates = machine.candidates(m, seat, fallback)
        while candidates:
            index = generator.below(len(candidates))
            if machine.finishable(m, seat, candidates[index]):
                return candidates[index]
            candidates[index] = candidates[-1]
            candidates.pop()
    raise machine.stuck(m, seat)


class Engine:
    """Plays random games of a program, with a machine of its own unless it is given one."""

    def __init__(self, program: Program, machine: Machine | None = None) -> None:
        self._machine = machine or Machine(program)

    def playouts(
        self, games: int, seed: int, start: Sequence[int] | None = None, first: int = 0
    ) -> Tally:
        """Plays games `first` onward of a seed's run, from the beginning or from a state."""
        machine = self._machine
        wins = [0] * len(machine.program.seats)
        decisions = draws = 0
        origin = machine.memory(start)
        if start is None and games:
            machine.run(origin, 0)
        for index in range(first, first + games):
            m = origin.copy()
            decisions += self.play_out(m, Generator.for_game(seed, index))
            draws += not m[WINNERS]
            for seat in range(len(wins)):
                wins[seat] += m[WINNERS] >> seat & 1
        return Tally(games, decisions, tuple(wins), draws)

    def play_out(self, m: Memory, generator: Generator) -> int:
        """Plays a memory to the end of its game, and gives the number of decisions."""
        machine = self._machine
        seats, most = range(len(machine.program.seats)), machine.program.limits.game_length
        decisions = 0
        machine.settle(m, generator)
        while not m[OVER]:
            for seat in seats:
                if m[ASKED + seat]:
                    break
            else:
                break
            decisions += 1
            if decisions > most:
                site = machine.decision(m, seat).site
                raise fault(site, faults.too_long(machine.program.limits))
            machine.make(m, seat, random_move(machine, m, seat, generator))
            machine.settle(m, generator)
        return decisions

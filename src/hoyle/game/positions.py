"""Positions, and how one leads to the next.

A position never changes, so copies of a game share it along with its legal moves. All games of a
seating also start alike. Where the state is small, the first few thousand positions that play
reaches are kept as a tree, and later games walk that tree for as far as it goes.
"""

from collections.abc import Sequence
from functools import cached_property

from hoyle.cache import Memo
from hoyle.core.decisions import Chance
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE
from hoyle.game import moves
from hoyle.game.moves import Move
from hoyle.game.names import Names
from hoyle.interpreter import Candidate, Chooser, Machine, Memory, Record

BY_CHANCE = -1
"""Chance's place among the indexes of seats."""

_LARGEST_KEPT = 256
_MOST_KEPT = 3_000

Log = list[Record]
Fallen = Sequence[tuple[Chance, int]]


class Position:
    """A state, and what has been worked out about it. Run the machine only on a copy of it."""

    __slots__ = ("legal", "memory", "onward", "outcomes", "spare", "to_move", "work")

    def __init__(self, memory: Memory, to_move: tuple[str, ...]) -> None:
        self.memory = memory
        self.to_move = to_move
        self.legal: dict[str | None, tuple[Move, ...]] = {}
        self.outcomes: Sequence[int] = ()
        self.onward: dict[Move | int, tuple[Position, Log]] | None = None
        """In the tree, where each move or outcome that has been played from here leads."""
        self.work = 0
        """What it took to list the moves that were last listed here."""
        self.spare: list[Memory] = []
        """Copies that have been used only to list moves, and so still hold this state."""

    def scratch(self) -> Memory:
        """A copy for the caller alone. Copying is slow enough that a spare one is worth having."""
        try:
            return self.spare.pop()
        except IndexError:
            return self.memory.copy()


Arrival = tuple[Position, Log, Fallen, int]
"""Where play has got to, what happened, how chance fell, and the generator's state."""


class Positions:
    """Makes the positions of one program."""

    def __init__(self, machine: Machine, names: Names) -> None:
        self._machine = machine
        self._names = names
        self.indexes = {moves.CHANCE: BY_CHANCE} | {n: seat for seat, n in enumerate(names.seats)}
        self._asked = slice(CHANCE, ASKED + len(names.seats))
        self._to_move = Memo(self._name_asked)
        self._menus = Memo(self._menu)
        self._room = _MOST_KEPT

    @cached_property
    def opening(self) -> tuple[Position, Log]:
        """How every game stands before its first decision or chance."""
        m, log = self._machine.memory(), Log()
        self._machine.run(m, 0, log)
        return self._kept(m) if len(m) <= _LARGEST_KEPT else self.at(m), log

    def at(self, m: Memory) -> Position:
        """The position of a memory, which the caller gives up."""
        return Position(m, self._to_move[tuple(m[self._asked])])

    def legal_moves(self, position: Position, seat: int) -> tuple[Move, ...]:
        """The legal moves of chance or of a seat that is to move."""
        m, machine = position.memory.copy(), self._machine
        if seat != BY_CHANCE:
            menu = self._menus[seat, m[ASKED + seat]]
            legal = machine.legal(m, seat)
            position.work = m[machine.layout.work] + len(legal)
            position.spare = [m]
            return tuple(map(menu.__getitem__, legal))
        chance = machine.program.chances[m[CHANCE] - 1]
        outcomes = machine.outcomes(m)
        position.work = len(outcomes)
        return moves.chance_moves(self._names, chance, outcomes)

    def make(self, m: Memory, move: Move, log: Log | None = None) -> None:
        """Makes a legal move on a memory."""
        seat = self.indexes[move.seat]
        if seat == BY_CHANCE:
            self._machine.fall(m, move._candidate[1], log)
        else:
            self._machine.make(m, seat, move._candidate, log)

    def after(
        self, position: Position, move: Move, luck: int, manual: bool, choose: Chooser | None
    ) -> Arrival:
        """Makes a legal move and, unless chance is `manual`, lets it fall from `luck`."""
        onward = position.onward
        known = onward.get(move) if onward else None
        if known is None:
            m = position.scratch()
            log: Log = []
            self.make(m, move, log)
            if onward is None or self._room <= 0:
                if manual or not m[CHANCE]:
                    return self.at(m), log, (), luck
                return self._played_on(m, log, [], Generator(luck), choose)
            known = onward[move] = self._kept(m), log
        position, log = known
        if manual or not position.memory[CHANCE]:
            return position, log, (), luck
        return self.settled(position, log, luck, choose)

    def settled(self, position: Position, log: Log, luck: int, choose: Chooser | None) -> Arrival:
        """Lets chance fall for as long as it is due."""
        machine, generator, log = self._machine, Generator(luck), log.copy()
        fallen: list[tuple[Chance, int]] = []
        while due := position.memory[CHANCE]:
            if position.onward is None:
                return self._played_on(position.memory.copy(), log, fallen, generator, choose)
            if not position.outcomes:
                position.outcomes = machine.outcomes(position.memory.copy())
            chance, outcomes = machine.program.chances[due - 1], position.outcomes
            outcome = outcomes[generator.below(len(outcomes))]
            if choose is not None:
                outcome = choose(chance, outcomes)
            fallen.append((chance, outcome))
            if (known := position.onward.get(outcome)) is None:
                m, more = position.memory.copy(), Log()
                machine.follow(m, outcome, more)
                if self._room <= 0:
                    return self._played_on(m, log + more, fallen, generator, choose)
                known = position.onward[outcome] = self._kept(m), more
            position = known[0]
            log += known[1]
        return position, log, fallen, generator.state

    def _played_on(
        self,
        m: Memory,
        log: Log,
        fallen: list[tuple[Chance, int]],
        generator: Generator,
        choose: Chooser | None,
    ) -> Arrival:
        fallen += self._machine.settle(m, generator, log, choose)
        return self.at(m), log, fallen, generator.state

    def _kept(self, m: Memory) -> Position:
        self._room -= 1
        position = self.at(m)
        position.onward = {}
        return position

    def _name_asked(self, slots: tuple[int, ...]) -> tuple[str, ...]:
        chance, *asked = slots
        if chance:
            return (moves.CHANCE,)
        return tuple(name for name, owed in zip(self._names.seats, asked, strict=True) if owed)

    def _menu(self, key: tuple[int, int]) -> Memo[Candidate, Move]:
        seat, asked = key
        decision = self._machine.program.decisions[asked - 1]
        return moves.menu(self._names, self._names.seats[seat], decision)

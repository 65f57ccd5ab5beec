"""Moves as the numbers that a framework calls actions."""

from collections.abc import Iterable
from operator import index
from typing import SupportsIndex

from hoyle.core.numbering import Numbering
from hoyle.core.program import Program
from hoyle.core.things import Cell
from hoyle.core.visibility import Sort
from hoyle.errors import UsageError
from hoyle.game import Game, Move, candidate_of

MAX_ACTIONS = 2**22
"""A mask has an entry for each action, and is made at every decision."""

_SORTS: dict[type, Sort] = {int: Sort.NUMBER, bool: Sort.FLAG}


class Actions:
    """A number from 0 to `size - 1` for each move of a numbering, the same in every position."""

    def __init__(self, program: Program, numbering: Numbering) -> None:
        if numbering.size > MAX_ACTIONS:
            widest = max(numbering.families, key=lambda family: family.size)
            raise UsageError(
                f"`{widest.action}` could have {widest.size:,} different moves, and at most "
                f"{MAX_ACTIONS:,} can be numbered; give fixed bounds to what it chooses from"
            )
        self.size = numbering.size
        self._numbering = numbering
        self._families = {(family.action, family.sorts): family for family in numbering.families}
        self._names = [None, *(thing.name for thing in program.things[1:])]

    def numbered(self, moves: Iterable[Move]) -> dict[int, Move]:
        """Some of a game's legal moves by their numbers, ascending."""
        return dict(sorted((self.number(move), move) for move in moves))

    def move(self, action: SupportsIndex, seat: str) -> Move:
        """The seat's move that has this number, whether or not it is legal."""
        try:
            family, arguments = self._numbering.move(index(action))
        except (IndexError, TypeError):
            message = f"an action is a number from 0 to {self.size - 1}, not {action!r}"
            raise UsageError(message) from None
        return Move(seat, family.action, tuple(map(self._value, family.sorts, arguments)))

    def play(self, game: Game, action: SupportsIndex) -> None:
        """Makes the move for the first seat that is to move, or raises the rules' refusal."""
        game.play(self.move(action, game.to_move[0]))

    def number(self, move: Move) -> int:
        """The number of one of a game's legal moves."""
        sorts = tuple(_SORTS.get(type(arg), Sort.THING) for arg in move.args)
        return self._families[move.action, sorts].number(candidate_of(move)[1:])

    def _value(self, sort: Sort, number: int) -> Cell:
        if sort is Sort.THING:
            return self._names[number]
        return bool(number) if sort is Sort.FLAG else number

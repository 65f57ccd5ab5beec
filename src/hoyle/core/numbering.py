"""A fixed numbering of every move that a program could ever offer, for learning and for solvers.

Moves are keyed by their action's name and the sorts of their arguments, so an action keeps its
numbers wherever in the flow it is offered.
"""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from math import prod

from attrs import frozen

from hoyle.core.decisions import Chance, Option, Pick
from hoyle.core.program import Program
from hoyle.core.visibility import Sort

Values = range | tuple[int, ...]
_Key = tuple[str, tuple[Sort, ...]]


@frozen
class Family:
    """The moves of one action, numbered from `first` with the last argument changing fastest."""

    action: str
    sorts: tuple[Sort, ...]
    values: tuple[Values, ...]
    """For each argument, all that it can be, ascending."""
    first: int

    @property
    def size(self) -> int:
        return prod(map(len, self.values))

    def number(self, arguments: Sequence[int]) -> int:
        """The number of the move with these arguments, each of which is among its `values`."""
        offset = 0
        for values, argument in zip(self.values, arguments, strict=True):
            offset = offset * len(values) + bisect_left(values, argument)
        return self.first + offset

    def arguments(self, number: int) -> tuple[int, ...]:
        """The arguments of the move with this number."""
        offset, backward = number - self.first, []
        for values in reversed(self.values):
            offset, place = divmod(offset, len(values))
            backward.append(values[place])
        return tuple(reversed(backward))


class Numbering:
    """Numbers from 0 to `size - 1` for the moves of some options, or the outcomes of chances."""

    def __init__(self, offers: Iterable[Option | Chance]) -> None:
        offered: dict[_Key, list[tuple[Values, ...]]] = {}
        for offer in offers:
            offered.setdefault(_key(offer), []).append(tuple(a.values for a in _arguments(offer)))
        self._families: dict[_Key, Family] = {}
        self.size = 0
        for key, rows in offered.items():
            values = tuple(_union(column) for column in zip(*rows, strict=True))
            self._families[key] = family = Family(*key, values, self.size)
            self.size += family.size
        self.families = tuple(self._families.values())

    @classmethod
    def of_moves(cls, program: Program) -> "Numbering":
        """The numbering of what seats can do."""
        return cls(option for decision in program.decisions for option in decision.options)

    @classmethod
    def of_outcomes(cls, program: Program) -> "Numbering":
        """The numbering of what chance can do."""
        return cls(program.chances)

    def family(self, offer: Option | Chance) -> Family:
        """The family that numbers the moves of an option, or the outcomes of a chance."""
        return self._families[_key(offer)]

    def move(self, number: int) -> tuple[Family, tuple[int, ...]]:
        """The family and the arguments that a number stands for."""
        if not 0 <= number < self.size:
            raise IndexError(f"Moves are numbered from 0 to {self.size - 1}, and not {number}.")
        family = self.families[bisect_right(self.families, number, key=lambda f: f.first) - 1]
        return family, family.arguments(number)


def _arguments(offer: Option | Chance) -> Sequence[Pick | Chance]:
    if isinstance(offer, Chance):
        return [offer]
    return [clause for clause in offer.clauses if isinstance(clause, Pick)]


def _key(offer: Option | Chance) -> _Key:
    return offer.action, tuple(argument.sort for argument in _arguments(offer))


def _union(sets: Iterable[Values]) -> Values:
    filled = [values for values in sets if values]
    if any(isinstance(values, range) and len(values) > 2**16 for values in filled):
        # A range can hold billions, so it is widened and never written out.
        ends = [end for v in filled for end in ((v[0], v[-1]) if isinstance(v, range) else v)]
        return range(min(ends), max(ends) + 1)
    members = sorted(set().union(*filled))
    if members and members[-1] - members[0] + 1 == len(members):
        return range(members[0], members[-1] + 1)
    return tuple(members)

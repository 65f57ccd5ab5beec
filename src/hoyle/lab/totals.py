"""The sums that a batch of games is reduced to. No single game is kept."""

from collections import Counter
from collections.abc import Mapping
from operator import add

from attrs import field, frozen

from hoyle.lab.intervals import Sums

Key = tuple[str, str]
"""A figure's group and its name, such as `("actions", "draw")`."""


@frozen
class Totals:
    """Some games, summed."""

    endings: Counter[int] = field(factory=Counter)
    """The number of games for each set of winners, as a bit for each seat."""
    lengths: Counter[int] = field(factory=Counter)
    """The number of games for each number of decisions."""
    ratios: Mapping[Key, Sums] = field(factory=dict)
    challenger_wins: int = 0

    @property
    def games(self) -> int:
        return self.endings.total()

    def __add__(self, other: "Totals") -> "Totals":
        ratios = {
            key: Sums(*map(add, sums, self.ratios.get(key, Sums())))
            for key, sums in other.ratios.items()
        }
        return Totals(
            self.endings + other.endings,
            self.lengths + other.lengths,
            {**self.ratios, **ratios},
            self.challenger_wins + other.challenger_wins,
        )

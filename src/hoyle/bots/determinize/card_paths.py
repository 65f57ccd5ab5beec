"""One possible history of the cards: a path through time and places for each copy.

Two copies *meet* while they lie in the same place, where nobody can tell which is which. So from
one meeting to the next, or from their last meeting on, they can swap paths, and the result is again
a possible history. That one operation both deals the cards afresh and mends a history that breaks a
constraint, by min-conflicts search (Minton, Johnston, Philips and Laird, 1992).
"""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Iterable, Sequence
from itertools import count
from operator import attrgetter
from random import Random
from typing import NamedTuple

from attrs import define

ANY_CARD = -1
"""The set of all cards. A set has a bit for each card."""
NOW = 2**62
"""A time after every other."""

_MAX_DETOURS = 6
_MAX_CONFLICTS = 2

_time = attrgetter("time")


@define(eq=False)
class Visit:
    """From a time on, some copy is in a place. Which copy it is changes with each swap."""

    time: int
    place: int
    copy: int
    allowed: int = ANY_CARD
    """The cards that it may be: just one, or all but some."""

    @property
    def seen(self) -> bool:
        return self.allowed > 0


class Swap(NamedTuple):
    """Two copies trade the visits from one time to another, inclusive. It undoes itself."""

    one: int
    other: int
    start: int
    end: int


class CardPaths:
    """The paths, with a log of swaps by which they can be put back."""

    def __init__(
        self, cards: Sequence[int], places: Sequence[int], time: int, random: Random
    ) -> None:
        self.cards = cards
        """The card that each copy is."""
        self.swaps: list[Swap] = []
        self._paths = [[Visit(time, place, copy)] for copy, place in enumerate(places)]
        self._random = random

    def add(self, visit: Visit) -> Visit:
        """Puts a visit on the path of its copy."""
        insort(self._paths[visit.copy], visit, key=_time)
        return visit

    def places(self, time: int = NOW) -> list[int]:
        """Where each copy is at a time."""
        return [
            (
                path[-1] if path[-1].time <= time else path[bisect_right(path, time, key=_time) - 1]
            ).place
            for path in self._paths
        ]

    def visits(self, copy: int, start: int, end: int) -> list[Visit]:
        """Those of a copy from one time to another, inclusive."""
        return self._paths[copy][_between(self._paths[copy], start, end)]

    def holds(self, visit: Visit) -> bool:
        """Whether a visit allows the card that it has."""
        return bool(visit.allowed >> self.cards[visit.copy] & 1)

    def plan(self, one: int, other: int, time: int, tolerance: int = 0) -> Swap | None:
        """The least swap that makes two copies change places at a time, if there is one.

        A *conflict* is a visit that would not allow its new card. There may be `tolerance` of them.
        """
        ours, theirs = self._paths[one], self._paths[other]
        i = len(ours) if ours[-1].time <= time else bisect_right(ours, time, key=_time)
        j = len(theirs) if theirs[-1].time <= time else bisect_right(theirs, time, key=_time)
        if ours[i - 1].place == theirs[j - 1].place:
            return None
        m, n, conflicts = i, j, 0
        while ours[i - 1].place != theirs[j - 1].place:
            if ours[i - 1].time > theirs[j - 1].time:
                visit, taker, i = ours[i - 1], other, i - 1
            else:
                visit, taker, j = theirs[j - 1], one, j - 1
            conflicts += not visit.allowed >> self.cards[taker] & 1
            if conflicts > tolerance or not (i and j):
                return None
        start = visit.time
        while ours[m - 1].place != theirs[n - 1].place:
            if m < len(ours) and (n == len(theirs) or ours[m].time < theirs[n].time):
                visit, taker, m = ours[m], other, m + 1
            elif n < len(theirs):
                visit, taker, n = theirs[n], one, n + 1
            else:
                return Swap(one, other, start, NOW)
            conflicts += not visit.allowed >> self.cards[taker] & 1
            if conflicts > tolerance:
                return None
        return Swap(one, other, start, visit.time)

    def swap(self, swap: Swap) -> list[Visit]:
        """Makes a swap, and gives the visits that changed hands."""
        self.swaps.append(swap)
        return self._trade(swap)

    def force(self, one: int, other: int, time: int) -> None:
        """Makes two copies change places for good at a time, though they have not met."""
        places = self.places(time)
        for copy in (one, other):
            self.add(Visit(time, places[copy], copy))
        self.swap(Swap(one, other, time, NOW))

    def undo(self, kept: int) -> None:
        """Takes back all but the first swaps of the log."""
        while len(self.swaps) > kept:
            self._trade(self.swaps.pop())

    def repair(self, visits: Iterable[Visit]) -> set[Visit]:
        """Swaps until some visits hold, and all that held before.

        If it fails, it changes nothing, and gives the visits that were in conflict on the way.
        """
        kept, blamed, broken = len(self.swaps), set[Visit](), list(visits)
        for detours in count():
            if not (broken := [visit for visit in broken if not self._mend(visit)]):
                return set()
            blamed.update(broken)
            if detours == _MAX_DETOURS:
                break
            broken += self._detour(self._random.choice(broken))
        self.undo(kept)
        return blamed

    def _mend(self, visit: Visit) -> bool:
        """Makes a visit hold by a swap without conflicts, if need be, and says whether it does."""
        if self.holds(visit):
            return True
        partners = [copy for copy, card in enumerate(self.cards) if visit.allowed >> card & 1]
        self._random.shuffle(partners)
        for partner in partners:
            if swap := self.plan(visit.copy, partner, visit.time):
                self.swap(swap)
                return True
        return False

    def _detour(self, visit: Visit) -> list[Visit]:
        """Makes a swap whose conflicts can all be mended, or else any with few, and gives those."""
        swaps, kept = self._swaps(visit, range(len(self.cards))), len(self.swaps)
        for swap in swaps:
            broken = [each for each in self.swap(swap) if each is not visit]
            # An equal card may have another past, from which the wanted card can be reached.
            card, swapped = self.cards[visit.copy], len(self.swaps)
            twins = [copy for copy, each in enumerate(self.cards) if each == card]
            for twin in (None, *self._swaps(visit, twins)):
                if twin:
                    self.swap(twin)
                if all(self._mend(each) for each in (visit, *broken)):
                    return []
                self.undo(swapped)
            self.undo(kept)
        return self.swap(swaps[0]) if swaps else []

    def _swaps(self, visit: Visit, partners: Sequence[int]) -> list[Swap]:
        """The swaps with few conflicts that give a visit one of some copies, in random order."""
        shuffled = self._random.sample(partners, len(partners))
        planned = (self.plan(visit.copy, each, visit.time, _MAX_CONFLICTS) for each in shuffled)
        return [swap for swap in planned if swap]

    def _trade(self, swap: Swap) -> list[Visit]:
        ours, theirs = self._paths[swap.one], self._paths[swap.other]
        given, taken = _between(ours, swap.start, swap.end), _between(theirs, swap.start, swap.end)
        traded = ours[given] + theirs[taken]
        ours[given], theirs[taken] = theirs[taken], ours[given]
        for visit in traded:
            visit.copy = swap.one + swap.other - visit.copy
        return traded


def _between(path: list[Visit], start: int, end: int) -> slice:
    return slice(bisect_left(path, start, key=_time), bisect_right(path, end, key=_time))

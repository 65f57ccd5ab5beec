"""Where each card may be, by what one seat has seen.

Each copy of a card is a bit. A zone that the seat cannot see is some *lots*, each of which says:
so many of my cards are from this set of copies. Cards that were seen to go in are a lot whose set
is no larger than itself. No set is ever too small, so the true deal is always among those allowed.
"""

from collections.abc import Mapping
from functools import reduce
from operator import or_
from random import Random
from typing import NamedTuple

from hoyle.bots.worlds.filling import fill, members
from hoyle.core.visibility import Sort
from hoyle.game import Event, Setup
from hoyle.interpreter import Memory

Layout = dict[int, list[int]]
"""The copies in each hidden zone."""

_ALOFT = -1
"""Where cards are while they are shown: they leave their zone, and are seen to go back in."""


class Passage(NamedTuple):
    """A card went into or out of a hidden zone, in the event with this index."""

    event: int
    source: int
    target: int
    seen: bool
    copies: int
    """The copies that it may have been."""
    before: int
    """The copies that may have been in the target before it."""


class Ledger:
    """Keeps track of the cards from a state whose hidden zones are known, unless `pooled`."""

    def __init__(self, setup: Setup, eyes: int, m: Memory, pooled: bool) -> None:
        program, self._names = setup.program, setup.names
        self._addresses = {zone.name: zone.address for zone in program.zones}
        self.passages: list[Passage] = []
        self.cards: list[int] = []
        """The card that each copy is."""
        self._copies = [0] * (program.cards + 1)
        held = dict.fromkeys(self._addresses.values(), 0)
        for card in range(1, program.cards + 1):
            for zone in held:
                copies = (1 << m[zone + card]) - 1 << len(self.cards)
                self.cards += [card] * m[zone + card]
                self._copies[card] |= copies
                held[zone] |= copies
        hidden = [zone.address for zone in program.zones if not zone.audience & eyes]
        pool = sum(held[zone] for zone in hidden)
        self._in_sight = sum(held.values()) - pool
        self._lots = {
            zone: {pool if pooled else held[zone]: m[zone]} if m[zone] else {} for zone in hidden
        }

    @property
    def in_doubt(self) -> bool:
        """Whether there is more than one way to deal."""
        return any(n < bits.bit_count() for lots in self._lots.values() for bits, n in lots.items())

    def note(self, index: int, event: Event) -> None:
        """Takes in the next event."""
        if event.kind not in ("card", "cards", "show"):
            return
        data = event.data
        names = [data["card"]] if "card" in data else data.get("cards", ())
        cards = [self._names.number(Sort.THING, name) or 0 for name in names]
        if event.kind == "show":
            if (zone := self._addresses.get(data["zone"])) in self._lots:
                self._show(index, zone, cards)
            return
        source, target = self._addresses[data["from"]], self._addresses[data["to"]]
        if source not in self._lots and target not in self._lots:
            return
        for card in cards:
            self._arrive(index, source, target, True, self._take_seen(source, card))
        for _ in range(0 if cards else data.get("count", 1)):
            self._arrive(index, source, target, False, self._take_unseen(source))

    def deal(self, random: Random, barred: Mapping[int, set[int]]) -> Layout:
        """A layout at random. If it can be helped, no zone gets a card that is barred from it."""
        lots = [(zone, *lot) for zone, lots in self._lots.items() for lot in lots.items()]
        bars = {z: sum([self._copies[c] for c in barred.get(z, ())]) for z in self._lots}
        hands = fill([(bits & ~bars[zone], n) for zone, bits, n in lots], random)
        hands = hands or fill([(bits, n) for _, bits, n in lots], random)
        assert hands is not None, "the true deal is always allowed"
        layout: Layout = {zone: [] for zone in self._lots}
        for (zone, _, _), hand in zip(lots, hands, strict=True):
            layout[zone] += hand
        return layout

    def lay_out(self, m: Memory, layout: Layout) -> None:
        """Puts the cards of a layout in the hidden zones of a memory."""
        cards, width = self.cards, len(self._copies)
        for zone, copies in layout.items():
            counts = [0] * width
            for copy in copies:
                counts[cards[copy]] += 1
            counts[0] = len(copies)
            m[zone : zone + width] = counts

    def _show(self, index: int, zone: int, cards: list[int]) -> None:
        shown = []
        for card in cards:
            # A rule may list one card more often than the zone holds it.
            if self._copies[card] & reduce(or_, self._lots[zone], 0):
                shown.append(self._take_seen(zone, card))
                self.passages.append(Passage(index, zone, _ALOFT, True, shown[-1], 0))
        for copy in shown:
            self._arrive(index, _ALOFT, zone, True, copy)

    def _arrive(self, index: int, source: int, target: int, seen: bool, copies: int) -> None:
        lots = self._lots.get(target)
        before = reduce(or_, lots or (), 0)
        self.passages.append(Passage(index, source, target, seen, copies, before))
        if lots is None:
            self._in_sight |= copies
        elif seen:
            known = [bits for bits, n in lots.items() if n == bits.bit_count()]
            count = sum([lots.pop(bits) for bits in known])
            lots[reduce(or_, known, copies)] = count + 1
        else:
            lots[copies] = lots.get(copies, 0) + 1

    def _take_unseen(self, zone: int) -> int:
        """Takes a card that may be from any lot, and gives the copies that it may be."""
        lots = self._lots[zone]
        anything, spared = reduce(or_, lots), len(lots) - 1
        for bits in list(lots):
            _add(lots, bits, -1)
        _add(lots, anything, spared)
        return anything

    def _take_seen(self, zone: int, card: int) -> int:
        """Takes a copy of a card out of a zone, and out of every set, and gives that copy."""
        lots = self._lots.get(zone)
        if lots is None:
            copies = self._copies[card] & self._in_sight
            self._in_sight ^= copies & -copies
            return copies & -copies
        able = [bits for bits in lots if bits & self._copies[card]]
        sure = [bits for bits in able if lots[bits] == bits.bit_count()]
        able = sure[:1] or sorted(able, key=int.bit_count)
        first, copies = able[0], reduce(or_, able) & self._copies[card]
        # It is taken from the narrowest lot. Had it been in another, that has room for the rest.
        _add(lots, first, -1)
        for bits in able[1:]:
            _add(lots, bits, -1)
            _add(lots, bits | first, 1)
        # Likewise, had it been another copy, that now stands in wherever this one may have been.
        copy = 1 << min(members(copies & first), key=self._whereabouts)
        for address, lots in self._lots.items():
            if any(bits & copy for bits in lots):
                self._lots[address] = rest = dict[int, int]()
                for bits, count in lots.items():
                    _add(rest, (bits | copies) ^ copy if bits & copy else bits, count)
        return copy

    def _whereabouts(self, copy: int) -> int:
        return sum([bits >> copy & 1 for lots in self._lots.values() for bits in lots])


def _add(lots: dict[int, int], bits: int, count: int) -> None:
    lots[bits] = lots.get(bits, 0) + count
    if not lots[bits]:
        del lots[bits]

"""Follows the positions in hidden zones that keep a list of their cards.

A *place* is where cards lie that a seat cannot tell apart. Mostly that is a zone, by its address.
But where events give positions, each card that lies at one has a place to itself, numbered below
`ELSEWHERE`, and only the cards whose order is undecided share the place of their zone.
"""

from collections import Counter
from collections.abc import Collection, Mapping

from hoyle.core.visibility import EVERYBODY, Zone

ELSEWHERE = -1
"""Where cards are while they are shown, and where those hidden in an arranged game come from."""

Row = tuple[int, ...]
"""The place of each of a zone's cards, from the bottom up. Positions count from 1."""


class Positions:
    """The rows of some zones, now and before each step."""

    def __init__(self, zones: Collection[Zone], cards: int) -> None:
        self._lists = {zone.address: zone.order for zone in zones if zone.order}
        self._cards = cards
        self.rows: dict[int, Row] = {
            zone.address: ()
            for zone in zones
            if zone.order and (zone.order.ordered or zone.audience == EVERYBODY)
        }
        """Only of the zones whose events give positions."""
        self.zones: dict[int, int] = {}
        """The places that are for one card, each with its zone."""
        self._earlier: list[dict[int, Row]] = []

    def end_step(self) -> None:
        self._earlier.append(self.rows.copy())

    def take(self, zone: int, position: int | None = None) -> int:
        """The place of a card that leaves a zone, from the top unless a position is given."""
        if not (row := self.rows.get(zone)):
            return zone
        position = position or len(row)
        self.rows[zone] = row[: position - 1] + row[position:]
        return row[position - 1]

    def put(self, zone: int, position: int | None = None, decided: bool = True) -> int:
        """The place for a card that enters a zone, on top unless a position is given."""
        if (row := self.rows.get(zone)) is None:
            return zone
        place, below = zone, position - 1 if position else len(row)
        if decided:
            place = ELSEWHERE - 1 - len(self.zones)
            self.zones[place] = zone
        self.rows[zone] = (*row[:below], place, *row[below:])
        return place

    def forget(self, zone: int) -> list[int]:
        """Makes a zone's order undecided, and gives the places that are thereby left."""
        if row := self.rows.get(zone, ()):
            self.rows[zone] = (zone,) * len(row)
        return [place for place in row if place != zone]

    def write(self, slots: list[int], step: int, cards: Mapping[int, int]) -> None:
        """Puts the card of each place that is for one into a state that counts only the others.

        Any other entry that is decided gets one of those others, and its own if it can. Before the
        first step it may be a secret of the real game, so there it is not read.
        """
        for zone, order in self._lists.items():
            left = Counter(dict(enumerate(slots[zone + 1 : zone + 1 + self._cards], 1)))
            row, lacking = self._earlier[step].get(zone, [zone] * slots[zone]), []
            for at, place in enumerate(row, order.cards):
                if place != zone:
                    slots[at] = cards[place]
                    slots[zone + cards[place]] += 1
                elif step and left[slots[at]]:
                    left[slots[at]] -= 1
                elif slots[at]:
                    lacking.append(at)
            for at, card in zip(lacking, left.elements(), strict=False):
                slots[at] = card

"""The features of an observation: a fixed place in an array for all that a seat could see.

The adapters fill the array from a view, and a compiled module from the state.
"""

from collections.abc import Iterator, Sequence

from hoyle.core.program import Program
from hoyle.core.visibility import NOBODY, Order, Sort, Variable, Zone

Feature = tuple[str | None, ...]
"""What one entry of the array measures, such as `("count", "hand.anna")`."""


class Features:
    """The features of a program, in the order of the array."""

    def __init__(self, program: Program) -> None:
        self.bounds = {feature: (low, high) for feature, low, high in _features(program)}
        """The least and the most that each can be while it is seen."""
        self.places = {feature: place for place, feature in enumerate(self.bounds)}
        self.names = tuple(" ".join(part or "none" for part in each) for each in self.bounds)


def prefix_of(program: Program, variable: Variable) -> Feature:
    """What the features of one of `Program.variables` begin with."""
    if variable.piece:
        return "piece", program.things[variable.piece].name, variable.name
    return "var", variable.name


def _features(program: Program) -> Iterator[tuple[Feature, int, int]]:
    things = [None, *(thing.name for thing in program.things[1:])]
    for key in ("seat", "to_move", "winners"):
        yield from (((key, things[seat]), 0, 1) for seat in program.seats)
    yield ("over",), 0, 1
    for decision in program.decisions:
        yield from ((("asked", option.action), 0, 1) for option in decision.options)

    copies = {
        things[card]: sum(program.initial[zone.address + card] for zone in program.zones)
        for card in range(1, program.cards + 1)
    }
    if any(decision.pile is not None for decision in program.decisions):
        yield from ((("picked", card), 0, most) for card, most in copies.items())
    for zone in program.zones:
        yield ("count", zone.name), 0, sum(copies.values())
        if _ever_seen(zone) or (zone.order and zone.order.top_audience):
            yield from ((("zone", zone.name, card), 0, most) for card, most in copies.items())
        if zone.order:
            yield from _position_features(zone, zone.order, things, program.cards)

    for variable in program.variables:
        if variable.bookkeeping:
            continue
        prefix = prefix_of(program, variable)
        yield from _variable_features(prefix, variable, things)
        if variable.viewers is not None:
            yield ("seen", *prefix), 0, 1


def _position_features(
    zone: Zone, order: Order, things: Sequence[str | None], cards: int
) -> Iterator[tuple[Feature, int, int]]:
    """Where only the top card is seen, the zone's own features already name it."""
    for position in map(str, range(1, order.capacity + 1)):
        if _ever_seen(zone):
            yield from ((("at", zone.name, position, card), 0, 1) for card in things[1 : cards + 1])
        if order.face_down is not None:
            yield ("face_down", zone.name, position), 0, 1
        for each in order.variables:
            yield from _variable_features(("copy", zone.name, position, each.name), each, things)


def _variable_features(
    prefix: Feature, variable: Variable, things: Sequence[str | None]
) -> Iterator[tuple[Feature, int, int]]:
    if not _ever_seen(variable):
        return
    if variable.sort is Sort.THING:
        yield from (((*prefix, things[value]), 0, 1) for value in variable.values)
    else:
        yield prefix, variable.values[0], variable.values[-1]


def _ever_seen(part: Zone | Variable) -> bool:
    return part.audience != NOBODY or part.viewers is not None

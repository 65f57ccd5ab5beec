"""A seat's view as an array. Only the view is read, so the array can hold no secret."""

from collections.abc import Container, Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoyle.core.program import Program
from hoyle.core.visibility import NOBODY, Order, Sort, Variable, Zone
from hoyle.game.moves import CHANCE
from hoyle.game.names import written

Feature = tuple[str | None, ...]
"""What one entry of the array measures, such as `("count", "hand.anna")`."""


class Observations:
    """The features of a program's views, each with its place in the array and its bounds."""

    def __init__(self, program: Program) -> None:
        bounds = {feature: (low, high) for feature, low, high in _features(program)}
        self._places = {feature: place for place, feature in enumerate(bounds)}
        self.names = tuple(" ".join(map(written, feature)) for feature in bounds)
        # What is hidden reads 0, and learners divide by the width, so 0 and 1 are always inside.
        self.low = np.array([min(low, 0) for low, _ in bounds.values()], np.float32)
        self.high = np.array([max(high, 1) for _, high in bounds.values()], np.float32)

    def array(self, view: Mapping[str, Any]) -> NDArray[np.float32]:
        """A value for each feature."""
        array = np.zeros(len(self.names), np.float32)
        for feature, amount in _feature_values(view, self._places):
            array[self._places[feature]] += amount
        return array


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
        name = variable.name
        prefix = ("piece", things[variable.piece], name) if variable.piece else ("var", name)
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


def _feature_values(
    view: Mapping[str, Any], known: Container[Feature]
) -> Iterator[tuple[Feature, int]]:
    yield ("seat", view["seat"]), 1
    for key in ("to_move", "winners"):
        yield from (((key, seat), 1) for seat in view[key] if seat != CHANCE)
    yield ("over",), view["over"]
    if prompt := view["prompt"]:
        yield from ((("asked", action), 1) for action in prompt["actions"])
        yield from ((("picked", card["name"]), 1) for card in prompt["picked"])
    groups: list[tuple[Feature, Mapping[str, Any]]] = [(("var",), view["vars"])]
    groups += [(("piece", piece), variables) for piece, variables in view["pieces"].items()]
    for name, zone in view["zones"].items():
        yield ("count", name), zone["count"]
        yield from ((("zone", name, card["name"]), 1) for card in zone["cards"])
        for position, copy in enumerate(zone.get("copies", ()), 1):
            where = name, str(position)
            if (at := ("at", *where, copy["card"])) in known:
                yield at, 1
            if not copy["face_up"]:
                yield ("face_down", *where), 1
            groups.append((("copy", *where), copy["vars"]))
    for prefix, variables in groups:
        for name, value in variables.items():
            if (seen := ("seen", *prefix, name)) in known:
                yield seen, 1
            if isinstance(value, int):
                yield (*prefix, name), value
            else:
                yield (*prefix, name, value), 1

"""A seat's view as an array. Only the view is read, so the array can hold no secret."""

from collections.abc import Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoyle.core.program import Program
from hoyle.core.visibility import NOBODY, Sort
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
        for feature, amount in _feature_values(view):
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
        if zone.audience != NOBODY:
            yield from ((("zone", zone.name, card), 0, most) for card, most in copies.items())

    for variable in program.variables:
        name, values = variable.name, variable.values
        prefix = ("piece", things[variable.piece], name) if variable.piece else ("var", name)
        if variable.audience == NOBODY:
            continue
        if variable.sort is Sort.THING:
            yield from (((*prefix, things[value]), 0, 1) for value in values)
        else:
            yield prefix, values[0], values[-1]


def _feature_values(view: Mapping[str, Any]) -> Iterator[tuple[Feature, int]]:
    yield ("seat", view["seat"]), 1
    for key in ("to_move", "winners"):
        yield from (((key, seat), 1) for seat in view[key] if seat != CHANCE)
    yield ("over",), view["over"]
    if prompt := view["prompt"]:
        yield from ((("asked", action), 1) for action in prompt["actions"])
        yield from ((("picked", card["name"]), 1) for card in prompt["picked"])
    for name, zone in view["zones"].items():
        yield ("count", name), zone["count"]
        yield from ((("zone", name, card["name"]), 1) for card in zone["cards"])
    groups: list[tuple[Feature, Mapping[str, Any]]] = [(("var",), view["vars"])]
    groups += [(("piece", piece), variables) for piece, variables in view["pieces"].items()]
    for prefix, variables in groups:
        for name, value in variables.items():
            if isinstance(value, int):
                yield (*prefix, name), value
            else:
                yield (*prefix, name, value), 1

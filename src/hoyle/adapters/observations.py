"""A seat's view as an array. Only the view is read, so the array can hold no secret."""

from collections.abc import Container, Iterator, Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from hoyle.core.features import Feature, Features
from hoyle.core.program import Program
from hoyle.game.moves import CHANCE


class Observations:
    """The features of a program's views, each with its place in the array and its bounds."""

    def __init__(self, program: Program) -> None:
        features = Features(program)
        self._places, self.names, bounds = features.places, features.names, features.bounds
        # What is hidden reads 0, and learners divide by the width, so 0 and 1 are always inside.
        self.low = np.array([min(low, 0) for low, _ in bounds.values()], np.float32)
        self.high = np.array([max(high, 1) for _, high in bounds.values()], np.float32)

    def array(self, view: Mapping[str, Any]) -> NDArray[np.float32]:
        """A value for each feature."""
        array = np.zeros(len(self.names), np.float32)
        for feature, amount in _feature_values(view, self._places):
            array[self._places[feature]] += amount
        return array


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

"""Layouts in two facing rows: the pits of a sowing game, and the points of a tables game."""

from collections.abc import Sequence

from hoyle.core.things import Shape
from hoyle.layout.graph import Figure

_BETWEEN_POINTS = 10.6
"""From the first piece on a point to the first on the opposite one: two stacks of five."""
_BAR = 1.3


def pits(shapes: Sequence[Shape]) -> Figure:
    """Anticlockwise from the bottom left, with a single place at the end of each row."""
    track = [p for shape in shapes if shape.form in ("ring", "line") for p in shape.places]
    if not track:
        return {}
    half = (len(track) + 1) // 2
    figure = {place: complex(index, 2) for index, place in enumerate(track[:half])}
    figure |= {place: complex(half - 1 - index, 0) for index, place in enumerate(track[half:])}
    stores = [place for shape in shapes if shape.form == "place" for place in shape.places]
    return figure | dict(zip(stores, (half + 1j, -1 + 1j), strict=False))


def points(shapes: Sequence[Shape]) -> Figure:
    """Clockwise from the bottom right. The first single places are the bar, and the next trays."""
    track = next((shape.places for shape in shapes if shape.form in ("ring", "line")), ())
    if not track:
        return {}
    half = (len(track) + 1) // 2
    xs = [-index - _BAR * (index >= half // 2) for index in range(half)]
    figure = {p: complex(x, _BETWEEN_POINTS) for p, x in zip(track, xs, strict=False)}
    figure |= {p: complex(x, 0) for p, x in zip(track[half:], xs[::-1], strict=False)}
    bar = complex(0.5 - half // 2 - _BAR / 2, _BETWEEN_POINTS / 2)
    spots = [(bar - 1.3j, bar + 1.3j), (complex(1.4, _BETWEEN_POINTS), 1.4 + 0j)]
    singles = (shape.places for shape in shapes if shape.form == "place")
    for places, pair in zip(singles, spots, strict=False):
        figure |= dict(zip(places, pair, strict=False))
    return figure

"""The geometry of square and hexagonal grids, as plain functions of places' numbers."""

from collections.abc import Iterator, Sequence
from itertools import product

from hoyle.check.values import NONE

Vector = tuple[int, int]
"""So many columns to the right, and so many rows up."""

SQUARE: dict[str, Vector] = {
    "north": (0, 1),
    "north_east": (1, 1),
    "east": (1, 0),
    "south_east": (1, -1),
    "south": (0, -1),
    "south_west": (-1, -1),
    "west": (-1, 0),
    "north_west": (-1, 1),
}
"""Every direction, clockwise."""
HEX: dict[str, Vector] = {
    "north_east": (0, 1),
    "east": (1, 0),
    "south_east": (1, -1),
    "south_west": (0, -1),
    "west": (-1, 0),
    "north_west": (-1, 1),
}
"""Axial coordinates: each row lies half a cell to the right of the row below it."""
VECTORS = {"grid": SQUARE, "hex": HEX}
"""The directions of each form of grid."""
SIDES = ("north", "east", "south", "west")
CORNERS = tuple(name for name in SQUARE if name not in SIDES)


class Grid:
    """One grid. Its places come column by column, each from the bottom up."""

    def __init__(self, form: str, places: Sequence[int], columns: int, rows: int) -> None:
        self.form, self.columns, self.rows = form, columns, rows
        self.vectors = VECTORS[form]
        self.points = dict(
            zip(places, product(range(1, columns + 1), range(1, rows + 1)), strict=True)
        )
        """The column and the row of each place."""
        self._places = {point: place for place, point in self.points.items()}

    def shifted(self, place: int, vector: Vector, times: int = 1) -> int:
        column, row = self.points[place]
        return self._places.get((column + vector[0] * times, row + vector[1] * times), NONE)

    def step(self, place: int, direction: str, times: int = 1) -> int:
        vector = self.vectors.get(direction)
        return self.shifted(place, vector, times) if vector else NONE

    def ray(self, place: int, direction: str) -> Iterator[int]:
        while place := self.step(place, direction):
            yield place

    def straight(self, start: int, end: int) -> tuple[str, int]:
        """The direction and the number of steps from one place to another, or `"", 0`."""
        if end in self.points:
            (a, b), (c, d) = self.points[start], self.points[end]
            steps = max(abs(c - a), abs(d - b))
            for name, (across, up) in self.vectors.items():
                if steps and (across * steps, up * steps) == (c - a, d - b):
                    return name, steps
        return "", 0

    def between(self, start: int, end: int) -> tuple[int, ...]:
        direction, steps = self.straight(start, end)
        return tuple(self.step(start, direction, times) for times in range(1, steps))

    def leaps(self, place: int, onward: int, aside: int) -> tuple[int, ...]:
        """So many steps in a direction with a link, and then so many in the next one round."""
        ways = [self.vectors[name] for name in self.linked]
        vectors = (
            (a[0] * first + b[0] * second, a[1] * first + b[1] * second)
            for a, b in zip(ways, ways[1:] + ways[:1], strict=True)
            for first, second in ((onward, aside), (aside, onward))
        )
        return tuple(dict.fromkeys(filter(None, (self.shifted(place, v) for v in vectors))))

    @property
    def linked(self) -> tuple[str, ...]:
        """The directions in which cells share a side."""
        return SIDES if self.form == "grid" else tuple(HEX)

    def line(self, axis: int, number: int) -> tuple[int, ...]:
        """A column, on axis 0, or a row."""
        return tuple(place for place, point in self.points.items() if point[axis] == number)

    def edge(self, side: str) -> tuple[int, ...]:
        ends = dict(zip(SIDES, ((1, self.rows), (0, self.columns), (1, 1), (0, 1)), strict=True))
        return self.line(*ends[side]) if side in ends else ()

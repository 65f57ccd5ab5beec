"""The paper that a board is laid out on."""

import cmath
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

Figure = dict[int, complex]
"""Some places with their points, which are moved as one."""

NEAREST = 0.7
"""No two places are nearer than this. Neighbours on a ring or a grid are 1 apart."""

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_GAP = 2


class Sheet:
    """Keeps places from covering each other, in time that grows in step with their number."""

    def __init__(self) -> None:
        self.points: Figure = {}
        self._squares: defaultdict[tuple[int, int], list[complex]] = defaultdict(list)
        self._turned_away: Counter[tuple[int, int]] = Counter()

    def room(self, point: complex) -> float:
        """How far the nearest place is, up to 1."""
        x, y = _square(point)
        near = (self._squares.get((x + i, y + j), ()) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return min([1.0, *(abs(point - other) for square in near for other in square)])

    def put(self, place: int, wish: complex) -> None:
        """Puts a place at a point, or else at a free one on a spiral round it."""
        point, square = wish, _square(wish)
        while self.room(point) < NEAREST:
            self._turned_away[square] += 1
            tries = self._turned_away[square]
            point = wish + cmath.rect(0.6 * math.sqrt(tries), tries * _GOLDEN_ANGLE)
        self.points[place] = point
        self._squares[_square(point)].append(point)


def in_rows(places: Sequence[int], width: int, leading: float = 1) -> Figure:
    """Rows that wind to and fro, so that each place is next to the one before it."""
    figure = {}
    for index, place in enumerate(places):
        row, column = divmod(index, width)
        figure[place] = complex(width - 1 - column if row % 2 else column, row * leading)
    return figure


def side_by_side(figures: Sequence[Mapping[int, complex]]) -> Figure:
    """Figures set like words on a page that is about as wide as it is high."""
    boxes = [bounds(figure.values()) for figure in figures]
    sizes = [high - low + complex(_GAP, _GAP) for low, high in boxes]
    width = 1.2 * math.sqrt(sum(size.real * size.imag for size in sizes))
    page: Figure = {}
    x = y = bottom = 0.0
    for figure, (low, _), size in zip(figures, boxes, sizes, strict=True):
        if x and x + size.real > width:
            x, y = 0, bottom
        page |= {place: point - low + complex(x, y) for place, point in figure.items()}
        x, bottom = x + size.real, max(bottom, y + size.imag)
    return page


def bounds(points: Iterable[complex]) -> tuple[complex, complex]:
    """The top left and the bottom right."""
    xs, ys = zip(*((point.real, point.imag) for point in points), strict=True)
    return complex(min(xs), min(ys)), complex(max(xs), max(ys))


def _square(point: complex) -> tuple[int, int]:
    return math.floor(point.real), math.floor(point.imag)

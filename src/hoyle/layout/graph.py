"""Graph drawing: positions for places from their links alone, with no two overlapping."""

import cmath
import math
from collections import Counter, defaultdict, deque
from collections.abc import Container, Iterable, Mapping, Sequence

Figure = dict[int, complex]
"""Some places with their points, which are moved as one."""

NEAREST = 0.7
"""No two places are nearer than this. Neighbours on a ring or a grid are 1 apart."""

_GOLDEN_ANGLE = math.pi * (3 - math.sqrt(5))
_GAP = 2


class Sheet:
    """The positions so far, with a spatial hash that finds overlaps in constant time."""

    def __init__(self) -> None:
        self.points: Figure = {}
        self._squares: defaultdict[tuple[int, int], list[complex]] = defaultdict(list)
        self._collisions: Counter[tuple[int, int]] = Counter()

    def room(self, point: complex) -> float:
        """How far the nearest place is, up to 1."""
        x, y = _square(point)
        near = (self._squares.get((x + i, y + j), ()) for i in (-1, 0, 1) for j in (-1, 0, 1))
        return min([1.0, *(abs(point - other) for square in near for other in square)])

    def put(self, place: int, wish: complex) -> None:
        """Puts a place at a point, or else at a free one on a spiral round it."""
        point, square = wish, _square(wish)
        while self.room(point) < NEAREST:
            self._collisions[square] += 1
            tries = self._collisions[square]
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
    """Shelf packing: figures in rows, in an area that is about as wide as it is high."""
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


Neighbours = Mapping[int, Sequence[int]]

_BOWS = (0, 1, -1, 2, -2, 3, -3)
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)
_ROUNDS = 80


def breadth_first(
    starts: Iterable[int], neighbours: Neighbours, within: Container[int]
) -> dict[int, tuple[int, int]]:
    """Each place that can be reached, nearest first, with its start and the steps from there."""
    reached = {start: (start, 0) for start in starts}
    queue = deque(reached)
    while queue:
        start, steps = reached[place := queue.popleft()]
        for other in neighbours[place]:
            if other in within and other not in reached:
                reached[other] = start, steps + 1
                queue.append(other)
    return reached


def to_scale(hints: Figure, neighbours: Neighbours, step: float = 1) -> Figure:
    """The author's `x` and `y`, scaled so that the most crowded lane has steps of `step`."""
    reached = breadth_first(hints, neighbours, neighbours)
    needs = [
        (steps + 1 + reached[other][1]) / apart
        for place, (start, steps) in reached.items()
        for other in neighbours[place]
        if (apart := abs(hints[start] - hints[reached[other][0]]))
    ]
    points = sorted(set(hints.values()), key=lambda point: (point.real, point.imag))
    needs += [1 / abs(a - b) for i, a in enumerate(points) for b in points[i + 1 : i + 30]]
    scale = step * max(needs, default=1)
    return {place: point * scale for place, point in hints.items()}


def stress_layout(places: Sequence[int], neighbours: Neighbours) -> Figure:
    """Linked places, moved until their distances on paper are near those in steps.

    This is stress majorisation. It starts from a circle, so the result is always the same.
    """
    steps = {place: breadth_first([place], neighbours, places) for place in places}
    end = next(reversed(steps[places[0]]))
    points = {
        place: cmath.rect(1 + away, index * math.tau / len(places))
        for index, (place, (_, away)) in enumerate(steps[end].items())
    }
    for _ in range(_ROUNDS):
        for place in places:
            pull, weight = 0j, 0.0
            for other, (_, away) in steps[place].items():
                if away and (apart := points[place] - points[other]):
                    pull += (points[other] + 1.5 * away * apart / abs(apart)) / away**2
                    weight += 1 / away**2
            points[place] = pull / weight if weight else points[place]
    longest = points[next(reversed(steps[end]))] - points[end] or 1
    return {place: point * abs(longest) / longest for place, point in points.items()}


def spread(sheet: Sheet, neighbours: Neighbours) -> None:
    """Puts places evenly along the lanes between those on the sheet, and dead ends outward."""
    middle = sum(sheet.points.values()) / len(sheet.points)
    queue = deque(sheet.points)
    while queue:
        start = queue.popleft()
        for first in neighbours[start]:
            if first in sheet.points:
                continue
            before, end = _search(start, first, neighbours, sheet.points)
            if end is None:
                for place, parent in before.items():
                    sheet.put(place, _beside(sheet, sheet.points[parent], middle))
                continue
            lane = [before[end]]
            while lane[-1] != first:
                lane.append(before[lane[-1]])
            _place_lane(sheet, lane, sheet.points[end], sheet.points[start])
            queue.extend(lane)


def _search(
    start: int, first: int, neighbours: Neighbours, placed: Container[int]
) -> tuple[dict[int, int], int | None]:
    """The way back from each place that was tried, and the nearest other placed one, if any."""
    before, queue = {first: start}, deque([first])
    while queue:
        for other in neighbours[place := queue.popleft()]:
            if other != start and other not in before:
                before[other] = place
                if other in placed:
                    return before, other
                queue.append(other)
    return before, None


def _place_lane(sheet: Sheet, lane: Sequence[int], start: complex, end: complex) -> None:
    """A lane runs straight if it can, and otherwise bows to one side."""
    parts = [step / (len(lane) + 1) for step in range(1, len(lane) + 1)]
    aside = 1j * (end - start) / abs(end - start)
    curves = [
        [start + (end - start) * part + aside * bow * math.sin(math.pi * part) for part in parts]
        for bow in _BOWS
    ]
    clear = (curve for curve in curves if all(sheet.room(point) >= NEAREST for point in curve))
    for place, point in zip(lane, next(clear, curves[0]), strict=True):
        sheet.put(place, point)


def _beside(sheet: Sheet, point: complex, middle: complex) -> complex:
    outward = cmath.phase(point - middle)
    spots = (point + cmath.rect(1.2, outward + turn * math.pi / 4) for turn in _TURNS)
    return max(spots, key=sheet.room)

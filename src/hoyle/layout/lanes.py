"""Places that have nothing to go by but their links."""

import cmath
import math
from collections import deque
from collections.abc import Container, Iterable, Mapping, Sequence

from hoyle.layout.sheet import NEAREST, Figure, Sheet

Neighbours = Mapping[int, Sequence[int]]

_BOWS = (0, 1, -1, 2, -2, 3, -3)
_TURNS = (0, 1, -1, 2, -2, 3, -3, 4)
_ROUNDS = 80


def flood(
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


def to_scale(hints: Figure, neighbours: Neighbours) -> Figure:
    """Hints in any unit, scaled so that the most crowded lane has steps of 1."""
    reached = flood(hints, neighbours, neighbours)
    needs = [
        (steps + 1 + reached[other][1]) / apart
        for place, (start, steps) in reached.items()
        for other in neighbours[place]
        if (apart := abs(hints[start] - hints[reached[other][0]]))
    ]
    points = sorted(set(hints.values()), key=lambda point: (point.real, point.imag))
    needs += [1 / abs(a - b) for i, a in enumerate(points) for b in points[i + 1 : i + 30]]
    scale = max(needs, default=1)
    return {place: point * scale for place, point in hints.items()}


def relaxed(places: Sequence[int], neighbours: Neighbours) -> Figure:
    """Linked places, moved until their distances on paper are near those in steps.

    This is stress majorisation. It starts from a circle, so the result is always the same.
    """
    steps = {place: flood([place], neighbours, places) for place in places}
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
            _string(sheet, lane, sheet.points[end], sheet.points[start])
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


def _string(sheet: Sheet, lane: Sequence[int], start: complex, end: complex) -> None:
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

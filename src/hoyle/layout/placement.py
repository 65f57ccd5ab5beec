"""Chooses a layout for each part of a board, and lays out its grids and rings.

A ring with its seats' lines and yards is a cross if the lines fit its arms, and otherwise a circle.
Play runs clockwise, and the first line points up from the bottom.
"""

import cmath
import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

from attrs import frozen

from hoyle.core.program import Program
from hoyle.core.things import Shape
from hoyle.layout import graph, rows
from hoyle.layout.graph import Figure, Sheet, bounds, in_rows, side_by_side

_MOST_BY_STRESS = 100
"""Stress majorisation takes quadratic time, so one board gives it at most so many places."""
_LONGEST_ROW = 12
_ROW_STEPS = {"grid": -1j, "hex": complex(0.5, -(3**0.5) / 2)}
"""From a cell to the one of the same column in the next row."""
_SHORTEST_LINK = 1.7
_IN_ROWS = {"pits": rows.pits, "points": rows.points}


def positions(program: Program) -> dict[int, tuple[float, float]]:
    """The `x` and `y` of each place, by its number among the program's things.

    They count from 0, rightward and downward, and neighbouring places are about 1 apart.
    """
    board = program.board
    neighbours: dict[int, list[int]] = {p: [] for shape in board.shapes for p in shape.places}
    if not neighbours:
        return {}
    for a, b in dict.fromkeys(tuple(sorted(link)) for link in board.links):
        neighbours[a].append(b)
        neighbours[b].append(a)
    figures = list(_shaped(program, neighbours))
    anchored = graph.breadth_first(
        (p for figure in figures for p in figure), neighbours, neighbours
    )
    loose = _unanchored([place for place in neighbours if place not in anchored], neighbours)
    figures += ({p: point * _step(program) for p, point in each.items()} for each in loose)
    sheet = Sheet()
    for place, point in side_by_side(figures).items():
        sheet.put(place, point)
    graph.spread(sheet, neighbours)
    corner, _ = bounds(sheet.points.values())
    points = {place: sheet.points[place] - corner for place in neighbours}
    return {place: (round(point.real, 2), round(point.imag, 2)) for place, point in points.items()}


def _shaped(program: Program, neighbours: graph.Neighbours) -> Iterator[Figure]:
    """A figure for the places that have `x` and `y`, and one for each grid and each ring."""
    hints = _points(program, list(neighbours), "x", "y")
    if hints:
        yield graph.to_scale(hints, neighbours, _step(program))
    shapes = [shape for shape in program.board.shapes if hints.keys().isdisjoint(shape.places)]
    if program.board.surface in _IN_ROWS and (figure := _IN_ROWS[program.board.surface](shapes)):
        yield figure
        shapes = [shape for shape in shapes if figure.keys().isdisjoint(shape.places)]
    spare = [shape for shape in shapes if shape.form in ("line", "place")]
    for shape in shapes:
        if shape.form in _ROW_STEPS:
            cells = _points(program, shape.places, "column", "row")
            yield {place: p.real + p.imag * _ROW_STEPS[shape.form] for place, p in cells.items()}
        elif shape.form == "ring":
            yield (figure := _ring_with_spurs(program, shape, spare, neighbours))
            spare = [other for other in spare if other.places[0] not in figure]


def _step(program: Program) -> float:
    """Named links are drawn between their places, and need room."""
    return _SHORTEST_LINK if program.board.named_links else 1


def _points(program: Program, places: Sequence[int], across: str, down: str) -> Figure:
    pairs = {p: [program.things[p].columns.get(name) for name in (across, down)] for p in places}
    return {p: complex(x, y) for p, (x, y) in pairs.items() if type(x) is int and type(y) is int}


def _ring_with_spurs(
    program: Program, ring: Shape, spare: Sequence[Shape], neighbours: graph.Neighbours
) -> Figure:
    """Puts a seat's line or yard beside the field that it is linked to, or else in seat order."""
    indexes = {field: index for index, field in enumerate(ring.places)}
    seats = [program.things[seat].name for seat in program.seats]
    lines: dict[int, Spur] = {}
    yards: dict[int, Spur] = {}
    for shape in spare:
        is_line = shape.form == "line"
        for places in [shape.places] if is_line else [(place,) for place in shape.places]:
            owner = program.things[places[0]].columns.get("owner")
            if not isinstance(owner, str) or owner not in seats:
                continue
            seat, near = seats.index(owner), neighbours[places[0]]
            linked = [indexes[other] for other in near if other in indexes]
            if not linked and any(other not in places for other in near):
                continue
            start = seat * len(indexes) // len(seats)
            if is_line:
                lines.setdefault(seat, Spur(places, linked[0] if linked else start - 1))
            else:
                beside = lines[seat].field + 1 if seat in lines else start
                yards.setdefault(seat, Spur(places, linked[0] if linked else beside))
    return _cross_or_circle(ring.places, list(lines.values()), list(yards.values()))


def _unanchored(places: Sequence[int], neighbours: graph.Neighbours) -> Iterator[Figure]:
    """A figure for each connected component that has no grid, ring or given position."""
    done: set[int] = set()
    budget = _MOST_BY_STRESS
    for place in places:
        if place in done:
            continue
        group = list(graph.breadth_first([place], neighbours, neighbours))
        done.update(group)
        ends = [member for member in group if len(neighbours[member]) < 2]
        if ends and all(len(neighbours[member]) <= 2 for member in group):
            chain = list(graph.breadth_first(ends[:1], neighbours, neighbours))
            yield in_rows(chain, max(_LONGEST_ROW, math.isqrt(len(chain) * 3 // 2)), leading=1.5)
        elif len(group) <= budget:
            budget -= len(group)
            yield graph.stress_layout(group, neighbours)
        else:
            yield in_rows(group, math.isqrt(len(group)))


_DOWN = 1j
_ARMS = (4, 6, 3, 5, 7, 8)
"""In order of preference: two seats sit at a board for four."""
_YARD = 2.3
"""The room that a yard needs round its centre, to hold several pieces."""


@frozen
class Spur:
    """A line or a yard, and the index of the ring's field that it belongs by."""

    places: tuple[int, ...]
    field: int


def _cross_or_circle(fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur]) -> Figure:
    crosses = (_cross(fields, lines, yards, arms) for arms in _ARMS if lines)
    return next(filter(None, crosses), None) or _circle(fields, lines, yards)


def _cross(
    fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur], arms: int
) -> Figure | None:
    per_arm, half_gap, first = len(fields) / arms, math.pi / arms, lines[0].field

    def arms_round(field: int) -> float:
        return (field - first) % len(fields) / per_arm

    def turned(point: complex, by_arms: float) -> complex:
        return point * _DOWN * cmath.rect(1, 2 * half_gap * by_arms)

    # An arm has whole steps across and along. What is left over cuts the corner between two arms.
    half_width = max(1, int(per_arm) // 8)
    length = (int(per_arm) - 2 * half_width - (not per_arm.is_integer())) // 2
    cut = per_arm - 2 * half_width - 2 * length
    root = (cut / 2 + half_width * math.cos(half_gap)) / math.sin(half_gap)
    tip = root + length
    homes = [arms_round(line.field) for line in lines]
    if (
        any(abs(home - round(home)) * per_arm > 0.99 for home in homes)
        or len({round(home) % arms for home in homes}) < len(lines)
        or length < 2
        or tip - max(len(line.places) for line in lines) < 0.5 / math.sin(half_gap)
    ):
        return None

    side = [complex(tip, 0), complex(tip, half_width), complex(root, half_width)]
    edge = side + [corner.conjugate() * cmath.rect(1, 2 * half_gap) for corner in side[::-1]]
    figure = {}
    for index, field in enumerate(fields):
        arm, part = divmod(arms_round(index), 1)
        figure[field] = turned(_along(edge, part * per_arm), arm)
    for line, home in zip(lines, homes, strict=True):
        for depth, place in enumerate(line.places, 1):
            figure[place] = turned(tip - depth, round(home))
    out = max((half_width + _YARD) / math.sin(half_gap), 0.95 * tip)
    for yard in yards:
        gap = math.floor(arms_round(yard.field) + 0.2) + 0.5
        figure[yard.places[0]] = turned(out, gap)
    return figure


def _along(corners: Sequence[complex], way: float) -> complex:
    for start, end in pairwise(corners):
        if way < abs(end - start):
            return start + (end - start) * way / abs(end - start)
        way -= abs(end - start)
    return corners[-1]


def _circle(fields: Sequence[int], lines: Sequence[Spur], yards: Sequence[Spur]) -> Figure:
    first = lines[0].field if lines else 0
    hub = 0.5 / math.sin(math.pi / max(2, len(lines)))
    radius = max(
        [0.5 / math.sin(math.pi / max(2, len(fields))), *(len(line.places) + hub for line in lines)]
    )

    def outward(field: int) -> complex:
        return _DOWN * cmath.rect(1, math.tau * (field - first) / len(fields))

    figure = {field: radius * outward(index) for index, field in enumerate(fields)}
    for line in lines:
        for depth, place in enumerate(line.places, 1):
            figure[place] = (radius - depth) * outward(line.field)
    return figure | {yard.places[0]: (radius + _YARD) * outward(yard.field) for yard in yards}

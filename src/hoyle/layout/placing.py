"""Decides which way of laying out serves each part of a board."""

import math
from collections.abc import Iterator, Sequence

from hoyle.core.program import Program
from hoyle.core.things import Shape
from hoyle.layout import lanes, rings
from hoyle.layout.sheet import Figure, Sheet, bounds, in_rows, side_by_side

_MOST_RELAXED = 100
"""Relaxing takes time by the square, so no more places than this get it on one board."""
_LONGEST_ROW = 12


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
    anchored = lanes.flood((p for figure in figures for p in figure), neighbours, neighbours)
    figures += _adrift([place for place in neighbours if place not in anchored], neighbours)
    sheet = Sheet()
    for place, point in side_by_side(figures).items():
        sheet.put(place, point)
    lanes.spread(sheet, neighbours)
    corner, _ = bounds(sheet.points.values())
    points = {place: sheet.points[place] - corner for place in neighbours}
    return {place: (round(point.real, 2), round(point.imag, 2)) for place, point in points.items()}


def _shaped(program: Program, neighbours: lanes.Neighbours) -> Iterator[Figure]:
    """The parts whose form the rule file gives."""
    hints = _points(program, list(neighbours), "x", "y")
    if hints:
        yield lanes.to_scale(hints, neighbours)
    shapes = [shape for shape in program.board.shapes if hints.keys().isdisjoint(shape.places)]
    spare = [shape for shape in shapes if shape.form in ("line", "place")]
    for shape in shapes:
        if shape.form == "grid":
            cells = _points(program, shape.places, "column", "row")
            yield {place: point.conjugate() for place, point in cells.items()}
        elif shape.form == "ring":
            yield (figure := _ring(program, shape, spare, neighbours))
            spare = [other for other in spare if other.places[0] not in figure]


def _points(program: Program, places: Sequence[int], across: str, down: str) -> Figure:
    pairs = {p: [program.things[p].columns.get(name) for name in (across, down)] for p in places}
    return {p: complex(x, y) for p, (x, y) in pairs.items() if type(x) is int and type(y) is int}


def _ring(
    program: Program, ring: Shape, spare: Sequence[Shape], neighbours: lanes.Neighbours
) -> Figure:
    """A seat's line or yard goes by the field that it is linked to, or else by the seat's turn."""
    indexes = {field: index for index, field in enumerate(ring.places)}
    seats = [program.things[seat].name for seat in program.seats]
    lines: dict[int, rings.Spur] = {}
    yards: dict[int, rings.Spur] = {}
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
                lines.setdefault(seat, rings.Spur(places, linked[0] if linked else start - 1))
            else:
                beside = lines[seat].field + 1 if seat in lines else start
                yards.setdefault(seat, rings.Spur(places, linked[0] if linked else beside))
    return rings.ring(ring.places, list(lines.values()), list(yards.values()))


def _adrift(places: Sequence[int], neighbours: lanes.Neighbours) -> Iterator[Figure]:
    """A figure for each group of places that no link ties to a part with a form."""
    done: set[int] = set()
    budget = _MOST_RELAXED
    for place in places:
        if place in done:
            continue
        group = list(lanes.flood([place], neighbours, neighbours))
        done.update(group)
        ends = [member for member in group if len(neighbours[member]) < 2]
        if ends and all(len(neighbours[member]) <= 2 for member in group):
            chain = list(lanes.flood(ends[:1], neighbours, neighbours))
            yield in_rows(chain, max(_LONGEST_ROW, math.isqrt(len(chain) * 3 // 2)), leading=1.5)
        elif len(group) <= budget:
            budget -= len(group)
            yield lanes.relaxed(group, neighbours)
        else:
            yield in_rows(group, math.isqrt(len(group)))

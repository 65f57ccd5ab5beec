"""The parts of a board's picture that never change, worked out once for all front ends.

Lengths are in the units of the positions, and a path is in the notation of SVG.
"""

import cmath
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from hoyle.core.program import Program
from hoyle.layout.signs import drawn_variables, signs
from hoyle.types import Drawn, Label, Picture, Point, Sign, Spot, Stroke, Track


def _path(*lines: Iterable[complex]) -> str:
    return "".join("M" + "L".join("{:g} {:g}".format(*_xy(p)) for p in line) for line in lines)


def _xy(point: complex) -> Point:
    return [round(point.real, 2) + 0.0, round(point.imag, 2) + 0.0]


def _round(radius: float, stretch: float = 0) -> str:
    """A circle, or one that is drawn out upward and downward."""
    arc = f"A{radius} {radius} 0 0 1"
    top = f"M{-radius} {-stretch}{arc} {radius} {-stretch}"
    return f"{top}V{stretch}{arc} {-radius} {stretch}Z"


_CORNERS = [cmath.rect(3**-0.5, (n + 0.5) * math.pi / 3) for n in range(6)]
"""Those of a hexagon, clockwise from the lower right."""
_SQUARE = "M-.5-.5H.5V.5H-.5Z"
_OUTLINES = {
    "square": _SQUARE,
    "crossing": _SQUARE,
    "hexagon": f"{_path(_CORNERS)}Z",
    "field": _round(0.41),
    "yard": _round(1.55),
    "town": _round(0.2),
    "dot": _round(0.13),
    "pit": _round(0.44),
    "store": _round(0.44, 0.95),
    "point": "M-.5-.5H.5L0 4.3Z",
    "bar": "M-.5-.5H.5V4.5H-.5Z",
    "tray": "M-.55-.5H.55V4.5H-.55Z",
}
_CELLS = ("square", "crossing", "hexagon")
_WITHOUT_LANES = (*_CELLS, "pit", "store", "point", "bar", "tray")

_LONGEST_KEY = 12
_MOST_DASHES = 12
_BETWEEN_TRACKS = 0.34
_MOST_NAMES_PLACED = 200
"""Finding room for names takes quadratic time, so beyond so many they all go underneath."""


def picture(program: Program, components: Mapping[str, Any]) -> Picture:
    """Takes the components of the program, with the rest of the board among them."""
    board = components["board"]
    at = {place: complex(*point) for place, point in board["positions"].items()}
    spots = _spots(board, at, components["names"])
    named = board["named_links"]
    tracks = dict(_tracks(named, at))
    _place_names(spots, at, tracks, components["names"])
    variables = drawn_variables(program, spots.keys() | tracks.keys())
    for variable in variables.values():
        spot = spots.get(variable["at"])
        if spot and "stack" in spot and variable["role"] == "count":
            variable["seat"] = variable["seat"] or spot.get("seat")
    grids = [shape for shape in board["shapes"] if "columns" in shape]
    found = signs(program, variables)
    return Picture(
        outlines={spot["figure"]: _OUTLINES[spot["figure"]] for spot in spots.values()},
        spots=spots,
        labels=[*_labels(board, at, spots), *_lengths(named, tracks)],
        strokes=[s for grid in grids for s in _strokes(grid, at, spots, components["seats"])],
        lanes=_lanes(board["links"], named, spots),
        tracks=tracks,
        variables=variables,
        signs=found,
        key=_key(program, found, variables, components),
        dice=_dice(components, at, spots),
    )


def _key(
    program: Program,
    signs: Mapping[str, Sign],
    variables: Mapping[str, Drawn],
    components: Mapping[str, Any],
) -> str:
    """A piece's own variable goes by the initial of its word, unless a figure speaks for it."""
    marks = [(s["symbol"] or s["letter"], name) for name, s in signs.items() if name != s["seat"]]
    marks += [(each["letter"], name) for name, each in variables.items() if each["role"] == "note"]
    names, words = components["names"], components["words"]["names"]
    told = {"at", *(figure.base for figure in program.figures)}
    own = {v.name: None for v in program.variables if v.piece and not v.bookkeeping}
    marks += [(words[name][:1].upper(), name) for name in own if name not in told]
    meanings: defaultdict[str, dict[str, None]] = defaultdict(dict)
    for mark, name in marks:
        if mark and mark != name and name in names:
            meanings[words.get(base := names[name]["base"], base)][mark] = None
    return " · ".join(
        f"{'/'.join(marks)} {word}" for word, marks in [*meanings.items()][:_LONGEST_KEY]
    )


def _dice(
    components: Mapping[str, Any], at: Mapping[str, complex], spots: Mapping[str, Spot]
) -> dict[str, Point]:
    """They lie between the rows of points, in the right half."""
    points = [at[place] for place, spot in spots.items() if spot["figure"] == "point"]
    dice = [die for die in components["dice"] if not components["names"][die]["owner"]]
    if not points or len(dice) > len(points) // 4:
        return {}
    middle = sum(points) / len(points)
    middle += (max(point.real for point in points) - middle.real + 1) / 2
    return {die: _xy(middle + n - (len(dice) - 1) / 2) for n, die in enumerate(dice)}


def _spots(
    board: Mapping[str, Any], at: Mapping[str, complex], names: Mapping[str, Any]
) -> dict[str, Spot]:
    places, surface = {place["name"]: place for place in board["places"]}, board["surface"]
    forms = {place: shape["form"] for shape in board["shapes"] for place in shape["places"]}
    xs, ys = Counter(p.real for p in at.values()), {p.imag for p in at.values()}
    middle = (min(ys, default=0) + max(ys, default=0)) / 2
    singles = [shape["places"][:2] for shape in board["shapes"] if shape["form"] == "place"][:2]
    spots = {}
    for index, (name, form) in enumerate(forms.items()):
        place, point = places[name], at[name]
        spot = spots[name] = Spot(figure="field")
        inward = 1 if point.imag < middle else -1
        if form in ("grid", "hex"):
            square = "crossing" if surface == "lined" else "square"
            spot["figure"] = "hexagon" if form == "hex" else square
            if surface == "chequered" and form == "grid":
                spot["dark"] = (place["column"] + place["row"]) % 2 == 0
        elif surface == "pits":
            is_store = xs[point.real] == 1 and min(ys) < point.imag < max(ys)
            spot["figure"] = "store" if is_store else "pit"
            spot["name_at"] = [0, 1.62 if is_store else -0.62 * inward]
        elif surface == "points" and any(name in pair for pair in singles):
            is_tray = name not in singles[0]
            spot["figure"] = "tray" if is_tray else "bar"
            spot["stack"] = [0, inward if is_tray else -inward]
        elif surface == "points" and form != "place":
            spot |= Spot(figure="point", dark=index % 2 == 0, stack=[0, inward])
        elif form == "places":
            is_named = names[name]["base"] == name and not re.fullmatch(r"[^\W\d]{0,2}\d+", name)
            spot["figure"] = "town" if is_named else "dot"
        elif form == "place" and place.get("owner"):
            spot["figure"] = "yard"
        if place.get("owner"):
            spot["seat"] = place["owner"]
    for start, end in board["links"]:
        if (spots[start]["figure"], spots[end]["figure"]) == ("yard", "field"):
            spots[end]["seat"] = spots[start]["seat"]
    return spots


def _lanes(
    links: Sequence[Sequence[str]], named: Sequence[Mapping[str, Any]], spots: Mapping[str, Spot]
) -> list[list[str]]:
    """A line from a yard would cut across the track, so its far end has the colour instead."""
    taken = {frozenset((link["from"], link["to"])) for link in named}
    lanes = []
    for link in links:
        figures = [spots[place]["figure"] for place in link]
        hidden = "yard" in figures or all(figure in _WITHOUT_LANES for figure in figures)
        if not hidden and frozenset(link) not in taken:
            taken.add(frozenset(link))
            lanes.append(list(link))
    return lanes


def _columns(grid: Mapping[str, Any], at: Mapping[str, complex]) -> list[list[complex]]:
    """The positions of a grid's cells, from the left and from the bottom."""
    points, height = [at[place] for place in grid["places"]], len(grid["rows"])
    return [points[start : start + height] for start in range(0, len(points), height)]


def _labels(
    board: Mapping[str, Any], at: Mapping[str, complex], spots: Mapping[str, Spot]
) -> Iterator[Label]:
    for grid in (shape for shape in board["shapes"] if "columns" in shape):
        columns = _columns(grid, at)
        below, left = (-0.3 + 1j, -1.05) if grid["form"] == "hex" else (0.78j, -0.78)
        for text, column in zip(grid["columns"], columns, strict=True):
            yield Label(text=text, at=_xy(column[0] + below))
        for text, point in zip(grid["rows"], columns[0], strict=True):
            yield Label(text=text, at=_xy(point + left))
    for place in board["places"]:
        if (spot := spots[name := place["name"]])["figure"] == "point":
            outward = -0.8 * complex(*spot["stack"])
            yield Label(text=str(place.get("number", name)), at=_xy(at[name] + outward))


def _strokes(
    grid: Mapping[str, Any],
    at: Mapping[str, complex],
    spots: Mapping[str, Spot],
    seats: Sequence[Mapping[str, Any]],
) -> Iterator[Stroke]:
    columns = _columns(grid, at)
    rows = [list(row) for row in zip(*columns, strict=True)]
    if spots[grid["places"][0]]["figure"] == "crossing":
        yield Stroke(path=_path(*((line[0], line[-1]) for line in columns + rows)), seat=None)
    # Each side's cells, and the corners of a cell that lie along it, in the same direction.
    cells = {"north": rows[-1], "east": columns[-1], "south": rows[0], "west": columns[0]}
    if grid["form"] == "hex":
        numbers = {"north": (3, 4, 5), "east": (1, 0, 5), "south": (2, 1, 0), "west": (2, 3, 4)}
        corners = {side: [_CORNERS[n] for n in each] for side, each in numbers.items()}
    else:
        low, high = -0.5 + 0.5j, 0.5 - 0.5j
        corners = {
            "north": [low.conjugate(), high],
            "east": [high.conjugate(), high],
            "south": [low, high.conjugate()],
            "west": [low, low.conjugate()],
        }
    for seat, side in sides(seats):
        edge = (cell + corner for cell in cells[side] for corner in corners[side])
        yield Stroke(path=_path(edge), seat=seat)


def sides(seats: Sequence[Mapping[str, Any]]) -> list[tuple[str, str]]:
    """Each seat with each side of a grid that it names in a column, other than its `forward`."""
    return [
        (seat["name"], side)
        for seat in seats
        for column, cell in seat.items()
        for side in (cell if isinstance(cell, list) else [cell])
        if column not in ("name", "forward") and side in ("north", "east", "south", "west")
    ]


def _tracks(
    links: Sequence[Mapping[str, Any]], at: Mapping[str, complex]
) -> Iterator[tuple[str, Track]]:
    """Links between the same two places run side by side."""
    pairs = defaultdict(list)
    for link in links:
        pairs[tuple(sorted((link["from"], link["to"])))].append(link)
    for (first, second), alike in pairs.items():
        span = at[second] - at[first]
        way = span / abs(span)
        trim = way * min(0.36, abs(span) / 4)
        for index, link in enumerate(alike):
            start = at[first] + trim + 1j * way * _BETWEEN_TRACKS * (index - (len(alike) - 1) / 2)
            length = link["columns"].get("length")
            count = length if type(length) is int and 0 < length <= _MOST_DASHES else 1
            step = (span - 2 * trim) / count
            gap = way * min(0.07, abs(step) / 8)
            dashes = ((start + n * step + gap, start + (n + 1) * step - gap) for n in range(count))
            ends = [_xy(start), _xy(start + count * step)]
            yield link["name"], Track(ends=ends, dashes=_path(*dashes))


def _lengths(links: Sequence[Mapping[str, Any]], tracks: Mapping[str, Track]) -> Iterator[Label]:
    """A length that cannot be counted in dashes is written beside its link."""
    for link in links:
        length = link["columns"].get("length")
        if type(length) is int and not 0 < length <= _MOST_DASHES:
            start, end = (complex(*point) for point in tracks[link["name"]]["ends"])
            aside = 0.4j * (end - start) / abs(end - start)
            yield Label(text=str(length), at=_xy((start + end) / 2 - aside))


def _place_names(
    spots: Mapping[str, Spot],
    at: Mapping[str, complex],
    tracks: Mapping[str, Track],
    names: Mapping[str, Any],
) -> None:
    """Puts each town's name where it covers the least of the places, tracks and other names."""
    towns = [name for name, spot in spots.items() if spot["figure"] == "town"]
    clear = 0.3 if tracks else 0.75
    obstacles = [(at[p], clear if s["figure"] == "town" else 0.25, 4) for p, s in spots.items()]
    for start, end in ([complex(*end) for end in track["ends"]] for track in tracks.values()):
        obstacles += [(start + (end - start) * n / 8, 0.1, 1) for n in range(9)]
    xs = [point.real for point in at.values()]
    room = min(xs, default=0) - 1.6, max(xs, default=0) + 1.6
    for town in towns:
        half, here, above = 0.13 * len(names[town]["words"]) + 0.1, at[town], clear + 0.33
        offsets = [complex(x * half, y) for x in (0, 0.8, -0.8) for y in (above, -above)]
        offsets += [half + clear + 0.1, -half - clear - 0.1]
        inside = [o for o in offsets if room[0] + half <= (here + o).real <= room[1] - half]
        best = offsets[0]
        if inside and len(towns) <= _MOST_NAMES_PLACED:
            near = [each for each in obstacles if 0 < abs(each[0] - here) < 2 * half + 3]
            costs = [_covered(here + offset, half, near) for offset in inside]
            best = inside[costs.index(min(costs))]
        spots[town]["name_at"] = _xy(best)
        obstacles += [(here + best + half * n / 2, 0.25, 4) for n in range(-2, 3)]


def _covered(middle: complex, half: float, obstacles: Iterable[tuple[complex, float, int]]) -> int:
    """The weight of the obstacles, each a point with a radius, that lie under a name."""
    gaps = ((point - middle, radius, weight) for point, radius, weight in obstacles)
    return sum(w for gap, r, w in gaps if abs(gap.real) < half + r and abs(gap.imag) < 0.3 + r)

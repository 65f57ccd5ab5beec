"""Draws a board as text: grids, rings as loops, and named places as a chart of their links."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from hoyle.drawing import texts
from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, gap, joined, padded, plain, width


def draw(
    legend: Legend, view: Mapping[str, Any], columns: int, hints: Mapping[str, str] | None = None
) -> list[Line]:
    """The board as a viewer sees it. `hints` are shown on the empty cells of a grid."""
    return _Drawing(legend, view, columns, hints or {}).lines()


class _Drawing:
    def __init__(
        self, legend: Legend, view: Mapping[str, Any], columns: int, hints: Mapping[str, str]
    ) -> None:
        self._legend = legend
        self._view = view
        self._columns = columns
        self._hints = hints
        self._held = legend.standing(view)
        self._crowded: list[str] = []
        self._junctions = self._find_junctions()

    def lines(self) -> list[Line]:
        legend, lines = self._legend, list[Line]()
        rings, named, rest = [], [], []
        for shape in legend.board["shapes"]:
            if shape["form"] == "grid":
                lines += self._grid(shape)
            elif shape["form"] == "ring":
                rings.append(shape)
            elif shape["form"] == "places":
                named += shape["places"]
            elif shape["form"] == "place":
                rest += [{"form": "place", "name": p, "places": [p]} for p in shape["places"]]
            else:
                rest.append(shape)
        strips = self._strips(rest)
        for ring in rings:
            cells = [self._field(place) for place in ring["places"]]
            title: Line = [(legend.word(ring["name"]), "dim")]
            lines += loop(cells, [title, *strips], self._columns)
            strips = []
        if named:
            lines += chart(legend, list(dict.fromkeys(named)), self._held, self._columns)
        return [*lines, *strips, *self._occupants(named)]

    def _grid(self, shape: Mapping[str, Any]) -> list[Line]:
        cells = {}
        for name in shape["places"]:
            place, empty = self._legend.places[name], [(self._hints.get(name, ""), "dim")]
            cells[place["column"], place["row"]] = self._cell(name, empty)
        return grid(cells, shape.get("columns", ()))

    def _field(self, place: str) -> Line:
        seat = next((s for s, entry, field in self._junctions if entry and field == place), None)
        style = f"{self._legend.colour(seat)} underline" if seat else "dim"
        return self._cell(place, [(str(self._legend.places[place]["number"]), style)])

    def _cell(self, place: str, empty: Line) -> Line:
        held = self._held.get(place, [])
        if len(held) > 1:
            self._crowded.append(place)
            styles = {mark[0][1] for mark in held}
            return [(f"+{len(held)}", f"{styles.pop() if len(styles) == 1 else 'bold'} reverse")]
        return [(text, f"{style} reverse") for text, style in held[0]] if held else empty

    def _strips(self, shapes: Sequence[Mapping[str, Any]]) -> list[Line]:
        """Lines and single places: a row for each seat's own, and one for each of the others."""
        legend = self._legend
        rows: dict[str, list[Line]] = {}
        common = []
        for shape in shapes:
            places = shape["places"]
            owner = legend.places[places[0]].get("owner")
            label = " ".join(legend.word(p) for p in legend.flattened(shape["name"]) if p != owner)
            if shape["form"] == "line":
                cells = [padded(self._cell(place, [(".", "dim")]), 2) for place in places]
            else:
                cells = [mark for place in places for mark in self._held.get(place, [])]
            strip = joined([[(label, "dim")], *(cells or [[("-", "dim")]])])
            if owner:
                rows.setdefault(owner, [legend.seat(owner)]).append(strip)
            else:
                common.append(strip)
        for seat, row in rows.items():
            ways = dict.fromkeys(
                legend.language(
                    texts.WAY_ON if entry else texts.WAY_OFF, field=legend.places[field]["number"]
                )
                for owner, entry, field in self._junctions
                if owner == seat
            )
            row.append([(", ".join(ways), "dim")])
        widths = [max(map(width, column)) for column in zip(*rows.values(), strict=False)]
        return [joined(map(padded, row, widths), "  ") for row in rows.values()] + common

    def _find_junctions(self) -> list[tuple[str, bool, str]]:
        """Where a seat's own places meet a ring: the seat, whether it is a way on, the field."""
        shapes, places = self._legend.board["shapes"], self._legend.places
        fields = {place for shape in shapes if shape["form"] == "ring" for place in shape["places"]}
        return [
            (owner, field == end, field)
            for start, end in self._legend.board["links"]
            for field, other in ((end, start), (start, end))
            if field in fields and other not in fields and (owner := places[other].get("owner"))
        ]

    def _occupants(self, named: Sequence[str]) -> list[Line]:
        """Says in words who stands where a drawing has no room to."""
        lines = []
        for place in dict.fromkeys([*self._crowded, *(p for p in named if p in self._held)]):
            if place in named:
                pieces = (
                    p for p, details in self._view["pieces"].items() if details["at"] == place
                )
                here = [self._in_full(piece) for piece in pieces]
                here += self._held[place][len(here) :]
            else:
                here = self._held[place]
            lines.append([(f"{self._legend.words(place)}: ", ""), *joined(here, ", ")])
        return lines

    def _in_full(self, piece: str) -> Line:
        return [(self._legend.words(piece), self._legend.style(self._legend.owners[piece]))]


_MOST_RULED_ROWS = 4


def grid(cells: Mapping[tuple[int, int], Line], letters: Sequence[str] = ()) -> list[Line]:
    """Cells by column and row, with row 1 at the bottom."""
    columns, rows = (range(1, max(axis) + 1) for axis in zip(*cells, strict=True))
    size = max(len(str(len(columns))), *map(width, cells.values())) + 2
    margin = len(str(len(rows))) + 1
    rule: Line = [*gap(margin), ("+" + f"{'-' * size}+" * len(columns), "dim")]
    lines = []
    for row in reversed(rows):
        if row == len(rows) or len(rows) <= _MOST_RULED_ROWS:
            lines.append(rule)
        line: Line = [(f"{row:<{margin}}|", "dim")]
        for column in columns:
            line += [*padded(cells[column, row], size, "^"), ("|", "dim")]
        lines.append(line)
    numbers = "".join(f" {column:^{size}}" for column in letters or columns)
    return [*lines, rule, [*gap(margin), (numbers, "dim")]]


def loop(cells: Sequence[Line], inside: Sequence[Line], columns: int) -> list[Line]:
    """Cells clockwise round a rectangle, with some lines in it, or under it if they do not fit."""
    size, half = max(map(width, cells)), (len(cells) + 1) // 2
    across = max(min((columns + 1) // (size + 1), half - len(inside)), min(half, 2))
    down = half - across
    ring = [padded(cell, size, ">") for cell in (*cells, *[[]] * (len(cells) % 2))]
    top, right, bottom, left = ring[:across], ring[across:half], ring[half:][:across], ring[::-1]
    room = across * (size + 1) - 1 - 2 * size
    widest = max(map(width, inside), default=0)
    fits = len(inside) <= down and widest + 4 <= room
    middle = [*[[]] * ((down - len(inside)) // 2), *inside] if fits else []
    lines = [joined(top)]
    for row in range(down):
        words = padded(middle[row], widest) if row < len(middle) else []
        lines.append([*left[row], *padded(words, room, "^"), *right[row]])
    return [*lines, joined(bottom[::-1]), *([] if fits else inside)]


_ROWS_TO_A_UNIT = 1.25
_COLUMNS_TO_A_UNIT = 6
_MOST_ROWS = 22

_Spot = tuple[int, int]
"""A row and a column."""


def chart(
    legend: Legend, places: Sequence[str], held: Mapping[str, list[Line]], columns: int
) -> list[Line]:
    """The chart, or where the names would collide, a list of the places."""
    labels = {
        place: joined([[(place, "" if place in held else "dim")], *held.get(place, [])], ":")
        for place in places
    }
    links = [(start, end) for start, end in legend.board["links"] if {start, end} <= labels.keys()]
    spots = _spots(legend.board["positions"], places, columns)
    canvas: dict[_Spot, tuple[str, str]] = {}
    shortest_last = sorted(places, key=lambda place: -len(place))
    if not links or not all(_write(canvas, spots[p], labels[p], columns) for p in shortest_last):
        return _listed(places, columns)
    for start, end in links:
        (top, left), (bottom, right) = sorted((spots[start], spots[end]))
        steps = max(bottom - top, abs(right - left) // 2, 1)
        for step in range(steps):
            share = step / steps
            spot = (round(top + (bottom - top) * share), round(left + (right - left) * share))
            canvas.setdefault(spot, (".", "blue"))
    rows = range(min(canvas)[0], max(canvas)[0] + 1)
    return [_row(canvas, row, columns) for row in rows]


def _spots(
    positions: Mapping[str, Sequence[float]], places: Sequence[str], columns: int
) -> dict[str, _Spot]:
    xs, ys = zip(*(positions[place] for place in places), strict=True)
    margin = min(max(map(len, places)) // 2, columns // 4)
    across = min(_COLUMNS_TO_A_UNIT, (columns - 2 * margin) / (max(xs) - min(xs) or 1))
    down = min(_ROWS_TO_A_UNIT, _MOST_ROWS / (max(ys) - min(ys) or 1))
    return {
        place: (round((y - min(ys)) * down), margin + round((x - min(xs)) * across))
        for place, x, y in zip(places, xs, ys, strict=True)
    }


def _write(canvas: dict[_Spot, tuple[str, str]], spot: _Spot, label: Line, columns: int) -> bool:
    """Puts a label as near its spot as there is room, with a space on each side."""
    length = width(label)
    if length != len(plain(label)):
        return False
    for down in (0, 1, -1):
        for across in (0, 1, -1, 2, -2, 3, -3, 4, -4, 5, -5):
            row, left = spot[0] + down, spot[1] - length // 2 + across
            taken = (
                canvas.get((row, c), (" ", ""))[0] != " "
                for c in range(left - 1, left + length + 1)
            )
            if left >= 0 and left + length <= columns and not any(taken):
                letters = [
                    (" ", ""),
                    *((c, style) for text, style in label for c in text),
                    (" ", ""),
                ]
                canvas.update({(row, c): letter for c, letter in enumerate(letters, left - 1)})
                return True
    return False


def _row(canvas: Mapping[_Spot, tuple[str, str]], row: int, columns: int) -> Line:
    letters = (canvas.get((row, column), (" ", "")) for column in range(columns))
    runs = groupby(letters, key=lambda letter: letter[1])
    return [("".join(letter for letter, _ in run), style) for style, run in runs]


def _listed(places: Sequence[str], columns: int) -> list[Line]:
    return [[(line, "dim")] for line in textwrap.wrap(f"Places: {', '.join(places)}", columns)]

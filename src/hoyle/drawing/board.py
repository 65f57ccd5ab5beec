"""Picks a drawing for each shape of a board, and puts them together."""

from collections.abc import Mapping, Sequence
from typing import Any

from hoyle.drawing.chart import chart
from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, joined, padded, width
from hoyle.drawing.shapes import grid, loop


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
            title: Line = [(ring["name"], "dim")]
            lines += loop(cells, [title, *strips], self._columns)
            strips = []
        if named:
            lines += chart(legend, list(dict.fromkeys(named)), self._held, self._columns)
        return [*lines, *strips, *self._roll_call(named)]

    def _grid(self, shape: Mapping[str, Any]) -> list[Line]:
        cells = {}
        for name in shape["places"]:
            place, empty = self._legend.places[name], [(self._hints.get(name, ""), "dim")]
            cells[place["column"], place["row"]] = self._cell(name, empty)
        return grid(cells)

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
            label = " ".join(part for part in legend.flattened(shape["name"]) if part != owner)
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
                f"{'on' if entry else 'off'} at {legend.places[field]['number']}"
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

    def _roll_call(self, named: Sequence[str]) -> list[Line]:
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

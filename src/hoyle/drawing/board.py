"""Draws a board as text: grids, rings as loops, and named places as a chart of their links."""

from collections.abc import Collection, Mapping, Sequence
from typing import Any

from hoyle.drawing import links, shapes, texts
from hoyle.drawing.chart import chart
from hoyle.drawing.contents import TALLEST_STACK
from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, joined, padded, width
from hoyle.drawing.marks import Marks
from hoyle.layout import sides


def draw(
    legend: Legend,
    view: Mapping[str, Any],
    columns: int,
    hints: Mapping[str, str] | None = None,
    last_move: Collection[str] = (),
    captures: Collection[str] = (),
) -> list[Line]:
    """The board as a viewer sees it, with a key. `hints` are shown on the empty cells of a grid."""
    marks = Marks(legend, view, last_move, captures)
    return _Drawing(legend, marks, columns, hints or {}).lines()


class _Drawing:
    def __init__(
        self, legend: Legend, marks: Marks, columns: int, hints: Mapping[str, str]
    ) -> None:
        self._legend = legend
        self._marks = marks
        self._columns = columns
        self._hints = hints
        self._spots = legend.picture["spots"]
        self._crowded: list[str] = []
        self._junctions = self._find_junctions()

    def lines(self) -> list[Line]:
        legend = self._legend
        lines, done = self._rows()
        rings, named, rest = [], [], []
        for shape in legend.board["shapes"]:
            if done.issuperset(shape["places"]):
                continue
            if shape["form"] in ("grid", "hex"):
                owner = legend.places[shape["places"][0]].get("owner")
                lines += [*([legend.seat(owner)] if owner else []), *self._grid(shape)]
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
            lines += shapes.loop(cells, [title, *strips], self._columns)
            strips = []
        lines += links.unclaimed(legend, self._marks, self._columns)
        if named:
            lines += chart(legend, list(dict.fromkeys(named)), self._marks, self._columns)
        lines += [
            *strips,
            *links.claimed(legend, self._marks, self._columns),
            *self._occupants(named),
        ]
        return [*lines, *self._marks.key()]

    def _grid(self, shape: Mapping[str, Any]) -> list[Line]:
        legend, cells = self._legend, {}
        is_boxed = self._spots[shape["places"][0]]["figure"] == "square"
        for name in shape["places"]:
            place, has_dot = legend.places[name], not is_boxed or self._spots[name].get("dark")
            empty = [(self._hints.get(name, "." if has_dot else " "), "dim")]
            cells[place["column"], place["row"]] = self._cell(name, empty), self._marks.after(name)
        edges = {side: legend.seat(seat)[0] for seat, side in sides(legend.components["seats"])}
        if is_boxed and not edges:
            return shapes.grid(cells, shape["columns"])
        return shapes.lattice(cells, shape["columns"], shape["form"] == "hex", edges)

    def _rows(self) -> tuple[list[Line], set[str]]:
        """The pits or the points as they lie, and their names. A narrow screen gets none."""
        positions, towers = self._legend.board["positions"], {}
        for place, spot in self._spots.items():
            if spot["figure"] in ("pit", "store"):
                towers[place] = self._pit(place)
            elif spot["figure"] == "point":
                towers[place] = self._point(place)
        by_position = {tuple(positions[place]): tower for place, tower in towers.items()}
        lines = shapes.facing(by_position, self._columns) if towers else None
        return (lines, set(towers)) if lines else ([], set())

    def _pit(self, place: str) -> list[Line]:
        inside = padded(joined(self._marks.on(place, bare=True)), 2, ">")
        style = self._legend.style(self._spots[place].get("seat"))
        hollow = [(" (", style), *inside, (")", style), *padded(self._marks.after(place)[:1], 1)]
        tower = [hollow, [(self._label(place), "dim")]]
        return tower[::-1] if self._spots[place]["name_at"][1] < 0 else tower

    def _point(self, place: str) -> list[Line]:
        """From the edge inward: its number, and its pieces, the last with the height if need be."""
        shown = [padded(cell, 2, ">") for cell in self._marks.in_a_row(place) or [[(".", "dim")]]]
        shown[-1] += self._marks.after(place)[:1]
        shown += [[]] * (TALLEST_STACK - len(shown))
        tower = [padded(cell, 3) for cell in ([(f"{self._label(place):>2}", "dim")], *shown)]
        return tower if self._spots[place]["stack"][1] > 0 else [[], *tower[::-1]]

    def _label(self, place: str) -> str:
        legend = self._legend
        return str(legend.places[place].get("number", legend.words(place)))

    def _field(self, place: str) -> tuple[Line, Line]:
        """Its number, or what stands there. A count comes after the number, and has an `x`."""
        seat = next((s for s, entry, field in self._junctions if entry and field == place), None)
        style = f"{self._legend.colour(seat)} underline" if seat else "dim"
        number: Line = [(self._label(place), style)]
        cell = self._cell(place, [])
        if cell and not self._marks.pieces(place):
            cell = [*number, (":", "dim"), *cell]
        return (cell, self._marks.after(place)) if cell else (number, [])

    def _marked(self, place: str, empty: Line) -> Line:
        return [*self._cell(place, empty), *self._marks.after(place)]

    def _cell(self, place: str, empty: Line) -> Line:
        held = self._marks.on(place)
        if self._marks.pieces(place) > 1:
            self._crowded.append(place)
            styles = {mark[0][1] for mark in held}
            return [(f"+{len(held)}", f"{styles.pop() if len(styles) == 1 else 'bold'} reverse")]
        marks = (
            [(text, style if style == "dim" else f"{style} reverse") for text, style in mark]
            for mark in held
        )
        return joined(marks, ",") or empty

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
                cells = [padded(self._marked(place, [(".", "dim")]), 2) for place in places]
            else:
                cells = [mark for place in places for mark in self._marks.on(place)]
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
        marks = self._marks
        here = {place: marks.on(place) for place in self._crowded}
        here |= {place: marks.in_full(place) for place in named if marks.pieces(place)}
        return [[(f"{self._legend.words(p)}: ", ""), *joined(of, ", ")] for p, of in here.items()]

"""The board as an SVG picture that needs no style sheet."""

import cmath
import html
import math
from collections.abc import Iterator, Mapping
from typing import Any

from hoyle.core.things import Cell
from hoyle.drawing import Legend
from hoyle.drawing.contents import Contents, Stack, contents
from hoyle.errors import printable

_PIXELS = 56
"""The most that lie between neighbouring places."""
_INK, _LINE, _PAPER = "#26221c", "#8a7f6c", "#fffdf8"
_PAINTS = {
    "red": "#c8372d",
    "blue": "#2b66b1",
    "green": "#2e8b4a",
    "yellow": "#e3b416",
    "cyan": "#12959c",
    "teal": "#008080",
    "orange": "#e0731a",
    "violet": "#8e4bb5",
    "purple": "#8b4bb3",
    "pink": "#dd5f9b",
    "brown": "#8a5a36",
    "grey": "#8d949c",
    "gray": "#8d949c",
    "white": "#ffffff",
    "black": "#2b2723",
}
"""Only these get into the picture as colours, and never a rule file's text."""
_PALE = ("#ffffff", "#e3b416")
_FILLS = {"crossing": "none", "bar": "#e6d5b3", "tray": "#efe6d2", "hexagon": "#f6ecd4"}
_GROUNDS = {"lined": "#ecd3a0", "pits": "#ecd3a0", "points": "#f8f1df"}
_MARGINS = {"yard": 1.7, "town": 1.9, "pit": 0.9, "store": 0.9, "hexagon": 0.8}
_HALO = f' stroke="{_PAPER}" stroke-width=".1" paint-order="stroke"'
_PIPS = ((0,), (1 + 1j,), (0, 1 + 1j), (1 + 1j, 1 - 1j), (0, 1 + 1j, 1 - 1j), (1 + 1j, 1 - 1j, 1))
"""Those of each face of a die. Each has a twin on the other side of the middle."""


def escaped(text: str) -> str:
    return html.escape(printable(text))


def board_svg(components: Mapping[str, Any], view: Mapping[str, Any], title: str) -> str:
    """The places, their links, and what stands on them."""
    return "\n".join(_Plate(Legend(components), view).parts(title))


class _Plate:
    def __init__(self, legend: Legend, view: Mapping[str, Any]) -> None:
        self._legend, self._picture = legend, legend.picture
        self._at = {place: complex(*point) for place, point in legend.board["positions"].items()}
        self._view = view
        self._contents = contents(self._picture, view)

    def parts(self, title: str) -> Iterator[str]:
        board, picture = self._legend.board, self._picture
        low, size = self._bounds()
        box = f"{low.real:.2f} {low.imag:.2f} {size.real:.2f} {size.imag:.2f}"
        yield (
            f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="{box}" role="img" '
            f'style="max-width: {_PIXELS * size.real:.0f}px" aria-label="{escaped(title)}" '
            'font-family="system-ui, sans-serif" text-anchor="middle" stroke-linejoin="round">'
        )
        yield (
            f'<rect x="{low.real:.2f}" y="{low.imag:.2f}" width="{size.real:.2f}" '
            f'height="{size.imag:.2f}" rx=".2" fill="{_GROUNDS.get(board["surface"], _PAPER)}"/>'
        )
        links = {tuple(link) for link in board["links"]}
        for start, end in picture["lanes"]:
            yield from _lane(self._at[start], self._at[end], (end, start) in links)
        for link in board["named_links"]:
            yield from self._track(link)
        for place in picture["spots"]:
            yield from self._place(place)
        for stroke in picture["strokes"]:
            if stroke["seat"]:
                yield _stroke(stroke["path"], _INK, 0.2)
                yield _stroke(stroke["path"], self._paint(stroke["seat"]), 0.15)
            else:
                yield _stroke(stroke["path"], _INK, 0.03)
        for label in picture["labels"]:
            yield _text(complex(*label["at"]), label["text"], 0.32, "#574f43")
        for place, here in self._contents.items():
            yield from self._standing(place, here) if place in self._at else ()
        yield from filter(None, map(self._name, picture["spots"]))
        for die, point in picture["dice"].items():
            yield from _die(complex(*point), self._view["vars"].get(die))
        if key := picture["key"]:
            foot = low + complex(size.real / 2, size.imag - 0.35)
            yield _text(foot, key, min(0.32, 1.7 * size.real / len(key)), "#574f43")
        yield "</svg>"

    def _bounds(self) -> tuple[complex, complex]:
        spots, labels = self._picture["spots"], self._picture["labels"]
        reaches = [(self._at[p], _MARGINS.get(spot["figure"], 0.7)) for p, spot in spots.items()]
        reaches += [(complex(*label["at"]), 0.35) for label in labels]
        corners = [point + r * way for point, r in reaches for way in (1 + 1j, -1 - 1j)]
        xs, ys = [c.real for c in corners], [c.imag for c in corners]
        return complex(min(xs), min(ys)), complex(
            max(xs) - min(xs), max(ys) - min(ys) + 0.5 * bool(self._picture["key"])
        )

    def _paint(self, seat: str | None) -> str:
        return _PAINTS[self._legend.colours[seat]] if seat in self._legend.colours else _LINE

    def _track(self, link: Mapping[str, Any]) -> Iterator[str]:
        """Dashes in the link's own colour, or a bar in that of the seat that has claimed it."""
        track, signs = self._picture["tracks"][link["name"]], self._picture["signs"]
        held = self._contents.get(link["name"], Contents()).stacks
        if seat := next((signs[stack.thing]["seat"] for stack in held if stack.thing), None):
            path = "M{} {}L{} {}".format(*track["ends"][0], *track["ends"][1])
            yield from (_stroke(path, _INK, 0.32), _stroke(path, self._paint(seat), 0.24))
        else:
            paint = _PAINTS.get(str(link["columns"].get("colour")).lower(), "#d8cfbd")
            yield from (_stroke(track["dashes"], _INK, 0.23), _stroke(track["dashes"], paint, 0.18))

    def _place(self, name: str) -> Iterator[str]:
        spot, point = self._picture["spots"][name], self._at[name]
        figure, seat = spot["figure"], spot.get("seat")
        fill = "#c9a876" if spot.get("dark") else _FILLS.get(figure, "white")
        if figure == "square" and self._legend.board["surface"] == "felt":
            fill = "#9fcfae"
        line = self._paint(seat) if self._paint(seat) != "#ffffff" else _LINE
        turn = " rotate(180)" if spot.get("stack", [0, 0])[1] < 0 else ""
        if figure == "dot" or (figure == "town" and not self._picture["tracks"]):
            yield _disc(point, 0.3 if figure == "dot" else 0.55, fill)
        elif fill != "none":
            yield (
                f'<path transform="translate({point.real:g} {point.imag:g}){turn}" '
                f'd="{self._picture["outlines"][figure]}" fill="{fill}" stroke="{line}" '
                f'stroke-width="{0.08 if seat else 0.03}"/>'
            )

    def _name(self, place: str) -> str | None:
        """The name or number of a place. That of a field steps aside for what stands on it."""
        legend, spot, point = self._legend, self._picture["spots"][place], self._at[place]
        figure, number = spot["figure"], legend.places[place].get("number")
        words = legend.words(place) if number is None or figure == "town" else str(number)
        base = legend.word(legend.flattened(place)[0])
        match figure:
            case "town":
                return _text(point + complex(*spot["name_at"]), words, 0.44, _INK, _HALO)
            case "pit" | "store":
                return _text(point + complex(*spot["name_at"]), words, 0.2, _INK)
            case "bar" | "tray" if place not in self._contents:
                return _text(point + 2j * spot["stack"][1], base, 0.3, _INK)
            case "yard":
                return _text(point, base, 0.32, _INK)
            case "field" if number is None:
                return _text(point + 0.65j, words, 0.3, _INK, _HALO)
            case "field" | "dot" if place in self._contents:
                return _text(point - 0.36 - 0.36j, words, 0.2, _LINE, _HALO)
            case "field" | "dot":
                return _text(point, words, 0.3 if figure == "field" else 0.24, "#574f43")
        return None

    def _standing(self, place: str, here: Contents) -> Iterator[str]:
        spot, point, stacks = self._picture["spots"][place], self._at[place], here.stacks
        if "stack" in spot:
            for index, stack in enumerate(here.in_a_row()):
                yield from self._stack(point + index * complex(*spot["stack"]), stack, 0.46)
        elif len(stacks) == 1 and spot["figure"] != "yard":
            yield from self._stack(point, stacks[0], 0.38)
        else:
            spread, radius = (0.9, 0.34) if spot["figure"] == "yard" else (0.24, 0.22)
            for index, stack in enumerate(stacks):
                offset = cmath.rect(spread, math.tau * (index / len(stacks) + 0.625))
                yield from self._stack(point + offset, stack, radius)
        is_alone = len(here.notes) == 1 and not stacks
        for index, (name, value) in enumerate(here.notes.items()):
            corner = point if is_alone else point + cmath.rect(0.42, 0.85 * index - math.pi / 4)
            radius, words = 0.3 if is_alone else 0.16, self._note(name, value)
            yield _disc(corner, radius, _INK)
            yield _text(corner, words, radius * min(1.3, 2.4 / len(words)), "white")

    def _note(self, variable: str, value: Cell) -> str:
        if isinstance(value, str):
            sign = self._picture["signs"][value]
            return sign["symbol"] or sign["letter"] or value[0]
        return self._picture["variables"][variable]["letter"] + (
            "" if value is True else str(value)
        )

    def _stack(self, point: complex, stack: Stack, radius: float) -> Iterator[str]:
        if stack.thing is None:
            yield _text(
                point,
                "" if stack.count is None else str(stack.count),
                radius * 1.2,
                _INK,
                ' font-weight="700"',
            )
            return
        sign = self._picture["signs"][stack.thing]
        paint = self._paint(sign["seat"]) if sign["seat"] else _INK
        if sign["symbol"] and stack.count is None:
            look = f' stroke="{_INK}" stroke-width=".05" paint-order="stroke"'
            yield _text(point, f"{sign['symbol']}\ufe0e", 2.3 * radius, paint, look)
            return
        yield _disc(point, radius, paint)
        if words := sign["letter"] + ("" if stack.count is None else str(stack.count)):
            ink = _INK if paint in _PALE else "white"
            yield _text(
                point, words, radius * min(1.1, 2.4 / len(words)), ink, ' font-weight="700"'
            )


def _lane(start: complex, end: complex, both_ways: bool) -> Iterator[str]:
    yield _stroke(f"M{start.real:g} {start.imag:g}L{end.real:g} {end.imag:g}", _LINE, 0.04)
    if not both_ways:
        way = 0.08 * (end - start) / abs(end - start)
        corners = ((start + end) / 2 + way * turn for turn in (1, -1 + 1j, -1 - 1j))
        points = " ".join(f"{corner.real:.2f},{corner.imag:.2f}" for corner in corners)
        yield f'<polygon points="{points}" fill="{_LINE}"/>'


def _die(point: complex, value: object) -> Iterator[str]:
    yield (
        f'<rect x="{point.real - 0.4:.2f}" y="{point.imag - 0.4:.2f}" width=".8" height=".8" '
        f'rx=".14" fill="white" stroke="{_INK}" stroke-width=".03"/>'
    )
    if type(value) is int and 1 <= value <= len(_PIPS):
        pips = dict.fromkeys(way * pip for pip in _PIPS[value - 1] for way in (1, -1))
        yield from (_disc(point + 0.21 * pip, 0.06, _INK) for pip in pips)
    elif value:
        yield _text(point, str(value), 0.4, _INK)


def _stroke(path: str, paint: str, width: float) -> str:
    return f'<path d="{path}" fill="none" stroke="{paint}" stroke-width="{width}"/>'


def _disc(point: complex, radius: float, paint: str) -> str:
    look = f'fill="{paint}" stroke="{_INK}" stroke-width=".03"'
    return f'<circle cx="{point.real:.2f}" cy="{point.imag:.2f}" r="{radius}" {look}/>'


def _text(point: complex, text: str, size: float, paint: str, look: str = "") -> str:
    where = f'x="{point.real:.2f}" y="{point.imag + 0.35 * size:.2f}" font-size="{size:.2f}"'
    return f'<text {where} fill="{paint}"{look}>{escaped(text)}</text>'

"""The board as an SVG picture."""

import html
from collections.abc import Iterator, Mapping
from typing import Any

from hoyle.drawing import Legend
from hoyle.errors import printable

_UNIT = 40
"""Pixels between neighbouring places."""
_LONGEST_NAME_INSIDE = 3
_INK = "#8a7f6c"
_PAINTS = {
    "red": "#c8372d",
    "blue": "#2b66b1",
    "green": "#2e8b4a",
    "yellow": "#c99700",
    "cyan": "#12959c",
    "orange": "#e0731a",
    "violet": "#8e4bb5",
    "white": "#9a9a9a",
}


def escaped(text: str) -> str:
    return html.escape(printable(text))


def board_svg(components: Mapping[str, Any], view: Mapping[str, Any], title: str) -> str:
    """The places, their links, and the pieces where they begin."""
    legend, board = Legend(components), components["board"]
    at = {place: complex(x, y) * _UNIT for place, (x, y) in board["positions"].items()}
    forms = {place: shape["form"] for shape in board["shapes"] for place in shape["places"]}
    width = max(point.real for point in at.values()) + 4 * _UNIT
    height = max(point.imag for point in at.values()) + 2 * _UNIT
    links = {(start, end) for start, end in board["links"] if forms[start] != "grid"}
    # A line from a seat's waiting place would cut across the track, so its far end is coloured.
    entries = {link for link in links if forms[link[0]] == "place" and forms[link[1]] == "ring"}
    owners = {name: place.get("owner") for name, place in legend.places.items()}
    entries = {(start, end) for start, end in entries if owners[start]}
    owners |= {end: owners[start] for start, end in sorted(entries)}
    links -= entries
    parts = [
        f'<svg viewBox="{-2 * _UNIT} {-_UNIT} {width:.0f} {height:.0f}" '
        f'style="max-width: {1.5 * width:.0f}px" role="img" aria-label="{escaped(title)}">',
        '<marker id="way" viewBox="0 0 6 6" refX="3" refY="3" markerWidth="4" markerHeight="4" '
        f'orient="auto"><path d="M0 0L6 3L0 6z" fill="{_INK}"/></marker>',
        *(_link(at[start], at[end], (end, start) in links) for start, end in sorted(links)),
    ]
    for name, point in at.items():
        parts += _place(legend, name, forms[name], point, _paint(legend, owners[name]), at)
    for name, point in at.items():
        pieces = [piece for piece, details in view["pieces"].items() if details["at"] == name]
        for index, piece in enumerate(pieces):
            spot = point + (8 * 1j ** (4 * index / len(pieces) + 0.5) if pieces[1:] else 0)
            paint = _paint(legend, legend.owners[piece])
            parts.append(_disc(spot, 6 if pieces[1:] else 9, f'fill="{paint}" stroke="white"'))
    return "\n".join([*parts, "</svg>"])


def _link(start: complex, end: complex, both_ways: bool) -> str:
    points = " ".join(f"{p.real:.1f},{p.imag:.1f}" for p in (start, (start + end) / 2, end))
    arrow = "" if both_ways else ' marker-mid="url(#way)"'
    return f'<polyline points="{points}" fill="none" stroke="{_INK}" stroke-width="1.5"{arrow}/>'


def _place(
    legend: Legend, name: str, form: str, point: complex, paint: str, at: Mapping[str, complex]
) -> Iterator[str]:
    place = legend.places[name]
    look = f'fill="white" stroke="{paint}" stroke-width="{1.5 if paint == _INK else 3}"'
    if form == "grid":
        corner = point - complex(_UNIT, _UNIT) / 2
        yield f'<rect x="{corner.real}" y="{corner.imag}" width="{_UNIT}" height="{_UNIT}" {look}/>'
        yield _text(point, f"{place['column']},{place['row']}", f'font-size="10" fill="{_INK}"')
    elif form in ("ring", "line") or len(name) <= _LONGEST_NAME_INSIDE:
        yield _disc(point, 14 if form in ("ring", "line") else 12, look)
        label = str(place["number"]) if form in ("ring", "line") else name
        yield _text(point, label, f'font-size="{12 if len(label) < 3 else 10}"')
    else:
        yield _disc(point, 17, look)
        label = legend.words(name)
        yield _text(_clear_spot(point, label, at), label, 'class="name" font-size="13"')


def _clear_spot(point: complex, label: str, at: Mapping[str, complex]) -> complex:
    """Below a place or above it, wherever its name covers fewer other places."""
    half = 4 * len(label)

    def covered(spot: complex) -> int:
        gaps = (other - spot for other in at.values() if other != point)
        return sum(abs(gap.real) < half + 14 and abs(gap.imag) < 21 for gap in gaps)

    return min((point + step for step in (27j, -27j)), key=covered)


def _paint(legend: Legend, seat: str | None) -> str:
    """Only the legend's own words for colours get here, and never a rule file's text."""
    return _PAINTS.get(legend.colours[seat], legend.colours[seat]) if seat else _INK


def _disc(point: complex, radius: int, look: str) -> str:
    return f'<circle cx="{point.real:.1f}" cy="{point.imag:.1f}" r="{radius}" {look}/>'


def _text(point: complex, text: str, look: str) -> str:
    return f'<text x="{point.real:.1f}" y="{point.imag:.1f}" {look}>{escaped(text)}</text>'

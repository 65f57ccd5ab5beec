"""Named links in letters: how each runs on a chart, and lists of them."""

from collections.abc import Mapping, Sequence
from typing import Any

from hoyle.core.things import Cell
from hoyle.drawing import texts
from hoyle.drawing.legend import COLOURS, Legend
from hoyle.drawing.lines import Line, joined, width
from hoyle.drawing.marks import Marks

Link = Mapping[str, Any]


def pen(legend: Legend, marks: Marks, link: Link) -> tuple[str, str]:
    """A dot in the link's colour, or once it is claimed, its seat's initial."""
    if seat := marks.seat(link["name"]):
        return legend.initials[seat][0], f"{legend.style(seat)} reverse"
    return ".", _tint(link)


def unclaimed(legend: Legend, marks: Marks, columns: int) -> list[Line]:
    """Those that are no seat's, by colour."""
    by_colour: dict[Cell, list[Link]] = {}
    for link in legend.board["named_links"]:
        if not marks.seat(link["name"]):
            by_colour.setdefault(link["columns"].get("colour"), []).append(link)
    lines: list[Line] = []
    if by_colour and legend.board["claims"]:
        lines.append([(legend.language(texts.FREE_LINKS), "dim")])
    for colour, links in by_colour.items():
        heading = [] if colour is None else [(f"{legend.word(colour)}: ", _tint(links[0]))]
        lines += _listed(heading, links, marks, columns)
    return lines


def claimed(legend: Legend, marks: Marks, columns: int) -> list[Line]:
    """Each seat's, under its name."""
    lines = []
    for seat in legend.seats:
        links = [link for link in legend.board["named_links"] if marks.seat(link["name"]) == seat]
        lines += _listed([*legend.seat(seat), (": ", "")], links, marks, columns) if links else []
    return lines


def _tint(link: Link) -> str:
    return COLOURS.get(str(link["columns"].get("colour")).lower(), "dim")


def _listed(heading: Line, links: Sequence[Link], marks: Marks, columns: int) -> list[Line]:
    """Each name with its length in brackets, in as few lines as they fit in."""
    lines: list[Line] = []
    for link in links:
        name, length = link["name"], link["columns"].get("length")
        own = [(name, ""), *marks.after(name), ("" if length is None else f" ({length})", "dim")]
        entry = joined([own, *marks.on(name, but_seats=True)])
        if not lines:
            lines.append([*heading, *entry])
        elif width(lines[-1]) + 3 + width(entry) <= columns:
            lines[-1] = joined([lines[-1], entry], ", ")
        else:
            lines[-1:] = [[*lines[-1], (",", "")], [("  ", ""), *entry]]
    return lines

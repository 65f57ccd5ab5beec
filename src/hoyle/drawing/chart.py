"""Named places as a chart of their links, in letters."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby
from typing import Any

from hoyle.drawing import texts
from hoyle.drawing.legend import COLOURS, Legend
from hoyle.drawing.lines import Line, joined, padded, plain, width
from hoyle.drawing.marks import Marks

_ROWS_TO_A_UNIT = 1.25
_COLUMNS_TO_A_UNIT = 6
_MOST_ROWS = 22

_Spot = tuple[int, int]
"""A row and a column."""


def chart(legend: Legend, places: Sequence[str], marks: Marks, columns: int) -> list[Line]:
    """The chart, or where the names would collide, a list of the places."""
    held = {place: marks.on(place) for place in places}
    labels = {p: joined([[(p, "" if on else "dim")], *on], ":") for p, on in held.items()}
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


def link_list(legend: Legend, marks: Marks, columns: int) -> list[Line]:
    """The named links in columns, with lengths and colours: the unclaimed, and then each seat's."""
    groups: dict[str | None, list[Line]] = {seat: [] for seat in (None, *legend.seats)}
    for link in sorted(legend.board["named_links"], key=lambda link: link["name"]):
        name, facts = link["name"], link["columns"]
        seat, colour = marks.seat(name), facts.get("colour")
        entry: Line = [(name, ""), *marks.after(name)]
        if facts.get("length") is not None:
            entry.append((f" {facts['length']}", "bold"))
        if colour is not None and not seat:
            entry.append((f" {legend.word(colour)}", _tint(link)))
        groups[seat].append(joined([entry, *marks.on(name, but_seats=True)]))
    has_claims, lines = bool(legend.board["claims"]), []
    for seat, entries in groups.items():
        if entries and seat:
            lines += _flowed([[*legend.seat(seat), (":", "")], *entries], columns)
        elif entries:
            lines += [[(legend.language(texts.FREE_LINKS), "dim")]] * has_claims
            size = max(map(width, entries))
            lines += _flowed([padded(entry, size) for entry in entries], columns)
    return lines


def _tint(link: Mapping[str, Any]) -> str:
    return COLOURS.get(str(link["columns"].get("colour")).lower(), "dim")


def _flowed(entries: Sequence[Line], columns: int) -> list[Line]:
    """Entries in as few lines as they fit in."""
    lines = [entries[0]]
    for entry in entries[1:]:
        if width(lines[-1]) + 2 + width(entry) <= columns:
            lines[-1] = joined([lines[-1], entry], "  ")
        else:
            lines.append(entry)
    return lines

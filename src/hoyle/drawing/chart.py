"""Named places at their positions, with dots along their links."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import groupby

from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, joined, plain, width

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

"""Named places as a chart of their links, in letters."""

import textwrap
from collections.abc import Mapping, Sequence
from itertools import cycle, groupby

from hoyle.drawing.legend import Legend
from hoyle.drawing.lines import Line, joined, plain, width
from hoyle.drawing.links import Link, pen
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
    named: dict[frozenset[str], list[Link]] = {}
    for link in legend.board["named_links"]:
        named.setdefault(frozenset((link["from"], link["to"])), []).append(link)
    pairs = dict.fromkeys(frozenset(pair) for pair in legend.board["links"])
    links = [pair for pair in pairs if pair <= labels.keys()]
    spots = _spots(legend.board["positions"], places, columns, 1.4 if named else 1)
    canvas: dict[_Spot, tuple[str, str]] = {}
    shortest_last = sorted(places, key=lambda place: -len(place))
    if not links or not all(_write(canvas, spots[p], labels[p], columns) for p in shortest_last):
        return _listed([plain(label) for label in labels.values()], columns)
    for pair in links:
        twins = named.get(pair, [])
        way = [spot for spot in _way(*sorted(spots[end] for end in pair)) if spot not in canvas]
        # Links between the same places take turns along the way.
        pens = [pen(legend, marks, link) for link in twins] or [(".", "blue")]
        canvas |= dict(zip(way, cycle(pens)))
        lengths = {str(link["columns"].get("length")) for link in twins}
        if way and len(length := "".join(lengths)) == 1 and canvas[way[len(way) // 2]][0] == ".":
            canvas[way[len(way) // 2]] = length, canvas[way[len(way) // 2]][1]
    rows = range(min(canvas)[0], max(canvas)[0] + 1)
    return [_row(canvas, row, columns) for row in rows]


def _way(start: _Spot, end: _Spot) -> list[_Spot]:
    (top, left), (bottom, right) = start, end
    steps = max(bottom - top, abs(right - left) // 2, 1)
    shares = (step / steps for step in range(steps))
    return [(round(top + (bottom - top) * s), round(left + (right - left) * s)) for s in shares]


def _spots(
    positions: Mapping[str, Sequence[float]], places: Sequence[str], columns: int, stretch: float
) -> dict[str, _Spot]:
    xs, ys = zip(*(positions[place] for place in places), strict=True)
    margin = min(max(map(len, places)) // 2, columns // 4)
    across = min(_COLUMNS_TO_A_UNIT, (columns - 2 * margin) / (max(xs) - min(xs) or 1))
    down = stretch * min(_ROWS_TO_A_UNIT, _MOST_ROWS / (max(ys) - min(ys) or 1))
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

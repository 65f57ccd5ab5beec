"""Sets out cells of text as a grid, as hexagons, round a ring, or in two facing rows."""

from collections.abc import Mapping, Sequence
from itertools import pairwise

from hoyle.drawing.lines import Line, gap, joined, padded, width

Cells = Mapping[tuple[int, int], tuple[Line, Line]]
"""By column and row, from 1: what stands there, and up to two marks of one letter each."""

_MOST_RULED_ROWS = 4


def grid(cells: Cells, letters: Sequence[str]) -> list[Line]:
    """Boxes, with row 1 at the bottom."""
    rows, size = _rows(cells), _size(cells, letters) + 2
    margin = len(str(len(rows))) + 1
    rule: Line = [*gap(margin), ("+" + f"{'-' * size}+" * len(letters), "dim")]
    lines = []
    for row in reversed(rows):
        if row == len(rows) or len(rows) <= _MOST_RULED_ROWS:
            lines.append(rule)
        line: Line = [(f"{row:<{margin}}|", "dim")]
        for column in range(1, len(letters) + 1):
            line += [*_centred(*cells[column, row], size), ("|", "dim")]
        lines.append(line)
    numbers = "".join(f" {letter:^{size}}" for letter in letters)
    return [*lines, rule, [*gap(margin), (numbers, "dim")]]


def lattice(
    cells: Cells, letters: Sequence[str], skewed: bool, sides: Mapping[str, tuple[str, str]]
) -> list[Line]:
    """Cells with no boxes. If `skewed`, each row lies half a cell right of the one below.

    `sides` has the name and the style of the seat whose side is `north`, `east`, `south` or `west`.
    """
    rows, size = _rows(cells), _size(cells, letters) + 2
    size += size % 2 if skewed else 0
    shift, digits = size // 2 * skewed, len(str(len(rows)))
    names = {side: [(f" {name} ", style)] for side, (name, style) in sides.items()}
    walls = {side: [(" /" if skewed else " |", style)] for side, (_, style) in sides.items()}
    margin = max(width(names.get("west", [])) - len(rows) * shift, 0)

    def indent(row: int) -> Line:
        return gap(margin + row * shift + digits + width(walls.get("west", [])))

    def across(side: str, row: int) -> list[Line]:
        if side not in sides:
            return []
        name, style = sides[side]
        return [[*indent(row), (f" {name} ".center(size * len(letters), "-"), style)]]

    lines = across("north", len(rows))
    for row in reversed(rows):
        line = padded(names.get("west", []) * (row == len(rows)), margin + row * shift, ">")
        line += [(f"{row:>{digits}}", "dim"), *walls.get("west", [])]
        line += [run for c in range(len(letters)) for run in _centred(*cells[c + 1, row], size)]
        lines.append([*line, *walls.get("east", []), *names.get("east", []) * (row == 1)])
    footer = [run for letter in letters for run in _centred([(letter, "dim")], [], size)]
    return [*lines, [*indent(0), *footer], *across("south", 0)]


def _rows(cells: Cells) -> range:
    return range(1, max(row for _, row in cells) + 1)


def _size(cells: Cells, letters: Sequence[str]) -> int:
    return max(*map(len, letters), *(width(cell) for cell, _ in cells.values()))


def _centred(cell: Line, marks: Line, size: int) -> Line:
    """The marks take the spaces beside the cell, so that it does not shift."""
    return padded([*padded(marks[1:], (size - width(cell)) // 2, ">"), *cell, *marks[:1]], size)


def loop(cells: Sequence[tuple[Line, Line]], inside: Sequence[Line], columns: int) -> list[Line]:
    """Cells clockwise round a rectangle, with some lines in it, or under it if they do not fit."""
    size, half = max(width(cell) for cell, _ in cells), (len(cells) + 1) // 2
    across = max(min((columns + 1) // (size + 1), half - len(inside)), min(half, 2))
    down = half - across
    ring = [[*padded(cell, size, ">"), *padded(mark[:1], 1)] for cell, mark in cells]
    ring += [gap(size + 1)] * (len(cells) % 2)
    top, right, bottom, left = ring[:across], ring[across:half], ring[half:][:across], ring[::-1]
    room = (across - 2) * (size + 1)
    widest = max(map(width, inside), default=0)
    fits = len(inside) <= down and widest + 3 <= room
    middle = [*[[]] * ((down - len(inside)) // 2), *inside] if fits else []
    lines = [joined(top, "")]
    for row in range(down):
        words = padded(middle[row], widest + 1) if row < len(middle) else []
        lines.append([*left[row], *padded(words, room, "^"), *right[row]])
    return [*lines, joined(bottom[::-1], ""), *([] if fits else inside)]


def facing(towers: Mapping[tuple[float, float], Sequence[Line]], columns: int) -> list[Line] | None:
    """Columns of cells, by `x` and `y`, side by side. `None` if they are too wide for the screen.

    Where two `x` are more than a step apart, a bar is drawn between them.
    """
    xs, ys = (sorted(set(axis)) for axis in zip(*towers, strict=True))
    sizes = {x: max(width(c) for (at, _), t in towers.items() if at == x for c in t) for x in xs}
    bars = {x for x, after in pairwise(xs) if after - x > 1.5}
    lines = []
    for y in ys:
        for level in range(max(len(tower) for (_, at), tower in towers.items() if at == y)):
            line: Line = []
            for x in xs:
                cell = [*towers.get((x, y), ())][level : level + 1] or [[]]
                line += [*padded(cell[0], sizes[x], "^"), (" | " if x in bars else " ", "dim")]
            lines.append(line)
    return lines if width(lines[0]) <= columns + 1 else None

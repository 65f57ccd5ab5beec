"""Grids and loops of cells."""

from collections.abc import Mapping, Sequence

from hoyle.drawing.lines import Line, gap, joined, padded, width

_MOST_RULED_ROWS = 4


def grid(cells: Mapping[tuple[int, int], Line]) -> list[Line]:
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
    numbers = "".join(f" {column:^{size}}" for column in columns)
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

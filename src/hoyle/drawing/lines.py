"""Lines of styled text."""

import unicodedata
from collections.abc import Iterable

Line = list[tuple[str, str]]
"""Runs of text, each with a style such as `dim` or `bold red`."""


def plain(line: Line) -> str:
    return "".join(text for text, _ in line)


def width(line: Line) -> int:
    """The columns that a line takes, where some letters take two and some none."""
    letters = (letter for letter in plain(line) if not unicodedata.combining(letter))
    return sum(2 if unicodedata.east_asian_width(letter) in "WF" else 1 for letter in letters)


def gap(columns: int) -> Line:
    return [(" " * columns, "")]


def padded(line: Line, columns: int, align: str = "<") -> Line:
    """A line made up to a width, standing to the left (`<`), the right (`>`) or the middle."""
    spare = max(columns - width(line), 0)
    before = {"<": 0, "^": spare // 2, ">": spare}[align]
    return [*gap(before), *line, *gap(spare - before)]


def joined(lines: Iterable[Line], between: str = " ") -> Line:
    return [run for line in lines for run in ((between, ""), *line)][1:]

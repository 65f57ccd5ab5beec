"""Sets a book as Markdown."""

import re
from collections.abc import Iterable, Iterator, Sequence

from hoyle.drawing import Legend, draw, plain
from hoyle.errors import printable
from hoyle.rulebook.document import (
    Block,
    Code,
    Drawing,
    Item,
    Paragraph,
    Points,
    Section,
    Table,
    Term,
)

_COLUMNS = 79
# Not every dialect lets a backslash hide these, but all of them read an entity.
_ENTITIES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "|": "&#124;", "~": "&#126;", "$": "&#36;"}


def as_markdown(book: Section) -> str:
    return "\n\n".join(_set(book, 1)) + "\n"


def _set(block: Block, depth: int) -> Iterator[str]:
    match block:
        case Section(title, blocks, _, mark):
            yield f"{'#' * depth} {_escaped(title)}{_mark(mark)}"
            for inner in blocks:
                yield from _set(inner, depth + 1)
        case Paragraph(text):
            yield _opening(_escaped(text))
        case Points(items, aside=True):
            for item in items:
                yield from (_escaped(str(item.phrase[0])), "\n".join(_points(item.items, False)))
        case Points(items, numbered):
            yield "\n".join(_points(items, numbered))
        case Table(headings, rows, marks):
            lines = [list(map(_escaped, headings)), ["---"] * len(headings)]
            for (name, *cells), mark in zip(rows, marks, strict=True):
                lines.append([_escaped(name) + _mark(mark), *map(_escaped, cells)])
            yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Drawing(components, view):
            drawn = draw(Legend(components), view, _COLUMNS)
            yield _fenced(map(plain, drawn), "text")
        case Code(text):
            yield _fenced(text.split("\n"), "hoyle")


def _fenced(lines: Iterable[str], language: str) -> str:
    text = "\n".join(printable(line).rstrip() for line in lines)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text}\n{fence}"


def _points(items: Sequence[Item], numbered: bool) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        said = "".join(
            f"*{_escaped(part.words)}*" if isinstance(part, Term) else _escaped(part)
            for part in item.phrase
        )
        label = f"**{_escaped(item.label)}**: " if item.label else ""
        bullet = f"{number}." if numbered and len(items) > 1 else "-"
        yield f"{bullet} {_opening(label + said)}{_mark(item.mark)}"
        yield from (f"    {line}" for line in _points(item.items, numbered))


def _mark(mark: str) -> str:
    return f" **({_escaped(mark)})**" if mark else ""


def _escaped(text: str) -> str:
    hidden = re.sub(r"[\\`*_\[\]#{}]", r"\\\g<0>", printable(text))
    return "".join(_ENTITIES.get(letter, letter) for letter in hidden)


def _opening(text: str) -> str:
    """Keeps the start of a line from reading as a list, a rule or code."""
    return re.sub(
        r"^(\d+)([.)] )|^([-+])", lambda m: f"{m[1] or ''}\\{m[2] or m[3]}", text.lstrip()
    )

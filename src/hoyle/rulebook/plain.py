"""Sets a book as bare lines, for a terminal."""

from collections.abc import Iterator, Sequence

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


def as_lines(block: Block) -> Iterator[str]:
    match block:
        case Section(title, blocks, _, mark):
            yield from ("", f"{title}{_aside(mark)}")
            yield from (f"  {line}".rstrip() for inner in blocks for line in as_lines(inner))
        case Paragraph(text):
            yield text
        case Points(items):
            yield from _points(items)
        case Table(headings, rows, marks):
            widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
            for row, mark in zip((headings, *rows), ("", *marks), strict=True):
                yield "  ".join(map(str.ljust, row, widths)).rstrip() + _aside(mark)
        case Code(text):
            yield from text.split("\n")
        case Drawing():
            pass  # At a terminal, the board is in sight already.


def first_line(block: Block) -> str:
    """How a block begins, without a bullet."""
    return _point(block.items[0]) if isinstance(block, Points) else next(as_lines(block))


def _point(item: Item) -> str:
    said = "".join(part.words if isinstance(part, Term) else part for part in item.phrase)
    label = f"{item.label}: " if item.label else ""
    return f"{label}{said}{_aside(item.mark)}"


def _points(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        yield f"- {_point(item)}"
        yield from (f"  {line}" for line in _points(item.items))


def _aside(text: str) -> str:
    return f" ({text})" if text else ""

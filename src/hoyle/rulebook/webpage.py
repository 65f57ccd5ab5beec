"""Sets a book as one HTML page, which needs no other file and runs no script."""

from collections.abc import Iterator, Sequence
from importlib.resources import files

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
from hoyle.rulebook.plate import escaped, plate


def as_html(book: Section) -> str:
    style = files(__package__).joinpath("book.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            '<!doctype html>\n<html lang="en">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escaped(book.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            *_set(book, 1),
            "</body>\n</html>\n",
        ]
    )


def _set(block: Block, depth: int) -> Iterator[str]:
    match block:
        case Section(title, blocks, anchor, mark):
            yield f'<section id="{escaped(anchor)}">' if anchor else "<section>"
            yield f"<h{depth}>{escaped(title)}{_mark(mark)}</h{depth}>"
            for inner in blocks:
                yield from _set(inner, depth + 1)
            yield "</section>"
        case Paragraph(text):
            yield f"<p>{escaped(text)}</p>"
        case Code(text):
            lines = "\n".join(map(escaped, text.split("\n")))
            yield f"<pre>{lines}</pre>"
        case Points(items, aside=True):
            yield from ("<aside>", *_points(items, False), "</aside>")
        case Points(items, numbered):
            yield from _points(items, numbered)
        case Table(headings, rows, marks):
            yield f"<table>\n<tr>{''.join(f'<th>{escaped(h)}</th>' for h in headings)}</tr>"
            for (name, *cells), mark in zip(rows, marks, strict=True):
                rest = "".join(f"<td>{escaped(cell)}</td>" for cell in cells)
                yield f"<tr><td>{escaped(name)}{_mark(mark)}</td>{rest}</tr>"
            yield "</table>"
        case Drawing(components, view):
            yield plate(components, view)


def _points(items: Sequence[Item], numbered: bool) -> Iterator[str]:
    tag = "ol" if numbered and len(items) > 1 else "ul"
    yield f"<{tag}>"
    for item in items:
        said = "".join(
            f'<a href="#{escaped(part.anchor)}">{escaped(part.words)}</a>'
            if isinstance(part, Term)
            else escaped(part)
            for part in item.phrase
        )
        label = f"<b>{escaped(item.label)}</b>: " if item.label else ""
        yield f"<li>{label}{said}{_mark(item.mark)}"
        if item.items:
            yield from _points(item.items, numbered)
        yield "</li>"
    yield f"</{tag}>"


def _mark(mark: str) -> str:
    return f" <mark>{escaped(mark)}</mark>" if mark else ""

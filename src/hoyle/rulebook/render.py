"""Renders a document as Markdown, HTML or plain text, escaping the author's text for each."""

import re
from collections.abc import Iterable, Iterator, Sequence
from importlib.resources import files

from hoyle.drawing import Legend, draw, plain
from hoyle.errors import printable
from hoyle.rulebook.board_svg import board_svg, escaped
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
    return "\n\n".join(_markdown(book, 1)) + "\n"


def _markdown(block: Block, depth: int) -> Iterator[str]:
    match block:
        case Section(title, blocks, _, mark):
            yield f"{'#' * depth} {_literal(title)}{_markdown_mark(mark)}"
            for inner in blocks:
                yield from _markdown(inner, depth + 1)
        case Paragraph(text):
            yield _opening(_literal(text))
        case Points(items, aside=True):
            for item in items:
                yield from (
                    _literal(str(item.phrase[0])),
                    "\n".join(_markdown_list(item.items, False)),
                )
        case Points(items, numbered):
            yield "\n".join(_markdown_list(items, numbered))
        case Table(headings, rows, marks):
            lines = [list(map(_literal, headings)), ["---"] * len(headings)]
            for (name, *cells), mark in zip(rows, marks, strict=True):
                lines.append([_literal(name) + _markdown_mark(mark), *map(_literal, cells)])
            yield "\n".join(f"| {' | '.join(line)} |" for line in lines)
        case Drawing(components, view, language):
            drawn = draw(Legend(components, language), view, _COLUMNS)
            yield _fenced(map(plain, drawn), "text")
        case Code(text):
            yield _fenced(text.split("\n"), "hoyle")


def _fenced(lines: Iterable[str], language: str) -> str:
    text = "\n".join(printable(line).rstrip() for line in lines)
    fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", text)))
    return f"{fence}{language}\n{text}\n{fence}"


def _markdown_list(items: Sequence[Item], numbered: bool) -> Iterator[str]:
    for number, item in enumerate(items, 1):
        said = "".join(
            f"*{_literal(part.words)}*" if isinstance(part, Term) else _literal(part)
            for part in item.phrase
        )
        label = f"**{_literal(item.label)}**: " if item.label else ""
        bullet = f"{number}." if numbered and len(items) > 1 else "-"
        yield f"{bullet} {_opening(label + said)}{_markdown_mark(item.mark)}"
        yield from (f"    {line}" for line in _markdown_list(item.items, numbered))


def _markdown_mark(mark: str) -> str:
    return f" **({_literal(mark)})**" if mark else ""


def _literal(text: str) -> str:
    hidden = re.sub(r"[\\`*_\[\]#{}]", r"\\\g<0>", printable(text))
    return "".join(_ENTITIES.get(letter, letter) for letter in hidden)


def _opening(text: str) -> str:
    """Keeps the start of a line from reading as a list, a rule or code."""
    return re.sub(
        r"^(\d+)([.)] )|^([-+])", lambda m: f"{m[1] or ''}\\{m[2] or m[3]}", text.lstrip()
    )


def as_html(book: Section, code: str) -> str:
    """One page, which needs no other file and runs no script."""
    style = files(__package__).joinpath("book.css").read_text(encoding="utf-8")
    return "\n".join(
        [
            f'<!doctype html>\n<html lang="{escaped(code)}">\n<head>\n<meta charset="utf-8">',
            '<meta name="viewport" content="width=device-width, initial-scale=1">',
            f"<title>{escaped(book.title)}</title>\n<style>\n{style}</style>\n</head>\n<body>",
            *_html(book, 1),
            "</body>\n</html>\n",
        ]
    )


def _html(block: Block, depth: int) -> Iterator[str]:
    match block:
        case Section(title, blocks, anchor, mark):
            yield f'<section id="{escaped(anchor)}">' if anchor else "<section>"
            yield f"<h{depth}>{escaped(title)}{_html_mark(mark)}</h{depth}>"
            for inner in blocks:
                yield from _html(inner, depth + 1)
            yield "</section>"
        case Paragraph(text):
            yield f"<p>{escaped(text)}</p>"
        case Code(text):
            lines = "\n".join(map(escaped, text.split("\n")))
            yield f"<pre>{lines}</pre>"
        case Points(items, aside=True):
            yield from ("<aside>", *_html_list(items, False), "</aside>")
        case Points(items, numbered):
            yield from _html_list(items, numbered)
        case Table(headings, rows, marks):
            yield f"<table>\n<tr>{''.join(f'<th>{escaped(h)}</th>' for h in headings)}</tr>"
            for (name, *cells), mark in zip(rows, marks, strict=True):
                rest = "".join(f"<td>{escaped(cell)}</td>" for cell in cells)
                yield f"<tr><td>{escaped(name)}{_html_mark(mark)}</td>{rest}</tr>"
            yield "</table>"
        case Drawing(components, view, _, title):
            yield board_svg(components, view, title)


def _html_list(items: Sequence[Item], numbered: bool) -> Iterator[str]:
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
        yield f"<li>{label}{said}{_html_mark(item.mark)}"
        if item.items:
            yield from _html_list(item.items, numbered)
        yield "</li>"
    yield f"</{tag}>"


def _html_mark(mark: str) -> str:
    return f" <mark>{escaped(mark)}</mark>" if mark else ""


def as_lines(block: Block) -> Iterator[str]:
    match block:
        case Section(title, blocks, _, mark):
            yield from ("", f"{title}{_plain_mark(mark)}")
            yield from (f"  {line}".rstrip() for inner in blocks for line in as_lines(inner))
        case Paragraph(text):
            yield text
        case Points(items):
            yield from _plain_list(items)
        case Table(headings, rows, marks):
            widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
            for row, mark in zip((headings, *rows), ("", *marks), strict=True):
                yield "  ".join(map(str.ljust, row, widths)).rstrip() + _plain_mark(mark)
        case Code(text):
            yield from text.split("\n")
        case Drawing():
            pass  # At a terminal, the board is in sight already.


def first_line(block: Block) -> str:
    """How a block begins, without a bullet."""
    return _plain_item(block.items[0]) if isinstance(block, Points) else next(as_lines(block))


def _plain_item(item: Item) -> str:
    said = "".join(part.words if isinstance(part, Term) else part for part in item.phrase)
    label = f"{item.label}: " if item.label else ""
    return f"{label}{said}{_plain_mark(item.mark)}"


def _plain_list(items: Sequence[Item]) -> Iterator[str]:
    for item in items:
        yield f"- {_plain_item(item)}"
        yield from (f"  {line}" for line in _plain_list(item.items))


def _plain_mark(text: str) -> str:
    return f" ({text})" if text else ""

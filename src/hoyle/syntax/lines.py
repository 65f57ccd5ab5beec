"""The lexer: cuts a text into lines, the lines into rules, and a line into tokens."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from attrs import evolve, frozen
from lark import Token
from lark.tree import Meta

from hoyle.source import Source, Span
from hoyle.syntax.diagnostics.samples import FOREIGN_SIGNS
from hoyle.syntax.grammar import grammar

DOUBLE_QUOTES = '"“”„'
STRAY = "STRAY"
"""The type of a token that the language does not have."""

_PLAIN = str.maketrans("‘’‚‐‑‒–—−×", "'''------*")  # noqa: RUF001
_SIGNS = {"→": "->", "≤": "<=", "≥": ">="}
_PASTED_HEADING = re.compile(r'\s*"?name"?\t+\S', re.IGNORECASE)


@frozen
class Line:
    """A line that is neither blank nor a comment."""

    number: int
    text: str
    indent: int
    """Its depth, with a tab stop every four columns."""
    wide_indent: int
    """Its depth in an editor that has a tab stop every eight."""

    @property
    def start(self) -> int:
        return len(self.text) - len(self.text.lstrip())

    def span(self, source: Source) -> Span:
        return Span(source, self.number, self.start + 1, self.number, len(self.text) + 1)

    def token(self, kind: str, value: str, start: int, end: int) -> Token:
        return Token(kind, value, start, self.number, start + 1, self.number, end + 1, end)


def span_of(part: Token | Meta, source: Source) -> Span:
    """Where a token or a branch of Lark's tree stands."""
    return Span(source, part.line or 1, part.column or 1, part.end_line or 1, part.end_column or 1)


def plain(text: str) -> str:
    """The text with a keyboard's dashes and single quotes in place of a word processor's."""
    return text.translate(_PLAIN)


def rules_of(source: Source) -> list[list[Line]]:
    """The lines of each rule. A rule starts at the margin, wherever the first line puts that."""
    rules: list[list[Line]] = []
    for line in _lines(source.text):
        if rules and (line.indent > rules[-1][0].indent or closes_bracket(line)):
            rules[-1].append(line)
        else:
            rules.append([line])
    return rules


def closes_bracket(line: Line) -> bool:
    """Whether the line opens with `)`, and so continues the one above at any depth."""
    return line.text.lstrip().startswith(")")


def scan(line: Line, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of a line, or of a part of it. Every word that could be a keyword is one."""
    text = line.text[start:end]
    literals = grammar().literals
    tokens = []
    for found in _scanner().finditer(text if text.isascii() else _matchable(text)):
        kind, value = found.lastgroup or STRAY, text[found.start() : found.end()]
        if kind == "COMMENT":
            break
        if kind != "TEXT":
            value = _SIGNS.get(value) or plain(value)
            kind = literals.get(value, kind)
        tokens.append(line.token(kind, value, start + found.start(), start + found.end()))
    return tokens


def _lines(text: str) -> Iterator[Line]:
    above: Line | None = None
    pasted_under: Line | None = None
    for number, raw in enumerate(text.split("\n"), 1):
        content = raw.strip()
        if "\t" not in raw.lstrip():
            pasted_under = None
        if not content or content.startswith("#"):
            continue
        margin = raw[: len(raw) - len(raw.lstrip())]
        line = Line(number, raw.rstrip(), len(margin.expandtabs(4)), len(margin.expandtabs(8)))
        # Rows from a spreadsheet land at the margin, whatever they are pasted under.
        if above and _PASTED_HEADING.match(raw):
            pasted_under = above
        if pasted_under:
            deeper = 0 if pasted_under.text.lstrip()[0] in DOUBLE_QUOTES else 4
            indents = pasted_under.indent + deeper, pasted_under.wide_indent + deeper
            line = evolve(line, indent=indents[0], wide_indent=indents[1])
        yield line
        above = line


def _matchable(text: str) -> str:
    # `\w` leaves out the vowel signs and accents that many alphabets cannot do without.
    return "".join("a" if unicodedata.category(c)[0] == "M" else c for c in plain(text))


@cache
def _scanner() -> re.Pattern[str]:
    signs = {*grammar().literals, *FOREIGN_SIGNS} - grammar().keywords
    longest_first = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    words = (f"(?P<{kind}>{grammar().patterns[kind]})" for kind in ("TEXT", "NUMBER", "NAME"))
    return re.compile("|".join(["(?P<COMMENT>#)", *words, rf"(?P<{STRAY}>{longest_first}|\S)"]))

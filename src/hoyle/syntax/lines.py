"""The lexer: cuts a text into lines, the lines into rules, and a line into tokens."""

import re
import unicodedata
from collections.abc import Iterator
from functools import cache

from attrs import evolve, frozen
from lark import Token
from lark.tree import Meta

from hoyle.source import Source, Span
from hoyle.syntax import delimited
from hoyle.syntax.delimited import HASHED_VALUE, Field
from hoyle.syntax.diagnostics.samples import FOREIGN_SIGNS
from hoyle.syntax.grammar import Stack, grammar

DOUBLE_QUOTES = '"“”„'
STRAY = "STRAY"
"""The type of a token that the language does not have."""

_PLAIN = str.maketrans("‘’‚‐‑‒–—−×", "'''------*")  # noqa: RUF001
_SIGNS = {"→": "->", "≤": "<=", "≥": ">="}
_OPENER = re.compile(r"\s*(?:\w+\s+){1,2}(?:\w+|['\u2018\u2019].+['\u2018\u2019])\s*:\s*(?:#.*)?")


@frozen
class Line:
    """A line that is neither blank nor a comment. A table's row has all the lines of its cells."""

    number: int
    text: str
    indent: int
    """Its depth, with a tab stop every four columns."""
    wide_indent: int
    """Its depth in an editor that has a tab stop every eight."""
    opening: str = ""
    """Words that are understood before it, in text that is only a part of a rule."""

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


def quoted(name: str) -> str:
    """A name in single quotes. An apostrophe is doubled unless it stands between two letters.

    Examples:
        >>> print(quoted("Miller's Wheel"), quoted("Millers' Inn"))
        'Miller's Wheel' 'Millers'' Inn'
    """
    return "'" + re.sub(r"(?<!\w)'|'(?!\w)", "''", name) + "'"


def unquoted(word: str) -> str:
    """The name that a word stands for, in single quotes or not."""
    return word[1:-1].replace("''", "'") if word.startswith("'") else str(word)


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
    table: _Table | None = None
    number, start = 1, 0
    while start < len(text):
        end = text.find("\n", start)
        raw = text[start : end if end >= 0 else None]
        line = _line(number, raw)
        if table and (row := table.row(line, raw, text, start)):
            line, raw = row, row.text
            if not delimited.is_blank(raw) and not delimited.SEPARATOR_LINE.fullmatch(raw):
                yield line
        elif line.text and not line.text.lstrip().startswith("#"):
            if table and table.is_sentence(line):
                table.depth = line
            else:
                table = _Table(line) if _opens_a_table(line) else None
            yield line
        number, start = number + raw.count("\n") + 1, start + len(raw) + 1


def _line(number: int, raw: str) -> Line:
    margin = raw[: len(raw) - len(raw.lstrip())]
    return Line(number, raw.rstrip(), len(margin.expandtabs(4)), len(margin.expandtabs(8)))


class _Table:
    """Picks out the rows under a table's first line.

    Rows from a spreadsheet land at the margin, whatever they are pasted under, so they are known by
    their separators, and are given the depth that they should have had.
    """

    def __init__(self, opener: Line) -> None:
        self._opener = opener
        self.depth = evolve(opener, indent=opener.indent + 4, wide_indent=opener.wide_indent + 4)
        self._separator = ""
        """Empty until the headings are found."""
        self._width = 0
        self._after_a_gap = False

    def is_sentence(self, line: Line) -> bool:
        if self._separator or "\t" in line.text.lstrip() or line.indent <= self._opener.indent:
            return False
        return all(token.type == "TEXT" for token in scan(line))

    def row(self, line: Line, raw: str, text: str, start: int) -> Line | None:
        """The row that starts on this line, with all the lines of its cells, if one does."""
        if delimited.is_blank(raw) or delimited.SEPARATOR_LINE.fullmatch(raw):
            self._after_a_gap |= not raw.strip(" ")
            return evolve(line, text=raw)
        first = start + line.start
        separator = self._separator or delimited.separator_of(text, first)
        cells = delimited.fields(text, separator, first)
        if raw[line.start] == "#":
            if not self._may_start_with_a_hash(text, cells, separator):
                return None
        elif self.is_sentence(line):
            return None
        if line.indent <= self._opener.indent and not self._is_pasted(line, separator, len(cells)):
            return None
        if not self._separator:
            self._separator, self._width = separator, len(cells)
        self._after_a_gap = False
        depth = line if separator == delimited.TYPED else self.depth
        return evolve(depth, number=line.number, text=text[start : cells[-1][1]])

    def _may_start_with_a_hash(self, text: str, cells: list[Field], separator: str) -> bool:
        """A column may be headed `#`, and hold `#12`."""
        if separator == delimited.TYPED or len(cells) < max(2, self._width):
            return False
        start, end = cells[0]
        if self._separator:
            return text[start + 1].isdecimal() or bool(HASHED_VALUE.fullmatch(text, start, end))
        below = text[cells[-1][1] :].lstrip().partition("\n")[0]
        return end == start + 1 and not re.match(r"name\s", below, re.IGNORECASE)

    def _is_pasted(self, line: Line, separator: str, cells: int) -> bool:
        if separator == delimited.TYPED or cells == 1:
            return False
        if self._after_a_gap and self._separator and cells < self._width:
            return False
        if separator == "\t" and not self._after_a_gap:
            return True
        return line.text[line.start] == "#" or _reading(line) is None


def _opens_a_table(line: Line) -> bool:
    stack = _reading(line) if _OPENER.fullmatch(line.text) else None
    inside = stack and grammar().after(stack, "_INDENT")
    return bool(inside and grammar().after(inside, "ROW"))


def _reading(line: Line) -> Stack | None:
    """The parser's stack at the line's first colon or its end, if a rule can start like that."""
    after = grammar().after
    stack: Stack = grammar().parser.parse_interactive("").parser_state.state_stack
    for token in scan(line):
        read = after(stack, token.type) or (token in grammar().keywords and after(stack, "NAME"))
        if not read:
            return None
        stack = read
        if token == ":":
            break
    return stack


def _matchable(text: str) -> str:
    # `\w` leaves out the vowel signs and accents that many alphabets cannot do without.
    return "".join("a" if unicodedata.category(c)[0] == "M" else c for c in plain(text))


@cache
def _scanner() -> re.Pattern[str]:
    signs = {*grammar().literals, *FOREIGN_SIGNS} - grammar().keywords
    longest_first = "|".join(map(re.escape, sorted(signs, key=len, reverse=True)))
    words = (f"(?P<{kind}>{grammar().patterns[kind]})" for kind in ("TEXT", "NUMBER", "NAME"))
    return re.compile("|".join(["(?P<COMMENT>#)", *words, rf"(?P<{STRAY}>{longest_first}|\S)"]))

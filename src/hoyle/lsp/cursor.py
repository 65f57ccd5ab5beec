"""What is known about a place in a file from the text before it, which need not parse.

Each statement is given to the grammar from the start of its block, so a mistake on an earlier line
does no harm. A keyword may also be a name, so every reading is kept, the likeliest first.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator
from functools import cached_property

from attrs import evolve, frozen
from lark import Token

from hoyle.lsp.recovery import rule_lines
from hoyle.source import Source, Span
from hoyle.syntax.grammar import RESERVED, Stack, grammar
from hoyle.syntax.lines import DOUBLE_QUOTES, Line, closes_bracket, scan

_MOST_READINGS = 8
_MOST_ENDINGS = 2_000
_CLOSERS = (
    ")", "]", "}", ":", "=", "-", "then", "else", "to", "from", "in", "enters", "lands", "on"
)  # fmt: skip
_PLACEHOLDER = "x"
_STAND_IN = "\ufffc"
"""Marks the cursor, so that a line with nothing typed on it yet is still a line."""


@frozen(slots=False)
class Cursor:
    """The start of the word that is being typed or pointed at."""

    word: Span
    """The whole word, which may be empty."""
    lines: tuple[Line, ...]
    """The rule's lines as far as the cursor's own, which is whole."""
    statement: tuple[Token, ...]
    """The tokens before the word. In `step pay: move x`, they begin at `move`."""
    depth: int
    """How many blocks it is in."""
    reading: Stack | None

    @cached_property
    def expected(self) -> frozenset[str]:
        return grammar().expected(self.reading) if self.reading else frozenset()

    @cached_property
    def opening(self) -> list[Token]:
        """The first line of the rule, or of the change under a card's `while`."""
        return scan(self._enclosing[self.depth_of_opening])

    @cached_property
    def depth_of_opening(self) -> int:
        heads = [scan(line)[:2] for line in self._enclosing[:-1]]
        is_lasting = len(heads) > 1 and heads[1] in (["while", "in"], ["replace", "while"])
        return 2 if is_lasting else 0

    @cached_property
    def _enclosing(self) -> list[Line]:
        """The lines whose blocks the cursor is in, from the outside in, and then its own."""
        found = [self.lines[-1]]
        for line in reversed(self.lines):
            found += [line] * (line.indent < found[-1].indent)
        return found[::-1]

    @property
    def text(self) -> str:
        return self.lines[-1].text[self.word.column - 1 : self.word.end_column - 1]

    def completed(self) -> Iterator[list[Line]]:
        """Forms of the rule that have a name at the cursor and may parse, the most faithful first.

        The first is the whole rule. The second ends at the cursor, with its statement finished.
        """
        *earlier, own = self.lines
        before, after = own.text[: self.word.column - 1], own.text[self.word.end_column - 1 :]
        rule = (r for r in rule_lines(self.word.source) if r[0].number == self.lines[0].number)
        later = [line for line in next(rule, []) if line.number > own.number]
        yield [*earlier, evolve(own, text=before + (self.text or _PLACEHOLDER) + after), *later]
        if self.reading:
            ending = _shortest_ending(_after([self.reading], "NAME"))
            yield [*earlier, evolve(own, text=before + _PLACEHOLDER + ending)]


def cursor_at(point: Span) -> Cursor | None:
    """The cursor at a point, unless that is in a comment or among the words of a sentence."""
    source = point.source
    *above, text = source.text.split("\n")[: point.line]
    code = _code_around(Line(point.line, text, 0, 0), point.column - 1)
    if code is None:
        return None
    braced, start, end = code
    typed = rule_lines(Source(source.name, "\n".join([*above, text[:start] + _STAND_IN])))
    if not typed:
        return None
    *earlier, own = typed[-1]
    if braced is None:
        statement, depth, readings = _follow([*earlier, evolve(own, text=text[:start])])
    else:
        statement, depth = scan(own, braced, start), 2
        readings = _read(_after(_start(), "FLOW COLON SAY _QUOTE LBRACE"), statement)
    word = Span(source, point.line, start + 1, point.line, end + 1)
    lines = (*earlier, evolve(own, text=text))
    return Cursor(word, lines, tuple(statement), depth, next(iter(readings), None))


def _code_around(line: Line, offset: int) -> tuple[int | None, int, int] | None:
    """Where the braces of a message open, if the offset is in any, and the bounds of its word."""
    braced, tokens = None, scan(line)
    for token in tokens:
        start, end = _bounds(token)
        unclosed = token.value in DOUBLE_QUOTES
        if start < offset and (unclosed or (token.type == "TEXT" and offset < end)):
            opened = re.search(r"\{[^{}]*$", line.text[start:offset])
            if not opened:
                return None
            braced = start + opened.start() + 1
            tokens = scan(line, braced)
            break
    passed = braced or 0
    for token in tokens:
        start, end = _bounds(token)
        is_word = token.type in ("NAME", "NUMBER") or token.value in grammar().keywords
        if is_word and start <= offset <= end:
            return braced, start, end
        if token.value == "'" and start < offset:
            return braced, start, offset
        passed = end if start < offset else passed
    return None if "#" in line.text[passed:offset] else (braced, offset, offset)


def _bounds(token: Token) -> tuple[int, int]:
    return token.start_pos or 0, token.end_pos or 0


def _follow(lines: list[Line]) -> tuple[list[Token], int, list[Stack]]:
    blocks = [(-1, _start())]
    """The depth of the line that opened each block, and the readings at the block's start."""
    openers: dict[int, str] = {}
    statement: list[Token] = []
    readings, indent, inline = _start(), lines[0].indent, 0
    for line in lines:
        deeper = line.indent > indent
        if deeper and (inside := _block_after(readings, statement)):
            blocks.append((indent, inside))
            openers.pop(line.indent, None)
            deeper = False
        tokens = scan(line)
        if not deeper and not closes_bracket(line):
            while line.indent <= blocks[-1][0]:
                blocks.pop()
            statement, readings, indent, inline = [], blocks[-1][1], line.indent, 0
            if openers.get(indent) in ("if", "else"):
                readings = _after(readings, "IF NAME COLON STOP _NL") or readings
            openers[indent] = tokens[0] if tokens else ""
        for token in tokens:
            readings = _read(readings, [token])
            statement.append(token)
            if token == ":" and _after(readings[:1], "REQUIRE"):
                statement, inline = [], inline + 1
    return statement, len(blocks) - 1 + inline, readings


def _block_after(readings: list[Stack], statement: list[Token]) -> list[Stack]:
    if not readings and statement[-1:] == [":"]:
        return _after(_start(), "FLOW COLON _INDENT")
    return _after(readings, "_INDENT")


def _read(readings: list[Stack], tokens: Iterable[Token]) -> list[Stack]:
    for token in tokens:
        ways = [token.type]
        if token.type == "TEXT":
            ways.append("_QUOTE _QUOTE")
        elif token.value in grammar().keywords - RESERVED:
            ways.append("NAME")
        found = (new for old in readings for way in ways for new in _after([old], way))
        readings = list(found)[:_MOST_READINGS]
    return readings


def _after(readings: list[Stack], kinds: str) -> list[Stack]:
    for kind in kinds.split():
        readings = [new for old in readings if (new := grammar().after(old, kind))]
    return readings


def _shortest_ending(readings: list[Stack]) -> str:
    """Breadth-first search of the parser's states for the fewest tokens that end a statement."""
    tokens = {grammar().literals[text]: f" {text}" for text in _CLOSERS}
    tokens |= {"NAME": f" {_PLACEHOLDER}", "_QUOTE": '"'}
    pending = deque((stack, "") for stack in readings)
    seen: set[tuple[int, ...]] = set()
    while pending and len(seen) < _MOST_ENDINGS:
        stack, ending = pending.popleft()
        if grammar().after(stack, "_NL") or grammar().after(stack, "_INDENT"):
            return ending
        for kind, text in tokens.items():
            if (new := grammar().after(stack, kind)) and tuple(new) not in seen:
                seen.add(tuple(new))
                pending.append((new, ending + text))
    return ""


def _start() -> list[Stack]:
    return [grammar().parser.parse_interactive("").parser_state.state_stack]

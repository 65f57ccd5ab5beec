"""Indentation and soft keywords: feeds the lines of one rule to Lark's interactive parser.

Whether a deeper line opens a block or continues the line above, whether a line is a table's row,
and whether `draw` is a keyword or a name, all depend on what the parser accepts next.
"""

import re

from lark import Token, Tree, UnexpectedToken

from hoyle.errors import Problem, RulesError
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.syntax.chains import LINKS_TO_A_LEVEL, limit_nesting, too_deep, too_long
from hoyle.syntax.diagnostics.causes import explain
from hoyle.syntax.diagnostics.context import ErrorContext
from hoyle.syntax.grammar import RESERVED, Stack, grammar
from hoyle.syntax.lines import Line, closes_bracket, scan, span_of

_MESSAGE_PART = re.compile(r"\{[^{}]*\}|[^{}]+|[{}]")
_STATES_PER_LEVEL = 12
_STATES_PER_LINK = 5


def read_rule(lines: list[Line], source: Source, limits: Limits) -> Tree[Token]:
    """Lark's tree for one rule."""
    tree = _Reader(source, limits).read(lines)
    limit_nesting(tree, source, limits)
    return tree


class _Reader:
    def __init__(self, source: Source, limits: Limits) -> None:
        self._source = source
        self._limits = limits
        self._grammar = grammar()
        self._parser = self._grammar.parser.parse_interactive("")
        self._stack: Stack = self._parser.parser_state.state_stack
        self._levels: list[Line] = []
        """The latest statement at each depth that is open."""
        self._statement: list[Token] = []
        self._links = 0
        """Each `else if` stays on the stack until its chain ends."""
        self._inner = 0
        """Where in the statement a block of one step begins."""

    def read(self, lines: list[Line]) -> Tree[Token]:
        self._levels.append(lines[0])
        self._feed_line(lines[0])
        for line in lines[1:]:
            self._lay_out(line)
            self._feed_line(line)
        self._mark("_NL")
        for _ in self._levels[1:]:
            self._mark("_DEDENT")
        tree: Tree[Token] = self._parser.feed_eof(self._statement[-1])  # type: ignore[no-untyped-call]
        return tree

    def _lay_out(self, line: Line) -> None:
        if closes_bracket(line):
            return
        if self._compare(line) > 0:
            if self._accepts("_INDENT"):
                self._mark("_INDENT")
                self._levels.append(line)
            elif self._in_table():
                self._mark("_NL")
                self._statement = []
                return
            else:
                return
        else:
            self._mark("_NL")
            while (depth := self._compare(line)) < 0:
                if line.indent > self._levels[-2].indent and self._accepts("ROW"):
                    break  # The rows of a table need not line up.
                self._mark("_DEDENT")
                inner = self._levels.pop()
            if depth > 0:
                raise self._misaligned(line, inner)
            self._levels[-1] = line
        self._statement, self._inner = [], 0

    def _compare(self, line: Line) -> int:
        level = self._levels[-1]
        depth = _sign(line.indent - level.indent)
        if depth != _sign(line.wide_indent - level.wide_indent) and not self._in_table():
            message = f"this line and line {level.number} mix tabs and spaces in their indentation"
            hint = "how deep it is depends on the editor: indent both in the same way"
            raise RulesError([Problem(line.span(self._source), message, hint)])
        return depth

    def _in_table(self) -> bool:
        return self._statement[-1].type == "ROW" or self._statement[0].type == "TEXT"

    def _misaligned(self, line: Line, inner: Line) -> RulesError:
        outer = self._levels[-1]
        hint = f"line it up with line {inner.number} to stay in that block"
        hint += f", or with line {outer.number} to end it"
        message = "this line is indented differently from every line above it"
        return RulesError([Problem(line.span(self._source), message, hint)])

    def _feed_line(self, line: Line) -> None:
        understood = scan(Line(line.number, line.opening, 0, 0)) if line.opening else ()
        tokens = [line.token(t.type, t, line.start, line.start) for t in understood] + scan(line)
        is_sentence = {token.type for token in tokens} == {"TEXT"} and "\t" not in line.text.strip()
        if self._accepts("ROW") and not (is_sentence and self._accepts("TEXT")):
            tokens = [line.token("ROW", line.text[line.start :], line.start, len(line.text))]
        self._feed_all(line, tokens, "_NL")

    def _feed_all(self, line: Line, tokens: list[Token], closer: str) -> None:
        for index, token in enumerate(tokens):
            if token.type == "TEXT" and self._accepts("_QUOTE"):
                self._feed_message(line, token)
                continue
            # In `cards coin: top of each ...`, a setting may be called `top`.
            is_count = tokens[index + 1 : index + 3] == ["of", "each"] and self._accepts("NUMBER")
            if self._is_soft(token) and (
                is_count or self._reads_as_name(token, tokens[index + 1 : index + 2], closer)
            ):
                token.type = "NAME"
            self._feed(token, tokens, index)

    def _is_soft(self, token: Token) -> bool:
        return token in self._grammar.keywords and token not in RESERVED and token.type != "ROW"

    def _reads_as_name(self, token: Token, following: list[Token], closer: str) -> bool:
        after = self._grammar.after
        as_name = after(self._stack, "NAME")
        if as_name is None:
            return False
        as_keyword = after(self._stack, token.type)
        if as_keyword is None:
            return True
        kinds = [following[0].type if following else closer]
        if following and self._is_soft(following[0]):
            kinds.append("NAME")
        if any(after(as_keyword, kind) for kind in kinds):
            return False
        return any(after(as_name, kind) for kind in kinds)

    def _feed_message(self, line: Line, text: Token) -> None:
        start, end = text.start_pos or 0, text.end_pos or 0
        self._feed(line.token("_QUOTE", '"', start, start + 1))
        for part in _MESSAGE_PART.finditer(line.text, start + 1, end - 1):
            left, right = part.span()
            if part[0] in ("{", "}"):
                token = line.token("WORDS", part[0], left, right)
                message = f"this `{part[0]}` in a message has no partner"
                hint = 'braces go round a value, as in "{me} wins."'
                raise RulesError([Problem(span_of(token, self._source), message, hint)])
            if part[0].startswith("{"):
                self._feed(line.token("LBRACE", "{", left, left + 1))
                self._feed_all(line, scan(line, left + 1, right - 1), "RBRACE")
                self._feed(line.token("RBRACE", "}", right - 1, right))
            else:
                self._feed(line.token("WORDS", part[0], left, right))
        self._feed(line.token("_QUOTE", '"', end - 1, end))

    def _accepts(self, kind: str) -> bool:
        return self._grammar.after(self._stack, kind) is not None

    def _mark(self, kind: str) -> None:
        last = self._statement[-1]
        line, column, end = last.end_line, last.end_column, last.end_pos
        self._shift(Token(kind, "", end, line, column, line, column, end), [])

    def _feed(self, token: Token, line: list[Token] | None = None, index: int = 0) -> None:
        self._shift(token, line, index)
        self._statement.append(token)
        if token.type == "COLON" and self._accepts("REQUIRE"):
            self._inner = len(self._statement)

    def _shift(self, token: Token, line: list[Token] | None, index: int = 0) -> None:
        before = list(self._stack)
        self._stop_if_too_deep(token)
        try:
            self._parser.feed_token(token)
        except UnexpectedToken:
            context = ErrorContext(
                source=self._source,
                token=token,
                before=tuple(self._statement),
                inner=self._inner,
                rest=tuple((line or [])[index + 1 :]),
                stack=before,
                levels=tuple(self._levels),
            )
            raise RulesError([explain(context)]) from None

    def _stop_if_too_deep(self, token: Token) -> None:
        """Refuse early what would be refused in the end, as a deep stack makes reading slow."""
        if token.type == "IF" and self._statement and self._statement[-1].type == "ELSE":
            self._links += 1
        most = LINKS_TO_A_LEVEL * self._limits.nesting
        room = _STATES_PER_LEVEL * (self._limits.nesting + 2)
        if len(self._stack) > room + _STATES_PER_LINK * min(self._links, most):
            refusal = too_long if self._links > most else too_deep
            raise refusal(span_of(token, self._source), self._limits)


def _sign(number: int) -> int:
    return (number > 0) - (number < 0)

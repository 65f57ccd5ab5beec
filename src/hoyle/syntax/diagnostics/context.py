"""The parser's state at a syntax error, and the generic message for one."""

from functools import cached_property

from attrs import frozen
from lark import Token

from hoyle.errors import Problem
from hoyle.source import Source
from hoyle.syntax.diagnostics.samples import (
    CARD_EDITS,
    CARD_LINES,
    EDITS,
    EXAMPLE_LINES,
    RULES,
    STEPS,
)
from hoyle.syntax.grammar import Stack, grammar
from hoyle.syntax.lines import Line, span_of

_OPERATORS = frozenset(
    ("and", "or", "is", "not", "in", "has", "from", "on", "up", "mod", "can", "cannot", "repeats",
     "through", "over", "counting", "=", "<", "<=", ">", ">=",
     "..", "+", "-", "*", "/", ".", "[", "(")
)  # fmt: skip
_VALUE_OPENINGS = frozenset(
    ("NAME", "NUMBER", "top", "bottom", "(", "-", "not", "if", "any", "all", "no")
)
_IN_WORDS = {
    "NAME": "a name",
    "NUMBER": "a number",
    "TEXT": "a sentence in double quotes",
    "_QUOTE": "a message in double quotes",
    "_NL": "the end of the line",
    "_INDENT": "an indented block",
    ",": "a comma",
    ":": "a colon",
}


@frozen(slots=False)
class ErrorContext:
    """The parser at a token that it cannot take."""

    source: Source
    token: Token
    before: tuple[Token, ...]
    """The tokens of this statement so far."""
    inner: int
    """How many of those lead up to a block of one step on the same line."""
    rest: tuple[Token, ...]
    """The tokens that are left on this line."""
    stack: Stack
    levels: tuple[Line, ...]
    """The lines that open the blocks round this statement, and then its own first line."""

    @cached_property
    def expected(self) -> frozenset[str]:
        return grammar().expected(self.stack)

    @cached_property
    def statement(self) -> tuple[Token, ...]:
        """The innermost statement, up to the token: in `step pay: move x`, from `move`."""
        return (*self.before[self.inner :], self.token)

    @property
    def at_end(self) -> bool:
        return self.token.type in ("_NL", "_DEDENT")

    @cached_property
    def openings(self) -> dict[str, str]:
        """How each line that could stand here is written, by its first word."""
        head = self.levels[0].text.split()[0]
        depth = len(self.levels) - 1 + (self.inner > 0)
        if depth == 0 or head in ("board", "board:"):
            return RULES
        if head == "example" or self.levels[0].text.split()[:2] == ["replace", "example"]:
            return EXAMPLE_LINES
        words = [line.text.split()[:2] for line in self.levels]
        if depth == 1 and (head == "card" or words[0] == ["replace", "card"]):
            return CARD_LINES
        if depth == 1 and words[0] == ["in", "card"]:
            return CARD_EDITS
        if self.is_under_while:
            return RULES
        opener = words[min(depth, len(words)) - 1]
        return {**EDITS, **STEPS} if opener[0] == "in" and depth <= len(words) else STEPS

    @property
    def is_under_while(self) -> bool:
        """Whether the statement stands straight under a card's `while in ZONE:`."""
        around = self.levels[1:] if self.inner else self.levels[1:-1]
        openers = (["while", "in"], ["replace", "while"])
        return bool(around) and around[-1].text.split()[:2] in openers

    @property
    def line_kind(self) -> str:
        if self.openings is EXAMPLE_LINES:
            return "a line of an example"
        if self.openings in (CARD_LINES, CARD_EDITS):
            return "a line of a card's block"
        return "a rule" if self.openings is RULES else "a step"

    def problem(self, message: str, hint: str = "", at: Token | None = None) -> Problem:
        return Problem(span_of(self.token if at is None else at, self.source), message, hint)


def what_was_expected(context: ErrorContext) -> Problem:
    """The last resort: what could have come next."""
    options = set(context.expected)
    wanted = []
    if "NUMBER" in options and "(" in options:
        options -= _VALUE_OPENINGS
        wanted.append("a value")
    elif "[" in options:
        # An operator could always go on with the value, so only one with another use is named.
        options -= _OPERATORS if "and" in options else _OPERATORS - {"in", "=", "from"}
    if "_NL" in options:
        options.discard("TEXT")
    options -= {"_DEDENT", "ROW", "WORDS"}
    wanted += [_IN_WORDS.get(o, f"`{o}`") for o in sorted(options, key=lambda o: (o == "_NL", o))]
    if len(context.statement) == 1:
        wanted = [context.line_kind]
    needs = " or ".join(filter(None, (", ".join(wanted[:-1]), *wanted[-1:]))) or "more"
    if context.at_end:
        return context.problem(f"this line stops short: it needs {needs}", sample(context))
    found = "a sentence" if context.token.type == "TEXT" else f"`{context.token}`"
    return context.problem(f"expected {needs} here, but found {found}", sample(context))


def sample(context: ErrorContext) -> str:
    """How a line of this kind is written, unless that is just how this one is."""
    form, token = _sample(context), context.token
    line = context.source.text.split("\n")[(token.line or 1) - 1]
    return "" if f"`{line.strip()}`" in form else form


def _sample(context: ErrorContext) -> str:
    words = [token.value for token in context.statement]
    if "repeats" in words[2:] and not {"within", "times", "turns"}.isdisjoint(context.expected):
        return "write it like `stone repeats 2 times within 100 turns`"
    if context.before[2:] and context.before[-1] in ("can", "cannot"):
        return f"write `{context.before[-1]} move`, or name an action"
    replaced = RULES if context.openings is RULES else STEPS
    if words[0] == "replace" and len(words) > 2 and (form := replaced.get(words[1])):
        return f"write it like `replace {form}`"
    if context.openings is EXAMPLE_LINES and words[0] not in EXAMPLE_LINES:
        return "write it like `red plays some_action 3`"
    form = context.openings.get(words[0], "")
    return f"write it like `{form}`" if form else ""

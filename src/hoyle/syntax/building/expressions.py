"""Builds names, values and messages."""

from typing import Any

from lark import Token, Tree

from hoyle.errors import Problem, RulesError
from hoyle.limits import LARGEST, Limits
from hoyle.source import Source, Span
from hoyle.syntax.expressions import (
    Binary,
    Call,
    CanMove,
    Cases,
    Chain,
    Conditional,
    Expression,
    Field,
    Index,
    Listing,
    Message,
    Name,
    Number,
    Quantifier,
    Repeats,
    Search,
    Selection,
    Unary,
)
from hoyle.syntax.lines import span_of, unquoted

Ranking = tuple[str, Expression]
"""A `Selection`'s `ranking` and `key`."""


def mistake(span: Span, message: str, hint: str = "") -> RulesError:
    """The error for something that the grammar lets through, but that has no meaning."""
    return RulesError([Problem(span, message, hint)])


def number(text: str, span: Span) -> Number:
    """A number as it is written, if it is in range."""
    digits = text.lstrip("+-").lstrip("0") or "0"
    if len(digits) > len(str(LARGEST)) or int(digits) > LARGEST:
        raise mistake(span, "this number is too large", f"the largest is {LARGEST:,}")
    return Number(-int(digits) if text.startswith("-") else int(digits), span)


class ExpressionBuilder:
    """Builds expressions. Each method is given the span of what it builds, and then the parts."""

    def __init__(self, source: Source, limits: Limits) -> None:
        self.source = source
        self.limits = limits

    def build(self, tree: Tree[Token]) -> Any:
        """Build from the leaves up. Lark's `Transformer` recurses, and hides our errors."""
        built: dict[int, Any] = {}
        for node in tree.iter_subtrees():
            parts = [
                built[id(child)] if isinstance(child, Tree) else child and self._word(child)
                for child in node.children
            ]
            span = None if node.meta.empty else span_of(node.meta, self.source)
            built[id(node)] = getattr(self, node.data)(span, *parts)
        return built[id(tree)]

    def _word(self, token: Token) -> Token | Name | Number:
        if token.type == "NAME":
            return Name(unquoted(token.value), span_of(token, self.source))
        if token.type == "NUMBER":
            return number(token.value, span_of(token, self.source))
        return token

    def names(self, _: Span, *names: Name) -> tuple[Name, ...]:
        return names

    def value_list(self, _: Span, *values: Expression) -> tuple[Expression, ...]:
        return values

    def call(self, span: Span, name: Name, arguments: tuple[Expression, ...] | None) -> Call:
        return Call(name, arguments or (), span)

    def search_term(self, _: Span, word: Token, operand: Expression) -> tuple[Token, Expression]:
        return word, operand

    def search(self, span: Span, call: Call, *terms: tuple[Token, Expression]) -> Search:
        given: dict[str, Expression] = {}
        for word, operand in terms:
            if given.setdefault(str(word), operand) is not operand:
                hint = "say it once, and join the two with `+` or in one `where`"
                raise mistake(span_of(word, self.source), f"`{word}` is said twice", hint)
        counting = given.get("counting")
        if not isinstance(counting, Name | None):
            hint = "name a column, a variable or a definition of links, as in `counting length`"
            raise mistake(counting.span, "`counting` takes only a name", hint)
        return Search(call, given.get("through"), given.get("over"), counting, span)

    def link_end(self, span: Span, word: Token) -> Name:
        return Name(str(word), span)

    def brackets(self, span: Span, items: tuple[Expression, ...] | None) -> Expression:
        return items[0] if items and len(items) == 1 else Listing(items or (), span)

    def index(self, span: Span, target: Expression, index: Expression) -> Index:
        return Index(target, index, span)

    def field(self, span: Span, target: Expression, name: Name | Number) -> Field | Index:
        if isinstance(name, Name):
            return Field(target, name, span)
        if isinstance(target, Number):
            raise mistake(
                span, "numbers are whole, with no decimal point", "count in smaller units"
            )
        return Index(target, name, span)

    def unary(self, span: Span, operator: Token, operand: Expression) -> Unary | Number:
        if operator == "-" and isinstance(operand, Number):
            return Number(-operand.value, span)
        return Unary(operator.value, operand, span)

    def end_of(self, span: Span, end: Token, of: Token, zone: Expression) -> Expression:
        """`top of deck.rank` is the rank of the top card."""
        if isinstance(zone, Field):
            return Field(self.end_of(span, end, of, zone.target), zone.name, span)
        return Unary(end.value, zone, span)

    def binary(self, span: Span, left: Expression, operator: Token, right: Expression) -> Binary:
        return Binary(operator.value, left, right, span)

    def up_to(
        self, span: Span, ray: Expression, _up: Token, _to: Token, obstacles: Expression
    ) -> Call:
        """The obstacles become the ray's third argument."""
        match ray:
            case Call(Name("ray") as name, [place, directions]):
                return Call(name, (place, directions, obstacles), span)
        hint = "write `ray(place, directions) up to obstacles`"
        raise mistake(ray.span, "only a ray goes `up to` something", hint)

    def chain(self, span: Span, *parts: Any) -> Chain:
        return Chain(tuple(operator.value for operator in parts[1::2]), parts[::2], span)

    def cases(self, span: Span, *parts: Expression) -> Cases:
        return Cases(parts, span)

    def relation(self, _: Span, *words: Token) -> list[str]:
        return ["is" if word == "=" else word.value for word in words]

    def comparison(
        self, span: Span, left: Expression, words: list[str], right: Expression
    ) -> Expression:
        (operator,) = (word for word in words if word not in ("not", "no"))
        plain = Binary(operator, left, right, span)
        return Unary("not", plain, span) if len(words) > 1 else plain

    def emptiness(self, span: Span, operand: Expression, *words: Token) -> Unary:
        plain = Unary("empty", operand, span)
        return Unary("not", plain, span) if "not" in words else plain

    def can_move(self, span: Span, seat: Expression, verb: Token, action: Name) -> Expression:
        plain = CanMove(seat, action, span)
        return plain if verb == "can" else Unary("not", plain, span)

    def repeats(self, span: Span, position: Expression, *parts: Any) -> Repeats:
        _repeats, times, _within, window, _turns = parts
        named = position.items if isinstance(position, Listing) else (position,)
        return Repeats(named, times, window, span)

    def quantifier(self, span: Span, word: Token, *parts: Any) -> Quantifier:
        name, _in, source, _colon, condition = parts
        return Quantifier(word.value, name, source, condition, span)

    def conditional(self, span: Span, *parts: Any) -> Conditional:
        _if, condition, _then, then, _else, otherwise = parts
        return Conditional(condition, then, otherwise, span)

    def ranked(self, _: Span, first: Token, second: Token, key: Expression) -> Ranking:
        return str(second if first == "with" else first), key

    def those_ranked(self, span: Span, members: Expression, ranking: Ranking) -> Selection:
        return self.those_where(span, members, None, ranking)

    def those_where(
        self, span: Span, members: Expression, condition: Expression | None, ranking: Ranking | None
    ) -> Selection:
        match members:
            case Binary("in", Name() as name, source):
                return self.selection(span, name, name, source, condition, ranking)
        if condition is None:
            hint = "name them first, as in `card in hand[me] sorted by card.rank`"
            raise mistake(members.span, "this needs a name for the members that it ranks", hint)
        hint = "name them first, as in `card in hand[me] where card.rank is A`"
        raise mistake(members.span, "`where` needs a name for the members that it tests", hint)

    def selection(
        self,
        span: Span,
        item: Expression,
        name: Name,
        source: Expression,
        condition: Expression | None,
        ranking: Ranking | None,
    ) -> Selection:
        return Selection(item, name, source, condition, span, *(ranking or ("", None)))

    def message(self, span: Span, *parts: Token | Expression) -> Message:
        return Message(tuple(p.value if isinstance(p, Token) else p for p in parts), span)

    def refusal(self, _: Span, message: Message | None = None) -> Message | None:
        return message

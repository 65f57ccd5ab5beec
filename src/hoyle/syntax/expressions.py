"""The parts of a rule that stand for a value."""

from typing import Self

from attrs import frozen

from hoyle.source import Span


class Alias(str):
    """The name of an earlier form of a rule, which a variant has wrapped: an uninterned symbol.

    It reads as the rule's name, but equals no name that an author can write.

    Examples:
        >>> earlier = Alias("spend", 1)
        >>> f"{earlier}", earlier == "spend", earlier.of == "spend"
        ('spend', False, True)
    """

    serial: int

    def __new__(cls, of: str, serial: int = 0) -> Self:
        alias = super().__new__(cls, of)
        alias.serial = serial
        return alias

    @property
    def of(self) -> str:
        """The name of the rule that it is a form of."""
        return str(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Alias) and (self.of, self.serial) == (other.of, other.serial)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash((self.of, self.serial))

    def __repr__(self) -> str:
        return f"Alias({self.of!r}, {self.serial})"


def plain(name: str) -> str:
    """The name of a rule, from that of any of its forms."""
    return name.of if isinstance(name, Alias) else name


@frozen
class Name:
    """A word, or any text in single quotes. `me`, `none`, `true` and `false` are names too."""

    text: str
    span: Span


@frozen
class Number:
    """A whole number."""

    value: int
    span: Span


@frozen
class Index:
    """`hand[me]`: one member of a family."""

    target: "Expression"
    index: "Expression"
    span: Span


@frozen
class Field:
    """`card.rank`: a column of a table, or a variable that each such thing has."""

    target: "Expression"
    name: Name
    span: Span


@frozen
class Call:
    """`steps(card)`: a definition or a built-in function, with its arguments."""

    name: Name
    arguments: tuple["Expression", ...]
    span: Span


@frozen
class Search:
    """`distance(a, b) through places over links counting length`, with one or more of the terms."""

    call: Call
    through: "Expression | None"
    over: "Expression | None"
    counting: Name | None
    span: Span


@frozen
class Unary:
    """An operator with one operand: `not`, `-`, `empty` (`x is empty`), `top` or `bottom`."""

    operator: str
    operand: "Expression"
    span: Span


@frozen
class Binary:
    """An operator between two operands.

    One of `or and is < <= > >= in has from on .. + - * / mod`. `=` is read as `is`, and
    `is not`, `not in` and `has no` as `not` around the plain form.
    """

    operator: str
    left: "Expression"
    right: "Expression"
    span: Span


@frozen
class Conditional:
    """`if a then b else c`."""

    condition: "Expression"
    then: "Expression"
    otherwise: "Expression"
    span: Span


@frozen
class Chain:
    """`a + b - c + ...`, or a run of `and` or of `or`, that is too long to nest as `Binary`."""

    operators: tuple[str, ...]
    operands: tuple["Expression", ...]
    span: Span


@frozen
class Cases:
    """`if a then b else if ...` that is too long to nest as `Conditional`."""

    parts: tuple["Expression", ...]
    """Each condition and then its value, and last the value for when none holds."""
    span: Span


@frozen
class Quantifier:
    """`any spot in line: ...`, where `word` is `any`, `all` or `no`."""

    word: str
    name: Name
    source: "Expression"
    condition: "Expression"
    span: Span


@frozen
class Selection:
    """`item for name in source where condition`. In `x in source where ...` the item is `x`.

    With a `key`, it is `sorted by` that, or is the first member `with highest` or `with lowest`.
    """

    item: "Expression"
    name: Name
    source: "Expression"
    condition: "Expression | None"
    span: Span
    ranking: str = ""
    """`sorted`, `highest` or `lowest`."""
    key: "Expression | None" = None


@frozen
class Listing:
    """`(a, b, c)`, or `()` for nothing."""

    items: tuple["Expression", ...]
    span: Span


@frozen
class CanMove:
    """`seat can ACTION`, or `seat can move` for any action that a turn offers."""

    seat: "Expression"
    action: Name
    span: Span


@frozen
class Repeats:
    """`(parts) repeats so many times within so many turns`."""

    parts: tuple["Expression", ...]
    times: "Expression | None"
    window: "Expression"
    span: Span


@frozen
class PictureRow:
    """One line of a picture, with a mark for each word."""

    marks: tuple[Name, ...]
    span: Span


@frozen
class Picture:
    """`picture:`, the value of a variable at each cell of a grid, with the highest row first."""

    rows: tuple[PictureRow, ...]
    span: Span


Expression = (
    Name
    | Number
    | Index
    | Field
    | Call
    | Search
    | Unary
    | Binary
    | Conditional
    | Chain
    | Cases
    | Quantifier
    | Selection
    | Listing
    | CanMove
    | Repeats
    | Picture
)


@frozen
class Message:
    """A sentence for players, with values set into it between braces."""

    parts: tuple[str | Expression, ...]
    span: Span

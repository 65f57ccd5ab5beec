"""The lines of an example."""

from attrs import frozen

from hoyle.source import Span
from hoyle.syntax.expressions import Expression, Name


@frozen
class Placed:
    """`piece at place`."""

    piece: Expression
    place: Expression
    span: Span


@frozen
class Holding:
    """`variable = value`, or `zone = card card ...`; `zone = none` empties it."""

    target: Expression
    values: tuple[Expression, ...]
    span: Span
    face_down: bool | None = None


@frozen
class ToMove:
    """`seat to move`: the turn starts again, with this seat."""

    seat: Expression
    span: Span


@frozen
class Given:
    """`given fact, fact`: set up a position."""

    facts: tuple[Placed | Holding | ToMove, ...]
    span: Span


@frozen
class MoveText:
    """`jump token[red][1] 5`. A route is a name in single quotes."""

    action: Name
    arguments: tuple[Expression, ...]
    span: Span


@frozen
class Claim:
    """`seat plays move`, `seat can move`, `seat can only move, move` or `seat cannot move`."""

    seat: Name
    verb: str
    """`plays`, `can`, `can only` or `cannot`; or `resigns`, which has no moves."""
    moves: tuple[MoveText, ...]
    because: Name | None
    span: Span


@frozen
class ChanceGives:
    """`chance gives 6 2`: the next outcomes of chance."""

    outcomes: tuple[Expression, ...]
    span: Span


@frozen
class Then:
    """`then condition`."""

    condition: Expression
    span: Span


ExampleLine = Given | Claim | ChanceGives | Then

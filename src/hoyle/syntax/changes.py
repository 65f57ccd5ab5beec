"""What a variant says: the changes that it makes to a game."""

from attrs import frozen

from hoyle.source import Span
from hoyle.syntax.edits import Edit, Inside
from hoyle.syntax.expressions import Expression, Name
from hoyle.syntax.rules import Card, Rule, Table


@frozen
class Add:
    """A new rule, written as it would be in a game."""

    rule: Rule
    span: Span


@frozen
class Replace:
    """`replace` and a rule, which takes the place of the rule with its name."""

    rule: Rule
    span: Span


@frozen
class ReplaceBoard:
    """`replace board:` and its lines, which take the place of all the places and lanes."""

    rules: tuple[Rule, ...]
    span: Span


@frozen
class Overturns:
    """`overturns example, example`: those of other files that are meant to hold no longer."""

    examples: tuple[Name, ...]
    span: Span


@frozen
class Remove:
    """`remove name`, `remove kind name` or `remove name from table`."""

    kind: Name | None
    names: tuple[Name, ...]
    table: Name | None
    span: Span


@frozen
class RemoveLinks:
    """`remove lane a - b`: the stretch of a lane between two of its places."""

    stops: tuple[Expression, ...]
    span: Span


@frozen
class Set:
    """`set setting = value`, or `set row.column = value`."""

    name: Name
    column: Name | None
    value: Expression
    span: Span


@frozen
class AddRows:
    """`add to table:` with its new rows or names."""

    table: Table
    span: Span


@frozen
class Offer:
    """`offer new with old`: new actions, wherever the old one is offered."""

    actions: tuple[Name, ...]
    beside: Name
    span: Span


@frozen
class InCard:
    """`in card names:`, or with `whole`, `replace card names:`."""

    cards: tuple[Card, ...]
    """Each with the new text and cells."""
    parts: tuple[Add | Replace, ...]
    edits: tuple[Edit, ...]
    whole: bool
    span: Span


Change = (
    Add
    | Replace
    | ReplaceBoard
    | Overturns
    | Remove
    | RemoveLinks
    | Set
    | AddRows
    | Offer
    | Inside
    | InCard
)


@frozen
class Variant:
    """`variant "Title" of game with others after others`, and the changes below it."""

    title: str
    text: str
    game: Name
    builds_on: tuple[Name, ...]
    follows: tuple[Name, ...]
    """Variants that come before this one if they are in force, but that it does not need."""
    changes: tuple[Change, ...]
    span: Span

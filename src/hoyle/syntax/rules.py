"""The rules that a file declares. Each has a `text`, its sentence for the rule book, or ""."""

from attrs import frozen

from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax.edits import Inside
from hoyle.syntax.examples import ExampleLine
from hoyle.syntax.expressions import Expression, Message, Name, Number
from hoyle.syntax.steps import Block, Parameter


@frozen
class Row:
    """One thing in a table, with a cell for each column other than `name`."""

    name: Name
    cells: tuple[Name | Number, ...]
    span: Span
    doubts: tuple[Problem, ...] = ()
    """Where the text could have been read in another way, for the checker to warn of."""
    is_unnamed: bool = False
    """Whether its table has no column of names, so that it is named for its `ENDS`."""


ENDS = ("from", "to")
"""The columns that say which places a link joins."""


def dotted(cell: str) -> str:
    """The name of a thing that a cell has with indexes: `track[3]` is `track.3`."""
    return cell.replace("[", ".").replace("]", "")


def column_key(heading: str) -> str:
    """A heading without its letter case and spaces: `Victory Points` is `victory_points`."""
    return "_".join(heading.casefold().split())


@frozen
class Table:
    """Named things: `role` is `seats`, `cards`, `places`, `links`, `pieces` or `kind`.

    A plain list of names, with ranges such as `2..10` and `w1..w31` written out, is a table with no
    columns. `seats red, blue` is a table named `seats`. An empty cell is the name `none`.
    """

    role: str
    name: Name
    columns: tuple[Name, ...]
    rows: tuple[Row, ...]
    text: str
    span: Span

    @property
    def is_implied(self) -> bool:
        """Whether only `card NAME in TABLE` declares it, so that its span is that of its name."""
        return self.span == self.name.span


@frozen
class Pack:
    """`cards name: copies of each rank, suit`: a card for each combination of the kinds."""

    name: Name
    copies: Expression
    kinds: tuple[Name, ...]
    text: str
    span: Span


@frozen
class Players:
    """`players 2, 4` or `players 2..7`, with ranges written out."""

    counts: tuple[int, ...]
    span: Span


@frozen
class Setting:
    """`setting name = value in choices`: a number, a flag or a thing that a caller may change."""

    name: Name
    value: Expression
    choices: Expression | None
    text: str
    span: Span


@frozen
class Shape:
    """Places: `ring a of 9`, `line a of 4 per seat`, `grid a 3 by 3`, `place a per seat`."""

    form: str
    name: Name
    sizes: tuple[Expression, ...]
    per: tuple[Expression, ...]
    text: str
    span: Span
    letters: tuple[Name, ...] = ()
    """Those of a grid's columns, if its cells are named as `a1` is. A `hex grid` has form `hex`."""


@frozen
class Lane:
    """`lane a - b -> c` or `lane name per seat: ...`. `one_way` has an entry for each link."""

    name: Name | None
    per: tuple[Expression, ...]
    stops: tuple[Expression, ...]
    one_way: tuple[bool, ...]
    span: Span


@frozen
class Surface:
    """The word in `board sea:`, which tells a front end how the board looks."""

    name: Name
    span: Span


MARKS = ("letter", "symbol")
"""The columns that say how a thing is drawn."""


@frozen
class Piece:
    """`piece token per seat, 1..4 on places at start`."""

    name: Name
    per: tuple[Expression, ...]
    on: Expression | None
    start: Expression | None
    text: str
    span: Span
    marks: tuple["CardCell", ...] = ()
    """Its `letter` and its `symbol`."""


@frozen
class Viewers:
    """The seats after `seen by`, where they are given as a collection."""

    seats: Expression
    span: Span


SIGHTS = ("everybody", "nobody", "owner", "team", "others")
Sight = str | Viewers
"""Who sees something: one of `SIGHTS`, or some seats."""


@frozen
class Zone:
    """`zone hand per seat: seen by its owner, refilled from other`."""

    name: Name
    per: tuple[Expression, ...]
    seen_by: Sight
    refill: Expression | None
    text: str
    span: Span
    ordered: bool = False
    top_seen_by: Sight | None = None


@frozen
class Variable:
    """`var name per seat: values or none = start, seen by its owner`."""

    name: Name
    per: tuple[Expression, ...]
    values: Expression | None
    optional: bool
    start: Expression | None
    seen_by: Sight
    text: str
    span: Span
    bookkeeping: bool = False
    zones: tuple[Name, ...] = ()
    """For one that is `per copy in` some zones, their names."""


@frozen
class Figure:
    """`shown name(subject: things), seen by its owner "label"`. The things are the seats unless
    it says. The name is that of a definition, a variable or a column.
    """

    name: Name
    subject: Name | None
    things: Expression | None
    seen_by: Sight | None
    label: Message | None
    text: str
    span: Span


@frozen
class Definition:
    """`define name(parameters) = value`.

    A definition that a variant wraps stays in the ruleset, under an `Alias`.
    """

    name: Name
    parameters: tuple[Name, ...]
    value: Expression
    text: str
    span: Span
    refusal: Message | None = None
    """For a move that is refused because this is false."""


@frozen
class Action:
    """`action name(parameters):`. Others do not see the arguments of a `secret action`."""

    name: Name
    secret: bool
    parameters: tuple[Parameter, ...]
    body: Block
    text: str
    span: Span
    label: Message | None = None


@frozen
class Procedure:
    """`procedure name(parameters):`."""

    name: Name
    parameters: tuple[Name, ...]
    body: Block
    text: str
    span: Span


@frozen
class Pattern:
    """`name in things`, or only `things`: what a trigger watches for."""

    name: Name | None
    things: Expression
    span: Span


@frozen
class Enters:
    """`cards enters zone[owner]`, where `indexes` are new names for the zone's indexes."""

    cards: Pattern
    zone: Name
    indexes: tuple[Name, ...]
    span: Span


@frozen
class Lands:
    """`pieces lands on places`."""

    pieces: Pattern
    places: Pattern
    span: Span


@frozen
class TurnEdge:
    """`turn starts` or `turn ends`."""

    starts: bool
    span: Span


@frozen
class Resigns:
    """`player resigns`, where `player` is a new name for the seat."""

    name: Name
    span: Span


Cause = Enters | Lands | TurnEdge | Resigns


@frozen
class Trigger:
    """`when name: cause:`."""

    name: Name
    cause: Cause
    body: Block
    text: str
    span: Span
    cards: tuple[Name, ...] = ()
    """The names at the head of the card's block that it stands in, if it does."""


@frozen
class Law:
    """`never name: cause where condition else "..."`. With no cause, it is about the position."""

    name: Name
    cause: Enters | Lands | None
    condition: Expression | None
    refusal: Message | None
    text: str
    span: Span


@frozen
class CardCell:
    """`column = value`, in a card's block."""

    name: Name
    value: Name | Number
    span: Span


@frozen
class Card:
    """`card name in table:`, for one of its names. The block's other parts are rules of their own.

    The name is that of a card, of a table of cards, or of a member of a pack's kind.
    """

    name: Name
    table: Name | None
    cells: tuple[CardCell, ...]
    """Applying variants moves these to the table."""
    message: Message | None
    """The card's text, of which `text` is the form as written."""
    text: str
    span: Span


@frozen
class Effect:
    """`effect:`, under the name of its block."""

    name: Name
    body: Block
    text: str
    span: Span


@frozen
class Reaction:
    """`reaction name from zone before procedure(parameters):`, in the block of some `cards`."""

    name: Name
    cards: tuple[Name, ...]
    zone: Expression
    procedure: Name
    parameters: tuple[Name, ...]
    body: Block
    text: str
    span: Span
    asking: Message | None = None
    passing: Message | None = None
    label: Message | None = None


@frozen
class Lasting:
    """`while in zone[holder]:`, in the block of some `cards`. Its name is `cards in zone`."""

    name: Name
    cards: tuple[Name, ...]
    zone: Name
    holder: Name | None
    changes: tuple[Definition | Procedure | Inside, ...]
    text: str
    span: Span


@frozen
class Nesting:
    """`effects nest 12 deep`."""

    depth: Expression
    text: str
    span: Span


@frozen
class Flow:
    """`flow:`, the order of play."""

    body: Block
    text: str
    span: Span


@frozen
class Ending:
    """`win name for each player: condition`, where `outcome` is `win`, `lose`, `draw` or `end`."""

    outcome: str
    name: Name
    each: Name | None
    condition: Expression
    text: str
    span: Span


@frozen
class Invariant:
    """`always name: condition`."""

    name: Name
    condition: Expression
    text: str
    span: Span


@frozen
class Example:
    """`example name:`, with its `players 4` or `players a, b` and its `set name = value` lines."""

    name: Name
    players: int | tuple[Name, ...] | None
    settings: tuple[tuple[Name, Expression], ...]
    lines: tuple[ExampleLine, ...]
    text: str
    span: Span


Rule = (
    Table
    | Pack
    | Players
    | Setting
    | Shape
    | Lane
    | Surface
    | Piece
    | Zone
    | Variable
    | Figure
    | Definition
    | Action
    | Procedure
    | Trigger
    | Law
    | Card
    | Effect
    | Reaction
    | Lasting
    | Nesting
    | Flow
    | Ending
    | Invariant
    | Example
)


@frozen
class Ruleset:
    """A whole game, with any variants applied. The lines of `board:` are rules like the rest."""

    title: str
    text: str
    rules: tuple[Rule, ...]
    span: Span
    """The `game` line. A span in any other source belongs to a variant."""
    amended: tuple[Name, ...] = ()
    """What the variants changed or removed, each with the place of the change."""

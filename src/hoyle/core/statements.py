"""Operations that change the state, and the blocks that they form.

A zone is a run of slots: its size at its address, and its count of card `c` at `address + c`.
It has no order, so there is none to keep secret.

A `span` is for the analysis of leaks: the step that asks for the operation. Those that the checker
adds for its own needs have none.
"""

from attrs import field, frozen

from hoyle.core.expressions import Each, Expression, Site, Spend
from hoyle.core.visibility import Refusal
from hoyle.source import Span


@frozen
class Store:
    """Writes a slot. The address is evaluated first."""

    address: Expression
    value: Expression
    span: Span | None = field(default=None, eq=False)


@frozen
class MoveCard:
    """Takes one copy of a card from a zone that holds it to another zone, or to the same one."""

    card: Expression
    source: Expression
    target: Expression


@frozen
class MoveAll:
    """Takes every card of a zone to another zone. With no target, the source is only emptied."""

    source: Expression
    target: Expression | None


@frozen
class If:
    """Runs one of two lists of statements."""

    test: Expression
    then: tuple["Statement", ...]
    otherwise: tuple["Statement", ...]
    span: Span | None = field(default=None, eq=False)


@frozen
class While:
    """Runs its body for as long as the test is not 0."""

    test: Expression
    body: tuple["Statement", ...]
    span: Span | None = field(default=None, eq=False)


@frozen
class Tick:
    """Spends work, as `Spend` does."""

    site: Site
    units: int = 1


@frozen
class Emit:
    """Records an event of the type `Program.events[event]`, with a value for each field.

    Where nobody listens, as in playouts and in looking ahead, none of it is evaluated.
    """

    event: int
    audience: Expression
    values: tuple[Expression, ...]
    listing: Each | None = None
    charge: Spend | None = None
    """The work of recording it, which is spent first."""


Statement = Store | MoveCard | MoveAll | If | While | Tick | Emit


@frozen
class Jump:
    """Goes on at another block."""

    block: int


@frozen
class Branch:
    """Goes on at `then` if the test is not 0, and at `otherwise` if it is."""

    test: Expression
    then: int
    otherwise: int
    span: Span | None = field(default=None, eq=False)


@frozen
class Call:
    """Stores the block number `then` in the slot `link`, and goes on at `block`.

    `then` is one of the `sites` of every `Return` that has this `link`. Arguments are passed by
    ordinary stores, and so is `link` saved and restored where a routine can be re-entered.
    """

    block: int
    link: int
    then: int


@frozen
class Return:
    """Goes on at the block whose number is in the slot `link`, and sets that slot to 0.

    The block is always one of `sites`, which are ascending and never empty.
    """

    link: int
    sites: tuple[int, ...]


@frozen
class Ask:
    """Sets `state[ASKED + seat]` to `decision + 1`, where seats count from 0.

    Play then halts, or goes on at `then` to ask other seats who decide at the same time.
    """

    seat: Expression
    decision: int
    then: int | None


@frozen
class AwaitChance:
    """Sets `state[CHANCE]` to `chance + 1`, and halts until chance has fallen."""

    chance: int


@frozen
class Refuse:
    """A dead end. Looking ahead, it rules a move out. In real play it is a fault."""

    refusal: Refusal


@frozen
class Halt:
    """Halts: the game is over, or waits for seats that have been asked already."""


Exit = Jump | Branch | Call | Return | Ask | AwaitChance | Refuse | Halt


@frozen
class Block:
    """Statements that run without a pause, and where play goes after them."""

    statements: tuple[Statement, ...]
    exit: Exit
    risky: bool
    """Whether a move that gets here might still meet a dead end."""

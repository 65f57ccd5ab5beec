"""Operations that give an integer and change no state. Operands are evaluated left to right."""

import operator
from collections.abc import Callable, Mapping
from enum import Enum

from attrs import field, frozen

from hoyle.limits import LARGEST
from hoyle.source import Span


@frozen
class Site:
    """What to tell the author when play goes wrong here."""

    span: Span
    message: str
    hint: str = ""


@frozen
class Const:
    """A fixed integer."""

    value: int


@frozen
class Temp:
    """A value named by an enclosing `Let`, `Each`, `Pick` or `Bind`. It is no part of the state.

    Two bindings of one index are nested only if they give it the same value.
    """

    index: int


@frozen
class Load:
    """A slot of the state. The address is always in range."""

    address: "Expression"


@frozen
class Lookup:
    """An entry of a fixed table. The index is always in range."""

    table: tuple[int, ...]
    index: "Expression"


class Op(Enum):
    """Division rounds down and `MOD` takes the divisor's sign, as in Python. No divisor is 0."""

    ADD = "+"
    SUB = "-"
    MUL = "*"
    DIV = "/"
    MOD = "mod"
    MIN = "min"
    MAX = "max"
    EQ = "="
    NE = "!="
    LT = "<"
    LE = "<="
    BIT_AND = "&"
    BIT_OR = "|"


OPERATIONS: Mapping[Op, Callable[[int, int], int]] = {
    Op.ADD: operator.add,
    Op.SUB: operator.sub,
    Op.MUL: operator.mul,
    Op.DIV: operator.floordiv,
    Op.MOD: operator.mod,
    Op.MIN: min,
    Op.MAX: max,
    Op.EQ: operator.eq,
    Op.NE: operator.ne,
    Op.LT: operator.lt,
    Op.LE: operator.le,
    Op.BIT_AND: operator.and_,
    Op.BIT_OR: operator.or_,
}
"""What each operator gives."""


@frozen
class Binary:
    """Arithmetic or a comparison. A result can pass 32 bits only directly inside a `Bounded`."""

    op: Op
    left: "Expression"
    right: "Expression"


@frozen
class Not:
    """1 if the operand is 0, and otherwise 0."""

    operand: "Expression"


@frozen
class Cond:
    """Evaluates only one branch: `then` if the test is not 0. It also serves for `and` and `or`."""

    test: "Expression"
    then: "Expression"
    otherwise: "Expression"


@frozen
class Let:
    """Evaluates `value` once, and then `body` with the temp standing for it."""

    temp: int
    value: "Expression"
    body: "Expression"


@frozen
class Bounded:
    """The value if it lies from `low` to `high`, and otherwise a fault."""

    value: "Expression"
    low: int
    high: int
    site: Site


@frozen
class Fault:
    """Stops play with an error."""

    site: Site


@frozen
class Spend:
    """Spends work, and gives 1. It is a fault if that takes the total past `Limits.work`.

    The fault is at the site that has spent most, as `faults.watched_from` lays down.
    """

    site: Site
    units: int


@frozen
class Range:
    """The integers from `low` to `high`."""

    low: "Expression"
    high: "Expression"


@frozen
class Listed:
    """The members of one of several fixed lists. The index is always in range."""

    lists: tuple[tuple[int, ...], ...]
    index: "Expression"


@frozen
class Held:
    """The cards from `low` to `high` that a zone holds, ascending: once each, or once a copy."""

    zone: "Expression"
    low: int
    high: int
    copies: bool


Domain = Range | Listed | Held


@frozen
class Each:
    """A sequence: `item`, for each member of the domain (in the temp) that passes `where`."""

    temp: int
    domain: Domain
    where: "Expression"
    item: "Expression"
    most: int = field(default=LARGEST, eq=False)
    """For metering: the most members that the domain can have."""
    span: Span | None = field(default=None, eq=False)
    """For metering: where the loop is written."""


class Reduce(Enum):
    """How a sequence becomes one integer. An empty sequence gives 0."""

    FIRST = "first"
    """Its first item. Nothing after that is evaluated."""
    SUM = "sum"
    """Can pass 32 bits only directly inside a `Bounded`."""
    MIN = "min"
    MAX = "max"


@frozen
class Fold:
    """A sequence reduced to one integer. `any` is the `FIRST` of a sequence of ones."""

    reduce: Reduce
    each: Each


@frozen
class CanMake:
    """1 if some of a zone's cards, leaving out those in `taken`, are worth exactly `total`.

    `weights` pairs a card with its worth, which is above 0. `taken` is the address of a zone that
    holds no more of any card than `zone` does. All the cards together are worth `most`.
    """

    zone: "Expression"
    taken: int | None
    weights: tuple[tuple[int, int], ...]
    most: int
    total: "Expression"


@frozen
class Trial:
    """1 if the move that begins at `Program.probes[probe]` is finishable, for a seat by its index.

    It is tried as a candidate is (see `decisions`), with the arguments in the probe's slots, so the
    state stays as it was. Its faults are at the probe's site. The operands have no effects.
    """

    probe: int
    seat: "Expression"
    arguments: tuple["Expression", ...]


@frozen
class Search:
    """Like a `Fold`, over those members of the domain that a breadth-first search reaches.

    A queue begins with the items of `starts`. Each thing in it is put in the temp of `each` in
    turn, and is first folded. Then the items of `steps`, which may read that temp, join the queue.
    In both sequences an item is a thing, and is evaluated before `where`. If it has been in the
    queue, it is left out untested. The domain of `each` is a constant range with all that can be
    reached, and is not evaluated.
    """

    reduce: Reduce
    each: Each
    starts: Each
    steps: Each

    @property
    def is_local(self) -> bool:
        """Whether it has one start and stops at its first item, and so often ends at once."""
        starts = self.starts.domain
        return (
            self.reduce is Reduce.FIRST and isinstance(starts, Range) and starts.low == starts.high
        )


@frozen
class Shortest:
    """The least length of a way along some arcs from `start` to `end`, or -1 if there is none.

    Vertices count from 0, and `arcs` is sorted. `lengths` has an item for each arc, which is -1
    if that is closed. Twice their sum fits in 32 bits.
    """

    vertices: int
    arcs: tuple[tuple[int, int], ...]
    lengths: Each
    start: "Expression"
    end: "Expression"


@frozen
class LongestTrail:
    """What `graphs.longest_trail` gives for some edges, with `lengths` as in `Shortest`.

    There is an edge or more, and none is a loop. Each node of the search spends a unit of work,
    and another for every four of the vertices and open edges together.
    """

    vertices: int
    edges: tuple[tuple[int, int], ...]
    lengths: Each
    site: Site


Expression = (
    Const
    | Temp
    | Load
    | Lookup
    | Binary
    | Not
    | Cond
    | Let
    | Bounded
    | Fault
    | Spend
    | Fold
    | CanMake
    | Trial
    | Search
    | Shortest
    | LongestTrail
)

FALSE = Const(0)
TRUE = Const(1)

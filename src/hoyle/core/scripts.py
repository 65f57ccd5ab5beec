"""A rule file's examples, lowered to the core."""

from attrs import frozen

from hoyle.core.expressions import Expression
from hoyle.core.program import Program
from hoyle.core.visibility import Sort
from hoyle.source import Span


@frozen
class Arrange:
    """Run a block that sets up a position."""

    block: int
    span: Span


@frozen
class Claim:
    """A seat `plays`, `can`, `can only` or `cannot` make moves, given as text; or it `resigns`."""

    seat: str
    verb: str
    moves: tuple[str, ...]
    because: str | None
    span: Span


@frozen
class Outcome:
    """The next chance falls as this card, thing or number."""

    text: str
    span: Span


@frozen
class Holds:
    """A test that must not be 0. If it compares two values, `found` is the first."""

    test: Expression
    span: Span
    found: tuple[Sort, Expression] | None = None


@frozen
class Sees:
    """A seat `can see` or `cannot see` a zone, a variable or a card."""

    seat: str
    expected: bool
    name: str
    audience: Expression | None
    """Who sees the zone or the variable. A card is looked for in all that the seat is given."""
    span: Span


Line = Arrange | Claim | Outcome | Holds | Sees


@frozen
class Script:
    """An example. Chance that is due before a `Claim` or `Holds` falls from a fixed seed.

    If the first line is an `Arrange`, the set-up is first played at random, until the first turn
    is about to start. A game without turns is played only until a seat is first asked.
    """

    name: str
    program: Program
    lines: tuple[Line, ...]
    span: Span

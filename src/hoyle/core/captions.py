"""What a player is told of a position: questions, the labels of moves, and figures.

None of it is run in play. A view reads its values off the state, with `Engine.read`.
"""

from attrs import Factory, frozen

from hoyle.core.expressions import FALSE, Const, Expression
from hoyle.core.texts import SILENCE, Sentence
from hoyle.core.things import ThingSort
from hoyle.core.visibility import Sort

UNLIMITED = Const(-1)
"""Stands for a count or a sum that a choice does not ask for."""


@frozen
class Caption:
    """A sentence, and the values that are set into it."""

    sentence: Sentence
    values: tuple[tuple[Sort, Expression], ...]

    @property
    def codes(self) -> tuple[Expression, ...]:
        return tuple(code for _, code in self.values)


@frozen
class Question:
    """What there is to say of a decision, to the seat that owes it."""

    caption: Caption = Factory(lambda: Caption(SILENCE, ()))
    worded: bool = False
    """Whether the caption is the author's own, which needs no word on who asks and why."""
    action: Expression = FALSE
    """The action that is under way, as an index into `Program.actions`."""
    asker: Expression = FALSE
    """The seat, as a thing, whose turn or action has led here; or 0."""
    zone: Expression = FALSE
    """The address of the zone that is chosen from, or 0."""
    least: Expression = UNLIMITED
    most: Expression = UNLIMITED
    needed: Expression = UNLIMITED
    """What the cards must add up to."""
    left: Expression = UNLIMITED
    """How much of that is still to be made up."""
    column: str = ""
    """The column by which they add up."""

    @property
    def codes(self) -> tuple[Expression, ...]:
        """The seven facts in their order, and then the caption's values."""
        facts = self.action, self.asker, self.zone, self.least, self.most, self.needed, self.left
        return facts + self.caption.codes


@frozen
class Figure:
    """A value that is shown under a dotted name, for one seat, piece or place, or for the game."""

    name: str
    base: str
    subject: int
    """A thing, or 0."""
    about: ThingSort | None
    """What the subject is taken as, since one name can be both a seat and a place."""
    audience: Expression
    sort: Sort
    value: Expression
    caption: Caption

    @property
    def codes(self) -> tuple[Expression, ...]:
        return self.audience, self.value, *self.caption.codes

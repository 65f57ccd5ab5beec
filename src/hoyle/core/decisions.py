"""What seats and chance are asked, and which answers are legal.

The *candidates* of a decision come from its options in order, each running its clauses like nested
loops. To *make* one, clear the seat's `ASKED` slot, store each argument in its pick's slot, and run
the option's block.

A candidate is *finishable* if its block is not risky. If it is risky, spend `Program.trial_work`,
and make the move on a copy of the state whose `AHEAD` slot is one higher. It is finishable as
soon as the copy reaches a block that is not risky or asks another seat, and not if it reaches
`Refuse`. If it asks the same seat, the move is finishable if any candidate of that decision is,
tried in order. An `AHEAD` above `Limits.look_ahead` is a fault. Both faults are at the first
decision's `site`.

The *legal moves* are the finishable candidates that are not fallbacks, or if there are none, the
finishable fallbacks. A seat that is asked and has none is a fault, as are more candidates than
`Limits.moves`. Work counts from 0 when a seat's moves are listed, and again when a move is made;
chance that the engine plays is part of the move before it.

A *playout* is the same in every engine. Chance takes member `below(size)` of its domain. Otherwise
the lowest seat that is asked takes candidate `below(count)` of those that are not fallbacks; if
that is not finishable, the last candidate takes its place in the list and the seat draws again; if
the list runs out, the fallbacks are tried likewise. So each legal move has equal odds, and few need
looking ahead. A decision past `Limits.game_length` is a fault at its `site`.
"""

from functools import cached_property

from attrs import Factory, frozen

from hoyle.core.captions import Caption, Question
from hoyle.core.expressions import Domain, Each, Expression, Site
from hoyle.core.texts import Text
from hoyle.core.visibility import Refusal, Sort


@frozen
class Pick:
    """An argument: each item of a sequence in turn, in the temp. No item comes twice."""

    name: str
    temp: int
    each: Each
    slot: int
    sort: Sort
    values: range | tuple[int, ...]
    """Every item that the sequence could ever give."""
    refusal: Refusal
    """For a value outside the sequence, which the temp holds."""
    zone: str | None = None
    """If the items are positions of cards, the name of their zone, without any index."""


@frozen
class Bind:
    """Names a value for the clauses after it."""

    temp: int
    value: Expression


@frozen
class Guard:
    """Lets a candidate through only if the test is not 0."""

    test: Expression
    refusal: Refusal


Clause = Pick | Bind | Guard


@frozen
class Option:
    """One action that a decision offers."""

    action: str
    text: Text
    clauses: tuple[Clause, ...]
    fallback: bool
    block: int
    label: Caption | None = None
    """The words for one of its moves. It reads the arguments in the temps of the picks."""

    @cached_property
    def picks(self) -> tuple[Pick, ...]:
        """The clauses that give its arguments, in order."""
        return tuple(clause for clause in self.clauses if isinstance(clause, Pick))


Candidate = tuple[int, ...]
"""A move: the index of its option in the decision, and then a value for each of the picks."""


@frozen
class Decision:
    """A point at which a seat must choose."""

    options: tuple[Option, ...]
    refusal: Refusal
    """For a move that leads here and finds nothing to choose. It reads no temp."""
    site: Site
    pile: int | None
    """When several cards are being chosen, the address of a zone of those chosen so far."""
    question: Question = Factory(Question)
    forfeit: int | None = None
    """Within `everyone at once`, the block that ends the seat's own part of it."""
    in_turn: bool = False
    """Whether it is asked within `take turns`."""


@frozen
class Probe:
    """A copy of an action's steps, which only a `Trial` runs."""

    block: int | None
    """`None` if no move of it can meet a dead end."""
    slots: tuple[int, ...]
    site: Site


@frozen
class Chance:
    """A draw or a roll. Each member of the domain, which is never empty, has equal odds.

    To make it fall, clear the `CHANCE` slot, store the outcome in `slot`, and run the block.
    """

    action: str
    """`deal` or `roll`."""
    domain: Domain
    sort: Sort
    values: range | tuple[int, ...]
    slot: int
    block: int
    site: Site

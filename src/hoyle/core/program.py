"""A ruleset lowered to the core, for one seating and one choice of settings."""

from collections.abc import Mapping
from enum import IntEnum

from attrs import Factory, frozen

from hoyle.core.captions import Figure
from hoyle.core.decisions import Chance, Decision, Probe
from hoyle.core.expressions import Expression
from hoyle.core.refereeing import Refereeing
from hoyle.core.statements import Block
from hoyle.core.things import Board, Thing
from hoyle.core.visibility import EventType, Variable, Zone
from hoyle.limits import LARGEST, SMALLEST, Limits
from hoyle.source import Span

OVER = 0
"""The slot that is 1 once the game has ended. No seat is asked anything then."""
WINNERS = 1
"""The slot with a bit for each seat that has won."""
AHEAD = 2
"""The slot that counts the moves made in looking ahead. It is 0 in a real game."""
CHANCE = 3
"""The slot that says which chance is due, plus 1. Chance falls before any seat may move."""
ASKED = 4
"""The first of a slot for each seat, which says what decision the seat owes, plus 1."""


class Result(IntEnum):
    """How a game ended, as the slot `Program.result` holds it. The slot is 0 until then."""

    WON = 1
    """By the seats in `WINNERS`, which is 0 for every other result."""
    DRAWN = 2
    LOST = 3
    """A `lose` took out every seat."""
    SCORED = 4
    """It ended on points, with no other side to beat."""


@frozen
class Invariant:
    """A test that is not 0 whenever a seat is to move or the game is over."""

    name: str
    test: Expression
    span: Span


@frozen(eq=False)
class Program:
    """All that an engine needs. A new game is a copy of `initial`, run from block 0."""

    title: str
    things: tuple[Thing, ...]
    seats: tuple[int, ...]
    """The things that are seats, in order of play."""
    cards: int
    """Things 1 to `cards` are the cards, so a zone takes `cards + 1` slots."""
    card_tables: Mapping[str, tuple[int, ...]]
    teams: tuple[int, ...]
    """For each seat, the bits of the seats on its team. Where teams are dealt, only its own."""
    board: Board
    zones: tuple[Zone, ...]
    variables: tuple[Variable, ...]
    initial: tuple[int, ...]
    frames: int
    """The slots from here on hold the frames of the flow and its routines, and their stacks."""
    temps: int
    """Every temp's index is below this."""
    blocks: tuple[Block, ...]
    decisions: tuple[Decision, ...]
    chances: tuple[Chance, ...]
    events: tuple[EventType, ...]
    scores: tuple[Expression, ...]
    """For each seat, its `score`, or else 1 if it has won and 0 if not."""
    estimates: tuple[Expression, ...] | None
    """For each seat, how well it stands, if the ruleset says."""
    invariants: tuple[Invariant, ...]
    limits: Limits
    score_range: tuple[int, int] = (SMALLEST, LARGEST)
    """No score is below the first or above the second."""
    result: int = OVER
    """The address of the slot that holds the `Result`."""
    turn: int = OVER
    """The address of the slot that counts the finished turns."""
    dealt_teams: tuple[Expression, ...] | None = None
    """If teams depend on the state, the bits of each seat's team now. They may be secret."""
    figures: tuple[Figure, ...] = ()
    actions: tuple[str, ...] = ("",)
    """The names of the actions that a question can be part of. The first stands for none."""
    probes: tuple[Probe, ...] = ()
    dice: tuple[int, ...] = ()
    """The addresses of the variables that are rolled."""

    referee: Refereeing = Factory(lambda: Refereeing(AHEAD, AHEAD, AHEAD, AHEAD, AHEAD))
    """By default no referee can step in, as those slots are always 0 where play halts."""

    @property
    def trial_work(self) -> int:
        """The work of trying one move ahead, which copies the state and runs a few steps."""
        return 12 + (len(self.initial) + self.temps) // 200

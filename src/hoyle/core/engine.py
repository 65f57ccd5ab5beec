"""The engine interface: all that a game, the lab or a bot asks of the interpreter or of wasm.

An engine keeps nothing of any game. It takes a state and gives a new one, so threads may share it,
and a game can pass from one engine to another between any two moves. Given the same arguments,
every engine gives the same answer, or raises the same `PlayFault`. Seats are given by their index.
"""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Protocol

from attrs import define, frozen

from hoyle.core.decisions import Candidate, Option
from hoyle.core.program import Program
from hoyle.core.visibility import EventKind, Refusal, Sort

State = Sequence[int]
"""The slots of `Program.initial`, as they stand in some game. Nobody changes one in place."""
Record = tuple[int, ...]
"""An `Emit` that ran: its event, its audience, a value for each field, and then its listing."""
Outcome = tuple[int, int]
"""An index into `Program.chances`, and how that chance fell."""
Column = Sequence[int]

BY_CHANCE = -1
"""Chance's place among the indexes of seats. Its candidates are `(0, outcome)`."""
BY_REFEREE = -2
"""The referee's place among them. Its candidates are an `Entry` and its argument."""


Trace = Sequence[int]
"""Records laid end to end, each after its length. It is unpacked only if somebody reads it.

Each chance that the engine played is among them as `(-1 - chance, outcome)`.
"""


def packed(records: Iterable[Record]) -> Trace:
    return array("i", [word for record in records for word in (len(record), *record)])


def _unpacked(trace: Trace) -> Iterator[Record]:
    words, at, end = tuple(trace), 0, len(trace)
    while at < end:
        yield words[at + 1 : (at := at + 1 + words[at])]


@define(eq=False, repr=False, weakref_slot=False)
class Traced:
    """Something with a trace. Such classes are not frozen only because that slows every move."""

    trace: Trace

    @property
    def log(self) -> list[Record]:
        """The events."""
        return [record for record in _unpacked(self.trace) if record[0] >= 0]

    @property
    def outcomes(self) -> list[Outcome]:
        """The chance that the engine played."""
        return [(-1 - record[0], record[1]) for record in _unpacked(self.trace) if record[0] < 0]


@define(eq=False, repr=False, weakref_slot=False)
class Transition(Traced):
    """What happened in a move, and where it has led."""

    state: State
    generator: int | None
    """The random generator's state afterwards, if the engine was given one."""
    work: int


Listing = tuple[Sequence[Candidate], int]
"""A seat's legal moves, and the work that it took to find them."""


@frozen
class Objection:
    """A refusal, with the values for its sentence. `lacking` is a pick with nothing to offer."""

    refusal: Refusal
    values: tuple[int, ...] = ()
    lacking: str | None = None


@frozen
class Tally:
    """The totals of some playouts."""

    games: int
    decisions: int
    """Moves made by seats, and not by chance."""
    wins: tuple[int, ...]
    """For each seat, by index, the games in which it was among the winners."""
    draws: int
    """Games that nobody won."""


@frozen
class Counts:
    """How often things happened in some playouts, all told."""

    events: Column
    """For each of `Program.events`."""
    actions: Mapping[str, int]
    """The moves made, by their action."""
    chosen: Column
    """For each of `Program.things`, how often it was an argument of a seat's move."""
    cards_moved: Column
    """For each card, by its index in `Program.things`, the copies that went from zone to zone."""


@frozen
class Results:
    """How each of some playouts ended. A column has an entry for each game."""

    over: Column
    """1, or 0 for a game that was cut short."""
    winners: Column
    """A bit for each seat that won."""
    decisions: Column
    scores: tuple[Column, ...]
    """A column for each seat."""
    estimates: tuple[Column, ...] | None
    """A column for each seat, if the ruleset makes estimates."""
    choices: Column | None
    """The legal moves of all a game's decisions together, if they were asked for."""
    counts: Counts | None


class Engine(Protocol):
    """Plays one program.

    Given a `generator`, which is the state of a `Generator`, an engine goes on to play chance for
    as long as it is due. Given `None`, it halts there and leaves that to the caller.
    """

    def start(self, generator: int | None) -> Transition:
        """Begins a game."""

    def legal(self, state: State, seat: int) -> Listing:
        """The legal moves of a seat that is asked. There are none only if the rules are faulty."""

    def outcomes(self, state: State) -> Sequence[int]:
        """How the chance that is due can fall. Each has equal odds, and one may come twice."""

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        """Makes a legal move of a seat or of chance, or a ruling."""

    def why_not(
        self, state: State, seat: int, option: int, wanted: Sequence[int | None]
    ) -> Objection | None:
        """Why no move of an option with the wanted arguments can be finished, if none can.

        `None` leaves an argument open. The move that gets furthest then speaks for all.
        """

    def scores(self, state: State) -> Sequence[int]:
        """Each seat's score."""

    def read(self, state: State, reading: int, arguments: Sequence[int] = ()) -> tuple[int, ...]:
        """The values of one of the program's `readings`. Work counts from 0."""

    def broken_invariant(self, state: State) -> int | None:
        """The index of the first invariant that does not hold. Later ones may rely on it."""

    def playouts(self, games: int, seed: int, start: State | None = None, first: int = 0) -> Tally:
        """Plays games `first` onward of a seed's run, from the beginning or from a state."""

    def results(
        self,
        games: int,
        seed: int,
        starts: Sequence[State] = (),
        first: int = 0,
        *,
        cap: int | None = None,
        counts: bool = False,
        choices: bool = False,
    ) -> Results:
        """Plays the same games as `playouts`, and tells how each one ended.

        The games begin from each of `starts` in turn, and are cut short after `cap` decisions.
        """


class Counting:
    """Adds up the `Counts` of games that are played in Python."""

    def __init__(self, program: Program) -> None:
        self._types = program.events
        self._events = [0] * len(program.events)
        self._actions = Counter({o.action: 0 for each in program.decisions for o in each.options})
        self._chosen = [0] * len(program.things)
        self._cards_moved = [0] * (program.cards + 1)

    def add_move(self, option: Option, candidate: Candidate) -> None:
        self._actions[option.action] += 1
        for pick, argument in zip(option.picks, candidate[1:], strict=True):
            if pick.sort is Sort.THING:
                self._chosen[argument] += 1

    def add_log(self, log: Iterable[Record]) -> None:
        for event, _, *values in log:
            self._events[event] += 1
            match self._types[event].kind, values:
                case EventKind.CARD, [_, _, card, *_]:
                    self._cards_moved[card] += 1
                case EventKind.CARDS, [_, _, _, *cards]:
                    for card in cards:
                        self._cards_moved[card] += 1

    def counts(self) -> Counts:
        return Counts(
            tuple(self._events), dict(self._actions), tuple(self._chosen), tuple(self._cards_moved)
        )

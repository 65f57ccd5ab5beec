"""Reads what a seat saw from the real game. No other part of a bundled bot touches that game."""

from collections.abc import Mapping, Sequence
from functools import partial
from operator import itemgetter
from typing import NamedTuple

from attrs import define

from hoyle.bots.base import Situation, real_game
from hoyle.bots.determinize.opening import Unknowns, flow_is_open
from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, Record, State
from hoyle.core.program import CHANCE, OVER
from hoyle.core.visibility import EVERYBODY, Zone
from hoyle.game import (
    Event,
    Game,
    Setup,
    Step,
    candidate_of,
    is_arranged,
    latest_step,
    setup_of,
    state_of,
    steps_to,
)
from hoyle.game.history import replayed
from hoyle.game.rulings import Ruling


def setup_for(situation: Situation) -> Setup:
    """The program and the engines of a situation's game, which hold nothing of that game."""
    return setup_of(real_game(situation))


class Seen(NamedTuple):
    """An event as the seat saw it, with the engine's numbers for what it names."""

    event: Event
    values: tuple[int | None, ...]
    """One for each field, which is `None` if it was kept secret, and then any listing."""
    fields: Mapping[str, int | None]
    """The same by name, without the listing."""


class Sight(NamedTuple):
    """What the seat saw of a state, besides the cards that events account for."""

    asked: tuple[str, ...]
    slots: tuple[int | None, ...]
    """Sizes of zones and values of variables, with `None` for any that is hidden for now."""
    cards: tuple[tuple[int, tuple[int, ...]], ...]
    """The address and the cards `in_sight` of each zone that the seat sees for now."""


@define
class Observation:
    """What the seat saw of a step: a seat's move, or else the set-up, with the chance after it."""

    events: list[Seen]
    sight: Sight
    moves: Sequence[Candidate] | None = None
    """The seat's legal moves afterwards, if it was asked for one then."""


class Observer:
    """Follows one game from one seat."""

    def __init__(self, situation: Situation) -> None:
        game = real_game(situation)
        self.setup = setup = setup_of(game)
        self.seat = setup.indexes[situation.seat]
        self.viewer = viewer = setup.views.eyes(situation.seat)
        """The seat's bit in an audience."""
        self.arranged = is_arranged(game)
        """Whether the game began at a position that play did not lead to."""
        self.seen = Memo[Record, Seen | None](partial(_seen, setup, viewer))
        """What the seat sees of a record, if anything."""
        self.steps: list[Observation] = []
        self.rulings: dict[int, Candidate] = {}
        """The steps that are no seat's move, such as a resignation."""

        zones, variables = setup.program.zones, setup.program.variables
        always = [zone.address for zone in zones]
        always += [variable.address for variable in variables if variable.audience & viewer]
        self._always = itemgetter(OVER, CHANCE, *always)
        self._variables = [
            (each.address, each.viewers)
            for each in variables
            if each.viewers is not None and not each.audience & viewer
        ]
        self._zones = [
            (each, each.viewers)
            for each in zones
            if each.viewers is not None and not each.audience & viewer
        ]

        self._step = steps_to(latest_step(game))[0]
        self._state = state_of(next(game.replay()))
        self.opening: State
        self.unknowns: Unknowns | None = None
        """What the seat does not know of the opening, if that was arranged."""
        self._is_provisional = False
        if self.arranged:
            self._open_arranged(game)
            self.unknowns = Unknowns(setup, self._state, self.seat)
            self.opening, log = self.unknowns.wiped, []
        else:
            # Until chance first falls, every game is alike, and so nothing is secret.
            start = setup.engines.interpreter.start(None)
            self.opening, log = start.state, self._step.log[len(start.log) :]
        self._note(log, begins_step=True)

    def _open_arranged(self, game: Game) -> None:
        """Starts where the flow first holds no secret, or failing that, afresh at each decision.

        A guess at a secret of the flow is too rough to play the later moves again from.
        """
        for earlier in game.replay():
            self._step, self._state = latest_step(earlier), state_of(earlier)
            if flow_is_open(self.setup, self._state, self.viewer):
                return
        self._is_provisional = True

    def follow(self, situation: Situation) -> bool:
        """Adds the steps since the last call, or gives false if the game does not continue them."""
        step, later = latest_step(real_game(situation)), list[Step]()
        while step.number > self._step.number and step.before:
            later.append(step)
            step = step.before
        if step is not self._step or (later and self._is_provisional):
            return False
        for self._step in reversed(later):
            assert self._step.move is not None
            engine = self.setup.engines.for_game(None)
            self._state = replayed(self.setup, engine, self._state, [self._step])
            if isinstance(move := self._step.move, Ruling):
                self._note(self._step.log, begins_step=True)
                self.rulings[len(self.steps) - 1] = candidate_of(move)
            else:
                self._note(self._step.log, self.setup.indexes[move.seat] != BY_CHANCE)
        self.steps[-1].moves = [candidate_of(move) for move in situation.moves] or None
        return True

    def sight(self, state: State) -> Sight:
        """What the seat sees of any state."""
        viewer, slots = self.viewer, self._always(state)
        if self._variables:
            slots += tuple(
                [state[at] if state[who] & viewer else None for at, who in self._variables]
            )
        zones = [zone for zone, who in self._zones if state[who] & viewer]
        cards = [(zone.address, self.in_sight(state, zone)) for zone in zones]
        return Sight(self.setup.to_move(state), slots, tuple(cards))

    def misses(self, zone: Zone) -> bool:
        """Whether a zone can hold a card that the seat does not see."""
        covered = zone.order is not None and zone.order.face_down is not None
        return covered or not zone.audience & self.viewer

    def in_sight(self, state: State, zone: Zone) -> tuple[int, ...]:
        """The cards that the seat sees in a zone. If it keeps a list, that has 0 for the others."""
        order, size = zone.order, state[zone.address]
        audience = zone.audience | (0 if zone.viewers is None else state[zone.viewers])
        if order is None:
            cards = range(1, self.setup.program.cards + 1) if audience & self.viewer else ()
            return tuple([card for card in cards for _ in range(state[zone.address + card])])
        seen = [
            state[order.cards + n]
            if (audience | order.top_audience * (n == size - 1)) & self.viewer
            and not (order.face_down and state[order.face_down + n])
            else 0
            for n in range(size)
        ]
        return tuple(seen if order.ordered or audience == EVERYBODY else sorted(seen))

    def _note(self, log: list[Record], begins_step: bool) -> None:
        events = [] if begins_step else self.steps.pop().events
        events += filter(None, map(self.seen.__getitem__, log))
        self.steps.append(Observation(events, self.sight(self._state)))


def _seen(setup: Setup, viewer: int, record: Record) -> Seen | None:
    if not (events := setup.views.events([record], viewer)):
        return None
    in_audience = record[1] & viewer
    pairs = zip(setup.program.events[record[0]].fields, record[2:], strict=False)
    values = [(f.name, value if in_audience or not f.secret else None) for f, value in pairs]
    return Seen(
        events[0], record[2:] if in_audience else tuple([v for _, v in values]), dict(values)
    )

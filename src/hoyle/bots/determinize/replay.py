"""Replays part of a seat's history, with a backtracking search for the choices it did not see."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from math import inf
from random import Random
from typing import Any, NamedTuple

from hoyle.bots.determinize.card_tracking import Plan
from hoyle.bots.determinize.observer import Observer
from hoyle.core.decisions import Candidate, Pick
from hoyle.core.engine import BY_CHANCE, Engine, Record, State
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.visibility import EventKind, Sort
from hoyle.errors import PlayFault
from hoyle.game import Event

_BACKTRACKS = 4
"""How often to go back and guess again, for each step."""


class _Guess(NamedTuple):
    """A move that may be the one which the seat saw in part."""

    candidate: Candidate
    entry: int | None
    """The entry of the plan that it accounts for."""
    doubtful: bool
    """Whether another move was as likely."""


class Replay:
    """One attempt, with one plan for the hidden cards. Its steps are those of `Belief`."""

    def __init__(
        self, observer: Observer, events: Sequence[Event], plan: Plan, random: Random, guided: bool
    ) -> None:
        """Unless it is `guided`, the plan is taken to say nothing of what the seats chose."""
        self._setup = observer.setup
        # A guess may be an illegal move in an impossible deal, which only the interpreter is sure
        # to survive.
        self._engine: Engine = observer.setup.engines.interpreter
        self._viewer = observer.viewer
        self._events = events
        self._plan = plan if guided else []
        self._cards = {transfer.event: card for transfer, card in plan}
        self._random = random
        self.effort = 0
        """The moves that it has tried."""

    def play(self, state: State, bounds: Sequence[int], asked: Sequence[str]) -> list[State] | None:
        """The state at each bound between steps, if the last can have those seats to move."""
        states: list[tuple[State, frozenset[int]]] = [(state, frozenset())]
        guesses: list[int] = []
        for _ in range(_BACKTRACKS * len(bounds)):
            while (step := len(states)) < len(bounds):
                played = self._step(*states[-1], bounds[step - 1], bounds[step])
                if played is None:
                    break
                states.append(played[:2])
                if played[2]:
                    guesses.append(step)
            else:
                if not asked or self._setup.to_move(states[-1][0]) == asked:
                    return [each for each, _ in states]
            if not guesses:
                break
            # The latest guess is the likeliest to be at fault, but any may be.
            while len(guesses) > 1 and self._random.random() < 0.4:
                guesses.pop()
            del states[guesses.pop() :]
        return None

    def _step(
        self, before: State, used: frozenset[int], start: int, end: int
    ) -> tuple[State, frozenset[int], bool] | None:
        """The state after a step, the plan's entries used so far, and whether it was a guess."""
        if start == end or self._events[start].kind != EventKind.MOVE:
            after = self._matched(before, [], start, end)
            return None if after is None else (after, used, False)
        move = self._events[start].data
        seat = self._setup.indexes[move["seat"]]
        if not before[ASKED + seat]:
            return None
        with suppress(PlayFault):
            for candidate, entry, doubtful in self._guesses(before, move, used, start, end):
                try:
                    played = self._engine.play(before, seat, candidate, None)
                except PlayFault:
                    continue
                if (after := self._matched(played.state, played.log, start, end)) is not None:
                    return after, used if entry is None else used | {entry}, doubtful
        return None

    def _matched(self, state: State, log: list[Record], at: int, end: int) -> State | None:
        """The state once chance has fallen as seen or planned, if the seat sees the same events."""
        self.effort += 1
        setup, events = self._setup, self._events
        while True:
            for event in setup.views.events(log, self._viewer):
                if at == end or (event is not events[at] and event != events[at]):
                    return None
                at += 1
            if not state[CHANCE] or at == end:
                return state if at == end and not state[CHANCE] else None
            outcome = self._cards.get(at)
            if outcome is None:
                chance, data = setup.program.chances[state[CHANCE] - 1], events[at].data
                outcome = setup.names.number(chance.sort, data.get("card", data.get("value")))
            try:
                if outcome is None or outcome not in self._engine.outcomes(state):
                    return None
                after = self._engine.play(state, BY_CHANCE, (0, outcome), None)
            except PlayFault:
                return None
            state, log = after.state, after.log

    def _guesses(
        self, state: State, move: dict[str, Any], used: frozenset[int], start: int, end: int
    ) -> Iterator[_Guess]:
        """What a move may have been, the likeliest first."""
        names, seat = self._setup.names, self._setup.indexes[move["seat"]]
        decision = self._setup.program.decisions[state[ASKED + seat] - 1]
        for index, option in enumerate(decision.options):
            if option.action != move["action"]:
                continue
            seen, unseen = [index], {}
            for place, pick in enumerate(option.picks, 1):
                seen.append(names.number(pick.sort, move["args"].get(pick.name)) or 0)
                if pick.name not in move["args"]:
                    unseen[place] = pick
            if not unseen:
                yield _Guess(tuple(seen), None, doubtful=False)
                continue
            leaving = self._leaving(seat, used, start)
            if leaving and len(unseen) == 1:
                ((place, pick),), (transfer, card) = unseen.items(), self._plan[leaving[0]]
                shown = transfer.seen and transfer.event < end
                if shown and pick.sort is Sort.THING and card in pick.values:
                    # The move was made, so it need not be legal with the cards guessed beside it.
                    yield _Guess((*seen[:place], card, *seen[place + 1 :]), leaving[0], False)
            found = [
                candidate
                for candidate in self._engine.legal(state, seat)[0]
                if candidate[0] == index
                if all(n in unseen or value == seen[n] for n, value in enumerate(candidate))
            ]
            yield from self._ranked(found, unseen, leaving)

    def _leaving(self, seat: int, used: frozenset[int], start: int) -> list[int]:
        """The plan's entries for cards that have yet to leave zones which another seat sees."""
        zones = self._setup.names.zones
        return [
            entry
            for entry, (transfer, _) in enumerate(self._plan)
            if transfer.event >= start and entry not in used and transfer.source in zones
            if zones[transfer.source].audience & (1 << seat | self._viewer) == 1 << seat
        ]

    def _ranked(
        self, found: list[Candidate], unseen: dict[int, Pick], leaving: list[int]
    ) -> list[_Guess]:
        """A card that is chosen unseen is most likely the next to leave, or else any."""
        self._random.shuffle(found)
        entries = {self._plan[entry][1]: entry for entry in reversed(leaving)}
        places = [place for place, pick in unseen.items() if pick.sort is Sort.THING]
        guesses = []
        for candidate in found:
            entry = min(
                [entries[c] for n in places if (c := candidate[n]) in entries], default=None
            )
            doubtful = len(found) > 1 and (entry is None or len(unseen) > 1)
            guesses.append(_Guess(candidate, entry, doubtful))
        return sorted(guesses, key=lambda guess: inf if guess.entry is None else guess.entry)

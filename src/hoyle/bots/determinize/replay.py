"""Replays part of a seat's history, with a backtracking search for the choices it did not see."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random
from typing import Any, NamedTuple

from hoyle.bots.determinize.card_tracking import Plan
from hoyle.bots.determinize.observer import Observer
from hoyle.core.decisions import Pick
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.visibility import Sort
from hoyle.errors import PlayFault
from hoyle.game import Event
from hoyle.interpreter import Candidate, Memory, Record, picks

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
        self._machine = observer.setup.machine
        self._audience = observer.audience
        self._events = events
        self._plan = plan if guided else []
        self._cards = {transfer.event: card for transfer, card in plan}
        self._random = random
        self.effort = 0
        """The moves that it has tried."""

    def play(self, m: Memory, bounds: Sequence[int], asked: Sequence[str]) -> list[Memory] | None:
        """The state at each bound between steps, if the last can have those seats to move."""
        states: list[tuple[Memory, frozenset[int]]] = [(m, frozenset())]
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
                    return [memory for memory, _ in states]
            if not guesses:
                break
            # The latest guess is the likeliest to be at fault, but any may be.
            while len(guesses) > 1 and self._random.random() < 0.4:
                guesses.pop()
            del states[guesses.pop() :]
        return None

    def _step(
        self, before: Memory, used: frozenset[int], start: int, end: int
    ) -> tuple[Memory, frozenset[int], bool] | None:
        """The memory after a step, the plan's entries used so far, and whether it was a guess."""
        if start == end or self._events[start].kind != "move":
            m = before.copy()
            return (m, used, False) if self._matches(m, [], start, end) else None
        move = self._events[start].data
        seat = self._setup.indexes[move["seat"]]
        if not before[ASKED + seat]:
            return None
        try:
            for candidate, entry, guess in self._guesses(before, move, used, start, end):
                m, log = before.copy(), list[Record]()
                try:
                    self._machine.make(m, seat, candidate, log)
                except PlayFault:
                    continue
                if self._matches(m, log, start, end):
                    return m, used if entry is None else used | {entry}, guess
        except PlayFault:
            pass
        return None

    def _matches(self, m: Memory, log: list[Record], at: int, end: int) -> bool:
        """Plays chance as it was seen or planned, and says if the seat sees the same events."""
        self.effort += 1
        machine, events = self._machine, self._events
        while True:
            for event in self._setup.sight.events(log, self._audience):
                if at == end or (event is not events[at] and event != events[at]):
                    return False
                at += 1
            if not m[CHANCE] or at == end:
                return at == end and not m[CHANCE]
            chance = machine.program.chances[m[CHANCE] - 1]
            outcome = self._cards.get(at)
            if outcome is None:
                data = events[at].data
                outcome = self._setup.names.number(chance.sort, data.get("card", data.get("value")))
            try:
                if outcome is None or outcome not in machine.outcomes(m):
                    return False
                machine.fall(m, outcome, log := [])
            except PlayFault:
                return False

    def _guesses(
        self, m: Memory, move: dict[str, Any], used: frozenset[int], start: int, end: int
    ) -> Iterator[_Guess]:
        """What a move may have been, the likeliest first."""
        names, seat = self._setup.names, self._setup.indexes[move["seat"]]
        for index, option in enumerate(self._machine.decision(m, seat).options):
            if option.action != move["action"]:
                continue
            seen, unseen = [index], {}
            for place, pick in enumerate(picks(option), 1):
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
                for candidate in self._machine.candidates(m, seat, option.fallback)
                if candidate[0] == index
                if all(n in unseen or value == seen[n] for n, value in enumerate(candidate))
            ]
            for answer in self._ranked(found, unseen, leaving):
                if self._machine.finishable(m, seat, answer.candidate):
                    yield answer

    def _leaving(self, seat: int, used: frozenset[int], start: int) -> list[int]:
        """The plan's entries for cards that have yet to leave zones which another seat sees."""
        zones = self._setup.names.zones
        return [
            entry
            for entry, (transfer, _) in enumerate(self._plan)
            if transfer.event >= start and entry not in used and transfer.source in zones
            if zones[transfer.source].audience & (1 << seat | self._audience) == 1 << seat
        ]

    def _ranked(
        self, found: list[Candidate], unseen: dict[int, Pick], leaving: list[int]
    ) -> list[_Guess]:
        """A card that is chosen unseen is most likely the next to leave, or else any."""
        self._random.shuffle(found)
        entries = {self._plan[entry][1]: entry for entry in reversed(leaving)}
        places = [place for place, pick in unseen.items() if pick.sort is Sort.THING]
        answers = []
        for candidate in found:
            entry = min(
                [entries[c] for n in places if (c := candidate[n]) in entries], default=None
            )
            guess = len(found) > 1 and (entry is None or len(unseen) > 1)
            answers.append(_Guess(candidate, entry, guess))
        return sorted(answers, key=lambda answer: inf if answer.entry is None else answer.entry)

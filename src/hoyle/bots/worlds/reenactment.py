"""Plays a stretch of a seat's history again, guessing each choice that the seat did not see."""

from collections.abc import Iterator, Sequence
from math import inf
from random import Random
from typing import Any, NamedTuple

from hoyle.bots.worlds.planning import Plan
from hoyle.bots.worlds.witness import Witness
from hoyle.core.decisions import Pick
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.visibility import Sort
from hoyle.errors import PlayFault
from hoyle.game import Event
from hoyle.interpreter import Candidate, Memory, Record, picks

_SECOND_GUESSES = 4
"""How often to go back and guess again, for each scene."""


class _Answer(NamedTuple):
    candidate: Candidate
    entry: int | None
    """The entry of the plan that it accounts for."""
    guess: bool
    """Whether another answer was as likely."""


class Reenactment:
    """One try, with one plan of the cards. A scene is a move and the events up to the next."""

    def __init__(
        self, witness: Witness, events: Sequence[Event], plan: Plan, random: Random, guided: bool
    ) -> None:
        """Unless it is `guided`, the plan is taken to say nothing of what the seats chose."""
        self._setup = witness.setup
        self._machine = witness.setup.machine
        self._eyes = witness.eyes
        self._events = events
        self._plan = plan if guided else []
        self._cards = {passage.event: card for passage, card in plan}
        self._random = random
        self.effort = 0
        """The moves that it has tried."""

    def play(self, m: Memory, cuts: Sequence[int], asked: Sequence[str]) -> list[Memory] | None:
        """The memory at each cut between scenes, if it can end with those seats asked."""
        trail: list[tuple[Memory, frozenset[int]]] = [(m, frozenset())]
        guesses: list[int] = []
        for _ in range(_SECOND_GUESSES * len(cuts)):
            while (scene := len(trail)) < len(cuts):
                played = self._scene(*trail[-1], cuts[scene - 1], cuts[scene])
                if played is None:
                    break
                trail.append(played[:2])
                if played[2]:
                    guesses.append(scene)
            else:
                if not asked or self._setup.to_move(trail[-1][0]) == asked:
                    return [memory for memory, _ in trail]
            if not guesses:
                break
            # The latest guess is the likeliest to be at fault, but any may be.
            while len(guesses) > 1 and self._random.random() < 0.4:
                guesses.pop()
            del trail[guesses.pop() :]
        return None

    def _scene(
        self, before: Memory, used: frozenset[int], start: int, end: int
    ) -> tuple[Memory, frozenset[int], bool] | None:
        """The memory after a scene, the plan's entries used so far, and whether it was a guess."""
        if start == end or self._events[start].kind != "move":
            m = before.copy()
            return (m, used, False) if self._follows(m, [], start, end) else None
        move = self._events[start].data
        seat = self._setup.indexes[move["seat"]]
        if not before[ASKED + seat]:
            return None
        try:
            for candidate, entry, guess in self._answers(before, move, used, start, end):
                m, log = before.copy(), list[Record]()
                try:
                    self._machine.make(m, seat, candidate, log)
                except PlayFault:
                    continue
                if self._follows(m, log, start, end):
                    return m, used if entry is None else used | {entry}, guess
        except PlayFault:
            pass
        return None

    def _follows(self, m: Memory, log: list[Record], at: int, end: int) -> bool:
        """Lets chance fall as it was seen or planned to, and says if all looks as it did."""
        self.effort += 1
        machine, events = self._machine, self._events
        while True:
            for event in self._setup.sight.events(log, self._eyes):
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

    def _answers(
        self, m: Memory, move: dict[str, Any], used: frozenset[int], start: int, end: int
    ) -> Iterator[_Answer]:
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
                yield _Answer(tuple(seen), None, guess=False)
                continue
            leaving = self._leaving(seat, used, start)
            if leaving and len(unseen) == 1:
                ((place, pick),), (passage, card) = unseen.items(), self._plan[leaving[0]]
                shown = passage.seen and passage.event < end
                if shown and pick.sort is Sort.THING and card in pick.values:
                    # The move was made, so it need not be legal with the cards guessed beside it.
                    yield _Answer((*seen[:place], card, *seen[place + 1 :]), leaving[0], False)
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
            for entry, (passage, _) in enumerate(self._plan)
            if passage.event >= start and entry not in used and passage.source in zones
            if zones[passage.source].audience & (1 << seat | self._eyes) == 1 << seat
        ]

    def _ranked(
        self, found: list[Candidate], unseen: dict[int, Pick], leaving: list[int]
    ) -> list[_Answer]:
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
            answers.append(_Answer(candidate, entry, guess))
        return sorted(answers, key=lambda answer: inf if answer.entry is None else answer.entry)

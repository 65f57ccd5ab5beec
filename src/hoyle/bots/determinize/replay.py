"""Plays one step of a seat's history with guesses for what it did not see, and compares the two."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, count, takewhile
from random import Random
from typing import NamedTuple

from hoyle.bots.determinize.card_paths import Visit
from hoyle.bots.determinize.card_tracking import STEP, CardTracker, Transfer
from hoyle.bots.determinize.observer import Observer, Seen, Sight
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, BY_REFEREE, Engine, Record, State
from hoyle.core.expressions import Const, Held
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.visibility import EventKind, Sort
from hoyle.errors import PlayFault

_MOVE = -1
"""The key of the guess at a step's move. That of an outcome is the count of those before it."""
_LOOKAHEAD = 40
"""The steps within which a card that is chosen unseen is expected to move."""
_LISTED_TO_A_UNIT = 16


class Guess(NamedTuple):
    """An outcome of chance or a move that the seat saw only in part."""

    choice: Candidate
    alternatives: Sequence[Candidate]
    planned: bool = False
    """Whether it follows from the cards' paths, and so changes with them."""


Guesses = dict[int, Guess]
"""Those of one step. Nobody changes them in place."""


class Position(NamedTuple):
    """Where a replay stands between two steps."""

    state: State
    chosen: frozenset[Visit] = frozenset()
    """The transfers to come whose cards have been chosen already."""
    played: Sequence[Candidate] | None = None
    """The move and the outcomes that led here from the position before, unless cards were moved."""


class Mismatch(NamedTuple):
    """How a step differs from what the seat saw."""

    matched: int
    """The events that agree."""
    values: Sequence[tuple[int, int]] = ()
    """Values that the replay has, each with the one that was seen in its place."""
    strayed: Visit | None = None
    """The transfer, if all that is amiss is that another card made it than the paths say."""


class Replay:
    """Plays steps on an engine, taking each copy of the tracker to be one of `cards`.

    In a `trial`, only what the seat saw must agree, and unseen cards may leave their paths.
    """

    def __init__(
        self,
        observer: Observer,
        tracker: CardTracker,
        engine: Engine,
        cards: Sequence[int],
        random: Random,
        trial: bool = False,
    ) -> None:
        self._trial = trial
        self._observer = observer
        self._program = observer.setup.program
        self._tracker = tracker
        self._engine = engine
        self._cards = cards
        self._random = random
        self.effort = 0
        """About how many moves it has tried."""

    def step(
        self, step: int, before: Position, old: Guesses
    ) -> tuple[Position | Mismatch, Guesses]:
        """Where a step leads or how it fails, and its guesses. It keeps old ones where it can."""
        self.effort += 1
        if not step or step in self._observer.rulings:
            guesses = dict(old)
            if not step:
                return self._opened(before.state, guesses)
            ruling = self._observer.rulings[step]
            after = self._made(step, before.state, BY_REFEREE, ruling, guesses)
            if isinstance(after, Mismatch):
                return after, guesses
            return Position(after.state, before.chosen), guesses
        best = Mismatch(0), old
        mover = self._observer.steps[step].events[0].values[0]
        assert mover is not None
        seat = self._program.seats.index(mover)
        for guess, transfer in self._moves(step, before, seat, old.get(_MOVE)):
            guesses = {**old, _MOVE: guess} if guess.alternatives else dict(old)
            after = self._made(step, before.state, seat, guess.choice, guesses)
            if not isinstance(after, Mismatch):
                chosen = chain(before.chosen, [transfer.arrival] if transfer else [])
                pending = frozenset([visit for visit in chosen if visit.time >= (step + 1) * STEP])
                return Position(after.state, pending, after.played), guesses
            self.effort += 1
            if after.matched > best[0].matched:
                best = after, guesses
        return best

    def _opened(self, state: State, guesses: Guesses) -> tuple[Position | Mismatch, Guesses]:
        """The first step. In an arranged game, each guess is under the address of its slot."""
        if unknowns := self._observer.unknowns:
            old = {address: guess.choice[0] for address, guess in guesses.items()}
            if (filled := unknowns.filled(state, old, self._random)) is None:
                return Mismatch(0), {}
            state, values = filled
            guesses = {
                address: Guess((value,), [(each,) for each in unknowns.values[address]])
                for address, value in values.items()
            }
        return self._settled(0, state, [], guesses, []), guesses

    def _moves(
        self, step: int, before: Position, seat: int, old: Guess | None
    ) -> Iterator[tuple[Guess, Transfer | None]]:
        """The legal moves that look like the step's, likeliest first, with any transfer of each."""
        state = before.state
        event, (_, *seen), _ = self._observer.steps[step].events[0]
        if not state[ASKED + seat]:
            return
        try:
            legal = self._engine.legal(state, seat)[0]
        except PlayFault:
            return
        self.effort += len(legal) // _LISTED_TO_A_UNIT
        options = self._program.decisions[state[ASKED + seat] - 1].options
        for index, option in enumerate(options):
            if option.action != event.rule or len(option.picks) != len(seen):
                continue
            found = [move for move in legal if move[0] == index]
            for place, value in enumerate(seen, 1):
                found = found if value is None else [each for each in found if each[place] == value]
            if None not in seen:
                yield from ((Guess(move, ()), None) for move in found)
                continue
            if old and not old.planned and old.choice in found:
                yield Guess(old.choice, found), None
            places = [
                place
                for place, pick in enumerate(option.picks, 1)
                if seen[place - 1] is None and pick.sort is Sort.THING
            ]
            left = list(found)
            # A card that is chosen unseen is most likely the next to leave the chooser's zones.
            for transfer in self._leaving(step, seat, before.chosen) if places else ():
                card = self._cards[transfer.arrival.copy]
                for move in [move for move in left if any(move[n] == card for n in places)]:
                    left.remove(move)
                    yield Guess(move, found, planned=True), transfer
            self._random.shuffle(left)
            yield from ((Guess(move, found), None) for move in left)

    def _leaving(self, step: int, seat: int, chosen: frozenset[Visit]) -> Iterator[Transfer]:
        zones = self._observer.setup.names.zones
        for transfers in self._tracker.transfers[step : step + _LOOKAHEAD]:
            for each in transfers:
                if zones[each.zone].audience >> seat & 1 and each.arrival not in chosen:
                    yield each

    def _made(
        self, step: int, state: State, seat: int, move: Candidate, guesses: Guesses
    ) -> Position | Mismatch:
        try:
            after = self._engine.play(state, seat, move, None)
        except PlayFault:
            return Mismatch(0)
        return self._settled(step, after.state, after.log, guesses, [move])

    def _settled(
        self, step: int, state: State, log: list[Record], guesses: Guesses, played: list[Candidate]
    ) -> Position | Mismatch:
        """The position once chance has fallen as seen or guessed, if the seat sees the same."""
        observer, engine = self._observer, self._engine
        observation, at = observer.steps[step], 0
        events = observation.events
        transfers = {each.event: each for each in self._tracker.transfers[step]}
        unmade = [each for each in transfers.values() if not (each.seen or self._trial)]
        try:
            for fallen in count():
                for index, record in enumerate(log):
                    if (seen := observer.seen[record]) is None:
                        continue
                    if at == len(events):
                        return Mismatch(at)
                    if seen is not events[at] and seen.event != events[at].event:
                        return Mismatch(at, self._differing(log[index:], events[at:]))
                    due = transfers.get(at) if seen.event.kind == EventKind.CARD else None
                    if due and (stray := self._strayed(due, record[4], unmade)):
                        return Mismatch(at, [(record[4], self._cards[stray.copy])], stray)
                    at += 1
                if not state[CHANCE]:
                    break
                upcoming = events[at] if at < len(events) else None
                outcome = self._outcome(state, upcoming, transfers.get(at), guesses, fallen)
                if outcome is None:
                    return Mismatch(at)
                played.append((0, outcome))
                after = engine.play(state, BY_CHANCE, played[-1], None)
                state, log = after.state, after.log
            if at < len(events):
                return Mismatch(at)
            if (sight := observer.sight(state)) != observation.sight:
                return Mismatch(at, _differences(_flat(sight), _flat(observation.sight)))
            moves = observation.moves
            if moves is not None and engine.legal(state, observer.seat)[0] != moves:
                return Mismatch(at)
        except PlayFault:
            return Mismatch(at)
        return Position(state, played=played)

    def _differing(self, log: list[Record], events: list[Seen]) -> list[tuple[int, int]]:
        """How events differ from those that were seen, while they are of the same kinds."""
        pairs = zip(filter(None, map(self._observer.seen.__getitem__, log)), events, strict=False)
        alike = takewhile(lambda pair: pair[0].event.kind == pair[1].event.kind, pairs)
        return [each for ours, seen in alike for each in _differences(ours.values, seen.values)]

    def _strayed(self, due: Transfer, card: int, unmade: list[Transfer]) -> Visit | None:
        """Strikes off a transfer that a card has made unseen, or gives the one that it should have.

        Cards that go the same way in one step may go in any order.
        """
        way = due.source, due.arrival.place
        alike = [] if due.seen else [t for t in unmade if (t.source, t.arrival.place) == way]
        for each in alike:
            if self._cards[each.arrival.copy] == card:
                unmade.remove(each)
                return None
        return alike[-1].arrival if alike else None

    def _outcome(
        self, state: State, upcoming: Seen | None, due: Transfer | None, guesses: Guesses, key: int
    ) -> int | None:
        """How the chance that is due must fall, or `None` if it cannot.

        It is guessed if the next event does not tell: that of a secret roll does not, and a card
        of a shuffled zone may be decided with no event at all.
        """
        setup, chance = self._observer.setup, self._program.chances[state[CHANCE] - 1]
        possible, outcome = setup.engines.interpreter.outcomes(state), None
        match chance.domain, upcoming:
            case _, Seen(event, values) if chance.action == "roll":
                outcome = values[0] if event.kind == EventKind.ROLL else None
            case Held(Const(pool)), _ if due and pool not in setup.names.zones:
                outcome = self._cards[due.arrival.copy] if due.source == due.zone else None
            case _ if due:
                outcome = self._cards[due.arrival.copy]
            case _, Seen(event, values, fields) if event.kind in (EventKind.CARD, EventKind.SHOW):
                outcome = fields.get("card", values[-1])
        if outcome is not None:
            return outcome if outcome in possible else None
        if key not in guesses or guesses[key].choice[0] not in possible:
            guesses[key] = Guess((self._random.choice(possible),), [(n,) for n in possible])
        return guesses[key].choice[0]


def _flat(sight: Sight) -> Iterator[int | None]:
    return chain(sight.slots, *(cards for _, cards in sight.cards))


def _differences(ours: Iterable[int | None], theirs: Iterable[int | None]) -> list[tuple[int, int]]:
    pairs = zip(ours, theirs, strict=False)
    return [
        (our, their)
        for our, their in pairs
        if our != their and our is not None and their is not None
    ]

"""Card tracking: keeps one history of the cards that agrees with what a seat has seen of them.

A card that was seen is a visit which allows only that card. A card that the rules are thought to
rule out, as `inference` finds, is a *ban*: a visit that allows the others. A ban may be mistaken,
so it is lifted if no history can be found with it.
"""

from collections import Counter
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hoyle.bots.determinize.card_paths import ANY_CARD, NOW, CardPaths, Visit
from hoyle.bots.determinize.observer import Observation, Observer, Seen
from hoyle.bots.determinize.positions import ELSEWHERE, Positions
from hoyle.core.engine import State
from hoyle.core.expressions import Expression
from hoyle.core.visibility import EVERYBODY, EventKind
from hoyle.errors import PlayFault
from hoyle.game import Setup

STEP = 2**20
"""The length of a step in the time of the paths. Step `n` begins at `n * STEP`."""

_MAX_BAR_TESTS = 5_000
_TRIES = 20


class Transfer(NamedTuple):
    """A card that went from a place to a place, in the event with this index in its step."""

    event: int
    zone: int
    """The zone that it left."""
    source: int
    arrival: Visit
    seen: bool


class CardTracker:
    """Follows the cards for an observer, a step at a time."""

    def __init__(self, observer: Observer, random: Random) -> None:
        program, state = observer.setup.program, observer.opening
        self._random = random
        self._width = program.cards + 1
        self._barred = _barred_cards(observer.setup)
        self._zones = {zone.address: zone for zone in program.zones if observer.misses(zone)}
        """Those whose cards the seat does not always see."""
        self.hidden = set(self._zones)
        """The places whose cards the seat does not know."""
        self.positions = Positions(self._zones.values(), program.cards)
        self.transfers: list[list[Transfer]] = []
        """For each step, those out of hidden zones."""
        self._bans: set[Visit] = set()
        self.gaps: set[int] = set()
        """The steps before which hidden cards change places with no event to move them."""
        self._shown: set[int] = set()
        self._time = -STEP

        held = [
            (card, zone.address)
            for card in range(1, self._width)
            for zone in program.zones
            for _ in range(state[zone.address + card])
        ]
        pooled = self.hidden if observer.arranged else set()
        places = [ELSEWHERE if zone in pooled else zone for _, zone in held]
        # Sorting leaves no trace of where the pooled cards really are.
        copies = sorted(zip([card for card, _ in held], places, strict=True))
        self.paths = CardPaths([c for c, _ in copies], [p for _, p in copies], self._time, random)
        for at, zone in self._zones.items():
            source = ELSEWHERE if pooled else at
            if zone.order and at in self.positions.rows:
                entries = state[zone.order.cards : zone.order.cards + state[at]]
                known = observer.in_sight(state, zone) if pooled else entries
                for entry, card in zip(entries, known, strict=True):
                    self._move(source, self.positions.put(at, decided=entry != 0), card or None)
            elif pooled:
                for _ in range(state[at]):
                    self._move(source, at, None)
        self.positions.end_step()

    def note(self, observation: Observation) -> None:
        """Extends the paths by the next step."""
        self._time = len(self.transfers) * STEP
        self.transfers.append([])
        for index, seen in enumerate(observation.events):
            self._note_event(index, seen)
        for zone, cards in observation.sight.cards:
            if zone in self.positions.rows:
                for place, card in zip(self.positions.rows[zone], cards, strict=True):
                    if card and place in self.hidden:
                        self._move(place, place, card)
            elif zone not in self._shown:
                self._show(zone, [card for card in cards if card])
        self._shown = {zone for zone, _ in observation.sight.cards}
        self.positions.end_step()

    def _note_event(self, index: int, seen: Seen) -> None:
        def move(zone: int, source: int, target: int, card: int | None) -> None:
            arrival = self._move(source, target, card)
            if zone in self._zones:
                self.transfers[-1].append(Transfer(index, zone, source, arrival, card is not None))

        positions, fields, position = self.positions, seen.fields, seen.fields.get("position")
        match seen.event.kind, seen.values:
            case EventKind.CARD, (int(source), int(target), card, *_):
                start = positions.take(source, fields.get("from_position"))
                move(source, start, positions.put(target, fields.get("to_position")), card)
            case EventKind.CARDS, (int(source), int(target), int(size), *listed):
                self._forget_order(source)
                for card in listed or [None] * size:
                    move(source, positions.take(source), positions.put(target, decided=False), card)
            case EventKind.SHOW | EventKind.FLIP, (int(zone), *_):
                cards = [card for card in (fields.get("card"), *seen.values[len(fields) :]) if card]
                if position and zone in positions.rows:
                    start = positions.take(zone, position)
                    move(zone, start, positions.put(zone, position), cards[0] if cards else None)
                elif zone in self._zones:
                    self._show(zone, cards)
            case EventKind.SHUFFLE, (int(zone), *_):
                self._forget_order(zone)

    def _forget_order(self, zone: int) -> None:
        for place in self.positions.forget(zone):
            self._move(place, zone, None)

    def laid_out(self, state: State, step: int, cards: Sequence[int]) -> State:
        """A state before a step, with its hidden zones as the paths have them for those cards."""
        slots, places = list(state), self.paths.places(step * STEP)
        for zone in self._zones:
            slots[zone + 1 : zone + self._width] = [0] * (self._width - 1)
        for card, place in zip(cards, places, strict=True):
            if place in self._zones:
                slots[place + card] += 1
        self.positions.write(slots, step, dict(zip(places, cards, strict=True)))
        return slots

    def ban(self, bans: list[Visit]) -> bool:
        """Adds bans, and says whether the paths had to be mended."""
        self._bans.update(map(self.paths.add, bans))
        if broken := [visit for visit in bans if not self.paths.holds(visit)]:
            self._mend(broken)
        return bool(broken)

    def shuffle(self, share: float) -> bool:
        """Deals a share of the hidden cards afresh, and says whether there was any to deal."""
        paths, random, places = self.paths, self._random, self.paths.places()
        copies = [copy for copy, place in enumerate(places) if place in self.hidden]
        sizes = Counter(places[copy] for copy in copies)
        if len(sizes) < 2:
            return False
        # What the largest place holds follows from the rest.
        largest = sizes.most_common(1)[0][0]
        slots = [n for n, copy in enumerate(copies) if places[copy] != largest]
        alone = [places[copy] in self.positions.zones for copy in copies]
        for n in [n for n in slots if random.random() < share]:
            # Hints may leave few cards for a position, and it must not stay the same for that.
            for _ in range(_TRIES if alone[n] else 1):
                if (m := int(random.random() * len(copies))) == n:
                    break
                if swap := paths.plan(copies[n], copies[m], NOW):
                    paths.swap(swap)
                    copies[n], copies[m] = copies[m], copies[n]
                    break
        return True

    def stir(self, step: int) -> None:
        """Makes some one swap of cards that were hidden round about a step."""
        paths, random = self.paths, self._random
        time = random.choice((step * STEP, (step + 1) * STEP - 1))
        copies = [copy for copy, place in enumerate(paths.places(time)) if place in self.hidden]
        for _ in range(2 * len(copies)):
            one, other = random.choice(copies), random.randrange(len(paths.cards))
            times = [time, *[visit.time for visit in paths.visits(one, 0, time)[-3:]]]
            swap = paths.plan(one, other, random.choice(times))
            if swap and paths.cards[one] != paths.cards[other]:
                paths.swap(swap)
                return

    def replace(self, visit: Visit, card: int) -> bool:
        """Gives a visit another card, changing as little of the past as may be, if it can.

        If what was seen later forbids that, the two cards may change places before the step.
        """
        paths = self.paths
        copies = [copy for copy, each in enumerate(paths.cards) if each == card]
        for time in (visit.time, visit.time // STEP * STEP)[: self._random.randint(1, 2)]:
            if swaps := [swap for copy in copies if (swap := paths.plan(visit.copy, copy, time))]:
                paths.swap(max(swaps, key=lambda swap: swap.start))
                return True
        return False

    def _move(self, source: int, target: int, card: int | None) -> Visit:
        """Moves one of the copies in a place. If the card was seen, it is made that card."""
        paths, self._time = self.paths, self._time + 2
        there = [copy for copy, place in enumerate(paths.places()) if place == source]
        allowed = ~self._barred.get(target, 0) if card is None else 1 << card
        fitting = [copy for copy in there if allowed >> paths.cards[copy] & 1]
        if card is None:
            if target in self.positions.zones and (source in self.hidden or source == ELSEWHERE):
                self.hidden.add(target)
            arrival = paths.add(Visit(self._time, target, self._random.choice(fitting or there)))
            if fitting and allowed != ANY_CARD:
                self.ban([Visit(self._time + 1, target, arrival.copy, allowed)])
            return arrival
        copy = self._random.choice(fitting) if fitting else self._swapped_in(there, card)
        if source in self.positions.zones:
            self.hidden.discard(source)
        arrival = paths.add(Visit(self._time, target, copy, allowed))
        if not self._mend([arrival]):
            self._force(arrival)
        return arrival

    def _force(self, arrival: Visit) -> None:
        """Fetches a card that was seen from wherever it is, when no history was found for it.

        It comes as early as it can, since the moves before it was seen may have needed it.
        """
        paths, now = self.paths, (len(self.transfers) - 1) * STEP
        places = paths.places(now)

        def still_since(copy: int) -> int:
            return max([visit.time for visit in paths.visits(copy, 0, now - 1)], default=-1)

        able = [copy for copy, card in enumerate(paths.cards) if arrival.allowed >> card & 1]
        able = [copy for copy in able if not any(v.seen for v in paths.visits(copy, now, NOW))]
        if able := [copy for copy in able if places[copy] in self.hidden]:
            pair = arrival.copy, min(able, key=still_since)
            step = max(map(still_since, pair)) // STEP + 1
            paths.force(*pair, step * STEP - 1)
            self.gaps.add(step)

    def _swapped_in(self, there: list[int], card: int) -> int:
        """A copy of a card, swapped for one of some copies. If that is not simple, one of those."""
        paths = self.paths
        wanted = [copy for copy, each in enumerate(paths.cards) if each == card]
        self._random.shuffle(there)
        self._random.shuffle(wanted)
        for one in there:
            for other in wanted:
                if swap := paths.plan(one, other, NOW):
                    paths.swap(swap)
                    return other
        return there[0]

    def _show(self, zone: int, cards: Sequence[int | None]) -> None:
        if any(place != zone for place in self.positions.rows.get(zone, ())):
            return
        # A rule may list one card more often than the zone holds it.
        shown = list((Counter(cards) & Counter(self.paths.cards)).elements())
        shown = shown[: self.paths.places().count(zone)]
        for card in shown:
            self._move(zone, ELSEWHERE, card)
        for _ in shown:
            self._move(ELSEWHERE, zone, None)

    def _mend(self, visits: list[Visit]) -> bool:
        while blamed := self.paths.repair(visits):
            if not (lifted := blamed & self._bans):
                return False
            self._bans -= lifted
            for ban in lifted:
                ban.allowed = ANY_CARD
        return True


@lru_cache(maxsize=16)
def _barred_cards(setup: Setup) -> dict[int, int]:
    """For each hidden zone, the cards that would break an invariant by being alone in it."""
    program, interpreter = setup.program, setup.engines.interpreter

    def holds(test: Expression, state: State) -> bool:
        try:
            return interpreter.evaluate(state, [test]) != [0]
        except PlayFault:
            return True

    def is_barred(zone: int, card: int) -> bool:
        state = list(program.initial)
        for address, change in ((source, -1), (zone, 1)):
            state[address] += change
            state[address + card] += change
        return not all(holds(test, state) for test in tests)

    tests = [rule.test for rule in program.invariants if holds(rule.test, program.initial)]
    hidden = [
        zone.address for zone in program.zones[1:] if zone.audience != EVERYBODY and not zone.order
    ]
    if not (tests and hidden) or len(hidden) * program.cards > _MAX_BAR_TESTS:
        return {}
    source = program.zones[0].address
    cards = [card for card in range(1, program.cards + 1) if program.initial[source + card]]
    return {zone: sum(1 << card for card in cards if is_barred(zone, card)) for zone in hidden}

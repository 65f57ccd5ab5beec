"""Card tracking: keeps one history of the cards that agrees with what a seat has seen of them.

A card that was seen is a visit which allows only that card. A card that the rules are thought to
rule out, as `inference` finds, is a *ban*: a visit that allows the others. A ban may be mistaken,
so it is lifted if no history can be found with it.
"""

from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hoyle.bots.determinize.card_paths import ANY_CARD, NOW, CardPaths, Visit
from hoyle.bots.determinize.observer import Observation, Observer
from hoyle.core.engine import State
from hoyle.core.expressions import Expression
from hoyle.core.visibility import EVERYBODY, EventKind
from hoyle.errors import PlayFault
from hoyle.game import Setup

STEP = 2**20
"""The length of a step in the time of the paths. Step `n` begins at `n * STEP`."""

_MAX_BAR_TESTS = 5_000
_SWEEPS = 2
_ELSEWHERE = -1
"""Where cards are while they are shown, and where those hidden in an arranged game come from."""


class Transfer(NamedTuple):
    """A card that went from a zone to a zone, in the event with this index in its step."""

    event: int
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
        self.hidden = {
            zone.address for zone in program.zones if not zone.audience & observer.viewer
        }
        """The zones whose cards the seat does not always see."""
        self.transfers: list[list[Transfer]] = []
        """For each step, those out of hidden zones."""
        self.bans: dict[Hashable, list[Visit]] = {}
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
        places = [_ELSEWHERE if zone in pooled else zone for _, zone in held]
        # Sorting leaves no trace of where the pooled cards really are.
        copies = sorted(zip([card for card, _ in held], places, strict=True))
        self.paths = CardPaths([c for c, _ in copies], [p for _, p in copies], self._time, random)
        for zone in sorted(pooled):
            for _ in range(state[zone]):
                self._move(_ELSEWHERE, zone, None)

    def note(self, observation: Observation) -> None:
        """Extends the paths by the next step."""
        self._time = len(self.transfers) * STEP
        self.transfers.append(transfers := [])
        for index, (event, values) in enumerate(observation.events):
            cards: Sequence[int | None] = ()
            match event.kind, values:
                case EventKind.CARD, (int(source), int(target), card):
                    cards = [card]
                case EventKind.CARDS, (int(source), int(target), int(size), *listed):
                    cards = listed or [None] * size
                case EventKind.SHOW, (int(zone), *listed) if zone in self.hidden:
                    self._show(zone, listed)
            for card in cards:
                arrival = self._move(source, target, card)
                if source in self.hidden:
                    transfers.append(Transfer(index, source, arrival, card is not None))
        for zone, cards in observation.sight.cards:
            if zone not in self._shown:
                self._show(zone, cards)
        self._shown = {zone for zone, _ in observation.sight.cards}

    def laid_out(self, state: State, step: int, cards: Sequence[int]) -> State:
        """A state before a step, with its hidden zones as the paths have them for those cards."""
        slots = list(state)
        for zone in self.hidden:
            slots[zone + 1 : zone + self._width] = [0] * (self._width - 1)
        for card, place in zip(cards, self.paths.places(step * STEP), strict=True):
            if place in self.hidden:
                slots[place + card] += 1
        return slots

    def ban(self, bans: Mapping[Hashable, list[Visit]]) -> bool:
        """Adds bans, each lot under its key, and says whether the paths had to be mended."""
        self.bans |= bans
        added = [self.paths.add(visit) for visits in bans.values() for visit in visits]
        if broken := [visit for visit in added if not self.paths.holds(visit)]:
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
        for n in slots * _SWEEPS:
            m = int(random.random() * len(copies))
            if random.random() < share and (swap := paths.plan(copies[n], copies[m], NOW)):
                paths.swap(swap)
                copies[n], copies[m] = copies[m], copies[n]
        return True

    def stir(self, step: int) -> None:
        """Makes some one swap of cards that were hidden after a step, or not long before it."""
        paths, random, time = self.paths, self._random, (step + 1) * STEP - 1
        copies = [copy for copy, place in enumerate(paths.places(time)) if place in self.hidden]
        for _ in range(2 * len(copies)):
            one, other = random.choice(copies), random.randrange(len(paths.cards))
            times = [time, *[visit.time for visit in paths.visits(one, 0, time)[-3:]]]
            swap = paths.plan(one, other, random.choice(times))
            if swap and paths.cards[one] != paths.cards[other]:
                paths.swap(swap)
                return

    def replace(self, visit: Visit, card: int) -> bool:
        """Gives a visit another card, changing as little of the past as may be, if it can."""
        paths = self.paths
        copies = [copy for copy, each in enumerate(paths.cards) if each == card]
        swaps = [swap for copy in copies if (swap := paths.plan(visit.copy, copy, visit.time))]
        if swaps:
            paths.swap(max(swaps, key=lambda swap: swap.start))
        return bool(swaps)

    def _move(self, source: int, target: int, card: int | None) -> Visit:
        """Moves one of the copies in a place. If the card was seen, it is made that card."""
        paths, self._time = self.paths, self._time + 2
        there = [copy for copy, place in enumerate(paths.places()) if place == source]
        allowed = ~self._barred.get(target, 0) if card is None else 1 << card
        fitting = [copy for copy in there if allowed >> paths.cards[copy] & 1]
        if card is None:
            arrival = paths.add(Visit(self._time, target, self._random.choice(fitting or there)))
            if fitting and allowed != ANY_CARD:
                self.ban({arrival: [Visit(self._time + 1, target, arrival.copy, allowed)]})
            return arrival
        copy = self._random.choice(fitting) if fitting else self._swapped_in(there, card)
        arrival = paths.add(Visit(self._time, target, copy, allowed))
        if not self._mend([arrival]):
            self._force(arrival)
        return arrival

    def _force(self, arrival: Visit) -> None:
        """Fetches a card that was seen from wherever it is, when no history was found for it."""
        paths, step = self.paths, len(self.transfers) - 1
        places = paths.places(step * STEP)

        def last_seen(copy: int) -> int:
            return max([v.time for v in paths.visits(copy, 0, NOW) if v.seen], default=0)

        able = [copy for copy, card in enumerate(paths.cards) if arrival.allowed >> card & 1]
        if able := [copy for copy in able if places[copy] in self.hidden]:
            paths.force(arrival.copy, min(able, key=last_seen), step * STEP - 1)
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
        # A rule may list one card more often than the zone holds it.
        shown = list((Counter(cards) & Counter(self.paths.cards)).elements())
        shown = shown[: self.paths.places().count(zone)]
        for card in shown:
            self._move(zone, _ELSEWHERE, card)
        for _ in shown:
            self._move(_ELSEWHERE, zone, None)

    def _mend(self, visits: list[Visit]) -> bool:
        while blamed := self.paths.repair(visits):
            lifted = [key for key, bans in self.bans.items() if not blamed.isdisjoint(bans)]
            if not lifted:
                return False
            for key in lifted:
                for ban in self.bans.pop(key):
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
    hidden = [zone.address for zone in program.zones[1:] if zone.audience != EVERYBODY]
    if not (tests and hidden) or len(hidden) * program.cards > _MAX_BAR_TESTS:
        return {}
    source = program.zones[0].address
    cards = [card for card in range(1, program.cards + 1) if program.initial[source + card]]
    return {zone: sum(1 << card for card in cards if is_barred(zone, card)) for zone in hidden}

"""Finds which hidden cards a step rules out, by playing it with other cards in their places.

A seat that does not follow suit, a hint and a wrong guess all say something of cards that stay
hidden. What is found becomes a ban, so that later deals respect it and need not be thrown away.
The trials may hold more copies of a card than there are, which only the interpreter can bear.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping
from math import inf
from random import Random

from hoyle.bots.determinize.card_paths import Visit
from hoyle.bots.determinize.card_tracking import STEP, CardTracker
from hoyle.bots.determinize.observer import Observer
from hoyle.bots.determinize.replay import Guesses, Mismatch, Position, Replay

_TRIES = 12
"""Random tries at cards with which a step passes, each time that it fails."""
_CLIMB = 40
"""Further tries, by hill climbing, for each card that has a position of its own."""
_ATTEMPTS = 4
"""How often a step is looked into without finding cards that pass."""

_Group = tuple[int, int | None]
"""Unseen cards that a step treats alike: their place before it, and any that it takes them to."""
_Fillers = dict[_Group, int]
"""For some groups, a card that takes the place of each of their own."""


class Inference:
    """Learns bans for a tracker."""

    def __init__(self, observer: Observer, tracker: CardTracker, random: Random) -> None:
        self._observer = observer
        self._tracker = tracker
        self._random = random
        self._kinds = sorted(set(tracker.paths.cards))
        self._passing: dict[int, _Fillers] = {}
        self._attempts = Counter[int]()
        self._tested: set[tuple[int, _Group]] = set()
        self.effort = 0
        """The trials so far."""
        self.latest = 0
        """The last step that has ruled a card out."""

    def learn(self, step: int, before: Position, guesses: Guesses) -> bool:
        """Bans cards because of which a step fails, and says whether it found any."""
        tracker = self._tracker
        groups, seen = self._groups(step)
        if self._attempts[step] == _ATTEMPTS or self._tested >= {(step, g) for g in groups}:
            return False

        def progress(fillers: _Fillers, *changes: tuple[int, int]) -> float:
            self.effort += 1
            cards = list(tracker.paths.cards)
            filled = [(copy, card) for group, card in fillers.items() for copy in groups[group]]
            for copy, card in (*filled, *changes):
                cards[copy] = card
            engine = self._observer.setup.engines.interpreter
            position = Position(tracker.laid_out(before.state, step, cards), before.chosen)
            replay = Replay(self._observer, tracker, engine, cards, self._random, trial=True)
            after = replay.step(step, position, guesses)[0]
            return after.matched if isinstance(after, Mismatch) else inf

        passing = self._passing.get(step, {})
        if passing.keys() != groups.keys() or progress(passing) < inf:
            if not (passing := self._find_fillers(list(groups), progress)):
                self._attempts[step] += 1
                return False
            self._passing[step] = passing
        needed = passing
        for group in groups:
            fewer = {other: card for other, card in needed.items() if other != group}
            needed = fewer if progress(fewer) == inf else needed
        found: list[Visit] = []
        for group in needed:
            if (step, group) not in self._tested:
                self._tested.add((step, group))
                copy = groups[group][0]
                banned = {card for card in self._kinds if progress(passing, (copy, card)) < inf}
                # A card may fail only beside the other fillers, as where two hands must tie.
                banned = {card for card in banned if progress(dict.fromkeys(groups, card)) < inf}
                # Where no two cards are equal, a card can fail just by lying in a row twice.
                for other, card in passing.items():
                    if card in banned and other[0] in tracker.positions.zones:
                        exchanged = {**passing, other: passing[group], group: card}
                        banned -= {card} if progress(exchanged) == inf else set()
                found += self._bans(step, group, groups[group], banned, seen)
        if found:
            self.latest = max(self.latest, step)
        return tracker.ban(found)

    def _find_fillers(
        self, groups: list[_Group], progress: Callable[[_Fillers], float]
    ) -> _Fillers:
        """Cards with which a step passes, or none. `progress` is infinite if it does."""
        random, best, most = self._random, _Fillers(), -1.0
        # A hand of equal cards soon passes a test such as holding no card of a suit.
        for _ in range(_TRIES):
            palette = random.choices(self._kinds, k=2)
            fillers = {group: random.choice(palette) for group in groups}
            if (reached := progress(fillers)) == inf:
                return fillers
            if reached > most:
                best, most = fillers, reached
        # A hint about several cards of a hand is met one card at a time.
        copies = [group for group in groups if group[0] in self._tracker.positions.zones]
        for _ in range(_CLIMB * len(copies)):
            fillers = {**best, random.choice(copies): random.choice(self._kinds)}
            if (reached := progress(fillers)) == inf:
                return fillers
            if reached >= most:
                best, most = fillers, reached
        return {}

    def _groups(self, step: int) -> tuple[dict[_Group, list[int]], dict[int, list[int]]]:
        """The copies that stay unseen through a step, and by place those that come to light."""
        paths, groups, seen = self._tracker.paths, defaultdict(list), defaultdict(list)
        for copy, place in enumerate(paths.places(step * STEP)):
            if place in self._tracker.hidden:
                visits = self._visits(step, copy)
                if any(visit.seen for visit in visits):
                    seen[place].append(copy)
                else:
                    groups[place, visits[-1].place if visits else None].append(copy)
        return groups, seen

    def _visits(self, step: int, copy: int) -> list[Visit]:
        return self._tracker.paths.visits(copy, step * STEP + 1, (step + 1) * STEP - 1)

    def _bans(
        self,
        step: int,
        group: _Group,
        copies: list[int],
        banned: set[int],
        seen: Mapping[int, list[int]],
    ) -> list[Visit]:
        """Visits that keep some cards out of a group, whichever copies come to be in it."""
        (place, target), cards = group, self._tracker.paths.cards
        if target is None:
            # In another history, a card that is seen to leave may be any of those that were there.
            leaving = seen.get(place, [])
            banned = banned - {cards[copy] for copy in leaving}
            stays = [(step * STEP, place, copy) for copy in (*copies, *leaving)]
        else:
            stays = [(self._visits(step, copy)[-1].time | 1, target, copy) for copy in copies]
        allowed = ~sum(1 << card for card in banned)
        return [Visit(*stay, allowed) for stay in stays] if banned else []

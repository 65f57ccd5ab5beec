"""Finds which hidden cards a step rules out, by playing it with other cards in their places.

A seat that does not follow suit, a hint and a wrong guess all say something of cards that stay
hidden. What is found becomes a ban, so that later deals respect it and need not be thrown away.
The trials may hold more copies of a card than there are, which only the interpreter can bear.
"""

from collections import defaultdict
from collections.abc import Hashable, Mapping
from random import Random

from hoyle.bots.determinize.card_paths import Visit
from hoyle.bots.determinize.card_tracking import STEP, CardTracker
from hoyle.bots.determinize.observer import Observer
from hoyle.bots.determinize.replay import Guesses, Mismatch, Position, Replay

_TRIES = 12
"""Tries at cards with which a step passes, each time that it fails."""

_Group = tuple[int, int | None]
"""Unseen cards that a step treats alike: their place before it, and any that it takes them to."""


class Inference:
    """Learns bans for a tracker."""

    def __init__(self, observer: Observer, tracker: CardTracker, random: Random) -> None:
        self._observer = observer
        self._tracker = tracker
        self._random = random
        self._kinds = sorted(set(tracker.paths.cards))
        self.effort = 0
        """The trials so far."""
        self.has_learnt = False
        """Whether any step has ruled a card out."""

    def learn(self, step: int, before: Position, guesses: Guesses) -> bool:
        """Bans cards because of which a step fails, and says whether it found any."""
        tracker, random = self._tracker, self._random
        groups, seen = self._groups(step)

        def passes(changes: Mapping[int, int]) -> bool:
            self.effort += 1
            cards = list(tracker.paths.cards)
            for copy, card in changes.items():
                cards[copy] = card
            engine = self._observer.setup.engines.interpreter
            position = Position(tracker.laid_out(before.state, step, cards), before.chosen)
            replay = Replay(self._observer, tracker, engine, cards, random)
            return not isinstance(replay.step(step, position, guesses)[0], Mismatch)

        def filled(fillers: Mapping[_Group, int]) -> dict[int, int]:
            return {copy: card for group, card in fillers.items() for copy in groups[group]}

        # A hand of equal cards soon passes a test such as holding no card of a suit.
        for _ in range(_TRIES if groups else 0):
            palette = random.choices(self._kinds, k=2)
            fillers = {group: random.choice(palette) for group in groups}
            if passes(filled(fillers)):
                break
        else:
            return False
        passing = filled(fillers)
        for group in groups:
            fewer = {other: card for other, card in fillers.items() if other != group}
            if passes(filled(fewer)):
                fillers = fewer
        found: dict[Hashable, list[Visit]] = {}
        for group in fillers:
            if (step, group) not in tracker.bans:
                copy = groups[group][0]
                banned = {card for card in self._kinds if not passes({**passing, copy: card})}
                found[step, group] = self._bans(step, group, groups[group], banned, seen)
        self.has_learnt |= any(found.values())
        return tracker.ban(found)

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

"""Card tracking: where each card may be, given the events that one seat has seen.

Each copy of a card is a bit. A zone that the seat cannot see is some *groups*, each of which says
that so many of the zone's cards come from a certain set of copies. Cards that were seen to go in
are a group whose set is no larger than itself. No set is ever too small, so the true deal is always
among those allowed.

`CardTracker.deal` samples where the cards are now, and `rewind` works back to how they got there.
"""

from collections.abc import Sequence
from functools import lru_cache, reduce
from operator import or_
from random import Random
from typing import NamedTuple

from attrs import define

from hoyle.core.engine import State
from hoyle.core.expressions import Expression
from hoyle.core.visibility import EVERYBODY, EventKind, Sort
from hoyle.errors import PlayFault
from hoyle.game import Event, Setup

Layout = dict[int, list[int]]
"""The copies in each hidden zone."""

_MAX_BAR_TESTS = 5_000
_ON_SHOW = -1
"""Where cards are while they are shown: they leave their zone, and are seen to go back in."""


class Transfer(NamedTuple):
    """A card went into or out of a hidden zone, in the event with this index."""

    event: int
    source: int
    target: int
    seen: bool
    copies: int
    """The copies that it may have been."""
    before: int
    """The copies that may have been in the target before it."""


class CardTracker:
    """Follows the cards from a starting state. If `pooled`, its hidden cards may be anywhere."""

    def __init__(self, setup: Setup, viewer: int, state: State, pooled: bool) -> None:
        program, self._names = setup.program, setup.names
        self._addresses = {zone.name: zone.address for zone in program.zones}
        self._barred = _barred_cards(setup)
        self.transfers: list[Transfer] = []
        self.cards: list[int] = []
        """The card that each copy is."""
        self._copies = [0] * (program.cards + 1)
        held = dict.fromkeys(self._addresses.values(), 0)
        for card in range(1, program.cards + 1):
            for zone in held:
                copies = (1 << state[zone + card]) - 1 << len(self.cards)
                self.cards += [card] * state[zone + card]
                self._copies[card] |= copies
                held[zone] |= copies
        hidden = [zone.address for zone in program.zones if not zone.audience & viewer]
        pool = sum(held[zone] for zone in hidden)
        self._in_sight = sum(held.values()) - pool
        self._groups = {
            zone: {pool if pooled else held[zone]: state[zone]} if state[zone] else {}
            for zone in hidden
        }

    @property
    def uncertain(self) -> bool:
        """Whether there is more than one way to deal."""
        return any(
            n < bits.bit_count() for groups in self._groups.values() for bits, n in groups.items()
        )

    def note(self, index: int, event: Event) -> None:
        """Updates the groups with the event that has this index in the seat's history."""
        if event.kind not in (EventKind.CARD, EventKind.CARDS, EventKind.SHOW):
            return
        data = event.data
        names = [data["card"]] if "card" in data else data.get("cards", ())
        cards = [self._names.number(Sort.THING, name) or 0 for name in names]
        if event.kind == EventKind.SHOW:
            if (zone := self._addresses.get(data["zone"])) in self._groups:
                self._show(index, zone, cards)
            return
        source, target = self._addresses[data["from"]], self._addresses[data["to"]]
        if source not in self._groups and target not in self._groups:
            return
        for card in cards:
            self._arrive(index, source, target, True, self._take_seen(source, card))
        for _ in range(0 if cards else data.get("count", 1)):
            self._arrive(index, source, target, False, self._take_unseen(source))

    def deal(self, random: Random) -> Layout:
        """A layout at random. If it can be helped, no zone gets a card that is barred from it."""
        groups = [
            (zone, *group) for zone, groups in self._groups.items() for group in groups.items()
        ]
        bars = {z: sum([self._copies[c] for c in self._barred.get(z, ())]) for z in self._groups}
        hands = deal_groups([(bits & ~bars[zone], n) for zone, bits, n in groups], random)
        hands = hands or deal_groups([(bits, n) for _, bits, n in groups], random)
        assert hands is not None, "the true deal is always allowed"
        layout: Layout = {zone: [] for zone in self._groups}
        for (zone, _, _), hand in zip(groups, hands, strict=True):
            layout[zone] += hand
        return layout

    def laid_out(self, state: State, layout: Layout) -> State:
        """The state with the cards of a layout in its hidden zones."""
        slots, cards, width = list(state), self.cards, len(self._copies)
        for zone, copies in layout.items():
            counts = [0] * width
            for copy in copies:
                counts[cards[copy]] += 1
            counts[0] = len(copies)
            slots[zone : zone + width] = counts
        return slots

    def _show(self, index: int, zone: int, cards: list[int]) -> None:
        shown = []
        for card in cards:
            # A rule may list one card more often than the zone holds it.
            if self._copies[card] & reduce(or_, self._groups[zone], 0):
                shown.append(self._take_seen(zone, card))
                self.transfers.append(Transfer(index, zone, _ON_SHOW, True, shown[-1], 0))
        for copy in shown:
            self._arrive(index, _ON_SHOW, zone, True, copy)

    def _arrive(self, index: int, source: int, target: int, seen: bool, copies: int) -> None:
        groups = self._groups.get(target)
        before = reduce(or_, groups or (), 0)
        self.transfers.append(Transfer(index, source, target, seen, copies, before))
        if groups is None:
            self._in_sight |= copies
        elif seen:
            known = [bits for bits, n in groups.items() if n == bits.bit_count()]
            count = sum([groups.pop(bits) for bits in known])
            groups[reduce(or_, known, copies)] = count + 1
        else:
            groups[copies] = groups.get(copies, 0) + 1

    def _take_unseen(self, zone: int) -> int:
        """Takes a card that may be from any group, and gives the copies that it may be."""
        groups = self._groups[zone]
        anything, spared = reduce(or_, groups), len(groups) - 1
        for bits in list(groups):
            _add(groups, bits, -1)
        _add(groups, anything, spared)
        return anything

    def _take_seen(self, zone: int, card: int) -> int:
        """Takes a copy of a card out of a zone, and out of every set, and gives that copy."""
        groups = self._groups.get(zone)
        if groups is None:
            copies = self._copies[card] & self._in_sight
            self._in_sight ^= copies & -copies
            return copies & -copies
        able = [bits for bits in groups if bits & self._copies[card]]
        sure = [bits for bits in able if groups[bits] == bits.bit_count()]
        able = sure[:1] or sorted(able, key=int.bit_count)
        first, copies = able[0], reduce(or_, able) & self._copies[card]
        # It is taken from the narrowest group. Had it been in another, that has room for the rest.
        _add(groups, first, -1)
        for bits in able[1:]:
            _add(groups, bits, -1)
            _add(groups, bits | first, 1)
        # Likewise, had it been another copy, that now stands in wherever this one may have been.
        copy = 1 << min(set_bits(copies & first), key=self._group_count)
        for address, groups in self._groups.items():
            if any(bits & copy for bits in groups):
                self._groups[address] = rest = dict[int, int]()
                for bits, count in groups.items():
                    _add(rest, (bits | copies) ^ copy if bits & copy else bits, count)
        return copy

    def _group_count(self, copy: int) -> int:
        return sum([bits >> copy & 1 for groups in self._groups.values() for bits in groups])


@lru_cache(maxsize=16)
def _barred_cards(setup: Setup) -> dict[int, set[int]]:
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
    return {zone: {card for card in cards if is_barred(zone, card)} for zone in hidden}


def _add(groups: dict[int, int], bits: int, count: int) -> None:
    groups[bits] = groups.get(bits, 0) + count
    if not groups[bits]:
        del groups[bits]


Group = tuple[int, int]
"""Some unseen cards: the bits of the copies that they may be, and how many cards there are."""


@lru_cache(maxsize=256)
def set_bits(bits: int) -> tuple[int, ...]:
    """The numbers of the bits that are set."""
    return tuple([n for n, digit in enumerate(bin(bits)[:1:-1]) if digit == "1"])


def deal_groups(groups: Sequence[Group], random: Random) -> list[list[int]] | None:
    """Deals each group its number of copies at random from its own set, or gives `None`.

    It is a bipartite matching: a greedy deal, completed by augmenting paths.
    """
    hands: list[list[int]] = [[] for _ in groups]
    # Where the sets are nested, as they mostly are, this order gives every deal equal odds.
    order = sorted(
        range(len(groups)), key=lambda group: (groups[group][0].bit_count(), groups[group][1])
    )
    wanted_later, everything = {}, 0
    for group in reversed(order):
        wanted_later[group], everything = everything, everything | groups[group][0]
    left = set(set_bits(everything))
    for group in order:
        (allowed, size), later = groups[group], wanted_later[group]
        for bits in (allowed & ~later, allowed & later):
            offered = [copy for copy in set_bits(bits) if copy in left]
            room = size - len(hands[group])
            taken = offered if len(offered) <= room else random.sample(offered, room)
            hands[group] += taken
            left.difference_update(taken)
    spare = sorted(left)

    def augment(group: int, asked: set[int]) -> bool:
        """Gives a group one more copy: a spare one, or one that another group can replace."""
        for lender in (None, *random.sample(order, len(order))):
            copies = spare if lender is None else hands[lender]
            able = [copy for copy in copies if groups[group][0] >> copy & 1]
            if not able or lender in asked:
                continue
            if lender is not None:
                asked.add(lender)
                if not augment(lender, asked):
                    continue
            copies.remove(copy := random.choice(able))
            hands[group].append(copy)
            return True
        return False

    shortages = [group for group in order for _ in range(groups[group][1] - len(hands[group]))]
    return hands if all(augment(group, {group}) for group in shortages) else None


Plan = list[tuple[Transfer, int]]
"""Transfers in order, each with its card."""


@define(eq=False)
class _Token:
    """A card that is being traced backward. Until it is `seen`, its copy may be swapped."""

    copy: int
    seen: bool = False


def rewind(
    tracker: CardTracker, now: Layout, since: int, random: Random, loosely: bool
) -> tuple[Layout, Plan] | None:
    """Undoes the transfers from event `since` on, choosing a card for each that was unseen.

    Gives the layout before that event and the plan from there, or `None` if its choices clash.

    Done `loosely`, the unseen cards of a zone are all one card. No game could be dealt so, but
    it soon passes a test such as holding no card of a kind, which a large true hand seldom does.
    """
    if not loosely and not (tracker.transfers and tracker.transfers[-1].event >= since):
        return now, []
    zones = {zone: [_Token(copy) for copy in copies] for zone, copies in now.items()}
    steps, fillers = [], dict[_Token, int]()
    for tokens in filter(None, zones.values() if loosely else ()):
        fillers |= dict.fromkeys(tokens, random.randrange(len(tracker.cards)))
    for transfer in reversed(tracker.transfers):
        if transfer.event < since:
            break
        if transfer.target not in zones:
            token: _Token | None = _Token(transfer.copies.bit_length() - 1, seen=True)
        elif transfer.seen:
            token = _take_seen(tracker, zones, transfer, random, conserve=not loosely)
        else:
            token = _latest_arrival(zones[transfer.target], transfer, transfer.copies, random)
            zones[transfer.target].remove(token)
        if token is None:
            return None
        if transfer.source in zones:
            zones[transfer.source].append(token)
        steps.append((transfer, token))

    def copy_of(token: _Token) -> int:
        return token.copy if token.seen else fillers.get(token, token.copy)

    layout = {zone: [copy_of(token) for token in tokens] for zone, tokens in zones.items()}
    return layout, [
        (transfer, tracker.cards[copy_of(token)]) for transfer, token in reversed(steps)
    ]


def _latest_arrival(
    tokens: list[_Token], transfer: Transfer, copies: int, random: Random
) -> _Token:
    """One of the tokens, and if possible one of those copies that cannot have been there before."""
    able = [token for token in tokens if copies >> token.copy & 1] or tokens
    return random.choice([token for token in able if not transfer.before >> token.copy & 1] or able)


def _take_seen(
    tracker: CardTracker,
    zones: dict[int, list[_Token]],
    transfer: Transfer,
    random: Random,
    conserve: bool,
) -> _Token | None:
    """Undoes the arrival of a card that was seen, swapping it in from elsewhere if need be."""
    there, copy = zones[transfer.target], transfer.copies.bit_length() - 1

    def match(tokens: list[_Token]) -> _Token | None:
        alike = [token for token in tokens if tracker.cards[token.copy] == tracker.cards[copy]]
        return min(alike, key=lambda token: token.copy != copy, default=None)

    token = match(there)
    if token is None:
        free = [token for token in there if not token.seen]
        astray = match([token for tokens in zones.values() for token in tokens if not token.seen])
        if not free or (conserve and not astray):
            return None
        token = _latest_arrival(free, transfer, -1, random)
        if astray:
            astray.copy = token.copy
    there.remove(token)
    token.copy, token.seen = copy, True
    return token

"""The abstract state of the analysis of leaks: what depends on a secret, and who has seen it."""

from collections.abc import Callable, Iterable
from enum import Enum, auto
from typing import Any, NamedTuple

from attrs import Factory, define

from hoyle.analysis.seat_tables import SeatTable
from hoyle.source import Span

_MOST_PATHS = 24


class Origin(Enum):
    """What sort of thing a secret is."""

    ZONE = auto()
    FACE_DOWN = auto()
    """A card of a zone where some lie face down. This one may well lie face up."""
    VARIABLE = auto()
    ROLL = auto()
    CHOICE = auto()
    OPEN_ROLL = auto()
    """No secret. It is followed, as an open choice is, in case a hidden variable is set from it."""
    OPEN_CHOICE = auto()


class Channel(Enum):
    """A way in which something reaches a seat."""

    MOVES = auto()
    REFUSAL = auto()
    PROMPT = auto()
    LABEL = auto()
    FIGURE = auto()
    SENTENCE = auto()
    VARIABLE = auto()
    BOOKKEEPING = auto()
    EVENT = auto()
    """What an event names: a piece, a place, a zone, a seat or the result of a roll."""
    OCCURRENCE = auto()
    """Whether an event or a question happens at all."""
    NO_SECRET = auto()
    """A hidden variable is set from what everybody saw."""


Audience = frozenset[SeatTable]
"""The bits of some seats, as the union of tables."""


class Secret(NamedTuple):
    """One way in which a value depends on something hidden."""

    name: str
    origin: Origin
    seen: Audience
    """Who is sure to know it."""
    member: SeatTable | None = None
    """The address of the zone or variable that it was read from."""
    carriers: tuple[int, ...] = ()
    """The slots that it has passed through. To show any of them is to show it."""
    condition: Span | None = None
    """The test by which it came to decide what runs."""

    def carried_by(self, slot: int) -> "Secret":
        """Only the first carrier and the latest few are kept, so that paths stay few."""
        earlier = [n for n in self.carriers if n != slot]
        return self._replace(carriers=(*earlier[:1], *earlier[1:][-2:], slot))


Taint = frozenset[Secret]
CLEAN: Taint = frozenset()


class Sink(NamedTuple):
    """A place where some seats are told something."""

    channel: Channel
    span: Span
    viewers: SeatTable
    subject: str = ""
    """The variable that is set."""


class Shown(NamedTuple):
    """A zone or variable that some seats have been shown. With no `member`, all of its name."""

    name: str
    member: SeatTable | None
    audience: Audience

    def covers(self, secret: Secret) -> bool:
        return self.name == secret.name and self.member in (None, secret.member)


class Region(NamedTuple):
    """The blocks that a branch controls, by the calls that it is in and the block where it ends."""

    calls: tuple[int, ...]
    end: int | None


@define
class State:
    """What is known at one point of the flow."""

    slots: dict[int, Taint] = Factory(dict)
    """The flow's slots that every path here has written. Any other is dead."""
    tables: dict[int, SeatTable] = Factory(dict)
    """The values of some of them."""
    arrays: dict[int, Taint] = Factory(dict)
    """By their first slots."""
    control: dict[Region, Taint] = Factory(dict)
    """What has decided that play is here."""
    told: dict[Sink, Taint] = Factory(dict)
    """Leaks since the last decision. One whose secret is shown before the next is none."""
    shown: frozenset[Shown] = frozenset()
    mover: SeatTable | None = None
    """The bit of the seat whose move may still be refused."""

    def copy(self) -> "State":
        maps = self.arrays.copy(), self.control.copy(), self.told.copy()
        return State(self.slots.copy(), self.tables.copy(), *maps, self.shown, self.mover)

    def joined(self, other: "State") -> "State":
        """What holds whichever of the two paths play has taken."""
        slots = {
            n: mine if mine == theirs else union(mine, theirs)
            for n, mine in self.slots.items()
            if (theirs := other.slots.get(n)) is not None
        }
        tables = {n: table for n, table in self.tables.items() if other.tables.get(n) == table}
        mover = self.mover if self.mover == other.mover else None
        both = State(slots, tables, shown=self.shown & other.shown, mover=mover)
        for state in (self, other):
            for merged, taints in zip(both.maps()[1:], state.maps()[1:], strict=True):
                for key, taint in taints.items():
                    merged[key] = union(merged.get(key, CLEAN), taint)
        return both

    def change(self, change: Callable[[Secret], Secret | None]) -> None:
        """Replaces every secret, or drops it."""
        for taints in self.maps():
            for key, taint in taints.items():
                if taint:
                    taints[key] = frozenset(filter(None, map(change, taint)))

    def forget(self, slot: int) -> None:
        """Drops all that is said in terms of a slot, which is about to change."""

        def without(secret: Secret) -> Secret:
            if slot in secret.carriers:
                secret = secret._replace(carriers=tuple(n for n in secret.carriers if n != slot))
            if secret.member and secret.member.reads(slot):
                secret = secret._replace(member=None)
            if any(table.reads(slot) for table in secret.seen):
                seen = (t.common_bits() if t.reads(slot) else t for t in secret.seen)
                secret = secret._replace(seen=frozenset(seen))
            return secret

        self.change(without)
        self.tables = {n: t for n, t in self.tables.items() if n != slot and not t.reads(slot)}
        self.shown = frozenset(
            fact
            for fact in self.shown
            if not any(table and table.reads(slot) for table in (fact.member, *fact.audience))
        )

    def maps(self) -> list[dict[Any, Taint]]:
        return [self.slots, self.arrays, self.control, self.told]


def union(first: Taint, *others: Iterable[Secret]) -> Taint:
    """Where there are too many paths to follow, it is widened to the secrets alone."""
    taint = first.union(*others)
    if len(taint) > _MOST_PATHS:
        return frozenset(secret._replace(carriers=()) for secret in taint)
    return taint

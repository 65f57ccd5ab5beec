"""The checker's types, and the values that have them.

A type is the set of all that a value could be, which gives every table and loop its size.
"""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache

from attrs import evolve, frozen

from hoyle.analysis.folding import Bindings, both, cond, nonzero, table
from hoyle.core import things as core_things
from hoyle.core import visibility
from hoyle.core.expressions import TRUE, Const, Domain, Each, Expression, Load, Reduce
from hoyle.core.visibility import Sort


@frozen
class Numbers:
    """A whole number from `low` to `high`."""

    low: int
    high: int


@frozen
class Flag:
    """True or false."""


@frozen
class Things:
    """One of some named things. `none` is thing 0."""

    members: frozenset[int]

    @property
    def real(self) -> frozenset[int]:
        return self.members - {NONE}


Type = Numbers | Flag | Things

NONE = 0
FLAG = Flag()
_MOST_INTERNED = 4096
"""Constants are interned, as the same few are made for every cell of every table."""


def things(members: Iterable[int]) -> Things:
    return Things(frozenset(members))


def sort_of(type_: Type) -> Sort:
    match type_:
        case Numbers():
            return Sort.NUMBER
        case Flag():
            return Sort.FLAG
        case Things():
            return Sort.THING


def values_of(type_: Type) -> range | tuple[int, ...]:
    match type_:
        case Numbers(low, high):
            return range(low, high + 1)
        case Flag():
            return range(2)
        case Things(members):
            return tuple(sorted(members))


def holding(like: Type, values: Iterable[int]) -> Type:
    """The tightest type of the same sort that holds these values."""
    match like:
        case Numbers():
            numbers = list(values) or [0]
            return Numbers(min(numbers), max(numbers))
        case Flag():
            return FLAG
        case Things():
            return things(values)


def or_nothing(type_: Type) -> Type:
    """The type, with room for what stands for no value: `none`, `false` or 0."""
    match type_:
        case Numbers(low, high):
            return Numbers(min(low, 0), max(high, 0))
        case Flag():
            return FLAG
        case Things(members):
            return Things(members | {NONE})


def joined(a: Type, b: Type) -> Type | None:
    """The type that holds both, if they are of one sort."""
    match a, b:
        case Numbers(), Numbers():
            return Numbers(min(a.low, b.low), max(a.high, b.high))
        case Flag(), Flag():
            return FLAG
        case Things(), Things():
            return a if b.members <= a.members else Things(a.members | b.members)
    return None


Mapper = Callable[[Expression], Expression]


@frozen
class Reached:
    """The `where` of a group of places. Where their order is of no account, one search will do."""

    search: Callable[[Reduce, Each], Expression]
    includes: Mapper
    """Whether the search reaches one place."""
    rest: Mapper = lambda _: TRUE
    """The tests that have been added since."""

    def __call__(self, place: Expression) -> Expression:
        return both(self.includes(place), self.rest(place))


def _audience(
    address: Expression, options: Sequence[visibility.Zone | visibility.Variable]
) -> Expression:
    """The bits of those who now see whichever of some zones or variables is at the address."""
    fixed = table(address, {each.address: each.audience for each in options})
    viewers = table(address, {each.address: each.viewers or 0 for each in options})
    if options and all(each.viewers for each in options):
        return Load(viewers)
    return cond(nonzero(viewers), Load(viewers), fixed)


@frozen
class OffBoard:
    """How to read the zone of a place that may be `none`, where its `address` is a fault."""

    is_on: Expression
    address: Expression
    """The zone's if the place is on the board, and otherwise that of any of the options."""


@frozen
class Zone:
    """One of some zones; `address` says which."""

    address: Expression
    options: tuple[visibility.Zone, ...]
    owner: Expression | None = None
    """The seat that it was looked up by."""
    picked_from: "Zone | None" = None
    """For the pile of a choice, where its cards really are."""
    position: Expression | None = None
    """As a card's origin: where in the zone's list it lies, until any card moves."""
    label: Expression | None = None
    """As a card's origin: which of the equal copies in the zone's list it is."""
    off_board: OffBoard | None = None

    def readable(self) -> tuple[Expression, "Zone"]:
        """Whether there is such a zone, and a zone that can be read even if there is not."""
        if self.off_board is None:
            return TRUE, self
        return self.off_board.is_on, evolve(self, address=self.off_board.address, off_board=None)

    @property
    def audience(self) -> Expression:
        return _audience(self.address, self.options)

    @property
    def public(self) -> bool:
        return all(
            zone.audience == visibility.EVERYBODY and not (zone.order and zone.order.face_down)
            for zone in self.options
        )


@frozen
class Cell:
    """One of some variables; `address` says which."""

    address: Expression
    options: tuple[visibility.Variable, ...]
    locked: str = ""
    """Why a step cannot assign to it."""
    copy: Zone | None = None
    """For a variable of one copy, where that lies. `options` are then the columns."""
    holds: Type | None = None
    """What it can be given, if it may also be read off the board, where it has no value."""

    @property
    def audience(self) -> Expression:
        return _audience(self.address, self.options)


@frozen
class Scalar:
    """A number, a flag or a thing."""

    code: Expression
    type: Type
    origin: Zone | None = None
    """For a card, the zone that it was found in."""
    cell: Cell | None = None
    """The variable that it is read from."""

    @property
    def constant(self) -> int | None:
        return self.code.value if isinstance(self.code, Const) else None


@frozen
class Collection:
    """A sequence that is not yet a core `Each`: `where` and `item` make new code at each use."""

    domain: Domain
    type: Type
    most: int
    """The most members that the domain can have."""
    where: Mapper | None = None
    item: Mapper | None = None
    bindings: Bindings = ()
    """Temps that all of the above may read."""
    fixed: Sequence[int] | None = None
    """Its members, if they never change."""
    distinct: bool = True
    origin: Zone | None = None
    sorted: bool = False
    """Whether its order is worked out in play, so that to keep it is to copy it."""
    face_up: bool = False
    """Whether it is known to hold no card that lies face down."""
    is_searched: bool = False
    """Whether a search of the board finds its members, so that to keep it is to copy it."""


@frozen
class Axis:
    """One index of a family."""

    members: tuple[int, ...]
    type: Type


@frozen
class Family:
    """Things, zones or variables that are declared together, evenly spaced from `base`."""

    name: str
    axes: tuple[Axis, ...]
    """The indexes that are still to be given."""
    base: Expression
    bases: tuple[int, ...]
    """All that `base` could be. For things, `none` there stands for a run off the board."""
    spacing: int
    """How far apart neighbours on the last axis are."""
    member: "Callable[[Expression, tuple[int, ...]], Scalar | Zone]"
    """Makes the value from where it is, and where it could be."""
    of_things: bool = False


@frozen
class ErrorValue:
    """The value of a name whose rule has a mistake. It keeps that error from cascading."""


@frozen
class Setting:
    """A setting's value in force, the file's own value, and in words what it may be."""

    name: str
    value: core_things.Cell
    default: core_things.Cell
    choices: str
    text: str
    bounds: tuple[int, int] | None = None
    """The least and the most, if it may be any number between them."""


Value = Scalar | Collection | Zone | Family


@lru_cache(maxsize=_MOST_INTERNED)
def number(value: int) -> Scalar:
    return Scalar(Const(value), Numbers(value, value))


def flag(code: Expression) -> Scalar:
    return Scalar(code, FLAG)


@lru_cache(maxsize=_MOST_INTERNED)
def thing(index: int) -> Scalar:
    return Scalar(Const(index), things([index]))


def members_of(value: Scalar | Collection) -> frozenset[int]:
    """The things that the value could be or hold; nothing if it is of another sort."""
    return value.type.members if isinstance(value.type, Things) else frozenset()


def is_nothing(value: Value) -> bool:
    """Whether it can be no thing, as a step off a small board or a member of an empty ray."""
    return isinstance(value, Scalar) and isinstance(value.type, Things) and not value.type.real


def is_void(source: Collection) -> bool:
    """Whether it can have no member, so that it passes for a collection of any sort."""
    return source.fixed == () or (isinstance(source.type, Things) and not source.type.members)

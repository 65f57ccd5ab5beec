"""Reads the list that a zone keeps of its cards, and finds a copy in it.

Within one expression a copy is known by its position. Cards move under a name that lasts longer,
so that name finds its copy again: by the card, or where the game has equal cards, by a label.
"""

from collections.abc import Callable

from attrs import evolve, field, frozen

from hoyle.analysis.folding import add, binary, both, cond, equal, nonzero, table, within
from hoyle.analysis.walk import Node, nodes
from hoyle.check.environment import Environment
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Mapper, Numbers, Scalar, Zone, things
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Bounded,
    Const,
    Each,
    Expression,
    Fault,
    Fold,
    Held,
    Load,
    Op,
    Range,
    Reduce,
    Site,
    Temp,
)
from hoyle.core.visibility import EVERYBODY, Order
from hoyle.source import Span

UNDECIDED = "this reads a shuffled card that is still undecided; name it in a `let` step first"
UNSEEN = "this depends on a card that the chooser cannot see, so its legal moves would give it away"


@frozen
class Pile:
    """One of some zones whose lists are laid out alike. Positions count from 1.

    A column is named by its address in `order`. A collection whose `item` is a pile goes through
    positions, so each of its members knows where it lies.
    """

    env: Environment = field(eq=False)
    zone: Zone
    order: Order
    span: Span

    @property
    def size(self) -> Expression:
        return Load(self.zone.address)

    @property
    def name(self) -> str:
        return self.zone.options[0].parts.base

    @property
    def columns(self) -> list[int]:
        order = self.order
        every = (order.cards, order.labels, order.face_down, *(v.address for v in order.variables))
        return [column for column in every if column is not None]

    @property
    def may_be_undecided(self) -> bool:
        return any(option.address in self.env.shuffled for option in self.zone.options)

    @property
    def is_open(self) -> bool:
        """Whether everybody sees the cards that lie face up."""
        return all(option.audience == EVERYBODY for option in self.zone.options)

    @property
    def top_audience(self) -> Expression:
        return self.each(lambda order: order.top_audience)

    def each(self, entry: Callable[[Order], int]) -> Expression:
        """Something of the order of whichever zone this is."""
        entries = {zone.address: entry(zone.order) for zone in self.zone.options if zone.order}
        return table(self.zone.address, entries)

    def address(self, column: int, position: Expression) -> Expression:
        site = Site(self.span, f"this needs a card that lies in `{self.name}`, and there is none")
        before = self.each(lambda order: order.cards + column - self.order.cards - 1)
        if not isinstance(position, Const) or not 1 <= position.value <= self.order.capacity:
            position = Bounded(position, 1, self.order.capacity, site)
        return add(position, before)

    def read(self, column: int, position: Expression) -> Expression:
        return Load(self.address(column, position))

    def entry(self, position: Expression) -> Expression:
        """The card at a position, or 0 if it is undecided."""
        return self.read(self.order.cards, position)

    def __call__(self, position: Expression) -> Expression:
        """The card at a position."""
        entry = self.entry(position)
        if not self.may_be_undecided:
            return entry
        return cond(nonzero(entry), entry, Fault(Site(self.span, UNDECIDED)))

    def face_down(self, position: Expression) -> Expression:
        return FALSE if self.order.face_down is None else self.read(self.order.face_down, position)

    def audience(self, position: Expression) -> Expression:
        """Who sees the card at a position, if it lies face up."""
        if self.is_open:
            return Const(EVERYBODY)
        on_top = cond(equal(position, self.size), self.top_audience, FALSE)
        return binary(Op.BIT_OR, self.zone.audience, on_top)

    def copy_at(self, position: Expression) -> Scalar:
        """The card at a position, or `none` at position 0."""
        bindings, named = self.env.named(Scalar(position, Numbers(0, self.order.capacity)))
        code = within(bindings, cond(equal(named.code, 0), FALSE, self(named.code)))
        return Scalar(code, things((0, *self.env.copies)), evolve(self.zone, position=position))

    def between(self, low: Expression, high: Expression) -> Collection:
        copies = self.env.copies
        return Collection(
            Range(low, high),
            things(copies),
            self.order.capacity,
            item=self,
            distinct=self.order.labels is None,
            origin=self.zone,
        )

    def topmost(
        self, test: Callable[[Expression], Expression], size: Expression | None = None
    ) -> Expression:
        """The highest position that passes a test, or 0."""
        size, depth = size or self.size, self.env.temp()
        position = binary(Op.SUB, size, Temp(depth))
        every, bounds = Range(FALSE, add(size, -1)), (self.order.capacity, self.span)
        return Fold(Reduce.FIRST, Each(depth, every, test(position), position, *bounds))

    def find(self, card: Expression, label: Expression | None = None) -> Expression:
        """The position of the topmost copy of a card, or of the one with a label; or else 0."""
        bindings, named = self.env.named(Scalar(card, things(self.env.copies)))

        def is_it(position: Expression) -> Expression:
            same = equal(self.entry(position), named.code)
            if label is None or self.order.labels is None:
                return same
            return both(same, equal(self.read(self.order.labels, position), label))

        return within(bindings, cond(equal(named.code, 0), FALSE, self.topmost(is_it)))

    def position_of(self, card: Scalar) -> Expression:
        """Where a card from this pile lies now, or 0 if it has left."""
        assert card.origin
        return card.origin.position or self.find(card.code, card.origin.label)


def pile_of(env: Environment, zone: Zone | None) -> Pile | None:
    """The zone's list, if it keeps one."""
    if zone is None or not any(option.order for option in zone.options):
        return None
    first, *others = zone.options
    for other in others:
        if _layout(other.order) != _layout(first.order):
            names = f"`{first.parts.base}` or `{other.parts.base}`"
            message = f"this may be {names}, which do not keep their cards in the same way"
            raise Mistake(env.here, message, "write an `if` with a step for each")
    assert first.order
    return Pile(env, bare(zone), first.order, env.here)


def _layout(order: Order | None) -> object:
    return order and (order.ordered, order.face_down is None, [v.name for v in order.variables])


def in_order(env: Environment, source: Collection, deciding: bool = False) -> Collection:
    """Some cards of a zone, copy by copy from the bottom up, if the zone keeps a list.

    A shuffled zone's cards are left in no order, unless the caller is `deciding` them.
    """
    held = source.domain
    if not isinstance(held, Held) or source.item or not held.copies:
        return source
    pile = pile_of(env, source.origin)
    is_choice = isinstance(held.zone, Const) and held.zone.value not in env.zones
    if pile is None or is_choice or (pile.may_be_undecided and not deciding):
        return source
    whole = evolve(pile.between(TRUE, pile.size), type=source.type, bindings=source.bindings)
    if is_whole_zone(env, source):
        return whole

    def where(position: Expression) -> Expression:
        bindings, card = env.named(Scalar(pile(position), source.type))
        inside = both(binary(Op.LE, held.low, card.code), binary(Op.LE, card.code, held.high))
        return within(bindings, both(inside, source.where(card.code) if source.where else TRUE))

    return evolve(whole, where=where)


def is_whole_zone(env: Environment, source: Collection) -> bool:
    match source:
        case Collection(Held(_, 1, high, True), where=None, item=None):
            return high == len(env.copies)
    return False


@frozen
class Located:
    """The `item` of a collection that gives, with each card, its position or its label."""

    card: Mapper
    position: Mapper | None = None
    label: Mapper | None = None

    def __call__(self, member: Expression) -> Expression:
        return self.card(member)


def located(item: Mapper | None) -> Located | None:
    if isinstance(item, Pile):
        return Located(item, lambda position: position)
    return item if isinstance(item, Located) else None


def composed(item: Mapper | None, member: Mapper) -> Mapper:
    """An `item` for a new domain, from whose members `member` gives those of the old one."""

    def after(old: Mapper) -> Mapper:
        return lambda index: old(member(index))

    if (copy := located(item)) is None:
        return after(item) if item else member
    position, label = (part and after(part) for part in (copy.position, copy.label))
    return Located(after(copy.card), position, label)


def origin_of(source: Collection, find: Callable[[Mapper], Expression]) -> Zone | None:
    """Where one of a collection's cards lies. `find` applies a mapper to its member."""
    if not (source.origin and (copy := located(source.item))):
        return source.origin
    position, label = (part and find(part) for part in (copy.position, copy.label))
    return evolve(source.origin, position=position, label=label)


def member_of(source: Collection, member: Expression) -> Scalar:
    """The item for a member of the collection's domain."""
    code = source.item(member) if source.item else member
    return Scalar(code, source.type, origin_of(source, lambda part: part(member)))


def either_origin(test: Expression, a: Zone | None, b: Zone | None) -> Zone | None:
    """Where a card lies that is one of two, if both are from the same zone."""
    if a is None or b is None or bare(a) != bare(b):
        return None
    position = a.position and b.position and cond(test, a.position, b.position)
    return evolve(a, position=position, label=a.label and b.label and cond(test, a.label, b.label))


def bare(zone: Zone) -> Zone:
    """The zone itself, from a card's origin."""
    return evolve(zone, position=None, label=None) if zone.position or zone.label else zone


def may_be_unknown(code: Node, reasons: tuple[str, ...] = (UNDECIDED, UNSEEN)) -> bool:
    """Whether some code may read a card that is not there to be read."""
    return any(isinstance(node, Fault) and node.site.message in reasons for node in nodes(code))

"""The copies of the position that a game keeps if it can `undo last move`."""

from collections.abc import Callable, Mapping

from attrs import frozen

from hoyle.analysis.folding import add, slot
from hoyle.check.environment import Environment
from hoyle.check.flow.undecided import counting_up
from hoyle.core.expressions import TRUE, Const, Expression, Load
from hoyle.core.statements import Statement, Store
from hoyle.source import Span


@frozen
class Snapshot:
    """Where one copy of the position lies."""

    taken: int
    """The address of a flag that says whether it holds a position."""
    slots: Mapping[int, int]
    """The copy of each slot that is no part of a zone."""
    zones: range
    offset: int
    """How far the copy of `zones` lies from those slots."""

    def read(self, address: int) -> Expression:
        return slot(self.slots[address])

    def read_in_zone(self, address: Expression) -> Expression:
        return Load(add(address, self.offset))

    def filled_from(self, other: "Snapshot | None", cursor: int) -> list[Statement]:
        """The code that copies another snapshot, or else the position itself, to this one."""
        read: Callable[[int], Expression] = other.read if other else slot
        at = add(slot(cursor), self.zones.start - 1)
        copy = Store(add(at, self.offset), other.read_in_zone(at) if other else Load(at))
        return [
            *(Store(Const(copy), read(address)) for address, copy in self.slots.items()),
            *(counting_up(cursor, Const(len(self.zones)), copy) if self.zones else ()),
            Store(Const(self.taken), TRUE),
        ]


def allocate_snapshot(env: Environment, more: list[int], span: Span) -> Snapshot:
    """Room for the zones, the variables and some `more` slots."""
    zones, addresses = zone_slots(env), [*env.variables, *more]
    offset = env.allocate(len(zones), span) - zones.start
    slots = {address: env.allocate(1, span) for address in addresses if address != env.turn}
    return Snapshot(env.allocate(1, span), slots, zones, offset)


def zone_slots(env: Environment) -> range:
    """A run of slots that covers every zone and its list."""
    runs = [(address, len(env.copies) + 1) for address in env.zones]
    for order in filter(None, (zone.order for zone in env.zones.values())):
        columns = (
            order.cards,
            order.labels,
            order.face_down,
            *(v.address for v in order.variables),
        )
        runs += [(column, order.capacity) for column in columns if column is not None]
    return range(min(runs)[0], max(map(sum, runs))) if runs else range(0)

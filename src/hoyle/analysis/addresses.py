"""Which slots an operation may touch: a value-set analysis of computed addresses.

It is flow-insensitive: a temp, or a slot of the flow, may hold any value that is assigned to it
anywhere. A set that grows too large or too often is widened to "any value".
"""

from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property
from itertools import chain
from typing import assert_never

from hoyle.analysis.folding import offset
from hoyle.analysis.walk import Node, nodes, successors
from hoyle.core.decisions import Bind, Chance, Pick
from hoyle.core.expressions import (
    OPERATIONS,
    Binary,
    Bounded,
    CanMake,
    Cond,
    Const,
    Domain,
    Each,
    Expression,
    Fault,
    Fold,
    Held,
    Let,
    Listed,
    Load,
    LongestTrail,
    Lookup,
    Not,
    Op,
    Range,
    Reduce,
    Search,
    Shortest,
    Spend,
    Temp,
    Trial,
)
from hoyle.core.program import ASKED, Program
from hoyle.core.statements import Branch, Call, MoveAll, MoveCard, Store, Tick, While

_MOST_VALUES = 4096
_MOST_GROWTHS = 8
_ZERO = frozenset((0,))

_Values = frozenset[int] | None
"""All that an expression can be, or `None` for any value."""
_Name = Temp | Load
_Source = Expression | Domain | range | tuple[int, ...]


def slot_mask(first: int, count: int = 1) -> int:
    """A run of slots as a bit set, in which bit `n` stands for slot `n`."""
    return ((1 << count) - 1) << first


def slots_in(mask: int) -> Iterator[int]:
    """The slots of a bit set, ascending."""
    while mask:
        yield (lowest := mask & -mask).bit_length() - 1
        mask ^= lowest


class Addresses:
    """The slots that the code of one program may touch, as bit sets.

    Among the flow's slots, a computed address reaches only *arrays*: zones, and runs of slots that
    nothing writes at a fixed address, such as a stack. Touching part of an array touches all of it.
    """

    def __init__(self, program: Program, precise: bool = True) -> None:
        """Unless it is to be `precise`, which takes longer, a computed address can be anything."""
        self._precise = precise
        self._program = program
        self._declared = slot_mask(0, program.frames)
        self._unindexed = slot_mask(0, ASKED) | slot_mask(program.turn)
        self._in_zones = sum(self.zone(zone.address) for zone in program.zones)
        piles = (decision.pile for decision in program.decisions if decision.pile is not None)
        addresses = (*piles, *(zone.address for zone in program.zones))
        self._zones = dict.fromkeys(addresses, program.cards + 1)
        self.scalars = 0
        """The flow's slots that are in no array."""
        self._sources: dict[_Name, list[_Source]] = defaultdict(list)
        self._known: dict[_Name, _Values] = {}
        self._pending: dict[_Name, None] = {}
        self._readers: dict[_Name, set[_Name]] = defaultdict(set)
        self._reader: _Name | None = None
        self._growths: Counter[_Name] = Counter()
        counted = [*_counter_steps(program)]
        steps = {id(step): limit for step, limit in counted}
        self._counters = {step.address for step, _ in counted}
        for node in nodes(program):
            self._note(node, steps.get(id(node)))
        self._arrays = self._find_arrays()

    def reads(self, *roots: Node) -> int:
        """The slots that some code may read. Moving cards reads both zones."""
        width, mask = self._program.cards + 1, 0
        for node in nodes(*roots):
            match node:
                case Load(address):
                    mask |= self.at(address)
                case Held(zone, low, high):
                    mask |= self.at(zone, low, high + 1)
                case CanMake(zone, taken):
                    mask |= self.at(zone, 1, width) | (0 if taken is None else self.zone(taken))
                case Trial(probe) if self._program.probes[probe].block is not None:
                    mask |= self._declared
                case MoveCard(_, source, target) | MoveAll(source, target) if target is not None:
                    mask |= self.at(source, 0, width) | self.at(target, 0, width)
        return mask

    def zone(self, address: int) -> int:
        """The slots of the zone at an address."""
        return slot_mask(address, self._program.cards + 1)

    def at(self, address: Expression, start: int = 0, stop: int = 1) -> int:
        """The slots that may lie from `start` up to `stop` past an address."""
        values = self.values(address) if self._precise or isinstance(address, Const) else None
        return self._reached(address, values or None, start, stop)

    def values(self, code: Expression) -> frozenset[int] | None:
        """All that an expression can be, or `None` for any value."""
        values = self._values(code)
        while self._pending:
            self._solve()
            values = self._values(code)
        return values

    def _reached(self, address: Expression, values: _Values, start: int, stop: int) -> int:
        size, run = len(self._program.initial), slot_mask(start, max(stop - start, 0))
        mask = slot_mask(0, size) if values is None else 0
        for value in values or ():
            mask |= run << value if 0 <= value < size else 0
        touched = sum(array for array in self._arrays if array & mask)
        if isinstance(address, Const):
            return touched | mask
        mask &= self._declared & ~self._unindexed
        straddles = values and stop == 1 and mask & self._in_zones and mask & ~self._in_zones
        if straddles and not self._is_in_a_zone(address):
            # The core has no types, so the set for a row of variables can spill over its ends.
            mask &= ~self._in_zones
        return touched | mask

    def _is_in_a_zone(self, address: Expression) -> bool:
        """Whether an address is that of a zone, or a sum with one."""
        terms = (address.left, address.right) if isinstance(address, Binary) else (address,)
        zones = {0, *self._zones}
        return any(values and values <= zones for values in map(self._values, terms))

    def _note(self, node: Node, limit: Expression | None) -> None:
        """Records what a node assigns. The step of a counter comes with the counter's `limit`."""
        match node:
            case Let(temp, value) | Bind(temp, value):
                self._sources[Temp(temp)].append(value)
            case Each(temp, domain):
                self._sources[Temp(temp)].append(domain)
            case Pick(temp=temp, slot=slot, values=values):
                self._sources[Temp(temp)].append(values)
                self._write(slot, values)
            case Chance(slot=slot, values=values):
                self._write(slot, values)
            case Store(Const(slot) as address, Binary(Op.SUB, first, Const(1))) if (
                address in self._counters
            ):
                # A `for each` starts one short of its first member, and steps before each round.
                self._write(slot, first)
            case Store(Const(slot) as address, value):
                self._write(slot, value if limit is None else Range(Load(address), limit))
                if limit is None and offset(value)[0] == Load(address):
                    # A stack pointer, unlike other slots, is read before it is first written.
                    self._write(slot, (self._program.initial[slot],))
            case Trial(probe, _, arguments):
                for slot, value in zip(self._program.probes[probe].slots, arguments, strict=True):
                    self._write(slot, value)
            case Call(link=slot, then=then):
                self._write(slot, (then,))
            case Held(Const(zone), _, high):
                self._zones[zone] = max(self._zones.get(zone, 0), high + 1)
            case MoveAll(Const(zone)):
                self._zones[zone] = self._program.cards + 1

    def _write(self, slot: int, source: _Source) -> None:
        if slot >= self._program.frames:
            self.scalars |= slot_mask(slot)
            self._sources[Load(Const(slot))].append(source)

    def _find_arrays(self) -> list[int]:
        frames = self._program.frames
        found = [slot_mask(zone, size) for zone, size in self._zones.items() if zone >= frames]
        rest = slot_mask(0, len(self._program.initial)) & ~self._declared
        for zone in found:
            self.scalars &= ~zone
            rest &= ~zone
        rest &= ~self.scalars
        while rest:
            # Adding the lowest bit carries through the lowest run of ones, and clears it.
            found.append(run := rest & ~(rest + (rest & -rest)))
            rest ^= run
        return found

    def _solve(self) -> None:
        """The worklist algorithm: grows each name's set until it covers all its sources."""
        while self._pending:
            name = self._reader = next(iter(self._pending))
            del self._pending[name]
            old = self._known[name]
            if (new := _union([old, *map(self._values, self._sources[name])])) != old:
                self._growths[name] += 1
                too_often = self._growths[name] > _MOST_GROWTHS + len(self._sources[name])
                self._known[name] = None if too_often else new
                self._pending |= dict.fromkeys(self._readers[name])
        self._reader = None

    def _values(self, node: _Source) -> _Values:
        """The values of an expression, or the members of a domain, as far as they are known."""
        match node:
            case Const(value):
                return frozenset((value,))
            case Temp():
                return self._of_name(node)
            case Load(Const(address)) if self.scalars >> max(address, 0) & 1:
                return self._of_name(node)
            case Load(address):
                mask = self._reached(address, self._values(address), 0, 1)
                if mask & ~self._declared:
                    return None
                return _union(self._contents.get(slot) for slot in slots_in(mask))
            case Lookup(table, index):
                keys = self._values(index)
                entries = table if keys is None else [table[k] for k in keys if 0 <= k < len(table)]
                return _limited(set(entries))
            case Listed(lists):
                return _limited(set(chain.from_iterable(lists)))
            case range() | tuple():
                return _limited(node)
            case Binary(Op.EQ | Op.NE | Op.LT | Op.LE) | Not() | CanMake() | Trial():
                return frozenset((0, 1))
            case Binary(op, left, right):
                return _combined(op, self._values(left), self._values(right))
            case Cond(Binary(Op.NE, tested, Const(0)), then, otherwise) if tested == then:
                values = self._values(then)
                return _union((values and values - {0}, self._values(otherwise)))
            case Cond(_, then, otherwise):
                return _union(map(self._values, (then, otherwise)))
            case Let(_, _, body):
                return self._values(body)
            case Bounded(_, low, high) | Held(_, low, high):
                return _limited(range(low, high + 1))
            case Range(first, last):
                lows, highs = self._values(first), self._values(last)
                return lows and highs and _limited(range(min(lows), max(highs) + 1))
            case Spend():
                return frozenset((1,))
            case Fault():
                return frozenset()
            case Shortest() | LongestTrail():
                return None
            case Fold(reduce, each) | Search(reduce, each):
                items = None if reduce is Reduce.SUM else self._values(each.item)
                return _union((frozenset((0,)), items))
            case _:
                assert_never(node)

    def _of_name(self, name: _Name) -> _Values:
        if name not in self._known:
            self._known[name] = frozenset()
            self._pending[name] = None
        if self._reader is not None:
            self._readers[name].add(self._reader)
        return self._known[name]

    @cached_property
    def _contents(self) -> dict[int, _Values]:
        """What each declared slot can hold, if it is known.

        A slot that is no variable, and no part of the header or a zone, holds a piece or `none`.
        """
        program = self._program
        pieces = frozenset({0, *(v.piece for v in program.variables if v.piece is not None)})
        found: dict[int, _Values] = dict.fromkeys(range(ASKED, program.frames), pieces)
        for seat in range(len(program.seats)):
            found[ASKED + seat] = _limited(range(len(program.decisions) + 1))
        slots = program.referee
        found |= dict.fromkeys((slots.resigned, slots.unsettled, slots.argument, slots.latest_turn))
        found[slots.mover] = _limited((0, *program.seats))
        for zone in program.zones:
            found |= dict.fromkeys(range(zone.address, zone.address + program.cards + 1))
            if order := zone.order:
                columns = {order.cards: _limited(range(program.cards + 1)), order.labels: None}
                columns[order.face_down] = frozenset((0, 1))
                columns |= {v.address: _union([_limited(v.values), _ZERO]) for v in order.variables}
                for column, values in columns.items():
                    if column is not None:
                        found |= dict.fromkeys(range(column, column + order.capacity), values)
        return found | {v.address: _limited(v.values) for v in program.variables}


def _counter_steps(program: Program) -> Iterator[tuple[Store, Expression]]:
    """Each store that opens a loop by adding 1 to a slot that is below some limit."""
    ways_in = Counter(b for block in program.blocks for b in successors(program, block.exit))
    for block in program.blocks:
        loops = [(n.test, n.body) for n in nodes(*block.statements) if isinstance(n, While)]
        if isinstance(block.exit, Branch) and ways_in[block.exit.then] == 1:
            loops.append((block.exit.test, program.blocks[block.exit.then].statements))
        for test, body in loops:
            step = next((statement for statement in body if not isinstance(statement, Tick)), None)
            match test:
                case Binary(Op.LT, Load(Const() as address) as counter, limit):
                    counting = Store(address, Binary(Op.ADD, counter, Const(1)))
                    if isinstance(step, Store) and step == counting:
                        yield step, limit


def _limited(values: Collection[int]) -> _Values:
    return frozenset(values) if len(values) <= _MOST_VALUES else None


def _union(sets: Iterable[_Values]) -> _Values:
    found: set[int] = set()
    for values in sets:
        if values is None:
            return None
        found |= values
    return _limited(found)


def _combined(op: Op, left: _Values, right: _Values) -> _Values:
    if op in (Op.DIV, Op.MOD):
        right = right and right - {0}
    if op is Op.MOD and right and min(right) > 0:
        return _limited(range(max(right)))
    if left is None or right is None or len(left) * len(right) > 4 * _MOST_VALUES:
        return None
    return _limited({OPERATIONS[op](a, b) for a in left for b in right})

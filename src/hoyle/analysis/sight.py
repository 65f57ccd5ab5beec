"""Which secrets an expression reads at one point of the flow, and whether a seat knows them."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import reduce
from operator import and_, or_
from typing import NamedTuple

from hoyle.analysis.addresses import Addresses, slot_mask
from hoyle.analysis.folding import addends
from hoyle.analysis.seat_tables import Root, SeatTable, SeatTables
from hoyle.analysis.taint import CLEAN, Audience, Origin, Secret, State, Taint, union
from hoyle.analysis.walk import Node, children, tried_by
from hoyle.cache import Memo
from hoyle.core.decisions import Chance, Pick
from hoyle.core.expressions import (
    Binary,
    CanMake,
    Cond,
    Const,
    Each,
    Expression,
    Fault,
    Held,
    Let,
    Listed,
    Load,
    Op,
    Range,
    Temp,
    Trial,
)
from hoyle.core.program import Program
from hoyle.core.statements import If, Statement, Store, While
from hoyle.core.visibility import NOBODY, Variable, Zone

_MOST_SAMPLED = 500


class Hidden(NamedTuple):
    """A run of slots that some seat may not see."""

    first: int
    last: int
    part: Zone | Variable
    origin: Origin
    audience: int
    top_audience: int = NOBODY

    @property
    def slots(self) -> int:
        return slot_mask(self.first, self.last - self.first + 1)


class _Access(NamedTuple):
    """A read of the slots from `start` to `stop` past an address."""

    address: Expression
    start: int
    stop: int


class _Reads(NamedTuple):
    """What some code reads, whatever the state."""

    slots: set[int]
    accesses: list[_Access]
    free: set[int]
    """The temps."""
    temps: dict[int, Expression]
    """The values of those that it binds."""
    faces: bool = False
    """Whether it asks which way up cards lie, and so presumably heeds that."""


def hidden_runs(program: Program) -> list[Hidden]:
    """All that is declared to be hidden from some seat, in the order of the state."""
    runs = [Hidden(v.address, v.address, v, Origin.VARIABLE, v.audience) for v in program.variables]
    for zone in program.zones:
        spans, order = [(zone.address + 1, program.cards, NOBODY)], zone.order
        if order:
            spans.append((order.cards, order.capacity, order.top_audience))
            runs += [
                Hidden(v.address, v.address + order.capacity - 1, v, Origin.VARIABLE, v.audience)
                for v in order.variables
            ]
        for first, size, top in spans:
            runs.append(Hidden(first, first + size - 1, zone, Origin.ZONE, zone.audience, top))
            if order and order.face_down is not None:
                runs.append(Hidden(first, first + size - 1, zone, Origin.FACE_DOWN, NOBODY))
    seats = (1 << len(program.seats)) - 1
    hidden = (run for run in runs if ~run.audience & seats and run.first <= run.last)
    return sorted(hidden, key=lambda run: run.first)


def name_of(part: Zone | Variable) -> str:
    """The name that declares it."""
    return part.parts.base or part.name


class Sight:
    """Answers questions about `state`, which its user keeps at the point that is being analysed."""

    def __init__(self, program: Program) -> None:
        self.state = State()
        self.addresses = Addresses(program)
        self._samples = Memo(self._find_samples)
        self._pieces = {variable.piece for variable in program.variables if variable.piece}
        self.tables = SeatTables(
            program.seats, lambda slot: self.state.tables.get(slot), self._samples.__getitem__
        )
        self.everybody = self.tables.constant((1 << len(program.seats)) - 1)
        self.ranges: dict[object, Each] = {}
        """For a root that is chosen or looped over, the sequence that it comes from."""
        self.bound: dict[int, tuple[Expression, Taint]] = {}
        """The temps that the clauses of an option have named so far."""
        self._program = program
        self._runs = hidden_runs(program)
        self._firsts = [run.first for run in self._runs]
        orders = [zone.order for zone in program.zones if zone.order]
        self._faces = sum(slot_mask(o.face_down, o.capacity) for o in orders if o.face_down)
        self._flow = slot_mask(program.frames, len(program.initial) - program.frames)
        self._arrays = self._flow & ~self.addresses.scalars
        self._secret = reduce(or_, (run.slots for run in self._runs), self._flow)
        every: list[Zone | Variable] = [*program.zones, *program.variables]
        every += [v for order in orders for v in order.variables]
        self._parts = {part.address: part for part in every}
        self._reads: dict[int, tuple[Node, _Reads]] = {}
        self._masks: dict[tuple[int, int, int], tuple[Expression, int]] = {}
        self._value_sets: dict[int, tuple[Expression, frozenset[int] | None]] = {}
        self._found: dict[object, tuple[list[Secret], set[int]]] = {}
        self._addressed: dict[object, tuple[list[Zone | Variable], SeatTable | None]] = {}
        self._sure: dict[object, tuple[int, ...]] = {}
        picks = (p for each in program.decisions for o in each.options for p in o.picks)
        outcomes: list[Pick | Chance] = [*picks, *program.chances]
        self._outcomes = {e.slot for e in outcomes if 0 not in e.values}
        """Slots that are 0 only if nothing was chosen or dealt, which everybody knows."""
        self._pointers: dict[int, int] = {}
        """The slots that run along an array, each with a slot of that."""
        stores = [*stores_in(s for block in program.blocks for s in block.statements)]
        fixed = [(s.address.value, s.value) for s in stores if isinstance(s.address, Const)]
        self.counters = {
            slot
            for slot, value in fixed
            if slot >= program.frames and slot in self.reads(value).slots
        }
        """Slots that are computed from themselves, whose first value is not to be relied on."""
        for slot, value in fixed:
            match value:
                case Const(start):
                    pass
                case Binary(Op.SUB, Const(first), Const(1)):
                    start = first - 1
                case _:
                    continue
            if slot in self.counters and start >= program.frames and self._arrays >> start + 1 & 1:
                self._pointers[slot] = start + 1

    def table(self, code: Expression, temps: Mapping[int, Expression] = {}) -> SeatTable | None:
        """The value as a table, if it is a constant or depends only on one seat."""
        table = self.tables.of(code, {n: value for n, (value, _) in self.bound.items()} | {**temps})
        return table if table and self._samples[table.root] else None

    def lasting_table(self, code: Expression) -> SeatTable | None:
        """The table for a slot that is given this value, if that says more than the slot itself."""
        table = self.tables.of(code, {})
        is_copy = table and isinstance(table.root, int) and table == self.tables.itself(table.root)
        return table if table and (is_copy or self._samples[table.root]) else None

    def taint(self, *codes: Node | None) -> Taint:
        """The secrets that the value of some code depends on."""
        found: list[Secret] = []
        for reads in (self.reads(code) for code in codes if code):
            for slot in reads.slots:
                found += self.state.slots.get(slot, ())
            for temp in reads.free.intersection(self.bound):
                found += self.bound[temp][1]
            if reads.accesses:
                secrets, arrays = self._declared(reads)
                found += secrets
                found += (secret for n in arrays for secret in self.state.arrays.get(n, ()))
        return union(CLEAN, found)

    def parts(self, address: Expression) -> tuple[list[Zone | Variable], SeatTable | None]:
        """The zones or variables that an address may be that of, and which it is for each seat."""
        if (known := self._addressed.get(key := self._inputs(self.reads(address)))) is None:
            known = self._addressed[key] = self._find_parts(address)
        return known

    def _find_parts(self, address: Expression) -> tuple[list[Zone | Variable], SeatTable | None]:
        if self._pointed_at(address):
            return [], None
        if (table := self._seat_term(address, {})) and set(table[0].rows) <= self._parts.keys():
            return [self._parts[row] for row in table[0].rows], table[0]
        values = sorted(self._values(address) or ())
        return [self._parts[value] for value in values if value in self._parts], None

    def owners(self, address: Expression) -> SeatTable:
        """Who is sure to see the zone or variable at an address."""
        parts, member = self.parts(address)
        if member:
            return SeatTable(member.root, tuple(part.audience for part in parts))
        return self.tables.constant(reduce(and_, (p.audience for p in parts), -1) if parts else 0)

    def array(self, address: Expression) -> int | None:
        """The first slot of the flow's array that an address lies in."""
        if (table := self.table(address)) and table.root is None:
            mask = self.addresses.at(Const(table.rows[0]))
        elif pointed := self._pointed_at(address):
            mask = self.addresses.at(Const(pointed))
        else:
            mask = self._mask(_Access(address, 0, 0)) if self._values(address) else 0
        mask &= self._arrays
        return (mask & -mask).bit_length() - 1 if mask else None

    def knows(self, viewers: SeatTable, secret: Secret) -> bool:
        """Whether each of the viewers is sure to know a secret."""
        for root in {viewers.root, *(table.root for table in secret.seen)}:
            rows = viewers.rows
            needed = rows if root == viewers.root else (reduce(or_, rows),) * len(rows)
            narrow = viewers != self.everybody and root == viewers.root
            columns = [self._sure_rows(table, root, narrow) for table in secret.seen]
            rowwise = zip(needed, self.everybody.rows, *columns, strict=True)
            if not any(need & seats & ~reduce(or_, have, 0) for need, seats, *have in rowwise):
                return True
        return False

    def widened(self, secret: Secret, audience: Audience) -> Secret | None:
        """A secret that more seats have seen, or `None` if they now all have."""
        secret = secret._replace(seen=secret.seen | audience)
        return None if self.knows(self.everybody, secret) else secret

    def reads(self, code: Node) -> _Reads:
        if (known := self._reads.get(id(code))) is None:
            known = self._reads[id(code)] = code, self._find_reads(code)
        return known[1]

    def _find_reads(self, code: Node) -> _Reads:
        reads, waiting, seen = _Reads(set(), [], set(), {}), [code], set[int]()
        accesses = []
        while waiting:
            if id(node := waiting.pop()) in seen:
                continue
            seen.add(id(node))
            match node:
                case Const():
                    continue
                case Binary(Op.EQ | Op.NE, Load(Const(slot)), Const(0)) if slot in self._outcomes:
                    continue
                case Each(_, Held(zone, 1, high, True), Const(1), Const()) if (
                    high == self._program.cards
                ):
                    waiting.append(zone)  # It only counts the cards.
                    continue
                case Temp(index):
                    reads.free.add(index)
                case Load(Const(slot)) if slot >= self._program.frames:
                    reads.slots.add(slot)
                case Load(address):
                    accesses.append(_Access(address, 0, 0))
                case Held(zone, low, high):
                    accesses.append(_Access(zone, low, high))
                case CanMake(zone):
                    accesses.append(_Access(zone, 1, self._program.cards))
                case Trial():
                    waiting += tried_by(self._program, node)
                case Cond(_, inner, Fault()) | Cond(_, Fault(), inner):
                    waiting.append(inner)
                    continue
                case Let(temp, value) if value != Temp(temp):
                    reads.temps[temp] = value
                case Each(temp, Range(Binary(Op.MAX, size, Const(1)), high)) if size == high:
                    reads.temps[temp] = size  # The top of a pile.
                case Each(temp):
                    self.ranges[Temp(temp)] = node
            waiting += children(node)
        reads.accesses.extend(each for each in accesses if self._mask(each) & self._secret)
        return reads._replace(faces=any(self._mask(each) & self._faces for each in accesses))

    def _pointed_at(self, address: Expression) -> int | None:
        match addends(address)[0]:
            case Load(Const(slot)):
                return self._pointers.get(slot)
        return None

    def _mask(self, access: _Access) -> int:
        address, start, stop = access
        if (known := self._masks.get(key := (id(address), start, stop))) is None:
            known = self._masks[key] = address, self.addresses.at(address, start, stop + 1)
        return known[1]

    def _values(self, code: Expression) -> frozenset[int] | None:
        if (known := self._value_sets.get(id(code))) is None:
            known = self._value_sets[id(code)] = code, self.addresses.values(code)
        return known[1]

    def _inputs(self, reads: _Reads) -> object:
        """All that decides which slots some code reads."""
        tables = self.state.tables
        temps = (id(self.bound[n][0]) for n in reads.free if n in self.bound)
        used = tables.items() if self.bound else map(tables.get, reads.slots)
        return id(reads), *used, *temps

    def _declared(self, reads: _Reads) -> tuple[list[Secret], set[int]]:
        """The secrets that some code reads from declared parts, and the arrays that it reads."""
        if (known := self._found.get(key := (self._inputs(reads), self.state.shown))) is None:
            secrets = (s for each in reads.accesses for s in self._secrets(each, reads.temps))
            heeded = [s for s in secrets if not (reads.faces and s.origin is Origin.FACE_DOWN)]
            arrays = (self.array(each.address) for each in reads.accesses)
            known = self._found[key] = heeded, {array for array in arrays if array is not None}
        return known

    def _secrets(self, access: _Access, temps: Mapping[int, Expression]) -> Iterator[Secret]:
        if self._pointed_at(access.address):
            return
        if (found := self._seat_term(access.address, temps)) is None:
            for run in self._anywhere(access):
                yield from self._secret_of([run] * len(self._program.seats), None, access, temps)
        elif found[0].rows[0] < self._program.frames:
            table, spread = found
            rows = [self._within(at + access.start, at + access.stop + spread) for at in table.rows]
            for kind in {(name_of(run.part), run.origin) for row in rows for run in row}:
                alike = ([r for r in row if (name_of(r.part), r.origin) == kind] for row in rows)
                least = [
                    min(row, key=lambda r: r.audience.bit_count(), default=None) for row in alike
                ]
                yield from self._secret_of(least, table.root, access, temps)

    def _secret_of(
        self,
        runs: Sequence[Hidden | None],
        root: Root,
        access: _Access,
        temps: Mapping[int, Expression],
    ) -> Iterator[Secret]:
        """The secret in a run of slots for each seat that the root may be."""
        first = next(filter(None, runs))
        on_top = bool(first.top_audience) and self._is_top(access.address, temps)
        bits = (run.audience | on_top * run.top_audience if run else -1 for run in runs)
        member = SeatTable(root, tuple(run.part.address if run else 0 for run in runs))
        secret = Secret(name_of(first.part), first.origin, frozenset(), member)
        shown = (each for fact in self.state.shown if fact.covers(secret) for each in fact.audience)
        if hidden := self.widened(secret, frozenset((SeatTable(root, tuple(bits)), *shown))):
            yield hidden

    def _anywhere(self, access: _Access) -> set[Hidden]:
        """The runs that an access may reach, where no one seat decides which."""
        terms = [self._values(term) or frozenset({1}) for term in addends(access.address)]
        bases, *others = sorted(
            terms, key=lambda values: min(values - {0}, default=0), reverse=True
        )
        low, high = sum(map(min, others)) + access.start, sum(map(max, others)) + access.stop
        # A table of addresses has 0 for the things that have none.
        found = (
            run for base in bases - {0} or bases for run in self._within(base + low, base + high)
        )
        return {run for run in found if self._mask(access) & run.slots}

    def _is_top(self, address: Expression, temps: Mapping[int, Expression]) -> bool:
        """Whether the position in an address is the size of a zone."""
        for term in addends(address):
            table = self.tables.of(term, {n: v for n, (v, _) in self.bound.items()} | {**temps})
            root = table.root if table and table == self.tables.itself(table.root) else None
            size = root.rows[0] if isinstance(root, SeatTable) else root
            if isinstance(size, int) and isinstance(self._parts.get(size), Zone):
                return True
        return False

    def _within(self, first: int, last: int) -> list[Hidden]:
        start = max(bisect_right(self._firsts, first) - 2, 0)
        return [r for r in self._runs[start : bisect_right(self._firsts, last)] if r.last >= first]

    def _seat_term(
        self, address: Expression, temps: Mapping[int, Expression]
    ) -> tuple[SeatTable, int] | None:
        """The least that an address is for each seat, and how far past that it may lie."""
        if table := self.table(address, temps):
            return table, 0
        base, low, high = None, 0, 0
        for term in addends(address):
            table = self.table(term, temps)
            if table and table.root is None:
                low, high = low + table.rows[0], high + table.rows[0]
            elif table and base is None:
                base = table
            else:
                # What is not known is a card or a position, and those count from 1.
                values = self._values(term) or {1}
                low, high = low + min(values), high + max(values)
        if base is None and low < self._program.frames:
            return None
        return (base or self.tables.constant(0)).mapped(lambda row: row + low), high - low

    def _find_samples(self, root: Root) -> tuple[int, ...] | None:
        """For each seat, a value of the root that stands for it, if the root is about seats."""
        seats, things = self._program.seats, self._program.things
        if root is None:
            return seats
        if isinstance(root, SeatTable):
            part = self._parts.get(root.rows[0]) if self._samples[root.root] else None
            values = frozenset(part.values[:_MOST_SAMPLED] if isinstance(part, Variable) else ())
        elif (found := self._values(Load(Const(root)) if isinstance(root, int) else root)) is None:
            # A frame has been restored from a stack.
            return seats if isinstance(root, int) and root >= self._program.frames else None
        else:
            values = found
        if values <= {0, *seats} and not values.isdisjoint(seats):
            return seats
        pieces = values & self._pieces
        if not pieces and values.issuperset(seats):
            return seats  # Such as a place, where each seat is also the name of one.
        if len(values - pieces - {0}) > 1:
            return None
        owned = {index: n for n in sorted(pieces) for index in things[n].parts.indexes}
        samples = tuple(owned.get(things[seat].parts, 0) for seat in seats)
        return samples if all(samples) else None

    def _sure_rows(self, table: SeatTable, root: object, narrow: bool) -> tuple[int, ...]:
        """The bits that a table is sure to have, for each seat that some root may be."""
        if table.root in (None, root):
            return table.rows
        if not narrow or (each := self.ranges.get(table.root)) is None:
            return table.common_bits().rows
        if (key := (table, root, self._inputs(self.reads(each)))) not in self._sure:
            self._sure[key] = self._among(each, table, root)
        return self._sure[key]

    def _among(self, each: Each, table: SeatTable, root: object) -> tuple[int, ...]:
        """The same, counting only those rows whose seats can be in a sequence."""
        sure = [-1] * len(table.rows)
        index = self.table(each.domain.index) if isinstance(each.domain, Listed) else None
        for seat, bits in zip(self.tables.itself(table.root).rows, table.rows, strict=True):
            passes = self.table(each.where, {each.temp: Const(seat)})
            for row in range(len(sure)):
                ruled_out = passes and passes.root in (None, root) and not passes.rows[row]
                if isinstance(each.domain, Listed) and index and index.root in (None, root):
                    lists = each.domain.lists[index.rows[row] :][:1]
                    ruled_out = ruled_out or not any(seat in members for members in lists)
                sure[row] &= -1 if ruled_out else bits
        return tuple(sure)


def stores_in(statements: Iterable[Statement]) -> Iterator[Store]:
    for statement in statements:
        match statement:
            case Store():
                yield statement
            case If(_, then, otherwise):
                yield from stores_in((*then, *otherwise))
            case While(_, body):
                yield from stores_in(body)

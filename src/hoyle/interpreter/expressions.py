"""Compiles the core's expressions, domains and sequences to closures."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from itertools import compress
from operator import itemgetter
from typing import NoReturn, assert_never

from hoyle.analysis.folding import offset
from hoyle.core.expressions import (
    OPERATIONS,
    TRUE,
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
from hoyle.core.program import Program
from hoyle.interpreter import graphs
from hoyle.interpreter.memoize import Memoizer
from hoyle.interpreter.memory import Layout, Memory, Test, Value, fault
from hoyle.interpreter.work import Meter

Members = Callable[[Memory], Sequence[int]]

_COMPARISONS = frozenset({Op.EQ, Op.NE, Op.LT, Op.LE})


class Compiler:
    """Turns the expressions of one program into closures."""

    def __init__(self, program: Program, memoize: bool = True) -> None:
        self.program = program
        self.layout = Layout(len(program.initial))
        self.meter = Meter(self.layout, program.limits)
        self.finishes: Callable[[Memory, int, int, list[int]], bool]
        """Tries a probe for a seat, with arguments. The machine sets it."""
        self._memoizer = Memoizer(self.layout) if memoize else None
        self._plain = Compiler(program, memoize=False) if memoize else self

    def value(self, node: Expression) -> Value:
        """A closure that gives the expression's integer."""
        if self._memoizer and self._memoizer.suits(node):
            return self._memoizer.memoized(node, lambda: self._plain.value(node))
        match node:
            case Const(constant):
                return lambda m: constant
            case Temp(index):
                return itemgetter(self.layout.temp(index))
            case Load(Const(slot)):
                return itemgetter(slot)
            case Load(address):
                base, rest = self.indexed(address)
                return lambda m: m[base + rest(m)]
            case Lookup(table, key):
                base, rest = self.indexed(key)
                return lambda m: table[base + rest(m)]
            case Binary(op) if op in _COMPARISONS:
                holds = self._binary(node)
                return lambda m: 1 if holds(m) else 0
            case Binary():
                return self._binary(node)
            case Not(operand):
                test = self.test(operand)
                return lambda m: 0 if test(m) else 1
            case Cond():
                return self._cond(node)
            case Let():
                return self._let(node)
            case Bounded():
                return self._bounded(node)
            case Fault(site):

                def fail(m: Memory) -> NoReturn:
                    raise fault(site)

                return fail
            case Spend(site, units):
                return self.meter.spending(site, units)
            case Fold():
                return self._fold(node)
            case Search():
                return graphs.search(self, node)
            case Shortest():
                return graphs.shortest(self, node)
            case LongestTrail():
                return graphs.longest_trail(self, node)
            case CanMake():
                return self._can_make(node)
            case Trial(probe, seat, arguments):
                who, given = self.value(seat), [*map(self.value, arguments)]
                return lambda m: int(self.finishes(m, probe, who(m), [each(m) for each in given]))
        assert_never(node)

    def test(self, node: Expression) -> Test:
        """A closure whose result is true where the expression is not 0."""
        match node:
            case Binary(Op.NE, operand, Const(0)):
                return self.test(operand)
            case Binary() if not (self._memoizer and self._memoizer.suits(node)):
                return self._binary(node)
        return self.value(node)

    def indexed(self, node: Expression) -> tuple[int, Value]:
        """An index as a constant, and a closure for what is added to it."""
        rest, base = offset(node)
        return base, self.value(rest)

    def members(self, domain: Domain) -> Members:
        """A closure that gives the members of a domain."""
        match domain:
            case Range():
                low, high = self.value(domain.low), self.value(domain.high)
                return lambda m: range(low(m), high(m) + 1)
            case Listed(lists, index):
                which = self.value(index)
                return lambda m: lists[which(m)]
            case Held():
                return self._held(domain)
        assert_never(domain)

    def items(self, each: Each) -> Members:
        """A closure that gives all the items of a sequence."""
        members, temp = self.members(each.domain), self.layout.temp(each.temp)
        if (each.where, each.item) == (TRUE, Temp(each.temp)):
            return members
        where, item = self.test(each.where), self.value(each.item)

        def items(m: Memory) -> list[int]:
            found = []
            for member in members(m):
                m[temp] = member
                if where(m):
                    found.append(item(m))
            return found

        return items

    def _binary(self, node: Binary) -> Value:
        """A comparison gives a `bool`."""
        operation, left = OPERATIONS[node.op], self.value(node.left)
        if isinstance(node.right, Const):
            constant = node.right.value
            return lambda m: operation(left(m), constant)
        right = self.value(node.right)
        return lambda m: operation(left(m), right(m))

    def _cond(self, node: Cond) -> Value:
        test, then = self.test(node.test), self.value(node.then)
        if isinstance(node.otherwise, Const):
            constant = node.otherwise.value
            return lambda m: then(m) if test(m) else constant
        otherwise = self.value(node.otherwise)
        return lambda m: then(m) if test(m) else otherwise(m)

    def _let(self, node: Let) -> Value:
        temp, value, body = self.layout.temp(node.temp), *map(self.value, (node.value, node.body))

        def let(m: Memory) -> int:
            m[temp] = value(m)
            return body(m)

        return let

    def _bounded(self, node: Bounded) -> Value:
        value, low, high, site = self.value(node.value), node.low, node.high, node.site

        def bounded(m: Memory) -> int:
            result = value(m)
            if low <= result <= high:
                return result
            raise fault(site)

        return bounded

    def _fold(self, node: Fold) -> Value:
        if node.reduce is Reduce.FIRST:
            return self._first(node.each)
        items = self.items(node.each)
        if node.reduce is Reduce.SUM:
            return lambda m: sum(items(m))
        extreme = min if node.reduce is Reduce.MIN else max
        return lambda m: extreme(items(m), default=0)

    def _first(self, each: Each) -> Value:
        members, temp = self.members(each.domain), self.layout.temp(each.temp)
        where, item = self.test(each.where), self.value(each.item)

        def first(m: Memory) -> int:
            for member in members(m):
                m[temp] = member
                if where(m):
                    return item(m)
            return 0

        return first

    def _held(self, domain: Held) -> Members:
        zone, low, stop = self.value(domain.zone), domain.low, domain.high + 1
        cards, copies = tuple(range(low, stop)), domain.copies

        def held(m: Memory) -> list[int]:
            address = zone(m)
            found = [*compress(cards, m[address + low : address + stop])]
            if copies and len(found) != m[address]:
                return [card for card in found for _ in range(m[address + card])]
            return found

        return held

    def _can_make(self, node: CanMake) -> Value:
        zone, total, taken = self.value(node.zone), self.value(node.total), node.taken
        low = min((card for card, _ in node.weights), default=1)
        stop = max((card for card, _ in node.weights), default=0) + 1

        @lru_cache(maxsize=1024)
        def totals(*counts: int) -> int:
            """A bit for each subset sum. The zone's counts come first, and then the taken."""
            bits = 1
            for card, worth in node.weights:
                spent = 0 if taken is None else counts[card - stop]
                for _ in range(counts[card - low] - spent):
                    bits |= bits << worth
            return bits

        def can_make(m: Memory) -> int:
            address, wanted = zone(m), total(m)
            counts = m[address + low : address + stop]
            if taken is not None:
                counts += m[taken + low : taken + stop]
            return totals(*counts) >> wanted & 1 if wanted >= 0 else 0

        return can_make

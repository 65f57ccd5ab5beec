"""Constant folding: constructors that simplify as they build, and an evaluator for constants."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import repeat
from operator import sub
from typing import assert_never

from hoyle.core import expressions as core
from hoyle.core import graphs
from hoyle.core.expressions import (
    FALSE,
    OPERATIONS,
    TRUE,
    Binary,
    Bounded,
    Cond,
    Const,
    Expression,
    Fault,
    Let,
    Load,
    Lookup,
    Not,
    Op,
    Temp,
)

_LONGEST_PADDING = 2048

Bindings = tuple[tuple[int, Expression], ...]
"""Temps and their values, outermost first."""


def arithmetic(op: Op, left: Expression | int, right: Expression | int) -> Expression:
    """An operation, simplified by the laws of arithmetic."""
    left = Const(left) if isinstance(left, int) else left
    right = Const(right) if isinstance(right, int) else right
    match op, left, right:
        case Op.DIV | Op.MOD, _, Const(0):
            # No divisor is 0, so this is in a branch that is never taken.
            return left
        case _, Const(a), Const(b):
            return Const(int(OPERATIONS[op](a, b)))
        case (Op.ADD | Op.MUL | Op.EQ | Op.NE | Op.BIT_OR, Const(), _):
            return arithmetic(op, right, left)
        case (Op.ADD | Op.SUB | Op.BIT_OR, _, Const(0)) | (Op.MUL | Op.DIV, _, Const(1)):
            return left
        case Op.SUB, _, Const(b):
            return arithmetic(Op.ADD, left, -b)
        case Op.SUB, Binary(Op.ADD, inner, Const() as amount), Temp() if inner == right:
            return amount
        case Op.ADD, Binary(Op.ADD, inner, Const(a)), Const(b) if abs(a + b) < 2**31:
            return arithmetic(Op.ADD, inner, a + b)
    return Binary(op, left, right)


def binary(op: Op, left: Expression | int, right: Expression | int) -> Expression:
    """Like `arithmetic`, and an operation on a table's entry and a constant makes a new table."""
    match result := arithmetic(op, left, right):
        case Binary(op, Lookup(entries, index), Const(b)):
            if abs(b) + max(map(abs, entries)) < 2**15:
                return Lookup(tuple(map(int, map(OPERATIONS[op], entries, repeat(b)))), index)
    return result


def add(left: Expression | int, right: Expression | int) -> Expression:
    return binary(Op.ADD, left, right)


def equal(left: Expression | int, right: Expression | int) -> Expression:
    return binary(Op.EQ, left, right)


def nonzero(value: Expression) -> Expression:
    return binary(Op.NE, value, 0)


def slot(address: int) -> Expression:
    return Load(Const(address))


def offset(code: Expression) -> tuple[Expression, int]:
    """An expression as something plus a constant."""
    match code:
        case Const(value):
            return FALSE, value
        case Binary(Op.ADD, base, Const(value)):
            return base, value
    return code, 0


def negation(flag: Expression) -> Expression:
    """`not`. Two of them cancel, which is right only for a flag."""
    match flag:
        case Const(value):
            return Const(int(not value))
        case Not(operand):
            return operand
        case Binary(Op.EQ | Op.NE as op, left, right):
            return Binary(Op.NE if op is Op.EQ else Op.EQ, left, right)
        case Binary(Op.LT | Op.LE as op, left, right):
            return Binary(Op.LE if op is Op.LT else Op.LT, right, left)
        case Lookup():
            return equal(flag, 0)
    return Not(flag)


def cond(flag: Expression, then: Expression, otherwise: Expression) -> Expression:
    match flag, then, otherwise:
        case Const(value), _, _:
            return then if value else otherwise
        case _, Const(a), Const(b) if a == b:
            return then
        case _, Const(1), Const(0):
            return flag
        case _, Const(0), Const(1):
            return negation(flag)
    return Cond(flag, then, otherwise)


def both(*flags: Expression) -> Expression:
    result: Expression = TRUE
    for flag in reversed(flags):
        result = cond(flag, result, FALSE)
    return result


def either(*flags: Expression) -> Expression:
    result: Expression = FALSE
    for flag in reversed(flags):
        result = cond(flag, TRUE, result)
    return result


def total(terms: Iterable[Expression], op: Op = Op.ADD) -> Expression:
    result: Expression = FALSE
    for term in terms:
        result = binary(op, result, term)
    return result


def addends(code: Expression) -> list[Expression]:
    """The terms of a sum, from left to right. Any other code is its own only term."""
    if isinstance(code, Binary) and code.op is Op.ADD:
        return addends(code.left) + addends(code.right)
    return [code]


def within(bindings: Bindings, body: Expression) -> Expression:
    """The body inside a `Let` for each binding that it needs."""
    for temp, value in reversed(bindings):
        match body:
            case Temp(index) if index == temp:
                body = value
            case Lookup(entries, Temp(index)) if index == temp and isinstance(value, Lookup):
                body = table(value, dict(enumerate(entries)))
            case _ if not isinstance(body, Const) and not (is_cheap(body) and is_cheap(value)):
                body = Let(temp, value, body)
    return body


def is_cheap(code: Expression) -> bool:
    """Whether to repeat the expression rather than give it a name."""
    return isinstance(code, Const | Temp) or (
        isinstance(code, Load) and isinstance(code.address, Const)
    )


def may_fault(code: Expression) -> bool:
    """Whether the value is under a guard of its own, which must not be folded away."""
    match code:
        case Let(_, _, inner) | Cond(_, _, inner):
            return may_fault(inner)
    return isinstance(code, Fault | Bounded)


def table(key: Expression, entries: Mapping[int, int]) -> Expression:
    """The entry for a key, which is always one of those in `entries`."""
    if isinstance(key, Const):
        return Const(entries.get(key.value, 0))
    values = set(entries.values())
    if not values or (len(values) == 1 and not may_fault(key)):
        return Const(next(iter(values), 0))
    match key:
        case Lookup(inner, index):
            return Lookup(tuple(map(entries.get, inner, repeat(0))), index)
        case Binary(Op.ADD, inner_key, Const(shift)):
            return table(inner_key, {k - shift: value for k, value in entries.items()})
    if len(shifts := set(map(sub, entries.values(), entries))) == 1:
        return add(key, shifts.pop())
    if values == {0, 1}:
        for op, wanted in ((Op.EQ, 1), (Op.NE, 0)):
            if len(keys := [k for k, value in entries.items() if value == wanted]) == 1:
                return binary(op, key, keys[0])
    first = 0 if 0 <= min(entries) <= _LONGEST_PADDING else min(entries)
    padded = map(entries.get, range(first, max(entries) + 1), repeat(0))
    return Lookup(tuple(padded), add(key, -first))


_BUDGET = 400_000

Known = dict[core.Expression, int]
"""Values for some temps, and for loads from fixed slots."""


class NotConstant(Exception):
    """The expression needs the state, would be a fault, or takes too long to work out."""


class Evaluator:
    """Evaluates at compile time. One budget covers a whole check, and the rest is left for play."""

    def __init__(self) -> None:
        self._budget = _BUDGET

    def value(self, code: core.Expression, known: Known) -> int:
        self._budget -= 1
        if self._budget < 0:
            raise NotConstant
        match code:
            case core.Const(value):
                return value
            case core.Temp() | core.Load(core.Const()) if code in known:
                return known[code]
            case core.Lookup(entries, index):
                return entries[self._index(index, len(entries), known)]
            case core.Binary(op, left, right):
                return int(core.OPERATIONS[op](self.value(left, known), self.value(right, known)))
            case core.Not(operand):
                return int(not self.value(operand, known))
            case core.Cond(test, then, otherwise):
                return self.value(then if self.value(test, known) else otherwise, known)
            case core.Let(temp, bound, body):
                return self.value(body, {**known, core.Temp(temp): self.value(bound, known)})
            case core.Bounded(inner, low, high):
                if low <= (result := self.value(inner, known)) <= high:
                    return result
                raise NotConstant
            case core.Fold(reduce, each):
                return self._reduced(reduce, self.items(each, known))
            case core.Search(reduce):
                return self._reduced(reduce, self._searched(code, known))
            case core.Shortest(_, arcs, lengths, start, end):
                edges = graphs.edges_of(arcs, self.items(lengths, known))
                found = graphs.distances(edges, self.value(start, known))
                return found.get(self.value(end, known), -1)
            case core.LongestTrail(_, pairs, lengths):
                edges = graphs.edges_of(pairs, self.items(lengths, known))
                return graphs.longest_trail(edges, lambda: self._spend(len(edges)))
            case core.Temp() | Load() | Fault() | core.Spend() | core.CanMake() | core.Trial():
                raise NotConstant
            case _:
                assert_never(code)

    def items(self, each: core.Each, known: Known) -> Iterator[int]:
        for member in self._members(each.domain, known):
            inner = {**known, core.Temp(each.temp): member}
            if self.value(each.where, inner):
                yield self.value(each.item, inner)

    def _searched(self, search: core.Search, known: Known) -> Iterator[int]:
        queue = list(reached := dict.fromkeys(self.items(search.starts, known)))
        for place in queue:
            inner = {**known, core.Temp(search.each.temp): place}
            if self.value(search.each.where, inner):
                yield self.value(search.each.item, inner)
            new = dict.fromkeys(n for n in self.items(search.steps, inner) if n not in reached)
            queue += new
            reached |= new

    def _spend(self, operations: int) -> None:
        self._budget -= operations
        if self._budget < 0:
            raise NotConstant

    def _members(self, domain: core.Domain, known: Known) -> Sequence[int]:
        match domain:
            case core.Range(low, high):
                return range(self.value(low, known), self.value(high, known) + 1)
            case core.Listed(lists, index):
                return lists[self._index(index, len(lists), known)]
            case core.Held():
                raise NotConstant

    def _index(self, index: core.Expression, size: int, known: Known) -> int:
        if 0 <= (result := self.value(index, known)) < size:
            return result
        raise NotConstant

    @staticmethod
    def _reduced(reduce: core.Reduce, items: Iterator[int]) -> int:
        match reduce:
            case core.Reduce.FIRST:
                return next(items, 0)
            case core.Reduce.SUM:
                return sum(items)
            case core.Reduce.MIN:
                return min(items, default=0)
            case core.Reduce.MAX:
                return max(items, default=0)

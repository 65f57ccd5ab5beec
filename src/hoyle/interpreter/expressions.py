"""Expressions as closures."""

from operator import itemgetter
from typing import NoReturn, assert_never

from hoyle.core.expressions import (
    TRUE,
    Binary,
    Bounded,
    CanMake,
    Cond,
    Const,
    Expression,
    Fault,
    Fold,
    Let,
    Load,
    Lookup,
    Not,
    Op,
    Range,
    Temp,
)
from hoyle.core.program import Program
from hoyle.interpreter import operators, sequences
from hoyle.interpreter.domains import Members, members
from hoyle.interpreter.memoize import Tables
from hoyle.interpreter.memory import Closure, Layout, Memory, Result, Test, Value, fault, offset
from hoyle.interpreter.rewriting import is_idle, substituted, sunk

_SYMMETRIC = frozenset(Op) - {Op.SUB, Op.DIV, Op.MOD, Op.LT, Op.LE}


class Compiler:
    """Turns the expressions of one program into closures."""

    def __init__(self, program: Program, remember: bool = True) -> None:
        self.program = program
        self.layout = Layout(len(program.initial))
        self._tables = Tables(self.layout)
        self._remember = remember
        self._plain = Compiler(program, remember=False) if remember else self

    def value(self, node: Expression) -> Value:
        """A closure that gives the expression's integer."""
        if (slot := self.layout.slot(node)) is not None:
            return itemgetter(slot)
        if self._remember and self._tables.suits(node):
            return self._tables.remembered(node, lambda: self._plain.value(node))
        match node:
            case Const(constant):
                return lambda m: constant
            case Load(address):
                return self._load(address)
            case Lookup(table, index):
                return self._lookup(table, index)
            case Binary(op) if op not in operators.COMPARISONS:
                return self._binary(node)
            case Binary() | Not() | CanMake():
                test = self.test(node)
                return lambda m: 1 if test(m) else 0
            case Cond():
                return self._cond(node)
            case Let() if (simpler := self._simpler(node)) is not node:
                return self.value(simpler)
            case Let():
                return self._let(node, self.value(node.body))
            case Bounded():
                return self._bounded(node)
            case Fault(site):

                def fail(m: Memory) -> NoReturn:
                    raise fault(site)

                return fail
            case Fold():
                return sequences.fold(self, node)
            case Temp():
                raise AssertionError("a temp is a slot")
        assert_never(node)

    def test(self, node: Expression) -> Test:
        """A closure whose result is true where the expression is not 0."""
        if self._remember and self._tables.suits(node):
            return self.value(node)
        match node:
            case Binary(Op.NE, operand, Const(0)) | Not(Not(operand)):
                return self.test(operand)
            case Binary():
                return self._binary(node)
            case Not(Binary(Op.EQ | Op.NE as op, left, right)):
                return self.test(Binary(Op.NE if op is Op.EQ else Op.EQ, left, right))
            case Not(operand):
                return self._not(operand)
            case Cond(_, _, Const(0)):
                return self.all_of([node])
            case Cond(_, Const(then), _) if then:
                return operators.any_of([self.test(part) for part in self._joined(node, False)])
            case Cond(test, then_, otherwise):
                a, b, c = self.test(test), self.test(then_), self.test(otherwise)
                return lambda m: b(m) if a(m) else c(m)
            case Let() if (simpler := self._simpler(node)) is not node:
                return self.test(simpler)
            case Let():
                return self._let(node, self.test(node.body))
            case CanMake():
                return sequences.can_make(self, node)
        return self.value(node)

    def all_of(self, nodes: list[Expression]) -> Test:
        """A closure for some tests that must all hold."""
        return operators.all_of([self.test(part) for part in self.conjuncts(nodes) or [TRUE]])

    def conjuncts(self, nodes: list[Expression]) -> list[Expression]:
        """Some tests that must all hold, split at each `and`."""
        return [part for node in nodes for part in self._joined(node, True) if part != TRUE]

    def slots_read(self, node: Expression) -> set[int] | None:
        """The slots that an expression reads, if they are few and fixed and it cannot fault."""
        slots = self._tables.slots_read(node)
        return slots if slots is not None and is_idle(node) else None

    def remembered_range(self, node: Range) -> Members | None:
        """A closure for a range whose ends are worth a look in a table, if they are."""
        ends = Binary(Op.SUB, node.high, node.low)
        if node.meter or not (self._remember and self._tables.suits(ends)):
            return None
        return self._tables.remembered(ends, lambda: members(self._plain, node), Range)

    def _simpler(self, node: Let) -> Expression:
        """A value that costs less to read at each use than to keep in a temp is not kept."""
        if self._cost(node.value.index if type(node.value) is Lookup else node.value) < 2:
            body: Expression = substituted(node.body, node.temp, node.value)
            return body
        return sunk(node)

    def _joined(self, node: Expression, by_and: bool) -> list[Expression]:
        """The tests, in order, that a chain of `and` or a chain of `or` is made of."""
        parts, pending = [], [node]
        while pending:
            match pending.pop():
                case part if self._remember and self._tables.suits(part):
                    parts.append(part)
                case Let() as part if (simpler := self._simpler(part)) is not part:
                    pending.append(simpler)
                case Cond(test, rest, Const(0)) if by_and:
                    pending += (rest, test)
                case Cond(test, Const(then), rest) if then and not by_and:
                    pending += (rest, test)
                case part:
                    parts.append(part)
        return parts

    def _not(self, operand: Expression) -> Test:
        if (slot := self.layout.slot(operand)) is not None:
            return lambda m: not m[slot]
        test = self.test(operand)
        return lambda m: not test(m)

    def _load(self, address: Expression) -> Value:
        base, rest = offset(address)
        if (slot := self.layout.slot(rest)) is not None:
            return lambda m: m[base + m[slot]]
        if type(rest) is Lookup and (index := self.layout.slot(rest.index)) is not None:
            table = rest.table
            return lambda m: m[base + table[m[index]]]
        value = self.value(rest)
        return lambda m: m[base + value(m)]

    def _lookup(self, table: tuple[int, ...], index: Expression) -> Value:
        base, rest = offset(index)
        if (slot := self.layout.slot(rest)) is not None:
            return lambda m: table[base + m[slot]]
        if indexed := self.layout.indexed(rest):
            start, through = indexed
            return lambda m: table[base + m[start + m[through]]]
        value = self.value(rest)
        return lambda m: table[base + value(m)]

    def _binary(self, node: Binary) -> Value:
        op, left, right = node.op, node.left, node.right
        if op in _SYMMETRIC and self._cost(left) < self._cost(right):
            left, right = right, left
        first, second = self.layout.slot(left), self.layout.slot(right)
        if op is Op.EQ and (indexed := self.layout.indexed(left)):
            base, index = indexed
            if type(right) is Const:
                constant = right.value
                return lambda m: m[base + m[index]] == constant
            if second is not None:
                return lambda m: m[base + m[index]] == m[second]
        if type(right) is Const:
            if first is not None:
                return operators.slot_with_constant(op, first, right.value)
            return operators.value_with_constant(op, self.value(left), right.value)
        if type(left) is Const:
            return operators.constant_with_value(op, left.value, self.value(right))
        if second is not None:
            if first is not None:
                return operators.slot_with_slot(op, first, second)
            return operators.value_with_slot(op, self.value(left), second)
        if first is not None:
            return operators.slot_with_value(op, first, self.value(right))
        return operators.value_with_value(op, self.value(left), self.value(right))

    def _cost(self, node: Expression) -> int:
        """Only constants and slots rank low, and they cannot fault: moving them changes nothing."""
        return 0 if type(node) is Const else 1 if self.layout.slot(node) is not None else 2

    def _cond(self, node: Cond) -> Value:
        slot = self.layout.slot(node.then)
        if slot is not None and node.test == Binary(Op.NE, node.then, Const(0)):
            instead = self.value(node.otherwise)
            return lambda m: m[slot] or instead(m)
        if type(node.test) is Not:
            return self._cond(Cond(node.test.operand, node.otherwise, node.then))
        if len(tests := self.conjuncts([node.test])) > 1:
            first, second = self.test(tests[0]), self.all_of(tests[1:])
            chosen, other = self.value(node.then), self.value(node.otherwise)
            return lambda m: chosen(m) if first(m) and second(m) else other(m)
        test = self.test(node.test)
        match node.then, node.otherwise:
            case Const(a), Const(b):
                return lambda m: a if test(m) else b
            case Const(a), _:
                otherwise = self.value(node.otherwise)
                return lambda m: a if test(m) else otherwise(m)
            case _, Const(b):
                then = self.value(node.then)
                return lambda m: then(m) if test(m) else b
        then, otherwise = self.value(node.then), self.value(node.otherwise)
        return lambda m: then(m) if test(m) else otherwise(m)

    def _let(self, node: Let, body: Closure[Result]) -> Closure[Result]:
        temp = self.layout.temp(node.temp)
        if indexed := self.layout.indexed(node.value):
            base, index = indexed

            def fetching(m: Memory) -> Result:
                m[temp] = m[base + m[index]]
                return body(m)

            return fetching

        value = self.value(node.value)

        def let(m: Memory) -> Result:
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

"""Constant propagation and loop unrolling. Temps are renamed, so that each is bound once."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import count
from typing import assert_never

from attrs import evolve

from hoyle.analysis.folding import arithmetic, offset
from hoyle.analysis.purity import BRANCHES, LOOPS, SPENDS, Purity
from hoyle.core.expressions import (
    FALSE,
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
from hoyle.wasm import vectors
from hoyle.wasm.optimise.branches import CHEAP, IfConverter

Known = Mapping[int, Expression]
"""What each temp of the old expression has become: a constant or a new temp."""

_LARGEST_UNROLLING = 4000
_ALL_UNROLLING = 30_000
"""Operations that unrolling and tabulating may cost a program, so that compiling stays quick."""
_LONGEST_CHAIN = 8
_JOINS = {Reduce.SUM: Op.ADD, Reduce.MIN: Op.MIN, Reduce.MAX: Op.MAX}


def conjuncts(test: Expression) -> list[Expression]:
    """The tests that are joined by `and` to make one."""
    match test:
        case Cond(first, rest, Const(0)):
            return conjuncts(first) + conjuncts(rest)
        case _:
            return [] if test == TRUE else [test]


def conjunction(tests: Sequence[Expression]) -> Expression:
    return _balanced(lambda first, rest: Cond(first, rest, FALSE), tests) if tests else TRUE


def padded(domain: Domain) -> Domain:
    """Short lists of unequal lengths, made equal by repeating the last member of each."""
    if not (isinstance(domain, Listed) and all(domain.lists)):
        return domain
    width = max(map(len, domain.lists))
    rows = (row + row[-1:] * (width - len(row)) for row in domain.lists)
    return Listed(tuple(rows), domain.index) if width <= _LONGEST_CHAIN else domain


def peel(purity: Purity, each: Each) -> tuple[int, Expression, Each] | None:
    """The first temp that a sequence's domain binds, its value, and the sequence without it.

    Bound before the loop, it also serves the rounds, which would each work it out again.
    """
    domain: Domain
    match each.domain:
        case Listed(lists, Let(temp, value, index)):
            domain = Listed(lists, index)
        case Range(Const() | Temp() as low, Let(temp, value, high)):
            domain = Range(low, high)
        case _:
            return None

    def without(node: Expression) -> Expression:
        match node:
            case Let(_, _, body) if (node.temp, node.value) == (temp, value):
                return body
            case Cond(first, rest, Const(0)):
                return Cond(without(first), without(rest), FALSE)
        return node

    if purity.of(value).effects & SPENDS:
        return None
    where, item = without(each.where), without(each.item)
    return temp, value, evolve(each, domain=domain, where=where, item=item)


def _balanced(
    join: Callable[[Expression, Expression], Expression], terms: Sequence[Expression]
) -> Expression:
    """Joins terms from left to right, as a tree that stays shallow. No terms give 0."""
    if len(terms) <= 1:
        return terms[0] if terms else Const(0)
    half = len(terms) // 2
    return join(_balanced(join, terms[:half]), _balanced(join, terms[half:]))


class Simplifier:
    """Simplifies the expressions of one program."""

    def __init__(self, program: Program) -> None:
        self.purity = Purity()
        self.new_temp = count(program.temps).__next__
        self._slots = len(program.initial)
        self._branches = IfConverter(self.purity, self._slots, self.new_temp)
        self._probes = program.probes
        self._budget = _ALL_UNROLLING

    def value(self, node: Expression, known: Known) -> Expression:
        # A constant index can be out of range here, but only in a branch that is never taken.
        match node:
            case Const() | Fault() | Spend():
                return node
            case Temp(index):
                return known[index]
            case Binary(op, left, right):
                return arithmetic(op, self.value(left, known), self.value(right, known))
            case Load(address):
                return Load(self.value(address, known))
            case Lookup(table, index):
                if isinstance(key := self.value(index, known), Const):
                    return Const(table[key.value] if 0 <= key.value < len(table) else 0)
                return Lookup(table, key)
            case Not(operand):
                return self._branches.cond(self.value(operand, known), FALSE, TRUE)
            case Cond(test, then, otherwise):
                if isinstance(test := self.value(test, known), Const):
                    return self.value(then if test.value else otherwise, known)
                arms = self.value(then, known), self.value(otherwise, known)
                return self._branches.cond(test, *arms)
            case Let(temp, value, body):
                return self._let(temp, self.value(value, known), body, known)
            case Bounded(value, low, high, site):
                if isinstance(inner := self.value(value, known), Const):
                    return inner if low <= inner.value <= high else Fault(site)
                return Bounded(inner, low, high, site)
            case Fold(reduce, each):
                if peeled := peel(self.purity, each):
                    return self.value(Let(*peeled[:2], Fold(reduce, peeled[2])), known)
                domain = self.domain(each.domain, known)
                if vectorized := self._vectorized(reduce, evolve(each, domain=domain), known):
                    return vectorized
                unrolled = self._unrolled(reduce, each, domain, known)
                return unrolled or Fold(reduce, self._each(each, domain, known))
            case Search(reduce, each, starts, steps):
                visit = self.each(each, known)
                inside = {**known, each.temp: Temp(visit.temp)}
                return Search(reduce, visit, self.each(starts, known), self.each(steps, inside))
            case Shortest(lengths=lengths, start=start, end=end):
                start, end = self.value(start, known), self.value(end, known)
                return evolve(node, lengths=self.each(lengths, known), start=start, end=end)
            case LongestTrail(lengths=lengths):
                return evolve(node, lengths=self.each(lengths, known))
            case CanMake(zone=zone, total=total):
                return evolve(node, zone=self.value(zone, known), total=self.value(total, known))
            case Trial(probe, seat, arguments):
                if self._probes[probe].block is None:
                    return TRUE
                given = tuple(self.value(argument, known) for argument in arguments)
                return Trial(probe, self.value(seat, known), given)
            case _:
                assert_never(node)

    def domain(self, domain: Domain, known: Known) -> Domain:
        match domain:
            case Range(low, high):
                return Range(self.value(low, known), self.value(high, known))
            case Listed(lists, index):
                if isinstance(key := self.value(index, known), Const):
                    return Listed((lists[key.value] if 0 <= key.value < len(lists) else (),), FALSE)
                return Listed(lists, key)
            case Held(zone):
                return evolve(domain, zone=self.value(zone, known))
            case _:
                assert_never(domain)

    def each(self, each: Each, known: Known) -> Each:
        return self._each(each, self.domain(each.domain, known), known)

    def _each(self, each: Each, domain: Domain, known: Known) -> Each:
        """The first tests of a zone's cards become one table, if they read nothing else."""
        temp = self.new_temp()
        inside = {**known, each.temp: Temp(temp)}
        tests, fixed = conjuncts(each.where), []
        while isinstance(domain, Held) and tests and self._is_fixed(tests[0], each.temp, domain):
            fixed.append(tests.pop(0))
        where = self.value(conjunction(tests), inside)
        if isinstance(domain, Held) and fixed:
            cards = range(domain.low, domain.high + 1)
            passes = [self.value(conjunction(fixed), {each.temp: Const(card)}) for card in cards]
            table = (0,) * domain.low + tuple(int(verdict != FALSE) for verdict in passes)
            where = Cond(Lookup(table, Temp(temp)), where, FALSE)
        return Each(temp, domain, where, self.value(each.item, inside))

    def _is_fixed(self, test: Expression, card: int, domain: Held) -> bool:
        """Whether a test folds to a constant for each card, and there is time to find out which."""
        traits = self.purity.of(test)
        if traits.effects & ~BRANCHES or traits.temps != {card}:
            return False
        return self._afford(traits.cost * (domain.high - domain.low + 1))

    def _let(self, temp: int, value: Expression, body: Expression, known: Known) -> Expression:
        if isinstance(value, Const | Temp):
            return self.value(body, {**known, temp: value})
        name = self.new_temp()
        body = self.value(body, {**known, temp: Temp(name)})
        if name not in self.purity.of(body).temps and self.purity.of(value).pure:
            return body
        match offset(body):
            case Temp(index), amount if index == name:
                return arithmetic(Op.ADD, value, Const(amount))
        return Let(name, value, body)

    def _vectorized(self, reduce: Reduce, each: Each, known: Known) -> Expression | None:
        """A fold that is better left as a loop, since vectors will do it. `any` becomes a count."""
        if reduce in (Reduce.MIN, Reduce.MAX) or not vectors.over(self.purity, each):
            return None
        if (self.purity.of(each.where).effects | self.purity.of(each.item).effects) & LOOPS:
            return None
        each = self._each(each, each.domain, known)
        if not vectors.suits(self.purity, each):
            return None
        if reduce is Reduce.FIRST and each.item == TRUE:
            return arithmetic(Op.NE, Fold(Reduce.SUM, each), FALSE)
        return Fold(reduce, each)

    def _unrolled(
        self, reduce: Reduce, each: Each, domain: Domain, known: Known
    ) -> Expression | None:
        if reduce is Reduce.FIRST and self.purity.of(each.where).pure:
            domain = padded(domain)
        members = self._members(domain)
        size = 2 + self.purity.of(each.where).cost + self.purity.of(each.item).cost
        searching = reduce is Reduce.FIRST and each.item != TRUE
        if (
            members is None
            or (searching and len(members) > _LONGEST_CHAIN)
            or (reduce in (Reduce.MIN, Reduce.MAX) and each.where != TRUE)
            or (len(members) > 1 and not self._afford(size * len(members)))
        ):
            return None
        if searching:
            rest: Expression = FALSE
            for member in reversed(members):
                test = self._let(each.temp, member, each.where, known)
                rest = self._branches.cond(
                    test, self._let(each.temp, member, each.item, known), rest
                )
            return rest
        term = Cond(each.where, each.item, FALSE)
        terms = [self._let(each.temp, member, term, known) for member in members]
        branch_free = all(t.branch_free and t.cost <= 4 * CHEAP for t in map(self.purity.of, terms))
        if not branch_free and len(terms) > 4:
            return None
        if reduce is not Reduce.FIRST:
            return _balanced(partial(arithmetic, _JOINS[reduce]), terms)
        most = _LARGEST_UNROLLING if branch_free else CHEAP
        return _balanced(lambda a, b: self._branches.cond(a, TRUE, b, most), terms)

    def _members(self, domain: Domain) -> Sequence[Expression] | None:
        """A domain's members, if there is a fixed number of them and finding them has no effect."""
        match domain:
            case Range(low, high) if self._is_trivial(low):
                (base, first), (other, last) = offset(low), offset(high)
                if base == other and last - first < _LARGEST_UNROLLING:
                    return [arithmetic(Op.ADD, base, Const(n)) for n in range(first, last + 1)]
            case Listed((members,), Const()):
                return [Const(member) for member in members]
            case Listed(lists, index) if self._is_trivial(index):
                if len(lists[0]) <= _LONGEST_CHAIN and len(set(map(len, lists))) == 1:
                    return [Lookup(column, index) for column in zip(*lists, strict=True)]
        return None

    def _is_trivial(self, node: Expression) -> bool:
        traits = self.purity.of(node)
        return traits.branch_free and traits.cost <= 6

    def _afford(self, operations: int) -> bool:
        if operations > min(_LARGEST_UNROLLING, self._budget):
            return False
        self._budget -= operations
        return True

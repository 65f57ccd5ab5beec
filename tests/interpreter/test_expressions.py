"""The closures, and the tables that memoize them, must agree with a plain walk of the tree."""

import itertools
import operator
import random

import pytest

from hoyle.core import expressions as core
from hoyle.core.expressions import Binary, Const, Load, Op, Reduce, Temp
from hoyle.errors import PlayFault
from hoyle.source import Source, Span

ZONE, TAKEN, FREE = 6, 10, 14
"""Two zones of three cards each, and then twelve slots of small numbers."""

OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.floordiv,
    "mod": operator.mod,
    "min": min,
    "max": max,
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    "&": operator.and_,
    "|": operator.or_,
}


class Faulted(Exception):
    pass


def walk(node, state, temps):
    def of(part):
        return walk(part, state, temps)

    match node:
        case Const(value):
            return value
        case Temp(index):
            return temps[index]
        case Load(address):
            return state[of(address)]
        case core.Lookup(table, index):
            return table[of(index)]
        case Binary(op, left, right):
            return int(OPERATIONS[op.value](of(left), of(right)))
        case core.Not(operand):
            return int(of(operand) == 0)
        case core.Cond(test, then, otherwise):
            return of(then if of(test) else otherwise)
        case core.Let(temp, value, body):
            return walk(body, state, temps | {temp: of(value)})
        case core.Bounded(value, low, high) if low <= (result := of(value)) <= high:
            return result
        case core.Bounded(site=site) | core.Fault(site):
            raise Faulted(site.message)
        case core.Fold(reduce, each):
            scopes = (temps | {each.temp: member} for member in members(each.domain, state, of))
            items = (walk(each.item, state, s) for s in scopes if walk(each.where, state, s))
            if reduce is Reduce.FIRST:
                return next(items, 0)
            return {"sum": sum, "min": min, "max": max}[reduce.value](list(items) or [0])
        case core.CanMake(zone, taken, weights, _, total):
            address, wanted = of(zone), of(total)
            choices = [
                range(
                    0, worth * (state[address + c] - (state[taken + c] if taken else 0)) + 1, worth
                )
                for c, worth in weights
            ]
            return int(any(sum(some) == wanted for some in itertools.product(*choices)))


def members(domain, state, of):
    match domain:
        case core.Range(low, high):
            return range(of(low), of(high) + 1)
        case core.Listed(lists, index):
            return lists[of(index)]
        case core.Held(zone, low, high, copies):
            counts = [(card, state[of(zone) + card]) for card in range(low, high + 1)]
            return [card for card, n in counts for _ in range(n if copies else min(n, 1))]


class Inventor:
    """Makes random expressions that keep the core's promises. Every temp is from 0 to 3."""

    def __init__(self, rng):
        self.rng = rng

    def site(self):
        return core.Site(Span(Source("t", ""), 1, 1, 1, 1), f"site {self.rng.random()}")

    def small(self, depth, temps):
        """An expression from 0 to 3."""
        kind = self.rng.randrange(5 if depth > 0 else 3)
        if kind == 0 or (kind == 1 and not temps):
            return Const(self.rng.randrange(4))
        if kind == 1:
            return Temp(self.rng.randrange(temps))
        if kind == 2:
            return Load(Const(FREE + self.rng.randrange(12)))
        if kind == 3:
            return self.load(depth, temps)
        return Binary(Op.MOD, self.any(depth - 1, temps), Const(4))

    def load(self, depth, temps):
        index, base = self.small(depth - 1, temps), FREE + self.rng.randrange(9)
        if self.rng.random() < 0.3:
            return Load(core.Lookup(tuple(self.rng.sample(range(FREE, FREE + 12), 4)), index))
        return Load(Binary(Op.ADD, *self.rng.sample([index, Const(base)], 2)))

    def domain(self, depth, temps):
        rng = self.rng
        lists = tuple(tuple(rng.choices(range(4), k=rng.randrange(4))) for _ in range(4))
        return rng.choice(
            [
                core.Range(Const(rng.randrange(2)), Const(3)),
                core.Range(self.small(depth, temps), self.small(depth, temps)),
                core.Listed(lists, self.small(depth, temps)),
                core.Held(Const(ZONE), rng.randint(1, 2), rng.randint(2, 3), rng.random() < 0.5),
            ]
        )

    def fold(self, depth, temps):
        rng, member = self.rng, Temp(temps)
        loaded = Load(Binary(Op.ADD, member, Const(FREE)))
        search = Binary(rng.choice([Op.EQ, Op.NE]), loaded, self.small(0, temps + 1))
        flags = tuple(rng.choices(range(2), k=4))
        elsewhere = Load(core.Lookup(tuple(rng.sample(range(FREE, FREE + 12), 4)), member))
        tests = [
            search,
            core.Not(loaded),
            core.Lookup(flags, loaded),
            core.Lookup(flags, member),
            Binary(rng.choice([Op.EQ, Op.NE]), elsewhere, self.small(0, temps + 1)),
            Binary(Op.LT, member, self.small(0, temps + 1)),
            self.any(depth, temps + 1),
        ]
        both = core.Cond(rng.choice(tests), rng.choice(tests), core.FALSE)
        where = rng.choice([core.TRUE, rng.choice(tests), tests[-1], both])
        item = rng.choice([core.TRUE, member, self.any(depth, temps + 1)])
        reduce = rng.choice([*Reduce, Reduce.FIRST, Reduce.FIRST])
        return core.Fold(reduce, core.Each(temps, self.domain(depth, temps), where, item))

    def search(self, depth, temps):
        """As for the piece on a place, or for one on a path whose start has been given a name."""
        rng, member, start = self.rng, Temp(temps + 1), Temp(temps)
        places = core.Lookup(tuple(rng.sample(range(FREE, FREE + 12), 4)), member)
        taken = core.Cond(Binary(Op.NE, Load(places), Const(0)), self.small(0, temps), core.FALSE)
        stands = Binary(Op.EQ, Load(Binary(Op.ADD, member, Const(FREE))), self.small(0, temps + 2))
        end = Binary(Op.MIN, Binary(Op.ADD, start, self.small(0, temps)), Const(3))
        domain = rng.choice([core.Range(start, end), core.Range(Const(1), Const(3))])
        each = core.Each(temps + 1, domain, rng.choice([taken, stands]), member)
        return core.Let(temps, self.small(depth, temps), core.Fold(Reduce.FIRST, each))

    def named_in_a_chain(self, depth, temps):
        """A name round some tests, of which not all read it."""
        a, b, c = (self.any(depth, temps + 1) for _ in range(3))
        chain = core.Cond(core.Cond(a, b, core.FALSE), c, core.FALSE)
        return core.Let(temps, self.small(depth + 1, temps), chain)

    def any(self, depth, temps):
        rng = self.rng

        def part():
            return self.any(depth - 1 - rng.randrange(2), temps)

        def binary():
            op = rng.choice(list(Op))
            if op in (Op.DIV, Op.MOD):
                return Binary(op, part(), Const(rng.choice([-3, 2, 5])))
            return Binary(op, part(), part())

        if depth <= 0:
            return self.small(0, temps)
        makers = [
            binary,
            binary,
            lambda: self.load(depth, temps),
            lambda: core.Lookup((5, -1, 0, 2), self.small(depth - 1, temps)),
            lambda: core.Not(part()),
            lambda: core.Cond(part(), part(), part()),
            lambda: core.Cond(part(), part(), core.FALSE),
            lambda: core.Cond(part(), core.TRUE, part()),
            lambda: core.Let(temps, self.small(depth - 1, temps), self.any(depth - 1, temps + 1)),
            lambda: core.Bounded(part(), -2, 6, self.site()),
            lambda: core.Cond(Binary(Op.LT, part(), Const(0)), core.Fault(self.site()), part()),
            lambda: self.search(depth - 1, temps),
            lambda: self.named_in_a_chain(depth - 2, temps),
            lambda: self.fold(depth - 1, temps),
            lambda: self.fold(depth - 1, temps),
            lambda: core.CanMake(
                Const(ZONE), rng.choice([None, TAKEN]), ((1, 1), (3, 4)), 10, part()
            ),
        ]
        return rng.choice(makers)()

    def state(self):
        held = [self.rng.randrange(3) for _ in range(3)]
        taken = [self.rng.randint(0, count) for count in held]
        free = self.rng.choices(range(4), k=12)
        return [0] * ZONE + [sum(held), *held, sum(taken), *taken, *free]


@pytest.mark.parametrize("depth", [1, 2, 3, 5])
def test_closures_give_the_values_and_the_faults_of_a_plain_walk(machine_for, depth):
    machine, inventor = machine_for(), Inventor(random.Random(depth))
    states = [inventor.state() for _ in range(12)]
    for _ in range(500):
        node = inventor.any(depth, 0)
        for state in states:
            m = machine.memory(state)
            try:
                expected = walk(node, state, {})
            except Faulted as fault:
                with pytest.raises(PlayFault, match=str(fault)):
                    machine.evaluate(m, node)
            else:
                assert repr(machine.evaluate(m, node)) == repr(expected), node
            assert machine.state(m) == tuple(state)

"""Core expressions made at random, which reach corners that no rule file does."""

from attrs import evolve
from hypothesis import given, settings
from hypothesis import strategies as st

from hoyle import wasm
from hoyle.core import expressions as core
from hoyle.core.expressions import Binary, Const, Op, Reduce
from hoyle.core.program import ASKED, Program
from hoyle.core.statements import Block, Halt
from hoyle.core.things import Board, Thing
from hoyle.errors import PlayFault
from hoyle.interpreter.machine import Machine
from hoyle.limits import LARGEST, Limits
from hoyle.source import Source, Span

CARDS = 70
SEATS = 4
NUMBERS = ASKED + SEATS
ZONE = NUMBERS + 8
OTHER_ZONE = ZONE + CARDS + 1
PLAIN = [Op.MIN, Op.MAX, Op.EQ, Op.NE, Op.LT, Op.LE, Op.BIT_AND, Op.BIT_OR]

BLANK = Program(
    title="Test",
    things=(Thing("none", {}),) * (1 + CARDS + SEATS),
    seats=tuple(range(CARDS + 1, CARDS + 1 + SEATS)),
    cards=CARDS,
    card_tables={},
    teams=(1, 2, 4, 8),
    board=Board("", (), ()),
    zones=(),
    variables=(),
    initial=(0,) * (OTHER_ZONE + CARDS + 1),
    frames=0,
    temps=10,
    blocks=(Block((), Halt(), risky=False),),
    decisions=(),
    chances=(),
    events=(),
    scores=(),
    estimates=None,
    invariants=(),
    limits=Limits(work=60),
)


class Writer:
    """Makes expressions that keep the core's promises. A temp's index is its depth."""

    def __init__(self, rng):
        self.rng = rng

    def site(self):
        line = self.rng.randrange(1, 10_000)
        return core.Site(Span(Source("test", ""), line, 1, line, 2), "it went wrong")

    def leaf(self, temps):
        leaves = [Const(self.rng.randint(-3, 6)), core.Load(Const(NUMBERS + self.rng.randrange(8)))]
        return self.rng.choice(leaves + [core.Temp(n) for n in range(temps)])

    def value(self, depth, temps):
        if not depth:
            return self.leaf(temps)
        rng = self.rng

        def part(more=0):
            return self.value(rng.randrange(depth), temps + more)

        def table():
            most = rng.choice([1, 200, 30_000, LARGEST])
            entries = tuple(rng.randint(-most * (most > 200), most) for _ in range(5))
            index = self.leaf(temps)
            inside = core.Cond(
                Binary(Op.LE, Const(0), index), Binary(Op.LT, index, Const(5)), Const(0)
            )
            return core.Cond(inside, core.Lookup(entries, index), part())

        def division():
            divisor = rng.choice([self.leaf(temps), Const(4), Const(7)])
            safe = core.Cond(divisor, divisor, core.Fault(self.site()))
            quotient = Binary(rng.choice([Op.DIV, Op.MOD]), self.bounded(part()), safe)
            return rng.choice([quotient, core.Cond(divisor, quotient, part())])

        def can_make():
            cards = rng.sample(range(1, CARDS + 1), 12)
            weights = tuple((card, rng.choice([1, 2, 2, 7, 30, 64, 70])) for card in cards)
            total = Binary(Op.SUB, Binary(Op.MOD, part(), Const(200)), Const(2))
            taken, most = rng.choice([None, OTHER_ZONE]), 3 * sum(w for _, w in weights)
            return core.CanMake(Const(ZONE), taken, weights, most, total)

        return rng.choice(
            [
                lambda: Binary(rng.choice(PLAIN), part(), part()),
                lambda: self.bounded(Binary(rng.choice([Op.ADD, Op.SUB, Op.MUL]), part(), part())),
                lambda: core.Load(Binary(Op.ADD, Binary(Op.MOD, part(), Const(8)), Const(NUMBERS))),
                lambda: core.Not(part()),
                lambda: core.Cond(part(), part(), rng.choice([Const(0), part()])),
                lambda: core.Cond(part(), Const(1), part()),
                lambda: core.Let(temps, part(), part(1)),
                *[lambda: self.fold(part, temps)] * 4,
                *(table, division, can_make),
                lambda: self.over_a_row(part, temps),
                lambda: self.search(part, temps),
                lambda: self.along_edges(part, temps),
            ]
        )()

    def bounded(self, value):
        return core.Bounded(value, -LARGEST, LARGEST, self.site())

    def fold(self, part, temps):
        rng = self.rng
        low, start = rng.randint(1, CARDS), Binary(Op.MOD, self.leaf(temps), Const(5))
        rows = tuple(tuple(rng.sample(range(-9, 300), rng.choice([0, 3, 3, 3, 9]))) for _ in "ab")
        domain = rng.choice(
            [
                core.Range(Const(rng.randint(-1, 2)), Const(rng.randint(0, 9))),
                core.Range(start, Binary(Op.ADD, start, Const(2))),
                core.Range(start, Binary(Op.MOD, part(), Const(12))),
                core.Range(Const(LARGEST - 5), Const(LARGEST)),
                core.Listed(rows, Binary(Op.MOD, self.leaf(temps), Const(2))),
                core.Held(Const(ZONE), low, min(CARDS, low + 20), rng.random() < 0.5),
                core.Held(Const(OTHER_ZONE), 1, CARDS, rng.random() < 0.5),
            ]
        )
        where = rng.choice([Const(1), part(1)])
        if isinstance(domain, core.Held) and rng.random() < 0.5:
            where = core.Cond(Binary(Op.MOD, core.Temp(temps), Const(3)), where, Const(0))
        if rng.random() < 0.2:
            where = core.Cond(core.Spend(self.site(), rng.randint(1, 5)), where, Const(0))
        each = core.Each(temps, domain, where, rng.choice([Const(1), core.Temp(temps), part(1)]))
        reduce = rng.choice(list(Reduce))
        return self.bounded(core.Fold(reduce, each))

    def lane(self, temp, temps, depth=2):
        """A small value that can be worked out for several members of a row at a time."""
        rng = self.rng
        held = core.Load(Binary(Op.ADD, core.Temp(temp), Const(ZONE)))
        if not depth:
            fixed = Binary(Op.MOD, core.Temp(temp), Const(3))
            return rng.choice([held, held, fixed, Binary(Op.MOD, self.leaf(temps), Const(4))])
        a, b = (self.lane(temp, temps, rng.randrange(depth)) for _ in "ab")
        table = tuple(rng.choice([0, 1, 7, 255, 255, 256]) for _ in range(4))
        op = rng.choice([*PLAIN, Op.ADD, Op.SUB, Op.MUL])
        choices = [
            core.Lookup(table, held),
            core.Not(a),
            core.Cond(a, b, rng.choice([Const(0), a])),
        ]
        return rng.choice([*choices, Binary(op, a, b), Binary(op, a, b)])

    def over_a_row(self, part, temps):
        rng = self.rng
        row = core.Range(Const(rng.randint(1, 5)), Const(rng.randint(16, CARDS)))
        where = rng.choice([Const(1), *[self.lane(temps, temps)] * 3])
        if rng.random() < 0.3:
            where = core.Cond(where, part(1), Const(0))
        item = rng.choice([Const(1), core.Temp(temps), self.lane(temps, temps)])
        return core.Fold(rng.choice([Reduce.SUM, *Reduce]), core.Each(temps, row, where, item))

    def search(self, part, temps):
        """Of a regular board, which suits bitboards, or of any other."""
        rng, here, there = self.rng, core.Temp(temps), core.Temp(temps + 1)
        places = range(rng.randint(1, 3), rng.choice([20, CARDS + 1]))
        shifts = rng.sample([-63, -9, -1, 1, 2, 8, 40], 4)
        near = [[place + n for n in shifts if place + n in places] for place in places]
        if rng.random() < 0.3:
            near = [rng.sample(places, rng.randint(rng.random() < 0.9, 3)) for _ in places]
        lists = core.Listed(tuple(map(tuple, near)), Binary(Op.SUB, here, Const(places.start)))
        passes = rng.choice([*[self.lane(temps + 1, temps)] * 3, part(2)])
        one = Binary(Op.ADD, Binary(Op.MOD, self.leaf(temps), Const(9)), Const(places.start))
        rows = tuple(tuple(rng.sample(places, size)) for size in (0, 5, 9))
        some = core.Listed(rows, Binary(Op.MOD, self.leaf(temps), Const(3)))
        first = rng.choice([Const(1), self.lane(temps, temps)])
        starts = core.Each(temps, rng.choice([core.Range(one, one), some]), first, here)
        whole = core.Range(Const(places.start), Const(places[-1]))
        where = rng.choice([Const(1), self.lane(temps, temps), part(1)])
        each = core.Each(temps, whole, where, rng.choice([Const(1), here]))
        steps = core.Each(temps + 1, lists, passes, there)
        return core.Search(rng.choice(list(Reduce)), each, starts, steps)

    def along_edges(self, part, temps):
        rng = self.rng
        pairs = tuple(sorted(tuple(rng.sample(range(6), 2)) for _ in range(rng.randint(1, 9))))
        length = Binary(Op.ADD, core.Temp(temps), Binary(Op.MOD, part(1), Const(7)))
        length = Binary(Op.SUB, Binary(Op.MOD, length, Const(5)), Const(1))
        lengths = core.Each(temps, core.Range(Const(1), Const(len(pairs))), Const(1), length)
        start, end = (Binary(Op.MOD, part(), Const(6)) for _ in "ab")
        trail = core.LongestTrail(6, pairs, lengths, self.site())
        return rng.choice([core.Shortest(6, pairs, lengths, start, end), trail])

    def state(self):
        numbers = [self.rng.choice([0, 0, 1, 2, 4, -1, -7, 90, 70_000, LARGEST]) for _ in range(8)]
        held = [self.rng.choice([0, 0, 0, 1, 1, 3]) for _ in range(CARDS)]
        taken = [self.rng.choice([0, 0, 0, count]) for count in held]
        return [*[0] * NUMBERS, *numbers, sum(held), *held, sum(taken), *taken]


@settings(max_examples=80 * settings().max_examples)
@given(st.randoms(use_true_random=True))
def test_any_expression_has_the_interpreters_value_or_its_fault(rng):
    writer = Writer(rng)
    program = evolve(BLANK, scores=tuple(writer.value(4, 0) for _ in range(SEATS)))
    machine, engine = Machine(program), wasm.Engine(program)
    for state in (writer.state() for _ in range(8)):
        try:
            expected = [[machine.evaluate(machine.memory(state), e)] for e in program.scores]
        except PlayFault as fault:
            expected = fault.problems
        try:
            found = list(engine.results(1, 0, [state]).scores)
        except PlayFault as fault:
            found = fault.problems
        assert found == expected

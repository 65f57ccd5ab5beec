"""Rulesets made at random, which mix the language's constructs as no author would."""

from random import Random

from hypothesis import example, given, settings
from hypothesis import strategies as st

import hoyle

PARTS = """\
game "Generated"
seats anna, ben, cleo
cards ware:
    name   count  price
    salt   4      1
    silk   3      2
    wine   2      5
    gold   1      70
zone deck: seen by nobody, refilled from discard
zone hand per seat: seen by its owner
zone discard
board:
    ring street of 7
    places port: east, west, south
    links canal:
        from   to     miles
        east   west   2
        west   south  1
        south  east   4
piece cart per seat, 1..2 on street at street[0]
piece ship on port at east
zone stack: ordered, top seen by everybody
var die per 1..2: 1..4
var total = 3
var big = 40000
var coins per seat = 1
var lit per street = false
var dug per canal = false
"""
DIVISORS = ("3", "-2", "(turn - 2)", "(total + 2)")


class Author:
    """Writes rules that load. They may well go wrong in play."""

    def __init__(self, rng):
        self.rng = rng
        self.names = 0
        self.at_once = rng.random() < 0.3
        self.procedures = []

    def name(self):
        self.names += 1
        return f"n{self.names}"

    def pick(self, *writers):
        chosen = self.rng.choice(writers)
        return chosen() if callable(chosen) else chosen

    def place(self, scope):
        return self.pick(
            "cart[me][1].at",
            "cart[next(me)][2].at",
            lambda: f"ahead(cart[me][2].at, {self.number(scope, 0)} mod 7)",
        )

    def number(self, scope, depth=2):
        if not depth:
            known = ("total", "coins[me]", "turn", "count(hand[me])", "cart[me][1].at.number")
            return self.pick(str(self.rng.randint(1, 5)), *known, *scope, *scope)
        x = self.name()

        def part(*more):
            return self.number([*scope, *more], self.rng.randrange(depth))

        return self.pick(
            lambda: self.number(scope, 0),
            lambda: f"({part()} {self.pick('+', '-')} {part()})",
            lambda: f"({part()} {self.pick('/', 'mod')} {self.pick(*DIVISORS)})",
            lambda: f"({part()} * {self.pick('-1', '2', 'total', 'big', 'big * turn * big')})",
            lambda: f"{self.pick('min', 'max')}({part()}, {part()})",
            lambda: f"(if {self.flag(scope, depth - 1)} then {part()} else {part()})",
            lambda: f"{self.pick('sum', 'min', 'max')}({part(f'{x}.price')} for {x} in hand[me])",
            lambda: f"sum({part(x)} for {x} in 1..{self.pick('3', 'coins[me]', 'turn mod 4')})",
            lambda: f"first({x} in 0..5 where {self.flag([*scope, x], depth - 1)})",
            lambda: f"count({x} in street where lit[{x}] or {self.flag(scope, depth - 1)})",
            lambda: f"distance({self.place(scope)}, {self.place(scope)})",
            lambda: f"(distance({self.place(scope)}, {self.place(scope)}) through lit)",
            lambda: f"count(group({self.place(scope)}) through lit)",
            "(distance(ship.at, south) over dug counting miles)",
            f"(longest_trail({x} in canal where dug[{x}]) counting miles)",
            "sum(die)",
        )

    def flag(self, scope, depth=2):
        x = self.name()
        plain = (
            lambda: f"{self.number(scope, depth)} {self.pick('<', '>=')} {self.number(scope, 0)}",
            lambda: f"lit[{self.place(scope)}]",
            lambda: f"hand[me] has {self.pick('salt', 'no wine', '(silk, gold)')}",
            lambda: f"cart on {self.place(scope)} is cart[me][1]",
            "(connected(east, ship.at) over dug)",
        )
        if not depth:
            return self.pick(*plain)

        def part(*more):
            return self.flag([*scope, *more], depth - 1)

        return self.pick(
            *plain,
            lambda: f"({part()} {self.pick('and', 'or', 'or not')} {part()})",
            lambda: f"({self.pick('any', 'all', 'no')} {x} in hand[me]: {part(f'{x}.price')})",
            lambda: f"(any {x} in cart[me]: {part(f'{x}.at.number')})",
            lambda: f"(any {x} in path({self.place(scope)}, 3): lit[{x}])",
        )

    def steps(self, scope, depth, count):
        scope = list(scope)
        return [line for _ in range(count) for line in self.step(scope, depth)]

    def step(self, scope, depth):
        x = self.name()

        def block(heading, *more):
            body = self.steps([*scope, *more], depth - 1, self.rng.randint(1, 2))
            return [heading, *(f"    {line}" for line in body)]

        def naming(line):
            scope.append(x)
            return [line]

        def choosing(cards):
            return [f"choose {x}: {cards}", f"move {x} to discard"]

        def doing():
            if not self.procedures:
                return ["add 1 to total"]
            zone = self.pick("hand[me]", "hand[next(me)]")
            return [f"do {self.rng.choice(self.procedures)}({self.number(scope, 1)}, {zone})"]

        simple = (
            doing,
            doing,
            lambda: [f"{self.pick('total', 'coins[me]')} = {self.number(scope)}"],
            lambda: [f"add {self.number(scope, 1)} to coins[next(me)]"],
            lambda: [f"lit[{self.place(scope)}] = {self.flag(scope, 1)}"],
            lambda: [f"move cart[me][{self.rng.randint(1, 2)}] to {self.place(scope)}"],
            lambda: [
                f"for each {x} in canal where {x}.miles > {self.number(scope, 0)}: dug[{x}] = true"
            ],
            lambda: [self.pick("roll die", f"roll die keeping ({x} in die where {x} > 2)")],
            lambda: [
                self.pick(
                    "move hand[me] to stack", "deal 1 from stack to hand[me]", "shuffle stack"
                )
            ],
            lambda: [f"deal {self.rng.randint(1, 2)} from deck to hand[me]"],
            lambda: [f"move {self.pick('hand[me]', 'every salt from hand[me]')} to discard"],
            lambda: [f"move hand[me] to hand[next(me, {self.number(scope, 0)} mod 3)]"],
            lambda: [f'say "{{me}} has {{{self.number(scope, 1)}}}."', "show hand[me] to next(me)"],
            lambda: [f'require {x}: {self.flag(scope, 1)}  else "Not with {{total}}."'],
            lambda: naming(f"let {x} = {self.number(scope)}"),
            lambda: naming(f"roll {x}: {self.pick('1..6', '(2, 3, 300)', '0..turn mod 3')}"),
            lambda: naming(f"choose {x}: 1..4 where {self.flag([*scope, x], 1)}"),
            lambda: naming(
                f"{'me' if self.at_once else 'next(me)'} may choose {x}: 0..coins[me] mod 3"
            ),
            lambda: choosing(f"{self.pick('2', '0..2', '2 different')} cards from hand[me]"),
            lambda: choosing(f"cards from hand[me] worth {self.pick('3', 'total', '71')} price"),
        )
        if not depth:
            return self.pick(*simple)
        return self.pick(
            *simple,
            lambda: block(f"if {self.flag(scope)}:"),
            lambda: block(f"if {self.flag(scope)}:") + block("else:"),
            lambda: block(f"for each {x} in 1..{self.pick('2', 'count(hand[me])')}:", x),
            lambda: block(f"for each {x} in hand[me]:", f"{x}.price"),
            lambda: block(f"repeat until {self.flag(scope, 1)}:"),
        )

    def action(self, name):
        x, y = self.name(), self.name()
        parameters, scope, first = self.pick(
            ("", [], []),
            (f"({x}: 1..3, {y}: 0..{x})", [x, y], []),
            (f"({x}: hand[me], {y}: cart[me])", [f"{x}.price", f"{y}.at.number"], []),
            (f"({x}: hand[me])", [f"{x}.price"], [f"move {x} to discard"]),
            (f"({x}: routes(ship.at, port))", [f"length({x})"], [f"move ship to {x}.end via {x}"]),
        )
        guards = [
            f"require {self.name()}: {self.flag(self.rng.choice([scope, scope[:1], []]))}"
            for _ in range(self.rng.randrange(3))
        ]
        body = [*guards, *first, *self.steps(scope, 2, self.rng.randint(1, 3))]
        return [f"action {name}{parameters}:", *(f"    {line}" for line in body)]

    def procedure(self):
        """It may do those that were written before it."""
        name, x, zone = self.name(), self.name(), self.name()
        first = self.pick([], [f"move {zone} to discard"], [f"deal 1 from deck to {zone}"])
        body = [*first, *self.steps([x], 1, self.rng.randint(1, 2)), f"total = {x} mod 9"]
        self.procedures.append(name)
        return [f"procedure {name}({x}, {zone}):", *(f"    {line}" for line in body)]

    def trigger(self):
        """Its steps may set off the other triggers, and do the procedure that set it off."""
        x = self.name()
        cause, scope = self.pick(
            (f"{x} in (salt, silk) enters discard", [f"{x}.price"]),
            ("ware enters discard", []),
            (f"cart lands on {x} in street", [f"{x}.number"]),
        )
        body = [*self.steps(scope, 0, 2), f"add {self.number(scope, 0)} to coins[me]"]
        return [f"when {self.name()}: {cause}:", *(f"    {line}" for line in body)]

    def ruleset(self):
        choice = "choose one, two, three otherwise rest"
        flow = f"take turns until turn >= 9: {choice}"
        if self.at_once:
            flow = f"repeat 3 times:\n        everyone at once: {choice}"
        lines = [
            *(line for _ in range(2) for line in self.procedure()),
            *(line for _ in range(2) for line in self.trigger()),
            *(line for name in ("one", "two", "three") for line in self.action(name)),
            "action rest: add 1 to total",
            "when windfall: wine enters hand[taker]: add 2 to coins[taker]",
            "flow:\n    for each player in seat: deal 3 from deck to hand[player]",
            f"    {flow}",
            "win rich for each player: coins[player] > 50",
            self.pick("", "never poor: coins[me] < 0", "never crowded: cart lands on street[3]"),
            ""
            if self.at_once
            else self.pick("", "draw again: (lit, total) repeats 2 times within 5 turns"),
            "" if self.at_once else self.pick("", "end blocked: turn > 3 and next(me) cannot one"),
            "define score(player) = coins[player]",
        ]
        return PARTS + "\n".join(lines) + "\n"


@settings(max_examples=30 * settings().max_examples)
@example(Author(Random(6820453)).ruleset())  # A refusal was charged for listing the moves.
@given(st.randoms(use_true_random=True).map(lambda rng: Author(rng).ruleset()))
def test_both_engines_play_any_ruleset_alike(lockstep, same_playouts, text):
    limits = hoyle.Limits(work=300, look_ahead=5, game_length=200)
    program = hoyle.loads(text, limits=limits).program()
    table = lockstep(program)
    for seed in range(4):
        table.play(seed, steps=40)
    same_playouts(program, games=5)

"""Generates code for the core's expressions, and for loops over its sequences."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from typing import assert_never

from hoyle.core.expressions import (
    TRUE,
    Binary,
    Bounded,
    CanMake,
    Cond,
    Const,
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
    Site,
    Spend,
    Temp,
    Trial,
)
from hoyle.core.faults import problem, watched_from
from hoyle.wasm import bitboards, graphs, vectors, zones
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.loop_hoisting import Hoister
from hoyle.wasm.text import Function, const, get, plus, put

_INSTRUCTIONS = {
    Op.ADD: "add",
    Op.SUB: "sub",
    Op.MUL: "mul",
    Op.EQ: "eq",
    Op.NE: "ne",
    Op.LT: "lt_s",
    Op.LE: "le_s",
    Op.BIT_AND: "and",
    Op.BIT_OR: "or",
}


class Expressions:
    """Writes expressions into one function."""

    def __init__(self, assembly: Assembly, function: Function) -> None:
        self.assembly = assembly
        self.function = function
        self.hoister = Hoister(assembly.purity, function)
        self.promoted: dict[int, str] = {}
        """The slots that this function keeps in locals, and not in the state."""

    def value(self, node: Expression) -> str:
        """Code that leaves the expression's value on the stack."""
        if self.hoister.is_worth_hoisting(node):
            return f"(i32.wrap_i64 {self.hoister.hoisted(node, lambda: self._marked(node))})"
        match node:
            case Const(value):
                return const(value)
            case Temp(index):
                return get(self.function.temps[index])
            case Load(Const(slot)) if slot in self.promoted:
                return get(self.promoted[slot])
            case Load(address):
                return f"(i32.load {self.address(address)})"
            case Lookup(table, index):
                base, shift, load = self.assembly.table(table)
                return f"({load} {self._scaled(index, shift, base)})"
            case Binary():
                return self._binary(node)
            case Not(operand):
                return f"(i32.eqz {self.value(operand)})"
            case Cond():
                return self._cond(node)
            case Let(temp, value, body):
                return self.let(temp, value, lambda: self.value(body))
            case Bounded():
                return self._bounded(node)
            case Fault(site):
                return f"(block (result i32) {self.assembly.fault(problem(site))})"
            case Spend(site, units):
                return f"{self.spend(site, units)} {const(1)}"
            case Fold() | Search():
                return self._fold(node, "i32")
            case Shortest():
                return graphs.shortest(self, node)
            case LongestTrail():
                return graphs.longest_trail(self, node)
            case CanMake():
                return self._can_make(node)
            case Trial(probe, seat, arguments):
                if self.assembly.program.probes[probe].block is None:
                    return const(1)
                return f"(call $trial{probe} {' '.join(map(self.value, (seat, *arguments)))})"
            case _:
                assert_never(node)

    @contextmanager
    def naming(self, temp: int, value: Expression | str) -> Iterator[str]:
        """Gives code that makes a temp stand for a value, for code written inside the `with`."""
        code = value if isinstance(value, str) else self.value(value)
        self.hoister.name(temp, None if isinstance(value, str) else value)
        with self.function.binding(temp) as local:
            yield put(local, code)

    def let(self, temp: int, value: Expression | str, body: Callable[[], str]) -> str:
        """Code that runs the body with the temp standing for a value, or for what code gives."""
        with self.naming(temp, value) as named:
            return f"{named} {body()}"

    def address(self, slot: Expression) -> str:
        """Code for the place in memory of a slot."""
        return self._scaled(slot, 2, 0)

    def jump(self, test: Expression, when: bool, label: str) -> str:
        """Code that goes to the label if the test's truth is `when`, and otherwise carries on.

        `and`, `or` and `any` become plain jumps, with no flag made only to be tested.
        """
        match test:
            case _ if self.hoister.is_worth_hoisting(test):
                return _jump_on(self.value(test), when, label)
            case Const(value):
                return f"(br {label})" if bool(value) == when else ""
            case Spend(site, units):
                return f"{self.spend(site, units)} {self.jump(TRUE, when, label)}"
            case Not(operand):
                return self.jump(operand, not when, label)
            case Let(temp, value, body):
                return self.let(temp, value, lambda: self.jump(body, when, label))
            case Cond(first, Const(value), rest):
                return self._short_circuit(first, True, bool(value), rest, when, label)
            case Cond(first, rest, Const(value)):
                return self._short_circuit(first, False, bool(value), rest, when, label)
            case Fold(Reduce.FIRST, Each(item=Const(value))) | Search(
                Reduce.FIRST, Each(item=Const(value))
            ) if value:
                if when:
                    return self._items(test, lambda _: f"(br {label})")
                found = self.function.label()
                search = self._items(test, lambda _: f"(br {found})")
                return f"(block {found} {search} (br {label}))"
            case _:
                return _jump_on(self.value(test), when, label)

    def choose(self, test: Expression, then: str, otherwise: str = "", result: str = "") -> str:
        """Code that runs one of two pieces of code."""
        skip, done = self.function.label(), self.function.label()
        first = f"{self.jump(test, False, skip)} {then}"
        if not otherwise:
            return f"(block {skip} {first})"
        return f"(block {done} {result} (block {skip} {first} (br {done})) {otherwise})"

    def each(self, each: Each, body: Callable[[str], str]) -> str:
        """A loop over a sequence. `body` is given the code for an item."""
        return self.loop(each, lambda where: self.choose(where, body(self.value(each.item))))

    def loop(self, each: Each, body: Callable[[Expression], str]) -> str:
        """Runs the body with each member in the temp, and gives it the untested rest of `where`."""
        before: list[str] = []

        def visit(member: str, where: Expression = each.where) -> str:
            with self.hoister.loop(before):
                return self.let(each.temp, member, lambda: body(where))

        match each.domain:
            case Range() as domain:
                text = vectors.loop(self, each, visit) or self._range_loop(domain, visit)
            case Listed() as domain:
                text = self._list_loop(domain, visit)
            case Held() as domain:
                cards, rest = zones.prefilter(domain, each)
                zone = self.address(domain.zone)
                text = zones.loop(
                    self.assembly,
                    self.function,
                    zone,
                    cards,
                    domain.copies,
                    lambda card: visit(card, rest),
                )
            case _:
                assert_never(each.domain)
        return f"{' '.join(before)} {text}"

    def spend(self, site: Site, units: int) -> str:
        """Code that spends work."""
        watched = min(watched_from(self.assembly.program.limits), 2**62)
        return (
            f"(global.set $work (i64.add (global.get $work) (i64.const {units:d})))"
            f" (if (i64.gt_s (global.get $work) (i64.const {watched:d}))"
            f" (then (call $vote {const(self.assembly.spender(site))} (i64.const {units:d}))))"
        )

    def range_ends(self, domain: Range, low: str, high: str) -> str:
        """Code that puts a range's ends in two locals."""
        values = f"{self.value(domain.low)} {self.value(domain.high)}"
        return f"{values} (local.set {high}) (local.set {low})"

    def _range_loop(self, domain: Range, body: Callable[[str], str]) -> str:
        again = self.function.label()
        with self.function.scratch() as member, self.function.scratch() as last:
            ends = self.range_ends(domain, member, last)
            # Testing before the step is what lets a range end at the largest integer.
            more = f"(i32.ne {get(member)} {get(last)}) {put(member, plus(get(member), 1))}"
            return (
                f"{ends} (if (i32.le_s {get(member)} {get(last)})"
                f" (then (loop {again} {body(get(member))} (br_if {again} {more}))))"
            )

    def list_ends(self, domain: Listed, start: str, stop: str) -> tuple[str, int, str]:
        """Code that points two locals at a list's ends, with the log of its width and its load."""
        if isinstance(domain.index, Const):
            chosen = domain.lists[domain.index.value]
            base, shift, load = self.assembly.table(chosen)
            end = base + (len(chosen) << shift)
            return f"{put(start, const(base))} {put(stop, const(end))}", shift, load
        starts, shift, load = self.assembly.lists(domain.lists)
        entry = plus(f"(i32.shl {self.value(domain.index)} {const(2)})", starts)
        ends = (
            f"{put(start, entry)} {put(stop, f'(i32.load offset=4 {get(start)})')}"
            f" {put(start, f'(i32.load {get(start)})')}"
        )
        return ends, shift, load

    def _list_loop(self, domain: Listed, body: Callable[[str], str]) -> str:
        again = self.function.label()
        with self.function.scratch() as at, self.function.scratch() as stop:
            ends, shift, load = self.list_ends(domain, at, stop)
            more = f"(i32.ne {get(at)} {get(stop)})"
            return (
                f"{ends} (if {more} (then (loop {again} {body(f'({load} {get(at)})')}"
                f" {put(at, plus(get(at), 1 << shift))} (br_if {again} {more}))))"
            )

    def _marked(self, node: Expression) -> str:
        """The value in 64 bits with bit 32 set, since 0 marks a hoisted value as not computed."""
        return f"(i64.or (i64.extend_i32_u {self.value(node)}) (i64.const {2**32}))"

    def _short_circuit(
        self,
        first: Expression,
        decides: bool,
        gives: bool,
        rest: Expression,
        when: bool,
        label: str,
    ) -> str:
        if gives == when:
            return f"{self.jump(first, decides, label)} {self.jump(rest, when, label)}"
        past = self.function.label()
        return f"(block {past} {self.jump(first, decides, past)} {self.jump(rest, when, label)})"

    def _scaled(self, index: Expression, shift: int, base: int) -> str:
        match index:
            case Const(value):
                return const(base + (value << shift))
            case Binary(Op.ADD, Const(value), rest) | Binary(Op.ADD, rest, Const(value)):
                return self._scaled(rest, shift, base + (value << shift))
            case _:
                code = self.value(index)
                return plus(f"(i32.shl {code} {const(shift)})" if shift else code, base)

    def _cond(self, node: Cond) -> str:
        then, otherwise = self.value(node.then), self.value(node.otherwise)
        if isinstance(node.then, Const | Temp) and isinstance(node.otherwise, Const | Temp):
            return f"(select {then} {otherwise} {self.value(node.test)})"
        return self.choose(node.test, then, otherwise, "(result i32)")

    def _binary(self, node: Binary) -> str:
        left, right = self.value(node.left), self.value(node.right)
        if node.op in _INSTRUCTIONS:
            return f"(i32.{_INSTRUCTIONS[node.op]} {left} {right})"
        if node.op in (Op.DIV, Op.MOD) and isinstance(node.right, Const) and node.right.value > 0:
            return self._divided(node.op, left, node.right.value)
        with self.function.scratch() as a, self.function.scratch() as b:
            operands = f"{left} {right} (local.set {b}) (local.set {a})"
            return f"{operands} {_formula(node.op, get(a), get(b))}"

    def _divided(self, op: Op, dividend: str, divisor: int) -> str:
        """Division by a constant above 0, which needs putting right only below 0."""
        if divisor.bit_count() == 1:
            if op is Op.DIV:
                return f"(i32.shr_s {dividend} {const(divisor.bit_length() - 1)})"
            return f"(i32.and {dividend} {const(divisor - 1)})"
        with self.function.scratch() as kept:
            if op is Op.DIV:
                rounded = f"(i32.div_s (local.tee {kept} {dividend}) {const(divisor)})"
                sign = f"(i32.shr_s (i32.rem_s {get(kept)} {const(divisor)}) {const(31)})"
                return f"(i32.add {rounded} {sign})"
            remainder = f"(local.tee {kept} (i32.rem_s {dividend} {const(divisor)}))"
            sign = f"(i32.shr_s {get(kept)} {const(31)})"
            return f"(i32.add {remainder} (i32.and {sign} {const(divisor)}))"

    def _bounded(self, node: Bounded) -> str:
        with self.function.scratch("i64") as wide:
            excess = f"(i64.sub {get(wide)} (i64.const {node.low:d}))"
            outside = f"(i64.gt_u {excess} (i64.const {node.high - node.low:d}))"
            if node.high < node.low:
                outside = const(1)
            check = f"(if {outside} (then {self.assembly.fault(problem(node.site))}))"
            return f"{put(wide, self._wide(node.value))} {check} (i32.wrap_i64 {get(wide)})"

    def _wide(self, node: Expression) -> str:
        match node:
            case Const(value):
                return f"(i64.const {value % 2**64:d})"
            case Binary(Op.ADD | Op.SUB | Op.MUL as op, left, right):
                return f"(i64.{_INSTRUCTIONS[op]} {self._wide(left)} {self._wide(right)})"
            case Let(temp, value, body):
                return self.let(temp, value, lambda: self._wide(body))
            case Fold(Reduce.SUM) | Search(Reduce.SUM):
                return self._fold(node, "i64")
            case _:
                return f"(i64.extend_i32_s {self.value(node)})"

    def _can_make(self, node: CanMake) -> str:
        with self.function.scratch() as zone, self.function.scratch() as total:
            operands = f"{put(zone, self.address(node.zone))} {put(total, self.value(node.total))}"
            small_sums = partial(zones.small_sums, self.function, node, zone)
            fixed = self.hoister.is_invariant(node.zone)
            sums = self.hoister.hoisted(node.zone, small_sums) if fixed else small_sums()
            return f"{operands} {zones.can_make(self.assembly, node, zone, total, sums)}"

    def _items(self, node: Fold | Search, body: Callable[[str], str]) -> str:
        if isinstance(node, Search):
            return bitboards.search(self, node, body) or graphs.search(self, node, body)
        return self.each(node.each, body)

    def _fold(self, node: Fold | Search, kind: str) -> str:
        if node.reduce is Reduce.FIRST:
            done = self.function.label()
            search = self._items(node, lambda item: f"(br {done} {item})")
            return f"(block {done} (result i32) {search} {const(0)})"
        if node.reduce is Reduce.SUM:
            if (
                kind == "i32"
                and isinstance(node, Fold)
                and (sums := vectors.total(self, node.each))
            ):
                return sums
            with self.function.scratch(kind) as total:

                def add(item: str) -> str:
                    item = item if kind == "i32" else f"(i64.extend_i32_s {item})"
                    return put(total, f"({kind}.add {get(total)} {item})")

                return f"{put(total, f'({kind}.const 0)')} {self._items(node, add)} {get(total)}"
        op, worst = (Op.MIN, 2**31 - 1) if node.reduce is Reduce.MIN else (Op.MAX, -(2**31))
        scratch = self.function.scratch
        with scratch() as best, scratch() as seen, scratch() as latest:
            better = f"{put(best, _formula(op, get(best), get(latest)))} {put(seen, const(1))}"
            loop = self._items(node, lambda item: f"{put(latest, item)} {better}")
            return (
                f"{put(best, const(worst))} {put(seen, const(0))} {loop}"
                f" (select {get(best)} {const(0)} {get(seen)})"
            )


def _jump_on(code: str, when: bool, label: str) -> str:
    return f"(br_if {label} {code if when else f'(i32.eqz {code})'})"


def _formula(op: Op, a: str, b: str) -> str:
    if op in (Op.MIN, Op.MAX):
        return f"(select {a} {b} (i32.{'lt_s' if op is Op.MIN else 'gt_s'} {a} {b}))"
    # The machine rounds toward 0, which is one too high if a remainder opposes the divisor.
    remainder = f"(i32.rem_s {a} {b})"
    opposed = f"(i32.lt_s (i32.xor {remainder} {b}) {const(0)})"
    too_high = f"(i32.and (i32.ne {remainder} {const(0)}) {opposed})"
    if op is Op.DIV:
        return f"(i32.sub (i32.div_s {a} {b}) {too_high})"
    return f"(i32.add {remainder} (select {b} {const(0)} {too_high}))"

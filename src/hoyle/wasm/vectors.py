"""Loop vectorization: evaluates a test or a term for four members of a fixed range at a time.

It suits the commonest loop over a board, which reads a variable of each place and compares it with
something that the loop does not change. A test becomes a bit mask of the members that pass.
"""

import struct
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from itertools import pairwise
from typing import TYPE_CHECKING

from hoyle.analysis.folding import Evaluator, NotConstant, add, addends, is_cheap
from hoyle.analysis.purity import STATE, Purity
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Binary,
    Cond,
    Const,
    Each,
    Expression,
    Let,
    Load,
    Lookup,
    Not,
    Op,
    Range,
    Temp,
)
from hoyle.wasm.text import const, get, plus, put

if TYPE_CHECKING:
    from hoyle.wasm.expressions import Expressions

_LANES = 4
WORD = 64
_MOST_OPERATIONS = 32
_SIZES = range(12, 8 * WORD + 1)
_ARITHMETIC = {
    Op.ADD: "i32x4.add",
    Op.SUB: "i32x4.sub",
    Op.MUL: "i32x4.mul",
    Op.MIN: "i32x4.min_s",
    Op.MAX: "i32x4.max_s",
    Op.BIT_AND: "v128.and",
    Op.BIT_OR: "v128.or",
}
_COMPARISONS = {Op.EQ: "i32x4.eq", Op.NE: "i32x4.ne", Op.LT: "i32x4.lt_s", Op.LE: "i32x4.le_s"}

_Code = Callable[[int], str]
"""Gives the code of a vector, from the index of the member in its first lane."""


class _Unsuitable(Exception):
    """An expression has no vector form."""


class Vectors:
    """The vector forms of expressions in which a temp takes each of some consecutive values."""

    def __init__(self, purity: Purity, temp: int, members: range) -> None:
        self._purity = purity
        self._temp = temp
        self.members = members
        self._invariants: list[Expression] = []
        self._locals: list[str] = []
        self._room = 0
        self._for_all = False

    def test(self, node: Expression, for_all: bool = False) -> _Code | None:
        """All ones in each lane where the expression is not 0, if it has a vector form.

        `for_all` says that a plain loop could evaluate it for every member, with no test before.
        """
        return self._attempt(self._test, node, for_all)

    def terms(self, each: Each) -> _Code | None:
        """Each item of a sequence, and 0 for the members that fail, if that has a vector form."""
        test, known = self.test(each.where, for_all=True), len(self._invariants)
        item = self._attempt(self._number, each.item, for_all=each.where == TRUE)
        if each.where == TRUE or not (test and item):
            return test and item
        # The test may be what keeps an index of the item in range.
        is_safe = all(map(is_cheap, self._invariants[known:]))
        return _applied("v128.and", item, test) if is_safe else None

    def prepared(self, code: "Expressions") -> str:
        """Code that computes the invariants. Call this before any vector's code is asked for."""
        self._locals = [code.function.local("v128") for _ in self._invariants]
        pairs = zip(self._locals, self._invariants, strict=True)
        return " ".join(put(name, f"(i32x4.splat {code.value(node)})") for name, node in pairs)

    def words(self, test: _Code) -> list[str]:
        """Code for a bit for each member that passes, 64 at a time."""
        size, words = len(self.members), []
        for start in range(0, size, WORD):
            parts = []
            for first in range(start, min(size, start + WORD), 16):
                a, b, c, d = (
                    test(n) if n < size else _splat(0) for n in range(first, first + 16, 4)
                )
                halves = f"(i16x8.narrow_i32x4_s {a} {b}) (i16x8.narrow_i32x4_s {c} {d})"
                bits = f"(i64.extend_i32_u (i8x16.bitmask (i8x16.narrow_i16x8_s {halves})))"
                parts.append(f"(i64.shl {bits} (i64.const {first - start}))")
            inside = (1 << min(WORD, size - start)) - 1
            words.append(f"(i64.and {joined('i64.or', parts)} (i64.const {inside}))")
        return words

    def _attempt(self, make: Callable[..., _Code], node: Expression, for_all: bool) -> _Code | None:
        known, self._room, self._for_all = len(self._invariants), _MOST_OPERATIONS, for_all
        if self._purity.of(node).branch_free:
            with suppress(_Unsuitable):
                return make(node, {})
        del self._invariants[known:]
        return None

    def _test(self, node: Expression, named: Mapping[int, Expression]) -> _Code:
        match node:
            case Binary(op, left, right) if op in _COMPARISONS and self._varies(node, named):
                return _applied(_COMPARISONS[op], *(self._number(n, named) for n in (left, right)))
            case Binary(Op.BIT_AND | Op.BIT_OR as op, left, right) if _is_test(node):
                return _applied(_ARITHMETIC[op], *(self._test(n, named) for n in (left, right)))
            case Not(operand):
                return _applied("v128.not", self._test(operand, named))
            case Let(temp, value, body):
                return self._test(body, {**named, temp: value})
        return _applied("i32x4.ne", self._number(node, named), lambda _: _splat(0))

    def _number(self, node: Expression, named: Mapping[int, Expression]) -> _Code:
        self._room -= 1
        if self._room < 0:
            raise _Unsuitable
        if isinstance(node, Const):
            return lambda _: _splat(node.value)
        if not self._varies(node, named):
            if node not in self._invariants:
                self._invariants.append(node)
            index = self._invariants.index(node)
            return lambda _: get(self._locals[index])
        if (values := self.fixed(node)) is not None:
            return lambda n: _constant(values[n : n + _LANES])
        match node:
            case Temp(temp):
                return self._number(named[temp], named)
            case Let(temp, value, body):
                return self._number(body, {**named, temp: value})
            case Load(address) if slots := self.fixed(address):
                if slots[0] >= 0 and _are_consecutive(slots):
                    return lambda n: f"(v128.load {const(4 * slots[n])})"
            case Load(address) if self._for_all:
                return self._row(address, named)
            case Lookup(table, key):
                return _looked_up(table, self._number(key, named))
            case Cond(test, then, otherwise):
                arms = (self._number(n, named) for n in (then, otherwise))
                return _applied("v128.bitselect", *arms, self._test(test, named))
            case Binary(op, left, right) if op in _ARITHMETIC:
                return _applied(_ARITHMETIC[op], *(self._number(n, named) for n in (left, right)))
            case Not() | Binary(Op.EQ | Op.NE | Op.LT | Op.LE):
                return _applied("i32x4.neg", self._test(node, named))
        raise _Unsuitable

    def _row(self, address: Expression, named: Mapping[int, Expression]) -> _Code:
        """Loads from consecutive slots whose start is known only in play, as `men[me][spot]`."""
        sums: dict[bool, Expression] = {False: FALSE, True: FALSE}
        for part in addends(address):
            varies = self._varies(part, named)
            sums[varies] = add(sums[varies], part)
        steps = self.fixed(sums[True])
        if not (steps and _are_consecutive(steps)):
            raise _Unsuitable
        base = self._number(sums[False], {})

        def load(n: int) -> str:
            slot = plus(f"(i32x4.extract_lane 0 {base(n)})", steps[n])
            return f"(v128.load (i32.shl {slot} {const(2)}))"

        return load

    def _varies(self, node: Expression, named: Mapping[int, Expression]) -> bool:
        return not self._purity.of(node).temps.isdisjoint({self._temp, *named})

    def fixed(self, node: Expression) -> list[int] | None:
        """The value for each member, if it depends on nothing else."""
        traits = self._purity.of(node)
        if traits.temps != {self._temp} or traits.effects & STATE:
            return None
        evaluator = Evaluator()
        with suppress(NotConstant):
            return [evaluator.value(node, {Temp(self._temp): member}) for member in self.members]
        return None


def over(purity: Purity, each: Each) -> Vectors | None:
    """The vectors of a loop, if its domain is a fixed range of a useful size."""
    match each.domain:
        case Range(Const(low), Const(high)) if high - low + 1 in _SIZES:
            return Vectors(purity, each.temp, range(low, high + 1))
    return None


def suits(purity: Purity, each: Each) -> bool:
    """Whether all of a sequence has a vector form."""
    vectors = over(purity, each)
    return bool(vectors and vectors.terms(each))


def total(code: "Expressions", each: Each) -> str | None:
    """Code for the sum of a sequence in 32 bits, if that has a vector form."""
    vectors = over(code.assembly.purity, each)
    if not (vectors and (item := vectors.terms(each))):
        return None
    size, before = len(vectors.members), vectors.prepared(code)
    with code.function.scratch("v128") as sums:
        terms = [item(n) for n in range(0, size, _LANES)]
        terms[-1] = f"(v128.and {terms[-1]} {_constant([-1] * ((size - 1) % _LANES + 1))})"
        lanes = [f"(i32x4.extract_lane {n} {get(sums)})" for n in range(_LANES)]
        return f"{before} {put(sums, joined('i32x4.add', terms))} {joined('i32.add', lanes)}"


def loop(code: "Expressions", each: Each, body: Callable[[str, Expression], str]) -> str | None:
    """A loop over only the members that pass the first test of `where`, if that has a vector form.

    `body` is given the code for a member, and the rest of `where`.
    """
    vectors = over(code.assembly.purity, each)
    first, rest = _split(each.where)
    if not (vectors and each.temp in code.assembly.purity.of(first).temps):
        return None
    if not (test := vectors.test(first, for_all=True)):
        return None
    before, words = vectors.prepared(code), vectors.words(test)
    return before + set_bits(code, words, vectors.members.start, lambda member: body(member, rest))


def set_bits(
    code: "Expressions", words: Sequence[str], first: int, body: Callable[[str], str]
) -> str:
    """Runs the body for each bit that is set in some words, where bit 0 stands for `first`."""
    function = code.function
    next_bit, next_word = function.label(), function.label()
    masks = [function.local("i64") for _ in words]
    mask, some = get(masks[0]), f"(i64.ne {get(masks[0])} (i64.const 0))"
    with function.scratch() as base:
        member = f"(i32.add {get(base)} (i32.wrap_i64 (i64.ctz {mask})))"
        others = put(masks[0], f"(i64.and {mask} (i64.sub {mask} (i64.const 1)))")
        visit = f"{body(member)} {others}"
        text = f"(if {some} (then (loop {next_bit} {visit} (br_if {next_bit} {some}))))"
        if len(words) > 1:
            shifted = " ".join(put(a, get(b)) for a, b in pairwise(masks))
            onward = f"(local.tee {base} {plus(get(base), WORD)})"
            more = f"(i32.ne {onward} {const(first + WORD * len(words))})"
            text = f"(loop {next_word} {text} {shifted} (br_if {next_word} {more}))"
        return f"{' '.join(map(put, masks, words))} {put(base, const(first))} {text}"


def _are_consecutive(numbers: list[int]) -> bool:
    return numbers == [*range(numbers[0], numbers[0] + len(numbers))]


def _split(test: Expression) -> tuple[Expression, Expression]:
    """The first of some tests that are joined by `and`, and the others."""
    match test:
        case Cond(first, rest, Const(0)):
            head, tail = _split(first)
            return head, rest if tail == TRUE else Cond(tail, rest, Const(0))
    return test, TRUE


def _is_test(node: Expression) -> bool:
    match node:
        case Binary(Op.BIT_AND | Op.BIT_OR, left, right):
            return _is_test(left) and _is_test(right)
        case Binary(op):
            return op in _COMPARISONS
    return isinstance(node, Not)


def _looked_up(table: Sequence[int], index: _Code) -> _Code:
    """A shuffle of bytes, for a table that is 0 but for a run of up to 16 small entries."""
    filled = [key for key, entry in enumerate(table) if entry] or [0]
    entries = table[filled[0] : filled[-1] + 1]
    if len(entries) > 16 or not all(0 <= entry < 256 for entry in entries):
        raise _Unsuitable
    row = _constant(struct.unpack("<4i", bytes(entries).ljust(16, b"\0")))

    def code(n: int) -> str:
        # A byte of 16 or more selects 0, as the upper bytes of each lane must.
        key = f"(i32x4.min_u (i32x4.sub {index(n)} {_splat(filled[0])}) {_splat(16)})"
        return f"(i8x16.swizzle {row} (v128.or {key} {_splat(-256)}))"

    return code


def _applied(instruction: str, *operands: _Code) -> _Code:
    return lambda n: f"({instruction} {' '.join(operand(n) for operand in operands)})"


def joined(instruction: str, terms: Sequence[str]) -> str:
    return terms[0] + "".join(f" {term} {instruction}" for term in terms[1:])


def _constant(values: Sequence[int]) -> str:
    lanes = [*values, *[0] * _LANES][:_LANES]
    return f"(v128.const i32x4 {' '.join(str(lane % 2**32) for lane in lanes)})"


def _splat(value: int) -> str:
    return _constant([value] * _LANES)

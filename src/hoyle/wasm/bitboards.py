"""Flood fill on bitboards: a `Search` of a small, regular board, with shifts in place of a queue.

On a grid, the steps from every cell are the same few differences between the numbers of cells. So
one shift and two masks take all that has been reached one step further in a direction.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING

from attrs import evolve

from hoyle.core.expressions import Const, Each, Listed, Reduce, Search, Temp
from hoyle.wasm import vectors
from hoyle.wasm.text import const, get, plus, put
from hoyle.wasm.vectors import WORD

if TYPE_CHECKING:
    from hoyle.wasm.expressions import Expressions

_MOST_WORDS = 3
_MOST_SHIFTS = 8


def search(code: "Expressions", node: Search, body: Callable[[str], str]) -> str | None:
    """A loop over the items of a search, if their order is of no account and the board suits."""
    each, steps, purity, function = node.each, node.steps, code.assembly.purity, code.function
    places = vectors.over(purity, evolve(steps, domain=each.domain))
    if (
        not (places and len(places.members) <= _MOST_WORDS * WORD and purity.of(node).pure)
        or node.is_local
        or (node.reduce is Reduce.FIRST and not isinstance(each.item, Const))
        or each.temp in purity.of(steps.where).temps
        or not (shifts := _shifts(vectors.Vectors(purity, each.temp, places.members), steps))
        or not (test := places.test(steps.where))
    ):
        return None
    first, size = places.members.start, -(-len(places.members) // WORD)
    reached, earlier, passing = ([function.local("i64") for _ in range(size)] for _ in range(3))
    text = _starts(code, node.starts, places.members, reached)
    flood = places.prepared(code) + " ".join(map(put, passing, places.words(test)))
    flood += _flood(code, shifts, reached, earlier, passing)
    before: list[str] = []

    def visit(place: str) -> str:
        with code.hoister.loop(before):
            return code.let(
                each.temp, place, lambda: code.choose(each.where, body(code.value(each.item)))
            )

    visits = vectors.set_bits(code, [*map(get, reached)], first, visit)
    return f"{text} {' '.join(before)} {flood} {visits}"


def _shifts(places: vectors.Vectors, steps: Each) -> dict[int, int] | None:
    """For each difference that a step makes, the bits of the places that it can lead to."""
    if not isinstance(steps.domain, Listed) or steps.item != Temp(steps.temp):
        return None
    lists, members, found = steps.domain.lists, places.members, defaultdict[int, int](int)
    for place, row in zip(members, places.fixed(steps.domain.index) or (), strict=False):
        for there in lists[row] if 0 <= row < len(lists) else ():
            found[there - place] |= 1 << (there - members.start)
    is_regular = len(found) <= _MOST_SHIFTS and all(0 < abs(shift) < WORD for shift in found)
    return found if is_regular else None


def _starts(code: "Expressions", starts: Each, places: range, words: Sequence[str]) -> str:
    """Code that sets some locals to the bits of a sequence's items."""
    purity, domain = code.assembly.purity, starts.domain
    lanes = vectors.Vectors(purity, starts.temp, places)
    test = lanes.test(starts.where)
    if test and isinstance(domain, Listed) and starts.item == Temp(starts.temp):
        rows = (sum(1 << places.index(p) for p in {*row} if p in places) for row in domain.lists)
        size = 8 * len(words)
        table = code.assembly.place(b"".join(row.to_bytes(size, "little") for row in rows))
        with code.function.scratch() as row:
            text = put(row, f"(i32.mul {code.value(domain.index)} {const(size)})")
            text += lanes.prepared(code)
            for n, (word, passing) in enumerate(zip(words, lanes.words(test), strict=True)):
                listed = f"(i64.load offset={table + 8 * n} {get(row)})"
                text += put(word, f"(i64.and {listed} {passing})")
            return text

    def add(item: str) -> str:
        with code.function.scratch() as bit:
            text = put(bit, plus(item, -places.start))
            for n, word in enumerate(words):
                is_here = f"(i32.eq (i32.shr_u {get(bit)} {const(6)}) {const(n)})"
                mask = f"(i64.shl (i64.extend_i32_u {is_here}) (i64.extend_i32_u {get(bit)}))"
                text += put(word, f"(i64.or {get(word)} {mask})")
            return text

    return " ".join(put(word, "(i64.const 0)") for word in words) + code.each(starts, add)


def _flood(
    code: "Expressions",
    shifts: dict[int, int],
    reached: Sequence[str],
    earlier: Sequence[str],
    passing: Sequence[str],
) -> str:
    """Code that steps in each direction in turn, until that reaches nothing new."""
    again, size = code.function.label(), len(reached)
    text = " ".join(put(old, get(word)) for old, word in zip(earlier, reached, strict=True))
    for shift, targets in shifts.items():
        onward, back = ("shl", "shr_u") if shift > 0 else ("shr_u", "shl")
        # A word takes the carry from the one behind it, so that one must not have changed yet.
        for n in reversed(range(size)) if shift > 0 else range(size):
            moved = f"(i64.{onward} {get(reached[n])} (i64.const {abs(shift)}))"
            if 0 <= (behind := n - 1 if shift > 0 else n + 1) < size:
                carry = f"(i64.{back} {get(reached[behind])} (i64.const {WORD - abs(shift)}))"
                moved = f"(i64.or {moved} {carry})"
            allowed = f"(i64.and {get(passing[n])} (i64.const {(targets >> WORD * n) % 2**WORD}))"
            text += put(reached[n], f"(i64.or {get(reached[n])} (i64.and {moved} {allowed}))")
    changes = [f"(i64.xor {get(a)} {get(b)})" for a, b in zip(reached, earlier, strict=True)]
    changed = f"(i64.ne {vectors.joined('i64.or', changes)} (i64.const 0))"
    return f"(loop {again} {text} (br_if {again} {changed}))"

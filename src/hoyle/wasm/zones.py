"""Generates code that reads zones.

A zone is mostly zeros, so a loop first makes a bit mask of the cards that it holds, with SIMD.
"""

from collections.abc import Callable

from hoyle.core.expressions import CanMake, Cond, Const, Each, Expression, Held, Lookup, Temp
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.text import Function, const, get, plus, put

_MASK_BITS = 64


def loop(
    assembly: Assembly,
    function: Function,
    address: str,
    wanted: list[int],
    each_copy: bool,
    body: Callable[[str], str],
) -> str:
    """Runs the body with the code for each of the wanted cards in the zone at an address."""
    if not wanted:
        return f"(drop {address})"
    scratch, next_card, next_copy = function.scratch, function.label(), function.label()
    with (
        scratch() as zone,
        scratch() as first,
        scratch() as card,
        scratch() as copies,
        scratch("i64") as mask,
    ):
        setting_out = f"{put(zone, address)} {put(first, const(wanted[0]))}"
        visit = body(get(card))
        if each_copy:
            visit = (
                f"{put(copies, f'(i32.load {_slot(zone, card)})')} (loop {next_copy} {visit}"
                f" (br_if {next_copy} (local.tee {copies} {plus(get(copies), -1)})))"
            )
        lowest = f"(i32.add {get(first)} (i32.wrap_i64 (i64.ctz {get(mask)})))"
        others = f"(i64.and {get(mask)} (i64.sub {get(mask)} (i64.const 1)))"
        some = f"(i64.ne {get(mask)} (i64.const 0))"
        visits = (
            f"(if {some} (then (loop {next_card} {put(card, lowest)} {put(mask, others)} {visit}"
            f" (br_if {next_card} {some}))))"
        )
        bits = sum(1 << (one - wanted[0]) for one in wanted)
        size = bits.bit_length()
        held = _held(_slot(zone, first), min(size, _MASK_BITS))
        if size <= _MASK_BITS:
            return f"{setting_out} {put(mask, f'(i64.and {held} (i64.const {bits}))')} {visits}"
        filters = assembly.place(bits.to_bytes(size // 8 + 8, "little"))
        passing = (
            f"(i64.load offset={filters} (i32.shr_u {plus(get(first), -wanted[0])} {const(3)}))"
        )
        next_mask = function.label()
        return (
            f"{setting_out} (loop {next_mask} {put(mask, f'(i64.and {held} {passing})')} {visits}"
            f" {put(first, plus(get(first), _MASK_BITS))}"
            f" (br_if {next_mask} (i32.le_s {get(first)} {const(wanted[-1])})))"
        )


def can_make(assembly: Assembly, node: CanMake, zone: str, total: str, sums: str) -> str:
    """Code for whether cards add up to a total, given two locals and the code for `small_sums`."""
    weights = assembly.words([n for card, worth in node.weights for n in (4 * card, worth)])
    taken = const(-1 if node.taken is None else 4 * node.taken)
    cards = f"{taken} {const(weights)} {const(weights + 8 * len(node.weights))}"
    bit = f"(i32.wrap_i64 (i64.shr_u {sums} (i64.extend_i32_u {get(total)})))"
    room = f"{const(node.most)} {const(assembly.sums(node.most))}"
    return (
        f"(if (result i32) (i32.lt_u {get(total)} {const(_MASK_BITS)})"
        f" (then (i32.and {bit} {const(1)}))"
        f" (else (call $can_make_large {get(zone)} {get(total)} {cards} {room})))"
    )


def small_sums(function: Function, node: CanMake, zone: str) -> str:
    """Code for a bit for each subset sum below 64. Cards of one worth are counted together."""
    by_worth: dict[int, list[str]] = {}
    for card, worth in node.weights:
        count = f"(i32.load offset={4 * card} {get(zone)})"
        if node.taken is not None:
            count = f"(i32.sub {count} (i32.load {const(4 * (node.taken + card))}))"
        if worth < _MASK_BITS:
            by_worth.setdefault(worth, []).append(count)
    with function.scratch("i64") as sums, function.scratch() as left:
        text = [put(sums, "(i64.const 1)")]
        for worth, (first, *others) in by_worth.items():
            again = function.label()
            wider = f"(i64.or {get(sums)} (i64.shl {get(sums)} (i64.const {worth:d})))"
            text.append(
                f"{first} {' '.join(f'{count} (i32.add)' for count in others)} (local.set {left})"
                f" (if {get(left)} (then (loop {again} {put(sums, wider)}"
                f" (br_if {again} (local.tee {left} {plus(get(left), -1)})))))"
            )
        return f"{' '.join(text)} {get(sums)}"


def prefilter(domain: Held, each: Each) -> tuple[list[int], Expression]:
    """The cards that pass the part of a `where` that only reads a table, and the rest of it."""
    cards = range(domain.low, domain.high + 1)
    match each.where:
        case Cond(Lookup(table, Temp(each.temp)), rest, Const(0)):
            return [card for card in cards if card < len(table) and table[card]], rest
        case _:
            return list(cards), each.where


def _slot(zone: str, card: str) -> str:
    return f"(i32.add {get(zone)} (i32.shl {get(card)} {const(2)}))"


def _held(start: str, size: int) -> str:
    """A mask with a bit for each slot that is not 0. The bits from `size` on mean nothing."""
    mask = ""
    for first in range(0, size, 16):
        offsets = [4 * (slot if slot < size else first) for slot in range(first, first + 16, 4)]
        a, b, c, d = (f"(v128.load offset={offset} {start})" for offset in offsets)
        narrowed = (
            f"(i8x16.narrow_i16x8_s (i16x8.narrow_i32x4_s {a} {b}) (i16x8.narrow_i32x4_s {c} {d}))"
        )
        bits = f"(i64.extend_i32_u (i8x16.bitmask (i8x16.neg {narrowed})))"
        mask = f"(i64.or {mask} (i64.shl {bits} (i64.const {first})))" if mask else bits
    return mask

"""Generates code for the operations on graphs: `Search`, `Shortest` and `LongestTrail`."""

from bisect import bisect_left
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from hoyle.core.expressions import (
    Each,
    Expression,
    Listed,
    LongestTrail,
    Search,
    Shortest,
)
from hoyle.wasm.optimise.simplify import padded
from hoyle.wasm.text import const, get, plus, put

if TYPE_CHECKING:
    from hoyle.wasm.expressions import Expressions


def search(code: "Expressions", node: Search, body: Callable[[str], str]) -> str:
    """A breadth-first loop over the items of a search. `body` is given the code for an item.

    A place has been reached if its stamp is the number of this search, so nothing is cleared.
    """
    function, each, size = code.function, node.each, len(code.assembly.program.things)
    again, before = function.label(), list[str]()
    with (
        _buffer(code, "stamps", 8 * size) as stamps,
        _buffer(code, "queue", 4 * size + 4) as queue,
        function.scratch("i64") as number,
        function.scratch() as head,
        function.scratch() as tail,
    ):

        def reach(place: str, test: Expression) -> str:
            with function.scratch() as at, function.scratch() as is_new:
                stamp = f"offset={stamps} {get(at)}"
                fresh = f"(i64.ne (i64.load {stamp}) {get(number)})"
                text = f"(i32.store {get(tail)} (local.tee {at} {place}))"
                text += put(at, f"(i32.shl {get(at)} {const(3)})")
                if not code.assembly.purity.of(test).branch_free:
                    add = f"(i64.store {stamp} {get(number)}) {put(tail, plus(get(tail), 4))}"
                    return f"{text} (if {fresh} (then {code.choose(test, add)}))"
                # Writing every place and keeping only some spares a branch that often misses.
                passes = f"(i32.ne {code.value(test)} {const(0)})"
                kept = f"(select {get(number)} (i64.load {stamp}) {get(is_new)})"
                grown = f"(i32.add {get(tail)} (i32.shl {get(is_new)} {const(2)}))"
                return (
                    f"{text} {put(is_new, f'(i32.and {fresh} {passes})')}"
                    f" (i64.store {stamp} {kept}) {put(tail, grown)}"
                )

        def reach_all(sequence: Each) -> str:
            return _loop(code, sequence, lambda test: reach(code.value(sequence.item), test))

        def visit() -> str:
            return f"{code.choose(each.where, body(code.value(each.item)))} {reach_all(node.steps)}"

        starts = reach_all(node.starts)
        with code.hoister.loop(before):
            round_ = code.let(each.temp, f"(i32.load {get(head)})", visit)
        more = f"(i32.ne {get(head)} {get(tail)})"
        counted = f"(local.tee {number} (i64.add (global.get $searches) (i64.const 1)))"
        return (
            f"(global.set $searches {counted}) {put(head, f'(local.tee {tail} {const(queue)})')}"
            f" {starts} {' '.join(before)} (if {more} (then (loop {again}"
            f" {round_} {put(head, plus(get(head), 4))} (br_if {again} {more}))))"
        )


def _loop(code: "Expressions", each: Each, body: Callable[[Expression], str]) -> str:
    """Like `Expressions.loop`, for a body that may be given a member twice.

    Short lists are padded to one length with their last member, so that the loop can be unrolled.
    """
    domain, purity = padded(each.domain), code.assembly.purity
    if domain is each.domain or not purity.of(each.where).branch_free:
        return code.loop(each, body)
    assert isinstance(domain, Listed)
    width = len(domain.lists[0])
    base, shift, load = code.assembly.table(tuple(m for row in domain.lists for m in row))
    with code.function.scratch() as row:
        members = (f"({load} offset={base + (n << shift)} {get(row)})" for n in range(width))
        found = put(row, f"(i32.mul {code.value(domain.index)} {const(width << shift)})")
        return found + " ".join(code.let(each.temp, m, lambda: body(each.where)) for m in members)


def shortest(code: "Expressions", node: Shortest) -> str:
    assembly, size = code.assembly, node.vertices
    sources = [source for source, _ in node.arcs]
    firsts = assembly.words([4 * bisect_left(sources, vertex) for vertex in range(size + 1)])
    targets = assembly.words([4 * target for _, target in node.arcs])
    with _lengths(code, node.lengths, len(node.arcs)) as (lengths, filled):
        with _buffer(code, "vertices", 8 * size) as vertices:
            tables = map(const, (firsts, targets, lengths, vertices, vertices + 4 * size))
        ends = f"{code.address(node.start)} {code.address(node.end)}"
        return f"{filled} (call $shortest {ends} {' '.join(tables)})"


def longest_trail(code: "Expressions", node: LongestTrail) -> str:
    assembly, count = code.assembly, len(node.edges)
    ends = assembly.words([16 * vertex for edge in node.edges for vertex in edge])
    with (
        _lengths(code, node.lengths, count) as (lengths, filled),
        _buffer(code, "vertices", 16 * node.vertices + 20 * count + 8) as vertices,
    ):
        edges, site = vertices + 16 * node.vertices, assembly.spender(node.site)
        arguments = map(const, (ends, lengths, count, vertices, edges, site))
        return f"{filled} (call $longest_trail {' '.join(arguments)})"


@contextmanager
def _lengths(code: "Expressions", each: Each, count: int) -> Iterator[tuple[int, str]]:
    """The address of a buffer, and code that fills it with the items of a sequence."""
    code.assembly.runtimes.add("graphs")
    with _buffer(code, "lengths", 4 * count) as address, code.function.scratch() as at:
        onward = put(at, plus(get(at), 4))
        filled = code.each(each, lambda item: f"(i32.store {get(at)} {item}) {onward}")
        yield address, f"{put(at, const(address))} {filled}"


@contextmanager
def _buffer(code: "Expressions", purpose: str, size: int) -> Iterator[int]:
    """The address of memory that no code written inside the `with` can disturb."""
    free = code.assembly.buffers[purpose, size]
    address = free.pop() if free else code.assembly.layout.reserve(size)
    yield address
    free.append(address)

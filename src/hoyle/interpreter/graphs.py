"""Compiles the operations on graphs to closures."""

from collections.abc import Callable, Iterator
from typing import TYPE_CHECKING

from hoyle.core import graphs
from hoyle.core.expressions import Each, LongestTrail, Reduce, Search, Shortest, Temp
from hoyle.interpreter.memory import Memory, Value

if TYPE_CHECKING:
    from hoyle.interpreter.expressions import Compiler


def search(compiler: "Compiler", node: Search) -> Value:
    temp = compiler.layout.temp(node.each.temp)
    where, item = compiler.test(node.each.where), compiler.value(node.each.item)
    start, step = _reaching(compiler, node.starts), _reaching(compiler, node.steps)

    def items(m: Memory) -> Iterator[int]:
        queue: list[int] = []
        reached: set[int] = set()
        start(m, queue, reached)
        for place in queue:
            m[temp] = place
            if where(m):
                yield item(m)
            step(m, queue, reached)

    if node.reduce is Reduce.FIRST:
        return lambda m: next(items(m), 0)
    if node.reduce is Reduce.SUM:
        return lambda m: sum(items(m))
    extreme = min if node.reduce is Reduce.MIN else max
    return lambda m: extreme(items(m), default=0)


def _reaching(compiler: "Compiler", each: Each) -> Callable[[Memory, list[int], set[int]], None]:
    """A closure that queues the items of a sequence that have not been reached."""
    members, temp = compiler.members(each.domain), compiler.layout.temp(each.temp)
    where = compiler.test(each.where)
    item = None if each.item == Temp(each.temp) else compiler.value(each.item)

    def reach(m: Memory, queue: list[int], reached: set[int]) -> None:
        for member in members(m):
            m[temp] = member
            place = item(m) if item else member
            if place not in reached and where(m):
                reached.add(place)
                queue.append(place)

    return reach


def shortest(compiler: "Compiler", node: Shortest) -> Value:
    lengths = compiler.items(node.lengths)
    start, end = compiler.value(node.start), compiler.value(node.end)
    return lambda m: graphs.distances(graphs.edges_of(node.arcs, lengths(m)), start(m)).get(
        end(m), -1
    )


def longest_trail(compiler: "Compiler", node: LongestTrail) -> Value:
    lengths = compiler.items(node.lengths)

    def longest(m: Memory) -> int:
        edges = graphs.edges_of(node.edges, lengths(m))
        spend = compiler.meter.spending(node.site, 1 + (node.vertices + len(edges)) // 4)
        return graphs.longest_trail(edges, lambda: spend(m))

    return longest

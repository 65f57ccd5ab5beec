"""The graph algorithms that define `Shortest` and `LongestTrail`."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from enum import Enum, auto
from heapq import heappop, heappush

Edge = tuple[int, int, int]
"""Two vertices, and the length from the first to the second."""


def edges_of(pairs: Iterable[tuple[int, int]], lengths: Iterable[int]) -> list[Edge]:
    """The pairs with their lengths, leaving out those whose length is negative."""
    return [(a, b, length) for (a, b), length in zip(pairs, lengths, strict=True) if length >= 0]


def distances(arcs: Iterable[Edge], start: int) -> dict[int, int]:
    """The least length to each vertex that can be reached, by Dijkstra's algorithm.

    Examples:
        >>> distances([(0, 1, 5), (0, 2, 1), (2, 1, 2), (3, 0, 1)], 0)
        {0: 0, 2: 1, 1: 3}
    """
    onward = defaultdict(list)
    for a, b, length in arcs:
        onward[a].append((b, length))
    found: dict[int, int] = {}
    waiting = [(0, start)]
    while waiting:
        so_far, here = heappop(waiting)
        if here not in found:
            found[here] = so_far
            for there, length in onward[here]:
                if there not in found:
                    heappush(waiting, (so_far + length, there))
    return found


class _Choice(Enum):
    DROP = auto()
    KEEP = auto()
    END = auto()


def longest_trail(edges: Sequence[Edge], step: Callable[[], object]) -> int:
    """The greatest length of a walk that uses no edge twice. Edges run both ways.

    By Euler's theorem, connected edges make one trail if at most two of their vertices have an odd
    degree. So this is a branch and bound over the edges to drop, which spares it the many orders in
    which the same edges can be walked. It takes the lowest odd vertex of those with the fewest
    undecided edges, and first drops and then keeps the shortest of them. A vertex that has none
    left must be an end. `step` is called for each node of the search.

    Examples:
        >>> longest_trail([(0, 1, 1), (1, 2, 1), (2, 0, 1), (2, 3, 4), (1, 4, 1)], step=tuple)
        7
    """
    at = defaultdict(list)
    for index in sorted(range(len(edges)), key=lambda index: edges[index][2]):
        for vertex in edges[index][:2]:
            at[vertex].append(index)
    odd = {vertex for vertex, indexes in at.items() if len(indexes) % 2}
    made: list[tuple[_Choice, int]] = []
    decided: dict[int, _Choice] = {}
    left, best, ends = sum(length for *_, length in edges), 0, 2
    while True:
        step()
        undecided = {vertex: [n for n in at[vertex] if n not in decided] for vertex in odd}
        # Each odd vertex that is no end loses an edge, which can serve for one other vertex too.
        least = [edges[indexes[0]][2] for indexes in undecided.values() if indexes]
        if 2 * (left - best) > max(0, sum(least) - ends * max(least, default=0)):
            _, vertex = min(((len(found), v) for v, found in undecided.items()), default=(0, 0))
            if not odd:
                best = max(best, _heaviest_component(edges, decided))
            elif undecided[vertex]:
                made.append((_Choice.DROP, index := undecided[vertex][0]))
                decided[index] = _Choice.DROP
                odd ^= set(edges[index][:2])
                left -= edges[index][2]
                continue
            elif ends:
                made.append((_Choice.END, vertex))
                odd.remove(vertex)
                ends -= 1
                continue
        while made and made[-1][0] is not _Choice.DROP:
            choice, index = made.pop()
            if choice is _Choice.KEEP:
                del decided[index]
            else:
                odd.add(index)
                ends += 1
        if not made:
            return best
        index = made[-1][1]
        made[-1], decided[index] = (_Choice.KEEP, index), _Choice.KEEP
        odd ^= set(edges[index][:2])
        left += edges[index][2]


def _heaviest_component(edges: Sequence[Edge], decided: Mapping[int, _Choice]) -> int:
    """By union-find, over the edges that have not been dropped."""
    parents: dict[int, int] = {}
    totals = Counter[int]()
    for index, (a, b, length) in enumerate(edges):
        if decided.get(index) is not _Choice.DROP:
            while a in parents:
                a = parents[a]
            while b in parents:
                b = parents[b]
            if a != b:
                parents[b] = a
                totals[a] += totals[b]
            totals[a] += length
    return max(totals.values(), default=0)

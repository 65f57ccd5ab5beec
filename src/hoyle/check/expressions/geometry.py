"""The board as a graph: steps along a ring, distances, routes and lines, all made into tables."""

from collections import deque
from collections.abc import Iterable, Iterator

from attrs import evolve

from hoyle.analysis.folding import add, binary, both, cond, table, within
from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import by_key, contains, filtered, fixed_things
from hoyle.check.expressions.scalars import arithmetic, bounds, mapped
from hoyle.check.report import LimitExceeded, Mistake
from hoyle.check.values import (
    FLAG,
    NONE,
    Collection,
    Family,
    Numbers,
    Scalar,
    members_of,
    things,
)
from hoyle.core.expressions import FALSE, Const, Expression, Load, Lookup, Op, Range
from hoyle.core.graphs import Edge, distances
from hoyle.core.things import Route
from hoyle.source import Span

_PLACES = things(())
_NUMBERS = Numbers(0, 0)


def _runs(env: Environment, place: Scalar, span: Span) -> dict[int, tuple[tuple[int, ...], bool]]:
    """For each place that this could be, its ring or line, and whether that goes round."""
    runs = {
        member: (shape.places, shape.form == "ring")
        for shape in env.shapes
        if shape.form in ("ring", "line")
        for member in members_of(place).intersection(shape.places)
    }
    if not any(shape.form in ("ring", "line") for shape in env.shapes):
        raise Mistake(span, "this needs a `ring` or a `line`, and the board has neither")
    return runs


def ahead(env: Environment, place: Scalar, steps: Scalar, span: Span) -> Scalar:
    runs = _runs(env, place, span)
    if (fixed_steps := steps.constant) is not None:

        def reached(member: int) -> int:
            run, round_ = runs.get(member, ((NONE,), True))
            spot = member - run[0] + fixed_steps
            return run[spot % len(run)] if round_ or 0 <= spot < len(run) else NONE

        return mapped(place, reached, _PLACES)
    outer, here = env.named(place)
    first = mapped(here, lambda m: runs[m][0][0] if m in runs else NONE, _NUMBERS).code
    size = mapped(here, lambda m: len(runs[m][0]) if m in runs else 0, _NUMBERS).code
    round_ = mapped(here, lambda m: m in runs and runs[m][1], FLAG).code
    along = mapped(here, lambda m: m - runs[m][0][0] if m in runs else 0, _NUMBERS)
    inner, spot = env.named(arithmetic(env, Op.ADD, along, steps, span))
    on_line = both(binary(Op.LE, 0, spot.code), binary(Op.LT, spot.code, size))
    code = cond(on_line, add(first, spot.code), FALSE)
    if round_ != FALSE:
        code = cond(round_, add(first, binary(Op.MOD, spot.code, size)), code)
    reachable = {member for run, _ in runs.values() for member in run}
    return Scalar(within(outer + inner, code), things(reachable | {NONE}))


def path(env: Environment, place: Scalar, steps: Scalar, span: Span) -> Collection:
    """A stretch of one table that has each ring twice over, forward and then backward."""
    runs = _runs(env, place, span)
    flat: list[int] = [NONE]
    starts: dict[tuple[int, bool], int] = {}
    room: dict[tuple[int, bool], int] = {}
    for run, round_ in dict.fromkeys(runs[member] for member in sorted(runs)):
        for forward, order in ((True, run), (False, run[::-1])):
            for spot, member in enumerate(order):
                starts[member, forward] = len(flat) + spot + 1
                room[member, forward] = len(run) if round_ else len(run) - spot - 1
            flat += order * 2 if round_ else order
    outer, here = env.named(place)
    inner, count = env.named(steps)

    def facing(forward: Expression, backward: Expression) -> Expression:
        return (
            forward
            if bounds(steps).low >= 0
            else cond(binary(Op.LE, 0, count.code), forward, backward)
        )

    def entry(entries: dict[tuple[int, bool], int], forward: bool) -> Expression:
        return mapped(here, lambda member: entries.get((member, forward), 0), _NUMBERS).code

    last, start = env.named(Scalar(facing(entry(starts, True), entry(starts, False)), _NUMBERS))
    length = facing(
        binary(Op.MIN, count.code, entry(room, True)),
        binary(Op.MIN, binary(Op.SUB, 0, count.code), entry(room, False)),
    )
    entries = tuple(flat)
    return Collection(
        Range(start.code, add(add(start.code, length), -1)),
        things(flat[1:]),
        min(max(room.values(), default=0), max(bounds(steps).high, -bounds(steps).low)),
        item=lambda spot: Lookup(entries, spot),
        bindings=outer + inner + last,
    )


def adjacency(pairs: Iterable[tuple[int, int]]) -> dict[int, list[int]]:
    onward: dict[int, list[int]] = {}
    for start, end in pairs:
        onward.setdefault(start, []).append(end)
    return onward


def distances_from(origins: list[int], onward: dict[int, list[int]]) -> dict[int, int]:
    found = dict.fromkeys(origins, 0)
    waiting = deque(origins)
    while waiting:
        here = waiting.popleft()
        for there in onward.get(here, ()):
            if there not in found:
                found[there] = found[here] + 1
                waiting.append(there)
    return found


def distance(
    env: Environment, start: Scalar, end: Scalar, span: Span, arcs: tuple[Edge, ...] | None = None
) -> Scalar:
    """Along some arcs that have lengths, or else by the fewest links."""
    starts, ends = sorted(members_of(start)), sorted(members_of(end))
    key = (tuple(starts), tuple(ends), arcs)
    if key not in env.distances:
        env.reserve_table(len(starts) * len(ends) + len(ends) * len(env.links()) // 8, span)
        if arcs is None:
            backward = adjacency((there, here) for here, there in env.links())
            searches = (distances_from([goal] if goal else [], backward) for goal in ends)
        else:
            turned = [(there, here, length) for here, there, length in arcs]
            searches = (distances(turned, goal) if goal else {} for goal in ends)
        env.distances[key] = tuple(found.get(m, -1) for found in searches for m in starts)
    entries = env.distances[key]
    row = table(end.code, {member: index * len(starts) for index, member in enumerate(ends)})
    spot = add(row, table(start.code, {member: index for index, member in enumerate(starts)}))
    if isinstance(spot, Const):
        return Scalar(Const(entries[spot.value]), Numbers(entries[spot.value], entries[spot.value]))
    return Scalar(Lookup(entries, spot), Numbers(min(entries), max(entries)))


def routes(
    env: Environment, start: Scalar, goals: Collection, onward: dict[int, list[int]], span: Span
) -> Collection:
    ends = members_of(goals)
    graph = frozenset((a, b) for a in onward for b in onward[a])
    lists = {}
    for origin in sorted(members_of(start)):
        if (origin, ends, graph) not in env.routes:
            walks = sorted(_walks(env, origin, ends, onward, span), key=len)
            env.routes[origin, ends, graph] = tuple(
                env.catalogue.add_route(Route(walk, is_line=False), span) for walk in walks
            )
        lists[origin] = env.routes[origin, ends, graph]
    found = by_key(start, lists, _PLACES)
    if goals.fixed is not None and set(goals.fixed) == ends:
        return found

    def ends_at_a_goal(route: Scalar) -> Expression:
        end = mapped(route, lambda member: env.catalogue.places_on[member][-1], _PLACES)
        return contains(env, goals, end)

    return filtered(env, found, ends_at_a_goal)


def _walks(
    env: Environment, origin: int, ends: frozenset[int], onward: dict[int, list[int]], span: Span
) -> Iterator[tuple[int, ...]]:
    walk = {origin: iter(onward.get(origin, ()))}
    while walk:
        there = next(walk[next(reversed(walk))], None)
        if there is None:
            walk.popitem()
        elif there not in walk:
            walk[there] = iter(onward.get(there, ()))
            try:
                env.reserve_table(len(walk) if there in ends else 1, span)
            except LimitExceeded:
                hint = "use `neighbours`, `distance` or `connected` instead; "
                hint += env.limits.advice("tables")
                raise LimitExceeded(span, "this board has too many routes to list", hint) from None
            if there in ends:
                yield tuple(walk)


def lines(env: Environment, grid: Family, length: int, span: Span) -> Collection:
    columns, rows = (len(axis.members) for axis in grid.axes)
    vectors = env.grids[grid.bases[0]].vectors.values()
    straight = [vector for vector in ((1, 0), (0, 1), (1, 1), (1, -1)) if vector in vectors]
    found = []
    for column in range(columns):
        for row in range(rows):
            for across, up in straight:
                far_column, far_row = column + across * (length - 1), row + up * (length - 1)
                if far_column < columns and 0 <= far_row < rows:
                    env.reserve_table(length, span)
                    first, stride = grid.bases[0] + column * rows + row, across * rows + up
                    places = tuple(first + step * stride for step in range(length))
                    found.append(env.catalogue.add_route(Route(places, is_line=True), span))
    return fixed_things(list(dict.fromkeys(found)))


def occupant(env: Environment, pieces: Collection, place: Scalar) -> Scalar | None:
    """The first of some pieces on a place, if the state keeps a table of just these pieces."""
    address = env.occupants.get(tuple(pieces.fixed or ()))
    if address is None:
        return None
    places = env.catalogue.kinds["place"]
    # The table's entry for `none` is always `none`.
    spot = mapped(place, lambda member: address + (member if member in places else NONE), _NUMBERS)
    if members_of(place) - {NONE} <= places:
        spot = evolve(spot, code=add(place.code, address))
    return Scalar(Load(spot.code), things(members_of(pieces) | {NONE}))

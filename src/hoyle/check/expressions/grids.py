"""Steps, rays, leaps and edges on grids. Each is a fixed table of its arguments."""

from collections.abc import Callable, Hashable, Sequence
from itertools import product
from math import prod

from attrs import evolve

from hoyle.analysis.folding import Bindings, equal, negation, nonzero
from hoyle.check.environment import Environment
from hoyle.check.expressions import access, collections
from hoyle.check.expressions.conversions import as_all_of, as_collection, as_scalar, wrong_sort
from hoyle.check.expressions.scalars import arithmetic, mapped
from hoyle.check.expressions.tabulation import combined_index
from hoyle.check.grids import SIDES, SQUARE, Grid
from hoyle.check.report import Mistake, listed
from hoyle.check.values import (
    NONE,
    Collection,
    Family,
    Numbers,
    Scalar,
    Things,
    Value,
    is_nothing,
    is_void,
    members_of,
    number,
    thing,
    things,
    values_of,
)
from hoyle.core.expressions import Const, Expression, Listed, Lookup, Op
from hoyle.source import Span

Members = tuple[int, ...]
_PLACES = things(())


def _tabulated(
    env: Environment, name: Hashable, keys: Sequence[Scalar], entry: Callable[..., Members]
) -> tuple[Scalar, dict[int, Members]]:
    """A number for the entry of some keys, and the entry for each number. `name` caches it."""
    known = (name, *(key.type for key in keys))
    if known not in env.grid_tables:
        values = [values_of(key.type) for key in keys]
        env.reserve_table(prod(map(len, values)), env.here)
        rows: dict[Members, int] = {}
        numbers = tuple(rows.setdefault(entry(*each), len(rows)) for each in product(*values))
        env.reserve_table(sum(map(len, rows)), env.here)
        env.grid_tables[known] = numbers, dict(enumerate(rows))
    numbers, entries = env.grid_tables[known]
    env.spend(len(numbers) // _ENTRIES_TO_A_PART)
    index = combined_index(keys)
    if isinstance(index, Const):
        return number(numbers[index.value]), entries
    return Scalar(Lookup(numbers, index), Numbers(0, len(entries) - 1)), entries


_ENTRIES_TO_A_PART = 200


def _places(
    env: Environment, name: Hashable, keys: Sequence[Scalar], entry: Callable[..., Members]
) -> Collection:
    """A collection that depends on a place, which is the first key, and is empty off the grids."""

    def on_a_grid(place: int, *others: int) -> Members:
        return entry(env.grids[place], place, *others) if place in env.grids else ()

    return collections.by_key(*_tabulated(env, name, keys, on_a_grid), _PLACES)


def as_cell(env: Environment, value: Value, span: Span) -> Scalar:
    if is_nothing(value):
        return thing(NONE)
    if isinstance(value, Scalar) and not members_of(value).isdisjoint(env.grids):
        return value
    hint = "" if env.grids else "add one to the board, as in `grid cell a..h by 1..8`"
    if isinstance(value, Scalar) and members_of(value) & env.positions.keys():
        hint = "a piece's place is its `.at`"
    raise wrong_sort(env, value, "a cell of a grid", span, hint)


def _directions(env: Environment, place: Scalar, value: Value, span: Span) -> Collection:
    ways = as_all_of(env, value, "direction", span)
    known = {
        name for each in members_of(place) & env.grids.keys() for name in env.grids[each].vectors
    }
    names = [env.catalogue.names[way] for way in sorted(members_of(ways))]
    if known and names and known.isdisjoint(names):
        hint = f"it has {listed([f'`{name}`' for name in SQUARE if name in known], 'and')}"
        raise Mistake(span, f"this grid has no direction `{names[0]}`", hint)
    return ways


def _in_directions(
    env: Environment,
    name: str,
    keys: Sequence[Scalar],
    ways: Collection,
    reach: Callable[..., Members],
) -> Collection:
    """What `reach` gives for each direction in turn. The first key is a place."""
    names, bindings = env.catalogue.names, ways.bindings
    lists: tuple[Members, ...] = (tuple(ways.fixed or sorted(members_of(ways))),)
    which, is_listed = number(0), ways.fixed is not None
    if isinstance(ways.domain, Listed) and not (is_listed or ways.where or ways.item):
        lists, is_listed = ways.domain.lists, True
        which = Scalar(ways.domain.index, Numbers(0, len(lists) - 1))

    def entry(grid: Grid, place: int, *others: int) -> Members:
        found = (reach(grid, place, names[way], *others[:-1]) for way in lists[others[-1]])
        return tuple(dict.fromkeys(place for places in found for place in places if place))

    found = _places(env, (name, lists), [*keys, which], entry)
    if is_listed:
        return found if found.fixed is not None else evolve(found, bindings=bindings)

    def is_wanted(end: Scalar) -> Expression:
        def lies_that_way(way: Scalar) -> Expression:
            along = _places(
                env,
                (name,),
                [keys[0], way, *keys[1:]],
                lambda g, p, w, *n: reach(g, p, names[w], *n),
            )
            return collections.contains(env, along, end)

        return collections.exists(env, ways, lies_that_way)

    return collections.filtered(env, found, is_wanted)


def _ways_of(env: Environment, place: Scalar, value: Value, span: Span) -> Collection:
    """A single direction is one of several lists of one, so that it needs no filter."""
    ways = _directions(env, place, value, span)
    if isinstance(value, Scalar) and not collections.may_be_a_list(env, value):
        return collections.by_key(value, {m: (m,) if m else () for m in members_of(value)}, _PLACES)
    return ways


def _bound(bindings: Bindings, result: Collection) -> Collection:
    return (
        result if result.fixed is not None else evolve(result, bindings=bindings + result.bindings)
    )


def step(env: Environment, place: Scalar, way: Value, times: Scalar, span: Span) -> Value:
    """One place for one direction, and for several, those that are on the board."""
    longest = max((max(grid.columns, grid.rows) for grid in env.grids.values()), default=0)
    if len(values_of(times.type)) > 2 * longest:
        times = arithmetic(env, Op.MIN, times, number(longest), span)
        times = arithmetic(env, Op.MAX, times, number(-longest), span)
    ways, names = _ways_of(env, place, way, span), env.catalogue.names
    if isinstance(way, Scalar) and not collections.may_be_a_list(env, way):

        def entry(start: int, direction: int, n: int) -> Members:
            return (env.grids[start].step(start, names[direction], n) if start in env.grids else 0,)

        key, entries = _tabulated(env, "one step", [place, way, times], entry)
        return mapped(key, lambda index: entries[index][0], _PLACES)
    (outer, place), (inner, times) = env.named(place), env.named(times)
    found = _in_directions(env, "step", [place, times], ways, lambda g, *to: (g.step(*to),))
    return _bound(outer + inner, found)


def ray(
    env: Environment, place: Scalar, way: Value, obstacles: Value | None, spans: Sequence[Span]
) -> Collection:
    """With obstacles, the places that have none between them and the start."""
    bindings, start = env.named(place)
    ways = _ways_of(env, start, way, spans[1])
    found = _in_directions(env, "ray", [start], ways, lambda grid, *way: tuple(grid.ray(*way)))
    if obstacles is not None:
        is_obstacle = _obstacle_test(env, obstacles, spans[2])
        if not members_of(found):
            return found
        found = collections.filtered(
            env,
            found,
            lambda end: negation(collections.exists(env, between(env, start, end), is_obstacle)),
        )
    return _bound(bindings, found)


def _obstacle_test(
    env: Environment, obstacles: Value, span: Span
) -> Callable[[Scalar], Expression]:
    if isinstance(obstacles, Family) and not obstacles.of_things:
        if access.is_of_places(env, obstacles):
            return lambda place: nonzero(
                as_scalar(env, access.index(env, obstacles, place, span, span), span).code
            )
    elif members_of(members := as_collection(env, obstacles, span)) & env.positions.keys():
        return lambda place: collections.exists(
            env, members, lambda piece: equal(access.position(env, piece, span).code, place.code)
        )
    elif is_void(members) or members_of(members) & env.grids.keys():
        return lambda place: collections.contains(env, members, place)
    hint = "name some places, some pieces, or a variable that each place has"
    raise wrong_sort(env, obstacles, "something that can stop a ray", span, hint)


def between(env: Environment, start: Scalar, end: Scalar) -> Collection:
    return _places(env, "between", [start, end], Grid.between)


def leaps(env: Environment, place: Scalar, onward: Scalar, aside: Scalar, span: Span) -> Collection:
    if onward.constant is None or aside.constant is None:
        raise Mistake(span, "a leap's two lengths are fixed numbers", "write `leaps(place, 2, 1)`")
    return _places(env, "leaps", [place, onward, aside], Grid.leaps)


def as_grid(env: Environment, value: Value, span: Span) -> Family:
    is_plane = isinstance(value, Family) and value.of_things and len(value.axes) == 2
    if isinstance(value, Family) and is_plane and value.bases[-1] in env.grids:
        return value
    raise wrong_sort(env, value, "a grid", span, "name a `grid` of the board")


def _first_cell(env: Environment, value: Value, span: Span) -> Scalar:
    grid = as_grid(env, value, span)
    return Scalar(grid.base, things(grid.bases))


def line(env: Environment, axis: int, grid: Value, at: Scalar, span: Span) -> Collection:
    """A column, on axis 0, or a row. One that the grid does not have is empty."""
    first = _first_cell(env, grid, span)
    longest = max(max(grid.columns, grid.rows) for grid in env.grids.values())
    at = arithmetic(
        env, Op.MAX, arithmetic(env, Op.MIN, at, number(longest + 1), span), number(0), span
    )
    return _places(env, ("line", axis), [first, at], lambda grid, _, n: grid.line(axis, n))


def edge(env: Environment, grid: Value, side: Value, spans: Sequence[Span]) -> Collection:
    first, names = _first_cell(env, grid, spans[0]), env.catalogue.names
    if not isinstance(side, Scalar) or not any(names[way] in SIDES for way in members_of(side)):
        hint = f"write {listed([f'`{name}`' for name in SIDES], 'or')}"
        raise wrong_sort(env, side, "a side of the board", spans[1], hint)
    return _places(env, "edge", [first, side], lambda grid, _, way: grid.edge(names[way]))


def forward(env: Environment, seat: Scalar, span: Span) -> Scalar:
    """The seat's `forward` column, or else away from its side, with the first seat at the south."""
    catalogue = env.catalogue
    if not env.grids:
        raise Mistake(span, "this needs a `grid`, and the board has none")
    sides = SIDES[::2] if len(env.seats) <= 2 else SIDES
    ways = dict(zip(env.seats, (catalogue.numbers[name] for name in sides), strict=False))
    for each in env.seats:
        if (own := catalogue.columns[each].get("forward")) and isinstance(own.type, Things):
            ways[each] = own.constant or NONE
        if ways.get(each) not in catalogue.kinds["direction"]:
            hint = "give the seats a table with a column `forward`, such as `north`"
            raise Mistake(span, f"no direction is forward for `{catalogue.names[each]}`", hint)
    return mapped(seat, lambda member: ways.get(member, NONE), _PLACES)


def either_side(env: Environment, way: Scalar) -> Collection:
    """The nearest of the board's directions to the left of one, and to the right."""
    numbers, clockwise = env.catalogue.numbers, list(SQUARE)
    known = {name for grid in set(env.grids.values()) for name in grid.vectors}
    sides: dict[int, Members] = dict.fromkeys(members_of(way), ())
    for spot, name in enumerate(clockwise):
        others = [numbers[n] for n in clockwise[spot + 1 :] + clockwise[:spot] if n in known]
        if others and numbers[name] in sides:
            sides[numbers[name]] = (others[-1], others[0])
    return collections.by_key(way, sides, _PLACES)

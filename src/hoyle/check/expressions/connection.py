"""Searches of the board in play: groups, connection, shortest ways and the longest trail."""

from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from functools import partial
from itertools import pairwise

from attrs import evolve, frozen

from hoyle.analysis.folding import (
    Bindings,
    NotConstant,
    both,
    cond,
    equal,
    nonzero,
    within,
)
from hoyle.analysis.walk import nodes
from hoyle.check.environment import Environment
from hoyle.check.expressions import access, collections, geometry
from hoyle.check.expressions.conversions import as_collection, as_scalar, wrong_sort
from hoyle.check.expressions.scalars import bounds, checked, mapped, narrowed
from hoyle.check.report import Mistake
from hoyle.check.values import (
    NONE,
    Collection,
    Family,
    Numbers,
    Reached,
    Scalar,
    Things,
    Value,
    is_void,
    members_of,
    number,
    things,
)
from hoyle.core import expressions as core
from hoyle.core import graphs
from hoyle.core.expressions import TRUE, Const, Each, Expression, Reduce, Temp
from hoyle.limits import LARGEST
from hoyle.source import Span

_THINGS = things(())
_NUMBERS = Numbers(0, 0)
_MOST_TABULATED = 200_000
"""Arcs to follow before play, to make a table of distances."""
_ARCS_TO_A_PART = 50

_Arc = tuple[int, int, int]
"""A place, a place that it leads to, and the link if that is a thing, or else `none`."""


@frozen
class Filter:
    """A test of places or of links, for those that could pass it."""

    possible: frozenset[int]
    test: Callable[[Scalar], Expression]
    bindings: Bindings = ()
    """Temps that the test may read."""


@frozen
class Terms:
    """What follows a function of the board: `through`, `over` and `counting`."""

    through: Filter | None = None
    over: Filter | None = None
    counting: Callable[[Scalar], Scalar] | None = None

    @property
    def bindings(self) -> Bindings:
        filters = filter(None, (self.through, self.over))
        return tuple(dict(binding for each in filters for binding in each.bindings).items())


def as_filter(
    env: Environment, value: Value, kind: str, span: Span, has_term: bool = True
) -> Filter:
    """Some places or links, or a variable of them, which passes where it is not 0."""
    if kind == "link":
        require_links(env, span)
    if isinstance(value, Family) and not value.of_things:
        keys = value.axes[0].type
        is_variable = len(value.axes) == 1 and value.bases[0] in env.variables
        found = Filter(
            keys.members if is_variable and isinstance(keys, Things) else frozenset(),
            lambda key: nonzero(
                as_scalar(env, access.index(env, value, key, span, span), span).code
            ),
        )
    else:
        members = collections.solidified(env, as_collection(env, value, span))
        bare = evolve(members, bindings=())
        found = Filter(
            members_of(members), partial(collections.contains, env, bare), members.bindings
        )
        if is_void(members):
            return found
    kinds = env.catalogue.kinds
    if found.possible.isdisjoint(kinds.get(kind, ())):
        hint = f"name the {kind}s that pass, as in `(x in ... where ...)`"
        other, word = ("link", "over") if kind == "place" else ("place", "through")
        if has_term and not found.possible.isdisjoint(kinds.get(other, ())):
            hint = f"for {other}s, write `{word}`"
        raise wrong_sort(env, value, f"a collection of {kind}s", span, hint)
    return found


def require_links(env: Environment, span: Span) -> None:
    if not env.named_links:
        hint = "a lane is not a thing: list the links in a table, under `links track:`"
        raise Mistake(span, "this needs a table of `links`, and the board has none", hint)


def _arcs(env: Environment, terms: Terms) -> list[_Arc]:
    """The steps that could be taken. Their links matter only to `over` and `counting`."""
    arcs = [(a, b, NONE) for a, b in env.links()]
    env.spend(len(arcs) // _ARCS_TO_A_PART)
    if terms.over or terms.counting:
        arcs = [arc for arc in arcs if arc[:2] in env.plain_links]
        for link in env.named_links:
            arcs += [(link.start, link.end, link.thing), (link.end, link.start, link.thing)]
    if terms.over:
        arcs = [arc for arc in arcs if arc[2] in terms.over.possible]
    return [arc for arc in arcs if not terms.through or arc[1] in terms.through.possible]


def _onward(arcs: Iterable[_Arc]) -> dict[int, list[int]]:
    return geometry.adjacency(dict.fromkeys(arc[:2] for arc in arcs))


def _part(arcs: Sequence[_Arc], index: Scalar, which: int) -> Scalar:
    return mapped(index, lambda n: arcs[n][which], _THINGS)


def _tested(env: Environment, test: Filter | None, value: Scalar) -> Expression:
    if test is None:
        return TRUE
    bindings, named = env.named(value)
    return within(bindings, test.test(named))


def _is_open(env: Environment, terms: Terms, arcs: Sequence[_Arc], index: Scalar) -> Expression:
    over = _tested(env, terms.over, _part(arcs, index, 2))
    return both(over, _tested(env, terms.through, _part(arcs, index, 1)))


def _steps(env: Environment, place: Scalar, terms: Terms, arcs: Sequence[_Arc]) -> Collection:
    """The places one step away, once for each link that leads there."""
    if not terms.over:
        onward = _onward(arcs)
        lists = {member: tuple(onward.get(member, ())) for member in members_of(place)}
        found = collections.by_key(place, lists, _THINGS)
        if terms.through is None or found.fixed == ():
            return found
        return collections.filtered(env, found, terms.through.test)
    leaving = geometry.adjacency((arc[0], index) for index, arc in enumerate(arcs))
    lists = {member: tuple(leaving.get(member, ())) for member in members_of(place)}
    if not any(lists.values()):
        return collections.fixed_things(())
    found = collections.by_key(place, lists, _NUMBERS)
    found = collections.filtered(env, found, lambda index: _is_open(env, terms, arcs, index))
    ends = things(arcs[index][1] for row in lists.values() for index in row)
    return collections.transformed(env, found, lambda index: _part(arcs, index, 1).code, ends)


def _under(terms: Terms, result: Collection) -> Collection:
    if result.fixed is not None:
        return result
    return evolve(result, bindings=tuple(dict(terms.bindings + result.bindings).items()))


def neighbours(env: Environment, place: Scalar, terms: Terms) -> Collection:
    return _under(terms, collections.different(env, _steps(env, place, terms, _arcs(env, terms))))


def group(env: Environment, starts: Collection, terms: Terms) -> Collection:
    """Some places, and all that can be reached from them, in the order of the board."""
    arcs, places = _arcs(env, terms), env.catalogue.kinds.get("place", set())
    origins = members_of(starts) & places
    possible = geometry.distances_from(sorted(origins), _onward(arcs))
    if not possible:
        return collections.fixed_things(())
    if origins != members_of(starts):
        starts = collections.among(env, starts, collections.fixed_things(sorted(origins)))
    type_, bare = things(possible), evolve(starts, bindings=())

    def search(reduce: Reduce, each: Each) -> Expression:
        steps = _steps(env, Scalar(Temp(each.temp), type_), terms, arcs)
        parts = each, _guarded(env, bare), collections.sequence(env, steps)
        _refuse_trials(env, *parts)
        return core.Search(reduce, *parts)

    def includes(place: Expression) -> Expression:
        same = evolve(whole, where=Reached(search, includes), bindings=())
        return collections.exists(env, same, lambda member: equal(member.code, place))

    low, high = min(possible), max(possible)
    whole = Collection(
        core.Range(Const(low), Const(high)),
        type_,
        high - low + 1,
        where=Reached(search, includes),
        bindings=starts.bindings,
        is_searched=True,
    )
    return _under(terms, whole)


def _refuse_trials(env: Environment, *parts: Each) -> None:
    """A move that is tried could begin the same search again, which has memory for only one."""
    if any(isinstance(node, core.Trial) for node in nodes(*parts)):
        hint = "ask it first, and keep the answer with `let`"
        raise Mistake(env.here, "a search of the board cannot ask whether a seat can move", hint)


def _guarded(env: Environment, source: Collection) -> Each:
    """The sequence of a collection, whose item can be evaluated before its test."""
    each = collections.sequence(env, source)
    if each.item == Temp(each.temp) or each.where == TRUE:
        return each
    # No place is `none`, so that can stand for a member that fails.
    item = cond(each.where, each.item, Const(NONE))
    return evolve(each, where=nonzero(item), item=item)


def connected(env: Environment, starts: Collection, ends: Collection, terms: Terms) -> Expression:
    if terms.through and members_of(starts):
        possible = collections.fixed_things(sorted(terms.through.possible))
        if not members_of(starts) <= terms.through.possible:
            starts = collections.among(env, starts, possible)
        if members_of(starts):
            starts = collections.filtered(env, starts, terms.through.test)
    reached, goals = group(env, starts, terms), evolve(ends, bindings=())
    if reached.fixed is not None:
        return core.FALSE
    reached = evolve(reached, bindings=tuple(dict(reached.bindings + ends.bindings).items()))
    return collections.exists(env, reached, partial(collections.contains, env, goals))


def _length(env: Environment, terms: Terms, link: Scalar, span: Span) -> Scalar:
    """What a link counts for. One that is no thing counts 1, as all do without `counting`."""
    real = members_of(link) - {NONE}
    if terms.counting is None or not real:
        return number(1)
    bindings, named = env.named(link)
    length = terms.counting(evolve(named, type=things(real)))
    # Twice the sum of all lengths has to fit in 32 bits.
    most = LARGEST // (2 * (len(env.links()) + 2 * len(env.named_links)))
    length = narrowed(env, length, Numbers(0, most), span, "a link's length")
    code = cond(nonzero(named.code), length.code, TRUE) if real != members_of(link) else length.code
    return Scalar(within(bindings, code), Numbers(0, max(1, bounds(length).high)))


def _lengths(env: Environment, terms: Terms, arcs: Sequence[_Arc], span: Span) -> tuple[Each, int]:
    """The length of each arc, or -1 if it is closed, and a bound for their sum."""
    indexes = collections.fixed(range(len(arcs)), _NUMBERS)
    index = Scalar(Temp(temp := env.temp()), indexes.type)
    length = _length(env, terms, _part(arcs, index, 2), span)
    item = cond(_is_open(env, terms, arcs, index), length.code, Const(-1))
    each = Each(temp, indexes.domain, TRUE, item, len(arcs), env.here)
    _refuse_trials(env, each)
    return each, len(arcs) * bounds(length).high


def _vertices(arcs: Iterable[_Arc], others: Iterable[int] = ()) -> dict[int, int]:
    places = {place for arc in arcs for place in arc[:2]}.union(others)
    return {place: vertex for vertex, place in enumerate(sorted(places))}


def distance(env: Environment, start: Scalar, end: Scalar, terms: Terms, span: Span) -> Scalar:
    """A table where the links that count never change, and otherwise a search in play."""
    if terms == Terms():
        return geometry.distance(env, start, end, span)
    arcs = sorted(_arcs(env, terms))
    if not arcs:
        return geometry.distance(env, start, end, span, ())
    lengths, most = _lengths(env, terms, arcs, span)
    if len(members_of(end)) * len(arcs) <= _MOST_TABULATED:
        with suppress(NotConstant):
            fixed = graphs.edges_of((arc[:2] for arc in arcs), env.evaluator.items(lengths, {}))
            found = geometry.distance(env, start, end, span, tuple(fixed))
            return checked(env, found.code, bounds(found).low, bounds(found).high, span)
    vertices = _vertices(arcs, (members_of(start) | members_of(end)) - {NONE})
    size = len(vertices)
    # `none` is a vertex of its own at each end, so that there is no way to it.
    first = mapped(start, lambda place: vertices.get(place, size), _NUMBERS).code
    last = mapped(end, lambda place: vertices.get(place, size + 1), _NUMBERS).code
    pairs = tuple((vertices[a], vertices[b]) for a, b, _ in arcs)
    code = core.Shortest(size + 2, pairs, lengths, first, last)
    return checked(env, within(terms.bindings, code), -1, most, span)


def longest_trail(env: Environment, terms: Terms, span: Span) -> Scalar:
    """Of the links that pass `over`."""
    arcs = [arc for arc in _arcs(env, terms) if arc[0] < arc[1]]
    if not arcs:
        return number(0)
    lengths, most = _lengths(env, terms, arcs, span)
    vertices = _vertices(arcs)
    pairs = tuple((vertices[a], vertices[b]) for a, b, _ in arcs)
    site = core.Site(span, "finding the longest trail takes more work than the limits allow")
    code = core.LongestTrail(len(vertices), pairs, lengths, site)
    return checked(env, within(terms.bindings, code), 0, most, span)


def routes(env: Environment, start: Scalar, goals: Collection, terms: Terms, span: Span) -> Value:
    """Those routes whose every step can be taken. Only steps that ever can be are listed."""
    arcs = _arcs(env, terms)
    found = geometry.routes(env, start, goals, _onward(arcs), span)
    if terms == Terms() or not members_of(found):
        return found

    def is_open(route: Scalar) -> Expression:
        def is_closed(step: Scalar) -> Expression:
            ways = _ways(arcs, step)
            return equal(collections.exists(env, ways, lambda n: _is_open(env, terms, arcs, n)), 0)

        return equal(collections.exists(env, _route_steps(env, arcs, route), is_closed), 0)

    return collections.solidified(env, _under(terms, collections.filtered(env, found, is_open)))


def route_length(env: Environment, route: Scalar, terms: Terms, span: Span) -> Scalar:
    """The sum, for each step, of the shortest link that it can take."""
    arcs, most = _arcs(env, terms), 0

    def shortest(step: Scalar) -> Expression:
        def length(index: Scalar) -> Expression:
            nonlocal most
            found = _length(env, terms, _part(arcs, index, 2), span)
            most = max(most, bounds(found).high)
            return found.code

        ways = collections.filtered(env, _ways(arcs, step), lambda n: _is_open(env, terms, arcs, n))
        lengths = collections.transformed(env, ways, length, env.numbers)
        return collections.reduced(env, Reduce.MIN, lengths)

    steps = _route_steps(env, arcs, route)
    if not steps.most:
        return number(0)
    lengths = collections.transformed(env, steps, shortest, env.numbers)
    code = within(terms.bindings, collections.reduced(env, Reduce.SUM, lengths))
    return checked(env, code, 0, steps.most * most, span)


def _route_steps(env: Environment, arcs: Sequence[_Arc], route: Scalar) -> Collection:
    """The steps of a route, each as the index of the last arc between its two places."""
    indexes = {arc[:2]: index for index, arc in enumerate(arcs)}
    stops = {each: env.catalogue.stops_of(each) for each in members_of(route)}
    env.reserve_table(sum(map(len, stops.values())), env.here)
    lists = {
        each: tuple(indexes[pair] for pair in pairwise(places) if pair in indexes)
        for each, places in stops.items()
    }
    return collections.by_key(route, lists, _NUMBERS)


def _ways(arcs: Sequence[_Arc], step: Scalar) -> Collection:
    """The indexes of all the arcs that join the same two places as one does."""
    alike: dict[tuple[int, int], tuple[int, ...]] = {}
    for index, (a, b, _) in enumerate(arcs):
        alike[a, b] = (*alike.get((a, b), ()), index)
    return collections.by_key(step, {n: alike[arc[:2]] for n, arc in enumerate(arcs)}, _NUMBERS)

"""The built-in functions."""

from collections.abc import Callable, Iterator, Mapping
from functools import reduce

from attrs import evolve, frozen

from hoyle.analysis.folding import add, binary, table, within
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections, connection, geometry, grids, groups, piles
from hoyle.check.expressions.connection import Terms
from hoyle.check.expressions.conversions import (
    as_all_of,
    as_collection,
    as_number,
    as_one_of,
    as_scalar,
    as_seat,
    wrong_sort,
)
from hoyle.check.expressions.scalars import adapted, arithmetic, bounds, checked, compatible, mapped
from hoyle.check.piles import composed, in_order, is_whole_zone
from hoyle.check.report import Mistake
from hoyle.check.values import (
    NONE,
    Collection,
    Numbers,
    Scalar,
    Things,
    Value,
    Zone,
    flag,
    holding,
    is_nothing,
    members_of,
    number,
    or_nothing,
    thing,
    things,
)
from hoyle.core.expressions import FALSE, Const, Expression, Op, Range, Reduce
from hoyle.source import Span


@frozen
class Call:
    """The arguments of one use of a function."""

    env: Environment
    values: tuple[Value, ...]
    spans: tuple[Span, ...]
    span: Span
    terms: Terms

    def number(self, index: int) -> Scalar:
        return as_number(self.env, self.values[index], self.spans[index])

    def place(self, index: int) -> Scalar:
        if is_nothing(self.values[index]):
            return thing(NONE)
        return as_one_of(self.env, self.values[index], "place", self.spans[index])

    def places(self, index: int) -> Collection:
        return as_all_of(self.env, self.values[index], "place", self.spans[index])

    def cell(self, index: int) -> Scalar:
        return grids.as_cell(self.env, self.values[index], self.spans[index])

    def collection(self, index: int) -> Collection:
        return as_collection(self.env, self.values[index], self.spans[index])

    def sequence(self) -> Collection:
        """The first argument, where the order of its members matters."""
        source = self.collection(0)
        return in_order(self.env, source, deciding=is_whole_zone(self.env, source))

    def numbers(self) -> tuple[Collection, Numbers]:
        source = self.collection(0)
        if not isinstance(source.type, Numbers):
            hint = "give a number for each, as in `x.points for x in ...`"
            raise wrong_sort(self.env, source, "a collection of numbers", self.spans[0], hint)
        return source, source.type


@frozen
class Function:
    """A function, the ways to call it, and how many arguments each takes."""

    make: Callable[[Call], Value]
    usage: str
    arities: range
    terms: tuple[str, ...] = ()
    """Which of `through`, `over` and `counting` may follow it."""


def _count(call: Call) -> Value:
    return collections.count(call.env, call.collection(0), call.span)


def _sum(call: Call) -> Value:
    source, each = call.numbers()
    code = collections.reduced(call.env, Reduce.SUM, source)
    if isinstance(code, Const):
        return number(code.value)
    low, high = min(0, each.low * source.most), max(0, each.high * source.most)
    return checked(call.env, code, low, high, call.span)


def _extreme(op: Op, fold: Reduce) -> Callable[[Call], Value]:
    def make(call: Call) -> Value:
        if len(call.values) > 1:
            numbers = map(call.number, range(len(call.values)))
            return reduce(lambda a, b: arithmetic(call.env, op, a, b, call.span), numbers)
        source, each = call.numbers()
        code = collections.reduced(call.env, fold, source)
        return number(code.value) if isinstance(code, Const) else Scalar(code, or_nothing(each))

    return make


def _abs(call: Call) -> Value:
    bindings, value = call.env.named(call.number(0))
    code = within(bindings, binary(Op.MAX, value.code, binary(Op.SUB, 0, value.code)))
    most = max(abs(bounds(value).low), abs(bounds(value).high))
    return number(code.value) if isinstance(code, Const) else Scalar(code, Numbers(0, most))


def _last(call: Call) -> Value:
    source = call.sequence()
    if source.fixed is not None:
        return collections.first(call.env, collections.fixed(source.fixed[-1:], source.type))
    length, present, item = collections.indexed(call.env, source)

    def mirrored(index: Expression) -> Expression:
        return binary(Op.SUB, add(length, -1), index)

    backward = Collection(
        Range(FALSE, add(length, -1)),
        source.type,
        source.most,
        where=lambda index: present(mirrored(index)),
        item=composed(item, mirrored),
        bindings=source.bindings,
        origin=source.origin,
    )
    return collections.first(call.env, backward)


def _position(call: Call) -> Value:
    env, source = call.env, call.collection(1)
    value = adapted(env, as_scalar(env, call.values[0], call.spans[0]), source.type)
    if isinstance(zone := call.values[1], Zone):
        card = as_one_of(env, value, "card", call.spans[0])
        return piles.position_in(env, card, zone, call.spans[1])
    if source.fixed is None or not isinstance(source.type, Things):
        raise Mistake(call.spans[1], "`position` needs things that never change, such as a kind")
    if not compatible(env, value.type, source.type):
        raise wrong_sort(env, value, env.catalogue.describe(source.type), call.spans[0])
    spots = {member: spot for spot, member in reversed(list(enumerate(source.fixed, 1)))}
    return mapped(value, lambda member: spots.get(member, 0), Numbers(0, 0))


def _rotation(direction: int) -> Callable[[Call], Value]:
    def make(call: Call) -> Value:
        env = call.env
        value = as_scalar(env, call.values[0], call.spans[0])
        order = env.catalogue.order_of(members_of(value))
        if order is None or not members_of(value):
            raise wrong_sort(env, value, "a seat or a member of a kind", call.spans[0])
        spots = {member: spot for spot, member in enumerate(order)}
        steps = call.number(1) if len(call.values) > 1 else number(1)
        steps = arithmetic(env, Op.MUL, steps, number(direction), call.span)
        if (by := steps.constant) is not None:
            return mapped(value, lambda m: m and order[(spots[m] + by) % len(order)], value.type)
        spot = mapped(value, lambda member: spots.get(member, 0), Numbers(0, 0))
        moved = binary(Op.MOD, arithmetic(env, Op.ADD, spot, steps, call.span).code, len(order))
        return Scalar(table(moved, dict(enumerate(order))), holding(value.type, order))

    return make


def _others(call: Call) -> Value:
    seats = call.env.seats
    player = as_seat(call.env, call.values[0], call.spans[0])
    rounds = {seat: seats[spot + 1 :] + seats[:spot] for spot, seat in enumerate(seats)}
    others = collections.by_key(player, rounds, things(()))
    if call.env.playing is None and not call.env.plays_on:
        return others
    return collections.filtered(call.env, others, call.env.is_playing)


def _routes(call: Call) -> Value:
    goals = call.places(1)
    return connection.routes(call.env, call.place(0), goals, call.terms, call.span)


def _longest_trail(call: Call) -> Value:
    links = connection.as_filter(call.env, call.values[0], "link", call.spans[0], has_term=False)
    return connection.longest_trail(call.env, evolve(call.terms, over=links), call.span)


def _lines(call: Call) -> Value:
    length = call.number(1).constant
    grid = grids.as_grid(call.env, call.values[0], call.spans[0])
    if not isinstance(grid.base, Const) or length is None or length < 1:
        raise Mistake(call.span, "`lines` needs a fixed grid and a fixed length of 1 or more")
    return geometry.lines(call.env, grid, length, call.span)


def _step(call: Call) -> Value:
    times = call.number(2) if len(call.values) > 2 else number(1)
    return grids.step(call.env, call.cell(0), call.values[1], times, call.spans[1])


def _ray(call: Call) -> Value:
    obstacles = call.values[2] if len(call.values) > 2 else None
    return grids.ray(call.env, call.cell(0), call.values[1], obstacles, call.spans)


def _line(axis: int) -> Callable[[Call], Value]:
    return lambda c: grids.line(c.env, axis, c.values[0], c.number(1), c.spans[0])


def _either_side(call: Call) -> Value:
    return grids.either_side(call.env, as_one_of(call.env, call.values[0], "direction", call.span))


def _groups(
    of_size: Callable[[groups.Group, int], Iterator[groups.Group]],
) -> Callable[[Call], Value]:
    def make(call: Call) -> Value:
        members, kind, sizes = (
            collections.solidified(call.env, call.collection(n)) for n in range(3)
        )
        if members.fixed is None or not isinstance(members.type, Things):
            hint = "give all the cards, and then test each group with `where`"
            raise Mistake(call.spans[0], "groups are made of things that never change", hint)
        if kind.fixed is None or not isinstance(kind.type, Things):
            raise wrong_sort(call.env, call.values[1], "a kind", call.spans[1])
        if not sizes.fixed or not isinstance(sizes.type, Numbers) or sizes.type.low < 2:
            raise Mistake(call.spans[2], "a group's sizes are fixed numbers, 2 or more")
        alike = groups.sharing(call.env, members.fixed, kind.fixed, call.spans[1])
        call.env.spend(len(alike) * len(sizes.fixed) // 10)
        found = (group for each in alike for size in sizes.fixed for group in of_size(each, size))
        return groups.as_things(call.env, found, call.span)

    return make


def _length(call: Call) -> Value:
    route = as_scalar(call.env, call.values[0], call.spans[0])
    if not (members_of(route) - {NONE}) & call.env.catalogue.places_on.keys():
        raise wrong_sort(call.env, route, "a route", call.spans[0])
    if call.terms.counting:
        return connection.route_length(call.env, route, call.terms, call.span)
    places_on = call.env.catalogue.places_on
    return mapped(route, lambda member: len(places_on.get(member, ())), Numbers(0, 0))


_ONE, _TWO, _ONE_OR_TWO, _ANY = range(1, 2), range(2, 3), range(1, 3), range(1, 100)
_FILTERS = ("through", "over")

FUNCTIONS: Mapping[str, Function] = {
    "count": Function(_count, "count(collection)", _ONE),
    "sum": Function(_sum, "sum(numbers)", _ONE),
    "min": Function(_extreme(Op.MIN, Reduce.MIN), "min(a, b)", _ANY),
    "max": Function(_extreme(Op.MAX, Reduce.MAX), "max(a, b)", _ANY),
    "abs": Function(_abs, "abs(number)", _ONE),
    "first": Function(lambda c: collections.first(c.env, c.sequence()), "first(collection)", _ONE),
    "last": Function(_last, "last(collection)", _ONE),
    "different": Function(
        lambda c: collections.different(c.env, c.collection(0)), "different(collection)", _ONE
    ),
    "position": Function(_position, "position(thing, kind)", _TWO),
    "above": Function(
        lambda c: piles.beside(c.env, "above", c.values[0], c.spans[0]), "above(card)", _ONE
    ),
    "below": Function(
        lambda c: piles.beside(c.env, "below", c.values[0], c.spans[0]), "below(card)", _ONE
    ),
    "next": Function(_rotation(1), "next(seat)", _ONE_OR_TWO),
    "previous": Function(_rotation(-1), "previous(seat)", _ONE_OR_TWO),
    "others": Function(_others, "others(seat)", _ONE),
    "ahead": Function(
        lambda c: geometry.ahead(c.env, c.place(0), c.number(1), c.span), "ahead(place, n)", _TWO
    ),
    "path": Function(
        lambda c: geometry.path(c.env, c.place(0), c.number(1), c.span), "path(place, n)", _TWO
    ),
    "distance": Function(
        lambda c: connection.distance(c.env, c.place(0), c.place(1), c.terms, c.span),
        "distance(a, b)",
        _TWO,
        (*_FILTERS, "counting"),
    ),
    "neighbours": Function(
        lambda c: connection.neighbours(c.env, c.place(0), c.terms),
        "neighbours(place)",
        _ONE,
        _FILTERS,
    ),
    "routes": Function(_routes, "routes(place, places)", _TWO, _FILTERS),
    "group": Function(
        lambda c: connection.group(c.env, c.places(0), c.terms),
        "group(place) through places",
        _ONE,
        _FILTERS,
    ),
    "connected": Function(
        lambda c: flag(connection.connected(c.env, c.places(0), c.places(1), c.terms)),
        "connected(a, b) through places",
        _TWO,
        _FILTERS,
    ),
    "longest_trail": Function(_longest_trail, "longest_trail(links)", _ONE, ("counting",)),
    "lines": Function(_lines, "lines(grid, n)", _TWO),
    "step": Function(_step, "step(cell, direction)", range(2, 4)),
    "ray": Function(_ray, "ray(cell, directions) up to obstacles", range(2, 4)),
    "between": Function(
        lambda c: grids.between(c.env, c.cell(0), c.cell(1)), "between(cell, cell)", _TWO
    ),
    "leaps": Function(
        lambda c: grids.leaps(c.env, c.cell(0), c.number(1), c.number(2), c.span),
        "leaps(cell, onward, aside)",
        range(3, 4),
    ),
    "column": Function(_line(0), "column(grid, n)", _TWO),
    "row": Function(_line(1), "row(grid, n)", _TWO),
    "edge": Function(
        lambda c: grids.edge(c.env, c.values[0], c.values[1], c.spans), "edge(grid, side)", _TWO
    ),
    "forward": Function(
        lambda c: grids.forward(c.env, as_one_of(c.env, c.values[0], "seat", c.spans[0]), c.span),
        "forward(seat)",
        _ONE,
    ),
    "either_side": Function(_either_side, "either_side(direction)", _ONE),
    "sets": Function(_groups(groups.sets), "sets(cards, kind, sizes)", range(3, 4)),
    "runs": Function(_groups(groups.runs), "runs(cards, kind, sizes)", range(3, 4)),
    "selections": Function(
        lambda c: groups.selections(c.env, c.collection(0), c.spans[0]), "selections(dice)", _ONE
    ),
    "length": Function(_length, "length(route)", _ONE, ("over", "counting")),
}

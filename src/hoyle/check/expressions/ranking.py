"""`sorted by`, `with highest` and `with lowest`. Members that tie keep their order."""

from collections.abc import Callable
from contextlib import suppress

from attrs import evolve

from hoyle.analysis.folding import NotConstant, add, binary, both, cond, equal, within
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections
from hoyle.check.expressions.conversions import wrong_sort
from hoyle.check.expressions.scalars import mapped
from hoyle.check.piles import composed, member_of
from hoyle.check.values import Collection, Numbers, Scalar, Things, members_of
from hoyle.core.expressions import FALSE, TRUE, Expression, Held, Listed, Load, Op, Range, Reduce
from hoyle.source import Span

Key = Callable[[Scalar], Expression]


def as_key(env: Environment, value: Scalar, span: Span) -> Expression:
    """A number to rank by. Things of one kind rank in its order, and `false` below `true`."""
    if not isinstance(value.type, Things):
        return value.code
    order = env.catalogue.order_of(members_of(value))
    if order is None:
        raise wrong_sort(env, value, "a number, or a thing of one kind,", span)
    spots = {member: spot for spot, member in enumerate(order, 1)}
    return mapped(value, lambda member: spots.get(member, 0), Numbers(0, 0)).code


def best(env: Environment, source: Collection, key: Key, extreme: Reduce) -> Collection:
    """The members whose key is the `MIN` or the `MAX` of all."""
    keys = collections.transformed(env, source, key, env.numbers)
    bindings, goal = env.named(Scalar(collections.reduced(env, extreme, keys), env.numbers))
    found = collections.filtered(env, source, lambda member: equal(key(member), goal.code))
    return evolve(found, bindings=bindings + found.bindings)


def in_order(env: Environment, source: Collection, key: Key) -> Collection:
    """A rank sort: member `i` is the one that has `i` others before it. It needs no memory."""
    with suppress(NotConstant):
        if source.fixed is not None:
            keys = collections.sequence(env, collections.transformed(env, source, key, env.numbers))
            pairs = zip(env.evaluator.items(keys, {}), source.fixed, strict=True)
            ordered = sorted(pairs, key=lambda pair: pair[0])
            return collections.fixed([member for _, member in ordered], source.type)
    if isinstance(source.domain, Listed):
        length, present, item = collections.indexed(env, source)
        domain = Range(FALSE, add(length, -1))
        source = evolve(source, domain=domain, where=present, item=item, fixed=None)
    # The members of this domain ascend, so they can break ties.
    spots = evolve(source, type=env.numbers, item=None, bindings=(), fixed=None, origin=None)

    def key_at(spot: Expression) -> Expression:
        bindings, member = env.named(member_of(source, spot))
        return within(bindings, key(member))

    def rank(spot: Expression) -> Expression:
        bindings, own = env.named(Scalar(key_at(spot), env.numbers))

        def is_before(other: Scalar) -> Expression:
            needed, theirs = env.named(Scalar(key_at(other.code), env.numbers))
            lower, no_higher = (binary(op, theirs.code, own.code) for op in (Op.LT, Op.LE))
            return within(needed, cond(binary(Op.LT, other.code, spot), no_higher, lower))

        return within(bindings, _size(env, collections.filtered(env, spots, is_before)))

    def spot_at(index: Expression) -> Expression:
        def covers(spot: Scalar) -> Expression:
            past = binary(Op.SUB, index, rank(spot.code))
            if not (isinstance(held := source.domain, Held) and held.copies):
                return equal(past, 0)
            bindings, named = env.named(Scalar(past, env.numbers))
            copies = Load(add(held.zone, spot.code))
            inside = both(binary(Op.LE, 0, named.code), binary(Op.LT, named.code, copies))
            return within(bindings, inside)

        return collections.first(env, collections.filtered(env, spots, covers)).code

    domain = Range(FALSE, add(_size(env, spots), -1))
    item = composed(source.item, spot_at)
    return evolve(source, domain=domain, where=None, item=item, fixed=None, sorted=True)


def _size(env: Environment, source: Collection) -> Expression:
    return collections.reduced(env, Reduce.SUM, evolve(source, item=lambda _: TRUE))

"""Implicit conversions: takes a value as the sort that is needed, or reports a type error."""

from math import prod

from attrs import evolve

from hoyle.analysis.folding import add, cond, nonzero
from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import cards_in, fixed, singleton
from hoyle.check.expressions.scalars import narrowed
from hoyle.check.report import Mistake
from hoyle.check.values import (
    NONE,
    Collection,
    Family,
    Flag,
    Numbers,
    Scalar,
    Value,
    Zone,
    is_void,
    members_of,
    things,
)
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Range
from hoyle.source import Span


def wrong_sort(env: Environment, value: Value, wanted: str, span: Span, hint: str = "") -> Mistake:
    if isinstance(value, Family) and not hint:
        indexes = "".join(f"[{env.catalogue.noun(axis.type)}]" for axis in value.axes)
        hint = f"say which one, by adding `{indexes}`"
    return Mistake(
        span, f"{wanted} is needed here, but this is {env.catalogue.describe(value)}", hint
    )


def as_scalar(env: Environment, value: Value, span: Span) -> Scalar:
    if not isinstance(value, Scalar):
        hint = (
            ""
            if isinstance(value, Family)
            else "`count(...)` gives its size, `first(...)` a member"
        )
        raise wrong_sort(env, value, "a single value", span, hint)
    return value


def as_number(env: Environment, value: Value, span: Span) -> Scalar:
    if not isinstance(value, Scalar) or not isinstance(value.type, Numbers):
        hint = "`count(...)` gives its size" if isinstance(value, Zone | Collection) else ""
        raise wrong_sort(env, value, "a number", span, hint)
    return value


def as_test(env: Environment, value: Value, span: Span) -> Expression:
    match value:
        case Scalar(code, Flag()):
            return code
        case Scalar(_, Numbers()):
            hint = "compare it, as in `... > 0`"
        case Scalar():
            hint = "compare it, as in `... is not none`"
        case Family():
            hint = ""
        case _:
            hint = "write `... is not empty`"
    raise wrong_sort(env, value, "a condition", span, hint)


def as_zone(env: Environment, value: Value, span: Span) -> Zone:
    if not isinstance(value, Zone):
        raise wrong_sort(env, value, "a zone", span)
    return value


def as_one_of(env: Environment, value: Value, kind: str, span: Span) -> Scalar:
    """A single seat, card, place or piece, or perhaps `none`."""
    members = env.catalogue.kinds.get(kind, set())
    if not isinstance(value, Scalar) or members.isdisjoint(members_of(value)):
        is_piece = isinstance(value, Scalar) and members_of(value) & env.positions.keys()
        hint = "a piece's place is its `.at`" if is_piece and kind == "place" else ""
        raise wrong_sort(env, value, f"a {kind}", span, hint)
    return value


def as_seat(env: Environment, value: Value, span: Span) -> Scalar:
    seat = as_one_of(env, value, "seat", span)
    return narrowed(env, seat, things(env.seats), span, "this step")


def as_collection(env: Environment, value: Value, span: Span) -> Collection:
    match value:
        case Collection():
            return value
        case Scalar():
            return singleton(env, value)
        case Zone():
            return cards_in(env, value)
        case Family():
            return _flattened(env, value, span)


def as_all_of(env: Environment, value: Value, kind: str, span: Span) -> Collection:
    """A collection of seats, cards, places or pieces."""
    members = as_collection(env, value, span)
    if not is_void(members) and env.catalogue.kinds.get(kind, set()).isdisjoint(
        members_of(members)
    ):
        raise wrong_sort(env, value, f"a {kind}, or a collection of {kind}s,", span)
    return members


def _flattened(env: Environment, family: Family, span: Span) -> Collection:
    size = prod(len(axis.members) for axis in family.axes)
    may_be_off = family.of_things and NONE in family.bases
    if may_be_off and family.base == Const(NONE):
        return fixed((), things(()))
    spots = tuple(base + step for base in family.bases[may_be_off:] for step in range(size))
    if family.of_things and isinstance(family.base, Const):
        return fixed(tuple(range(family.base.value, family.base.value + size)), things(()))
    sample = family.member(Const(spots[0]), spots) if spots and family.spacing == 1 else None
    if not isinstance(sample, Scalar):
        raise wrong_sort(env, family, "a single zone", span)
    bindings, base = env.named(Scalar(family.base, env.numbers))
    last = cond(nonzero(base.code) if may_be_off else TRUE, add(base.code, size - 1), Const(-1))
    run = Collection(Range(base.code, last), sample.type, size, bindings=bindings)
    if family.of_things:
        return run

    start: Expression = FALSE
    if base.constant is None:
        # Each address stays a sum with its row's start, by which the leak check knows whose it is.
        start, run = base.code, evolve(run, domain=Range(FALSE, Const(size - 1)))

    def read(step: Expression) -> Expression:
        return as_scalar(env, family.member(add(start, step), spots), span).code

    return evolve(run, item=read, distinct=False)

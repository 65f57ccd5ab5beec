"""Arithmetic on single values, and making them fit a type."""

from collections.abc import Callable

from attrs import evolve

from hoyle.analysis.folding import binary, both, cond, nonzero, table, within
from hoyle.check.environment import Environment
from hoyle.check.report import Mistake
from hoyle.check.values import (
    FLAG,
    Flag,
    Numbers,
    Scalar,
    Things,
    Type,
    flag,
    holding,
    joined,
    number,
    thing,
    values_of,
)
from hoyle.core.expressions import OPERATIONS, TRUE, Bounded, Expression, Fault, Op, Site
from hoyle.source import Span


def bounds(value: Scalar) -> Numbers:
    """The range of a value that is known to be a number."""
    assert isinstance(value.type, Numbers)
    return value.type


def checked(env: Environment, code: Expression, low: int, high: int, span: Span) -> Scalar:
    """A number that lies from `low` to `high`, guarded if that could be too large."""
    most = env.limits.number
    if low == high and abs(low) <= most:
        return number(low)
    if low < -most or high > most:
        site = Site(span, f"a number grew past {most:,}, the limit", env.limits.advice("number"))
        code = Bounded(code, -most, most, site)
    return Scalar(code, Numbers(max(-most, min(low, most)), min(most, max(high, -most))))


def arithmetic(env: Environment, op: Op, left: Scalar, right: Scalar, span: Span) -> Scalar:
    a, b = bounds(left), bounds(right)
    divisor = right.code
    if op in (Op.DIV, Op.MOD) and b.low <= 0 <= b.high:
        fault = Fault(Site(span, "this divides by zero"))
        bindings, named = env.named(right)
        divisor = within(bindings, cond(nonzero(named.code), named.code, fault))
    if op is Op.MOD and (left.constant is None or not right.constant):
        results = [min(0, b.low + 1), max(0, b.high - 1)]
    else:
        ends = {b.low, b.high} | ({-1, 1} if op is Op.DIV else set())
        seconds = [y for y in ends if b.low <= y <= b.high and (y or op is not Op.DIV)]
        results = [OPERATIONS[op](x, y) for x in (a.low, a.high) for y in seconds] or [0]
    if divisor is not right.code:
        return Scalar(binary(op, left.code, divisor), Numbers(min(results), max(results)))
    return checked(env, binary(op, left.code, divisor), min(results), max(results), span)


def mapped(value: Scalar, entry: Callable[[int], int], like: Type) -> Scalar:
    """A fixed function of a value whose type is small."""
    entries = {each: int(entry(each)) for each in values_of(value.type)}
    return Scalar(table(value.code, entries), holding(like, entries.values()))


def as_thing(env: Environment, value: Scalar) -> Scalar:
    """A fixed number as the thing of that name, if there is one."""
    if isinstance(value.type, Numbers) and str(value.constant) in env.catalogue.numbers:
        return thing(env.catalogue.numbers[str(value.constant)])
    return value


def adapted(env: Environment, value: Scalar, other: Type) -> Scalar:
    return as_thing(env, value) if isinstance(other, Things) else value


def compatible(env: Environment, a: Type, b: Type) -> bool:
    if isinstance(a, Things) and isinstance(b, Things):
        return env.catalogue.akin(a, b)
    return joined(a, b) is not None


def unified(env: Environment, values: list[Scalar], span: Span) -> tuple[list[Scalar], Type]:
    """Values converted to their common type, and that type."""
    if any(isinstance(value.type, Things) for value in values):
        values = [as_thing(env, value) for value in values]
    result = values[0].type
    for value in values[1:]:
        if (wider := joined(result, value.type)) is None:
            a, b = map(env.catalogue.describe, (result, value.type))
            raise Mistake(span, f"this mixes {a} with {b}", "they must all be of one sort")
        result = wider
    return values, result


def fits(env: Environment, value: Scalar, wanted: Type) -> Scalar:
    """Whether a value is of a type, given that it is of the same sort."""
    match value.type, wanted:
        case Numbers(low, high), Numbers():
            bindings, named = env.named(value)
            above = TRUE if low >= wanted.low else binary(Op.LE, wanted.low, named.code)
            below = TRUE if high <= wanted.high else binary(Op.LE, named.code, wanted.high)
            return flag(within(bindings, both(above, below)))
        case Things(), Things(members):
            return mapped(value, members.__contains__, FLAG)
    return flag(TRUE)


def _whose_piece(env: Environment, given: Type, wanted: Type) -> str:
    """The hint for a kind of piece that stands where some seat's piece of that kind should."""
    if isinstance(given, Things) and isinstance(wanted, Things):
        for (kind, _), piece in env.owned.items():
            if kind in given.members and piece in wanted.members:
                return f"say whose, as in `{env.catalogue.names[kind]}[me]`"
    return ""


def narrowed(env: Environment, value: Scalar, wanted: Type, span: Span, role: str) -> Scalar:
    """The value as one of a type. What may not fit is tested in play; `role` is what needs it."""
    value = adapted(env, value, wanted)
    describe = env.catalogue.describe
    if not compatible(env, value.type, wanted):
        message = f"{role} needs {describe(wanted)}, but this is {describe(value)}"
        raise Mistake(span, message, _whose_piece(env, value.type, wanted))
    match value.type, wanted:
        case Numbers(low, high), Numbers() if low < wanted.low or high > wanted.high:
            site = Site(span, f"{role} needs a number from {wanted.low} to {wanted.high}")
            fixed = value.constant is not None
            code = Fault(site) if fixed else Bounded(value.code, wanted.low, wanted.high, site)
            return Scalar(code, wanted)
        case Things(members), Things() if not members <= wanted.members:
            strays = members - wanted.members
            stray = "`none`" if strays == {0} else "something else"
            if value.constant:
                stray = f"`{env.catalogue.names[value.constant]}`"
            site = Site(span, f"{role} cannot take {stray}")
            bindings, named = env.named(value)
            guarded = cond(fits(env, named, wanted).code, named.code, Fault(site))
            narrow = Things(members & wanted.members or wanted.members)
            return Scalar(within(bindings, guarded), narrow, value.origin)
        case Flag(), _:
            return value
    return evolve(value, cell=None)

"""Collections: making them, filtering them, and reducing them to one value."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import accumulate

from attrs import evolve

from hoyle.analysis.folding import (
    Bindings,
    NotConstant,
    add,
    binary,
    both,
    cond,
    equal,
    negation,
    nonzero,
    table,
    within,
)
from hoyle.check.environment import Environment
from hoyle.check.expressions.scalars import as_thing, checked, fits, mapped
from hoyle.check.piles import Located, bare, composed, located, member_of, origin_of, pile_of
from hoyle.check.report import Mistake
from hoyle.check.values import (
    FLAG,
    NONE,
    Collection,
    Mapper,
    Numbers,
    Reached,
    Scalar,
    Things,
    Type,
    Zone,
    holding,
    members_of,
    number,
    or_nothing,
    things,
    values_of,
)
from hoyle.core import expressions as core
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Op, Reduce
from hoyle.limits import LARGEST
from hoyle.source import Span

_LARGEST_MATRIX = 8192
_ENTRIES_TO_A_PART = 200


def fixed(members: Sequence[int], like: Type) -> Collection:
    domain: core.Domain
    if members and tuple(members) == tuple(range(members[0], members[0] + len(members))):
        domain = core.Range(Const(members[0]), Const(members[-1]))
    else:
        domain = core.Listed((tuple(members),), FALSE)
    distinct = len(set(members)) == len(members)
    return Collection(
        domain, holding(like, members), len(members), fixed=members, distinct=distinct
    )


def fixed_things(members: Sequence[int]) -> Collection:
    return fixed(tuple(members), things(()))


def by_key(key: Scalar, lists: dict[int, tuple[int, ...]], like: Type) -> Collection:
    """One of some fixed lists, which has an entry for all that the key could be."""
    if key.constant is not None:
        return fixed(lists.get(key.constant, ()), like)
    rows = {row: index for index, row in enumerate(dict.fromkeys(lists.values()))}
    if len(rows) <= 1:
        return fixed(next(iter(rows), ()), like)
    return Collection(
        core.Listed(tuple(rows), table(key.code, {k: rows[row] for k, row in lists.items()})),
        holding(like, {member for row in rows for member in row}),
        max(map(len, rows)),
        distinct=all(len(set(row)) == len(row) for row in rows),
    )


def singleton(env: Environment, value: Scalar) -> Collection:
    """A route or a list as its members, any other value as a collection of one, `none` as empty."""
    members, places_on = members_of(value), env.catalogue.places_on
    if may_be_a_list(env, value):
        return _listed(env, value)
    if members - {NONE} and all(member in places_on for member in members - {NONE}):
        return by_key(value, {member: places_on.get(member, ()) for member in members}, value.type)
    if value.constant is not None:
        return fixed(() if members == {NONE} else (value.constant,), value.type)
    origin, real = value.origin, Things(members - {NONE})
    if origin and origin.position and (pile := pile_of(env, origin)):
        one = pile.between(binary(Op.MAX, origin.position, 1), origin.position)
        return evolve(one, type=real, most=1, distinct=True)
    bindings, named = env.named(value)
    label = origin and origin.label
    return Collection(
        core.Range(named.code, named.code),
        real if members else value.type,
        1,
        where=nonzero if NONE in members else None,
        item=Located(lambda card: card, label=lambda _: label) if label else None,
        bindings=bindings,
        origin=origin and bare(origin),
    )


def may_be_a_list(env: Environment, value: Scalar) -> bool:
    return not env.catalogue.lists.keys().isdisjoint(members_of(value))


def _listed(env: Environment, cell: Scalar) -> Collection:
    catalogue = env.catalogue
    lists = {each: catalogue.members(each) for each in members_of(cell)}
    if not all(map(catalogue.are_numbers, lists.values())):
        return by_key(cell, lists, cell.type)
    numbers = {each: tuple(int(catalogue.names[m]) for m in lists[each]) for each in lists}
    return by_key(cell, numbers, env.numbers)


def cards_in(env: Environment, zone: Zone) -> Collection:
    cards, (is_there, zone) = len(env.copies), zone.readable()
    return Collection(
        core.Held(zone.address, 1, cards, copies=True),
        things(range(1, cards + 1)),
        max(cards, sum(env.copies.values())),
        where=None if is_there == TRUE else lambda _: is_there,
        distinct=all(copies <= 1 for copies in env.copies.values()),
        origin=zone.picked_from or zone,
    )


def as_things(env: Environment, source: Collection, other: Type) -> Collection:
    """Fixed numbers converted to the things of those names, if the other type is of things."""
    if isinstance(other, Things) and isinstance(source.type, Numbers) and source.fixed:
        named = [as_thing(env, number(member)) for member in source.fixed]
        if all(isinstance(each.type, Things) for each in named):
            return fixed_things([each.constant or NONE for each in named])
    return source


def _each(env: Environment, source: Collection) -> core.Each:
    temp = env.temp()
    member = core.Temp(temp)
    where = source.where(member) if source.where else TRUE
    item = source.item(member) if source.item else member
    return core.Each(temp, source.domain, where, item, source.most, env.here)


@contextmanager
def _opened(env: Environment, source: Collection) -> Iterator[Bindings]:
    """The bindings to put round a use of the collection: those that no outer use has made."""
    needed = tuple(binding for binding in source.bindings if binding[0] not in env.open_temps)
    temps = {temp for temp, _ in needed}
    env.open_temps |= temps
    try:
        yield needed
    finally:
        env.open_temps -= temps


def with_operands(domain: core.Domain, change: Mapper) -> core.Domain:
    match domain:
        case core.Range(low, high):
            return evolve(domain, low=change(low), high=change(high))
        case core.Listed(_, index):
            return evolve(domain, index=change(index))
        case core.Held(zone):
            return evolve(domain, zone=change(zone))


def sequence(env: Environment, source: Collection) -> core.Each:
    """The collection as a core sequence that stands on its own."""
    with _opened(env, source) as bindings:
        each = _each(env, source)
    domain = with_operands(each.domain, lambda operand: within(bindings, operand))
    item = within(bindings, each.item) if source.item else each.item
    return evolve(each, domain=domain, where=within(bindings, each.where), item=item)


def _folded(env: Environment, reduce: Reduce, source: Collection) -> Expression:
    if isinstance(reached := source.where, Reached):
        each = _each(env, evolve(source, where=reached.rest))
        if reduce is not Reduce.FIRST or isinstance(each.item, Const):
            return reached.search(reduce, each)
    return core.Fold(reduce, _each(env, source))


def reduced(env: Environment, reduce: Reduce, source: Collection) -> Expression:
    with _opened(env, source) as bindings:
        code = within(bindings, _folded(env, reduce, source))
    with suppress(NotConstant):
        if abs(value := env.evaluator.value(code, {})) <= env.limits.number:
            return Const(value)
    return code


def solidified(env: Environment, source: Collection) -> Collection:
    """Constant-folds a collection to a fixed list, if it reads no state."""
    if source.fixed is None and source.most <= env.limits.things:
        with suppress(NotConstant):
            return fixed(tuple(env.evaluator.items(sequence(env, source), {})), source.type)
    return source


def _on_item(env: Environment, source: Collection, use: Callable[[Scalar], Expression]) -> Mapper:
    def mapper(member: Expression) -> Expression:
        bindings, named = env.named(member_of(source, member))
        return within(bindings, use(named))

    return mapper


def filtered(
    env: Environment, source: Collection, test: Callable[[Scalar], Expression]
) -> Collection:
    earlier, later = source.where, _on_item(env, source, test)
    if isinstance(earlier, Reached):
        return evolve(source, where=evolve(earlier, rest=_both(earlier.rest, later)))
    return evolve(source, where=_both(earlier, later) if earlier else later, fixed=None)


def _both(earlier: Mapper, later: Mapper) -> Mapper:
    return lambda member: both(earlier(member), later(member))


def transformed(
    env: Environment, source: Collection, item: Callable[[Scalar], Expression], type_: Type
) -> Collection:
    mapper = _on_item(env, source, item)
    return evolve(source, item=mapper, type=type_, fixed=None, distinct=False, origin=None)


def _once_each(source: Collection) -> Collection:
    if isinstance(source.domain, core.Held):
        return evolve(source, domain=evolve(source.domain, copies=False))
    return source


def exists(
    env: Environment, source: Collection, test: Callable[[Scalar], Expression] | None = None
) -> Expression:
    if test is None and (size := _size(env, source)) is not None:
        return binary(Op.LT, 0, size)
    passing = filtered(env, source, test) if test else source
    return reduced(env, Reduce.FIRST, evolve(_once_each(passing), item=lambda _: TRUE))


def _size(env: Environment, source: Collection) -> Expression | None:
    """The number of members, where it can be had without going through them."""
    if source.fixed is not None:
        return Const(len(source.fixed))
    if source.where is None:
        match source.domain:
            case core.Held(zone, 1, high, True) if high == len(env.copies):
                return within(source.bindings, core.Load(zone))
            case core.Held(zone, low, high, True) if low == high:
                return within(source.bindings, core.Load(add(zone, low)))
            case core.Listed(lists, index):
                return within(source.bindings, table(index, dict(enumerate(map(len, lists)))))
    return None


def count(env: Environment, source: Collection, span: Span) -> Scalar:
    size = _size(env, source)
    if size is None:
        size = reduced(env, Reduce.SUM, evolve(source, item=lambda _: TRUE))
    if isinstance(size, Const):
        return checked(env, size, size.value, size.value, span)
    return checked(env, size, 0, source.most, span)


def first(env: Environment, source: Collection) -> Scalar:
    code = reduced(env, Reduce.FIRST, _once_each(source))
    if isinstance(code, Const):
        return Scalar(code, holding(source.type, [code.value]))
    origin = origin_of(source, lambda part: reduced(env, Reduce.FIRST, evolve(source, item=part)))
    return Scalar(code, or_nothing(source.type), origin)


def contains(env: Environment, source: Collection, value: Scalar) -> Expression:
    """Whether the value, which is of the collection's sort, is one of its members."""
    if source.fixed is not None and isinstance(value.type, Things):
        return mapped(value, set(source.fixed).__contains__, FLAG).code
    outer, named = env.named(value)
    code = named.code
    if source.item or (inside := _in_domain(env, source.domain, named)) is None:
        return within(outer, exists(env, source, lambda member: equal(member.code, code)))
    with _opened(env, source) as bindings:
        passes = source.where(code) if source.where else TRUE
    return within(outer + bindings, both(inside, passes))


def _in_domain(env: Environment, domain: core.Domain, value: Scalar) -> Expression | None:
    """Whether a domain has a value, if that can be told without going through its members."""
    code, values = value.code, values_of(value.type)
    match domain:
        case core.Held(zone, low, high):
            held = nonzero(core.Load(add(zone, code)))
            return both(fits(env, value, things(range(low, high + 1))).code, held)
        case core.Range(Const(first), Const(last)) if isinstance(value.type, Things) and all(
            first <= each <= last for each in values
        ):
            return TRUE
        case core.Range(low, high):
            return both(binary(Op.LE, low, code), binary(Op.LE, code, high))
        case core.Listed(lists, index) if 0 < len(lists) * len(values) <= _LARGEST_MATRIX:
            env.spend(len(lists) * len(values) // _ENTRIES_TO_A_PART)
            flags = (int(each in row) for row in map(set, lists) for each in values)
            row = table(index, {n: n * len(values) for n in range(len(lists))})
            column = table(code, {each: n for n, each in enumerate(values)})
            return table(add(row, column), dict(enumerate(flags)))
    return None


def among(env: Environment, source: Collection, wanted: Collection) -> Collection:
    """The members of `source` that are also in `wanted`."""
    possible = sorted(members_of(source) & members_of(wanted))
    if isinstance(source.domain, core.Held) and source.item is None:
        if not possible:
            return evolve(fixed_things(()), origin=source.origin)
        held = evolve(source.domain, low=possible[0], high=possible[-1])
        run = things(range(held.low, held.high + 1))
        source = evolve(source, domain=held, type=run)
        if wanted.fixed is not None and len(possible) == len(run.members):
            return source
    kept = filtered(env, source, lambda member: contains(env, wanted, member))
    kept = evolve(kept, is_searched=source.is_searched or wanted.is_searched)
    return evolve(kept, type=things(possible)) if isinstance(source.type, Things) else kept


def without(env: Environment, source: Collection, unwanted: Collection) -> Collection:
    kept = filtered(env, source, lambda member: negation(contains(env, unwanted, member)))
    return solidified(env, evolve(kept, is_searched=source.is_searched or unwanted.is_searched))


def indexed(env: Environment, source: Collection) -> tuple[Expression, Mapper, Mapper]:
    """A length, and for each index below it, whether there is a member and what it is."""
    length: Expression
    match source.domain:
        case core.Range(low, high):
            length = binary(Op.MAX, add(binary(Op.SUB, high, low), 1), 0)
            start, flat = low, None
        case core.Listed(lists, which):
            length = table(which, dict(enumerate(map(len, lists))))
            start = table(which, dict(enumerate(accumulate(map(len, lists[:-1]), initial=0))))
            flat = tuple(member for row in lists for member in row) or (0,)
        case core.Held(_, low_card, high_card):
            length, start, flat = Const(high_card - low_card + 1), Const(low_card), None

    def member(index: Expression) -> Expression:
        env.spend(2)
        return add(start, index) if flat is None else core.Lookup(flat, add(start, index))

    def present(index: Expression) -> Expression:
        held: Expression = TRUE
        if isinstance(source.domain, core.Held):
            held = nonzero(core.Load(add(source.domain.zone, member(index))))
        return both(held, source.where(member(index)) if source.where else TRUE)

    return length, present, composed(source.item, member)


def _with_named_index(env: Environment, source: Collection) -> Collection:
    """The same collection, which need not work out again for each member which list it is."""
    if not isinstance(source.domain, core.Listed):
        return source
    bindings, index = env.named(Scalar(source.domain.index, env.numbers))
    domain = evolve(source.domain, index=index.code)
    return evolve(source, domain=domain, bindings=source.bindings + bindings)


def _counting(length: Expression, most: int, type_: Type, span: Span) -> Collection:
    if most > LARGEST:
        raise Mistake(span, "this collection could be too large to join with another")
    return Collection(core.Range(FALSE, add(length, -1)), type_, most, distinct=False)


def _refuse_copies(source: Collection, span: Span) -> None:
    has_copies = isinstance(source.domain, core.Held) and source.domain.copies
    if (has_copies or located(source.item)) and not source.distinct:
        hint = "write `different(...)` round them, or count each zone by itself"
        raise Mistake(span, "the cards of a zone cannot be mixed into another collection", hint)


def joined_up(
    env: Environment, a: Collection, b: Collection, type_: Type, span: Span
) -> Collection:
    """The members of one collection, and then those of another."""
    if a.fixed is not None and b.fixed is not None and a.most + b.most <= env.limits.things:
        return fixed(tuple(dict.fromkeys((*a.fixed, *b.fixed))), type_)
    _refuse_copies(a, span)
    _refuse_copies(b, span)
    is_plain = all(side.distinct and not (side.item or side.is_searched) for side in (a, b))
    if is_plain:
        b = filtered(env, b, lambda member: negation(contains(env, a, member)))
    a, b = _with_named_index(env, a), _with_named_index(env, b)
    (size_a, in_a, at_a), (size_b, in_b, at_b) = indexed(env, a), indexed(env, b)

    counted, split = env.named(Scalar(size_a, env.numbers))
    size_a = split.code

    def either_side(left: Mapper, right: Mapper) -> Mapper:
        return lambda i: cond(binary(Op.LT, i, size_a), left(i), right(binary(Op.SUB, i, size_a)))

    whole = _counting(add(size_a, size_b), a.most + b.most, type_, span)
    bindings = tuple(dict(a.bindings + b.bindings + counted).items())
    both_sides = evolve(
        whole, where=either_side(in_a, in_b), item=either_side(at_a, at_b), bindings=bindings
    )
    is_searched = a.is_searched or b.is_searched
    return different(env, evolve(both_sides, distinct=is_plain, is_searched=is_searched))


def _as_lists(source: Collection) -> core.Listed | None:
    """The domain as fixed lists, if the members are taken from it as they are."""
    if source.fixed is not None:
        return core.Listed((tuple(source.fixed),), FALSE)
    return source.domain if isinstance(source.domain, core.Listed) and not source.item else None


def one_of(
    env: Environment, test: Expression, a: Collection, b: Collection, type_: Type, span: Span
) -> Collection:
    """`a` if the test holds, and otherwise `b`."""
    if isinstance(test, Const):
        return a if test.value else b
    _refuse_copies(a, span)
    _refuse_copies(b, span)
    if not (_as_lists(a) and _as_lists(b)):
        a, b = _with_named_index(env, a), _with_named_index(env, b)
    outer, chosen = env.named(Scalar(test, FLAG))
    # The side that is not taken must not be worked out: it might be a fault.
    bindings = (
        *outer,
        *((temp, cond(chosen.code, value, FALSE)) for temp, value in a.bindings),
        *((temp, cond(chosen.code, FALSE, value)) for temp, value in b.bindings),
    )
    if shared := dict(a.bindings).keys() & dict(b.bindings).keys():
        plain = dict(a.bindings)
        bindings = tuple({t: plain[t] if t in shared else v for t, v in bindings}.items())
    item: Mapper | None
    if (left := _as_lists(a)) and (right := _as_lists(b)):
        # One table of both sides' lists is chosen from once, and not again for each member.
        which = cond(chosen.code, left.index, add(right.index, len(left.lists)))
        whole = Collection(core.Listed(left.lists + right.lists, which), type_, max(a.most, b.most))
        in_a, in_b = (side.where or (lambda _: TRUE) for side in (a, b))
        item = None
    else:
        (size_a, in_a, at_a), (size_b, in_b, at_b) = indexed(env, a), indexed(env, b)
        whole = _counting(cond(chosen.code, size_a, size_b), max(a.most, b.most), type_, span)
        item = lambda i: cond(chosen.code, at_a(i), at_b(i))  # noqa: E731
    is_tested = item or a.where or b.where
    return evolve(
        whole,
        where=(lambda i: cond(chosen.code, in_a(i), in_b(i))) if is_tested else None,
        item=item,
        bindings=bindings,
        distinct=a.distinct and b.distinct,
        is_searched=a.is_searched or b.is_searched,
        origin=a.origin if a.origin == b.origin else None,
    )


def different(env: Environment, source: Collection) -> Collection:
    """Each member once, where it first stands."""
    if source.fixed is not None and not source.distinct:
        return fixed(tuple(dict.fromkeys(source.fixed)), source.type)
    if source.distinct or (isinstance(source.domain, core.Held) and source.item is None):
        return evolve(_once_each(source), distinct=True)
    length, present, item = indexed(env, source)

    def first_of_its_kind(index: Expression) -> Expression:
        earlier = Collection(core.Range(FALSE, add(index, -1)), env.numbers, source.most)
        repeated = exists(
            env, earlier, lambda i: both(present(i.code), equal(item(i.code), item(index)))
        )
        return both(present(index), negation(repeated))

    domain = core.Range(FALSE, add(length, -1))
    return evolve(source, domain=domain, where=first_of_its_kind, item=item, distinct=True)

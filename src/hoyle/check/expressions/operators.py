"""Type-checks and lowers the binary operators."""

from attrs import evolve

from hoyle.analysis.folding import binary, both, either, equal, nonzero, within
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections, geometry, piles
from hoyle.check.expressions.access import position
from hoyle.check.expressions.conversions import (
    as_all_of,
    as_collection,
    as_number,
    as_one_of,
    as_scalar,
    as_test,
    wrong_sort,
)
from hoyle.check.expressions.scalars import adapted, arithmetic, bounds, compatible, mapped
from hoyle.check.report import Mistake
from hoyle.check.values import (
    NONE,
    Collection,
    Family,
    Numbers,
    Scalar,
    Things,
    Type,
    Value,
    Zone,
    flag,
    joined,
    members_of,
)
from hoyle.core.expressions import Const, Expression, Op, Range
from hoyle.syntax.expressions import Binary, Conditional, Listing

_LIST_HINT = "to test a list's members, write `value in thing.column`"


def operate(env: Environment, node: Binary, left: Value, right: Value) -> Value:
    match node.operator:
        case "and" | "or":
            tests = as_test(env, left, node.left.span), as_test(env, right, node.right.span)
            return flag(both(*tests) if node.operator == "and" else either(*tests))
        case "is":
            a, b = _pair(env, node, left, right)
            _warn_of_whole_list(env, node, a, b)
            return flag(equal(a.code, b.code))
        case "<" | "<=" | ">" | ">=":
            return flag(_ordered(env, node, left, right))
        case "in":
            return flag(_member(env, node, left, right))
        case "has":
            return flag(_has(env, node, left, right))
        case "from":
            source = as_collection(env, right, node.right.span)
            wanted = as_collection(env, left, node.left.span)
            _refuse_strangers(env, node, wanted.type, source.type)
            return collections.among(env, source, wanted)
        case "on":
            return _occupant(env, node, left, right)
        case "..":
            return _range(env, node, left, right)
        case "+" | "-" if _is_plural(left) or _is_plural(right):
            return piles.run_of(node, left, right) or _combined(env, node, left, right)
    a, b = as_number(env, left, node.left.span), as_number(env, right, node.right.span)
    return arithmetic(env, Op(node.operator), a, b, node.span)


def _is_number(value: Value) -> bool:
    return isinstance(value, Scalar) and isinstance(value.type, Numbers)


def _is_plural(value: Value) -> bool:
    return not isinstance(value, Scalar) or isinstance(value.type, Things)


def _refuse_strangers(env: Environment, node: Binary, a: Type, b: Type) -> None:
    if not compatible(env, a, b):
        left, right = map(env.catalogue.describe, (a, b))
        hint = ""
        if left == "a piece" and right == "a place":
            hint = "a piece's place is its `.at`"
        elif isinstance(a, Things) and not a.members.isdisjoint(env.catalogue.lists):
            hint = _LIST_HINT
        elif isinstance(a, Things) and (columns := _columns_like(env, a, b)):
            hint = f"did you mean its `.{columns[0]}`?"
        raise Mistake(node.span, f"this compares {left} with {right}, which never match", hint)


def _columns_like(env: Environment, owner: Things, wanted: Type) -> list[str]:
    cells = (cell for m in sorted(owner.members) for cell in env.catalogue.columns[m].items())
    return [name for name, cell in cells if compatible(env, cell.type, wanted) and name != "count"]


def _warn_of_whole_list(env: Environment, node: Binary, *sides: Scalar) -> None:
    lists = [side for side in sides if collections.may_be_a_list(env, side)]
    if len(lists) == 1 and all(members_of(side) != {NONE} for side in sides):
        env.report.warn(node.span, "this compares a list in a cell as a whole", _LIST_HINT)


def _pair(env: Environment, node: Binary, left: Value, right: Value) -> tuple[Scalar, Scalar]:
    if (
        isinstance(left, Scalar)
        and isinstance(right, Collection | Family)
        and node.operator == "is"
    ):
        hint = "write `in` to test whether it is one of them"
        raise wrong_sort(env, right, "a single value", node.right.span, hint)
    for side, other, span in ((left, right, node.left.span), (right, left, node.right.span)):
        if _is_number(other) and not isinstance(side, Scalar):
            as_number(env, side, span)
    a, b = as_scalar(env, left, node.left.span), as_scalar(env, right, node.right.span)
    a, b = adapted(env, a, b.type), adapted(env, b, a.type)
    _refuse_strangers(env, node, a.type, b.type)
    return a, b


def _ordered(env: Environment, node: Binary, left: Value, right: Value) -> Expression:
    a, b = _pair(env, node, left, right)
    if not isinstance(a.type, Numbers):
        order = env.catalogue.order_of(members_of(a) | members_of(b))
        if order is None or not members_of(a):
            raise Mistake(
                node.span, "these have no order", "compare numbers, or things of one kind"
            )
        spots = {member: spot for spot, member in enumerate(order, 1)}
        a, b = (mapped(side, lambda m: spots.get(m, 0), Numbers(0, 0)) for side in (a, b))
    if node.operator.startswith(">"):
        a, b = b, a
    if bounds(a).high < bounds(b).low or bounds(a).low > bounds(b).high:
        return Const(int(bounds(a).high < bounds(b).low))
    return binary(Op.LE if node.operator.endswith("=") else Op.LT, a.code, b.code)


def _member(env: Environment, node: Binary, left: Value, right: Value) -> Expression:
    if isinstance(left, Collection) and isinstance(right, Zone):
        hint = "write `zone has cards` to test for any of them, or `cards from zone` to get them"
        raise wrong_sort(env, left, "a single value", node.left.span, hint)
    value = as_scalar(env, left, node.left.span)
    source = collections.as_things(env, as_collection(env, right, node.right.span), value.type)
    if source.fixed == ():
        return Const(0)
    value = adapted(env, value, source.type)
    _refuse_strangers(env, node, value.type, source.type)
    _warn_of_whole_list(env, node, value)
    return collections.contains(env, source, value)


def _has(env: Environment, node: Binary, left: Value, right: Value) -> Expression:
    if isinstance(left, Scalar) and not collections.may_be_a_list(env, left):
        raise wrong_sort(env, left, "a zone", node.left.span)
    source = as_collection(env, left, node.left.span)
    if isinstance(right, Scalar) and not collections.may_be_a_list(env, right):
        _refuse_strangers(env, node, source.type, right.type)
        return collections.contains(env, source, right)
    wanted = as_collection(env, right, node.right.span)
    _refuse_strangers(env, node, source.type, wanted.type)
    return collections.exists(env, collections.among(env, source, wanted))


def _occupant(env: Environment, node: Binary, left: Value, right: Value) -> Scalar:
    pieces = as_all_of(env, left, "piece", node.left.span)
    place = as_one_of(env, right, "place", node.right.span)
    if known := geometry.occupant(env, pieces, place):
        return known
    bindings, spot = env.named(place)

    def stands_there(piece: Scalar) -> Expression:
        return both(nonzero(spot.code), equal(position(env, piece, node.span).code, spot.code))

    found = collections.first(env, collections.filtered(env, pieces, stands_there))
    return evolve(found, code=within(bindings, found.code))


def _range(env: Environment, node: Binary, left: Value, right: Value) -> Collection:
    low, high = as_number(env, left, node.left.span), as_number(env, right, node.right.span)
    smallest, largest = bounds(low).low, bounds(high).high
    most = max(0, largest - smallest + 1)
    if low.constant is not None and high.constant is not None and most <= env.limits.things:
        return collections.fixed(tuple(range(smallest, largest + 1)), low.type)
    type_ = Numbers(smallest, max(smallest, largest))
    return Collection(Range(low.code, high.code), type_, most)


def _combined(env: Environment, node: Binary, left: Value, right: Value) -> Collection:
    for side, other, span in ((left, right, node.left.span), (right, left, node.right.span)):
        if _is_number(other) and (not isinstance(side, Collection) or members_of(side)):
            places = env.catalogue.kinds.get("place", set())
            if isinstance(side, Scalar) and members_of(side) & places:
                raise wrong_sort(
                    env, side, "a number", span, "`ahead(place, n)` counts along the board"
                )
            as_number(env, side, span)
    a, b = as_collection(env, left, node.left.span), as_collection(env, right, node.right.span)
    a, b, type_ = side_by_side(env, a, b, node)
    if node.operator == "-":
        return collections.without(env, a, b)
    return collections.joined_up(env, a, b, type_, node.span)


def side_by_side(
    env: Environment, a: Collection, b: Collection, node: Binary | Conditional | Listing
) -> tuple[Collection, Collection, Type]:
    """Two collections that are to be joined or chosen between, and the type that holds both."""
    a, b = collections.as_things(env, a, b.type), collections.as_things(env, b, a.type)
    if a.fixed == () or b.fixed == ():
        type_ = b.type if a.fixed == () else a.type
        return evolve(a, type=type_), evolve(b, type=type_), type_
    if (wider := joined(a.type, b.type)) is None:
        left, right = map(env.catalogue.describe, (a, b))
        raise Mistake(node.span, f"this mixes {left} with {right}", "they must be of one sort")
    return a, b, wider

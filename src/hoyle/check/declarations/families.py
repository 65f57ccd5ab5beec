"""What is declared `per` something: its indexes, and the dotted name of each member."""

from collections.abc import Iterator, Sequence
from itertools import product
from math import prod

from attrs import frozen

from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions.conversions import as_all_of
from hoyle.check.expressions.lower import fixed_collection, value
from hoyle.check.expressions.unknown_names import unknown_name
from hoyle.check.report import LimitExceeded, Mistake
from hoyle.check.values import Axis, Family, Numbers, Scalar, Things, Value, holding, thing, things
from hoyle.core.expressions import Const, Expression
from hoyle.core.things import NameParts, ThingSort
from hoyle.core.visibility import EVERYBODY, NOBODY
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax.rules import SIGHTS, Sight, Viewers


@frozen
class Member:
    """One member of a family."""

    parts: NameParts
    keys: tuple[Scalar, ...]
    owner: int | None
    """The first index that is a seat, or that belongs to one."""

    @property
    def name(self) -> str:
        return str(self.parts)

    def scope(self, env: Environment) -> Scope:
        return Scope(env, {"owner": thing(self.owner)} if self.owner else {})


def axes_of(env: Environment, per: Sequence[tree.Expression]) -> tuple[Axis, ...]:
    axes = tuple(Axis(*fixed_collection(Scope(env), node, "what follows `per`")) for node in per)
    for axis, node in zip(axes, per, strict=True):
        if isinstance(axis.type, Numbers) and len(axis.members) <= axis.type.high - axis.type.low:
            raise Mistake(
                node.span, "numbers after `per` cannot have gaps", "write a range, as in `1..4`"
            )
    return axes


def counting(low: int, size: int, env: Environment, span: Span) -> Axis:
    if size > env.limits.things:
        raise LimitExceeded(
            span,
            f"this makes more than {env.limits.things:,} named things, the limit",
            env.limits.advice("things"),
        )
    return Axis(tuple(range(low, low + size)), Numbers(low, low + size - 1))


def size_of(axes: Sequence[Axis]) -> int:
    return prod(len(axis.members) for axis in axes)


def members(env: Environment, name: str, axes: Sequence[Axis]) -> Iterator[Member]:
    for keys in product(*(axis.members for axis in axes)):
        values = tuple(
            Scalar(Const(key), holding(axis.type, [key]))
            for key, axis in zip(keys, axes, strict=True)
        )
        indexes = tuple(env.catalogue.as_index(v.constant or 0, v.type) for v in values)
        owners = (_owner(env, v.constant or 0) for v in values if isinstance(v.type, Things))
        yield Member(NameParts(name, indexes), values, next(filter(None, owners), None))


def _owner(env: Environment, key: int) -> int | None:
    belongs_to = env.catalogue.columns[key].get("owner")
    owner = belongs_to.constant if belongs_to else key
    return owner if owner in env.seats else None


def audience(env: Environment, seen_by: Sight, member: Member, span: Span) -> int:
    if isinstance(seen_by, Viewers):
        scope, node = member.scope(env), seen_by.seats
        if isinstance(node, tree.Name) and node.text not in {
            *env.names,
            *env.built_in,
            *env.catalogue.numbers,
        }:
            raise unknown_name(env, node, SIGHTS)
        as_all_of(env, value(scope, node), "seat", node.span)
        seats = fixed_collection(scope, node, "what follows `seen by`")[0]
        return sum(1 << index for index, seat in enumerate(env.seats) if seat in seats)
    if seen_by in ("everybody", "nobody"):
        return EVERYBODY if seen_by == "everybody" else NOBODY
    if member.owner is None:
        lacks = "team" if seen_by == "team" else "owner"
        message = f"`{member.parts.base}` belongs to no seat, so it has no {lacks}"
        raise Mistake(span, message, "add `per seat`, or write `seen by nobody`")
    index = env.seats.index(member.owner)
    if seen_by == "others":
        return (1 << len(env.seats)) - 1 - (1 << index)
    teams = env.teams() if seen_by == "team" else None
    return teams[index] if teams else 1 << index


def family_of_things(
    env: Environment,
    name: tree.Name,
    sort: ThingSort,
    axes: tuple[Axis, ...],
    columns: Sequence[str],
    named: Sequence[NameParts] = (),
) -> tuple[Value, dict[int, Member]]:
    """New things with consecutive numbers. `columns` names the last indexes.

    Those that are `named` are in the catalogue already, and go by those names.
    """
    catalogue = env.catalogue
    made: dict[int, Member] = {}
    for spot, member in enumerate(members(env, name.text, axes)):
        if not named and member.name in catalogue.numbers:
            raise Mistake(name.span, f"`{member.name}` is already the name of something else")
        index = catalogue.add(named[spot] if named else member.parts, sort.value, name.span)
        made[index] = member
        catalogue.columns[index] |= dict(
            zip(reversed(columns), reversed(member.keys), strict=False)
        )
        if member.owner:
            catalogue.columns[index]["owner"] = thing(member.owner)
    catalogue.mark(made, sort)
    catalogue.orders.append(tuple(made))
    first = next(iter(made))

    def member_at(code: Expression, possible: tuple[int, ...]) -> Scalar:
        return Scalar(code, things(possible))

    if not axes:
        return thing(first), made
    return Family(name.text, axes, Const(first), (first,), 1, member_at, of_things=True), made

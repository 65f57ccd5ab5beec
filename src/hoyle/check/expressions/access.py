"""Type-checks and lowers indexing, `family[index]`, and column access, `thing.column`."""

from math import prod

from attrs import evolve

from hoyle.analysis.folding import add, binary, both, cond, nonzero, table, within
from hoyle.check.environment import Environment, Lazy
from hoyle.check.expressions import piles
from hoyle.check.expressions.conversions import as_scalar, as_seat
from hoyle.check.expressions.scalars import adapted, compatible, fits, mapped, narrowed, unified
from hoyle.check.report import Mistake, listed
from hoyle.check.values import (
    NONE,
    Axis,
    Family,
    Numbers,
    OffBoard,
    Scalar,
    Things,
    Value,
    Zone,
    members_of,
    or_nothing,
    thing,
    values_of,
)
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Fault, Op, Site
from hoyle.errors import did_you_mean
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.expressions import Name

_CELLS_TO_A_PART = 6


def index(env: Environment, target: Value, key: Value, span: Span, key_span: Span) -> Value:
    if isinstance(target, Zone) and any(zone.order for zone in target.options):
        return piles.card_at(env, target, key, span, key_span)
    if isinstance(target, Family) and target.name in env.per_copy:
        return piles.own_variable(env, target.name, key, key_span)
    if isinstance(target, Scalar) and any(kind in members_of(target) for kind, _ in env.owned):
        return _owned(env, target, as_seat(env, key, key_span))
    if not isinstance(target, Family):
        what = env.catalogue.describe(target)
        raise Mistake(span, f"this is {what} already, and takes no index", "remove the `[...]`")
    axis, rest = target.axes[0], target.axes[1:]
    chosen = adapted(env, as_scalar(env, key, key_span), axis.type)
    role = f"the index of `{target.name}`"
    may_be_off = target.of_things and (not rest or isinstance(axis.type, Numbers))
    if may_be_off and compatible(env, chosen.type, axis.type):
        return _thing_or_none(env, target, chosen)
    if NONE in members_of(chosen) and not rest and is_of_places(env, target):
        return _read_or_nothing(env, target, chosen, key_span)
    if NONE in members_of(chosen) and is_of_places(env, evolve(target, axes=(axis,))):
        return _row_or_nothing(env, target, chosen, key_span)
    if NONE in members_of(chosen) and _are_zones_of_places(env, target):
        return _zone_or_nothing(env, target, chosen, key_span)
    as_written, chosen = chosen.code, narrowed(env, chosen, axis.type, key_span, role)
    stride = target.spacing * prod(len(later.members) for later in rest)
    base, bases = _stepped(target, chosen, stride)
    if rest:
        return evolve(target, axes=rest, base=base, bases=bases)
    member = target.member(base, bases)
    return evolve(member, owner=as_written) if isinstance(member, Zone) else member


def is_of_places(env: Environment, family: Family) -> bool:
    """Whether it is a variable, and the only index that is left to give is a place."""
    is_variable = not family.of_things and family.bases[0] in env.variables
    return is_variable and len(family.axes) == 1 and _are_places(env, family.axes[0])


def _are_places(env: Environment, axis: Axis) -> bool:
    places = env.catalogue.kinds.get("place", set()) - set(env.seats) - env.copies.keys()
    return isinstance(axis.type, Things) and places.issuperset(axis.members)


def _are_zones_of_places(env: Environment, family: Family) -> bool:
    """A shuffled pile is left out, since to look at its cards is to decide them."""
    first = family.bases[0]
    is_zone = not family.of_things and first in env.zones and first not in env.shuffled
    return is_zone and _are_places(env, family.axes[0])


def _read_or_nothing(env: Environment, family: Family, place: Scalar, span: Span) -> Scalar:
    """Off the board a variable reads as `none`, 0 or `false`. To assign to it there is a fault."""
    axis, role = family.axes[0], f"the index of `{family.name}`"
    whole = family.member(
        *_stepped(family, narrowed(env, place, axis.type, span, role), family.spacing)
    )
    assert isinstance(whole, Scalar) and whole.cell
    bindings, named = env.named(place)
    code: Expression = FALSE
    if real := members_of(place) - {NONE}:
        there = as_scalar(
            env, index(env, family, evolve(named, type=Things(real)), span, span), span
        )
        code = within(bindings, cond(nonzero(named.code), there.code, FALSE))
    return Scalar(code, or_nothing(whole.type), cell=evolve(whole.cell, holds=whole.type))


def _row_or_nothing(env: Environment, family: Family, place: Scalar, span: Span) -> Family:
    """Likewise where more indexes follow the place. Off the board, their addresses are below 0."""
    bindings, named = env.named(place)
    real = Things(members_of(place) - {NONE} or frozenset(family.axes[0].members))
    row = index(env, family, evolve(named, type=real), span, span)
    assert isinstance(row, Family)
    off = Fault(Site(span, f"the index of `{family.name}` cannot take `none`"))

    def member(code: Expression, possible: tuple[int, ...]) -> Scalar:
        needed, at = env.named(Scalar(code, env.numbers))
        there, is_on = family.member(at.code, possible), binary(Op.LE, 0, at.code)
        assert isinstance(there, Scalar) and there.cell
        address = within(needed, cond(is_on, at.code, off))
        cell = evolve(there.cell, address=address, holds=there.cell.holds or there.type)
        value = within(needed, cond(is_on, there.code, FALSE))
        return Scalar(value, or_nothing(there.type), cell=cell)

    base = within(bindings, cond(nonzero(named.code), row.base, Const(-len(env.state))))
    return evolve(row, base=base, member=member)


def _zone_or_nothing(env: Environment, family: Family, place: Scalar, span: Span) -> Zone | Family:
    """Off the board a zone has no cards, and its address is below 0 until it is needed."""
    bindings, named = env.named(place)
    axis, rest = family.axes[0], family.axes[1:]
    real = Things(members_of(place) - {NONE} or frozenset(axis.members))
    role = f"the index of `{family.name}`"
    key = narrowed(env, evolve(named, type=real), axis.type, span, role)
    stride = family.spacing * prod(len(later.members) for later in rest)
    base, bases = _stepped(family, key, stride)
    base = within(bindings, cond(nonzero(named.code), base, Const(-len(env.state))))
    off = Fault(Site(span, f"{role} cannot take `none`"))

    def member(code: Expression, possible: tuple[int, ...]) -> Zone:
        needed, at = env.named(Scalar(code, env.numbers))
        is_on = binary(Op.LE, 0, at.code)
        address, readable = (
            within(needed, cond(is_on, at.code, otherwise))
            for otherwise in (off, Const(possible[0]))
        )
        zones = tuple(env.zones[each] for each in possible)
        return Zone(address, zones, off_board=OffBoard(within(needed, is_on), readable))

    if rest:
        return evolve(family, axes=rest, base=base, bases=bases, member=member)
    return member(base, bases)


def _owned(env: Environment, kind: Scalar, seat: Scalar) -> Scalar:
    """`king[white]`: a seat's piece of a kind."""
    kinds, seats = values_of(kind.type), values_of(seat.type)
    pieces = [env.owned.get((each, owner), NONE) for each in kinds for owner in seats]
    row = table(kind.code, {each: spot * len(seats) for spot, each in enumerate(kinds)})
    spot = add(row, table(seat.code, {owner: spot for spot, owner in enumerate(seats)}))
    if isinstance(spot, Const):
        return thing(pieces[spot.value])
    return Scalar(table(spot, dict(enumerate(pieces))), Things(frozenset(pieces)))


def refuse_outside(env: Environment, target: Value, key: Value, span: Span) -> None:
    """Reports a literal index that the family does not have."""
    if isinstance(target, Family) and isinstance(key, Scalar):
        axis = target.axes[0]
        key = adapted(env, key, axis.type)
        seats = env.catalogue.kinds["seat"]
        if key.constant is None or (axis.members == env.seats and key.constant in seats):
            return
        if compatible(env, key.type, axis.type) and key.constant not in axis.members:
            shown = env.catalogue.written(key.constant, key.type)
            raise Mistake(span, f"`{target.name}` has no `{shown}`", f"it has {_extent(env, axis)}")


def _extent(env: Environment, axis: Axis) -> str:
    if isinstance(axis.type, Numbers):
        return f"{axis.type.low} to {axis.type.high}"
    return listed([env.catalogue.names[member] for member in axis.members], "and")


def _stepped(family: Family, key: Scalar, stride: int) -> tuple[Expression, tuple[int, ...]]:
    possible = key.type.members if isinstance(key.type, Things) else values_of(key.type)
    steps = {m: i * stride for i, m in enumerate(family.axes[0].members) if m in possible}
    bases = tuple(base + step for base in family.bases for step in steps.values())
    if isinstance(family.base, Const):
        # The base joins the table, which spares an addition in play.
        return table(key.code, {m: family.base.value + step for m, step in steps.items()}), bases
    return add(family.base, table(key.code, steps)), bases


def _thing_or_none(env: Environment, family: Family, key: Scalar) -> Scalar | Family:
    """One more index of some things. Once any index is off the board, the base stays `none`."""
    bindings, named = env.named(key)
    present, rest = fits(env, named, family.axes[0].type).code, family.axes[1:]
    if NONE in family.bases:
        outer, base = env.named(Scalar(family.base, env.numbers))
        bindings, present = outer + bindings, both(nonzero(base.code), present)
        family = evolve(family, base=base.code, bases=tuple(filter(None, family.bases)))
    stride = prod(len(later.members) for later in rest)
    code, spots = _stepped(family, key if present == TRUE else named, stride)
    if present != TRUE:
        code, spots = within(bindings, cond(present, code, FALSE)), (NONE, *spots)
    if rest:
        return evolve(family, axes=rest, base=code, bases=spots)
    return Scalar(code, Things(frozenset(spots)))


def column(env: Environment, target: Value, name: Name, span: Span) -> Value:
    owner = as_scalar(env, target, span)
    members = members_of(owner) - {NONE}
    catalogue = env.catalogue
    env.spend(len(members) // _CELLS_TO_A_PART)
    cells = {
        m: catalogue.columns[m][name.text] for m in members if name.text in catalogue.columns[m]
    }
    if cells:
        distinct = {id(cell): cell for cell in cells.values()}  # Constants are interned.
        adjusted, type_ = unified(env, list(distinct.values()), name.span)
        values = {key: new.constant or 0 for key, new in zip(distinct, adjusted, strict=True)}
        read = mapped(owner, lambda m: values[id(cells[m])] if m in cells else 0, type_)
        if name.text in catalogue.list_columns and isinstance(type_, Things):
            # A cell with one member is to be read as the others of its column are.
            return evolve(read, type=Things(members_of(read) | catalogue.cells(name.text)))
        return read
    if name.text == "at" and not members.isdisjoint(catalogue.kinds.get("piece", ())):
        return position(env, owner, span)
    if family := _variable_for(env, name.text):
        return index(env, family, owner, span, span)
    if name.text == "face_up" and not members.isdisjoint(env.copies):
        return piles.face_up(env, owner, span)
    if isinstance(owner.type, Things) and (sample := _cell_elsewhere(env, owner, name.text)):
        return mapped(owner, lambda _: 0, sample.type)
    headings = {key for member in _relatives(env, owner) for key in catalogue.columns[member]}
    match [key for key in headings if rules.column_key(key) == rules.column_key(name.text)]:
        case [heading] if heading != name.text:
            return column(env, owner, Name(heading, name.span), span)
    raise _no_column(env, owner, name)


def position(env: Environment, piece: Scalar, span: Span) -> Scalar:
    """The variable that says where a piece stands."""
    if not members_of(piece).isdisjoint(env.owned.values()):
        hint = "read the variable that holds them, as in `man[place]`"
        raise Mistake(span, "several of these pieces are alike, so they have no one place", hint)
    pieces = Things(frozenset(env.positions))
    piece = narrowed(env, piece, pieces, span, "`.at`")
    addresses = {member: env.positions[member][0] for member in members_of(piece)}
    places = frozenset().union(*{env.positions[member][1].members for member in addresses})
    locked = "write `move ... to ...` to move a piece"
    return env.variable_at(table(piece.code, addresses), addresses.values(), Things(places), locked)


def _variable_for(env: Environment, name: str) -> Family | None:
    declared = env.names.get(name)
    if isinstance(declared, Lazy) and any(
        rule.name == declared.name and len(rule.per) == 1 for rule in env.rules_of(rules.Variable)
    ):
        family = declared.get()
        return family if isinstance(family, Family) else None
    return None


def _relatives(env: Environment, owner: Scalar) -> set[int]:
    kinds = env.catalogue.kinds.values()
    return {m for kind in kinds if not kind.isdisjoint(members_of(owner)) for m in kind}


def _cell_elsewhere(env: Environment, owner: Scalar, name: str) -> Scalar | None:
    """A cell of that column on some other thing of the same kind."""
    columns = env.catalogue.columns
    others = sorted(_relatives(env, owner)) or range(len(columns))
    return next((columns[m][name] for m in others if name in columns[m]), None)


def _no_column(env: Environment, owner: Scalar, name: Name) -> Mistake:
    relatives = _relatives(env, owner)
    known = {key for member in relatives for key in env.catalogue.columns[member]}
    if not relatives.isdisjoint(env.positions):
        known.add("at")
    variables = [rule.name.text for rule in env.rules_of(rules.Variable) if len(rule.per) == 1]
    hint = did_you_mean(name.text, [*known, *variables])
    if isinstance(env.names.get(name.text), rules.Definition):
        hint = f"`{name.text}` is a definition, so write `{name.text}(...)`"
    if not hint and known:
        hint = f"it has {listed([f'`{key}`' for key in sorted(known)], 'and')}"
    return Mistake(name.span, f"{env.catalogue.describe(owner)} has no `{name.text}`", hint)

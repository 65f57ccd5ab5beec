"""Declares what has a slot in the state: zones, variables and pieces."""

from collections.abc import Callable, Sequence

from hoyle.check.declarations import families, piles
from hoyle.check.declarations.audiences import declare_audience
from hoyle.check.declarations.board import all_places
from hoyle.check.declarations.pictures import read_picture
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import lower
from hoyle.check.expressions.conversions import as_all_of, as_zone
from hoyle.check.expressions.lower import fixed_collection, fixed_scalar
from hoyle.check.report import Mistake
from hoyle.check.values import (
    FLAG,
    NONE,
    Axis,
    Family,
    Numbers,
    Scalar,
    Things,
    Type,
    Value,
    Zone,
    members_of,
    or_nothing,
    sort_of,
    thing,
    things,
    values_of,
)
from hoyle.core import visibility
from hoyle.core.expressions import Const, Expression
from hoyle.core.things import NameParts, ThingSort
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.walk import mentions


def declare_zone(env: Environment, rule: rules.Zone, uses: Callable[[], piles.Uses]) -> Value:
    axes, spacing = families.axes_of(env, rule.per), len(env.copies) + 1
    base = env.allocate(families.size_of(axes) * spacing, rule.span)
    for spot, member in enumerate(families.members(env, rule.name.text, axes)):
        address = base + spot * spacing
        audience, viewers = declare_audience(env, rule, member)
        zone = visibility.Zone(member.name, address, audience, member.parts, viewers)
        env.zones[address] = piles.with_list(env, uses(), rule, member, zone)

    def zone_at(code: Expression, possible: tuple[int, ...]) -> Zone:
        return Zone(code, tuple(env.zones[address] for address in possible))

    if not axes:
        return zone_at(Const(base), (base,))
    return Family(rule.name.text, axes, Const(base), (base,), spacing, zone_at)


def link_refills(env: Environment, rule: rules.Zone) -> None:
    if rule.refill is None:
        return
    base, spacing = first_address(env, rule), len(env.copies) + 1
    members = families.members(env, rule.name.text, families.axes_of(env, rule.per))
    for spot, member in enumerate(members):
        source = lower.zone(member.scope(env), rule.refill).address
        if not isinstance(source, Const) or source.value == base + spot * spacing:
            raise Mistake(rule.refill.span, "a zone must be refilled from one other, fixed zone")
        env.refills[base + spot * spacing] = source.value


def first_address(env: Environment, rule: rules.Zone) -> int:
    declared = env.declared(rule.name)
    if isinstance(declared, Family):
        return declared.bases[0]
    return as_zone(env, declared, rule.span).options[0].address


def fill_first_zone(env: Environment) -> None:
    zones = env.rules_of(rules.Zone)
    if zones:
        address = first_address(env, zones[0])
        env.state[address] = sum(env.copies.values())
        for card, copies in env.copies.items():
            env.state[address + card] = copies
        piles.list_all_cards(env, env.zones[address])
    elif tables := [rule for rule in env.ruleset.rules if _is_cards(rule)]:
        hint = "add `zone deck: seen by nobody`; all cards begin in the first zone"
        raise Mistake(tables[0].span, "there is no zone for these cards to begin in", hint)


def _is_cards(rule: rules.Rule) -> bool:
    return isinstance(rule, rules.Pack) or (isinstance(rule, rules.Table) and rule.role == "cards")


def declare_variable(env: Environment, rule: rules.Variable) -> Value:
    piles.check_zones_of(env, rule)
    if piles.is_per_copy(env, rule):
        return _declare_per_copy(env, rule)
    axes, name = families.axes_of(env, rule.per), rule.name.text
    base = env.allocate(families.size_of(axes), rule.span)
    members = list(families.members(env, name, axes))
    scope = _start_scope(env, members[0])
    sample = (
        fixed_scalar(scope, rule.start, f"`{name}`") if rule.start and not rule.values else None
    )
    type_, default = variable_type(scope, rule, sample)
    starts = _starts(env, rule, axes, members, type_) if rule.start else [default] * len(members)
    env.state[base : base + len(members)] = starts
    on_pieces = len(axes) == 1 and _are_pieces(env, axes[0])
    values = values_of(type_)
    for address, member in enumerate(members, base):
        audience, viewers = declare_audience(env, rule, member)
        env.variables[address] = visibility.Variable(
            name if on_pieces else member.name,
            address,
            sort_of(type_),
            audience,
            values,
            member.keys[0].constant if on_pieces else None,
            NameParts(name) if on_pieces else member.parts,
            viewers,
            rule.bookkeeping,
        )

    def variable_at(code: Expression, possible: tuple[int, ...]) -> Scalar:
        return env.variable_at(code, possible, type_)

    if not axes:
        return variable_at(Const(base), (base,))
    return Family(name, axes, Const(base), (base,), 1, variable_at)


def _start_scope(env: Environment, member: families.Member) -> Scope:
    """A starting value calls its last index `it`, unless the file has another use for the name.

    A seat is passed over if there is another index, since it is the `owner`.
    """
    scope = member.scope(env)
    is_free = "it" not in env.names and "it" not in env.catalogue.numbers
    keys = [key for key in member.keys if members_of(key).isdisjoint(env.seats)] or member.keys
    return scope.with_name("it", keys[-1]) if keys and is_free else scope


def _starts(
    env: Environment,
    rule: rules.Variable,
    axes: Sequence[Axis],
    members: Sequence[families.Member],
    type_: Type,
) -> list[int]:
    assert rule.start
    if isinstance(rule.start, tree.Picture):
        return read_picture(env, rule.start, axes, type_)
    varies, starts = "it" in mentions(rule.start), list[int]()
    for member in members:
        if varies or member.owner or not starts:
            value = fixed_scalar(
                _start_scope(env, member), rule.start, f"`{rule.name.text}`", type_
            )
        starts.append(value.constant or 0)
    return starts


def _declare_per_copy(env: Environment, rule: rules.Variable) -> Value:
    """Its slots are in the lists of zones, so the family serves only to be indexed by a copy."""
    scope, name = Scope(env), rule.name.text
    sample = fixed_scalar(scope, rule.start, f"`{name}`") if rule.start else None
    type_, start = variable_type(scope, rule, sample)
    if rule.start:
        start = fixed_scalar(scope, rule.start, f"`{name}`", type_).constant or 0
    env.per_copy[name] = type_, start

    def refuse(*_: object) -> Scalar:
        raise Mistake(env.here, f"each copy has its own `{name}`", f"write `{name}[card]`")

    return Family(name, (Axis(tuple(env.copies), things(env.copies)),), Const(0), (0,), 1, refuse)


def _are_pieces(env: Environment, axis: Axis) -> bool:
    return isinstance(axis.type, Things) and axis.type.members <= env.positions.keys()


def variable_type(
    scope: Scope, rule: rules.Variable | steps.Var, start: Scalar | None
) -> tuple[Type, int]:
    """All that the variable can hold, and what it starts as unless it says."""
    env, name = scope.env, rule.name.text
    type_: Type
    match rule.values:
        case None:
            if start is None or isinstance(start.type, Things):
                kind = env.catalogue.noun(start.type) if start and start.constant else "seat"
                hint = (
                    f"write `var {name}: {kind} or none`, or give it a number or `false` to start"
                )
                raise Mistake(rule.name.span, f"say what `{name}` can hold", hint)
            return env.numbers if isinstance(start.type, Numbers) else FLAG, 0
        case tree.Name("number" | "flag" as word) if word not in env.names:
            type_, first = env.numbers if word == "number" else FLAG, 0
        case tree.Binary("..", low, high):
            ends = [fixed_scalar(scope, end, "a range", env.numbers) for end in (low, high)]
            type_ = Numbers(first := ends[0].constant or 0, ends[1].constant or 0)
            if type_.high < first:
                raise Mistake(
                    rule.values.span, "this range is empty", "put the smaller number first"
                )
        case values:
            members, type_ = fixed_collection(scope, values, f"what `{name}` can hold")
            first = members[0]
    if not rule.optional:
        return type_, first
    if not isinstance(type_, Things):
        hint = "remove `or none`, and use 0 or `false` for no value"
        raise Mistake(rule.values.span, f"{env.catalogue.describe(type_)} cannot be `none`", hint)
    return or_nothing(type_), NONE


def declare_piece(env: Environment, rule: rules.Piece) -> Value:
    everywhere = all_places(env)
    if not everywhere.fixed:
        raise Mistake(rule.span, "a piece needs a board to stand on", "add a `board:` with places")
    places = things(members_of(everywhere))
    if rule.on:
        allowed = as_all_of(env, lower.value(Scope(env), rule.on), "place", rule.on.span)
        places = things(members_of(allowed) & places.members)
    axes = families.axes_of(env, rule.per)
    numbered = bool(axes) and isinstance(axes[-1].type, Numbers)
    family, made = families.family_of_things(
        env, rule.name, ThingSort.PIECE, axes, ("number",) * numbered
    )
    for mark in rule.marks:
        sign = mark.value.text if isinstance(mark.value, tree.Name) else str(mark.value.value)
        drawn = thing(env.catalogue.add(NameParts(sign), mark.name.text, mark.span))
        for piece in made:
            env.catalogue.columns[piece][mark.name.text] = drawn
    if rule.start is None:
        places = Things(places.members | {NONE})
    base, values = env.allocate(len(made), rule.span), values_of(places)
    for address, piece in enumerate(made, base):
        env.positions[piece] = (address, places)
        env.variables[address] = visibility.Variable(
            "at", address, visibility.Sort.THING, visibility.EVERYBODY, values, piece
        )
    for address, member in enumerate(made.values(), base):
        if rule.start:
            scope = _start_scope(env, member)
            scope = scope.with_name("number", member.keys[-1]) if numbered else scope
            start = fixed_scalar(scope, rule.start, f"`{rule.name.text}`", places)
            env.state[address] = start.constant or NONE
    _keep_occupants(env, rule, tuple(made))
    return family


def _keep_occupants(env: Environment, rule: rules.Piece, pieces: tuple[int, ...]) -> None:
    """If the rules ask `pieces on place`, keep the answer in the state rather than search."""
    for node in env.nodes:
        match node:
            case tree.Binary("on", tree.Name(rule.name.text)):
                address = env.allocate(max(env.catalogue.kinds["place"]) + 1, rule.span)
                env.occupants[pieces] = address
                for piece in reversed(pieces):
                    if place := env.state[env.positions[piece][0]]:
                        env.state[address + place] = piece
                return

"""Writes out each trigger wherever its cause can happen."""

from collections.abc import Iterator, Mapping

from attrs import evolve

from hoyle.analysis.folding import both, table
from hoyle.check.declarations import families
from hoyle.check.environment import Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_all_of, as_zone
from hoyle.check.flow.context import Context, read
from hoyle.check.report import Mistake, counted
from hoyle.check.values import Family, Scalar, Things, Value, Zone, holding, members_of, things
from hoyle.core.expressions import FALSE, TRUE, Const, Expression
from hoyle.source import Span
from hoyle.syntax.rules import Enters, Lands, Pattern, Trigger, TurnEdge


def _armed(context: Context) -> Iterator[Trigger]:
    running = {name for name, _ in context.scope.trail}
    for trigger in context.env.rules_of(Trigger):
        if not context.quiet and f"when {trigger.name.text}" not in running:
            yield trigger


def _fire(
    context: Context, trigger: Trigger, test: Expression, names: Mapping[str, Value], span: Span
) -> None:
    def run() -> None:
        kept = {name: context.kept_value(value, span) for name, value in names.items()}
        inner = context.inside(f"when {trigger.name.text}", span, kept)
        inner = evolve(inner, rule=trigger.name.text, ends_turn=False)
        inner.fired(trigger.name.span)
        inner.run(trigger.body)

    if test != FALSE:
        context.graph.branch(test, run)


def _matches(
    context: Context, pattern: Pattern, kind: str, value: Scalar
) -> tuple[Expression, dict[str, Value]]:
    env = context.env
    scope = Scope(env, me=context.scope.me)
    wanted = as_all_of(env, lower.value(scope, pattern.things), kind, pattern.span)
    possible = members_of(wanted) & members_of(value)
    if not possible:
        return FALSE, {}
    names: dict[str, Value] = {}
    if pattern.name:
        names[pattern.name.text] = evolve(value, type=Things(possible))
    return collections.contains(env, wanted, value), names


def _zones(context: Context, cause: Enters) -> dict[int, tuple[Scalar, ...]]:
    """The address of each zone that the trigger watches, with its indexes."""
    env = context.env
    watched = lower.value(Scope(env), cause.zone)
    axes = watched.axes if isinstance(watched, Family) else ()
    if len(cause.indexes) > len(axes):
        message = f"`{cause.zone.text}` has {counted(len(axes), 'index').replace('xs', 'xes')}"
        raise Mistake(cause.indexes[-1].span, message, "remove this `[...]`")
    for name in cause.indexes:
        if name.text == "me" or name.text in env.catalogue.numbers:
            hint = f"write a new name such as `player`, and then `if player is {name.text}:`"
            raise Mistake(name.span, "this gives a new name to the zone's owner", hint)
    if not isinstance(watched, Family):
        return {zone.address: () for zone in as_zone(env, watched, cause.zone.span).options}
    as_zone(env, watched.member(watched.base, watched.bases), cause.zone.span)
    members = enumerate(families.members(env, watched.name, axes))
    return {watched.bases[0] + spot * watched.spacing: member.keys for spot, member in members}


def watch(context: Context, zone: Zone) -> bool:
    """Whether any trigger waits for cards to enter the zone."""
    for trigger in _armed(context):
        with context.env.report.noting():
            if isinstance(trigger.cause, Enters):
                watched = _zones(context, trigger.cause)
                if any(option.address in watched for option in zone.options):
                    return True
    return False


def card_entered(context: Context, card: Scalar, zone: Zone, span: Span) -> None:
    for trigger in _armed(context):
        if not isinstance(cause := trigger.cause, Enters):
            continue
        with context.env.report.noting():
            watched = _zones(context, cause)
            keys = {o.address: watched[o.address] for o in zone.options if o.address in watched}
            if not keys:
                continue
            here = table(zone.address, {o.address: int(o.address in keys) for o in zone.options})
            matches, names = _matches(context, cause.cards, "card", evolve(card, origin=zone))
            for spot, name in enumerate(cause.indexes):
                entries = {address: key[spot].constant or 0 for address, key in keys.items()}
                like = next(iter(keys.values()))[spot].type
                names[name.text] = Scalar(
                    table(zone.address, entries), holding(like, entries.values())
                )
            _fire(context, trigger, both(here, matches), names, span)


def piece_landed(context: Context, piece: Scalar, place: Scalar, span: Span) -> None:
    for trigger in _armed(context):
        if isinstance(cause := trigger.cause, Lands):
            with context.env.report.noting():
                which, piece_name = _matches(context, cause.pieces, "piece", piece)
                where, place_name = _matches(context, cause.places, "place", place)
                _fire(context, trigger, both(which, where), piece_name | place_name, span)


def at_turn_edge(context: Context, starts: bool) -> list[Trigger]:
    return [
        t for t in _armed(context) if isinstance(t.cause, TurnEdge) and t.cause.starts == starts
    ]


def turn_edge(context: Context, starts: bool, span: Span) -> None:
    for trigger in at_turn_edge(context, starts):
        _fire(context, trigger, TRUE, {}, span)


def check_idle(context: Context, trigger: Trigger) -> None:
    """Check a trigger that nothing sets off, as if something did."""
    env, cause = context.env, trigger.cause
    names: dict[str, Value] = {}
    patterns: list[tuple[Pattern, str]] = []
    origin = None
    match cause:
        case Enters():
            patterns = [(cause.cards, "card")]
            address, keys = next(iter(_zones(context, cause).items()))
            origin = Zone(Const(address), (env.zones[address],))
            names |= {name.text: key for name, key in zip(cause.indexes, keys, strict=False)}
        case Lands():
            patterns = [(cause.pieces, "piece"), (cause.places, "place")]
    for pattern, kind in patterns:
        anything = read(context.variable(cause.span), things(env.catalogue.of_kind(kind)), origin)
        names |= _matches(context, pattern, kind, anything)[1]
    _fire(context, trigger, TRUE, names, trigger.name.span)

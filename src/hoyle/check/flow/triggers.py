"""Triggers. Each cause calls one routine, its dispatch, which tests and calls the triggers.

The laws that forbid a cause are tested before that, at the step itself.
"""

from collections.abc import Callable, Mapping
from functools import partial

from attrs import evolve

from hoyle.analysis.folding import both, equal, table
from hoyle.check.declarations import families
from hoyle.check.declarations.cards import it_in
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_all_of, as_zone
from hoyle.check.flow import calls, laws
from hoyle.check.flow.context import Context, read
from hoyle.check.report import Mistake, counted
from hoyle.check.values import Family, Scalar, Things, Value, Zone, holding, members_of, things
from hoyle.core.expressions import FALSE, TRUE, Const, Expression
from hoyle.core.statements import Jump
from hoyle.source import Span
from hoyle.syntax.rules import Enters, Lands, Law, Pattern, Resigns, Trigger, TurnEdge

Watcher = Trigger | Law
Firing = tuple[Watcher, Expression, Mapping[str, Value]]
"""A rule, the test of whether its cause has happened, and the names that it gives."""

_MOST_LOWERED_AT_ONCE = 4
"""A longer chain of triggers is lowered in parts, so that it does not count as deep nesting."""


def _routine_name(rule: Watcher) -> str:
    return f"{'never' if isinstance(rule, Law) else 'when'} {rule.name.text}"


def _watchers(context: Context) -> list[Watcher]:
    return [rule for rule in context.env.ruleset.rules if isinstance(rule, Watcher)]


def _fire(context: Context, firing: Firing, span: Span) -> None:
    rule, test, names = firing
    if isinstance(rule, Trigger):
        _call(context, rule, test, names, span)
    else:
        laws.enforce(context, rule, test, names, span)


def _call(
    context: Context, trigger: Trigger, test: Expression, names: Mapping[str, Value], span: Span
) -> None:
    graph, lowering, name = context.graph, context.lowering, _routine_name(trigger)

    def body(inner: Context, arguments: Mapping[str, Value]) -> None:
        inner = inner.naming_all({**it_in(context.env, trigger.cards), **arguments})
        inner.fired(trigger.name.span)
        inner.whole_rule(trigger.body, lambda steps: steps.run(trigger.body))

    def call() -> None:
        kept = {key: context.kept_value(value, span) for key, value in names.items()}
        scope = context.scope.entering_trigger(name, span)
        inner = evolve(context, scope=scope, rule=trigger.name.text, ends_turn=False)
        lowering.open_triggers.append(name)
        calls.call(inner, name, trigger.name.span, kept, body, is_trigger=True)
        lowering.open_triggers.pop()

    def defer() -> None:
        start, after = graph.block(), graph.block()
        graph.enter(start)
        graph.close(Jump(after), after)

        def resume() -> None:
            graph.current = start
            call()
            graph.close(Jump(after))

        lowering.deferred.append((context.routine, name, resume))

    if test != FALSE:
        later = (
            name in lowering.open_triggers or len(lowering.open_triggers) >= _MOST_LOWERED_AT_ONCE
        )
        run = partial(graph.branch, test, defer if later else call)
        with graph.writing(trigger.span):
            calls.unless_running(context, frozenset([name]), run)


def lower_deferred(context: Context) -> None:
    """Lower the calls that were put off, but for those that only the trigger itself leads to.

    Those never happen, and the trigger need not make sense there.
    """
    deferred = context.lowering.deferred
    while due := [entry for entry in deferred if not entry[0].is_always_within(entry[1])]:
        for entry in due:
            deferred.remove(entry)
            with context.env.report.noting():
                entry[2]()


def _matches(
    context: Context, rule: Watcher, pattern: Pattern, kind: str, value: Scalar
) -> tuple[Expression, dict[str, Value]]:
    env, me, known = context.env, context.scope.me, context.lowering.patterns
    key = (pattern.span, me and (me.type, me.constant))
    if (wanted := known.get(key)) is None:
        it = it_in(env, rule.cards) if isinstance(rule, Trigger) else {}
        found = lower.value(Scope(env, it, me=me), pattern.things)
        wanted = as_all_of(env, found, kind, pattern.span)
        if wanted.fixed is not None:
            known[key] = wanted
    possible = members_of(wanted) & members_of(value)
    if not possible:
        return FALSE, {}
    names: dict[str, Value] = {}
    if pattern.name:
        names[pattern.name.text] = evolve(value, type=Things(possible))
    return collections.contains(env, wanted, value), names


def _zones(context: Context, rule: Watcher) -> dict[int, tuple[Scalar, ...]]:
    """The address of each zone that the rule watches, with its indexes."""
    env, cause = context.env, rule.cause
    assert isinstance(cause, Enters)
    watched = lower.value(Scope(env), cause.zone)
    axes = watched.axes if isinstance(watched, Family) else ()
    if len(cause.indexes) > len(axes):
        message = f"`{cause.zone.text}` has {counted(len(axes), 'index').replace('xs', 'xes')}"
        raise Mistake(cause.indexes[-1].span, message, "remove this `[...]`")
    for name in cause.indexes:
        if (name.text == "me" and isinstance(rule, Trigger)) or name.text in env.catalogue.numbers:
            test = f"player is {name.text}"
            test = f"if {test}:" if isinstance(rule, Trigger) else f"where {test}"
            hint = f"write a new name such as `player`, and then `{test}`"
            raise Mistake(name.span, "this gives a new name to the zone's owner", hint)
    if not isinstance(watched, Family):
        return {zone.address: () for zone in as_zone(env, watched, cause.zone.span).options}
    as_zone(env, watched.member(watched.base, watched.bases), cause.zone.span)
    members = enumerate(families.members(env, watched.name, axes))
    return {watched.bases[0] + spot * watched.spacing: member.keys for spot, member in members}


def find_watched_zones(context: Context) -> None:
    """Note the zones of each trigger and law that waits for a card."""
    for rule in _watchers(context):
        if isinstance(rule.cause, Enters):
            with context.env.report.noting():
                context.lowering.watched.append((rule, _zones(context, rule)))


def watching(context: Context, zone: Zone) -> frozenset[str]:
    """The rules that wait for cards to enter the zone, by the names of their routines."""
    context.lowering.filled.update(option.address for option in zone.options)
    return frozenset(
        _routine_name(trigger)
        for trigger, watched in context.lowering.watched
        if not context.quiet and any(option.address in watched for option in zone.options)
    )


def card_entered(context: Context, card: Scalar, zone: Zone, span: Span) -> None:
    def dispatch(inner: Context, arguments: Mapping[str, Value], kind: type[Watcher]) -> None:
        entering = arguments["card"]
        assert isinstance(entering, Scalar)
        for rule, watched in context.lowering.watched:
            if isinstance(rule, kind) and _applicable(inner, rule):
                with context.env.report.noting():
                    _fire(inner, _entry(inner, rule, watched, entering), span)

    if watching(context, zone):
        _dispatch(context, "enters", {"card": evolve(card, origin=zone)}, dispatch, span)


def _applicable(context: Context, rule: Watcher) -> bool:
    return isinstance(rule, Trigger) or laws.applicable(context, rule)


def _entry(
    context: Context, trigger: Watcher, watched: Mapping[int, tuple[Scalar, ...]], card: Scalar
) -> Firing:
    cause, zone = trigger.cause, card.origin
    assert isinstance(cause, Enters) and zone
    keys = {o.address: watched[o.address] for o in zone.options if o.address in watched}
    if not keys:
        return trigger, FALSE, {}
    here = table(zone.address, {o.address: int(o.address in keys) for o in zone.options})
    matches, names = _matches(context, trigger, cause.cards, "card", card)
    for spot, name in enumerate(cause.indexes):
        entries = {address: key[spot].constant or 0 for address, key in keys.items()}
        like = next(iter(keys.values()))[spot].type
        index = Scalar(table(zone.address, entries), holding(like, entries.values()))
        if name.text != "me":
            names[name.text] = index
        elif (me := context.scope.me) and members_of(index) & members_of(me):
            here = both(here, equal(index.code, me.code))
        else:
            here = FALSE
    return trigger, both(here, matches), names


def piece_landed(context: Context, piece: Scalar, place: Scalar, span: Span) -> None:
    waiting = [(t, t.cause) for t in _watchers(context) if isinstance(t.cause, Lands)]

    def dispatch(inner: Context, arguments: Mapping[str, Value], kind: type[Watcher]) -> None:
        mover, landing = arguments.values()
        assert isinstance(mover, Scalar) and isinstance(landing, Scalar)
        for trigger, cause in waiting:
            if not (isinstance(trigger, kind) and _applicable(inner, trigger)):
                continue
            with context.env.report.noting():
                which, piece_name = _matches(inner, trigger, cause.pieces, "piece", mover)
                where, place_name = _matches(inner, trigger, cause.places, "place", landing)
                firing = trigger, both(which, where), piece_name | place_name
                _fire(inner, firing, span)

    if waiting and not context.resigning:
        _dispatch(context, "lands", {"piece": piece, "place": place}, dispatch, span)


def _dispatch(
    context: Context,
    cause: str,
    arguments: Mapping[str, Value],
    dispatch: Callable[[Context, Mapping[str, Value], type[Watcher]], None],
    span: Span,
) -> None:
    def body(inner: Context, passed: Mapping[str, Value]) -> None:
        dispatch(inner, passed, Trigger)

    dispatch(context, arguments, Law)
    calls.call(evolve(context, ends_turn=False), cause, span, arguments, body)


def at_turn_edge(context: Context, starts: bool) -> list[Trigger]:
    triggers = context.env.rules_of(Trigger)
    return [t for t in triggers if isinstance(t.cause, TurnEdge) and t.cause.starts == starts]


def turn_edge(context: Context, starts: bool, span: Span) -> None:
    for trigger in at_turn_edge(context, starts):
        _fire(context, (trigger, TRUE, {}), span)


def before_turn_ends(context: Context, write: Callable[[], object]) -> None:
    """Write steps that are done only if a trigger is about to fire at the end of the turn."""
    if closing := frozenset(map(_routine_name, at_turn_edge(context, False))):
        calls.unless_running(context, closing, write)


def of_resigning(env: Environment) -> list[tuple[Trigger, Resigns]]:
    return [(t, t.cause) for t in env.rules_of(Trigger) if isinstance(t.cause, Resigns)]


def seat_resigned(context: Context, span: Span) -> None:
    """Set off the triggers that wait for `me` to resign."""
    seat = context.scope.me
    assert seat
    for trigger, cause in of_resigning(context.env):
        context.lowering.used.add(trigger.name.span)
        with context.env.report.noting():
            if (name := cause.name.text) in context.env.catalogue.numbers:
                hint = f"write a new name such as `player`, and then `if player is {name}:`"
                raise Mistake(cause.name.span, "this gives a new name to the seat", hint)
            _fire(context, (trigger, TRUE, {} if name == "me" else {name: seat}), span)


def check_unused(context: Context, trigger: Watcher) -> None:
    """Check a trigger or a law that nothing sets off, as if something did."""
    env, cause = context.env, trigger.cause
    names: dict[str, Value] = {}
    patterns: list[tuple[Pattern, str]] = []
    origin = None
    match cause:
        case Enters():
            patterns = [(cause.cards, "card")]
            address, keys = next(iter(_zones(context, trigger).items()))
            origin = Zone(Const(address), (env.zones[address],))
            names |= {name.text: key for name, key in zip(cause.indexes, keys, strict=False)}
        case Lands():
            patterns = [(cause.pieces, "piece"), (cause.places, "place")]
    for pattern, kind in patterns:
        anything = read(context.variable(trigger.span), things(env.catalogue.of_kind(kind)), origin)
        names |= _matches(context, trigger, pattern, kind, anything)[1]
    _fire(context, (trigger, TRUE, names), trigger.name.span)

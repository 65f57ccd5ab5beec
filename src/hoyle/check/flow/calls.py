"""Calls to procedures and triggers, each of which is lowered once for each kind of arguments.

This is monomorphization. Rules declare no types, so a routine's key holds all that lowering can
learn of its arguments (types, constants, origins, and which of them are the same value)
and of the place of the call. What changes in play is passed in slots of the routine's frame.
"""

from collections.abc import Callable, Hashable, Mapping
from itertools import islice

from attrs import evolve

from hoyle.analysis.folding import slot
from hoyle.analysis.walk import nodes
from hoyle.check.environment import Scope
from hoyle.check.expressions import collections
from hoyle.check.flow.context import Context
from hoyle.check.flow.routines import CallSite, Routine, RunningTest, substituted
from hoyle.check.values import Collection, Family, Mapper, Scalar, Value, Zone
from hoyle.core.expressions import Const, Expression, Temp
from hoyle.core.statements import Jump
from hoyle.source import Span

Body = Callable[[Context, Mapping[str, Value]], object]
"""Lowers a routine, given its arguments as it reads them."""

_MOST_NODES_INLINED = 200


def call(
    context: Context,
    name: str,
    span: Span,
    arguments: Mapping[str, Value],
    body: Body,
    *,
    is_trigger: bool = False,
) -> Routine:
    """Call the routine that is declared at `span`. The arguments must have been `kept`."""
    lowering, me = context.lowering, context.scope.me
    operands: dict[Expression, Expression] = {}

    def placeholder(code: Expression) -> Expression:
        if isinstance(code, Const):
            return code
        return operands.setdefault(code, Temp(-1 - len(operands)))

    values = [*filter(None, (me, context.proxy)), *arguments.values()]
    for value in values:
        _with_operands(value, placeholder, lambda owner: owner)
    key = (
        name,
        (me is None, context.proxy is None),
        tuple(_hashable(_replaced(value, operands)) for value in values),
        (context.in_action, context.in_turn, context.ends_turn, context.scheduler),
        context.resigning,
        # Only outside a turn does this matter, for the warning at `goes next`.
        context.in_turn or context.scope.triggered > 0,
    )
    if (routine := lowering.calls.routines.get(key)) is None:
        routine = Routine(name, span, is_trigger=is_trigger, lane=context.lane)
        lowering.calls.routines[key] = routine
        _lower(context, routine, arguments, tuple(operands), body)
    _enter(context, routine, tuple(operands))
    return routine


def _lower(
    context: Context,
    routine: Routine,
    arguments: Mapping[str, Value],
    operands: tuple[Expression, ...],
    body: Body,
) -> None:
    graph, me, proxy = context.graph, context.scope.me, context.proxy
    inner = evolve(
        context, routine=routine, loop_exit=None, rule_exit=None, checked_choice=None, action=None
    )
    routine.parameters = [inner.variable(routine.span) for _ in operands]
    slots = dict(zip(operands, map(slot, routine.parameters), strict=True))
    if me:
        inner = inner.as_seat(evolve(me, code=slots.get(me.code, me.code)))
    if proxy:
        inner = evolve(inner, proxy=evolve(proxy, code=slots.get(proxy.code, proxy.code)))
    resume = graph.current
    graph.current = routine.entry = graph.block()
    graph.mark(routine.span)
    body(inner, {name: _replaced(value, slots) for name, value in arguments.items()})
    routine.end = graph.current
    routine.blocks = range(routine.entry, len(graph.builders))
    graph.current = resume


def _enter(context: Context, routine: Routine, operands: tuple[Expression, ...]) -> None:
    graph = context.graph
    if _is_small(context, routine):
        given = dict(zip(map(slot, routine.parameters), operands, strict=True))
        graph.emit(*(substituted(s, given) for s in graph.builders[routine.entry].statements))
    else:
        then = graph.block()
        action = context.action if context.in_action else 0
        caller = context.routine
        site = CallSite(caller, graph.current, operands, then, action, tuple(caller.in_scope))
        routine.sites.append(site)
        graph.current = then


def _is_small(context: Context, routine: Routine) -> bool:
    """Whether it is one short block, which is better copied than called."""
    if routine.end != routine.entry:
        return False
    inside = nodes(*context.graph.builders[routine.entry].statements)
    return not any(islice(inside, _MOST_NODES_INLINED, None))


def refuse_circles(scope: Scope, routine: Routine, seen: set[Routine]) -> None:
    """Follow the procedures that a routine does, as they are not lowered again at each call."""
    for procedure, span in routine.procedures.items():
        if procedure not in seen:
            seen.add(procedure)
            refuse_circles(scope.entering(procedure.name, span, {}), procedure, seen)


def unless_running(
    context: Context,
    triggers: frozenset[str],
    then: Callable[[], object],
    otherwise: Callable[[], object] = tuple,
) -> None:
    """Branch in play: `otherwise` is for when every one of the triggers is running."""
    graph = context.graph
    head, idle, running, after = graph.current, graph.block(), graph.block(), graph.block()
    test = RunningTest(context.routine, head, triggers, context.lane, running, idle)
    context.lowering.calls.tests.append(test)
    for graph.current, write in ((idle, then), (running, otherwise)):
        write()
        graph.close(Jump(after), after)


def _replaced(value: Value, new: Mapping[Expression, Expression]) -> Value:
    return _with_operands(value, lambda code: new.get(code, code), lambda o: substituted(o, new))


def _with_operands(value: Value, change: Mapper, change_owner: Mapper) -> Value:
    """The value with `change` applied to each part that `Context.kept_value` keeps.

    The closures of a collection stay as they are, and read the caller's slots. Each is a key of
    its own. A zone's owner is only ever compared with other seats, so it is not passed.
    """

    def zone(old: Zone) -> Zone:
        return Zone(
            change(old.address),
            old.options,
            old.owner and change_owner(old.owner),
            old.picked_from and zone(old.picked_from),
            label=old.label and change(old.label),
        )

    match value:
        case Scalar(code, type_, origin):
            return Scalar(change(code), type_, origin and zone(origin))
        case Zone():
            return zone(value)
        case Collection():
            domain = collections.with_operands(value.domain, change)
            return evolve(value, domain=domain, origin=value.origin and zone(value.origin))
        case Family():
            return evolve(value, base=change(value.base))


def _hashable(value: Value) -> Hashable:
    if isinstance(value, Collection) and isinstance(value.fixed, list):
        return evolve(value, fixed=tuple(value.fixed))
    return value

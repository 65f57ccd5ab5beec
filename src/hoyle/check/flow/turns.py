"""`take turns` and `everyone at once`."""

from functools import partial

from attrs import evolve

from hoyle.analysis.folding import add, binary, both, equal, negation, slot, table
from hoyle.check.expressions import lower
from hoyle.check.flow import endings, triggers
from hoyle.check.flow.context import Context, field_of
from hoyle.check.report import Mistake
from hoyle.check.values import thing
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Load, Op
from hoyle.core.statements import Halt, Jump
from hoyle.core.visibility import EventKind
from hoyle.syntax import expressions as tree
from hoyle.syntax.steps import (
    AtOnce,
    Block,
    ChooseAction,
    ChooseValue,
    GoesNext,
    Named,
    TakeTurns,
)


def take_turns(context: Context, step: TakeTurns) -> None:
    env, graph, span = context.env, context.graph, step.span
    if context.scheduler is not None:
        raise Mistake(span, "seats cannot take turns within `everyone at once`")
    graph.barrier()
    seats = env.seats
    first = lower.seat(context.scope, step.first).code if step.first else Const(seats[0])
    current = context.variable(span, first)
    me = env.seat_value(slot(current))
    following = table(me.code, dict(zip(seats, (*seats[1:], seats[0]), strict=True)))
    head, skip, after = graph.block(), graph.block(), graph.block()
    turn = evolve(context.as_seat(me), in_turn=True, loop_exit=after)
    next_seat = context.lowering.next_seat
    outer_next = context.variable(span, slot(next_seat)) if context.in_turn else None
    takes_part = both(env.is_playing(me), negation(_test(turn, step.skipping)))
    # Once round, this counts every seat. Otherwise it counts those skipped since the last turn.
    passed = context.variable(span, 0) if step.once or takes_part != TRUE else None

    graph.enter(head)
    graph.mark(span)
    if not _always_asks(step.body):
        context.tick(span)
    if passed is not None:
        graph.unless(binary(Op.LT, slot(passed), len(seats)), after)
        graph.store(passed, add(slot(passed), 1))
    graph.unless(negation(_test(turn, step.until)), after)
    graph.unless(takes_part, skip)
    _offer_pause(context, current)
    if passed is not None and not step.once:
        graph.store(passed, 0)
    _one_turn(turn, step, following)
    graph.close(Jump(head), skip)
    context.tick(span)
    graph.store(current, following)
    graph.close(Jump(head), after)
    if outer_next is not None:
        graph.store(next_seat, slot(outer_next))


def _always_asks(body: Block) -> bool:
    """Whether every run of some steps stops at a decision, so that they cannot run on and on."""
    return any(
        isinstance(step, ChooseAction | ChooseValue)
        or (isinstance(step, Named) and _always_asks(step.body))
        for step in body
    )


def _test(context: Context, node: tree.Expression | None) -> Expression:
    with context.env.report.noting(context.scope.spans):
        return lower.condition(context.scope, node) if node else FALSE
    return FALSE


def _one_turn(context: Context, step: TakeTurns, following: Expression) -> None:
    graph, span, me = context.graph, step.span, context.scope.me
    assert me and isinstance(me.code, Load)
    if any(isinstance(node, GoesNext) for node in context.env.nodes):
        graph.store(context.lowering.next_seat, following)
        following = slot(context.lowering.next_seat)
    context.announce(EventKind.TURN, span, ("It is ", 0, "'s turn."), [field_of("seat", me)])
    triggers.turn_edge(context, True, span)
    evolve(context, ends_turn=True).run(step.body)
    graph.barrier()
    triggers.before_turn_ends(context, partial(endings.test_endings, context, mid_turn=True))
    triggers.turn_edge(context, False, span)
    endings.count_turn(context)
    endings.test_endings(context, mid_turn=False)
    graph.store(me.code.address, following)


def _offer_pause(context: Context, seat: int) -> None:
    restarts, graph = context.lowering.restarts, context.graph
    if restarts is None:
        return
    graph.enter(graph.block())
    restarts.checkpoints.append((graph.current, context.routine))
    graph.store(restarts.current, len(restarts.turns))
    paused = graph.block()
    graph.builders[paused].exit = Halt()
    graph.unless(equal(slot(restarts.pause), 0), paused)
    restarts.turns.append((seat, graph.current))


def write_checkpoints(context: Context) -> None:
    """An example can start a turn again from inside a call, or after its routine has returned.

    So each turn saves the state of the calls that it is in.
    """
    restarts, calls = context.lowering.restarts, context.lowering.calls
    if restarts is None:
        return
    saved = list(calls.control)
    if any(routine.sites for _, routine in restarts.checkpoints):
        saved += calls.stacked
    span = context.routine.span
    restarts.copies = {address: context.env.allocate(1, span) for address in dict.fromkeys(saved)}
    for context.graph.current, _ in restarts.checkpoints:
        for address, copy in restarts.copies.items():
            context.graph.store(copy, slot(address))


def at_once(context: Context, step: AtOnce) -> None:
    """Each seat gets its own copy of the block, and a scheduler starts them one after another."""
    env, graph, span = context.env, context.graph, step.span
    if context.scheduler is not None:
        raise Mistake(span, "this is within `everyone at once` already")
    graph.barrier()
    started, running = context.variable(span, 0), context.variable(span, len(env.seats))
    scheduler, waiting, after = graph.block(), graph.block(), graph.block()
    graph.enter(scheduler)
    graph.builders[scheduler].barrier = True
    for index, seat in enumerate(map(thing, env.seats)):
        later = graph.block()
        graph.unless(equal(slot(started), index), later)
        graph.store(started, index + 1)
        alone = evolve(context.as_seat(seat), scheduler=scheduler, loop_exit=None, ends_turn=False)
        graph.branch(env.is_playing(seat), partial(alone.run, step.body))
        graph.barrier()
        graph.store(running, add(slot(running), -1))
        graph.close(Jump(scheduler), later)
    graph.unless(equal(slot(running), 0), waiting)
    graph.builders[waiting].exit = Halt()
    graph.enter(after)
    if not context.in_action and not context.ends_turn:
        endings.test_endings(context.as_seat(None), mid_turn=context.in_turn)

"""`take turns` and `everyone at once`."""

from functools import partial

from attrs import evolve

from hoyle.analysis.folding import (
    add,
    binary,
    both,
    cond,
    equal,
    negation,
    nonzero,
    slot,
    table,
    within,
)
from hoyle.check.environment import Environment
from hoyle.check.expressions import lower
from hoyle.check.flow import endings, triggers
from hoyle.check.flow.context import Context, Lowering, RestartPoint, TurnBlocks, field_of, read
from hoyle.check.report import Mistake
from hoyle.check.values import thing
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Op
from hoyle.core.refereeing import NamedSlots
from hoyle.core.statements import Halt, Jump
from hoyle.core.visibility import EventKind, Sort
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax.steps import (
    AnotherTurn,
    AtOnce,
    Block,
    ChooseAction,
    ChooseValue,
    GoesNext,
    Named,
    Reverses,
    TakeTurns,
)
from hoyle.syntax.walk import mentions, walk
from hoyle.wording import texts

_ORDER_SLOTS: dict[type, tuple[str, Sort]] = {
    GoesNext: ("goes next", Sort.THING),
    AnotherTurn: ("gets another turn", Sort.THING),
    Reverses: ("play reverses", Sort.FLAG),
}


def allocate_order(env: Environment) -> int:
    """The address of the seat that goes next, with a slot after it for each of `_kinds`."""
    first = env.allocate(1 + len(_kinds(env)), env.ruleset.span)
    for address, kind in enumerate((GoesNext, *_kinds(env)), first):
        name, sort = _ORDER_SLOTS[kind]
        env.remembered.append(NamedSlots(name, address, 1, sort, is_needed=False))
    return first


def _kinds(env: Environment) -> list[type]:
    return [kind for kind in (AnotherTurn, Reverses) if kind in map(type, env.nodes)]


def _slot_for(lowering: Lowering, kind: type) -> int | None:
    """The slot for the seat with an extra turn, or for the flag of reversed play, if any."""
    kinds = _kinds(lowering.env)
    return lowering.next_seat + 1 + kinds.index(kind) if kind in kinds else None


def direction_slot(lowering: Lowering) -> int | None:
    """The flag of reversed play, if play can reverse."""
    return _slot_for(lowering, Reverses)


def give_turn(context: Context, step: GoesNext | AnotherTurn) -> None:
    seat, lowering = lower.seat(context.scope, step.seat), context.lowering
    if context.in_turn:
        address = (
            lowering.next_seat if isinstance(step, GoesNext) else _slot_for(lowering, AnotherTurn)
        )
        assert address is not None
        if context.proxy:
            message = "this can come in a move for another seat, where that seat is `me`"
            hint = "for the seat whose turn it is, keep `me` in a variable at `turn starts`"
            rule = next((r for r in context.env.ruleset.rules if step in walk(r)), None)
            if "me" in mentions(rule or ()):
                context.env.report.warn(step.span, message, hint)
        context.graph.store(address, seat.code)
        return
    hint = "write `take turns from SEAT` to say who begins"
    if not context.scope.trail:
        raise Mistake(step.span, "this is outside `take turns`, so there is no next turn", hint)
    # A trigger that is meant for the turns is often set off by the set-up as well.
    if not context.scope.triggered:
        message = f"this does nothing when `{context.rule}` is done outside `take turns`"
        context.env.report.warn(step.span, message, hint)


def reverse(context: Context, span: Span) -> None:
    backward = direction_slot(context.lowering)
    assert backward is not None
    context.graph.store(backward, equal(slot(backward), 0))
    context.announce(EventKind.SAY, span, texts.REVERSED.sentence())


def take_turns(context: Context, step: TakeTurns) -> None:
    env, graph, span = context.env, context.graph, step.span
    if context.scheduler is not None:
        raise Mistake(span, "seats cannot take turns within `everyone at once`")
    graph.barrier(span)
    if snapshots := context.lowering.snapshots:
        # The actions of the set-up cannot be undone.
        taken = snapshots[1].taken
        graph.store(taken, both(nonzero(slot(env.turn)), nonzero(slot(taken))))
    seats = env.seats
    first = lower.seat(context.scope, step.first).code if step.first else Const(seats[0])
    current = context.variable(span, first)
    me = env.seat_value(slot(current))
    following = _following(context.lowering, me.code)
    head, skip, after = graph.block(), graph.block(), graph.block()
    turn = evolve(context.as_seat(me), in_turn=True, loop_exit=after, rule_exit=None)
    extra = _slot_for(context.lowering, AnotherTurn)
    of_a_turn = (context.lowering.next_seat, extra, env.referee.mover, env.referee.latest_turn)
    shared = of_a_turn if context.in_turn else ()
    outer = {each: context.variable(span, slot(each)) for each in shared if each is not None}
    # The seat that goes next once an extra turn is over, or 0 for the usual one.
    waiting = None if extra is None else context.variable(span, 0)
    with env.counting_leavers():
        is_in = env.is_playing(me)
    takes_part = both(is_in, negation(_test(turn, step.skipping)))
    # Once round, this counts every seat. Otherwise it counts those skipped since the last turn.
    passed = context.variable(span, 0) if step.once or takes_part != TRUE else None
    for name, address, type_ in (("passed", passed, env.numbers), ("waiting", waiting, me.type)):
        context.note_name(name, read(address, type_) if address else None, is_needed=False)

    def skip_seat() -> None:
        context.tick(span)
        onward = following
        if waiting is not None:
            if passed is not None and not step.once:
                graph.store(passed, cond(nonzero(slot(waiting)), FALSE, slot(passed)))
            onward = cond(nonzero(slot(waiting)), slot(waiting), following)
        graph.store(current, onward)
        if waiting is not None:
            graph.store(waiting, 0)

    def skip_leaver(_: int) -> None:
        if passed is not None:
            graph.store(passed, add(slot(passed), 1))
        skip_seat()

    graph.enter(head)
    graph.mark(span)
    if not _always_asks(step.body):
        context.tick(span)
    if env.plays_on and env.playing is None:
        graph.loop(env.has_resigned(me), span, skip_leaver)  # Some seat is sure to be left.
    if passed is not None:
        graph.unless(binary(Op.LT, slot(passed), len(seats)), after)
        graph.store(passed, add(slot(passed), 1))
    graph.unless(negation(_test(turn, step.until)), after)
    graph.unless(takes_part, skip)
    cut_short = _open_turn(context, current, step)
    if passed is not None and not step.once:
        graph.store(passed, 0)
    if extra is not None:
        graph.store(extra, 0)
    successor = _one_turn(turn, step, following, waiting, cut_short)
    if extra is not None and waiting is not None:
        # After another seat's extra turn, play goes on from this seat.
        named, owed = slot(context.lowering.next_seat), nonzero(slot(extra))
        own = cond(equal(named, me.code), FALSE, named)
        graph.store(waiting, cond(owed, cond(equal(slot(extra), me.code), own, successor), FALSE))
        if passed is not None and step.once:
            graph.store(passed, binary(Op.SUB, slot(passed), owed))
        successor = cond(owed, slot(extra), successor)
    graph.store(current, successor)
    graph.close(Jump(head), skip)
    skip_seat()
    graph.close(Jump(head), after)
    graph.store(env.referee.mover, 0)
    for address, copy in outer.items():
        graph.store(address, slot(copy))


def _following(lowering: Lowering, seat: Expression) -> Expression:
    """The neighbour of a seat in the direction of play."""
    seats = lowering.env.seats
    onward = dict(zip(seats, (*seats[1:], seats[0]), strict=True))
    if (backward := direction_slot(lowering)) is None:
        return table(seat, onward)
    back = table(seat, {after: before for before, after in onward.items()})
    return cond(nonzero(slot(backward)), back, table(seat, onward))


def next_to_move(lowering: Lowering, seat: Expression) -> Expression:
    """Who would take the next turn if that of a seat ended now, unless it were to be skipped."""
    env, coming = lowering.env, _following(lowering, seat)
    for address in filter(None, (lowering.next_seat, _slot_for(lowering, AnotherTurn))):
        coming = cond(nonzero(slot(address)), slot(address), coming)
    for _ in env.seats[1:] if env.playing is not None or env.plays_on else ():
        bindings, candidate = env.named(env.seat_value(coming))
        later = _following(lowering, candidate.code)
        coming = within(bindings, cond(env.is_playing(candidate), candidate.code, later))
    return coming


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


def _one_turn(
    context: Context, step: TakeTurns, following: Expression, waiting: int | None, cut_short: int
) -> Expression:
    """Lower a turn, and give the seat that follows it, extra turns aside."""
    graph, span, me = context.graph, step.span, context.scope.me
    assert me
    named = context.lowering.next_seat
    if waiting is not None or any(isinstance(node, GoesNext) for node in context.env.nodes):
        graph.store(named, 0 if waiting is None else slot(waiting))
        following = cond(nonzero(slot(named)), slot(named), following)
    if waiting is not None:
        graph.store(waiting, 0)
    context.announce(EventKind.TURN, span, texts.TURN.sentence(seat=0), [field_of("seat", me)])
    graph.emit(*context.lowering.history.turn_begins(me.code))
    triggers.turn_edge(context, True, span)
    evolve(context, ends_turn=True).run(step.body)
    graph.barrier()
    graph.emit(*context.lowering.history.moving_on())
    triggers.before_turn_ends(context, partial(endings.test_endings, context, mid_turn=True))
    triggers.turn_edge(context, False, span)
    graph.enter(cut_short)
    endings.count_turn(context)
    endings.test_endings(context, mid_turn=False)
    return following


def _open_turn(context: Context, seat: int, step: TakeTurns) -> int:
    """Write the start of a turn. Gives the block for its end, where one that is cut short goes."""
    graph, slots, turns = context.graph, context.env.referee, context.lowering.turns
    checkpoint, start, again, forfeit, end = (graph.block() for _ in range(5))
    graph.enter(checkpoint)
    graph.store(slots.latest_turn, len(turns))
    graph.enter(start)
    graph.store(slots.mover, slot(seat))
    graph.builders[again].exit, graph.builders[forfeit].exit = Jump(start), Jump(end)
    graph.side_entries[checkpoint] = [checkpoint, start, forfeit]
    if not context.in_turn:
        words = "take one turn each" if step.once else "take turns"
        context.lowering.restarts.append(RestartPoint(context.routine, words, checkpoint, seat))
    turns.append(TurnBlocks(context.routine, seat, checkpoint, start, again, forfeit))
    return end


def write_unwinding(context: Context) -> None:
    """A turn can start again or be cut short inside a call, or after its routine has returned.

    So each turn that is itself in a call saves the state of those that are under way. A seat's part
    of `everyone at once` has calls of its own, which it only drops.
    """
    graph, lowering = context.graph, context.lowering
    control = lowering.calls.control
    for turn in lowering.turns:
        saved: dict[int, Expression] = dict.fromkeys(control, FALSE)
        if turn.routine.sites:
            graph.current = turn.checkpoint
            for address in dict.fromkeys((*control, *lowering.calls.stacked)):
                saved[address] = slot(copy := context.env.allocate(1, turn.routine.span))
                graph.store(copy, slot(address))
        for graph.current in (turn.again, turn.forfeit):
            for address, value in saved.items():
                graph.store(address, value)
    for (_, lane), graph.current in lowering.forfeits.items():
        for address in (address for address, own in control.items() if own == lane):
            graph.store(address, 0)


def at_once(context: Context, step: AtOnce) -> None:
    """Each seat gets its own copy of the block, and a scheduler starts them one after another."""
    env, graph, span = context.env, context.graph, step.span
    if context.scheduler is not None:
        raise Mistake(span, "this is within `everyone at once` already")
    graph.barrier(span)
    if not context.in_turn and not context.in_action:
        graph.side_entries[graph.current] = [graph.current]
        point = RestartPoint(context.routine, "everyone at once", graph.current)
        context.lowering.restarts.append(point)
    started, running = context.variable(span, 0), context.variable(span, len(env.seats))
    scheduler, waiting, after = graph.block(), graph.block(), graph.block()
    graph.enter(scheduler)
    graph.builders[scheduler].barrier = True

    def skip_leaver(index: int) -> None:
        graph.store(started, index + 1)
        graph.store(running, add(slot(running), -1))

    for index, seat in enumerate(map(thing, env.seats)):
        later, is_next = graph.block(), equal(slot(started), index)
        graph.branch(both(is_next, negation(env.has_stayed(seat))), partial(skip_leaver, index))
        graph.unless(is_next, later)
        with env.counting_leavers():
            is_in = env.is_playing(seat)
        graph.store(started, index + 1)
        alone = evolve(context.as_seat(seat), scheduler=scheduler, loop_exit=None, ends_turn=False)
        alone = evolve(alone, rule_exit=None)
        context.lowering.forfeits[scheduler, alone.lane] = forfeit = graph.block()
        graph.branch(is_in, partial(alone.run, step.body))
        graph.barrier()
        graph.builders[forfeit].exit = Jump(graph.current)
        graph.store(running, add(slot(running), -1))
        graph.close(Jump(scheduler), later)
    graph.unless(equal(slot(running), 0), waiting)
    graph.builders[waiting].exit = Halt()
    graph.enter(after)
    if not context.in_action and not context.ends_turn:
        endings.test_endings(context.as_seat(None), mid_turn=context.in_turn)

"""The blocks by which a referee steps in, as `core.refereeing` describes them."""

from functools import partial

from attrs import evolve

from hoyle.analysis.folding import add, binary, equal, nonzero, slot
from hoyle.check.declarations.names import seat_bit
from hoyle.check.expressions import collections
from hoyle.check.flow import endings, triggers
from hoyle.check.flow.context import Context, field_of
from hoyle.check.flow.graph import Linked
from hoyle.check.flow.loops import go_through
from hoyle.check.flow.restarts import restarts_of
from hoyle.check.values import Scalar, thing
from hoyle.core.expressions import Expression, Op
from hoyle.core.program import ASKED, CHANCE, Result
from hoyle.core.refereeing import Refereeing, Turn
from hoyle.core.statements import Halt
from hoyle.core.visibility import EventKind
from hoyle.wording import texts


def write_entries(context: Context) -> None:
    """Write the rulings, and the blocks that `settle` and `refresh`."""
    graph, entries = context.graph, []
    for rule, write in (
        ("resign", _resign),
        ("referee", _end),
        ("resign", _settle),
        ("", _nothing),
    ):
        graph.current = graph.block()
        entries.append(graph.current)
        with context.env.report.noting(), graph.writing(None):
            write(evolve(context, rule=rule))
        graph.close(Halt())
    context.lowering.entries = entries
    graph.side_entries[0] = entries


def linked_entries(context: Context, linked: Linked) -> Refereeing:
    """The program's entries, by the numbers that its blocks have once they are linked."""
    lowering, numbers = context.lowering, linked.roots
    *rulings, settle, refresh = (numbers[block] for block in lowering.entries)
    turns = (
        Turn(each.seat, numbers[each.start], numbers[each.forfeit])
        if each.start in numbers
        else None
        for each in lowering.turns
    )
    env = context.env
    places = max(env.catalogue.kinds.get("place") or [0]) + 1
    return evolve(
        env.referee,
        rulings=tuple(rulings),
        settle=settle,
        refresh=refresh,
        turns=tuple(turns),
        restarts=restarts_of(context, linked),
        occupants=tuple((address, places, pieces) for pieces, address in env.occupants.items()),
        copy_defaults=tuple((name, first) for name, (_, first) in env.per_copy.items()),
        shown=tuple(each.shown for each in env.audiences.values() if each.shown is not None),
        shuffled=frozenset(env.shuffled),
    )


def _resign(context: Context) -> None:
    env, graph, span = context.env, context.graph, context.env.ruleset.span
    slots = env.referee

    def leave(index: int, seat: Scalar) -> None:
        sentence = texts.RESIGNED.sentence(seat=0)
        context.announce(EventKind.OUT, span, sentence, [field_of("seat", seat)])
        for bits in (slots.resigned, *([slots.unsettled] if triggers.of_resigning(env) else ())):
            graph.store(bits, add(slot(bits), 1 << index))
        if env.playing is not None:
            graph.store(env.playing + index, 0)

    for index, seat in enumerate(map(thing, env.seats)):
        graph.branch(equal(slot(slots.argument), index), partial(leave, index, seat))
    graph.store(slots.argument, 0)
    endings.end_with_last_side(
        context, partial(endings.still_in, env), partial(_stop, context), span
    )


def _end(context: Context) -> None:
    argument = context.env.referee.argument
    winners = context.variable(context.env.ruleset.span, slot(argument))
    context.graph.store(argument, 0)
    _stop(context, slot(winners), Result.DRAWN, as_given=True)


def _stop(context: Context, winners: Expression, otherwise: Result, as_given: bool = False) -> None:
    env = context.env
    for address in range(CHANCE, ASKED + len(env.seats)):
        context.graph.store(address, 0)
    endings.finish(context, env.ruleset.span, "", False, winners, otherwise, as_given)


def _settle(context: Context) -> None:
    env, span = context.env, context.env.ruleset.span
    unsettled = env.referee.unsettled

    def settle(inner: Context, seat: Scalar) -> None:
        bit = seat_bit(env, seat)

        def fire() -> None:
            inner.graph.store(unsettled, binary(Op.SUB, slot(unsettled), bit))
            triggers.seat_resigned(evolve(inner.as_seat(seat), resigning=True, quiet=True), span)

        inner.graph.branch(nonzero(binary(Op.BIT_AND, slot(unsettled), bit)), fire)

    if triggers.of_resigning(env):
        go_through(context, collections.fixed_things(env.seats), span, settle)


def _nothing(_: Context) -> None:
    """`audiences.kept_right` fills this block."""

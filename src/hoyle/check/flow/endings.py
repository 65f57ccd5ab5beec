"""How a game ends, and who has won."""

from collections.abc import Callable
from functools import partial, reduce

from attrs import evolve

from hoyle.analysis.folding import (
    add,
    binary,
    both,
    cond,
    either,
    equal,
    negation,
    nonzero,
    slot,
    total,
)
from hoyle.check.declarations.names import for_each_seat, has_won, seat_bit, team_of
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_number
from hoyle.check.expressions.scalars import checked
from hoyle.check.flow.context import Context, field_of
from hoyle.check.flow.loops import go_through
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Numbers, Scalar, thing
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Op, Reduce
from hoyle.core.program import OVER, WINNERS, Result
from hoyle.core.statements import Halt
from hoyle.core.texts import Term
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.limits import SMALLEST
from hoyle.source import Span
from hoyle.syntax.rules import Ending
from hoyle.syntax.steps import ComesBack, StartAgain
from hoyle.wording import description, texts

End = Callable[[Expression, Result], None]
"""Ends the game, given the bits of the winners, and the result if there are none."""

_WITHOUT_WINNERS = {
    Result.DRAWN: texts.DRAWN,
    Result.LOST: texts.LOST,
    Result.SCORED: texts.SCORED,
}


def count_turn(context: Context) -> None:
    env = context.env
    more = checked(env, add(slot(env.turn), 1), 1, env.limits.number + 1, env.ruleset.span)
    context.graph.store(env.turn, more.code)
    context.graph.emit(*context.lowering.history.turn_counted())


def test_endings(context: Context, mid_turn: bool) -> None:
    """End the game if an ending holds. A turn that this cuts short counts as finished."""
    for ending in context.env.rules_of(Ending):
        scope = Scope(context.env, me=context.scope.me)
        inner = evolve(context, scope=scope, rule=ending.name.text)
        # What an ending tests is no leak: the result is there to be told.
        with context.env.report.noting(), context.graph.writing(None):
            _test_ending(
                inner, ending, partial(finish, inner, ending.name.span, ending.text, mid_turn)
            )


def _test_ending(context: Context, ending: Ending, end: End) -> None:
    env, graph, span = context.env, context.graph, ending.name.span
    me = context.scope.me
    for_all = ending.each is not None or me is None
    seats = collections.fixed_things(env.seats)

    def holds(seat: Scalar) -> Expression:
        scope = evolve(context.scope, me=me or seat)
        scope = scope.with_name(ending.each.text, seat) if ending.each else scope
        with env.counting_leavers():
            counts = env.is_playing(seat) if for_all or ending.outcome in ("win", "lose") else TRUE
        return both(both(counts, lower.condition(scope, ending.condition)), env.has_stayed(seat))

    def fire(winners: Callable[[], Expression]) -> None:
        context.fired(span)
        end(winners(), Result.DRAWN)

    def count_up() -> None:
        context.fired(span)
        finish_on_scores(context, span, end)

    somebody = holds(me) if me and not for_all else collections.exists(env, seats, holds)
    match ending.outcome:
        case "draw":
            graph.branch(somebody, lambda: fire(lambda: FALSE))
        case "end":
            graph.branch(somebody, count_up)
        case "win" if me and not for_all:
            graph.branch(somebody, lambda: fire(lambda: team_of(env, me)))
        case "win":
            graph.branch(somebody, lambda: fire(lambda: _teams_where(env, holds)))
        case _:
            losers = seats if for_all or me is None else collections.singleton(env, me)
            graph.branch(somebody, lambda: _eliminate(context, losers, holds, end, span))


def _teams_where(env: Environment, holds: Callable[[Scalar], Expression]) -> Expression:
    teams = (cond(holds(seat), team_of(env, seat), FALSE) for seat in map(thing, env.seats))
    return total(teams, Op.BIT_OR)


def _eliminate(
    context: Context,
    seats: Collection,
    holds: Callable[[Scalar], Expression],
    end: End,
    span: Span,
) -> None:
    env, graph = context.env, context.graph
    context.fired(span)
    # All are judged before any drops out, so that the order of the seats does not matter.
    bits = collections.transformed(
        env, collections.filtered(env, seats, holds), partial(seat_bit, env), env.numbers
    )
    losers = context.kept(collections.reduced(env, Reduce.SUM, bits), span)

    def drop_if_lost(inner: Context, seat: Scalar) -> None:
        lost = nonzero(binary(Op.BIT_AND, losers, seat_bit(env, seat)))
        graph.branch(lost, lambda: drop_out(inner, seat, span))

    go_through(context, seats, span, drop_if_lost)
    end_with_last_side(context, env.is_playing, end, span)


def can_play_on(env: Environment) -> bool:
    """Whether the game can go on after a seat has resigned."""
    return len(env.seats) > 2 or (len(env.seats) == 2 and env.teams() != (1, 2))


def still_in(env: Environment, seat: Scalar) -> Expression:
    """Whether a seat has not resigned, and has not lost for good."""
    loses = any(ending.outcome == "lose" for ending in env.rules_of(Ending))
    if loses and not any(isinstance(node, ComesBack | StartAgain) for node in env.nodes):
        return env.is_playing(seat)
    return negation(env.has_resigned(seat))


def end_with_last_side(
    context: Context, is_left: Callable[[Scalar], Expression], end: End, span: Span
) -> None:
    """End the game if no seat is left, or if one side is left that had rivals."""
    env, graph = context.env, context.graph
    left = context.kept(_teams_where(env, is_left), span)
    sides = dict.fromkeys(team_of(env, thing(seat)) for seat in env.seats)
    last_sides = (both(equal(left, side), negation(_is_everybody(env, side))) for side in sides)
    graph.branch(either(equal(left, 0), *last_sides), lambda: end(left, Result.LOST))


def _is_everybody(env: Environment, seats: Expression) -> Expression:
    return equal(seats, (1 << len(env.seats)) - 1)


def drop_out(context: Context, seat: Scalar, span: Span) -> None:
    env = context.env
    assert env.playing is not None
    context.announce(EventKind.OUT, span, texts.OUT.sentence(seat=0), [field_of("seat", seat)])
    context.graph.store(add(env.seat_index(seat.code), env.playing), 0)


def come_back(context: Context, seat: Scalar, span: Span) -> None:
    env = context.env
    if env.playing is None:
        hint = "a seat drops out by the step `drops out`, or by a `lose`"
        raise Mistake(span, "no seat ever drops out, so none can come back", hint)
    flag = add(env.seat_index(seat.code), env.playing)

    def rejoin() -> None:
        context.announce(
            EventKind.BACK, span, texts.BACK.sentence(seat=0), [field_of("seat", seat)]
        )
        context.graph.store(flag, 1)

    context.graph.branch(both(negation(env.is_playing(seat)), env.has_stayed(seat)), rejoin)


def per_seat_numbers(env: Environment, name: str) -> list[Expression] | None:
    found = for_each_seat(env, name)
    return [as_number(env, value, rule.value.span).code for value, rule in found] or None


def score_range(env: Environment) -> tuple[int, int]:
    """Bounds for what `score` gives for any seat."""
    types = [value.type for value, _ in for_each_seat(env, "score")]
    ends = [end for type_ in types if isinstance(type_, Numbers) for end in (type_.low, type_.high)]
    return min(ends), max(ends)


def finish_on_scores(context: Context, span: Span, end: End) -> None:
    """The highest score wins, if there is another side to beat."""
    env = context.env
    one_side = _is_everybody(env, team_of(env, thing(env.seats[0])))
    context.graph.branch(
        one_side,
        lambda: end(FALSE, Result.SCORED),
        lambda: end(_highest_scores(context, span), Result.DRAWN),
    )


def _highest_scores(context: Context, span: Span) -> Expression:
    """The teams of the seats still playing that score highest, unless all are level."""
    env = context.env
    seats = [thing(seat) for seat in env.seats]
    points = [
        context.kept(cond(env.is_playing(seat), score, Const(SMALLEST)), span)
        for seat, score in zip(
            seats, per_seat_numbers(env, "score") or [FALSE] * len(seats), strict=True
        )
    ]
    best = context.kept(reduce(partial(binary, Op.MAX), points), span)
    top = dict(zip(seats, points, strict=True))
    winners = context.kept(_teams_where(env, lambda seat: equal(top[seat], best)), span)
    level = binary(Op.BIT_OR, winners, slot(env.referee.resigned)) if env.plays_on else winners
    return cond(_is_everybody(env, level), FALSE, winners)


def finish(
    context: Context,
    span: Span,
    text: str,
    mid_turn: bool,
    winners: Expression,
    otherwise: Result,
    as_given: bool = False,
) -> None:
    """Unless the winners are to be `as_given`, a seat that has resigned is not among them."""
    env, graph = context.env, context.graph
    graph.store(WINNERS, winners)
    if env.plays_on and winners != FALSE and not as_given:
        leavers = binary(Op.BIT_AND, slot(WINNERS), slot(env.referee.resigned))
        graph.store(WINNERS, binary(Op.SUB, slot(WINNERS), leavers))
    won = nonzero(winners if isinstance(winners, Const) else slot(WINNERS))
    graph.store(env.result, cond(won, Const(Result.WON.value), Const(otherwise.value)))
    graph.store(OVER, 1)
    if mid_turn:
        count_turn(context)
    seats = collections.filtered(env, collections.fixed_things(env.seats), partial(has_won, env))
    listing = (Field("winners", Sort.THING), collections.sequence(env, seats))
    reason = Term(context.rule, description(context.rule, text, env.setting_values()))
    graph.branch(
        won,
        lambda: context.announce(
            EventKind.END, span, texts.WON.sentence(winners=0, reason=reason), listing=listing
        ),
        lambda: context.announce(
            EventKind.END,
            span,
            _WITHOUT_WINNERS[otherwise].sentence(reason=reason),
            listing=listing,
        ),
    )
    graph.close(Halt())

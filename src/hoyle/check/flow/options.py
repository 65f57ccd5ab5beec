"""What all choices share: the clauses of an option, its event, and asking the seat."""

from collections.abc import Sequence

from attrs import define, evolve

from hoyle.analysis.folding import binary
from hoyle.check.declarations.names import seat_bit
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_one_of, as_seat
from hoyle.check.flow.context import ALL, Context, field_of, read
from hoyle.check.flow.secrets import conceal, warn_of_peeking
from hoyle.check.flow.work import Clauses
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Scalar, sort_of, values_of
from hoyle.core.decisions import Clause, Decision, Option, Pick
from hoyle.core.expressions import Const, Expression, Load, Op, Site, Temp
from hoyle.core.statements import Ask
from hoyle.core.visibility import EventKind, Refusal
from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.steps import Chooser


@define
class Argument:
    """One parameter of a move: its pick, and its value in the clauses and in the block."""

    pick: Pick
    candidate: Scalar
    source: Collection


def asking(context: Context, chooser: Chooser) -> tuple[Context, Scalar]:
    """The context in which the chooser is `me`, and that seat."""
    scope, span = context.scope, chooser.span
    if chooser.seat is None and scope.me is None:
        hint = "write `SEAT chooses ...`, or put this inside `take turns` or `everyone at once`"
        raise scope.nobodys_turn(
            span, "it is nobody's turn here, so there is nobody to choose", hint
        )
    named = chooser.seat or Name("me", span)
    written = as_one_of(context.env, lower.value(scope, named), "seat", named.span)
    seat = context.kept_scalar(as_seat(context.env, written, named.span), span)
    if context.scheduler is not None and scope.me and seat.code != scope.me.code:
        hint = "move this choice out of the block"
        raise Mistake(span, "within `everyone at once`, each seat can only choose for itself", hint)
    return evolve(context.as_seat(seat), chooser=written.code), seat


def refuse_too_many(context: Context, picks: int, span: Span) -> None:
    """Picks run as nested loops, so they count as nesting."""
    if picks > (most := context.env.limits.nesting):
        raise Mistake(span, f"this has more than {most} parameters, the limit")


def argument(
    context: Context, clauses: Clauses, name: Name, source: Collection, span: Span
) -> Argument:
    """A parameter, whose pick is added to the clauses."""
    env = context.env
    warn_of_peeking(context, source.origin, span)
    temp, sort = env.temp(), sort_of(source.type)
    sentence = (0, f" is not one of the choices for `{name.text}`.")
    if source.origin:
        sentence = (0, " is not among the cards that you can choose.")
    pick = Pick(
        name.text,
        temp,
        collections.sequence(env, collections.different(env, source)),
        context.variable(span),
        sort,
        values_of(source.type),
        Refusal(context.rule, sentence, ((sort, Temp(temp)),), span),
    )
    clauses.pick(pick, source)
    return Argument(pick, Scalar(Temp(temp), source.type, source.origin), source)


def chosen(context: Context, argument: Argument, source: Collection, span: Span) -> Scalar:
    """The argument in the option's block. `source` is its source as that block sees it."""
    origin = source.origin and context.kept_zone(source.origin, span)
    return read(argument.pick.slot, argument.candidate.type, origin)


def announce_move(
    context: Context, seat: Scalar, values: Sequence[tuple[str, Scalar]], secret: bool, span: Span
) -> None:
    """Those who may not see an argument learn only that the action was taken."""
    audience: Expression = seat_bit(context.env, seat) if secret else ALL
    fields = [field_of("seat", seat)]
    sentence: list[str | int] = [0, f": {context.rule}"]
    veiled = list(sentence)
    for index, (name, value) in enumerate(values, 1):
        hidden_in = value.origin if value.origin and not value.origin.public else None
        if hidden_in:
            seen_by = binary(Op.BIT_OR, hidden_in.audience, seat_bit(context.env, seat))
            audience = seen_by if audience == ALL else binary(Op.BIT_AND, audience, seen_by)
        if (hidden := secret or hidden_in is not None) and isinstance(value.code, Load):
            assert isinstance(value.code.address, Const)
            conceal(context, value.code.address.value)
        fields.append(field_of(name, value, hidden))
        sentence += [" ", index]
        veiled += [" ?"] if hidden else [" ", index]
    context.announce(
        EventKind.MOVE, span, tuple(sentence), fields, audience=audience, veiled=tuple(veiled)
    )


def plain_option(
    context: Context, action: str, text: str, seat: Scalar, clauses: Sequence[Clause], span: Span
) -> Option:
    """An option without arguments, such as `pass`. Its block is left as the current one."""
    context.graph.current = block = context.graph.block()
    announce_move(evolve(context, rule=action), seat, (), False, span)
    return Option(action, text, tuple(clauses), False, block)


def ask(
    context: Context,
    block: int,
    seat: Scalar,
    options: Sequence[Option],
    refusal: Refusal,
    *,
    pile: int | None = None,
    certain: Sequence[int] | None = None,
) -> None:
    """End a block with a decision. `certain` is as in `Draft`; a free option also makes it so."""
    graph = context.graph
    site = Site(refusal.span, "this choice")
    graph.decisions.append(Decision(tuple(options), refusal, site, pile))
    index = context.env.seat_index(seat.code)
    graph.drafts[block].exit = Ask(index, len(graph.decisions) - 1, context.scheduler)
    if certain is None and (free := [option.block for option in options if not option.clauses]):
        certain = free[:1]
    graph.drafts[block].certain = None if certain is None else tuple(certain)


def resume(context: Context, chooser: Chooser, after: int) -> None:
    """Go on after a choice. Outside an action, nothing later is part of the move."""
    context.graph.current = after
    if not context.in_action:
        context.graph.barrier()
    elif chooser.seat:
        context.writer.interruptions.append((after, chooser.span))

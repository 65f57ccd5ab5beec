"""A choice of values, and a roll."""

from attrs import evolve

from hoyle.analysis.folding import add, binary, negation
from hoyle.check.expressions import collections, lower
from hoyle.check.flow import options
from hoyle.check.flow.context import Context, field_of, read
from hoyle.check.flow.loops import go_through
from hoyle.check.flow.work import Clauses
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Scalar, or_nothing, sort_of, values_of
from hoyle.core.decisions import Chance, Guard, Option
from hoyle.core.expressions import Bounded, Const, Fault, Held, Load, Op, Range, Site
from hoyle.core.statements import AwaitChance, Jump
from hoyle.core.visibility import EventKind
from hoyle.limits import SMALLEST
from hoyle.source import Span
from hoyle.syntax.expressions import Message
from hoyle.syntax.steps import ChooseValue, Roll
from hoyle.syntax.walk import mentions


def choose_value(context: Context, step: ChooseValue) -> Context:
    graph, name, span = context.graph, step.parameters[0].name.text, step.span
    options.refuse_too_many(context, len(step.parameters), span)
    asked, seat = options.asking(context, step.chooser)
    # `me` keeps its meaning in the choice's own words: `victim chooses gift: hand[me]`.
    trying = taking = evolve(context, rule=name)
    refusal = context.refusal(name, _plain(step), f"That would leave no `{name}` to choose.", span)
    head, block, after = graph.current, graph.block(), graph.block()
    graph.current = block
    clauses = Clauses(context.env)
    values: list[tuple[str, Scalar]] = []
    slots = []
    for parameter in step.parameters:
        source = lower.collection(trying.scope, parameter.source)
        argument = options.argument(
            evolve(asked, rule=name), clauses, parameter.name, source, parameter.span
        )
        slots.append(argument.pick.slot)
        trying = trying.naming(parameter.name.text, argument.candidate)
        source = lower.collection(taking.scope, parameter.source)
        values.append((parameter.name.text, options.chosen(taking, argument, source, span)))
        taking = taking.naming(*values[-1])
    if step.condition:
        unmet = trying.refusal(name, step.refusal, "That is not one of the choices.", span)
        clauses.add(len(slots), Guard(lower.condition(trying.scope, step.condition), unmet))
    options.announce_move(taking, seat, values, step.chooser.secret, span)
    graph.close(Jump(after))
    offered = [Option(name, "", clauses.metered(span, context.in_action), False, block)]
    if step.chooser.optional:
        offered.append(options.plain_option(asked, "pass", "Choose nothing.", seat, (), span))
        for address in slots:
            graph.store(address, 0)
        graph.close(Jump(after))
        values = [(key, evolve(value, type=or_nothing(value.type))) for key, value in values]
    options.ask(asked, head, seat, offered, refusal)
    options.resume(context, step.chooser, after)
    for key, value in values:
        context = context.naming(key, value)
    return context


def _plain(step: ChooseValue) -> Message | None:
    """The step's message, if it can be told before anything is chosen."""
    names = {parameter.name.text for parameter in step.parameters}
    return step.refusal if names.isdisjoint(mentions(step.refusal)) else None


def roll(context: Context, step: Roll) -> Context:
    env, graph, span = context.env, context.graph, step.span
    source = lower.collection(context.scope, step.source)
    if isinstance(source.domain, Held):
        hint = "write `deal 1 from ZONE to ZONE as name`"
        raise Mistake(step.source.span, "a roll cannot pick from the cards of a zone", hint)
    if source.fixed == ():
        raise Mistake(
            step.source.span, "there is nothing here to roll", "write a range such as `1..6`"
        )
    graph.barrier()
    source = context.kept_collection(source, span)
    if source.where or source.item:
        source = _gathered(context, source, step)
    elif source.most > env.limits.moves and isinstance(source.domain, Range):
        _refuse_too_many(context, source.domain, span)
    empty = Fault(Site(step.source.span, "there is nothing to roll here"))
    graph.branch(negation(collections.exists(env, source)), lambda: context.variable(span, empty))
    address, onward = context.variable(span), graph.block()
    outcomes = values_of(source.type)
    site = Site(span, "this roll")
    graph.chances.append(
        Chance("roll", source.domain, sort_of(source.type), outcomes, address, onward, site)
    )
    graph.close(AwaitChance(len(graph.chances) - 1), onward)
    result = read(address, source.type)
    sentence = (f"The {step.name.text.replace('_', ' ')} is ", 0, ".")
    evolve(context, rule=step.name.text).announce(
        EventKind.ROLL, span, sentence, [field_of("value", result)]
    )
    return context.naming(step.name.text, result)


def _refuse_too_many(context: Context, numbers: Range, span: Span) -> None:
    most = context.env.limits.moves
    site = Site(span, f"this roll has more than {most:,} outcomes, the limit")
    width = binary(Op.SUB, numbers.high, numbers.low)
    context.variable(span, Bounded(width, SMALLEST, most - 1, site))


def _gathered(context: Context, source: Collection, step: Roll) -> Collection:
    """Changing things as a zone of their own, since chance picks only from a plain domain."""
    env, graph, span = context.env, context.graph, step.span
    outcomes = values_of(source.type)
    if not outcomes or outcomes[0] < 1 or outcomes[-1] > env.limits.things:
        hint = "roll from a plain range, and work the value out from the result"
        raise Mistake(step.source.span, "these numbers cannot be rolled", hint)
    address = context.allocate(outcomes[-1] + 1, span)

    def clear(_: Context, member: Scalar) -> None:
        graph.store(add(member.code, address), 0)

    def gather(_: Context, member: Scalar) -> None:
        for count in (Const(address), add(member.code, address)):
            graph.store(count, add(Load(count), 1))

    go_through(context, collections.fixed((0, *outcomes), source.type), span, clear)
    go_through(context, source, span, gather)
    held = Held(Const(address), outcomes[0], outcomes[-1], copies=True)
    return Collection(held, source.type, source.most)

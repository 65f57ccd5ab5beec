"""A choice among actions."""

from collections.abc import Mapping, Sequence
from functools import partial
from itertools import chain, takewhile

from attrs import evolve, frozen

from hoyle.analysis.folding import equal, slot
from hoyle.check.captions import caption
from hoyle.check.expressions import lower
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.flow import borrowing, calls, choices, conditions, endings, laws, questions
from hoyle.check.flow.arguments import Argument, Chosen, add_argument, chosen, refuse_peeking
from hoyle.check.flow.context import Context
from hoyle.check.piles import may_be_unknown
from hoyle.check.report import AlreadyReported, Mistake
from hoyle.check.values import ErrorValue, Scalar, Value
from hoyle.core.decisions import Bind, Clause, Option
from hoyle.core.expressions import TRUE
from hoyle.core.program import AHEAD
from hoyle.core.statements import Jump
from hoyle.core.visibility import Refusal
from hoyle.source import Span
from hoyle.syntax.expressions import Name
from hoyle.syntax.rules import Action
from hoyle.syntax.steps import Block, ChooseAction, ChooseCards, Let, Require, Step, unmarked
from hoyle.syntax.walk import mentions
from hoyle.wording import description, noun, texts


def choose_action(context: Context, step: ChooseAction) -> None:
    graph, report = context.graph, context.env.report
    inner, seat = choices.asking(context, step.chooser)
    step, acting = borrowing.written_out(context, step), _acting(context, step, inner, seat)
    is_whole = bool(step.actor or step.chooser.seat)
    head, after = graph.current, graph.block()
    offered: dict[str, Option] = {}
    names = (*step.actions, *step.fallbacks)
    for name in names:
        with report.noting(context.scope.spans):
            if name.text in offered:
                raise Mistake(name.span, f"`{name.text}` is offered twice here", "remove one")
            action, given = borrowing.with_given(context, step, action_named(context, name))
            span = step.like.span if step.like else name.span
            option = offer(acting, seat, action, step.chooser.secret, span, given, is_whole)
            offered[name.text] = evolve(option, fallback=name in step.fallbacks)
            graph.close(Jump(after))
    question = questions.of_actions(context, step, [*offered.values()])
    if step.chooser.optional:
        passing = choices.plain_option(inner, "pass", texts.DO_NOTHING, seat, (), step.span)
        text = texts.PASS_ACTIONS if names[1:] else texts.PASS_ACTION
        offered["pass"] = questions.declining(context, passing, step.passing, text, names[0].text)
        graph.close(Jump(after))
    refusal = Refusal(context.rule, texts.LEAVES_NO_MOVE.sentence(), (), step.span)
    choices.ask(inner, head, seat, list(offered.values()), refusal, question)
    choices.resume(context, step.chooser, after)
    if step.actor:
        endings.test_endings(acting, mid_turn=context.in_turn)
    tested_anyway = context.ends_turn and step.chooser.seat is None
    if not (context.in_action or tested_anyway or context.scheduler is not None):
        endings.test_endings(inner, mid_turn=context.in_turn)


def _acting(context: Context, step: ChooseAction, asked: Context, seat: Scalar) -> Context:
    """The context of the actions, in which the chooser may be acting for another seat."""
    if step.actor is None:
        return context if context.proxy and step.chooser.seat is None else asked
    if context.scheduler is not None:
        message = "within `everyone at once`, each seat can only choose for itself"
        raise Mistake(step.actor.span, message, "move this choice out of the block")
    actor = context.kept_scalar(lower.seat(context.scope, step.actor), step.actor.span)
    return evolve(asked.as_seat(actor), proxy=seat)


def action_named(context: Context, name: Name) -> Action:
    actions = context.lowering.actions
    if name.text not in actions:
        raise unknown_rule(context.env, "action", name, actions)
    return actions[name.text]


def offer(
    context: Context,
    seat: Scalar,
    action: Action,
    secret: bool,
    span: Span,
    names: Mapping[str, Value] | None = None,
    is_whole: bool = False,
) -> Option:
    """The option of taking an action. The end of its body is the current block.

    One within another action is a part of that, unless it `is_whole` as another seat's move.
    """
    context.lowering.used.add(action.name.span)
    return steps_of(heading(context, action, span, names or {}), seat, secret, is_whole)


@frozen
class Heading:
    """An action whose parameters and leading conditions have been lowered, but not its steps."""

    context: Context
    action: Action
    span: Span
    is_part: bool
    clauses: tuple[Clause, ...]
    arguments: list[Argument]
    body: Block


def heading(context: Context, action: Action, span: Span, names: Mapping[str, Value]) -> Heading:
    name, is_part = action.name.text, context.in_action
    context = evolve(context.inside(f"action {name}", span, names), rule=name)
    index = context.lowering.asking.setdefault(name, len(context.lowering.asking))
    context = evolve(context, in_action=True, action=index, ends_turn=False)
    body = unmarked(action.body)
    leading = list(takewhile(lambda step: isinstance(step, Require | Let), body))
    rest = body[len(leading) :]
    with context.env.report.noting(context.scope.spans):
        clauses, arguments, checked_choice = _clauses(context, action, leading, rest[:1])
        context = evolve(context, checked_choice=checked_choice)
        body = _lets_needed(leading, rest) + rest
        return Heading(context, action, span, is_part, clauses, arguments, body)
    raise AlreadyReported


def steps_of(head: Heading, seat: Scalar, secret: bool, is_whole: bool) -> Option:
    """Lower the rest of an action, in a new block."""
    context, action, arguments, body = head.context, head.action, head.arguments, head.body
    graph, name = context.graph, action.name.text
    with context.env.report.noting(context.scope.spans):
        pairs = zip(action.parameters, arguments, strict=True)
        candidates = {parameter.name.text: each.candidate for parameter, each in pairs}
        label = caption(context.naming_all(candidates).scope, action.label)
        graph.current = block = graph.block()
        refuse_peeking(arguments, head.clauses)
        given: list[Chosen] = []
        for parameter, argument in zip(action.parameters, arguments, strict=True):
            source = lower.collection(context.scope, parameter.source)
            value = chosen(context, argument, source, head.span)
            given.append((parameter.name.text, argument, value))
            context = context.naming(parameter.name.text, value)
        values = choices.make_move(context, seat, given, secret or action.secret, action.name.span)
        context = context.naming_all(dict(values))
        context.fired(action.name.span)
        if not head.is_part:
            _take_snapshot(context, 0)
        if head.is_part and not is_whole:
            context.whole_rule(body, lambda inner: inner.run(body))
        else:
            laws.run_within_laws(context, body, action.name.span)
        if not head.is_part:
            _take_snapshot(context, 1)
        text = description(name, action.text, context.env.setting_values())
        return Option(name, text, head.clauses, False, block, label)
    raise AlreadyReported


def _take_snapshot(context: Context, which: int) -> None:
    """Copy the position to the first snapshot, or that to the second, unless looking ahead."""
    if (snapshots := context.lowering.snapshots) is None:
        return
    span, source = context.env.ruleset.span, snapshots[0] if which else None

    def body(inner: Context, _: object) -> None:
        context.env.spend(len(snapshots[which].slots))
        inner.graph.emit(*snapshots[which].filled_from(source, inner.variable(span)))

    copy = partial(calls.call, context.as_seat(None), f"snapshot {which}", span, {}, body)
    context.graph.branch(equal(slot(AHEAD), 0), copy)


def _lets_needed(leading: Sequence[Step], rest: Block) -> Block:
    """The leading `let`s that the body reads. The others serve only the conditions."""
    needed, kept = mentions(rest), []
    for step in reversed(leading):
        if isinstance(step, Let) and step.name.text in needed:
            kept.append(step)
            needed |= mentions(step.value)
    return tuple(reversed(kept))


def _clauses(
    context: Context, action: Action, leading: Sequence[Step], following: Sequence[Step]
) -> tuple[tuple[Clause, ...], list[Argument], Span | None]:
    """The picks, and each leading step after the last pick that it or an earlier step needs."""
    choices.refuse_too_many(context, len(action.parameters), action.name.span)
    levels: list[list[Clause]] = [[]]
    """The clauses before the first pick, and then each pick with those that follow it."""
    arguments: list[Argument] = []
    needs: dict[str, int] = {}
    for parameter in action.parameters:
        if parameter.name.text in needs:
            raise Mistake(
                parameter.name.span, f"there are two parameters called `{parameter.name.text}`"
            )
        source = lower.collection(context.scope, parameter.source)
        levels.append([])
        asked = context.as_chooser
        arguments.append(add_argument(asked, levels[-1], parameter.name, source, parameter.span))
        context = context.naming(parameter.name.text, arguments[-1].candidate)
        needs[parameter.name.text] = len(arguments)
    level = 0
    for step in leading:
        level = max([level, *(needs.get(name, 0) for name in mentions(step))])
        context = _leading_step(context, step, levels[level])
    checked_choice = None
    match following:
        case [ChooseCards(chooser) as first] if chooser.seat is None and not chooser.optional:
            with context.env.report.noting(context.scope.spans):
                levels[-1].append(choices.opening_guard(context, first))
                checked_choice = first.span
    return tuple(chain(*levels)), arguments, checked_choice


def _leading_step(context: Context, step: Step, clauses: list[Clause]) -> Context:
    with context.env.report.noting(context.scope.spans):
        if isinstance(step, Require):
            guards = conditions.guards(context, step.condition, unmet(context, step))
            clauses += [guard for guard in guards if guard.test != TRUE]
        elif isinstance(step, Let):
            value = lower.value(context.scope, step.value)
            if isinstance(value, Scalar) and not may_be_unknown(value.code):
                bindings, value = context.env.named(value)
                clauses += [Bind(temp, code) for temp, code in bindings]
            return context.naming(step.name.text, value)
    return context.naming(step.name.text, ErrorValue()) if isinstance(step, Let) else context


def unmet(context: Context, step: Require) -> Refusal:
    default = texts.BREAKS_RULE.sentence(rule=noun(step.name.text, step.name.text))
    return context.refusal(step.name.text, step.refusal, default, step.span)

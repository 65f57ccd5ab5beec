"""Reactions: decisions before a procedure or a named step, which may cancel or change it."""

from collections.abc import Hashable, Mapping, Sequence
from functools import partial

from attrs import evolve

from hoyle.check.declarations.cards import cards_named
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.flow import actions, choices, questions
from hoyle.check.flow.context import Context, read
from hoyle.check.flow.loops import go_through
from hoyle.check.report import AlreadyReported, Mistake
from hoyle.check.values import (
    Cell,
    Collection,
    ErrorValue,
    Numbers,
    Scalar,
    Things,
    Type,
    Value,
    things,
)
from hoyle.core.expressions import TRUE, Const
from hoyle.core.statements import Jump
from hoyle.core.texts import SILENCE
from hoyle.core.visibility import Refusal
from hoyle.errors import Problem
from hoyle.syntax import steps
from hoyle.syntax.expressions import Index, Name
from hoyle.syntax.rules import Action, Procedure, Reaction
from hoyle.syntax.walk import rewritten, walk, wording
from hoyle.wording import texts


def find_reactions(context: Context) -> None:
    """Note the reactions to each procedure and named step."""
    env, procedures = context.env, context.lowering.procedures
    amended = {name.text for name in env.ruleset.amended}
    reactions = env.rules_of(Reaction)
    named = {node.name.text for node in env.nodes if reactions and isinstance(node, steps.Named)}
    for reaction in reactions:
        name, given = reaction.procedure, len(reaction.parameters)
        with env.report.noting():
            if procedure := procedures.get(name.text):
                if given:
                    lower.refuse_miscount(procedure.name, procedure.parameters, given, name.span)
                context.lowering.reactions.setdefault(name.text, []).append(reaction)
            elif name.text in named:
                context.lowering.reactions.setdefault(name.text, []).append(reaction)
            elif name.text not in amended or name.span.source != env.ruleset.span.source:
                error = unknown_rule(
                    env, "procedure or step", name, dict.fromkeys([*procedures, *sorted(named)])
                )
                if name.text in context.lowering.actions:
                    hint = "it is an action: name the part that can be answered, with `step NAME:`"
                    error = Mistake(name.span, error.problem.message, hint)
                raise error


def run_procedure(context: Context, procedure: Procedure, arguments: Mapping[str, Value]) -> None:
    """Lower a procedure's steps, after the decisions of those who may react to it."""
    if reactions := context.lowering.reactions.get(procedure.name.text):
        _run_after(context, reactions, arguments, procedure.body)
    else:
        context.naming_all(arguments).run(procedure.body)


def run_step(context: Context, step: steps.Named) -> Context:
    """Lower a named step. The names that it gives end with it, if a reaction could cancel it."""
    lowering, name = context.lowering, step.name
    if name.text in lowering.procedures or not (reactions := lowering.reactions.get(name.text)):
        return context.run(step.body)
    wanted = {given.text: given for reaction in reactions for given in reaction.parameters}
    arguments: dict[str, Value] = {}
    for text, given in wanted.items():
        if (value := context.scope.names.get(text)) is None:
            message = f"`{text}` is not known at the step `{name.text}`"
            hint = "in brackets, list names that every step of that name can use"
            raise Mistake(given.span, message, hint, Problem(name.span, "this is the step"))
        if isinstance(value, ErrorValue):
            raise AlreadyReported
        arguments[text] = value
    alike = [evolve(reaction, parameters=tuple(wanted.values())) for reaction in reactions]
    _run_after(context, alike, arguments, step.body)
    return context


def _run_after(
    context: Context,
    reactions: Sequence[Reaction],
    arguments: Mapping[str, Value],
    body: steps.Block,
) -> None:
    lowering, graph = context.lowering, context.graph
    reactions = () if context.resigning else reactions
    values = [_changeable(context, reactions, *entry) for entry in enumerate(arguments.values())]
    by_zone: dict[Hashable, list[Reaction]] = {}
    for reaction in reactions:
        by_zone.setdefault(_zone_form(context.env, reaction), []).append(reaction)
    end, outer = graph.block(), lowering.cancels
    lowering.cancels = {**outer, context.routine: end}
    asking = evolve(context, scope=evolve(context.scope, names={}), ends_turn=False)
    for group in by_zone.values():
        with context.env.report.noting(context.scope.spans):
            _ask_holders(asking, group, values)
    lowering.cancels = outer
    settled = {
        name: evolve(value, cell=None) if isinstance(value, Scalar) and value is not old else old
        for (name, old), value in zip(arguments.items(), values, strict=True)
    }
    context.naming_all(settled).run(body)
    graph.enter(end)


def cancel(context: Context, step: steps.Cancel) -> None:
    if (end := context.lowering.cancels.get(context.routine)) is None:
        hint = "to leave a loop, write `stop`; to forbid a move, `require`"
        raise Mistake(step.span, "`cancel` belongs in a card's `reaction`", hint)
    context.graph.close(Jump(end))


def _changeable(context: Context, reactions: Sequence[Reaction], spot: int, value: Value) -> Value:
    """An argument, as a variable of the frame if some reaction assigns to it."""
    targets = [
        node.target
        for reaction in reactions
        for node in walk(reaction.body)
        if isinstance(node, steps.Assign)
        and wording((node.target,)) == wording(reaction.parameters[spot : spot + 1])
    ]
    if not targets or not isinstance(value, Scalar):
        return value
    address = context.variable(targets[0].span, value.code)
    context.lowering.mutable.add(address)
    return evolve(read(address, _widest(context.env, value.type)), cell=Cell(Const(address), ()))


def _widest(env: Environment, type_: Type) -> Type:
    """Any number, or any thing of the same kind."""
    if isinstance(type_, Things):
        kinds = (set(env.seats), *env.catalogue.kinds.values())
        return things(type_.members | next((k for k in kinds if type_.real <= k), set()))
    return env.numbers if isinstance(type_, Numbers) else type_


def _any_holder(env: Environment, reaction: Reaction) -> Name | None:
    """The new name in the zone's brackets, which stands for every seat in turn."""
    match reaction.zone:
        case Index(_, Name(text) as name):
            known = ("me", *(p.text for p in reaction.parameters)), env.names, env.catalogue.numbers
            return None if any(text in names for names in known) else name
    return None


def _zone_form(env: Environment, reaction: Reaction) -> Hashable:
    """How a reaction writes its zone, apart from the names that it gives."""
    given = (*reaction.parameters, _any_holder(env, reaction))
    spots = {name.text: spot for spot, name in enumerate(given) if name}

    def numbered(node: object) -> Name | None:
        if isinstance(node, Name) and node.text in spots:
            spot = spots[node.text]
            return Name(f"'{spot if spot < len(reaction.parameters) else ''}", node.span)
        return None

    return wording(rewritten(reaction.zone, numbered))


def _ask_holders(context: Context, group: Sequence[Reaction], values: Sequence[Value]) -> None:
    env, me = context.env, context.scope.me
    if _any_holder(env, group[0]) is None:
        _ask(context, None, group=group, values=values)
        return
    seats = collections.fixed_things(env.seats)
    if me:
        rounds = {seat: env.seats[spot:] + env.seats[:spot] for spot, seat in enumerate(env.seats)}
        seats = collections.by_key(me, rounds, things(env.seats))
    playing = collections.filtered(env, seats, env.is_playing)
    go_through(context, playing, group[0].span, partial(_ask, group=group, values=values))


def _ask(
    context: Context, holder: Scalar | None, *, group: Sequence[Reaction], values: Sequence[Value]
) -> None:
    """One decision among the reactions from one zone. A hidden zone's owner is always asked."""
    env, graph, first = context.env, context.graph, group[0]
    span = first.name.span

    def names_in(reaction: Reaction) -> dict[str, Value]:
        names = {p.text: value for p, value in zip(reaction.parameters, values, strict=False)}
        if holder and (name := _any_holder(env, reaction)):
            names[name.text] = holder
        return names

    context = context.naming_all(names_in(first))
    zone = context.kept_zone(lower.zone(context.scope, first.zone), span)
    owner = first.zone.index if isinstance(first.zone, Index) else None
    chooser = steps.Chooser(owner, True, False, span)
    inner, seat = choices.asking(context, chooser)

    def held(*reactions: Reaction) -> Collection:
        cards = cards_named(env, (name for reaction in reactions for name in reaction.cards))
        wanted = collections.fixed_things(cards)
        return collections.among(env, collections.cards_in(env, zone), wanted)

    def decide() -> None:
        head, after, options = graph.current, graph.block(), []
        for reaction in group:
            it = Name("it", reaction.name.span)
            card = steps.Parameter(it, it, it.span)
            action = Action(reaction.name, False, (card,), reaction.body, reaction.text, it.span)
            action = evolve(action, label=reaction.label)
            names = {**names_in(reaction), "it": held(reaction)}
            with env.report.noting(context.scope.spans):
                options.append(actions.offer(inner, seat, action, False, span, names))
                graph.close(Jump(after))
        # Several cards may answer here, and the first that has words of its own speaks for all.
        asks = next((reaction for reaction in group if reaction.asking), first)
        passes = next((reaction for reaction in group if reaction.passing), first)
        passing = choices.plain_option(inner, "pass", texts.DO_NOT_REACT, seat, (), span)
        declines = context.naming_all(names_in(passes))
        options.append(questions.declining(declines, passing, passes.passing, texts.PASS_REACTION))
        question = questions.of_reactions(context.naming_all(names_in(asks)), chooser, asks, zone)
        graph.close(Jump(after))
        choices.ask(
            inner, head, seat, options, Refusal(first.name.text, SILENCE, (), span), question
        )
        choices.resume(context, chooser, after)

    graph.branch(collections.exists(env, held(*group)) if zone.public else TRUE, decide)

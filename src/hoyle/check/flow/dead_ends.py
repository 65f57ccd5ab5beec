"""Warns of a dead end beyond another seat's decision or a variant's chance, or of a law there.

Only the mover's own dead ends count: a `require`, or a choice that may have nothing to offer. What
another seat is asked is that seat's affair, and would not have made the move illegal.
"""

from collections.abc import Iterator, Sequence
from itertools import islice

from attrs import evolve

from hoyle.check.flow.context import Context
from hoyle.check.flow.graph import BlockBuilder, risky_blocks
from hoyle.core.decisions import Clause, Pick
from hoyle.core.expressions import TRUE, Const, Listed, Range
from hoyle.core.statements import Ask, AwaitChance, Jump, Refuse
from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax import steps
from hoyle.syntax.rules import Law
from hoyle.syntax.walk import mentions, walk, wording

_Choice = steps.ChooseAction | steps.ChooseValue | steps.ChooseCards
_MOST_SHOWN = 2


def warn_of_unseen_dead_ends(context: Context) -> None:
    env, graph, interruptions = context.env, context.graph, context.lowering.interruptions
    # A game's author plans for its own chance, but a variant's may fall in the middle of any move.
    added = {each.site.span for each in graph.chances}
    added = {span for span in added if span.source != env.ruleset.span.source}
    chances = [(block, span) for block, span in graph.blind_spots if span in added]
    if not interruptions and not chances:
        return
    choices = (node for node in env.nodes if isinstance(node, _Choice))
    of_others = {step.span for step in choices if wording(step.chooser.seat) not in (None, "me")}
    guarded = {span for node in env.nodes if isinstance(node, steps.If) for span in _guarded(node)}

    excused = of_others | guarded | {law.span for law in env.rules_of(Law)}

    def as_blamed(builder: BlockBuilder) -> BlockBuilder:
        match builder.exit:
            case Refuse(refusal) if refusal.span in excused:
                return evolve(builder, barrier=True)
            case Ask(decision=index):
                decision = graph.decisions[index]
                if decision.site.span in of_others:
                    return evolve(builder, barrier=True)
                for option in decision.options if builder.certain is None else ():
                    if decision.site.span in guarded or all(map(_never_fails, option.clauses)):
                        return evolve(builder, certain=(option.block,))
        return builder

    def past_added_chance(builder: BlockBuilder) -> BlockBuilder:
        match builder.exit:
            case AwaitChance(index) if graph.chances[index].site.span in added:
                return BlockBuilder(exit=Jump(graph.chances[index].block))
        return builder

    builders = [*map(as_blamed, graph.builders)]
    _warn_if_risky(context, builders, interruptions, "decision", "ask")
    builders = [*map(past_added_chance, builders)]
    for block, _ in chances:
        builders[block] = evolve(builders[block], barrier=False)
    _warn_if_risky(context, builders, chances, "step", "do it")


def _warn_if_risky(
    context: Context,
    builders: Sequence[BlockBuilder],
    spots: Sequence[tuple[int, Span]],
    what: str,
    mend: str,
) -> None:
    risky = risky_blocks(builders) if spots else set()
    for span in (span for block, span in spots if block in risky):
        message = f"the engine cannot look past this {what}, so the move may get stuck"
        hint = f"{mend} once the move is done, as in `when NAME: turn ends:`"
        context.env.report.warn(span, message, hint)


def warn_of_unseen_breaches(context: Context) -> None:
    """A law may be met where looking ahead has stopped, and the move can no longer be refused."""
    spots = dict((*context.graph.blind_spots, *context.lowering.interruptions))
    for law in context.env.rules_of(Law):
        builders = [_towards(context, law, block) for block in range(len(context.graph.builders))]
        if late := {spots[block]: None for block in sorted(risky_blocks(builders) & spots.keys())}:
            name = law.name.text
            message = f"`{name}` can be broken when it is too late to refuse the move"
            hint = "that stops the game with a fault: narrow the law, or guard the "
            hint += "step that breaks it with an `if`"
            related = (Problem(span, "the engine cannot look past this") for span in late)
            context.env.report.warn(law.name.span, message, hint, *islice(related, _MOST_SHOWN))


def _towards(context: Context, law: Law, block: int) -> BlockBuilder:
    """A block of the graph in which the law is the only dead end, and chance is no barrier."""
    graph, builder = context.graph, context.graph.builders[block]
    match builder.exit:
        case Refuse(refusal):
            return evolve(builder, barrier=refusal.span != law.span)
        case Ask(decision=index):
            every = tuple(option.block for option in graph.decisions[index].options)
            certain = every if builder.certain is None else builder.certain
            return evolve(builder, barrier=block in context.lowering.openings, certain=certain)
        case AwaitChance(index):
            return BlockBuilder(exit=Jump(graph.chances[index].block))
    return evolve(builder, barrier=False)


def _guarded(step: steps.If) -> Iterator[Span]:
    """The choices under an `if` that tests what they choose from."""
    tested = mentions(step.condition) - {"me"}
    for node in walk((step.then, step.otherwise)):
        match node:
            case steps.ChooseValue(parameters=source) | steps.ChooseCards(zone=source):
                if tested & mentions(source):
                    yield node.span


def _never_fails(clause: Clause) -> bool:
    if isinstance(clause, Pick) and clause.each.where == TRUE:
        match clause.each.domain:
            case Range(Const(low), Const(high)):
                return low <= high
            case Listed(lists):
                return all(lists)
    return False

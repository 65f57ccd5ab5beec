"""`do effect of card`: a call that is chosen in play.

Each effect is a routine. A dispatch routine finds it by binary search on the card, and is shared by
all the steps that could run the same cards. An effect is told nothing of its caller but `me` and
`it`, so that it is lowered once and not once for each step that can run it.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from itertools import groupby

from attrs import evolve

from hoyle.analysis.folding import add, binary, slot, total
from hoyle.check.declarations.cards import cards_named, most_specific
from hoyle.check.environment import Scope
from hoyle.check.expressions import lower
from hoyle.check.expressions.conversions import as_one_of
from hoyle.check.flow import calls
from hoyle.check.flow.context import Context, read
from hoyle.check.values import Scalar, Value, members_of, thing, things
from hoyle.core.expressions import Bounded, Op, Site
from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax.rules import Effect, Nesting
from hoyle.syntax.steps import DoEffect


def find_effects(context: Context) -> None:
    """Note each card's effect, and how deep effects may nest."""
    env, lowering = context.env, context.lowering
    lowering.effects = most_specific(env, env.rules_of(Effect))
    stated = env.rules_of(Nesting)
    for extra in stated[1:]:
        first = Problem(stated[0].span, "it is first said here")
        env.report.add(Problem(extra.span, "this is said twice", "keep one", (first,)))
    for rule in stated[:1]:
        lowering.nesting = rule.span
        with env.report.noting():
            depth = lower.fixed_number(Scope(env), rule.depth, "the depth of effects", 1)
            lowering.calls.effect_depth = depth


def do_effect(context: Context, step: DoEffect) -> None:
    env, effects, span = context.env, context.lowering.effects, step.span
    card = as_one_of(env, lower.value(context.scope, step.card), "card", step.card.span)
    if effects.keys().isdisjoint(members_of(card)):
        # A game without effects may well leave a place for those of its variants.
        if effects and (span.source != env.ruleset.span.source or not env.ruleset.amended):
            hint = "give a card an `effect:` in its block"
            env.report.warn(step.card.span, "no card that this can be has an effect", hint)
        return

    def dispatch(inner: Context, arguments: Mapping[str, Value]) -> None:
        played = arguments["it"]
        assert isinstance(played, Scalar)
        groups = groupby(sorted(members_of(played)), lambda each: id(effects.get(each)))
        _search(inner, played, [next(cards) for _, cards in groups], span)

    code = card.code if card.constant is not None else slot(context.variable(span, card.code))
    arguments = {"it": Scalar(code, card.type)}
    inner = _for_any_caller(context, span)
    _counting_depth(context, partial(calls.call, inner, "effects", span, arguments, dispatch))


def _for_any_caller(context: Context, span: Span) -> Context:
    """The context without what would make each caller's effects a routine of their own."""
    me, seats = context.scope.me, things(context.env.seats)
    if me and context.scheduler is None:
        proxy = context.proxy and read(context.variable(span, context.proxy.code), seats)
        context = evolve(context.as_seat(read(context.variable(span, me.code), seats)), proxy=proxy)
    return evolve(context, scope=context.scope.entering_trigger("effects", span), ends_turn=False)


def _search(context: Context, card: Scalar, firsts: Sequence[int], span: Span) -> None:
    """Binary search among runs of cards that share an effect, or lack one, by the first of each."""
    if len(firsts) == 1:
        if effect := context.lowering.effects.get(firsts[0]):
            _run(context, effect, card, span)
        return
    middle = len(firsts) // 2
    halves = (partial(_search, context, card, h, span) for h in (firsts[:middle], firsts[middle:]))
    context.graph.branch(binary(Op.LT, card.code, firsts[middle]), *halves)


def _run(context: Context, effect: Effect, card: Scalar, span: Span) -> None:
    cards = cards_named(context.env, [effect.name])
    it = thing(cards[0]) if len(cards) == 1 else Scalar(card.code, things(cards))

    def body(inner: Context, arguments: Mapping[str, Value]) -> None:
        inner.routine.is_effect = True
        inner = inner.naming_all(arguments)
        inner.fired(effect.name.span)
        inner.run(effect.body)

    name = f"effect of {effect.name.text}"
    inner = evolve(context, rule=effect.name.text)
    calls.call(inner, name, effect.name.span, {"it": it}, body)


def _counting_depth(context: Context, call: Callable[[], object]) -> None:
    """Make a call between counting it up and down, if the rules say how deep effects nest."""
    lowering, graph = context.lowering, context.graph
    if lowering.nesting is None:
        call()
        return
    depth = lowering.calls.effect_depth
    counts = [
        lowering.calls.effects_running(lane, lowering.nesting)
        for lane in dict.fromkeys((None, context.lane))
    ]
    own = counts[-1]
    site = Site(lowering.nesting, f"effects nest more than {depth} deep here")
    context.variable(site.span, Bounded(total(map(slot, counts)), 0, depth - 1, site))
    graph.store(own, add(slot(own), 1))
    call()
    graph.store(own, add(slot(own), -1))


def check_unused(context: Context, effect: Effect) -> None:
    """Check an effect that nothing runs, as if something did."""
    span = effect.name.span
    card = read(context.variable(span), things(cards_named(context.env, [effect.name])))
    _run(_for_any_caller(context, span), effect, card, span)


def refuse_unbounded_nesting(context: Context) -> None:
    """An effect that can lead to itself needs a stated depth, unless a trigger stands between."""
    if context.lowering.nesting is not None:
        return
    for routine in context.lowering.calls.routines.values():
        if routine.is_effect and routine in routine.callers(lambda caller: not caller.is_trigger):
            hint = "say how far that may go, in a line such as `effects nest 12 deep`"
            context.env.report.add(Problem(routine.span, "this card's effect can run itself", hint))
            return

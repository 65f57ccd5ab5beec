"""Warnings about a whole ruleset, and checks of the rules that the flow never reaches."""

from typing import cast

from attrs import evolve

from hoyle.check.environment import Environment, Scope, trail_name
from hoyle.check.expressions import lower
from hoyle.check.expressions.geometry import adjacency, distances_from
from hoyle.check.flow import actions, effects, triggers
from hoyle.check.flow.context import Context, read
from hoyle.check.report import AlreadyReported, listed
from hoyle.check.values import ErrorValue, things
from hoyle.errors import did_you_mean
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.walk import children, mentions, nodes

READ_BY_THE_ENGINE = ("score", "team", "estimate")
_WithSteps = rules.Action | rules.Procedure | rules.Trigger | rules.Effect | rules.Reaction


def check_unused_rules(context: Context) -> None:
    """Check the rules with steps that nothing uses, in unreachable blocks."""
    env, used, graph = context.env, context.lowering.used, context.graph
    context = _in_any_move(context)
    seat = context.scope.me
    assert seat
    idle = [
        rule
        for rule in env.ruleset.rules
        if isinstance(rule, _WithSteps | rules.Law) and rule.name.span not in used
    ]
    context.lowering.idle.update(rule.name.span for rule in idle)
    for rule in idle:
        graph.current, span = graph.block(), rule.name.span
        with env.report.noting():
            match rule:
                case rules.Action():
                    hint = "add it to a `choose`, or in a variant write `offer NEW with OLD`"
                    _warn_unused(env, span, f"the action `{rule.name.text}` is never offered", hint)
                    actions.offer(context, seat, rule, False, span)
                case rules.Trigger():
                    _warn_unused(
                        env,
                        span,
                        f"nothing can set off `{rule.name.text}`",
                        "no step moves such a thing there",
                    )
                    triggers.check_unused(context, rule)
                case rules.Law():
                    hint = "no step moves such a thing there"
                    hint = hint if rule.cause else "a law refuses only actions"
                    _warn_unused(env, span, f"no action can break `{rule.name.text}`", hint)
                    triggers.check_unused(context, rule)
                case rules.Effect():
                    message = f"nothing can run the effect of `{rule.name.text}`"
                    _warn_unused(
                        env, rule.span, message, "add `do effect of ...` where it is played"
                    )
                    effects.check_unused(context, rule)
                case rules.Reaction():
                    message = f"nobody can react with `{rule.name.text}`"
                    _warn_unused(env, span, message, f"`{rule.procedure.text}` is never done")
                case rules.Procedure():
                    _warn_unused(
                        env,
                        span,
                        f"the procedure `{rule.name.text}` is never done",
                        f"add `do {rule.name.text}` somewhere",
                    )
                    if not rule.parameters:
                        _check_procedure(context.inside(trail_name(rule), span, {}), rule)


def _in_any_move(context: Context) -> Context:
    """The place where the most is allowed: within an action of any seat, in its turn."""
    seat = read(context.variable(context.env.ruleset.span), things(context.env.seats))
    return evolve(context.as_seat(seat), in_action=True, in_turn=True)


def warn_of_mistakes_in_unused_rules(context: Context) -> None:
    """Check the definitions and procedures that lowering has not met, once it is finished.

    Nothing is known of their parameters, so whatever depends on one passes in silence.
    """
    env = context.env
    for rule in env.ruleset.rules:
        if not isinstance(rule, rules.Definition | rules.Procedure):
            continue
        name, span = trail_name(rule), rule.name.span
        if name in env.entered or _is_left_by_a_variant(env, span):
            continue
        unknown = {parameter.text: ErrorValue() for parameter in rule.parameters}
        with env.report.as_warnings():
            inner = _in_any_move(context).inside(name, span, unknown)
            if isinstance(rule, rules.Definition):
                _check_parts(inner.scope, rule.value)
            else:
                _check_procedure(inner, rule)


def _check_procedure(context: Context, rule: rules.Procedure) -> None:
    named = evolve(context, rule=tree.plain(rule.name.text))
    named.whole_rule(rule.body, lambda inner: inner.run(rule.body))


def warn_of_unused_refusals(context: Context) -> None:
    given = context.lowering.refusing
    for rule in context.env.nodes:
        if isinstance(rule, rules.Definition) and rule.refusal and rule.span not in given:
            hint = "a `require`, or the `where` of a choice, must need this definition to hold"
            _warn_unused(context.env, rule.refusal.span, "this message is never given", hint)


def _check_parts(scope: Scope, node: tree.Expression) -> None:
    """Check an expression, or if it depends on an unknown value, each of its operands."""
    try:
        lower.value(scope, node)
    except AlreadyReported:
        if isinstance(node, tree.Quantifier | tree.Selection):
            scope = scope.with_name(node.name.text, ErrorValue())
        for part in children(node):
            with scope.env.report.noting():
                _check_parts(scope, cast(tree.Expression, part))


def warn_of_idle_card_rules(context: Context) -> None:
    """A card's `while` needs a way into its zone, and a new table may be a misspelt one."""
    env, lowering = context.env, context.lowering
    first = next(iter(env.rules_of(rules.Zone)), None)
    filled = {env.zones[address].parts.base for address in lowering.filled & env.zones.keys()}
    for rule in env.rules_of(rules.Lasting):
        zone = rule.zone.text
        if first and zone != first.name.text and zone not in filled:
            message = f"no step moves a card to `{zone}`, so this is never in force"
            _warn_unused(env, rule.zone.span, message, "name the zone where the card is played")
        for change in rule.changes:
            name = change.name.text
            if isinstance(change, rules.Definition):
                idle = name not in env.entered
            else:
                target = lowering.actions.get(name) or lowering.procedures.get(name)
                idle = target is not None and target.name.span in lowering.idle
            if idle:
                message = f"`{name}` is never used, so this changes nothing"
                _warn_unused(env, change.name.span, message, "change a rule that play reaches")
    tables = env.rules_of(rules.Table)
    declared = [table.name.text for table in tables if not table.is_implied]
    for table in tables:
        if table.is_implied and (hint := did_you_mean(table.name.text, declared)):
            hint += " If not, choose a name that is less like it"
            env.report.warn(table.span, f"this makes a new table, `{table.name.text}`", hint)


def warn_of_steps_out_of_reach(env: Environment) -> None:
    """Only the end of the game ends some loops, so nothing after one is ever done."""
    for rule in env.rules_of(rules.Flow):
        for before in [*steps.unnamed(rule.body)][:-1]:
            match before:
                case steps.TakeTurns(False, _, None, None, body) | steps.Repeat(None, None, body):
                    if not any(isinstance(node, steps.Stop) for node in nodes(body)):
                        message = "this goes on to the end of the game, so no later step is reached"
                        hint = "give it an `until`, or `replace` the steps after it"
                        env.report.warn(before.span, message, hint)


def _warn_unused(env: Environment, span: Span, message: str, hint: str = "") -> None:
    if not _is_left_by_a_variant(env, span):
        env.report.warn(span, message, hint)


def _is_left_by_a_variant(env: Environment, span: Span) -> bool:
    """A variant may well leave a rule of the game unused, which is no mistake."""
    return span.source == env.ruleset.span.source and bool(env.ruleset.amended)


def warn_of_unused_names(env: Environment) -> None:
    uses: set[str] = set(READ_BY_THE_ENGINE)
    for rule in env.ruleset.rules:
        uses |= mentions(rule) - {getattr(getattr(rule, "name", None), "text", "")}
    uses |= {figure.name.text for figure in env.rules_of(rules.Figure)}
    nouns = {rules.Definition: "definition", rules.Setting: "setting", rules.Variable: "variable"}
    for rule in env.ruleset.rules:
        if not isinstance(rule, rules.Definition | rules.Setting | rules.Variable):
            continue
        if rule.name.text not in uses and not isinstance(rule.name.text, tree.Alias):
            message = f"the {nouns[type(rule)]} `{rule.name.text}` is never used"
            _warn_unused(env, rule.name.span, message, "use it, or remove it")


def warn_of_lonely_places(env: Environment) -> None:
    """Where named places are joined by lanes, each should be within reach of the others."""
    onward = adjacency(env.links())
    starts = [env.state[address] for address, _ in env.positions.values() if env.state[address]]
    if not (env.rules_of(rules.Lane) or env.named_links):
        return
    reached = distances_from(starts or list(onward)[:1], onward)
    for table in env.rules_of(rules.Table):
        lonely = [
            row.name
            for row in table.rows
            if env.catalogue.numbers.get(row.name.text) not in reached
        ]
        joined = any(env.catalogue.numbers.get(row.name.text) in onward for row in table.rows)
        if table.role == "places" and lonely and joined:
            names = listed([f"`{name.text}`" for name in lonely], "or")
            way, written = ("link", "link") if env.named_links else ("lane", "`lane`")
            hint = f"add a {written}, or remove the place"
            env.report.warn(lonely[0].span, f"no {way} leads to {names}", hint)

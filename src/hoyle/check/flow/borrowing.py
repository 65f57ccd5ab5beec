"""The actions of a choice, where it says `as in` another choice or gives an argument `with`."""

from collections.abc import Mapping

from attrs import evolve

from hoyle.check.environment import Environment
from hoyle.check.expressions import lower
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.flow.context import Context
from hoyle.check.report import Mistake
from hoyle.check.values import Value
from hoyle.errors import Problem
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Alias, Name
from hoyle.syntax.steps import ChooseAction
from hoyle.syntax.walk import walk


def written_out(context: Context, step: ChooseAction) -> ChooseAction:
    """The choice with the actions of its model, but for those that cannot be offered here."""
    env, known = context.env, context.lowering.actions
    model = _model(env, step.like) if step.like else step

    def parameters(name: Name) -> set[str]:
        return {p.name.text for p in known[name.text].parameters} if name.text in known else set()

    for given in step.given:
        if not any(given.name.text in parameters(n) for n in (*model.actions, *model.fallbacks)):
            message = f"none of these actions has `{given.name.text}` in its first line"
            raise Mistake(given.name.span, message, "name a parameter of the actions")
    if step.like is None:
        return step

    def fits(name: Name) -> bool:
        if any(name.text == own.text for own in step.fallbacks):
            return False
        wanted = {given.name.text for given in step.given}
        return wanted <= parameters(name) and not any(map(_borrows, env.uses.nodes_under(name)))

    actions, fallbacks = (tuple(filter(fits, each)) for each in (model.actions, model.fallbacks))
    if not actions:
        message = f"no action of `{step.like.text}` is left to choose here"
        hint = "one that can itself lead to `as in` is left out: use a new action, or a trigger"
        raise Mistake(step.like.span, message, hint)
    return evolve(step, actions=actions, fallbacks=(*fallbacks, *step.fallbacks))


def _borrows(node: object) -> bool:
    return isinstance(node, ChooseAction) and node.like is not None


def _model(env: Environment, name: Name) -> ChooseAction:
    """The one choice of actions in the step, the procedure or the flow of that name."""
    bodies: dict[str, list[steps.Block]] = {}
    for node in env.nodes:
        if isinstance(node, steps.Named | rules.Procedure | rules.Flow):
            label = "flow" if isinstance(node, rules.Flow) else node.name.text
            bodies.setdefault(label, []).append(node.body)
    choices = {
        label: {n.span: n for n in walk(tuple(found)) if type(n) is ChooseAction and not n.like}
        for label, found in bodies.items()
    }
    found = list(choices.get(name.text, {}).values())
    if not found:
        usable = {label: None for label, each in choices.items() if len(each) == 1}
        hint = unknown_rule(env, "step", name, usable).problem.hint
        if name.text in bodies or name.text in (a.name.text for a in env.rules_of(rules.Action)):
            hint = "write " + " or ".join(f"`as in {label}`" for label in usable) if usable else ""
        raise Mistake(name.span, f"no step called `{name.text}` holds a choice of actions", hint)
    if len(found) > 1:
        message = f"`{name.text}` holds more than one choice of actions"
        places = (Problem(each.span, "here is one") for each in found[:2])
        raise Mistake(name.span, message, "name a `step` that holds just one", *places)
    return found[0]


def with_given(
    context: Context, step: ChooseAction, action: rules.Action
) -> tuple[rules.Action, Mapping[str, Value]]:
    """The action with the step's own sources for its parameters, and the names that those use."""
    names: dict[str, Value] = {}
    parameters = {parameter.name.text: parameter for parameter in action.parameters}
    for serial, given in enumerate(step.given):
        if old := parameters.get(given.name.text):
            source = Name(Alias("given", serial), given.source.span)
            names[source.text] = lower.value(context.scope, given.source)
            parameters[given.name.text] = evolve(old, source=source, span=given.span)
    return (evolve(action, parameters=tuple(parameters.values())) if names else action), names

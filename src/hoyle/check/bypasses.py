"""Warns where a variant adds a condition to one action, and another can do the same without it.

The condition must be about the position, and about the values that the action gives to a procedure
that moves something. One about the card alone only says which cards serve that action.
"""

from collections.abc import Iterator

from hoyle.check.environment import Environment
from hoyle.check.report import listed
from hoyle.errors import Problem
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Name, plain
from hoyle.syntax.uses import stored_in
from hoyle.syntax.walk import mentions, walk, wording


def warn_of_bypassed_conditions(env: Environment) -> None:
    actions, game = env.rules_of(rules.Action), env.ruleset.span.source
    for action in actions:
        for condition in walk(action.body):
            if isinstance(condition, steps.Require) and condition.span.source != game:
                _judge(env, actions, action, condition)


def _judge(
    env: Environment, actions: list[rules.Action], action: rules.Action, condition: steps.Require
) -> None:
    name = condition.name.text
    for call, move in _guarded_calls(env, action, condition):
        bypasses = {
            other.name.text: found
            for other in actions
            if other is not action
            and other.span.source != condition.span.source
            and (found := _unguarded_call(env, other, call, condition))
        }
        if bypasses:
            who = listed([f"`{other}`" for other in bypasses], "and")
            message = f"{who} can also do `{plain(call.name.text)}`, where `{name}` does not apply"
            is_card = stored_in(move.target) in env.uses.zones
            cause = f"CARD enters {stored_in(move.target)}" if is_card else "PIECE lands on PLACE"
            hint = f"to bind every action, write a law: `never {name}: {cause} where ...`; "
            hint += f"to exempt one, give it `require {name}: true`"
            where = Problem(next(iter(bypasses.values())).span, "it is done here too")
            env.report.warn(condition.name.span, message, hint, where)
            return


def _parts(env: Environment) -> set[str]:
    """The names of what makes up the position."""
    variables = {rule.name.text for rule in env.rules_of(rules.Variable)}
    return variables | env.uses.zones | env.uses.pieces


def _guarded_calls(
    env: Environment, action: rules.Action, condition: steps.Require
) -> Iterator[tuple[steps.Do, steps.Move]]:
    """The calls whose arguments the condition tests, last first, each with a move that it makes."""
    local = {parameter.name.text for parameter in action.parameters}
    tested = mentions(condition.condition)
    for step in reversed([node for node in walk(action.body) if isinstance(node, steps.Step)]):
        if name := steps.name_of(step):
            local.add(name.text)
            if isinstance(step, steps.Let) and name.text in tested:
                tested |= mentions(step.value)
    uses = env.uses
    read = tested | mentions(tuple(uses.reached(tested - local)))
    if read.isdisjoint(("at", *_parts(env))):
        return
    for call in reversed([node for node in walk(action.body) if isinstance(node, steps.Do)]):
        if call.span.source != condition.span.source and mentions(call.arguments) & tested & local:
            moves = (node for node in uses.nodes_under(call.name) if isinstance(node, steps.Move))
            if move := next(moves, None):
                yield call, move


def _unguarded_call(
    env: Environment, action: rules.Action, call: steps.Do, condition: steps.Require
) -> steps.Do | None:
    """The action's way to the same procedure, unless it is bound as well.

    It is if it has a condition of that name or test, or the same variant has made it read a part of
    the position that the condition reads.
    """
    found, parts = None, mentions(condition.condition) & _parts(env)
    for node in env.uses.nodes_under(action.body):
        match node:
            case steps.Require(name, test):
                if name.text == condition.name.text or wording(test) == wording(
                    condition.condition
                ):
                    return None
            case Name(text, span) if text in parts and span.source == condition.span.source:
                return None
            case steps.Do(name) if name.text == call.name.text:
                found = found or node
    return found

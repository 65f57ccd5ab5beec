"""`var` as a step: a variable in a routine's frame, which no view shows and no event tells of."""

from hoyle.check.declarations.storage import variable_type
from hoyle.check.expressions import lower
from hoyle.check.expressions.scalars import narrowed
from hoyle.check.flow.context import Context
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, Scalar
from hoyle.core.expressions import Const, Fault, Load
from hoyle.syntax import rules, steps


def declare(context: Context, step: steps.Var) -> Context:
    env, name = context.env, step.name.text
    if any(rule.name.text == name for rule in env.rules_of(rules.Variable)):
        hint = f"to change that one, write `{name} = ...`; otherwise choose another name"
        raise Mistake(step.name.span, f"the game has a variable `{name}` already", hint)
    start = lower.scalar(context.scope, step.start) if step.start else None
    type_, first = variable_type(context.scope, step, start)
    address = context.variable(step.span, first)
    context.lowering.mutable.add(address)
    if start and step.start:
        code = narrowed(env, start, type_, step.start.span, f"`{name}`").code
        if isinstance(code, Fault) and lower.is_literal(context.scope, step.start):
            raise Mistake(step.start.span, code.site.message)
        context.graph.store(address, code)
    return context.naming(name, Scalar(Load(Const(address)), type_, cell=Cell(Const(address), ())))

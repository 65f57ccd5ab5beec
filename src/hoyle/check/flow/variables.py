"""Assigning to a variable, and `var` as a step: one in a routine's frame, which no view shows."""

from hoyle.check.declarations.storage import variable_type
from hoyle.check.expressions import lower
from hoyle.check.expressions.scalars import narrowed
from hoyle.check.flow import audiences
from hoyle.check.flow.context import Context, field_of
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, Scalar, Type
from hoyle.core.expressions import Const, Expression, Fault, Load
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.wording import texts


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


def store(context: Context, cell: Cell, type_: Type, value: Expression, span: Span) -> None:
    """Assign to a variable, and tell those who see it, if it is one of the game's own."""
    context.graph.store(cell.address, value)
    if not cell.options or cell.options[0].bookkeeping:
        return
    audiences.end_showing(context, cell)
    now = Scalar(Load(cell.address), type_)
    fields = [(Field("var", Sort.VARIABLE), cell.address), field_of("value", now)]
    context.announce(
        EventKind.SET, span, texts.SET.sentence(variable=0, value=1), fields, audience=cell.audience
    )

"""Laws. Each is a `require` at every step of an action that can bring about what it forbids."""

from collections.abc import Iterable, Mapping

from attrs import evolve

from hoyle.analysis.folding import both, negation
from hoyle.check.expressions import lower
from hoyle.check.flow.context import Context
from hoyle.check.values import Value
from hoyle.core.expressions import FALSE, TRUE, Expression
from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax.rules import Law
from hoyle.syntax.steps import Block
from hoyle.wording import noun, texts


def applicable(context: Context, law: Law) -> bool:
    """A law that speaks of `me` says nothing of the steps between the turns, such as the set-up."""
    return context.scope.me is not None or "me" not in context.env.uses.names_under(law)


def enforce(
    context: Context, law: Law, happened: Expression, names: Mapping[str, Value], span: Span
) -> None:
    """Make a dead end of a move if the law's cause has `happened`, by the step at `span`."""
    if happened == FALSE:
        return
    name = law.name.text
    context.lowering.used.add(law.name.span)
    context = context.inside(f"law {name}", span, names)
    with context.env.report.noting(context.scope.spans):
        test = lower.condition(context.scope, law.condition) if law.condition else TRUE
        default = texts.BREAKS_RULE.sentence(rule=noun(name, name))
        refusal = context.refusal(name, law.refusal, default, law.span)
        if (broken := both(happened, test)) == FALSE:
            return
        if context.in_action:
            context.demand(negation(broken), refusal)
        else:
            message = f"a step outside any action can break `{name}`, and play then goes on"
            hint = "a law refuses only actions: narrow it with `where`, or make that step an action"
            context.env.report.warn(law.span, message, hint, Problem(span, "this is the step"))


def run_within_laws(context: Context, body: Block, span: Span) -> None:
    """Lower the steps of an action, with the tests of the laws about the position after it.

    Each is tested after the last step that can change its outcome, as that may come before a roll
    or a deal, past which the engine could not look.
    """
    uses = context.env.uses
    due: dict[int, list[Law]] = {}
    for law in _of_the_position(context.env.rules_of(Law)):
        changing = (n for n, step in enumerate(body, 1) if uses.may_change(step, law.condition))
        due.setdefault(max(changing, default=0), []).append(law)
    done = 0
    for end, laws in sorted(due.items()):
        context, done = context.run(body[done:end]), end
        for law in laws:
            enforce(evolve(context, loop_exit=None), law, TRUE, {}, span)
    context.run(body[done:])


def _of_the_position(laws: Iterable[Law]) -> list[Law]:
    return [law for law in laws if law.cause is None]

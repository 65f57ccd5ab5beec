"""Laws. Each is a `require` at every step of an action that can bring about what it forbids."""

from collections.abc import Mapping

from hoyle.analysis.folding import both, negation
from hoyle.check.expressions import lower
from hoyle.check.flow.context import Context
from hoyle.check.values import Value
from hoyle.core.expressions import FALSE, TRUE, Expression
from hoyle.errors import Problem
from hoyle.source import Span
from hoyle.syntax.rules import Law
from hoyle.syntax.steps import Assign, Block, Deal, Move, RollDice, Step
from hoyle.syntax.uses import leaves_rule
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
            _warn_of_unbound(context, law, span)


def note_step(context: Context, step: Step) -> None:
    """Warn of a step of a turn, outside any action, that can break a law about the position."""
    if (
        context.in_turn
        and not context.in_action
        and isinstance(step, Assign | RollDice | Move | Deal)
    ):
        for law in context.env.rules_of(Law):
            if law.cause is None and context.env.uses.may_change(step, law.condition):
                _warn_of_unbound(context, law, step.span)


def _warn_of_unbound(context: Context, law: Law, span: Span) -> None:
    message = f"a step outside any action can break `{law.name.text}`, and play then goes on"
    hint = "a law refuses only actions: narrow it, or make that step part of an action"
    context.env.report.warn(law.span, message, hint, Problem(span, "this is the step"))


def run_within_laws(context: Context, body: Block, span: Span) -> None:
    """Lower the steps of an action, with the tests of the laws about the position after it.

    Each is tested after the last step that can change its outcome, as that may come before a roll
    or a deal, past which the engine could not look.
    """
    uses, last = context.env.uses, len(body) + 1
    due: dict[int, list[Law]] = {}
    for law in (law for law in context.env.rules_of(Law) if law.cause is None):
        changing = (n for n, step in enumerate(body, 1) if uses.may_change(step, law.condition))
        end = max(changing, default=0)
        due.setdefault(last if leaves_rule(body[:end]) else end, []).append(law)

    def write(inner: Context) -> None:
        done = 0
        for end in sorted(due.keys() - {last}):
            inner, done = inner.run(body[done:end]), end
            for law in due[end]:
                enforce(inner, law, TRUE, {}, span)
        inner.run(body[done:])

    context.whole_rule(body, write)
    for law in due.get(last, ()):
        enforce(context, law, TRUE, {}, span)

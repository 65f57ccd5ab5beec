"""Splits a condition into guards, so that a definition which fails can give its own refusal."""

from collections.abc import Iterator

from attrs import evolve

from hoyle.analysis.folding import cond
from hoyle.check.expressions import lower
from hoyle.check.flow.context import Context
from hoyle.core.decisions import Guard
from hoyle.core.expressions import TRUE
from hoyle.core.visibility import Refusal
from hoyle.syntax import expressions as tree
from hoyle.syntax.rules import Definition
from hoyle.syntax.walk import mentions


def guards(context: Context, node: tree.Expression, refusal: Refusal) -> list[Guard]:
    """Guards that all pass just when the condition holds, in the order in which it is tested."""
    whole = Guard(lower.condition(context.scope, node), refusal)
    return list(_parts(context, node, refusal, refusal)) if _speaks(context, node) else [whole]


def _speaks(context: Context, node: tree.Expression) -> bool:
    """Whether it uses a definition that has a refusal."""
    used = context.env.uses.reached(mentions(node)) if context.env.has_own_refusals else ()
    return any(isinstance(rule, Definition) and rule.refusal for rule in used)


def _parts(context: Context, node: tree.Expression, own: Refusal, old: Refusal) -> Iterator[Guard]:
    """`own` is the refusal for the node, and `old` is that for any `original` in it."""
    scope, env = context.scope, context.env
    match node:
        case tree.Binary("and", left, right):
            yield from _parts(context, left, own, old)
            yield from _parts(context, right, own, old)
            return
        case tree.Conditional(condition, then, otherwise) if own != old or _speaks(context, node):
            test = lower.condition(scope, condition)
            for guard in _parts(context, then, own, old):
                yield evolve(guard, test=cond(test, guard.test, TRUE))
            for guard in _parts(context, otherwise, own, old):
                yield evolve(guard, test=cond(test, TRUE, guard.test))
            return
        case tree.Call(tree.Name(name)) | tree.Name(name) if name not in scope.names:
            own = old if isinstance(name, tree.Alias) else own
            rule = env.names.get(name)
            if isinstance(rule, Definition) and name not in env.lasting and _speaks(context, node):
                given = zip(rule.parameters, getattr(node, "arguments", ()), strict=True)
                names = {each.text: lower.value(scope, argument) for each, argument in given}
                inner = context.inside(name, node.span, names)
                new = own
                if rule.refusal:
                    new = inner.refusal(tree.plain(name), rule.refusal, own.sentence, rule.span)
                yield from _parts(inner, rule.value, new, own)
                return
    context.lowering.refusing.add(own.span)
    yield Guard(lower.condition(scope, node), own)

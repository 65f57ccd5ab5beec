"""`move man from a to b`: moves what a variable holds from one place to another."""

from collections.abc import Callable

from attrs import evolve

from hoyle.analysis.folding import equal
from hoyle.check.expressions import access, lower
from hoyle.check.expressions.collections import sequence
from hoyle.check.expressions.conversions import as_all_of, as_one_of, as_scalar
from hoyle.check.flow import triggers
from hoyle.check.flow.context import Context, field_of
from hoyle.check.report import Mistake
from hoyle.check.values import NONE, Family, Scalar, members_of, thing, things
from hoyle.core.expressions import Fault, Site
from hoyle.core.visibility import EVERYBODY, EventKind, Field, Sort
from hoyle.syntax import expressions as tree
from hoyle.syntax import steps
from hoyle.wording import texts


def moved_variable(context: Context, step: steps.Move) -> Family | None:
    """The variable of places that the step names before its `from`, if it names one."""
    if isinstance(step.what, tree.Binary) and step.what.operator == "from":
        named = lower.value(context.scope, step.what.left)
        if isinstance(named, Family) and access.is_of_places(context.env, named):
            return named
    return None


def move_contents(
    context: Context,
    step: steps.Move,
    variable: Family,
    assign: Callable[[Context, steps.Assign], None],
) -> None:
    """Empties one place and fills another, in place of whatever stood there."""
    env, span, what = context.env, step.span, step.what
    assert isinstance(what, tree.Binary)
    if step.every or step.face_down is not None:
        raise Mistake(span, "this moves what stands on one place, so it takes no `every` or `face`")
    start, end = (
        context.kept_scalar(as_one_of(env, lower.value(context.scope, n), "place", n.span), span)
        for n in (what.right, step.target)
    )
    held = as_scalar(env, access.index(env, variable, start, span, what.right.span), span)
    if not held.cell or NONE not in members_of(evolve(held, type=held.cell.holds or held.type)):
        hint = "let it hold seats or pieces, and add `or none`"
        raise Mistake(what.left.span, f"`{variable.name}` cannot leave a place empty", hint)
    piece = context.kept_scalar(held, span)
    nothing = Fault(Site(span, "this moves something from an empty place"))
    context.graph.branch(equal(piece.code, NONE), lambda: context.variable(span, nothing))
    piece = evolve(piece, type=things(members_of(piece) - {NONE}))
    if all(option.audience == EVERYBODY for option in held.cell.options):
        listing = None
        if step.via:
            via = as_all_of(env, lower.value(context.scope, step.via), "place", step.via.span)
            listing = (Field("path", Sort.THING), sequence(env, via))
        fields = [field_of("piece", piece), field_of("from", start), field_of("to", end)]
        sentence = texts.PIECE.sentence(piece=0, place=2)
        context.announce(EventKind.PIECE, span, sentence, fields, listing=listing)
    for place, node, value in ((start, what.right, None), (end, step.target, piece)):
        _put(context, what.left, place, node, value, assign)
    triggers.piece_landed(context, piece, end, span)


def _put(
    context: Context,
    variable: tree.Expression,
    place: Scalar,
    node: tree.Expression,
    value: Scalar | None,
    assign: Callable[[Context, steps.Assign], None],
) -> None:
    at, new = (tree.Name(tree.Alias(name), node.span) for name in ("place", "piece"))
    inner = context.naming_all({at.text: place, new.text: value or thing(NONE)})
    assign(
        inner,
        steps.Assign(
            target=tree.Index(variable, at, node.span), operator="=", value=new, span=node.span
        ),
    )

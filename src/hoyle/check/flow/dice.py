"""`roll die keeping faces`: a roll and an assignment for each variable of a family."""

from math import prod

from attrs import evolve

from hoyle.analysis.folding import add, binary, equal
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import wrong_sort
from hoyle.check.expressions.scalars import compatible
from hoyle.check.flow import choices, variables
from hoyle.check.flow.context import Context
from hoyle.check.flow.loops import go_through
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Family, Scalar, Things, Type, values_of
from hoyle.core.expressions import TRUE, Const, Expression, Load, Op, Range
from hoyle.core.visibility import EVERYBODY
from hoyle.errors import did_you_mean
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Alias, Name


def roll(context: Context, step: steps.RollDice) -> None:
    env, span, name = context.env, step.span, step.name.text
    rule = next((rule for rule in env.rules_of(rules.Variable) if rule.name.text == name), None)
    if rule is None or name in context.scope.names or name in env.per_copy:
        hint = f"write `roll {name}: 1..6`, or declare dice, as in `var {name} per 1..2: 1..6`"
        near = did_you_mean(name, [rule.name.text for rule in env.rules_of(rules.Variable)])
        raise Mistake(step.name.span, f"there is no variable `{name}` to roll", near or hint)
    dice = lower.value(context.scope, step.dice)
    if isinstance(dice, Family):
        size, first = prod(len(axis.members) for axis in dice.axes), dice.base
        spots = tuple(base + offset for base in dice.bases for offset in range(size))
        dice = dice.member(Const(spots[0]), spots)
    else:
        assert isinstance(dice, Scalar) and dice.cell
        size, first = 1, dice.cell.address
    assert isinstance(dice, Scalar) and dice.cell
    cell, type_ = dice.cell, dice.cell.holds or dice.type
    faces = _faces(context, type_, step)
    kept = _kept(context, step.kept, type_) if step.kept else None
    env.dice.update(variable.address for variable in cell.options)
    first = context.kept(first, span)
    last = add(first, size - 1)
    is_hidden = any(variable.audience != EVERYBODY for variable in cell.options)

    def is_spare(address: Expression) -> Expression:
        """Of equal dice the last are kept, since they have yet to be rolled when one is judged."""
        if kept is None:
            return TRUE
        later = Collection(Range(add(address, 1), last), type_, size, item=Load)
        alike = (
            collections.filtered(env, source, lambda face: equal(face.code, Load(address)))
            for source in (kept, later)
        )
        return binary(Op.LE, *(collections.count(env, each, span).code for each in alike))

    def roll_one(inner: Context, address: Scalar) -> None:
        die, source = evolve(cell, address=address.code), Name(Alias("faces"), span)

        def throw() -> None:
            plain = steps.Roll(step.name, source, span, is_hidden)
            result = choices.roll(inner.naming(source.text, faces), plain, die.audience)
            face = result.scope.names[name]
            assert isinstance(face, Scalar)
            variables.store(inner, die, type_, face.code, span)

        inner.graph.branch(is_spare(address.code), throw)

    go_through(context, Collection(Range(first, last), env.numbers, size), span, roll_one)


def _faces(context: Context, type_: Type, step: steps.RollDice) -> Collection:
    faces = values_of(type_)
    if len(faces) > context.env.limits.moves:
        hint = f"say what it can hold, as in `var {step.name.text}: 1..6`"
        raise Mistake(step.dice.span, "this has too many values to be rolled as a die", hint)
    return collections.fixed(sorted(type_.real) if isinstance(type_, Things) else faces, type_)


def _kept(context: Context, node: tree.Expression, type_: Type) -> Collection:
    """The faces as they are now, since they may be read from the dice themselves."""
    env = context.env
    kept = collections.as_things(env, lower.collection(context.scope, node), type_)
    if kept.fixed != () and not compatible(env, kept.type, type_):
        raise wrong_sort(env, kept, "a collection of the dice's faces", node.span)
    return context.kept_collection(evolve(kept, sorted=bool(kept.where or kept.item)), node.span)

"""Lowers the sentences that views show, and the figures that `shown` declares."""

from collections.abc import Iterator
from contextlib import AbstractContextManager

from attrs import evolve

from hoyle.analysis.folding import cond
from hoyle.check.declarations import families
from hoyle.check.declarations.names import bits_where, team_of
from hoyle.check.environment import Environment, Scope, declared_twice
from hoyle.check.expressions import access, collections, lower
from hoyle.check.expressions.conversions import as_all_of, as_scalar
from hoyle.check.piles import UNSEEN, may_be_unknown
from hoyle.check.report import Mistake
from hoyle.check.values import Axis, Scalar, Things, Value, sort_of, thing, things
from hoyle.core.captions import Caption, Figure
from hoyle.core.expressions import FALSE, Const, Expression
from hoyle.core.things import ThingSort
from hoyle.core.visibility import Sort
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.expressions import Message
from hoyle.wording import noun, texts


def caption(scope: Scope, message: Message | None) -> Caption | None:
    """A message as a caption, or `None` if there is none or it has a mistake."""
    if message:
        with _excusing(scope, message.span):
            return _caption(scope, message)
    return None


def _caption(scope: Scope, message: Message) -> Caption:
    sentence, values = lower.message(scope, message)
    if any(may_be_unknown(value.code, (UNSEEN,)) for value in values):
        raise Mistake(message.span, "this would tell the chooser a card that it cannot see")
    return Caption(sentence, tuple((sort_of(v.type), v.code) for v in values))


def _excusing(scope: Scope, span: Span) -> AbstractContextManager[None]:
    """A variant that takes away what the game's own words quote has lost only those words."""
    ruleset, report = scope.env.ruleset, scope.env.report
    excused = ruleset.amended and span.source == ruleset.span.source
    return report.as_warnings() if excused else report.noting(scope.spans)


def figures(env: Environment) -> tuple[Figure, ...]:
    found: list[Figure] = []
    first: dict[str, rules.Figure] = {}
    for rule in env.rules_of(rules.Figure):
        if first.setdefault(rule.name.text, rule) is not rule:
            env.report.add(declared_twice(rule.name, first[rule.name.text].name))
            continue
        with _excusing(Scope(env), rule.span):
            found += [*_figures(env, rule)]
    return tuple(found)


def _figures(env: Environment, rule: rules.Figure) -> Iterator[Figure]:
    axes: tuple[Axis, ...] = (Axis(env.seats, things(env.seats)),) if rule.subject else ()
    about = ThingSort.SEAT if rule.subject else None
    if rule.things:
        axes = (Axis(*lower.fixed_collection(Scope(env), rule.things, "what a figure is for")),)
        about = _sort_of(env, axes[0], rule.things.span)
    for member in families.members(env, rule.name.text, axes):
        scope, subject = Scope(env), next(iter(member.keys), None)
        if rule.subject and subject:
            scope = scope.with_name(rule.subject.text, subject)
        value = as_scalar(env, _value(scope, rule, subject), rule.name.span)
        label = _caption(scope, rule.label) if rule.label else _plain_label(rule, value)
        if (sort := sort_of(value.type)) is not Sort.NUMBER:
            # With no value there is no label, so the label may rely on there being one.
            guarded = ((each, cond(value.code, code, FALSE)) for each, code in label.values)
            label = evolve(label, values=tuple(guarded))
        number = subject.constant or 0 if subject else 0
        audience = _audience(scope, rule, member)
        yield Figure(member.name, rule.name.text, number, about, audience, sort, value.code, label)


def _sort_of(env: Environment, axis: Axis, span: Span) -> ThingSort:
    """Things that are seats as well as places count as places."""
    members = set(axis.members) if isinstance(axis.type, Things) else {0}
    for sort in (ThingSort.PIECE, ThingSort.PLACE):
        if members <= env.catalogue.kinds.get(sort, set()):
            return sort
    if members <= set(env.seats):
        return ThingSort.SEAT
    hint = "for the seats, write only a new name in the brackets"
    raise Mistake(span, "a figure is shown for seats, for pieces or for places", hint)


def _value(scope: Scope, rule: rules.Figure, subject: Scalar | None) -> Value:
    env, name = scope.env, rule.name
    declared = env.names.get(name.text)
    if isinstance(declared, rules.Definition):
        if len(declared.parameters) > 1:
            hint = "define another that takes only the seat, piece or place, and show that"
            raise Mistake(name.span, f"`{name.text}` takes too many arguments to be shown", hint)
        return lower.apply(scope, declared, [subject] if subject else [], name.span)
    columns = (column for cells in env.catalogue.columns for column in cells)
    if subject and (declared or name.text in columns):
        return access.column(env, subject, name, name.span)
    return lower.value(scope, name)


def _plain_label(rule: rules.Figure, value: Scalar) -> Caption:
    name, sort = noun(rule.name.text), sort_of(value.type)
    if sort is Sort.FLAG:
        return Caption(texts.MARK.sentence(name=name), ())
    return Caption(texts.FIGURE.sentence(name=name, value=0), ((sort, value.code),))


def _audience(scope: Scope, rule: rules.Figure, member: families.Member) -> Expression:
    env, sight = scope.env, rule.seen_by or "everybody"
    if isinstance(sight, rules.Viewers):
        scope = scope.with_name("owner", thing(member.owner)) if member.owner else scope
        seats = as_all_of(env, lower.value(scope, sight.seats), "seat", sight.span)
        return bits_where(env, lambda seat: collections.contains(env, seats, seat))
    if member.owner is None and sight not in ("everybody", "nobody"):
        hint = f"for a figure of each seat, write `shown {rule.name.text}(player)`"
        raise Mistake(rule.name.span, f"`{member.name}` belongs to no seat", hint)
    if sight == "team" and member.owner:
        return team_of(env, thing(member.owner))
    return Const(families.audience(env, sight, member, rule.span))

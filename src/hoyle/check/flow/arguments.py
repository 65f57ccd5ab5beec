"""The parameters of a move: the picks that list them, and their values once they are chosen.

A card is picked by its name. One that the chooser may not see is picked by its position instead,
and one that may differ from an equal card is picked by both.
"""

from collections.abc import Sequence

from attrs import evolve, frozen

from hoyle.analysis.folding import binary, both, cond, equal, negation, nonzero, slot
from hoyle.analysis.walk import nodes
from hoyle.check.declarations.names import seat_bit
from hoyle.check.expressions import collections
from hoyle.check.flow.context import Context, read
from hoyle.check.piles import UNSEEN, Pile, in_order, is_whole_zone, may_be_unknown, pile_of
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Numbers, Scalar, Zone, sort_of, values_of
from hoyle.core import visibility
from hoyle.core.decisions import Clause, Guard, Pick
from hoyle.core.expressions import TRUE, Const, Expression, Fault, Op, Range, Site, Temp
from hoyle.core.texts import Sentence
from hoyle.core.things import NameParts
from hoyle.core.visibility import EVERYBODY, Refusal
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.expressions import Name
from hoyle.wording import texts


@frozen
class Argument:
    """One parameter of a move: its picks, and its value in the clauses."""

    candidate: Scalar
    pick: Pick | None
    """Of the value itself, unless only its position is picked."""
    position: Pick | None = None
    in_the_open: bool = False
    """Whether everybody sees the card, though not all of its zone."""


Chosen = tuple[str, Argument, Scalar]
"""A parameter's name and picks, and its value as the option's block begins."""


def add_argument(
    context: Context, clauses: list[Clause], name: Name, source: Collection, span: Span
) -> Argument:
    """A parameter, whose picks are added to the clauses."""
    env, pile = context.env, pile_of(context.env, source.origin)
    if pile is None:
        return add_named(context, clauses, name, source, span)
    source = in_order(env, source, deciding=is_whole_zone(env, source))
    is_top = source.domain == Range(binary(Op.MAX, pile.size, 1), pile.size)
    sees_zone = _sees(context, pile.zone, is_top)
    if not isinstance(source.item, Pile) or not (sees_zone or pile.order.ordered):
        return add_named(context, clauses, name, source, span)
    if not sees_zone or (pile.order.face_down is not None and not source.face_up):
        return _by_position(context, clauses, name, source, source.item, span)
    pick = _pick(context, clauses, name.text, source, _NOT_HELD, span)
    position = None
    at: Expression | None = None
    if pile.order.labels is not None and source.most > 1:
        copies = _telling_apart(context, _copies(context, source, Temp(pick.temp)), pile)
        sentence = texts.NOT_THERE.sentence(position=0)
        position = _pick(context, clauses, f"{name.text}_position", copies, sentence, span, pile)
        at = Temp(position.temp)
    origin = _origin(context, source, Temp(pick.temp), at)
    in_the_open = pile.is_open or (is_top and pile.top_audience == Const(EVERYBODY))
    return Argument(Scalar(Temp(pick.temp), source.type, origin), pick, position, in_the_open)


_NOT_HELD = texts.NOT_YOUR_CARD.sentence(card=0)


def add_named(
    context: Context, clauses: list[Clause], name: Name, source: Collection, span: Span
) -> Argument:
    """A parameter that is picked by its name alone."""
    _refuse_naming(context, source, span)
    sentence = _NOT_HELD if source.origin else texts.NOT_NOW.sentence(value=0)
    pick = _pick(context, clauses, name.text, source, sentence, span)
    if not source.origin and (other := _depended_on(context, pick)):
        values = (*pick.refusal.values, (sort_of(other.type), other.code))
        refusal = Refusal(context.rule, texts.NOT_WITH.sentence(value=0, other=1), values, span)
        clauses[-1] = pick = evolve(pick, refusal=refusal)
    return Argument(Scalar(Temp(pick.temp), source.type, source.origin), pick)


def _depended_on(context: Context, pick: Pick) -> Scalar | None:
    """The first of the move's earlier arguments that decides what this one can be."""
    scalars = (value for value in context.scope.names.values() if isinstance(value, Scalar))
    earlier = [value for value in scalars if isinstance(value.code, Temp)]
    read = {node for node in nodes(pick.each) if isinstance(node, Temp)} if earlier else set()
    return next((value for value in earlier if value.code in read), None)


def _pick(
    context: Context,
    clauses: list[Clause],
    name: str,
    source: Collection,
    sentence: Sentence,
    span: Span,
    pile: Pile | None = None,
) -> Pick:
    """A pick of positions has the pile that they count in."""
    env = context.env
    zones = {option.parts.base for option in pile.zone.options} if pile else set()
    temp, sort = env.temp(), sort_of(source.type)
    pick = Pick(
        name,
        temp,
        collections.sequence(env, collections.different(env, source)),
        context.variable(span),
        sort,
        values_of(source.type),
        Refusal(context.rule, sentence, ((sort, Temp(temp)),), span),
        zones.pop() if len(zones) == 1 else None,
    )
    clauses.append(pick)
    return pick


def _choosers(context: Context, zone: Zone, option: visibility.Zone) -> int:
    """The seats that may be the chooser when the zone is this one of its options, as bits."""
    env, me = context.env, context.scope.me
    assert me
    is_own = zone.owner is not None and zone.owner in (me.code, context.chooser)
    seats = [
        index
        for index, seat in enumerate(env.seats)
        if me.constant in (None, seat)
        and not (is_own and NameParts(env.seating[index]) not in option.parts.indexes)
    ]
    return sum(1 << index for index in seats)


def _sees(context: Context, zone: Zone, is_top: bool = False) -> bool:
    """Whether the chooser is sure to see the cards of a zone, or at least its top card."""

    def audience(option: visibility.Zone) -> int:
        return option.audience | (option.order.top_audience if is_top and option.order else 0)

    return not any(_choosers(context, zone, each) & ~audience(each) for each in zone.options)


def _refuse_naming(context: Context, source: Collection, span: Span) -> None:
    """Reports a choice by name among cards that are meant to be hidden from the chooser."""
    if (zone := source.origin) is None or context.scope.me is None:
        return
    pile, name = pile_of(context.env, zone), zone.options[0].parts.base
    hint = f"choose one at a time from `{name}` itself, so that the move gives its position"
    if pile and pile.order.face_down is not None and not source.face_up:
        raise Mistake(span, f"this choice would name cards that lie face down in `{name}`", hint)
    is_own = zone.owner in (context.scope.me.code, context.chooser or TRUE)
    blind = (
        rule.name.text for rule in context.env.rules_of(rules.Zone) if rule.seen_by == "others"
    )
    if is_own and name in blind and zone.options not in context.env.shown:
        raise Mistake(span, f"the chooser cannot see `{name}`, so cannot name a card of it", hint)


def _positions(source: Collection) -> Collection:
    assert isinstance(source.item, Pile)
    every = Numbers(1, source.item.order.capacity)
    return evolve(source, item=None, type=every, origin=None, distinct=True)


def _copies(context: Context, source: Collection, card: Expression) -> Collection:
    """The positions at which the source has a card."""
    return _positions(collections.filtered(context.env, source, lambda c: equal(c.code, card)))


def _telling_apart(context: Context, copies: Collection, pile: Pile) -> Collection:
    """Without an order, only the lowest of copies that everybody sees to be alike is offered."""
    orders = [option.order for option in pile.zone.options if option.order]
    if pile.order.ordered or any(v.audience != EVERYBODY for o in orders for v in o.variables):
        return copies
    env, columns = context.env, [variable.address for variable in pile.order.variables]

    def is_first(position: Scalar) -> Expression:
        def is_alike(other: Scalar) -> Expression:
            same = (equal(pile.read(c, other.code), pile.read(c, position.code)) for c in columns)
            return both(binary(Op.LT, other.code, position.code), *same)

        return negation(collections.exists(env, copies, is_alike))

    return collections.filtered(env, copies, is_first)


def _origin(
    context: Context, source: Collection, card: Expression, position: Expression | None
) -> Zone:
    """Where a card lies that was picked by name from a list."""
    assert source.origin and isinstance(source.item, Pile)
    if position is None and source.item.order.labels is not None:
        position = collections.first(context.env, _copies(context, source, card)).code
    return evolve(source.origin, position=position)


def _by_position(
    context: Context, clauses: list[Clause], name: Name, source: Collection, pile: Pile, span: Span
) -> Argument:
    env, me = context.env, context.scope.me
    assert me and source.origin
    sentence = texts.NO_CARD_AT.sentence(position=0)
    pick = _pick(context, clauses, name.text, _positions(source), sentence, span, pile)
    if pile.entry(Temp(pick.each.temp)) in nodes(pick.each.where):
        hint = "where cards lie face down, begin the test with `NAME.face_up and`"
        raise Mistake(span, UNSEEN, hint * (pile.order.face_down is not None))
    at = Temp(pick.temp)
    seen = nonzero(binary(Op.BIT_AND, pile.audience(at), seat_bit(env, me)))
    if pile.top_audience == Const(0) and not any(
        option.viewers or option.audience & _choosers(context, pile.zone, option)
        for option in pile.zone.options
    ):
        seen = Const(0)
    code = cond(both(seen, negation(pile.face_down(at))), pile(at), Fault(Site(span, UNSEEN)))
    return Argument(Scalar(code, source.type, evolve(source.origin, position=at)), None, pick)


def refuse_peeking(arguments: Sequence[Argument], clauses: Sequence[Clause]) -> None:
    """Reports a condition on a card that the chooser never sees. Others are faults in play."""
    if any(isinstance(argument.candidate.code, Fault) for argument in arguments):
        for clause in clauses:
            if isinstance(clause, Guard) and may_be_unknown(clause, (UNSEEN,)):
                hint = "let the move be made, and then test the card with `if`"
                raise Mistake(clause.refusal.span, UNSEEN, hint)


def chosen(context: Context, argument: Argument, source: Collection, span: Span) -> Scalar:
    """The argument in the option's block. `source` is its source as that block sees it."""
    position = slot(argument.position.slot) if argument.position else None
    zone = source.origin and context.kept_zone(source.origin, span)
    pile = pile_of(context.env, zone)
    if argument.pick is None:
        assert pile and position
        return Scalar(pile(position), argument.candidate.type, evolve(pile.zone, position=position))
    if pile and argument.candidate.origin and argument.candidate.origin.position:
        source = in_order(context.env, source, deciding=True)
        if isinstance(source.item, Pile):
            source = evolve(source, origin=pile.zone)
            origin = _origin(context, source, slot(argument.pick.slot), position)
            return read(argument.pick.slot, argument.candidate.type, origin)
    return read(argument.pick.slot, argument.candidate.type, zone)


def as_written(name: str, argument: Argument, value: Scalar) -> list[tuple[str, Scalar]]:
    """The parts of a move's text that stand for an argument."""
    origin = None if argument.in_the_open or argument.pick is None else value.origin
    parts = [(name, evolve(value, origin=origin))] if argument.pick else []
    if pick := argument.position:
        parts.append((pick.name, read(pick.slot, Numbers(1, len(pick.values)), origin)))
    return parts

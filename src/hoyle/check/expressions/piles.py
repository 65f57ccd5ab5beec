"""The expressions of piles and copies: `top of`, `pile[3]`, `above`, and a copy's own state."""

from attrs import evolve

from hoyle.analysis.folding import add, binary, both, cond, equal, negation, nonzero, within
from hoyle.check.environment import Environment
from hoyle.check.expressions.conversions import as_number, as_one_of, as_zone
from hoyle.check.piles import UNDECIDED, Pile, pile_of
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, Collection, Numbers, Scalar, Value, flag
from hoyle.core.expressions import FALSE, TRUE, Expression, Fault, Load, Op, Range, Site
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax.walk import wording


def ordered(env: Environment, value: Value, span: Span, lacks: str) -> Pile:
    """The list of a zone that must be ordered, as otherwise it `lacks` something."""
    zone = as_zone(env, value, span)
    pile = pile_of(env, zone)
    if zone.picked_from:
        raise Mistake(span, f"this is a choice of cards, so it {lacks}")
    if pile is None or not pile.order.ordered:
        name = zone.options[0].parts.base
        hint = f"add `ordered` to the line `zone {name}`"
        raise Mistake(span, f"`{name}` keeps no order, so it {lacks}", hint)
    return pile


def _to_read(env: Environment, value: Value, span: Span, lacks: str) -> tuple[Pile, Expression]:
    """An ordered zone's list, and its size, which is 0 off the board."""
    is_there, zone = as_zone(env, value, span).readable()
    pile = ordered(env, zone, span, lacks)
    return pile, cond(is_there, pile.size, FALSE)


def end_of(env: Environment, end: str, zone: Value, span: Span) -> Scalar:
    pile, size = _to_read(env, zone, span, f"has no {end}")
    return pile.copy_at(size if end == "top" else binary(Op.MIN, size, 1))


def card_at(env: Environment, zone: Value, key: Value, span: Span, key_span: Span) -> Scalar:
    pile, size = _to_read(env, zone, span, "has no positions")
    bindings, wanted = env.named(as_number(env, key, key_span))
    if wanted.constant is not None and wanted.constant < 1:
        hint = "they count from 1, at the bottom; the other end is `top of ...`"
        raise Mistake(key_span, f"a pile has no position {wanted.constant}", hint)
    inside = both(binary(Op.LE, 1, wanted.code), binary(Op.LE, wanted.code, size))
    return pile.copy_at(within(bindings, cond(inside, wanted.code, FALSE)))


def position_in(env: Environment, card: Scalar, zone: Value, span: Span) -> Scalar:
    pile = ordered(env, zone, span, "has no positions")
    code = _found(pile, card.code)
    if (own := pile_of(env, card.origin)) and own.order.ordered:
        here = equal(own.zone.address, pile.zone.address)
        code = (
            _position(own, card)
            if own.zone == pile.zone
            else cond(here, _position(own, card), code)
        )
    return Scalar(code, Numbers(0, pile.order.capacity))


def _found(pile: Pile, card: Expression) -> Expression:
    if not pile.may_be_undecided:
        return pile.find(card)
    held = both(nonzero(card), nonzero(Load(add(pile.zone.address, card))))
    bindings, found = pile.env.named(Scalar(pile.find(card), pile.env.numbers))
    lost = both(equal(found.code, 0), held)
    return within(bindings, cond(negation(lost), found.code, Fault(Site(pile.span, UNDECIDED))))


def _position(pile: Pile, card: Scalar) -> Expression:
    assert card.origin
    known = card.origin.position or card.origin.label
    return pile.position_of(card) if known else _found(pile, card.code)


def beside(env: Environment, side: str, value: Value, span: Span) -> Collection:
    """The cards `above` or `below` one, from the bottom up."""
    card = _copy(env, value, span)
    assert card.origin
    pile = ordered(env, card.origin, span, f"has nothing {side} a card")
    bindings, at = env.named(Scalar(_position(pile, card), env.numbers))
    if side == "below":
        return pile.between(TRUE, within(bindings, add(at.code, -1)))
    start = cond(nonzero(at.code), at.code, add(pile.size, 1))
    return pile.between(add(within(bindings, start), 1), pile.size)


def run_of(node: tree.Binary, left: Value, right: Value) -> Collection | None:
    """`card + above(card)` or `below(card) + card`, as cards that still know where they lie."""
    for card, others, cards in ((node.left, node.right, right), (node.right, node.left, left)):
        match others, cards:
            case tree.Call(tree.Name("above" | "below" as side), (of,)), Collection(
                Range(low, high), where=None, item=Pile()
            ) if node.operator == "+" and wording(of) == wording(card):
                wider = Range(add(low, -1), high) if side == "above" else Range(low, add(high, 1))
                return evolve(cards, domain=wider)
    return None


def _copy(env: Environment, value: Value, span: Span) -> Scalar:
    card = as_one_of(env, value, "card", span)
    if card.origin is None:
        hint = "use a card that was chosen from a zone or dealt, or `first(CARD from ZONE)`"
        raise Mistake(span, "this names a card, but not which copy of it, or where that lies", hint)
    return card


def face_up(env: Environment, value: Value, span: Span) -> Scalar:
    """False for `none`, and for a card that has left its zone."""
    card = _copy(env, value, span)
    pile = pile_of(env, card.origin)
    if pile is None:
        return flag(nonzero(card.code))
    bindings, at = env.named(Scalar(pile.position_of(card), env.numbers))
    return flag(within(bindings, both(nonzero(at.code), negation(pile.face_down(at.code)))))


def only_face_up(env: Environment, name: str, test: tree.Expression) -> bool:
    """Whether a test begins by saying that the card of this name lies face up."""
    match test:
        case tree.Binary("and", left, _):
            return only_face_up(env, name, left)
        case tree.Field(tree.Name(card), tree.Name("face_up")):
            return card == name and "face_up" not in env.names
    return False


def own_variable(env: Environment, name: str, value: Value, span: Span) -> Scalar:
    """A variable of one copy."""
    card = _copy(env, value, span)
    assert card.origin
    pile = pile_of(env, card.origin)
    variable = next((v for v in pile.order.variables if v.name == name), None) if pile else None
    if pile is None or variable is None:
        zone = card.origin.options[0].parts.base
        hint = f"move it first to a zone where it has, or write `var {name} per copy in {zone}`"
        raise Mistake(span, f"this card is in `{zone}`, where a copy has no `{name}`", hint)
    position = pile.position_of(card)
    address = pile.address(variable.address, position)
    orders = [zone.order for zone in pile.zone.options if zone.order]
    options = tuple(v for order in orders for v in order.variables if v.name == name)
    cell = Cell(address, options, copy=evolve(pile.zone, position=position))
    return Scalar(Load(address), env.per_copy[name][0], cell=cell)

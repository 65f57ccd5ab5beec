"""Warns where a rule would tell a seat what it is not meant to see."""

from hoyle.analysis.walk import nodes
from hoyle.check.flow.context import Context
from hoyle.check.values import Scalar, Zone
from hoyle.core.expressions import Const, Expression, Load
from hoyle.core.visibility import EVERYBODY, NOBODY
from hoyle.source import Span


def conceal(context: Context, address: int) -> None:
    context.lowering.secrets.add(address)


def conceal_value(context: Context, kept: Expression) -> None:
    context.lowering.secrets |= _slots(kept)


def reveal(context: Context, card: Scalar) -> None:
    """A message just before a card is turned face up gives nothing away."""
    _reveal(context, card.code)


def _reveal(context: Context, code: Expression) -> None:
    for address in _slots(code):
        context.lowering.secrets.discard(address)
        for span in context.lowering.told.pop(address, ()):
            context.env.report.withdraw(span)


def holds_secret(context: Context, code: Expression) -> bool:
    return not context.lowering.secrets.isdisjoint(_slots(code))


def pass_back(context: Context, parameter: int, argument: Expression) -> None:
    """What a routine has shown or told of a parameter, it has shown or told of the argument."""
    told = context.lowering.told
    if not holds_secret(context, argument):
        return
    if parameter not in context.lowering.secrets:
        _reveal(context, argument)
    for address in _slots(argument):
        told[address] = list(dict.fromkeys((*told.get(address, ()), *told.get(parameter, ()))))


def _slots(code: Expression) -> set[int]:
    loads = (node.address for node in nodes(code) if isinstance(node, Load))
    return {address.value for address in loads if isinstance(address, Const)}


def is_secret(context: Context, value: Scalar) -> bool:
    for option in value.cell.options if value.cell else ():
        if option.audience != EVERYBODY and option.address not in context.env.revealed:
            return True
    if isinstance(value.code, Load) and _slots(value.code) and value.cell is None:
        return holds_secret(context, value.code)
    from_hidden_zone = value.origin is not None and not value.origin.public
    return from_hidden_zone or holds_secret(context, value.code)


def warn_of_telling(context: Context, value: Scalar, span: Span) -> None:
    if is_secret(context, value):
        hint = "move it face up or `show` it first, or write `say ... to` one seat"
        context.env.report.warn(span, "this message tells everybody something hidden", hint)
        for address in _slots(value.code):
            context.lowering.told.setdefault(address, []).append(span)


def warn_of_peeking(context: Context, zone: Zone | None, span: Span) -> None:
    """A seat's list of moves names every card that it can choose."""
    env, me = context.env, context.scope.me
    if zone is None or zone.public or me is None or zone.options in env.shown:
        return
    if any(option.viewers for option in zone.options):
        return
    unseen = all(option.audience == NOBODY for option in zone.options)
    private = all(option.audience.bit_count() == 1 for option in zone.options)
    if unseen or (private and zone.owner not in (None, me.code, context.chooser)):
        hint = "`deal 1` takes a card unseen; if the look is meant, `show` the cards first"
        env.report.warn(span, "this choice lists cards that the chooser cannot see", hint)

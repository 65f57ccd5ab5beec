"""Warns where a rule would tell a seat what it is not meant to see."""

from hoyle.check.flow.context import Context
from hoyle.check.values import Scalar, Zone
from hoyle.core.expressions import Const, Expression, Load
from hoyle.core.visibility import EVERYBODY, NOBODY
from hoyle.source import Span
from hoyle.syntax.walk import nodes


def conceal(context: Context, address: int) -> None:
    context.writer.secrets.add(address)


def reveal(context: Context, card: Scalar) -> None:
    """A message just before a card is turned face up gives nothing away."""
    for address in _slots(card.code):
        context.writer.secrets.discard(address)
        for span in context.writer.told.pop(address, ()):
            context.env.report.withdraw(span)


def _slots(code: Expression) -> set[int]:
    loads = (node.address for node in nodes(code) if isinstance(node, Load))
    return {address.value for address in loads if isinstance(address, Const)}


def is_secret(context: Context, value: Scalar) -> bool:
    if value.cell and any(option.audience != EVERYBODY for option in value.cell.options):
        return True
    if isinstance(value.code, Load) and _slots(value.code) and value.cell is None:
        return not context.writer.secrets.isdisjoint(_slots(value.code))
    from_hidden_zone = value.origin is not None and not value.origin.public
    return from_hidden_zone or not context.writer.secrets.isdisjoint(_slots(value.code))


def warn_of_telling(context: Context, value: Scalar, span: Span) -> None:
    if is_secret(context, value):
        hint = "move it face up or `show` it first, or write `say ... to` one seat"
        context.env.report.warn(span, "this message tells everybody something hidden", hint)
        for address in _slots(value.code):
            context.writer.told.setdefault(address, []).append(span)


def warn_of_peeking(context: Context, zone: Zone | None, span: Span) -> None:
    """A seat's list of moves names every card that it can choose."""
    env, me = context.env, context.scope.me
    if zone is None or zone.public or me is None or zone.options in env.shown:
        return
    unseen = all(option.audience == NOBODY for option in zone.options)
    private = all(option.audience.bit_count() == 1 for option in zone.options)
    if unseen or (private and zone.owner not in (None, me.code, context.chooser)):
        hint = "`deal 1` takes a card unseen; if the look is meant, `show` the cards first"
        env.report.warn(span, "this choice lists cards that the chooser cannot see", hint)

"""The step that moves a piece."""

from functools import partial

from hoyle.analysis.folding import add, binary, both, either, equal, nonzero
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.access import position
from hoyle.check.expressions.conversions import as_all_of, as_scalar, wrong_sort
from hoyle.check.expressions.scalars import fits, narrowed
from hoyle.check.flow import triggers
from hoyle.check.flow.context import Context, field_of
from hoyle.check.values import NONE, Scalar, Value, Zone, members_of, things
from hoyle.core.expressions import TRUE, Load, Op
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.source import Span
from hoyle.syntax.steps import Move


def move_piece(context: Context, step: Move, piece: Scalar, target: Value) -> None:
    env, span = context.env, step.span
    piece, place = settle(
        context, piece, _place(context, target, step.target.span), step.target.span
    )
    fields = [field_of("piece", piece), field_of("from", position(env, piece, span))]
    listing = None
    if step.via:
        via = as_all_of(env, lower.value(context.scope, step.via), "place", step.via.span)
        listing = (Field("path", Sort.THING), collections.sequence(env, via))
    sentence = (0, " goes to ", 2, ".")
    context.announce(
        EventKind.PIECE, span, sentence, [*fields, field_of("to", place)], listing=listing
    )
    put(context, piece, place, span)
    triggers.piece_landed(context, piece, place, span)


def _place(context: Context, target: Value, span: Span) -> Scalar:
    if isinstance(target, Zone):
        hint = "zones hold cards, and pieces stand on the board"
        raise wrong_sort(context.env, target, "a place", span, hint)
    return as_scalar(context.env, target, span)


def settle(context: Context, piece: Scalar, place: Scalar, span: Span) -> tuple[Scalar, Scalar]:
    """The piece and a place where it may stand, as they are now."""
    env = context.env
    piece = narrowed(env, piece, things(env.positions), span, "`move`")
    piece = context.kept_scalar(piece, span)
    place = narrowed(env, place, position(env, piece, span).type, span, "this piece")
    return piece, context.kept_scalar(place, span)


def put(context: Context, piece: Scalar, place: Scalar, span: Span) -> None:
    env, stands = context.env, position(context.env, piece, span)
    assert stands.cell
    tables = [(p, table) for p, table in env.occupants.items() if members_of(piece).intersection(p)]
    before = context.kept_scalar(stands, span) if tables else stands
    context.graph.store(stands.cell.address, place.code)
    for pieces, address in tables:
        belongs = fits(env, piece, things(pieces)).code
        update = partial(_update_occupants, context, pieces, address, piece, before, place, span)
        context.graph.branch(belongs, update)


def _update_occupants(
    context: Context,
    pieces: tuple[int, ...],
    address: int,
    piece: Scalar,
    before: Scalar,
    after: Scalar,
    span: Span,
) -> None:
    env, graph = context.env, context.graph
    left, reached = add(before.code, address), add(after.code, address)
    still_there = collections.filtered(
        env,
        collections.fixed_things(pieces),
        lambda other: equal(position(env, other, span).code, before.code),
    )
    successor = collections.first(env, still_there).code
    graph.branch(equal(Load(left), piece.code), lambda: graph.store(left, successor))
    on_board = nonzero(after.code) if NONE in members_of(after) else TRUE
    is_first = either(equal(Load(reached), NONE), binary(Op.LT, piece.code, Load(reached)))
    graph.branch(both(on_board, is_first), lambda: graph.store(reached, piece.code))

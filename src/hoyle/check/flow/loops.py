"""`for each` and `repeat`."""

from collections.abc import Callable

from attrs import evolve

from hoyle.analysis.folding import (
    add,
    binary,
    either,
    equal,
    negation,
    nonzero,
    slot,
    within,
)
from hoyle.check.expressions import collections, lower
from hoyle.check.flow.context import Context, read
from hoyle.check.piles import in_order, is_whole_zone, origin_of
from hoyle.check.values import Collection, Scalar, things
from hoyle.core.expressions import TRUE, Binary, Expression, Held, Load, Op, Range, Reduce
from hoyle.source import Span
from hoyle.syntax.steps import ForEach, Repeat

Body = Callable[[Context, Scalar], object]


def for_each(context: Context, step: ForEach) -> None:
    def body(inner: Context, member: Scalar) -> None:
        inner = inner.naming(step.name.text, member)
        test = lower.condition(inner.scope, step.condition) if step.condition else TRUE
        inner.graph.branch(test, lambda: inner.run(step.body))

    go_through(context, lower.collection(context.scope, step.source), step.span, body)


def go_through(context: Context, source: Collection, span: Span, body: Body) -> None:
    source = in_order(context.env, source, deciding=is_whole_zone(context.env, source))
    source = context.kept_collection(source, span)
    if isinstance(source.domain, Held):
        _through_cards(context, source, source.domain, span, body)
    else:
        _through_indexes(context, source, span, body)


def _through_indexes(context: Context, source: Collection, span: Span, body: Body) -> None:
    graph, bindings = context.graph, source.bindings
    cursor: Expression
    if isinstance(source.domain, Range):
        # Counting from the first member spares a length, which could be too large a number.
        # The subtraction is left unfolded: by it `Addresses` knows that no round sees this value.
        address = context.variable(span, Binary(Op.SUB, source.domain.low, TRUE))
        cursor = slot(address)
        more = binary(Op.LT, cursor, source.domain.high)
        present, item = source.where or (lambda _: TRUE), source.item or (lambda member: member)
    else:
        address = context.variable(span, -1)
        cursor = slot(address)
        length, present, item = collections.indexed(context.env, source)
        more = binary(Op.LT, cursor, add(length, -1))

    def round_(inner: Context) -> None:
        graph.store(address, add(cursor, 1))

        def visit() -> None:
            member = inner.kept(within(bindings, item(cursor)), span)
            origin = origin_of(source, lambda part: inner.kept(part(cursor), span))
            body(inner, Scalar(member, source.type, origin))

        graph.branch(within(bindings, present(cursor)), visit)

    context.loop(more, span, round_)


def _through_cards(
    context: Context, source: Collection, held: Held, span: Span, body: Body
) -> None:
    """Each card in ascending order, once for each copy that the zone has when it is reached."""
    graph, env = context.graph, context.env
    card, left = context.variable(span, 0), context.variable(span)
    cards = evolve(source, domain=evolve(held, copies=False), item=None, type=things(env.copies))
    later = collections.filtered(env, cards, lambda each: binary(Op.LT, slot(card), each.code))
    copies = Load(add(held.zone, slot(card)))

    def advance() -> None:
        graph.store(card, collections.reduced(env, Reduce.FIRST, later))
        graph.store(left, copies if held.copies else 1)

    def round_(inner: Context) -> None:
        member = read(card, source.type, source.origin)
        if source.item:
            member = Scalar(
                inner.kept(within(source.bindings, source.item(slot(card))), span), source.type
            )
        with graph.writing(step):
            body(inner, member)
        graph.store(left, add(slot(left), -1))
        graph.branch(either(equal(slot(left), 0), equal(copies, 0)), advance)

    # Everybody sees a zone's size, so a round for each of its cards gives nothing away.
    step = graph.step
    with graph.writing(None if is_whole_zone(env, evolve(source, item=None)) else step):
        advance()
        context.loop(nonzero(slot(card)), span, round_)


def repeat(context: Context, step: Repeat) -> None:
    scope, graph = context.scope, context.graph
    test: Expression = TRUE
    left = None
    if step.times:
        left = context.variable(step.span, lower.numeric(scope, step.times).code)
        test = binary(Op.LT, 0, slot(left))
    elif step.until:
        test = negation(lower.condition(scope, step.until))

    def round_(inner: Context) -> None:
        if left is not None:
            graph.store(left, add(slot(left), -1))
        inner.run(step.body)

    context.loop(test, step.span, round_)

"""The steps that change a zone's list: moving a copy, shuffling, and turning a card over.

Each tells enough for a seat to follow the list, and shows every card that comes into sight.
"""

from collections.abc import Mapping

from attrs import evolve, frozen

from hoyle.analysis.folding import add, binary, both, cond, equal, negation, nonzero, slot
from hoyle.check.expressions import collections
from hoyle.check.flow import triggers
from hoyle.check.flow.context import ALL, Context, field_of
from hoyle.check.flow.loops import go_through
from hoyle.check.flow.undecided import counting_up, decide
from hoyle.check.piles import Pile, pile_of
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, Collection, Scalar, Zone, things
from hoyle.core.decisions import Chance
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Load, Op, Range, Reduce, Site
from hoyle.core.statements import AwaitChance, MoveCard, Store, While
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.source import Span
from hoyle.wording import texts

Fields = list[tuple[Field, Expression]]


@frozen
class Destination:
    """Where a step puts cards, and how."""

    zone: Zone
    position: Expression | None = None
    """Where in the list, unless on top."""
    face_down: bool | None = None
    """If the step does not say, a card stays as it lay, so long as the zone allows."""
    label: int | None = None
    """The slot that is given the label of each copy that arrives."""

    @property
    def origin(self) -> Zone:
        """Where the latest card now lies."""
        return self.zone if self.label is None else evolve(self.zone, label=slot(self.label))


def destination(
    context: Context, zone: Zone, span: Span, bottom: bool = False, face_down: bool | None = None
) -> Destination:
    pile = pile_of(context.env, zone)
    if face_down:
        with_facing(pile, zone, span, face_down)
    label = context.variable(span, 0) if pile and pile.order.labels else None
    return Destination(zone, TRUE if bottom else None, face_down, label)


def with_facing(pile: Pile | None, zone: Zone, span: Span, face_down: bool) -> Pile:
    if pile and pile.order.face_down is not None:
        return pile
    first = zone.options[0]
    name = first.parts.base
    if not (first.audience or first.viewers or (first.order and first.order.top_audience)):
        hint = "leave that out, or to let them see one card, `show` it"
        raise Mistake(span, f"nobody sees `{name}`, whichever way up its cards lie", hint)
    if face_down:
        hint = f"write `{name}` in this step, as in `turn card from {name} face down`"
        raise Mistake(span, "a step that lays a card face down must say in which zone", hint)
    raise Mistake(span, f"no step lays a card face down in `{name}`, so none can be turned up")


def transfer(context: Context, card: Scalar, source: Zone, to: Destination, span: Span) -> None:
    """Move one card, which the source holds, when either zone keeps a list."""
    env, graph = context.env, context.graph
    giver, taker = pile_of(env, source), pile_of(env, to.zone)
    fields = [
        (Field("from", Sort.ZONE), source.address),
        (Field("to", Sort.ZONE), to.zone.address),
        field_of("card", card, secret=True),
    ]
    before, after = source.audience, to.zone.audience
    down: Expression = Const(int(bool(to.face_down)))
    carried: dict[str, Expression] = {}
    was_top: Expression = FALSE
    if giver:
        start = context.kept(_located(giver, evolve(card, origin=source)), span)
        if giver.top_audience != FALSE:
            was_top = context.kept(equal(start, giver.size), span)
        before = context.kept(cond(giver.face_down(start), FALSE, giver.audience(start)), span)
        if taker and to.face_down is None and taker.order.face_down is not None:
            down = context.kept(giver.face_down(start), span)
        wanted = {variable.name for variable in taker.order.variables} if taker else ()
        for variable in giver.order.variables:
            if variable.name in wanted:
                carried[variable.name] = context.kept(giver.read(variable.address, start), span)
        remove(context, giver, start, giver.size)
        fields += _position("from_position", giver, start)
    graph.emit(MoveCard(card.code, source.address, to.zone.address))
    if taker:
        end = taker.size if to.position is None else binary(Op.MIN, to.position, taker.size)
        insert(context, taker, to.position and end, taker.size, card.code, down, carried)
        if to.label is not None and taker.order.labels is not None:
            graph.store(to.label, taker.read(taker.order.labels, end))
        after = cond(down, FALSE, taker.audience(end))
        fields += _position("to_position", taker, end)
        if taker.order.face_down is not None:
            fields.append((Field("face_down", Sort.FLAG), down))
    told, veiled = texts.CARD, texts.CARD_UNSEEN
    if to.position:
        told, veiled = texts.CARD_UNDER, texts.CARD_UNDER_UNSEEN
    elif to.face_down:
        told, veiled = texts.CARD_DOWN, texts.CARD_DOWN_UNSEEN
    context.announce(
        EventKind.CARD,
        span,
        told.sentence(card=2, source=0, target=1),
        fields,
        audience=ALL if ALL in (before, after) else binary(Op.BIT_OR, before, after),
        veiled=veiled.sentence(source=0, target=1),
    )
    if giver and was_top != FALSE:
        graph.branch(was_top, lambda: uncover(context, giver, span))
    triggers.card_entered(context, card, to.origin, span)


def _located(pile: Pile, card: Scalar) -> Expression:
    """Where to take a card from. Any equal copy will do if its own is gone, or is undecided."""
    assert card.origin
    ways = [pile.position_of(card)]
    if card.origin.position is None:
        ways += [pile.find(card.code)] if card.origin.label else []
        if pile.may_be_undecided:
            ways.append(pile.topmost(lambda at: equal(pile.entry(at), 0)))
    found = ways.pop()
    for way in reversed(ways):
        found = cond(nonzero(way), way, found)
    return found


def _position(name: str, pile: Pile, position: Expression) -> Fields:
    """A position in a hidden zone without order would let a seat follow an unseen card."""
    return [(Field(name, Sort.NUMBER), position)] if pile.order.ordered or pile.is_open else []


def remove(context: Context, pile: Pile, position: Expression, size: Expression) -> None:
    """Take an entry out of a list of that size, and close the gap."""
    graph = context.graph
    at = slot(cursor := context.variable(pile.span, position))
    shifts = [Store(pile.address(c, at), pile.read(c, add(at, 1))) for c in pile.columns]
    graph.emit(While(binary(Op.LT, at, size), (*shifts, Store(Const(cursor), add(at, 1)))))
    for column in pile.columns:
        graph.store(pile.address(column, size), 0)


def insert(
    context: Context,
    pile: Pile,
    position: Expression | None,
    size: Expression,
    card: Expression,
    face_down: Expression = FALSE,
    carried: Mapping[str, Expression] | None = None,
) -> None:
    """Put an entry into a list, on top if no position is given. The size already counts it."""
    env, graph, order = context.env, context.graph, pile.order
    values = {order.cards: card, **_fresh_state(pile, carried or {})}
    if order.face_down is not None:
        values[order.face_down] = face_down
    if (labels := order.labels) is not None:
        taken = evolve(pile.between(TRUE, add(size, -1)), item=lambda at: pile.read(labels, at))
        highest = collections.reduced(env, Reduce.MAX, taken)
        values[labels] = context.kept(add(highest, 1), pile.span)
    if position is not None:
        at = slot(cursor := context.variable(pile.span, size))
        shifts = [Store(pile.address(c, at), pile.read(c, add(at, -1))) for c in pile.columns]
        graph.emit(While(binary(Op.LT, position, at), (*shifts, Store(Const(cursor), add(at, -1)))))
    for column, value in values.items():
        graph.store(pile.address(column, position or size), value)


def _fresh_state(pile: Pile, carried: Mapping[str, Expression]) -> dict[int, Expression]:
    """For the column of each variable, the value that is carried over, or else its first."""
    return {
        each.address: carried.get(each.name) or Const(pile.env.per_copy[each.name][1])
        for each in pile.order.variables
    }


def clear(context: Context, pile: Pile) -> None:
    """Empty the list of a zone whose cards are all about to leave."""
    _fill(context, pile, context.variable(pile.span), dict.fromkeys(pile.columns, FALSE))


def _fill(context: Context, pile: Pile, cursor: int, values: Mapping[int, Expression]) -> None:
    stores = (Store(pile.address(column, slot(cursor)), value) for column, value in values.items())
    context.graph.emit(*counting_up(cursor, pile.size, *stores))


def shuffle(context: Context, pile: Pile, span: Span) -> None:
    """Forget the order and each copy's variables. Positions stay face up or face down."""
    zones = pile.zone.options
    if not (pile.may_be_undecided or all(zone.audience or zone.viewers for zone in zones)):
        raise Mistake(span, "a step that shuffles must say which zone", f"write `{pile.name}` here")
    cursor = context.variable(span)
    values = {pile.order.cards: FALSE, **_fresh_state(pile, {})}
    if pile.order.labels is not None:
        values[pile.order.labels] = slot(cursor)
    _fill(context, pile, cursor, values)
    announce_shuffle(context, pile, span)
    lay_out(context, pile, span)


def announce_shuffle(context: Context, pile: Pile, span: Span) -> None:
    fields = [(Field("zone", Sort.ZONE), pile.zone.address)]
    context.announce(EventKind.SHUFFLE, span, texts.SHUFFLE.sentence(zone=0), fields)


def lay_out(context: Context, pile: Pile, span: Span) -> None:
    """Decide and show what is in sight of a shuffled zone. Only an unseen one stays undecided."""
    if all(zone.address in context.env.shuffled for zone in pile.zone.options):
        uncover(context, pile, span)
        return
    cursor = context.variable(span, 0)

    def round_(inner: Context) -> None:
        inner.graph.store(cursor, add(slot(cursor), 1))
        decide(inner.graph, pile, slot(cursor))
        _show_if_face_up(inner, pile, slot(cursor), span)

    context.loop(binary(Op.LT, slot(cursor), pile.size), span, round_)


def uncover_first_zone(context: Context) -> None:
    """A first zone whose top is seen begins with that card decided."""
    env = context.env
    for zone in env.zones.values():
        if zone.address in env.shuffled and env.state[zone.address]:
            pile = pile_of(env, Zone(Const(zone.address), (zone,)))
            assert pile
            uncover(context, pile, pile.span)


def uncover(context: Context, pile: Pile, span: Span) -> None:
    """Show a new top card to those who see the top."""
    if pile.top_audience != FALSE:
        if pile.may_be_undecided:
            decide(context.graph, pile, pile.size)
        context.graph.branch(
            nonzero(pile.size), lambda: _show_if_face_up(context, pile, pile.size, span)
        )


def _show_if_face_up(context: Context, pile: Pile, position: Expression, span: Span) -> None:
    card = Scalar(pile.entry(position), things(context.env.copies))
    context.graph.branch(
        negation(pile.face_down(position)),
        lambda: _show(context, pile, card, position, pile.audience(position), span),
    )


def _show(
    context: Context,
    pile: Pile,
    card: Scalar,
    position: Expression,
    audience: Expression,
    span: Span,
) -> None:
    env = context.env
    context.announce(
        EventKind.SHOW,
        span,
        texts.SHOW_AT.sentence(position=1, zone=0, cards=2),
        [(Field("zone", Sort.ZONE), pile.zone.address), (Field("position", Sort.NUMBER), position)],
        listing=(
            Field("cards", Sort.THING, secret=True),
            collections.sequence(env, collections.singleton(env, evolve(card, origin=None))),
        ),
        audience=audience,
        veiled=texts.SHOW_AT_UNSEEN.sentence(position=1, zone=0),
    )


def show(context: Context, cards: Collection, audience: Expression, span: Span) -> None:
    """Show some cards of a list, each with its position."""

    def one(inner: Context, card: Scalar) -> None:
        pile = pile_of(inner.env, card.origin)
        assert pile
        _show(inner, pile, card, _located(pile, card), audience, span)

    go_through(context, cards, span, one)


def turn_over(context: Context, cards: Collection, face_down: bool, span: Span) -> None:
    """Nothing happens to a card that already lies that way up."""
    assert cards.origin
    with_facing(pile_of(context.env, cards.origin), cards.origin, span, face_down)
    told = texts.FACE_DOWN if face_down else texts.FACE_UP
    veiled = texts.FACE_DOWN_UNSEEN if face_down else texts.FACE_UP_UNSEEN

    def one(inner: Context, card: Scalar) -> None:
        pile = pile_of(inner.env, card.origin)
        assert pile and pile.order.face_down
        column = pile.order.face_down
        position = inner.kept(pile.position_of(card), span)

        def flip() -> None:
            inner.graph.store(pile.address(column, position), int(face_down))
            fields = [(Field("zone", Sort.ZONE), pile.zone.address), field_of("card", card, True)]
            fields.append((Field("face_down", Sort.FLAG), Const(int(face_down))))
            inner.announce(
                EventKind.FLIP,
                span,
                told.sentence(card=1, zone=0),
                fields + _position("position", pile, position),
                audience=pile.audience(position),
                veiled=veiled.sentence(zone=0),
            )

        inner.graph.branch(equal(pile.face_down(position), int(not face_down)), flip)

    go_through(context, cards, span, one)


def random_copy(context: Context, pile: Pile, card: Expression, span: Span) -> Zone:
    """Where one of the copies of a card lies, each with equal odds."""
    env, graph = context.env, context.graph
    if pile.order.labels is None:
        return pile.zone
    copies, skipped = Load(add(pile.zone.address, card)), context.variable(span, 1)

    def roll() -> None:
        onward, values = graph.block(), range(1, max(env.copies.values()) + 1)
        site = Site(span, "this deal")
        graph.chances.append(
            Chance("roll", Range(TRUE, copies), Sort.NUMBER, values, skipped, onward, site)
        )
        graph.close(AwaitChance(len(graph.chances) - 1), onward)

    graph.branch(binary(Op.LT, 1, copies), roll)
    at = slot(cursor := context.variable(span, 0))
    passed = binary(Op.SUB, slot(skipped), equal(pile.entry(at), card))
    steps = (Store(Const(cursor), add(at, 1)), Store(Const(skipped), passed))
    graph.emit(While(binary(Op.LT, 0, slot(skipped)), steps))
    return evolve(pile.zone, position=at)


def assign(context: Context, cell: Cell, value: Scalar, span: Span) -> None:
    """Change a variable of one copy."""
    pile = pile_of(context.env, cell.copy)
    assert pile and cell.copy and cell.copy.position
    index = [each.name for each in pile.order.variables].index(cell.options[0].name)
    position = context.kept(cell.copy.position, span)
    address = pile.address(pile.order.variables[index].address, position)
    context.graph.store(address, value.code)
    fields = [
        (Field("var", Sort.VARIABLE), pile.each(lambda order: order.variables[index].address)),
        field_of("value", evolve(value, code=Load(address))),
        (Field("zone", Sort.ZONE), pile.zone.address),
    ]
    told = _position("position", pile, position)
    sentence = texts.SET_IN.sentence(variable=0, value=1, zone=2)
    if told:
        sentence = texts.SET_AT.sentence(variable=0, value=1, zone=2, position=3)
    context.announce(
        EventKind.SET,
        span,
        sentence,
        fields + told,
        audience=pile.each(lambda order: order.variables[index].audience),
    )


def topmost_gone(pile: Pile, length: Expression) -> Expression:
    """In a list of some length, the highest position of a card that its zone has lost, or 0."""

    def has_gone(at: Expression) -> Expression:
        surplus = _surplus(pile, pile.entry(at), length)
        return both(nonzero(pile.entry(at)), binary(Op.LT, 0, surplus))

    return pile.topmost(has_gone, length)


def _surplus(pile: Pile, card: Expression, length: Expression) -> Expression:
    """How much more often a list has a card than its zone does."""
    entries = evolve(pile.between(TRUE, length), item=lambda at: equal(pile.entry(at), card))
    held = Load(add(pile.zone.address, card))
    return binary(Op.SUB, collections.reduced(pile.env, Reduce.SUM, entries), held)


def reconcile(context: Context, pile: Pile, listed: int) -> None:
    """Make a list agree with its zone's counts. The slot `listed` says how long the list is.

    Copies that have gone are dropped, the highest first, and new ones go to the bottom.
    """
    env, graph, length = context.env, context.graph, slot(listed)

    def drop(position: Expression) -> None:
        remove(context, pile, position, length)
        graph.store(listed, add(length, -1))

    def supply(_: int) -> None:
        card: Expression = FALSE
        if not pile.may_be_undecided:
            cards = collections.fixed_things(tuple(env.copies))
            lacking = collections.filtered(
                env, cards, lambda c: binary(Op.LT, _surplus(pile, c.code, length), 0)
            )
            card = context.kept(collections.first(env, lacking).code, pile.span)
        graph.store(listed, add(length, 1))
        insert(context, pile, TRUE, length, card)

    gone = topmost_gone(pile, length)
    undecided = pile.topmost(lambda at: equal(pile.entry(at), 0), length)
    graph.loop(nonzero(gone), pile.span, lambda _: drop(gone))
    graph.loop(binary(Op.LT, pile.size, length), pile.span, lambda _: drop(undecided))
    graph.loop(binary(Op.LT, length, pile.size), pile.span, supply)

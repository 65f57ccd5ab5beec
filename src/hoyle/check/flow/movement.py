"""The steps that move, deal and show cards, and that move pieces."""

from functools import partial

from attrs import evolve

from hoyle.analysis.folding import (
    add,
    binary,
    both,
    cond,
    either,
    equal,
    negation,
    nonzero,
    slot,
    table,
)
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.access import position
from hoyle.check.expressions.conversions import as_all_of, as_one_of, as_scalar, as_zone, wrong_sort
from hoyle.check.expressions.piles import ordered
from hoyle.check.expressions.scalars import fits, narrowed
from hoyle.check.flow import calls, piles, triggers
from hoyle.check.flow.context import ALL, Context, field_of, read
from hoyle.check.flow.loops import go_through
from hoyle.check.flow.piles import Destination
from hoyle.check.flow.undecided import decide
from hoyle.check.piles import Pile, pile_of
from hoyle.check.report import Mistake
from hoyle.check.values import (
    NONE,
    Collection,
    Scalar,
    Value,
    Zone,
    members_of,
    or_nothing,
    sort_of,
    things,
    values_of,
)
from hoyle.core.decisions import Chance
from hoyle.core.expressions import TRUE, Const, Expression, Fault, Held, Load, Op, Site
from hoyle.core.statements import AwaitChance, MoveAll, MoveCard
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.source import Span
from hoyle.syntax import expressions as tree
from hoyle.syntax import steps
from hoyle.syntax.steps import Move
from hoyle.wording import texts


def _ends(source: Zone, target: Zone) -> list[tuple[Field, Expression]]:
    return [(Field("from", Sort.ZONE), source.address), (Field("to", Sort.ZONE), target.address)]


def _keeps_list(*zones: Zone) -> bool:
    return any(option.order for zone in zones for option in zone.options)


def _witnesses(source: Zone, target: Zone) -> Expression:
    """Whoever sees either zone sees the card that passes between them."""
    return (
        ALL
        if source.public or target.public
        else binary(Op.BIT_OR, source.audience, target.audience)
    )


def transfer(context: Context, card: Scalar, source: Zone, to: Destination, span: Span) -> None:
    """Move one card, which the source is known to hold."""
    target = to.zone
    if _keeps_list(source, target):
        piles.transfer(context, card, source, to, span)
        return
    context.graph.emit(MoveCard(card.code, source.address, target.address))
    context.announce(
        EventKind.CARD,
        span,
        texts.CARD.sentence(card=2, source=0, target=1),
        [*_ends(source, target), field_of("card", card, secret=True)],
        audience=_witnesses(source, target),
        veiled=texts.CARD_UNSEEN.sentence(source=0, target=1),
    )
    triggers.card_entered(context, card, target, span)


def _transfer_if_there(context: Context, card: Scalar, to: Destination, span: Span) -> None:
    cards = things(context.env.copies)
    code = narrowed(context.env, card, cards, span, "`move`")
    card = context.kept_scalar(evolve(code, origin=card.origin), span)
    source = card.origin
    assert source
    missing = Fault(Site(span, "this moves a card from a zone that does not hold it"))
    absent = equal(Load(add(source.address, card.code)), 0)
    context.graph.branch(absent, lambda: context.variable(span, missing))
    transfer(context, card, source, to, span)


def move_zone(
    context: Context, source: Zone, to: Destination, span: Span, to_shuffle: bool = False
) -> None:
    """Move all of a zone's cards: one by one if they can set off a trigger, or join a list.

    If they are `to_shuffle`, the caller then writes the target's list afresh.
    """
    target, giver = to.zone, pile_of(context.env, source)

    def one_by_one() -> None:
        _transfer_each(context, collections.cards_in(context.env, source), to, span)

    def at_once() -> None:
        context.graph.branch(nonzero(Load(source.address)), move_all)

    def move_all() -> None:
        announce_cards(context, source, (source, target), _witnesses(source, target), span)
        if giver:
            piles.clear(context, giver)
        context.graph.emit(MoveAll(source.address, target.address))

    has_facing = any(z.order and z.order.face_down for z in source.options + target.options)
    if has_facing or (_keeps_list(target) and not to_shuffle):
        one_by_one()
    elif any(zone.viewers for zone in target.options):
        one_by_one()  # Each card may change who sees the zone, and so who may hear of it.
    elif watchers := triggers.watching(context, target):
        calls.unless_running(context, watchers, one_by_one, at_once)
    else:
        at_once()


def announce_cards(
    context: Context, cards: Zone, ends: tuple[Zone, Zone], audience: Expression, span: Span
) -> None:
    """Tell that all of some cards go from one zone to another."""
    listed = collections.sequence(context.env, collections.cards_in(context.env, cards))
    context.announce(
        EventKind.CARDS,
        span,
        texts.CARDS.sentence(source=0, target=1, cards=3),
        [*_ends(*ends), (Field("count", Sort.NUMBER), Load(cards.address))],
        listing=(Field("cards", Sort.THING, secret=True), listed),
        audience=audience,
        veiled=texts.CARDS_UNSEEN.sentence(source=0, target=1, count=2),
    )


def _transfer_each(context: Context, cards: Collection, to: Destination, span: Span) -> None:
    """Cards that go to the bottom keep their order there too."""
    arrived = context.variable(span, 0) if to.position else None

    def body(inner: Context, card: Scalar) -> None:
        if arrived is not None:
            inner.graph.store(arrived, add(slot(arrived), 1))
        here = to if arrived is None else evolve(to, position=slot(arrived))
        _transfer_if_there(inner, card, here, span)

    go_through(context, cards, span, body)


def target_zone(context: Context, value: Value, span: Span) -> Zone:
    if isinstance(value, Scalar):
        hint = "cards are kept in zones, and only pieces stand on the board"
        raise wrong_sort(context.env, value, "a zone", span, hint)
    zone = as_zone(context.env, value, span)
    if zone.picked_from:
        raise Mistake(span, "this is a choice of cards, not a zone that cards can be moved to")
    return context.kept_zone(zone, span)


def _end_of_zone(context: Context, node: tree.Expression) -> tuple[Zone, bool]:
    """The zone in `ZONE`, `top of ZONE` or `bottom of ZONE`, and whether it is the last."""
    match node:
        case tree.Unary("top" | "bottom" as end, operand):
            zone = lower.value(context.scope, operand)
            ordered(context.env, zone, operand.span, f"has no {end}")
            return target_zone(context, zone, operand.span), end == "bottom"
    return target_zone(context, lower.value(context.scope, node), node.span), False


def _destination(context: Context, step: steps.Move | steps.Deal) -> Destination:
    zone, bottom = _end_of_zone(context, step.target)
    return piles.destination(context, zone, step.span, bottom, step.face_down)


def move_cards(context: Context, step: steps.Move, what: Value) -> Context:
    """Where a zone keeps a list, the name of a card that is moved goes on naming that copy."""
    env, span, target = context.env, step.span, _destination(context, step)
    if step.via:
        raise Mistake(step.via.span, "only a piece can move `via` places", "remove the `via`")
    if isinstance(what, Zone) and what.picked_from is None:
        move_zone(context, context.kept_zone(what, span), target, span)
        return context
    if not step.every and isinstance(step.what, tree.Binary) and step.what.operator == "from":
        what = _one_copy(context, step.what)
    if isinstance(what, Scalar):
        card = as_one_of(env, what, "card", step.what.span)
        origin = _origin(card, step.what.span)
        _transfer_if_there(context, card, target, span)
        name = step.what.text if isinstance(step.what, tree.Name) else ""
        if name in context.scope.names and _keeps_list(origin, target.zone):
            return context.naming(name, evolve(card, origin=target.origin))
    else:
        cards = as_all_of(env, what, "card", step.what.span)
        _origin(cards, step.what.span)
        _transfer_each(context, cards, target, span)
    return context


def turn_over(context: Context, step: steps.Flip) -> None:
    what, span = lower.value(context.scope, step.what), step.what.span
    match step.what:
        case tree.Binary("from", card) if isinstance(lower.value(context.scope, card), Scalar):
            what = _one_copy(context, step.what)
    cards = as_all_of(context.env, what, "card", span)
    piles.turn_over(context, evolve(cards, origin=_origin(cards, span)), step.face_down, step.span)


def shuffle(context: Context, step: steps.Shuffle) -> None:
    env, span = context.env, step.span
    zone = target_zone(context, lower.value(context.scope, step.zone), step.zone.span)
    if step.target:
        target = target_zone(context, lower.value(context.scope, step.target), step.target.span)
        _shuffle_into(context, zone, target, span)
    elif (pile := pile_of(env, zone)) and pile.order.ordered:
        piles.shuffle(context, pile, span)
    else:
        name = zone.options[0].parts.base
        hint = "remove this step: a `deal` from it takes a card at random"
        raise Mistake(step.zone.span, f"`{name}` keeps no order, so needs no shuffle", hint)


def _shuffle_into(context: Context, source: Zone, target: Zone, span: Span) -> None:
    pile = pile_of(context.env, target)
    pile = pile if pile and pile.order.ordered else None
    move_zone(context, source, Destination(target), span, to_shuffle=pile is not None)
    if pile:
        piles.shuffle(context, pile, span)


def _one_copy(context: Context, node: tree.Binary) -> Scalar:
    card = lower.value(context.scope, node.left)
    if not isinstance(card, Scalar):
        hint = "write `move every ...` to move them all, or `choose` one first"
        raise Mistake(node.left.span, "this could be several cards", hint)
    zone = lower.zone(context.scope, node.right)
    zone, own = zone.picked_from or zone, card.origin
    if own and own.address == zone.address:
        zone = evolve(zone, position=own.position, label=own.label)
    elif own and own.label:
        zone = evolve(zone, label=cond(equal(own.address, zone.address), own.label, Const(0)))
    return evolve(card, origin=zone)


def _origin(cards: Scalar | Collection, span: Span) -> Zone:
    if cards.origin is None:
        raise Mistake(span, "say which zone this comes from", "write `... from ZONE` after it")
    return cards.origin


def deal(context: Context, step: steps.Deal) -> Context:
    env, graph, span = context.env, context.graph, step.span
    amount = lower.numeric(context.scope, step.amount)
    source, from_bottom = _end_of_zone(context, step.source)
    to, pile = _destination(context, step), pile_of(env, source)
    if not env.copies:
        raise Mistake(span, "there are no cards to deal", "declare some, as in `cards coin: ...`")
    graph.barrier(span)
    cards, left = things(env.copies), context.variable(span, amount.code)
    dealt = context.variable(span, 0 if step.name else None)
    empty, refill = equal(Load(source.address), 0), _refill(context, source)
    available = negation(empty)
    if refill:
        available = cond(empty, nonzero(Load(refill.address)), Const(1))

    def round_(_: Context) -> None:
        graph.store(left, add(slot(left), -1))
        if refill:
            # It sets off no trigger: one could empty the zone again before the card is dealt.
            quiet = evolve(context, quiet=True)
            with graph.writing(None):
                graph.branch(empty, lambda: _shuffle_into(quiet, refill, source, span))
        found = take_from_end(pile) if pile and pile.order.ordered else take_at_random()
        with graph.writing(None):
            transfer(context, read(dealt, cards), found, to, span)

    def take_from_end(pile: Pile) -> Zone:
        position = TRUE if from_bottom else pile.size
        if pile.may_be_undecided:
            decide(graph, pile, position)
        graph.store(dealt, pile.entry(position))
        return evolve(source, position=position)

    def take_at_random() -> Zone:
        draw_at_random(context, source.address, dealt, span)
        return piles.random_copy(context, pile, slot(dealt), span) if pile else source

    context.loop(both(binary(Op.LT, 0, slot(left)), available), span, round_)
    if step.name is None:
        return context
    return context.naming(step.name.text, read(dealt, or_nothing(cards), to.origin))


def draw_at_random(context: Context, zone: Expression, address: int, span: Span) -> None:
    """Let chance put one of a zone's cards in a slot. The card stays where it is."""
    graph, cards = context.graph, things(context.env.copies)
    onward, held = graph.block(), Held(zone, 1, len(context.env.copies), copies=True)
    site = Site(span, "this deal")
    graph.chances.append(Chance("deal", held, Sort.THING, values_of(cards), address, onward, site))
    graph.close(AwaitChance(len(graph.chances) - 1), onward)


def _refill(context: Context, source: Zone) -> Zone | None:
    """The zone to refill from. A zone without a refill stands for its own, and so is empty."""
    env = context.env
    refills = {zone.address: env.refills.get(zone.address, zone.address) for zone in source.options}
    if refills.keys().isdisjoint(env.refills):
        return None
    return Zone(table(source.address, refills), tuple(env.zones[a] for a in refills.values()))


def show(context: Context, step: steps.Show, audience: Expression) -> None:
    env, what = context.env, lower.value(context.scope, step.what)
    cards = as_all_of(env, what, "card", step.what.span)
    zone = _origin(cards, step.what.span)
    env.shown.add(zone.options)
    if (pile := pile_of(env, zone)) and (pile.order.ordered or pile.is_open):
        piles.show(context, cards, context.kept(audience, step.span), step.span)
        return
    context.announce(
        EventKind.SHOW,
        step.span,
        texts.SHOW.sentence(zone=0, cards=1),
        [(Field("zone", Sort.ZONE), zone.address)],
        listing=(
            Field("cards", sort_of(cards.type), secret=True),
            collections.sequence(env, cards),
        ),
        audience=audience,
        veiled=texts.SHOW_UNSEEN.sentence(zone=0),
    )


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
    sentence = texts.PIECE.sentence(piece=0, place=2)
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

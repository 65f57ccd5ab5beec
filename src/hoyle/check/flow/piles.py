"""A choice of several cards, which the seat makes one card at a time."""

from attrs import evolve, frozen

from hoyle.analysis.folding import add, binary, both, cond, equal, negation, slot, table, within
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.access import column
from hoyle.check.expressions.conversions import as_all_of, as_number, wrong_sort
from hoyle.check.flow import options
from hoyle.check.flow.context import Context
from hoyle.check.flow.work import Clauses
from hoyle.check.report import Mistake
from hoyle.check.values import Collection, Numbers, Scalar, Zone, members_of, thing
from hoyle.core import visibility
from hoyle.core.decisions import Guard, Option
from hoyle.core.expressions import FALSE, TRUE, CanMake, Const, Expression, Held, Load, Op, Range
from hoyle.core.program import AHEAD
from hoyle.core.statements import Jump, MoveAll
from hoyle.core.visibility import Refusal
from hoyle.syntax.expressions import Name
from hoyle.syntax.steps import ChooseCards

_MOST_WORTH = 100_000


@frozen
class Terms:
    """What a choice of cards asks for."""

    cards: Collection
    zone: Zone
    least: Expression
    most: Expression | None
    total: Expression | None
    weights: dict[int, int]
    exact: bool
    """Whether `possible` is all that there is to it, so that no pick can be a dead end."""


def _terms(context: Context, step: ChooseCards) -> Terms:
    env, scope = context.env, context.scope
    cards = as_all_of(env, lower.value(scope, step.zone), "card", step.zone.span)
    if cards.origin is None or not isinstance(cards.domain, Held) or cards.item:
        raise wrong_sort(env, cards, "a zone", step.zone.span)
    zone, plain = cards.origin, cards.where is None and cards.origin.address == cards.domain.zone
    least: Expression = FALSE
    most = None
    kinds = [(lower.value(scope, step.kind), step.kind.span)] if step.kind else []
    if step.amount:
        match amount := lower.value(scope, step.amount):
            case Scalar(code, Numbers()):
                least = most = code
            case Collection(Range(low, high), Numbers(), where=None, item=None):
                least, most = within(amount.bindings, low), within(amount.bindings, high)
            case _ if step.kind:
                as_number(env, amount, step.amount.span)
            case _:
                kinds.append((amount, step.amount.span))
    for kind, span in kinds:
        wanted = as_all_of(env, kind, "card", span)
        cards, plain = collections.among(env, cards, wanted), plain and wanted.fixed is not None
    if step.total is None:
        return Terms(cards, zone, least, most, None, {}, exact=True)
    weights = _weights(context, step, cards)
    cards = collections.among(env, cards, collections.fixed_things(tuple(weights)))
    total = lower.numeric(scope, step.total).code
    exact = plain and most is None and not step.different
    return Terms(cards, zone, least, most, total, weights, exact)


def _weights(context: Context, step: ChooseCards, cards: Collection) -> dict[int, int]:
    """What each card is worth. Those that are worth nothing are left out of the choice."""
    env, name = context.env, step.column
    assert name
    weights: dict[int, int] = {}
    for card in sorted(members_of(cards)):
        worth = as_number(env, column(env, thing(card), name, name.span), name.span).constant
        if worth is None or worth < 0:
            raise Mistake(name.span, "cards can add up only by a column of numbers, none below 0")
        weights |= {card: worth} if worth else {}
    if not 0 < sum(worth * env.copies[card] for card, worth in weights.items()) <= _MOST_WORTH:
        raise Mistake(
            name.span, f"these cards' `{name.text}` must come to between 1 and {_MOST_WORTH:,}"
        )
    return weights


def _can_make(context: Context, terms: Terms, pile: int | None, total: Expression) -> Expression:
    most = sum(worth * context.env.copies[card] for card, worth in terms.weights.items())
    return CanMake(terms.zone.address, pile, tuple(terms.weights.items()), most, total)


def _possible(context: Context, step: ChooseCards, terms: Terms) -> Expression:
    env = context.env
    cards = collections.different(env, terms.cards) if step.different else terms.cards
    enough: Expression = TRUE
    if terms.least != FALSE:
        enough = binary(Op.LE, terms.least, collections.count(env, cards, step.span).code)
    if terms.most is not None and terms.most is not terms.least:
        enough = both(binary(Op.LE, terms.least, terms.most), enough)
    return both(
        enough, TRUE if terms.total is None else _can_make(context, terms, None, terms.total)
    )


def _refusal(context: Context, step: ChooseCards) -> Refusal:
    default = "Your cards cannot add up to that." if step.total else "You lack the cards for that."
    return context.refusal(step.name.text, step.refusal, default, step.span)


def opening_guard(context: Context, step: ChooseCards) -> Guard:
    """For a choice that opens an action: a test that is far cheaper than looking ahead."""
    return Guard(_possible(context, step, _terms(context, step)), _refusal(context, step))


def choose_cards(context: Context, step: ChooseCards) -> Context:
    env, graph, span = context.env, context.graph, step.span
    asked, seat = options.asking(context, step.chooser)
    terms = _kept(context, _terms(context, step), step)
    refusal, possible = _refusal(context, step), _possible(context, step, terms)
    if not step.chooser.optional and context.checked_choice != span:
        context.demand(possible, refusal)
    pile = context.allocate(len(env.copies) + 1, span)
    graph.emit(MoveAll(Const(pile), None))
    size, floor = slot(pile), context.variable(span, 0)
    left = None if terms.total is None else context.variable(span, terms.total)
    head, finished, after = graph.block(), graph.block(), graph.block()
    graph.enter(head)
    full = FALSE if terms.most is None else binary(Op.LE, terms.most, size)
    graph.unless(negation(full if left is None else equal(slot(left), 0)), finished)
    asks = graph.current

    picking = _Picking(evolve(asked, rule=step.name.text), step, terms, pile, floor, left, refusal)
    offered = [
        picking.option(seat, both(possible if step.chooser.optional else TRUE, negation(full)))
    ]
    graph.close(Jump(head))
    if left is None and terms.most is not terms.least:
        too_few = Refusal(step.name.text, ("You must choose more cards first.",), (), span)
        enough = [] if terms.least == FALSE else [Guard(binary(Op.LE, terms.least, size), too_few)]
        offered.append(
            options.plain_option(asked, "done", "Choose no more cards.", seat, enough, span)
        )
        graph.close(Jump(after))
    if step.chooser.optional:
        begun = Refusal(step.name.text, ("You have begun to choose cards.",), (), span)
        untouched = [Guard(equal(size, 0), begun)]
        offered.append(
            options.plain_option(asked, "pass", "Choose nothing.", seat, untouched, span)
        )
        graph.close(Jump(after))
    options.ask(
        asked, asks, seat, offered, refusal, pile=pile, certain=[after] if terms.exact else None
    )

    graph.current = finished
    if left is not None:
        context.demand(binary(Op.LE, terms.least, size) if step.amount else TRUE, refusal)
    graph.close(Jump(after))
    options.resume(context, step.chooser, after)
    unseen = (visibility.Zone(step.name.text, pile, visibility.NOBODY),)
    return context.naming(step.name.text, Zone(Const(pile), unseen, picked_from=terms.zone))


def _kept(context: Context, terms: Terms, step: ChooseCards) -> Terms:
    span = step.span
    cards, least = context.kept_collection(terms.cards, span), context.kept(terms.least, span)
    most = terms.most and (least if terms.most is terms.least else context.kept(terms.most, span))
    total = terms.total and context.kept(terms.total, span)
    return evolve(
        terms, cards=cards, zone=cards.origin or terms.zone, least=least, most=most, total=total
    )


@frozen
class _Picking:
    """The option of adding one card to the pile."""

    context: Context
    step: ChooseCards
    terms: Terms
    pile: int
    floor: int
    """The address of the lowest card that may be picked."""
    left: int | None
    """The address of the worth that is still to be made up."""
    refusal: Refusal

    def option(self, seat: Scalar, allowed: Expression) -> Option:
        context, step, graph = self.context, self.step, self.context.graph
        cards = collections.filtered(context.env, self.terms.cards, self._is_free)
        clauses = Clauses(context.env)
        if allowed != TRUE:
            clauses.add(0, Guard(allowed, self.refusal))
        argument = options.argument(
            context, clauses, Name("card", step.name.span), cards, step.span
        )
        graph.current = block = graph.block()
        card = options.chosen(context, argument, cards, step.span)
        options.announce_move(context, seat, [("card", card)], step.chooser.secret, step.span)
        for count in (Const(self.pile), add(card.code, self.pile)):
            graph.store(count, add(Load(count), 1))
        # Looking ahead needs each set of cards only once, so it takes the later ones in order.
        graph.store(self.floor, cond(binary(Op.LT, 1, slot(AHEAD)), card.code, FALSE))
        if self.left is not None:
            worth = table(card.code, self.terms.weights)
            graph.store(self.left, binary(Op.SUB, slot(self.left), worth))
            context.demand(_can_make(context, self.terms, self.pile, slot(self.left)), self.refusal)
        return Option(step.name.text, "", clauses.metered(step.span, ahead=True), False, block)

    def _is_free(self, card: Scalar) -> Expression:
        held = self.terms.cards.domain
        copies = Load(add(held.zone, card.code)) if isinstance(held, Held) else FALSE
        spare = binary(Op.LT, Load(add(card.code, self.pile)), 1 if self.step.different else copies)
        return both(spare, binary(Op.LE, slot(self.floor), card.code))

"""The steps that ask a seat for values or cards, or that roll, and what all decisions share."""

from collections.abc import Sequence

from attrs import evolve, frozen

from hoyle.analysis.folding import add, binary, both, cond, equal, negation, slot, table, within
from hoyle.check.captions import caption
from hoyle.check.declarations.names import seat_bit
from hoyle.check.environment import Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.access import column
from hoyle.check.expressions.conversions import as_all_of, as_number, as_one_of, as_seat, wrong_sort
from hoyle.check.flow import arguments, conditions, questions
from hoyle.check.flow.context import ALL, Context, field_of, read
from hoyle.check.flow.loops import go_through
from hoyle.check.report import Mistake
from hoyle.check.values import (
    Collection,
    Numbers,
    Scalar,
    Zone,
    members_of,
    or_nothing,
    sort_of,
    thing,
    values_of,
)
from hoyle.core import visibility
from hoyle.core.captions import Question
from hoyle.core.decisions import Chance, Clause, Decision, Guard, Option
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Bounded,
    CanMake,
    Const,
    Expression,
    Fault,
    Held,
    Load,
    Op,
    Range,
    Site,
)
from hoyle.core.program import AHEAD
from hoyle.core.statements import Ask, AwaitChance, Jump, MoveAll
from hoyle.core.texts import NO_TEXT, Text
from hoyle.core.visibility import EventKind, Refusal, Sort
from hoyle.limits import SMALLEST
from hoyle.source import Span
from hoyle.syntax.expressions import Message, Name
from hoyle.syntax.steps import ChooseCards, Chooser, ChooseValue, Roll
from hoyle.syntax.walk import mentions
from hoyle.wording import noun, texts, verb


def asking(context: Context, chooser: Chooser) -> tuple[Context, Scalar]:
    """The context in which the chooser is `me`, and that seat."""
    scope, span = context.scope, chooser.span
    if chooser.seat is None and scope.me is None:
        hint = "write `SEAT chooses ...`, or put this inside `take turns` or `everyone at once`"
        raise scope.nobodys_turn(
            span, "it is nobody's turn here, so there is nobody to choose", hint
        )
    if chooser.seat is None and context.proxy:
        return evolve(context.as_chooser, chooser=context.proxy.code), context.proxy
    named = chooser.seat or Name("me", span)
    written = as_one_of(context.env, lower.value(scope, named), "seat", named.span)
    seat = context.kept_scalar(as_seat(context.env, written, named.span), span)
    if context.scheduler is not None and scope.me and seat.code != scope.me.code:
        hint = "move this choice out of the block"
        raise Mistake(span, "within `everyone at once`, each seat can only choose for itself", hint)
    return evolve(context.as_seat(seat), chooser=written.code), seat


def refuse_too_many(context: Context, picks: int, span: Span) -> None:
    """Picks run as nested loops, so they count as nesting."""
    if picks > (most := context.env.limits.nesting):
        raise Mistake(
            span,
            f"this has more than {most} parameters, the limit",
            context.env.limits.advice("nesting"),
        )


def announce_move(
    context: Context, seat: Scalar, values: Sequence[tuple[str, Scalar]], secret: bool, span: Span
) -> None:
    """Those who may not see an argument learn only that the action was taken."""
    audience: Expression = seat_bit(context.env, seat) if secret else ALL
    fields = [field_of("seat", seat)]
    unveiled: list[int | None] = []
    for index, (name, value) in enumerate(values, 1):
        hidden_in = value.origin if value.origin and not value.origin.public else None
        if hidden_in:
            seen_by = binary(Op.BIT_OR, hidden_in.audience, seat_bit(context.env, seat))
            audience = seen_by if audience == ALL else binary(Op.BIT_AND, audience, seen_by)
        hidden = secret or hidden_in is not None
        fields.append(field_of(name, value, hidden))
        unveiled.append(None if hidden else index)
    sentence, veiled = (
        texts.MOVE.sentence(seat=0, action=verb(context.rule, context.rule), arguments=tuple(row))
        for row in (range(1, len(fields)), unveiled)
    )
    context.announce(EventKind.MOVE, span, sentence, fields, audience=audience, veiled=veiled)
    context.graph.emit(*context.lowering.history.moving_on())


def make_move(
    context: Context, seat: Scalar, given: Sequence[arguments.Chosen], secret: bool, span: Span
) -> list[tuple[str, Scalar]]:
    """Announce a move, and give its arguments for the steps that follow."""
    written = [part for each in given for part in arguments.as_written(*each)]
    announce_move(context, seat, written, secret, span)
    return [(name, context.kept_scalar(value, span)) for name, _, value in given]


def plain_option(
    context: Context, action: str, text: Text, seat: Scalar, clauses: Sequence[Clause], span: Span
) -> Option:
    """An option without arguments, such as `pass`. Its block is left as the current one."""
    context.graph.current = block = context.graph.block()
    announce_move(evolve(context, rule=action), seat, (), False, span)
    return Option(action, text, tuple(clauses), False, block)


def ask(
    context: Context,
    block: int,
    seat: Scalar,
    options: Sequence[Option],
    refusal: Refusal,
    question: Question,
    *,
    pile: int | None = None,
    certain: Sequence[int] | None = None,
) -> None:
    """End a block with a decision. See `BlockBuilder.certain`; a free option implies it."""
    graph = context.graph
    site = Site(refusal.span, "this choice")
    forfeit = context.lowering.forfeits.get((context.scheduler, context.lane))
    graph.decisions.append(
        Decision(tuple(options), refusal, site, pile, question, forfeit, context.in_turn)
    )
    index = context.env.seat_index(seat.code)
    graph.builders[block].exit = Ask(index, len(graph.decisions) - 1, context.scheduler)
    if not context.in_action:
        context.lowering.openings.add(block)
    if certain is None and (free := [option.block for option in options if not option.clauses]):
        certain = free[:1]
    graph.builders[block].certain = None if certain is None else tuple(certain)


def resume(context: Context, chooser: Chooser, after: int) -> None:
    """Go on after a choice. Outside an action, nothing later is part of the move."""
    context.graph.current = after
    if not context.in_action:
        context.graph.barrier()
    elif chooser.seat and not _is_the_mover(context, lower.value(context.scope, chooser.seat)):
        context.lowering.interruptions.append((after, chooser.span))


def _is_the_mover(context: Context, seat: object) -> bool:
    mover = context.proxy or context.scope.me
    return isinstance(seat, Scalar) and mover is not None and seat.code == mover.code


def choose_value(context: Context, step: ChooseValue) -> Context:
    graph, name, span = context.graph, step.parameters[0].name.text, step.span
    refuse_too_many(context, len(step.parameters), span)
    asked, seat = asking(context, step.chooser)
    # `me` keeps its meaning in the choice's own words: `victim chooses gift: hand[me]`.
    trying = taking = evolve(context, rule=name)
    refusal = context.refusal(name, _plain(step), texts.LEAVES_NO_CHOICE.sentence(), span)
    head, block, after = graph.current, graph.block(), graph.block()
    graph.current = block
    clauses: list[Clause] = []
    given: list[arguments.Chosen] = []
    for parameter in step.parameters:
        source = lower.collection(trying.scope, parameter.source)
        argument = arguments.add_argument(
            evolve(asked, rule=name), clauses, parameter.name, source, parameter.span
        )
        trying = trying.naming(parameter.name.text, argument.candidate)
        source = lower.collection(taking.scope, parameter.source)
        value = arguments.chosen(taking, argument, source, span)
        given.append((parameter.name.text, argument, value))
        taking = taking.naming(parameter.name.text, value)
    if step.condition:
        unmet = trying.refusal(name, step.refusal, texts.NOT_A_CHOICE.sentence(), span)
        clauses += conditions.guards(trying, step.condition, unmet)
    arguments.refuse_peeking([argument for _, argument, _ in given], clauses)
    values = make_move(taking, seat, given, step.chooser.secret, span)
    graph.close(Jump(after))
    label = caption(trying.scope, step.label)
    offered = [Option(name, NO_TEXT, tuple(clauses), False, block, label)]
    if step.chooser.optional:
        passing = plain_option(asked, "pass", texts.CHOOSE_NOTHING, seat, (), span)
        offered.append(questions.declining(context, passing, step.passing, texts.PASS_CHOICE, name))
        for _, value in values:
            for code in (value.code, value.origin and value.origin.label):
                if isinstance(code, Load):
                    graph.store(code.address, 0)
        graph.close(Jump(after))
        values = [(key, evolve(value, type=or_nothing(value.type))) for key, value in values]
    question = questions.of_values(context, step, given[0][1].candidate.origin)
    ask(asked, head, seat, offered, refusal, question)
    resume(context, step.chooser, after)
    for key, value in values:
        context = context.naming(key, value)
    return context


def _plain(step: ChooseValue) -> Message | None:
    """The step's message, if it can be told before anything is chosen."""
    names = {parameter.name.text for parameter in step.parameters}
    return step.refusal if names.isdisjoint(mentions(step.refusal)) else None


def roll(context: Context, step: Roll, seen_by: Expression | None = None) -> Context:
    """A secret roll is seen by `me`, unless other seats are given."""
    env, graph, span = context.env, context.graph, step.span
    source = lower.collection(context.scope, step.source)
    if isinstance(source.domain, Held):
        hint = "write `deal 1 from ZONE to ZONE as name`"
        raise Mistake(step.source.span, "a roll cannot pick from the cards of a zone", hint)
    if source.fixed == ():
        raise Mistake(
            step.source.span, "there is nothing here to roll", "write a range such as `1..6`"
        )
    audience: Expression = ALL
    if step.secret:
        audience = seen_by or (seat_bit(env, context.scope.me) if context.scope.me else FALSE)
    graph.barrier(span)
    source = context.kept_collection(source, span)
    if source.where or source.item:
        source = _gathered(context, source, step)
    elif source.most > env.limits.moves and isinstance(source.domain, Range):
        _refuse_too_many(context, source.domain, span)
    empty = Fault(Site(step.source.span, "there is nothing to roll here"))
    graph.branch(negation(collections.exists(env, source)), lambda: context.variable(span, empty))
    address, onward = context.variable(span), graph.block()
    outcomes = values_of(source.type)
    site = Site(span, "this roll")
    graph.chances.append(
        Chance("roll", source.domain, sort_of(source.type), outcomes, address, onward, site)
    )
    graph.close(AwaitChance(len(graph.chances) - 1), onward)
    result = read(address, source.type)
    name = noun(step.name.text)
    evolve(context, rule=step.name.text).announce(
        EventKind.ROLL,
        span,
        texts.ROLL.sentence(roll=name, value=0),
        [field_of("value", result, step.secret)],
        audience=audience,
        veiled=texts.ROLL_UNSEEN.sentence(roll=name) if step.secret else None,
    )
    return context.naming(step.name.text, result)


def _refuse_too_many(context: Context, numbers: Range, span: Span) -> None:
    most = context.env.limits.moves
    site = Site(
        span,
        f"this roll has more than {most:,} outcomes, the limit",
        context.env.limits.advice("moves"),
    )
    width = binary(Op.SUB, numbers.high, numbers.low)
    context.variable(span, Bounded(width, SMALLEST, most - 1, site))


def _gathered(context: Context, source: Collection, step: Roll) -> Collection:
    """Copy a computed collection into a scratch zone, as chance picks only from a plain domain."""
    env, graph, span = context.env, context.graph, step.span
    outcomes = values_of(source.type)
    if not outcomes or outcomes[0] < 1 or outcomes[-1] > env.limits.things:
        hint = "roll from a plain range, and work the value out from the result"
        raise Mistake(step.source.span, "these numbers cannot be rolled", hint)
    address = context.allocate(outcomes[-1] + 1, span)

    def clear(_: Context, member: Scalar) -> None:
        graph.store(add(member.code, address), 0)

    def gather(_: Context, member: Scalar) -> None:
        for count in (Const(address), add(member.code, address)):
            graph.store(count, add(Load(count), 1))

    go_through(context, collections.fixed((0, *outcomes), source.type), span, clear)
    go_through(context, source, span, gather)
    held = Held(Const(address), outcomes[0], outcomes[-1], copies=True)
    return Collection(held, source.type, source.most)


_MOST_WORTH = 100_000


@frozen
class CardTerms:
    """What a choice of cards asks for."""

    cards: Collection
    zone: Zone
    least: Expression
    most: Expression | None
    total: Expression | None
    weights: dict[int, int]
    exact: bool
    """Whether `possible` is all that there is to it, so that no pick can be a dead end."""


def _terms(context: Context, step: ChooseCards) -> CardTerms:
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
        return CardTerms(cards, zone, least, most, None, {}, exact=True)
    weights = _weights(context, step, cards)
    cards = collections.among(env, cards, collections.fixed_things(tuple(weights)))
    total = lower.numeric(scope, step.total).code
    exact = plain and most is None and not step.different
    return CardTerms(cards, zone, least, most, total, weights, exact)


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


def _can_make(
    context: Context, terms: CardTerms, pile: int | None, total: Expression
) -> Expression:
    most = sum(worth * context.env.copies[card] for card, worth in terms.weights.items())
    return CanMake(terms.zone.address, pile, tuple(terms.weights.items()), most, total)


def _possible(context: Context, step: ChooseCards, terms: CardTerms) -> Expression:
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
    default = (texts.CANNOT_ADD_UP if step.total else texts.LACKS_CARDS).sentence()
    return context.refusal(step.name.text, step.refusal, default, step.span)


def opening_guard(context: Context, step: ChooseCards) -> Guard:
    """A guard for an action that begins by choosing cards. It is cheaper than looking ahead."""
    return Guard(_possible(context, step, _terms(context, step)), _refusal(context, step))


def choose_cards(context: Context, step: ChooseCards) -> Context:
    env, graph, span = context.env, context.graph, step.span
    asked, seat = asking(context, step.chooser)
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

    picking = _PickOneCard(
        evolve(asked, rule=step.name.text), step, terms, pile, floor, left, refusal
    )
    offered = [
        picking.option(
            context.scope, seat, both(possible if step.chooser.optional else TRUE, negation(full))
        )
    ]
    graph.close(Jump(head))
    if left is None and terms.most is not terms.least:
        too_few = Refusal(step.name.text, texts.TOO_FEW_CARDS.sentence(), (), span)
        enough = [] if terms.least == FALSE else [Guard(binary(Op.LE, terms.least, size), too_few)]
        offered.append(plain_option(asked, "done", texts.CHOOSE_NO_MORE, seat, enough, span))
        graph.close(Jump(after))
    if step.chooser.optional:
        begun = Refusal(step.name.text, texts.BEGUN.sentence(), (), span)
        untouched = [Guard(equal(size, 0), begun)]
        passing = plain_option(asked, "pass", texts.CHOOSE_NOTHING, seat, untouched, span)
        name = step.name.text
        offered.append(questions.declining(context, passing, step.passing, texts.PASS_CHOICE, name))
        graph.close(Jump(after))
    sums = None if terms.total is None or left is None else (terms.total, slot(left))
    question = questions.of_cards(context, step, terms.zone, (terms.least, terms.most), sums)
    certain = [after] if terms.exact else None
    ask(asked, asks, seat, offered, refusal, question, pile=pile, certain=certain)

    graph.current = finished
    if left is not None:
        context.demand(binary(Op.LE, terms.least, size) if step.amount else TRUE, refusal)
    graph.close(Jump(after))
    resume(context, step.chooser, after)
    unseen = (visibility.Zone(step.name.text, pile, visibility.NOBODY),)
    return context.naming(step.name.text, Zone(Const(pile), unseen, picked_from=terms.zone))


def _kept(context: Context, terms: CardTerms, step: ChooseCards) -> CardTerms:
    span = step.span
    cards, least = context.kept_collection(terms.cards, span), context.kept(terms.least, span)
    most = terms.most and (least if terms.most is terms.least else context.kept(terms.most, span))
    total = terms.total and context.kept(terms.total, span)
    return evolve(
        terms, cards=cards, zone=cards.origin or terms.zone, least=least, most=most, total=total
    )


@frozen
class _PickOneCard:
    """The option of adding one card to the pile."""

    context: Context
    step: ChooseCards
    terms: CardTerms
    pile: int
    floor: int
    """The address of the lowest card that may be picked."""
    left: int | None
    """The address of the worth that is still to be made up."""
    refusal: Refusal

    def option(self, scope: Scope, seat: Scalar, allowed: Expression) -> Option:
        """The scope is that of the step's own words."""
        context, step, graph = self.context, self.step, self.context.graph
        cards = collections.filtered(context.env, self.terms.cards, self._is_free)
        clauses: list[Clause] = []
        if allowed != TRUE:
            clauses.append(Guard(allowed, self.refusal))
        name = Name("card", step.name.span)
        argument = arguments.add_named(context, clauses, name, cards, step.span)
        if self.left is not None:
            clauses.append(self._not_too_much(argument.candidate.code, slot(self.left)))
        graph.current = block = graph.block()
        card = arguments.chosen(context, argument, cards, step.span)
        announce_move(context, seat, [("card", card)], step.chooser.secret, step.span)
        for count in (Const(self.pile), add(card.code, self.pile)):
            graph.store(count, add(Load(count), 1))
        # Looking ahead needs each set of cards only once, so it takes the later ones in order.
        graph.store(self.floor, cond(binary(Op.LT, 1, slot(AHEAD)), card.code, FALSE))
        if self.left is not None:
            worth = table(card.code, self.terms.weights)
            graph.store(self.left, binary(Op.SUB, slot(self.left), worth))
            context.demand(_can_make(context, self.terms, self.pile, slot(self.left)), self.refusal)
        label = caption(scope.with_name("card", argument.candidate), step.label)
        return Option(step.name.text, NO_TEXT, tuple(clauses), False, block, label)

    def _not_too_much(self, card: Expression, left: Expression) -> Guard:
        worth = table(card, self.terms.weights)
        values = ((Sort.THING, card), (Sort.NUMBER, worth), (Sort.NUMBER, left))
        sentence = texts.TOO_MUCH.sentence(card=0, worth=1, left=2)
        refusal = evolve(self.refusal, sentence=sentence, values=values)
        return Guard(binary(Op.LE, worth, left), refusal)

    def _is_free(self, card: Scalar) -> Expression:
        held = self.terms.cards.domain
        copies = Load(add(held.zone, card.code)) if isinstance(held, Held) else FALSE
        spare = binary(Op.LT, Load(add(card.code, self.pile)), 1 if self.step.different else copies)
        return both(spare, binary(Op.LE, slot(self.floor), card.code))

"""Lowers an example's lines. A `given` becomes a block that sets up the position."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import groupby

from hoyle.analysis.folding import binary, both, cond, equal, nonzero, slot
from hoyle.check.declarations.pictures import read_picture
from hoyle.check.declarations.storage import first_address
from hoyle.check.expressions import access, lower
from hoyle.check.expressions.conversions import as_one_of, as_scalar, wrong_sort
from hoyle.check.expressions.lower import fixed_scalar
from hoyle.check.expressions.unknown_names import unknown_rule
from hoyle.check.flow import audiences, movement, piles, steps
from hoyle.check.flow.context import Context
from hoyle.check.piles import Pile, pile_of
from hoyle.check.report import Mistake, listed
from hoyle.check.values import Family, Scalar, Value, Zone, members_of, sort_of, thing
from hoyle.core import scripts
from hoyle.core.expressions import Const, Expression, Fault, Op, Site
from hoyle.core.program import ASKED, CHANCE
from hoyle.core.statements import Halt, Jump, MoveAll, MoveCard
from hoyle.source import Span
from hoyle.syntax import examples, rules
from hoyle.syntax import expressions as tree

Fact = examples.Placed | examples.Holding | examples.ToMove
Holdings = dict[int, list[tuple[int, bool, Span]]]
"""The cards that are given to each zone, each with whether it lies face down."""


def lower_lines(context: Context, example: rules.Example) -> list[scripts.Line]:
    lines: list[scripts.Line] = []
    for is_given, run in groupby(example.lines, lambda line: isinstance(line, examples.Given)):
        group = list(run)
        if is_given:
            facts = [
                fact for line in group if isinstance(line, examples.Given) for fact in line.facts
            ]
            lines.append(_arrange(context, facts, opening=not lines, span=group[0].span))
        for line in group:
            with context.env.report.noting():
                lines += _checks(context, line)
    return lines


def _checks(context: Context, line: examples.ExampleLine) -> Sequence[scripts.Line]:
    match line:
        case examples.Claim(verb="can" | "cannot") if _is_about_sight(context, line):
            return [*_sights(context, line)]
        case examples.Claim(seat, verb, moves, because, span):
            texts = tuple(_move_text(context, move) for move in moves)
            _seat(context, seat)
            return [scripts.Claim(seat.text, verb, texts, because.text if because else None, span)]
        case examples.ChanceGives(outcomes):
            return [scripts.Outcome(_text(context, each), each.span) for each in outcomes]
        case examples.Then(condition):
            return _holds(context, condition)
        case examples.Given():
            return []


def _is_about_sight(context: Context, claim: examples.Claim) -> bool:
    """`red cannot see hand[blue]` is a claim about a move only in a game that has that move."""
    return claim.moves[0].action.text == "see" and "see" not in _move_names(context)


def _sights(context: Context, claim: examples.Claim) -> Iterator[scripts.Sees]:
    env, (move, *others) = context.env, claim.moves
    if others or claim.because or not move.arguments:
        hint = f"write what is seen with spaces between, as in `{claim.verb} see hand[blue] 4H`"
        raise Mistake(claim.span, "`see` takes zones, variables and cards, and no more", hint)
    _seat(context, claim.seat)
    for node in move.arguments:
        sees = partial(scripts.Sees, claim.seat.text, claim.verb == "can", span=node.span)
        match value := lower.value(context.scope, node):
            case Zone():
                yield sees("this zone", value.audience)
            case Scalar(cell=cell) if cell and cell.options:
                yield sees("this variable", cell.audience)
            case Scalar(Const(card)) if members_of(value) and card in env.copies:
                yield sees(env.catalogue.things()[card].name, None)
            case _:
                raise wrong_sort(env, value, "one zone, variable or card", node.span)


def _holds(context: Context, node: tree.Expression) -> list[scripts.Holds]:
    """Each side of an `and` is tested by itself, so that a failure can point at one."""
    if isinstance(node, tree.Binary) and node.operator == "and":
        return _holds(context, node.left) + _holds(context, node.right)
    test, found = lower.condition(context.scope, node), None
    if isinstance(node, tree.Binary) and node.operator in ("is", "<", "<=", ">", ">=", "in"):
        left = lower.value(context.scope, node.left)
        if isinstance(left, Scalar) and left.constant is None:
            found = sort_of(left.type), left.code
    return [scripts.Holds(test, node.span, found)]


def _seat(context: Context, node: tree.Expression) -> int:
    env = context.env
    seat = as_one_of(env, fixed_scalar(context.scope, node, "a seat"), "seat", node.span).constant
    if seat not in env.seats:
        hint = f"the seats are {listed(env.seating, 'and')}"
        if context.rule == "given":
            raise Mistake(node.span, "this seat is not playing", hint)
        hint += "; a `players` line can add more"
        raise Mistake(node.span, "this seat is not playing in this example", hint)
    return seat or 0


def _text(context: Context, node: tree.Expression) -> str:
    value = fixed_scalar(context.scope, node, "a move in an example")
    return context.env.catalogue.written(value.constant or 0, value.type)


def _move_names(context: Context) -> dict[str, None]:
    offered = (o.action for decision in context.graph.decisions for o in decision.options)
    return dict.fromkeys((*offered, *context.lowering.actions))


def _move_text(context: Context, move: examples.MoveText) -> str:
    known = _move_names(context)
    if move.action.text not in known:
        raise unknown_rule(context.env, "action or choice", move.action, known)
    return " ".join((move.action.text, *(_text(context, each) for each in move.arguments)))


def _arrange(context: Context, facts: Sequence[Fact], opening: bool, span: Span) -> scripts.Arrange:
    graph = context.graph
    graph.current = block = graph.block()
    seat, _ = arrange(context, facts, span)
    if opening or seat:
        _restart_turn(context, seat)
    graph.close(Halt())
    return scripts.Arrange(block, span)


def arrange(
    context: Context, facts: Sequence[Fact], span: Span, deals_the_rest: bool = False
) -> tuple[int | None, set[int]]:
    """Write the steps that make facts hold. Gives any seat that is to move, and the zones given.

    If it `deals_the_rest`, a zone that has given up a card for another is dealt one in its place.
    """
    holdings: Holdings = {}
    of_copies: list[examples.Holding] = []
    seat = None
    for fact in facts:
        with context.env.report.noting():
            match fact:
                case examples.Placed():
                    _place(context, fact)
                case examples.Holding():
                    _hold(context, fact, holdings, of_copies)
                case examples.ToMove():
                    earlier, seat = seat, _seat(context, fact.seat)
                    if earlier not in (None, seat):
                        message = "another seat has been given the move already"
                        if deals_the_rest:
                            raise Mistake(fact.seat.span, message, "name only one")
                        context.env.report.warn(fact.seat.span, message, "name only one")
    with context.env.report.noting():
        _fill_zones(context, holdings, span, deals_the_rest)
        for fact in of_copies:
            _set(context, fact)
        if seat and not context.lowering.turns:
            raise Mistake(span, "this game has no `take turns`, so no seat can be given the move")
    return seat, set(holdings)


def _place(context: Context, fact: examples.Placed) -> None:
    env, scope = context.env, context.scope
    piece = as_one_of(env, lower.value(scope, fact.piece), "piece", fact.piece.span)
    place = lower.scalar(scope, fact.place)
    movement.put(context, *movement.settle(context, piece, place, fact.place.span), fact.span)


def _hold(
    context: Context, fact: examples.Holding, holdings: Holdings, of_copies: list[examples.Holding]
) -> None:
    """Set a variable, or note what has to wait until the zones are filled."""
    env, scope = context.env, context.scope
    zone = lower.value(scope, fact.target)
    if isinstance(picture := fact.values[0], tree.Picture):
        _draw(context, zone, picture, fact.target.span)
    elif isinstance(zone, Zone) and isinstance(zone.address, Const):
        cards = holdings.setdefault(zone.address.value, [])
        if fact.face_down and not ((order := zone.options[0].order) and order.face_down):
            name = zone.options[0].parts.base
            raise Mistake(fact.span, f"no step lays a card face down in `{name}`")
        for node in fact.values:
            if (card := fixed_scalar(scope, node, "a card")).constant or not members_of(card):
                number = as_one_of(env, card, "card", node.span).constant or 0
                cards.append((number, bool(fact.face_down), node.span))
    elif fact.face_down is not None:
        raise Mistake(fact.span, "only a card in a zone has a face")
    elif isinstance(zone, Scalar) and zone.cell and zone.cell.copy:
        of_copies.append(fact)
    else:
        _set(context, fact)


def _draw(context: Context, family: Value, picture: tree.Picture, span: Span) -> None:
    env = context.env
    if not (isinstance(family, Family) and access.is_of_places(env, family)):
        raise wrong_sort(env, family, "a variable that each cell has", span, "leave out any index")
    cells = [
        access.index(env, family, thing(place), span, span) for place in family.axes[0].members
    ]
    held = [as_scalar(env, cell, span) for cell in cells]
    for each, value in zip(
        held, read_picture(env, picture, family.axes, held[0].type), strict=True
    ):
        assert each.cell
        context.graph.store(each.cell.address, value)
        audiences.end_showing(context, each.cell)


def _set(context: Context, fact: examples.Holding) -> None:
    target, cell = steps.variable(context, fact.target)
    if len(fact.values) != 1:
        raise Mistake(fact.span, "a variable holds one value", "part the facts with commas")
    if any(option.piece and option.name == "at" for option in cell.options):
        raise Mistake(fact.span, "this is where a piece stands", "write `PIECE at PLACE`")
    value = lower.scalar(context.scope, fact.values[0])
    context.graph.store(
        cell.address, steps.assigned(context, target, cell, value, fact.values[0]).code
    )
    audiences.end_showing(context, cell)


def _fill_zones(context: Context, holdings: Holdings, span: Span, deals_the_rest: bool) -> None:
    if not holdings:
        return
    env, graph = context.env, context.graph
    first = first_address(env, env.rules_of(rules.Zone)[0])
    others = [a for a in dict.fromkeys((first, env.refills.get(first), *env.zones)) if a]
    others = [address for address in others if address not in holdings]
    if not others:
        raise Mistake(span, "this gives every zone, so the other cards have nowhere to go")
    # When the first zone is given itself, the rest go where they show the least.
    spare = others[0] if first not in holdings or first in env.refills else others[-1]
    zones = (Zone(Const(address), (zone,)) for address, zone in env.zones.items())
    lists = {pile.zone.options[0].address: pile for zone in zones if (pile := pile_of(env, zone))}
    lengths = {a: context.variable(span, p.size) for a, p in lists.items() if a not in holdings}
    sizes = {a: context.variable(span, slot(a)) for a in others if deals_the_rest and a != spare}
    for address in holdings:
        if address in lists:
            piles.clear(context, lists[address])
        graph.emit(MoveAll(Const(address), Const(spare)))
    for address, cards in holdings.items():
        for card, face_down, where in cards:
            source: Expression = Fault(Site(where, "there is no copy of this card left to give"))
            for other in reversed(dict.fromkeys((spare, *others))):
                source = cond(nonzero(slot(other + card)), Const(other), source)
            graph.emit(MoveCard(Const(card), context.kept(source, where), Const(address)))
            if pile := lists.get(address):
                piles.insert(context, pile, None, pile.size, Const(card), Const(int(face_down)))
    for address, size in sizes.items():
        _deal_up_to(context, spare, address, lists.get(address), size, span)
    for address, length in lengths.items():
        piles.reconcile(context, lists[address], length)
        if address in env.shuffled:
            piles.uncover(context, lists[address], span)


def _deal_up_to(
    context: Context, source: int, target: int, pile: Pile | None, size: int, span: Span
) -> None:
    """Deal until a zone has the size in a slot. In a list, each card takes a lost one's place."""
    graph = context.graph

    def deal(inner: Context) -> None:
        card = inner.variable(span)
        movement.draw_at_random(inner, Const(source), card, span)
        if pile:
            gap = inner.kept(piles.topmost_gone(pile, slot(size)), span)
            entry = pile.address(pile.order.cards, gap)
            graph.branch(nonzero(gap), partial(graph.store, entry, slot(card)))
        graph.emit(MoveCard(slot(card), Const(source), Const(target)))

    is_short = binary(Op.LT, slot(target), slot(size))
    context.loop(both(is_short, nonzero(slot(source))), span, deal)


def _restart_turn(context: Context, seat: int | None) -> None:
    graph, turns = context.graph, context.lowering.turns
    if not turns:
        return
    for address in range(CHANCE, ASKED + len(context.env.seats)):
        graph.store(address, 0)
    for index, turn in enumerate(turns):
        later = graph.block()
        graph.unless(equal(slot(context.env.referee.latest_turn), index), later)
        graph.store(turn.seat, seat or slot(turn.seat))
        graph.close(Jump(turn.again), later)

"""`undo last move` and `start again`, which put every zone, piece and variable back as it was.

A game that can undo keeps two copies of its position. Each action copies the position to the first
as it begins, and the first to the second as it ends. So the second is always the position before
the last action that was finished.

What is put back is told with the usual events, so that each seat can follow what it may see. It
sets off no trigger and breaks no law.
"""

from collections.abc import Callable, Mapping, Sequence
from functools import partial

from attrs import evolve, frozen

from hoyle.analysis.folding import add, binary, both, cond, equal, negation, nonzero, slot, table
from hoyle.check.environment import Environment
from hoyle.check.expressions import collections, lower
from hoyle.check.flow import audiences, endings, movement, piles, turns
from hoyle.check.flow.context import Context, field_of
from hoyle.check.flow.loops import go_through
from hoyle.check.flow.snapshots import allocate_snapshot, zone_slots
from hoyle.check.flow.undecided import counting_up
from hoyle.check.piles import Pile, pile_of
from hoyle.check.report import AlreadyReported, Mistake
from hoyle.check.values import Cell, Numbers, Scalar, Zone, members_of, thing
from hoyle.core import visibility
from hoyle.core.expressions import FALSE, TRUE, Const, Expression, Load, Op
from hoyle.core.statements import If, Jump, MoveAll, MoveCard, Store, While
from hoyle.core.visibility import EventKind, Field, Sort
from hoyle.errors import did_you_mean
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.steps import StartAgain, Undo
from hoyle.wording import texts


@frozen
class _Goal:
    """A position to go back to, and what is to stay as it is."""

    slot: Callable[[int], Expression]
    """The old value of a slot that is no part of a zone."""
    in_zone: Callable[[Expression], Expression]
    """That of a slot of a zone, or of its list."""
    kept: frozenset[str]
    span: Span


def undo(context: Context, step: Undo) -> None:
    kept, snapshots = _kept(context, step), context.lowering.snapshots
    if not context.lowering.actions:
        raise Mistake(step.span, "only an action can be undone, and this game has none")
    if snapshots is None:
        raise AlreadyReported
    last = snapshots[1]
    goal = _Goal(last.read, last.read_in_zone, kept | {"turn"}, step.span)

    def go_back() -> None:
        context.announce(EventKind.SAY, step.span, texts.UNDONE.sentence())
        _restore(context, goal, _show_again)

    context.graph.branch(nonzero(slot(last.taken)), go_back)


def start_again(context: Context, step: StartAgain) -> None:
    env, lowering, kept = context.env, context.lowering, _kept(context, step)
    first = {address: env.state[address] for address in zone_slots(env)}
    goal = _Goal(lambda at: Const(env.state[at]), lambda at: table(at, first), kept, step.span)
    context.graph.barrier()
    context.tick(step.span)
    context.announce(EventKind.SAY, step.span, texts.STARTED_AGAIN.sentence())
    _restore(context, goal, _tell_of_shuffle)
    if lowering.snapshots:
        context.graph.store(lowering.snapshots[1].taken, 0)
    if lowering.beginning is None:
        raise AlreadyReported
    context.graph.store(env.referee.mover, 0)
    context.graph.close(Jump(lowering.beginning))


def prepare(context: Context) -> None:
    """At the top of the flow, make the snapshots and the block that these steps need, if any."""
    env, graph = context.env, context.graph
    if first := next((node for node in env.nodes if isinstance(node, Undo)), None):
        more = [*filter(None, [turns.direction_slot(context.lowering)])]
        allocate = partial(allocate_snapshot, env, more, first.span)
        context.lowering.snapshots = allocate(), allocate()
    if any(isinstance(node, StartAgain) for node in env.nodes):
        context.lowering.beginning = graph.block()
        graph.enter(context.lowering.beginning)
        graph.enter(graph.block())


def abandon_calls(context: Context) -> None:
    """The flow may start again from within calls, which then never return."""
    if (beginning := context.lowering.beginning) is not None:
        stores = (Store(Const(address), FALSE) for address in context.lowering.calls.control)
        context.graph.builders[beginning].statements += stores


def _kept(context: Context, step: Undo | StartAgain) -> frozenset[str]:
    env = context.env
    if context.scheduler is not None:
        hint = "move this step out of the block"
        raise Mistake(step.span, "the position cannot go back within `everyone at once`", hint)
    parts = (
        r for r in env.ruleset.rules if isinstance(r, rules.Zone | rules.Piece | rules.Variable)
    )
    known = ["turn", "playing", *(rule.name.text for rule in parts)]
    for name in step.kept:
        if name.text in env.per_copy:
            message = f"`{name.text}` belongs to each copy of a card, and goes back with its zone"
            raise Mistake(name.span, message, "keep the zone instead")
        if name.text not in known:
            message = f"`{name.text}` is not a variable, a zone or a piece, so it cannot be kept"
            raise Mistake(name.span, message, did_you_mean(name.text, known))
    return frozenset(name.text for name in step.kept)


def _restore(context: Context, goal: _Goal, tell: Callable[[Context, Pile], None]) -> None:
    env, graph = context.env, context.graph
    env.spend(10 * len(env.variables))
    zones = [zone for zone in env.zones.values() if zone.parts.base not in goal.kept]
    if zones and env.copies:
        _restore_counts(context, goal, zones)
        for name in dict.fromkeys(zone.parts.base for zone in zones if zone.order):
            family = [zone for zone in zones if zone.parts.base == name]
            _each_zone(context, family, goal.span, partial(_restore_list, goal=goal, tell=tell))
    for rule in env.rules_of(rules.Piece):
        if rule.name.text not in goal.kept:
            everywhere = evolve(context.scope, names={})
            for piece in sorted(members_of(lower.collection(everywhere, rule.name))):
                _restore_piece(context, goal, piece)
    special = {env.turn, *_flags_of_play(env), *(at for at, _ in env.positions.values())}
    for variable in env.variables.values():
        if variable.address not in special and variable.parts.base not in goal.kept:
            _restore_variable(context, goal, variable)
    for address, seat in () if "playing" in goal.kept else _flags_of_play(env).items():
        leave = partial(endings.drop_out, context, thing(seat), goal.span)
        back = partial(endings.come_back, context, thing(seat), goal.span)
        graph.branch(goal.slot(address), back, partial(graph.branch, slot(address), leave))
    if "turn" not in goal.kept:
        graph.store(env.turn, 0)
    if (backward := turns.direction_slot(context.lowering)) is not None:
        graph.store(backward, goal.slot(backward))


def _flags_of_play(env: Environment) -> Mapping[int, int]:
    """The seats, by the addresses of the flags that say whether they are playing."""
    return {} if env.playing is None else dict(enumerate(env.seats, env.playing))


def _restore_variable(context: Context, goal: _Goal, variable: visibility.Variable) -> None:
    graph, address = context.graph, variable.address
    cell, old = Cell(Const(address), (variable,)), goal.slot(address)
    fields = [(Field("var", Sort.VARIABLE), cell.address), (Field("value", variable.sort), old)]

    def change() -> None:
        graph.store(address, old)
        if not variable.bookkeeping:
            sentence = texts.SET.sentence(variable=0, value=1)
            context.announce(EventKind.SET, goal.span, sentence, fields, audience=cell.audience)

    audiences.end_showing(context, cell)
    graph.branch(negation(equal(slot(address), old)), change)


def _restore_piece(context: Context, goal: _Goal, piece: int) -> None:
    address, places = context.env.positions[piece]
    now, old = Scalar(slot(address), places), Scalar(goal.slot(address), places)

    def move() -> None:
        fields = [field_of("piece", thing(piece)), field_of("from", now), field_of("to", old)]
        context.announce(EventKind.PIECE, goal.span, texts.PIECE.sentence(piece=0, place=2), fields)
        movement.put(context, thing(piece), old, goal.span)

    context.graph.branch(negation(equal(now.code, old.code)), move)


def _each_zone(
    context: Context,
    zones: Sequence[visibility.Zone],
    span: Span,
    body: Callable[[Context, Zone], None],
) -> None:
    addresses = tuple(zone.address for zone in zones)
    every = collections.fixed(addresses, Numbers(min(addresses), max(addresses)))
    go_through(context, every, span, lambda inner, at: body(inner, Zone(at.code, tuple(zones))))


def _restore_counts(context: Context, goal: _Goal, zones: Sequence[visibility.Zone]) -> None:
    """From each zone to each other, move the cards that the one has to spare and the other lacks.

    So no card is made or lost, and one stays put if a zone that is kept has a claim on it.
    """
    env, graph, span = context.env, context.graph, goal.span
    cards = len(env.copies)
    moving, cursor = Const(context.allocate(cards + 1, span)), context.variable(span)
    on_the_way = Zone(moving, (visibility.Zone("", moving.value, visibility.NOBODY),))
    covered = {zone.address: int(bool(zone.order and zone.order.face_down)) for zone in zones}

    def between(inner: Context, target: Zone, source: Zone) -> None:
        here, there, held = (add(z, slot(cursor)) for z in (source.address, target.address, moving))
        spare = binary(Op.LT, goal.in_zone(here), Load(here))
        lacking = binary(Op.LT, add(Load(there), Load(held)), goal.in_zone(there))
        take = While(both(spare, lacking), (MoveCard(slot(cursor), source.address, moving),))
        graph.emit(MoveAll(moving, None), *counting_up(cursor, Const(cards), take))
        seen = (cond(table(z.address, covered), FALSE, z.audience) for z in (source, target))
        witnesses = binary(Op.BIT_OR, *seen)

        def arrive() -> None:
            movement.announce_cards(inner, on_the_way, (source, target), witnesses, span)
            graph.emit(MoveAll(moving, target.address))

        graph.branch(nonzero(Load(moving)), arrive)

    def out_of(inner: Context, source: Zone) -> None:
        _each_zone(inner, zones, span, partial(between, source=source))

    _each_zone(context, zones, span, out_of)


def _restore_list(
    context: Context, zone: Zone, goal: _Goal, tell: Callable[[Context, Pile], None]
) -> None:
    graph, span, pile = context.graph, goal.span, pile_of(context.env, zone)
    assert pile
    cursor, changed = context.variable(span), context.variable(span, 0)
    copies = []
    for entry in (pile.address(column, slot(cursor)) for column in pile.columns):
        stores = (Store(entry, goal.in_zone(entry)), Store(Const(changed), TRUE))
        copies.append(If(binary(Op.NE, Load(entry), goal.in_zone(entry)), stores, ()))
    graph.emit(*counting_up(cursor, Const(pile.order.capacity), *copies))
    piles.reconcile(context, pile, context.variable(span, goal.in_zone(zone.address)))
    graph.branch(slot(changed), lambda: tell(context, pile))


def _show_again(context: Context, pile: Pile) -> None:
    """Where a zone is partly in sight, tell what now lies there."""
    zones = pile.zone.options
    in_sight = pile.top_audience != FALSE or any(zone.audience or zone.viewers for zone in zones)
    if in_sight and not pile.zone.public and (pile.order.ordered or pile.is_open):
        piles.lay_out(context, pile, pile.span)


def _tell_of_shuffle(context: Context, pile: Pile) -> None:
    if pile.may_be_undecided:
        tell = partial(piles.announce_shuffle, context, pile, pile.span)
        context.graph.branch(nonzero(pile.size), tell)

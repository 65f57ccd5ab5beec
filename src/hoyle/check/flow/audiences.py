"""Audiences that change in play: `show` for a variable, and the code that keeps each one right.

An audience is a formula over the state, and its slot caches the value. A last pass over the blocks
finds each write that the formula may read. Before the next event, whoever has lost sight is taken
out of the slot, so that the event does not reach them. After it, whoever has gained sight is put
in, and is told what there is to see. Nobody else learns that anything has changed.
"""

from collections.abc import Iterable, Sequence
from contextlib import suppress
from math import prod
from typing import TypeVar

from attrs import evolve, frozen

from hoyle.analysis.addresses import Addresses
from hoyle.analysis.folding import NotConstant, add, binary, both, negation, nonzero, slot, table
from hoyle.analysis.walk import nodes
from hoyle.check.declarations.names import bits_where, team_of
from hoyle.check.environment import Audience, Environment, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.expressions.conversions import as_all_of
from hoyle.check.flow.context import Context, field_of
from hoyle.check.flow.loops import go_through
from hoyle.check.report import Mistake
from hoyle.check.values import Cell, Collection, Family, Scalar, Value, thing
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Const,
    Each,
    Expression,
    Held,
    Load,
    Op,
    Range,
    Temp,
)
from hoyle.core.program import Program
from hoyle.core.statements import Block, Emit, Halt, If, MoveAll, MoveCard, Statement, Store, While
from hoyle.core.texts import Sentence
from hoyle.core.visibility import EventKind, EventType, Field, Sort, Variable, Zone
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.wording import texts

Part = TypeVar("Part", Zone, Variable)

_REVEALED = texts.REVEAL.sentence(variable=0, value=1)


def show_variables(context: Context, what: Value, audience: Expression, span: Span) -> bool:
    """Show a variable, or a family of them, until it is next assigned to. False if it is neither.

    Those outside the audience get no event, so they do not learn what was looked at.
    """
    env = context.env
    if isinstance(what, Scalar) and what.cell and what.cell.copy:
        raise Mistake(span, "a copy's variable cannot be shown", "tell it with `say`")
    if isinstance(what, Scalar) and what.cell and what.cell.options:
        _show(context, what, context.kept(audience, span), span)
        return True
    if not (isinstance(what, Family) and not what.of_things and what.bases[0] in env.variables):
        return False
    size, audience = prod(len(axis.members) for axis in what.axes), context.kept(audience, span)
    spots = tuple(base + step for base in what.bases for step in range(size))

    def show_member(inner: Context, address: Scalar) -> None:
        member = what.member(address.code, spots)
        assert isinstance(member, Scalar)
        _show(inner, member, audience, span)

    run = Collection(Range(what.base, add(what.base, size - 1)), env.numbers, size)
    go_through(context, run, span, show_member)
    return True


def _show(context: Context, variable: Scalar, audience: Expression, span: Span) -> None:
    assert variable.cell
    if variable.cell.options[0].bookkeeping:
        hint = "put its value in a `say`, or write `seen by nobody` in place of `bookkeeping`"
        raise Mistake(span, "a variable for bookkeeping is shown nowhere", hint)
    cell = evolve(variable.cell, address=context.kept(variable.cell.address, span))
    if shown := _shown_slot(context.env, cell):
        viewers = table(cell.address, {each.address: each.viewers or 0 for each in cell.options})
        for address in (shown, viewers):
            context.graph.store(address, binary(Op.BIT_OR, Load(address), audience))
    value = Scalar(Load(cell.address), variable.type)
    fields = [(Field("var", Sort.VARIABLE), cell.address), field_of("value", value)]
    context.announce(EventKind.REVEAL, span, _REVEALED, fields, audience=audience)


def end_showing(context: Context, cell: Cell) -> None:
    """Even if the value is the same, since to go on seeing it would be to learn that."""
    if shown := _shown_slot(context.env, cell):
        context.graph.store(shown, 0)


def _shown_slot(env: Environment, cell: Cell) -> Expression | None:
    changing = {v.address: env.audiences[v.viewers] for v in cell.options if v.viewers is not None}
    slots = {address: each.shown for address, each in changing.items() if each.shown is not None}
    return table(cell.address, slots) if slots else None


@frozen(eq=False)
class _Update:
    """The code that brings one audience up to date, in two halves."""

    narrow: tuple[Statement, ...]
    widen: tuple[Statement, ...]


def kept_right(env: Environment, program: Program) -> Program:
    """The program, with the code that keeps the slot of each changing audience right."""
    if not env.audiences:
        return program
    updater = _Updater(env, program)
    zones = tuple(map(updater.add, program.zones))
    variables = tuple(map(updater.add, program.variables))
    program = evolve(
        program,
        zones=zones,
        variables=variables,
        events=tuple(updater.events),
        initial=tuple(env.state),
        temps=env.temps,
    )
    return evolve(program, blocks=_Rewriter(env, program, updater.updates).blocks())


class _Updater:
    """Writes the update of each audience, and the events that it needs."""

    def __init__(self, env: Environment, program: Program) -> None:
        self._env = env
        self._scratch = env.allocate(1, env.ruleset.span)
        self.events = {event: index for index, event in enumerate(program.events)}
        self.updates: dict[_Update, Expression] = {}
        """Each with its formula."""

    def add(self, part: Part) -> Part:
        """The part, with all who are sure to see it in its `audience`."""
        if part.viewers is None:
            return part
        env, audience = self._env, self._env.audiences[part.viewers]
        formula: Expression = Const(part.audience)
        if audience.varies:
            with env.report.noting():
                formula, sure = _formula(env, audience)
                part = evolve(part, audience=part.audience | sure)
        if audience.shown is not None:
            formula = binary(Op.BIT_OR, formula, slot(audience.shown))
        assert part.viewers is not None
        if isinstance(formula, Const):
            env.state[part.viewers] = formula.value
            return evolve(part, audience=formula.value, viewers=None)
        env.state[part.viewers] = part.audience
        self.updates[self._update(part, part.viewers, formula, audience.rule)] = formula
        return part

    def _update(
        self,
        part: Zone | Variable,
        viewers: int,
        formula: Expression,
        rule: rules.Zone | rules.Variable,
    ) -> _Update:
        old, new, address = slot(viewers), slot(self._scratch), Const(part.address)

        def event(
            kind: EventKind, sentence: Sentence, *fields: Field, listing: Field | None = None
        ) -> int:
            type_ = EventType(kind, rule.name.text, fields, listing, sentence, None, rule.span)
            return self.events.setdefault(type_, len(self.events))

        def half(value: Expression, telling: Emit) -> tuple[Statement, ...]:
            change = If(binary(Op.NE, old, new), (telling, Store(Const(viewers), new)), ())
            return Store(Const(self._scratch), value), change

        gained, lost = binary(Op.SUB, new, old), binary(Op.SUB, old, new)
        if isinstance(part, Zone):
            subject, cards = Field("zone", Sort.ZONE), Field("cards", Sort.THING)
            shown = event(
                EventKind.SHOW, texts.SEEN.sentence(zone=0, cards=1), subject, listing=cards
            )
            tell = Emit(shown, gained, (address,), self._face_up(part))
        else:
            subject = Field("var", Sort.VARIABLE)
            revealed = event(EventKind.REVEAL, _REVEALED, subject, Field("value", part.sort))
            tell = Emit(revealed, gained, (address, Load(address)))
        hide = Emit(event(EventKind.HIDE, texts.HIDE.sentence(name=0), subject), lost, (address,))
        return _Update(half(binary(Op.BIT_AND, old, formula), hide), half(formula, tell))

    def _face_up(self, zone: Zone) -> Each:
        member, order = Temp(self._env.temp()), zone.order
        if order is None or (order.face_down is None and not order.ordered):
            held = Held(Const(zone.address), 1, len(self._env.copies), copies=True)
            return Each(member.index, held, TRUE, member)
        card = Load(add(member, order.cards))
        down = FALSE if order.face_down is None else Load(add(member, order.face_down))
        positions = Range(FALSE, add(slot(zone.address), -1))
        return Each(member.index, positions, both(negation(down), nonzero(card)), card)


def _formula(env: Environment, audience: Audience) -> tuple[Expression, int]:
    """The bits of an audience, and those of them that it has whatever the state."""
    sight, owner = audience.rule.seen_by, audience.owner
    if not isinstance(sight, rules.Viewers):
        assert owner
        return team_of(env, thing(owner)), 0
    scope = Scope(env, {"owner": thing(owner)} if owner else {})
    seats = as_all_of(env, lower.value(scope, sight.seats), "seat", sight.span)
    sure = 0
    for index, seat in enumerate(env.seats):
        with suppress(NotConstant):
            sure |= env.evaluator.value(collections.contains(env, seats, thing(seat)), {}) << index
    return bits_where(env, lambda seat: collections.contains(env, seats, seat)), sure


class _Rewriter:
    """Puts the updates into the blocks. An audience is *stale* from a write until its update."""

    def __init__(
        self,
        env: Environment,
        program: Program,
        updates: dict[_Update, Expression],
    ) -> None:
        self._env = env
        self._program = program
        # The analysis must see the formulas, to know what their temps can hold.
        extra = Block(tuple(s for update in updates for s in update.widen), Halt(), False)
        self._addresses = Addresses(evolve(program, blocks=(*program.blocks, extra)))
        self._reads = {u: self._addresses.reads(formula) for u, formula in updates.items()}

    def blocks(self) -> tuple[Block, ...]:
        blocks = []
        for index, block in enumerate(self._program.blocks):
            statements, written = self._rewritten(block.statements, 0)
            if index in (0, self._program.referee.refresh):
                statements[:0] = [s for update in self._reads for s in update.widen]
            blocks.append(evolve(block, statements=(*statements, *self._around((), written))))
        return tuple(blocks)

    def _rewritten(self, old: Sequence[Statement], written: int) -> tuple[list[Statement], int]:
        """Takes and gives the slots that may have been written since the last update."""
        new: list[Statement] = []
        for statement in old:
            match statement:
                case Emit():
                    new += self._around((statement,), written)
                    written = 0
                case If(_, then, otherwise):
                    (yes, a), (no, b) = (self._rewritten(s, written) for s in (then, otherwise))
                    new.append(evolve(statement, then=tuple(yes), otherwise=tuple(no)))
                    written = a | b
                case While(_, body):
                    written |= self._writes(body)
                    new.append(evolve(statement, body=tuple(self._rewritten(body, written)[0])))
                case _:
                    new.append(statement)
                    written |= self._writes([statement])
        return new, written

    def _around(self, event: Sequence[Statement], written: int) -> list[Statement]:
        stale = [update for update, reads in self._reads.items() if reads & written]
        self._env.spend(len(stale))
        narrow, widen = [s for u in stale for s in u.narrow], [s for u in stale for s in u.widen]
        return [*narrow, *event, *widen]

    def _writes(self, statements: Iterable[Statement]) -> int:
        written, width = 0, self._program.cards + 1
        for node in nodes(*statements):
            match node:
                case Store(address):
                    written |= self._addresses.at(address)
                case MoveCard(_, source, target) | MoveAll(source, target):
                    for zone in filter(None, (source, target)):
                        written |= self._addresses.at(zone, 0, width)
        return written

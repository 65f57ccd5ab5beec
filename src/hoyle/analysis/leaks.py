"""Information-flow analysis: finds each place where something hidden reaches a seat.

It is an abstract interpretation of the flow, with a copy of a routine for each chain of calls. It
follows data and control dependence, and knows that a card which is shown, or is moved into sight,
is a secret no longer. `secrecy` answers a coarser question for the bots.
"""

from collections.abc import Callable, Sequence
from functools import reduce
from typing import assert_never

from attrs import frozen

from hoyle.analysis.control import join_points, reverse_postorder
from hoyle.analysis.seat_tables import SeatTable
from hoyle.analysis.sight import Sight, hidden_runs, name_of, stores_in
from hoyle.analysis.taint import (
    CLEAN,
    Audience,
    Channel,
    Origin,
    Region,
    Secret,
    Shown,
    Sink,
    State,
    Taint,
    union,
)
from hoyle.core.decisions import Bind, Decision, Guard, Option, Pick
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Binary,
    Cond,
    Const,
    Each,
    Expression,
    Held,
    Load,
    Op,
    Temp,
)
from hoyle.core.program import Program
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Branch,
    Call,
    Emit,
    Halt,
    If,
    Jump,
    MoveAll,
    MoveCard,
    Refuse,
    Return,
    Statement,
    Store,
    Tick,
    While,
)
from hoyle.core.visibility import EventKind, EventType, Refusal, Sort, Variable, Zone
from hoyle.source import Span

_MOST_WORK = 60_000
"""Blocks and statements that are interpreted before the analysis gives up."""
_CONTEXTS = 16
"""A routine that has been followed from so many chains of calls is not from further long ones."""
_OPEN = (Origin.OPEN_ROLL, Origin.OPEN_CHOICE)
_UNASKED = (Origin.ROLL, Origin.CHOICE)
"""Secrets that have no declaration, and are there to be kept in a variable or acted on."""
_SHOWS_CARDS = (EventKind.CARD, EventKind.CARDS, EventKind.SHOW, EventKind.FLIP)
_QUOTES = (Channel.SENTENCE, Channel.FIGURE, Channel.VARIABLE, Channel.BOOKKEEPING)

Meant = Callable[[str, Span], bool]
"""Whether what is given away of a secret at some place is meant."""
_Point = tuple[tuple[int, ...], int]
"""The blocks that the calls under way return to, and a block."""


@frozen
class Leak:
    """A secret that reaches seats who may not know it."""

    channel: Channel
    span: Span
    """Where it comes out. For a figure, `subject` names that."""
    subject: str
    secret: str
    origin: Origin
    to_everybody: bool
    path: tuple[Span, ...]
    """The steps that carry it there."""
    condition: Span | None
    """The test that gives it away, if one does."""
    moved_to: str
    """The hidden zone that the card was put in on the way, if any."""


class TooLarge(Exception):
    """The analysis has given up. It has found the leaks in `args[0]`."""


def find_leaks(program: Program, meant: Meant, figures: dict[str, Span]) -> list[Leak]:
    """The leaks of the flow, and of those figures whose places are given."""
    fields = (field for event in program.events for field in event.fields)
    if not hidden_runs(program) and not any(f.secret and f.name != "card" for f in fields):
        return []
    return _Interpreter(program, meant).run(figures)


class _Interpreter:
    def __init__(self, program: Program, meant: Meant) -> None:
        self._program = program
        self._meant = meant
        self._sight = Sight(program)
        self._joins = join_points(program)
        self._leaks: dict[Leak, None] = {}
        self._written: dict[int, Span] = {}
        self._audiences: dict[int, Expression] = {}
        """The last value that was stored in each slot, in case it is an audience."""
        self._moved: dict[int, str] = {}
        self._reveals: list[tuple[int | Shown, Audience]] = []
        self._outside: dict[Region, set[int]] = {}
        """The slots that are live where each region begins."""
        self._reported: set[tuple[Span | None, str]] = set()
        """The conditions that have been found to give a secret away. Once is enough."""
        self._contexts: dict[int, set[tuple[int, ...]]] = {}
        self._depth = 0
        self._work = 0

    @property
    def _state(self) -> State:
        return self._sight.state

    def run(self, figures: dict[str, Span]) -> list[Leak]:
        """The worklist algorithm. A point's state is the join of the latest from each way in."""
        for figure in self._program.figures:
            if figure.base in figures and (viewers := self._sight.table(figure.audience)):
                sink = Sink(Channel.FIGURE, figures[figure.base], viewers, figure.base)
                self._report(sink, self._sight.taint(figure.value, figure.caption))
        start: _Point = (), 0
        ways_in: dict[_Point, dict[_Point, State]] = {start: {start: State()}}
        entered: dict[_Point, tuple[int, State]] = {}
        ranks = reverse_postorder(self._program)
        waiting: dict[_Point, tuple[int, ...]] = {start: ()}
        while waiting:
            del waiting[point := min(waiting, key=waiting.__getitem__)]
            state = reduce(State.joined, ways_in[point].values())
            visits, before = entered.get(point, (0, None))
            if before and visits > 2 * len(ways_in[point]) + 2:
                state = state.joined(before)  # Only growing states are sure to settle.
            if state == before:
                continue
            entered[point], self._sight.state = (visits + 1, state), state.copy()
            for target, after in self._block(*point):
                ended = Region(*target)
                after.control = {r: t for r, t in after.control.items() if t and r != ended}
                ways_in.setdefault(target, {})[point] = after
                # A routine comes just before the block that it returns to.
                waiting[target] = (*(2 * ranks[n] - 1 for n in target[0]), 2 * ranks[target[1]])
        return list(self._leaks)

    def _block(self, calls: tuple[int, ...], index: int) -> list[tuple[_Point, State]]:
        block = self._program.blocks[index]
        self._reveals.clear()
        if not block.risky:
            self._state.mover = None  # Looking ahead ends here.
        self._run(block.statements)
        state = self._state
        match block.exit:
            case Jump(target):
                return [((calls, target), state)]
            case Branch() as branch:
                return self._branch(calls, Region(calls, self._joins[index]), branch)
            case Call(target, _, then):
                known, inner = self._contexts.setdefault(target, set()), (*calls, then)
                if then in calls or (calls[1:] and inner not in known and len(known) >= _CONTEXTS):
                    return [((calls, then), state)]
                known.add(inner)
                return [((inner, target), state)]
            case Return() if calls:
                state.control = {r: t for r, t in state.control.items() if r.calls != calls}
                return [((calls[:-1], calls[-1]), state)]
            case Ask(seat, decision):
                answers = self._ask(seat, self._program.decisions[decision])
                return [((calls, target), after) for target, after in answers]
            case AwaitChance(number):
                chance = self._program.chances[number]
                self._assign(chance.slot, self._sight.taint(chance.domain), chance.site.span)
                if chance.action == "deal":
                    self._state.slots[chance.slot] = frozenset(
                        secret._replace(member=None) for secret in self._state.slots[chance.slot]
                    )
                return [((calls, chance.block), state)]
            case Refuse(refusal):
                self._refusal(refusal, state.mover, self._control())
            case Halt() | Return():
                self._flush()
            case _:
                assert_never(block.exit)
        return []

    def _branch(
        self, calls: tuple[int, ...], region: Region, branch: Branch
    ) -> list[tuple[_Point, State]]:
        state = self._state
        if isinstance(dead_end := self._program.blocks[branch.otherwise].exit, Refuse):
            self._refusal(dead_end.refusal, state.mover, self._sight.taint(branch.test))
        elif taint := self._condition(branch.test, branch.span):
            self._outside[region] = {*state.slots}
            state.control[region] = union(state.control.get(region, CLEAN), taint)
        arms = (branch.then, True), (branch.otherwise, False)
        return [((calls, to), self._assuming(state, branch.test, holds)) for to, holds in arms]

    def _assuming(self, state: State, test: Expression, holds: bool) -> State:
        """A copy of the state for one arm. Where nothing was chosen, the choice is no secret."""
        state = state.copy()
        match test:
            case Binary(Op.EQ | Op.NE as op, Load(Const(slot)), Const(0)) if slot in state.slots:
                if holds == (op is Op.EQ) and not self._sight.taint(test):
                    state.slots[slot] = CLEAN
        return state

    def _run(self, statements: Sequence[Statement]) -> None:
        self._work += 1 + len(statements)
        if self._work > _MOST_WORK:
            raise TooLarge(list(self._leaks))
        for statement in statements:
            match statement:
                case Store():
                    self._store(statement)
                case MoveAll(source, None):
                    self._state.arrays.pop(self._sight.array(source) or 0, None)
                case MoveCard(_, _, target) | MoveAll(_, target) if target:
                    self._expire(target)
                case If() | While():
                    self._nested(statement)
                case Emit():
                    self._event(statement, self._program.events[statement.event])
                case Tick():
                    pass

    def _nested(self, statement: If | While) -> None:
        """What a loop shows, it is taken to show of all that it goes through."""
        sight, first = self._sight, len(self._reveals)
        self._depth += 1
        region = Region((), -self._depth)

        def after(start: State, body: Sequence[Statement], holds: bool = True) -> State:
            sight.state = self._assuming(start, statement.test, holds)
            self._state.control[region] = self._condition(statement.test, statement.span)
            self._run(body)
            del self._state.control[region]
            return self._state

        state = self._state
        self._outside[region] = {*state.slots}
        if isinstance(statement, If):
            state = after(state, statement.then).joined(after(state, statement.otherwise, False))
        elif statement.span is None:
            state = state.joined(after(state, statement.body))  # Its rounds are all alike.
        else:
            while (more := state.joined(after(state, statement.body))) != state:
                state = more
        sight.state = state
        self._depth -= 1
        if isinstance(statement, While) or statement.span is None:
            body = statement.body if isinstance(statement, While) else ()
            stores = (store.address for store in stores_in(body))
            changing = [address.value for address in stores if isinstance(address, Const)]
            for what, audience in dict.fromkeys(self._reveals[first:]):
                if isinstance(what, Shown) and any(
                    map((what.member or sight.everybody).reads, changing)
                ):
                    what = what._replace(member=None)
                steady = frozenset(t for t in audience if not any(map(t.reads, changing)))
                self._reveal(what, steady)

    def _condition(self, test: Expression, span: Span | None) -> Taint:
        if span is None:
            return CLEAN
        secrets = self._unmeant(self._sight.taint(test), span)
        return frozenset(
            secret._replace(condition=secret.condition or span)
            for secret in secrets
            if secret.origin not in (*_OPEN, Origin.FACE_DOWN)
            and (secret.condition or span, secret.name) not in self._reported
        )

    def _control(self) -> Taint:
        return union(CLEAN, *self._state.control.values())

    def _unmeant(self, taint: Taint, span: Span | None) -> Taint:
        return frozenset(s for s in taint if not (span and self._meant(s.name, span)))

    def _store(self, store: Store) -> None:
        sight, address, span = self._sight, store.address, store.span
        if span is None and self._is_on_a_stack(store):
            return
        if isinstance(address, Const) and address.value >= self._program.frames:
            slot, table = address.value, sight.lasting_table(store.value)
            if isinstance(store.value, Binary | Cond) and slot not in self._sight.counters:
                self._audiences[slot] = store.value
            # A slot that is first written inside a branch is dead by the end of it.
            control = (t for r, t in self._state.control.items() if t and slot in self._outside[r])
            self._assign(slot, union(sight.taint(store.value), *control), span)
            if table and slot not in self._sight.counters and not table.reads(slot):
                self._state.tables[slot] = table
            return
        if (array := sight.array(address)) is not None and not sight.parts(address)[0]:
            taint = union(sight.taint(address, store.value), self._control())
            old = self._state.arrays.get(array, CLEAN)
            carried = (s._replace(carriers=(array,)) for s in self._unmeant(taint, span))
            self._state.arrays[array] = union(old, carried)
            return
        parts, _ = sight.parts(address)
        if span and parts:
            self._set(store, span, parts)
        self._expire(address)
        roots = {table.root for table in self._state.tables.values()}
        for slot in {part.address for part in parts} & (
            roots | {address.value} if isinstance(address, Const) else roots
        ):
            self._state.forget(slot)

    def _is_on_a_stack(self, store: Store) -> bool:
        """Whether it saves or restores a frame. A recursive call is skipped, so needs neither."""
        source = store.value.address if isinstance(store.value, Load) else FALSE
        for address in (store.address, source):
            match address:
                case Binary(Op.ADD, Load(Const(height)), Const(stack)):
                    if height in self._sight.counters and stack >= self._program.frames:
                        return True
        return False

    def _set(self, store: Store, span: Span, parts: Sequence[Zone | Variable]) -> None:
        sight, variable = self._sight, parts[0]
        if not isinstance(variable, Variable) or variable.address == self._program.turn:
            return
        name, viewers = name_of(variable), sight.owners(store.address)
        value, where = sight.taint(store.value), sight.taint(store.address)
        taint = union(value, where, self._control())
        if any(~part.audience & sight.everybody.rows[0] for part in parts):
            if value and all(secret.origin in _OPEN for secret in union(value, self._control())):
                self._report(Sink(Channel.NO_SECRET, span, viewers, name), value)
            taint = frozenset(secret for secret in taint if secret.origin not in _UNASKED)
        channel = Channel.BOOKKEEPING if variable.bookkeeping else Channel.VARIABLE
        self._tell(Sink(channel, span, viewers, name), taint)

    def _assign(self, slot: int, taint: Taint, span: Span | None) -> None:
        state = self._state
        state.slots[slot], known = self._unmeant(taint, span), slot in state.slots
        if known:
            state.forget(slot)
        if taint := state.slots[slot]:
            state.slots[slot] = frozenset(secret.carried_by(slot) for secret in taint)
            if span:
                self._written[slot] = span

    def _expire(self, address: Expression) -> None:
        """What has been shown of a zone or variable no longer tells what it holds."""
        if self._state.shown:
            names = set(map(name_of, self._sight.parts(address)[0]))
            self._state.shown = frozenset(f for f in self._state.shown if f.name not in names)

    def _event(self, emit: Emit, event: EventType) -> None:
        sight, kind = self._sight, event.kind
        if kind in (EventKind.FIRED, EventKind.END, EventKind.HIDE, EventKind.SET):
            return  # A variable is judged where it is stored.
        fields = list(zip(event.fields, emit.values, strict=True))
        audience, listeners = self._audience(emit.audience)
        if kind in (EventKind.MOVE, EventKind.ROLL):
            self._outcome(emit, event, audience)
            return
        if event.veiled:
            listeners = [(sight.everybody, CLEAN)]
        named = [code for field, code in fields if field.sort in (Sort.ZONE, Sort.VARIABLE)]
        if kind not in (*_SHOWS_CARDS, EventKind.REVEAL):
            named = list(emit.values)
        taint = sight.taint(*named, emit.listing if kind is EventKind.PIECE else None)
        if kind is EventKind.OUT:
            taint = frozenset(secret for secret in taint if secret.origin not in _UNASKED)
        channel = Channel.SENTENCE if kind is EventKind.SAY else Channel.EVENT
        for viewers, membership in listeners:
            self._tell(Sink(channel, event.span, viewers), taint)
            self._tell(Sink(Channel.OCCURRENCE, event.span, viewers), self._control() | membership)
        if kind is EventKind.OUT:
            self._reveal_value(emit.values[0], audience, only=_UNASKED)
        elif kind is EventKind.TURN and isinstance(seat := emit.values[0], Load):
            if isinstance(seat.address, Const):
                self._state.slots[seat.address.value] = CLEAN
        elif kind is EventKind.REVEAL:
            self._reveal_part(emit.values[0], audience)
        elif kind in _SHOWS_CARDS:
            self._cards(emit, event, audience)

    def _cards(self, emit: Emit, event: EventType, audience: Audience) -> None:
        sight = self._sight
        fields = {field.name: code for field, code in zip(event.fields, emit.values, strict=True)}
        if (target := fields.get("to")) and fields.get("face_down", FALSE) == FALSE:
            audience |= {sight.owners(target)}
        if card := fields.get("card"):
            self._reveal_value(card, audience)
            if target and isinstance(card, Load) and isinstance(card.address, Const):
                for part in sight.parts(target)[0][:1]:
                    self._moved[card.address.value] = name_of(part)
        match emit.listing:
            case Each(_, Held(zone, 1, high), where) if (
                where == TRUE and high == self._program.cards
            ):
                self._reveal_part(zone, audience)
                if (array := sight.array(zone)) is not None:
                    self._reveal(array, audience)
            case Each(domain=Held()) | None:
                pass
            case listing if "position" in fields and self._depth:
                self._reveal_part(fields["zone"], audience)
            case listing:
                for slot in sight.reads(listing).slots:
                    self._reveal_value(Load(Const(slot)), audience)

    def _outcome(self, emit: Emit, event: EventType, audience: Audience) -> None:
        """A move's arguments and a roll's result are new secrets, or else are no secret."""
        is_roll = event.kind is EventKind.ROLL
        if is_roll:
            self._tell(Sink(Channel.OCCURRENCE, event.span, self._sight.everybody), self._control())
        for field, code in [*zip(event.fields, emit.values, strict=True)][0 if is_roll else 1 :]:
            if not (isinstance(code, Load) and isinstance(code.address, Const)):
                continue
            slot, name = code.address.value, event.rule if is_roll else field.name
            old = self._state.slots.get(slot, CLEAN)
            if is_roll and not field.secret:
                self._tell(Sink(Channel.EVENT, event.span, self._sight.everybody), old)
            origin = (_UNASKED if field.secret else _OPEN)[0 if is_roll else 1]
            if field.secret and not is_roll and (zones := sorted(s.name for s in old)):
                name, origin = zones[0], Origin.ZONE
            self._state.slots[slot] = frozenset({Secret(name, origin, audience, None, (slot,))})
            self._written[slot] = event.span

    def _audience(self, code: Expression) -> tuple[Audience, list[tuple[SeatTable, Taint]]]:
        """Who is surely in an audience; and who may be, each with what decides that."""
        sight = self._sight
        if table := sight.table(code):
            return frozenset({table}), [(table, sight.taint(code))]
        match code:
            case Binary(Op.BIT_OR, left, right):
                (a, some), (b, more) = self._audience(left), self._audience(right)
                return a | b, some + more
            case Cond(test, Const(bit), Const(0)):
                return frozenset(), [(sight.tables.constant(bit), sight.taint(test))]
            case Binary(Op.SUB):
                return frozenset(), []  # Those who have just come to see something.
            case Load(Const(slot)) if slot in self._audiences:
                return self._audience(self._audiences[slot])
        return frozenset(), [(sight.tables.constant(1), sight.taint(code))]

    def _reveal_value(
        self, code: Expression, audience: Audience, only: Sequence[Origin] = tuple(Origin)
    ) -> None:
        """Shows a slot, the one that it is a copy of, and the chosen cards that it is one of."""
        table = self._sight.tables.of(code, {})
        slots = {table.root} if table and table == self._sight.tables.itself(table.root) else set()
        if isinstance(code, Load) and isinstance(code.address, Const):
            slots.add(code.address.value)
        taint = self._sight.taint(code)
        slots |= {n for secret in taint for n in secret.carriers if n in self._state.arrays}
        if any(secret.origin in only for secret in taint):
            for slot in slots:
                if isinstance(slot, int):
                    self._reveal(slot, audience)

    def _reveal_part(self, address: Expression, audience: Audience) -> None:
        parts, member = self._sight.parts(address)
        for name in set(map(name_of, parts)):
            self._reveal(Shown(name, member, audience), audience)

    def _reveal(self, what: int | Shown, audience: Audience) -> None:
        def seen(secret: Secret) -> Secret | None:
            shown = what.covers(secret) if isinstance(what, Shown) else what in secret.carriers
            return self._sight.widened(secret, audience) if shown else secret

        self._reveals.append((what, audience))
        self._state.change(seen)
        if isinstance(what, Shown):
            self._state.shown |= {what._replace(audience=audience)}

    def _ask(self, seat: Expression, decision: Decision) -> list[tuple[int, State]]:
        sight, span = self._sight, decision.site.span
        self._tell(Sink(Channel.OCCURRENCE, span, sight.everybody), self._control())
        self._tell(Sink(Channel.EVENT, span, sight.everybody), sight.taint(seat))
        self._flush()
        self._state.control.clear()  # If it was a secret that play is here, it is one no longer.
        table = sight.table(seat)
        viewers = table.mapped(lambda row: 1 << max(row, 0)) if table else sight.everybody
        self._state.mover = viewers
        self._report(Sink(Channel.PROMPT, span, viewers), sight.taint(decision.question))
        self._refusal(decision.refusal, viewers, CLEAN)
        start, answers = self._state, []
        for option in decision.options:
            sight.state = start.copy()
            self._option(option, viewers, span)
            answers.append((option.block, self._state))
        return answers

    def _option(self, option: Option, chooser: SeatTable, span: Span) -> None:
        sight, picked = self._sight, []
        for clause in option.clauses:
            match clause:
                case Pick(temp=temp, each=each, slot=slot):
                    span, taint = clause.refusal.span, sight.taint(each)
                    self._report(Sink(Channel.MOVES, span, chooser), taint)
                    if each.item == Temp(each.temp):
                        sight.ranges[Temp(temp)] = sight.ranges[slot] = each
                    is_card = (
                        clause.sort is Sort.THING
                        and max(clause.values, default=0) <= self._program.cards
                    )
                    picked.append(
                        (slot, frozenset(s for s in taint if is_card and s.origin is Origin.ZONE))
                    )
                case Bind(temp, value):
                    sight.bound[temp] = value, sight.taint(value)
                case Guard(test, refusal):
                    self._refusal(refusal, chooser, sight.taint(test))
                    span = refusal.span if not option.picks else span
        self._report(
            Sink(Channel.LABEL, self._action_span(option, span), chooser, option.action),
            sight.taint(option.label),
        )
        sight.bound.clear()
        for slot, taint in picked:
            self._assign(slot, taint, None)

    def _action_span(self, option: Option, otherwise: Span) -> Span:
        for statement in self._program.blocks[option.block].statements:
            if isinstance(statement, Emit):
                return self._program.events[statement.event].span
        return otherwise

    def _refusal(self, refusal: Refusal, mover: SeatTable | None, test: Taint) -> None:
        if mover:
            self._report(Sink(Channel.MOVES, refusal.span, mover), test)
            self._report(Sink(Channel.REFUSAL, refusal.span, mover), self._sight.taint(refusal))

    def _tell(self, sink: Sink, taint: Taint) -> None:
        decided = (s for told in self._state.told.values() for s in told if s.condition)
        if taint and (unknown := self._unknown(sink, taint.difference(decided))):
            self._state.told[sink] = union(self._state.told.get(sink, CLEAN), unknown)

    def _flush(self) -> None:
        for sink, taint in self._state.told.items():
            self._report(sink, taint)
        self._state.told = {}
        if self._reported:
            self._state.change(lambda s: None if (s.condition, s.name) in self._reported else s)

    def _unknown(self, sink: Sink, taint: Taint) -> Taint:
        if sink.channel is Channel.NO_SECRET:
            return self._unmeant(taint, sink.span)
        return frozenset(
            secret
            for secret in self._unmeant(taint, sink.span)
            if secret.origin not in _OPEN
            and (secret.origin is not Origin.FACE_DOWN or sink.channel in _QUOTES)
            and not self._sight.knows(sink.viewers, secret)
        )

    def _report(self, sink: Sink, taint: Taint) -> None:
        seats = self._sight.everybody.rows[0]
        to_everybody = all(row & seats == seats for row in sink.viewers.rows)
        for secret in self._unknown(sink, taint):
            path = dict.fromkeys(self._written[n] for n in secret.carriers if n in self._written)
            moved = next((self._moved[n] for n in secret.carriers if n in self._moved), "")
            leak = Leak(
                sink.channel,
                sink.span,
                sink.subject,
                secret.name,
                secret.origin,
                to_everybody,
                tuple(path),
                secret.condition,
                moved,
            )
            if (secret.condition, secret.name) not in self._reported:
                self._leaks[leak] = None
            if secret.condition:
                self._reported.add((secret.condition, secret.name))

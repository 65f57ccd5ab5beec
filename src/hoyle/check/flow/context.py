"""The context in which a step is lowered, and the operations that all kinds of step share."""

from collections.abc import Callable, Hashable, Mapping, Sequence

from attrs import Factory, define, evolve, frozen

from hoyle.analysis.folding import Bindings, add, binary, cond, nonzero, slot, within
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import collections, lower
from hoyle.check.flow.graph import Graph
from hoyle.check.flow.repetition import History
from hoyle.check.flow.routines import Allocation, CallGraph, Routine
from hoyle.check.flow.snapshots import Snapshot
from hoyle.check.flow.undecided import decide
from hoyle.check.piles import Located, located, member_of, pile_of
from hoyle.check.values import (
    Collection,
    ErrorValue,
    Family,
    Reached,
    Scalar,
    Type,
    Value,
    Zone,
    sort_of,
)
from hoyle.core.expressions import (
    Const,
    Each,
    Expression,
    Held,
    Load,
    Lookup,
    Op,
    Range,
    Reduce,
    Site,
)
from hoyle.core.program import Program
from hoyle.core.refereeing import NamedSlots
from hoyle.core.statements import Emit, Refuse, Tick
from hoyle.core.texts import SILENCE, Sentence
from hoyle.core.visibility import EVERYBODY, EventKind, EventType, Field, Refusal, Sort
from hoyle.source import Span
from hoyle.syntax.expressions import Message
from hoyle.syntax.rules import Action, Effect, Law, Procedure, Reaction, Trigger
from hoyle.syntax.steps import Block
from hoyle.syntax.uses import leaves_rule

ALL = Const(EVERYBODY)

_BITS = 30
_POWERS = (0, *(1 << n for n in range(_BITS)), 0)
_LOGS = tuple(next((n for n in range(_BITS) if 2**n % 37 == rest), 0) for rest in range(37))
"""The powers of 2 that fit in a word all differ modulo 37."""


@frozen
class TurnBlocks:
    """The blocks by which a turn of one `take turns` starts again, or is cut short."""

    routine: Routine
    seat: int
    """The address of the seat whose turn it is."""
    checkpoint: int
    """It is to note which calls are under way, before each turn starts."""
    start: int
    again: int
    """It is to go back to those calls, and then leads to `start`."""
    forfeit: int
    """It is to go back to those calls, and then leads to the end of the turn."""


@frozen
class RestartPoint:
    """A block at which play can be taken up from a position."""

    routine: Routine
    step: str
    block: int
    seat: int | None = None
    in_scope: tuple[Allocation, ...] = Factory(lambda p: (*p.routine.in_scope,), takes_self=True)


@define
class Lowering:
    """The mutable state of lowering one program, which all its steps share."""

    env: Environment
    run: "Callable[[Context, Block], Context]"
    actions: Mapping[str, Action]
    procedures: Mapping[str, Procedure]
    frames: int
    traced: bool
    next_seat: int
    """The address of the seat that goes next, in the innermost `take turns`."""
    history: History
    turns: list[TurnBlocks] = Factory(list)
    forfeits: dict[tuple[int | None, int | None], int] = Factory(dict)
    """For each `everyone at once` by its scheduler, and each seat, the block that ends its part."""
    restarts: list[RestartPoint] = Factory(list)
    slot_names: dict[int, NamedSlots] = Factory(dict)
    """The slots of frames that hold a name's value, or that have a part to play in the turns."""
    entries: list[int] = Factory(list)
    """The blocks by which a referee steps in."""
    graph: Graph = Factory(Graph)
    calls: CallGraph = Factory(lambda self: CallGraph(self.env, self.graph), takes_self=True)
    watched: list[tuple[Trigger | Law, dict[int, tuple[Scalar, ...]]]] = Factory(list)
    """Each rule that waits for a card, with the address and the indexes of each of its zones."""
    filled: set[int] = Factory(set)
    """The addresses of the zones that some step puts cards in."""
    effects: dict[int, Effect] = Factory(dict)
    """The effect of each card that has one."""
    nesting: Span | None = None
    """The line that says how deep effects nest."""
    reactions: dict[str, list[Reaction]] = Factory(dict)
    """By the procedure that they answer."""
    cancels: dict[Routine, int] = Factory(dict)
    """For each procedure whose reactions are being lowered, its last block."""
    patterns: dict[Hashable, Collection] = Factory(dict)
    """The things that a trigger waits for, where they never change."""
    open_triggers: list[str] = Factory(list)
    """The triggers that are being lowered."""
    deferred: list[tuple[Routine, str, Callable[[], None]]] = Factory(list)
    """Calls that are still to be lowered: the caller, the trigger, and what lowers the call."""
    used: set[Span] = Factory(set)
    """The rules with steps that some step uses."""
    idle: set[Span] = Factory(set)
    """The rules with steps that the flow never reaches."""
    asking: dict[str, int] = Factory(lambda: {"": 0})
    """The actions that a question can be part of, each with its index."""
    mutable: set[int] = Factory(set)
    """The slots of frames that a `var` step has named, and that later steps may assign to."""
    interruptions: list[tuple[int, Span]] = Factory(list)
    """Each choice that an action puts to a named seat, with the block that follows it."""
    openings: set[int] = Factory(set)
    """The blocks that ask for a move that is no part of an action."""
    refusing: set[Span] = Factory(set)
    """The conditions and definitions whose refusals some guard gives."""
    snapshots: tuple[Snapshot, Snapshot] | None = None
    """If the game can undo, the position before the action under way, and before the last one."""
    beginning: int | None = None
    """If the game can start again, the block at which it does."""
    narrated: set[Span] = Factory(set)
    """The steps that the rule file tells of in its own words."""
    unmetered: Program | None = None
    """The game's own program as it was before metering, which is simpler to analyse."""


@frozen
class Context:
    """What surrounds one step: its names, its routine, and the constructs that it is inside."""

    lowering: Lowering
    scope: Scope
    rule: str
    routine: Routine
    in_action: bool = False
    action: int | None = 0
    """The innermost action, by its index in `Lowering.asking`, or None for that of the caller."""
    loop_exit: int | None = None
    rule_exit: tuple[str, int] | None = None
    """The rule that `stop NAME` can leave from here, and the block that follows its steps."""
    proxy: Scalar | None = None
    """The seat that makes the choices of `me`, within `choose ... for`."""
    in_turn: bool = False
    scheduler: int | None = None
    """Within `everyone at once`, the block that turns to the next seat."""
    ends_turn: bool = False
    """Whether nothing is left of the turn after this step."""
    resigning: bool = False
    """Whether the steps follow from a resignation, and so may interrupt any others."""
    quiet: bool = False
    """Whether triggers are off."""
    chooser: Expression | None = None
    """Within a choice, the seat as the step writes it."""
    checked_choice: Span | None = None
    """A choice of cards that the action's own clauses have found possible."""

    @property
    def env(self) -> Environment:
        return self.lowering.env

    @property
    def graph(self) -> Graph:
        return self.lowering.graph

    @property
    def lane(self) -> int | None:
        """Within `everyone at once`, the seat that goes through the block."""
        return self.scope.me.constant if self.scheduler is not None and self.scope.me else None

    def run(self, block: Block) -> "Context":
        return self.lowering.run(self, block)

    def naming(self, name: str, value: Value | ErrorValue) -> "Context":
        self.note_name(name, value)
        return evolve(self, scope=self.scope.with_name(name, value))

    def naming_all(self, names: Mapping[str, Value | ErrorValue]) -> "Context":
        for name, value in names.items():
            self.note_name(name, value)
        return evolve(self, scope=evolve(self.scope, names={**self.scope.names, **names}))

    def note_name(
        self, name: str, value: Value | ErrorValue | None, is_needed: bool = True
    ) -> None:
        """If a slot holds a value, note what it is called, unless that is known."""
        match value:
            case Scalar(Load(Const(address)), type_):
                slots = NamedSlots(name, address, 1, sort_of(type_), is_needed)
            case Zone(Load(Const(address))):
                slots = NamedSlots(name, address, 1, Sort.ZONE, is_needed)
            case _:
                return
        self.lowering.slot_names.setdefault(address, slots)

    def as_seat(self, seat: Scalar | None) -> "Context":
        self.note_name("me", seat)
        return evolve(self, scope=evolve(self.scope, me=seat), proxy=None)

    @property
    def as_chooser(self) -> "Context":
        """The context in which `me` is the seat that is asked to choose."""
        return self.as_seat(self.proxy) if self.proxy else self

    def inside(self, rule: str, span: Span, names: Mapping[str, Value | ErrorValue]) -> "Context":
        """The context in the body of an action or a procedure."""
        scope = self.scope.entering(rule, span, names)
        return evolve(self, scope=scope, rule=rule, loop_exit=None, rule_exit=None)

    def whole_rule(self, body: Block, write: "Callable[[Context], object]") -> None:
        """Write the steps of the current rule, so that `stop NAME` can leave them."""
        if leaves_rule(body):
            end = self.graph.block()
            write(evolve(self, rule_exit=(self.rule, end)))
            self.graph.enter(end)
        else:
            write(self)

    def allocate(self, size: int, span: Span) -> int:
        """The address of new slots in the current routine's frame."""
        address = self.env.allocate(size, span)
        self.routine.frame += range(address, address + size)
        self.routine.in_scope.append(Allocation(address, size, span))
        return address

    def variable(self, span: Span, start: Expression | int | None = None) -> int:
        """The address of a new slot for the flow's own use."""
        address = self.allocate(1, span)
        if start is not None:
            self.graph.store(address, start)
        return address

    def kept(self, code: Expression, span: Span) -> Expression:
        """The value as it is now: a constant or a slot of a frame."""
        match code:
            case Const():
                return code
            case Load(Const(address)) if address >= self.lowering.frames:
                if address not in self.lowering.mutable:
                    return code
        return slot(self.variable(span, code))

    def kept_scalar(self, value: Scalar, span: Span) -> Scalar:
        """A card from a list is decided first, and is then known by its label, if it has one."""
        origin = value.origin and self.kept_zone(value.origin, span)
        if value.origin and value.origin.position and (pile := pile_of(self.env, origin)):
            at, labels = self.kept(value.origin.position, span), pile.order.labels
            if pile.may_be_undecided:
                decide(self.graph, pile, at)
            if labels is not None:
                label = cond(nonzero(at), pile.read(labels, at), Const(0))
                origin = evolve(pile.zone, label=self.kept(label, span))
        return Scalar(self.kept(value.code, span), value.type, origin)

    def kept_zone(self, zone: Zone, span: Span) -> Zone:
        label = zone.label and self.kept(zone.label, span)
        address = self.kept(zone.address, span)
        return evolve(zone, address=address, position=None, label=label, off_board=None)

    def kept_collection(self, source: Collection, span: Span) -> Collection:
        bindings: Bindings = ()
        for temp, value in source.bindings:
            bindings += ((temp, self.kept(within(bindings, value), span)),)
        domain = collections.with_operands(
            source.domain, lambda operand: self.kept(within(bindings, operand), span)
        )
        origin = source.origin
        if origin and isinstance(source.domain, Held) and origin.address == source.domain.zone:
            assert isinstance(domain, Held)
            origin = evolve(origin, address=domain.zone)
        origin = origin and self.kept_zone(origin, span)
        kept = evolve(source, domain=domain, bindings=bindings, origin=origin)
        is_copied = source.sorted or source.is_searched or located(source.item)
        return self._copied(kept, span) if is_copied else kept

    def _through_group(
        self, group: Collection, member: int, span: Span, visit: Callable[[], None]
    ) -> None:
        """Puts each member in a slot, ascending. One search finds a word of them, as bits."""
        assert isinstance(group.domain, Range)
        base, bits = self.variable(span, group.domain.low), self.variable(span)

        def bit(place: Expression) -> Expression:
            step = binary(Op.SUB, place, slot(base))
            return Lookup(_POWERS, binary(Op.MIN, binary(Op.MAX, add(step, 1), 0), _BITS + 1))

        def next_bit(_: Context) -> None:
            lowest = binary(Op.BIT_AND, slot(bits), binary(Op.SUB, 0, slot(bits)))
            self.graph.store(member, add(slot(base), Lookup(_LOGS, binary(Op.MOD, lowest, 37))))
            self.graph.store(bits, binary(Op.BIT_AND, slot(bits), add(slot(bits), -1)))
            visit()

        def next_word(inner: Context) -> None:
            self.graph.store(
                bits, collections.reduced(self.env, Reduce.SUM, evolve(group, item=bit))
            )
            inner.loop(nonzero(slot(bits)), span, next_bit)
            self.graph.store(base, add(slot(base), _BITS))

        self.loop(binary(Op.LE, slot(base), group.domain.high), span, next_word)

    def _copied(self, source: Collection, span: Span) -> Collection:
        """The members as they are now, in slots of the frame. After them lie any cards' labels."""
        length, present, item = collections.indexed(self.env, source)
        pile, most = pile_of(self.env, source.origin), source.most
        has_labels = bool(pile and pile.order.labels and located(item))
        first = self.allocate(most * (1 + has_labels), span)
        index, end = self.variable(span, 0), self.variable(span, first)

        def append() -> None:
            card = lower.bound(source.bindings, member_of(evolve(source, item=item), slot(index)))
            assert isinstance(card, Scalar)
            card = self.kept_scalar(card, span)
            self.graph.store(slot(end), card.code)
            if has_labels and card.origin and card.origin.label:
                self.graph.store(add(slot(end), most), card.origin.label)
            self.graph.store(end, add(slot(end), 1))

        def round_(_: Context) -> None:
            self.graph.branch(within(source.bindings, present(slot(index))), append)
            self.graph.store(index, add(slot(index), 1))

        if isinstance(source.where, Reached):
            item = source.item or (lambda place: place)
            self._through_group(source, index, span, append)
        else:
            self.loop(binary(Op.LT, slot(index), within(source.bindings, length)), span, round_)
        copies = Located(Load, label=lambda at: Load(add(at, most))) if has_labels else Load
        domain = Range(Const(first), add(slot(end), -1))
        source = evolve(source, sorted=False, is_searched=False)
        return evolve(source, domain=domain, where=None, item=copies, bindings=())

    def kept_value(self, value: Value, span: Span) -> Value:
        match value:
            case Scalar():
                return self.kept_scalar(value, span)
            case Zone():
                return self.kept_zone(value, span)
            case Collection():
                return self.kept_collection(value, span)
            case Family():
                return evolve(value, base=self.kept(value.base, span))

    def tick(self, span: Span) -> None:
        """Mark the start of a loop's round. Metering words the fault, and sets the price."""
        self.graph.emit(Tick(Site(span, "")))

    def loop(self, test: Expression, span: Span, round_: "Callable[[Context], object]") -> None:
        """A loop that `stop` can leave."""

        def body(after: int) -> None:
            self.tick(span)
            round_(evolve(self, loop_exit=after, ends_turn=False))

        self.graph.loop(test, span, body)

    def refusal(self, rule: str, message: Message | None, default: Sentence, span: Span) -> Refusal:
        if message is None:
            return Refusal(rule, default, (), span)
        sentence, values = lower.message(self.scope, message)
        return Refusal(rule, sentence, tuple((sort_of(v.type), v.code) for v in values), span)

    def demand(self, test: Expression, refusal: Refusal) -> None:
        """Make it a dead end if the test fails."""
        dead_end = self.graph.block()
        self.graph.builders[dead_end].exit = Refuse(refusal)
        self.graph.unless(test, dead_end)

    def announce(
        self,
        kind: EventKind,
        span: Span,
        sentence: Sentence,
        fields: Sequence[tuple[Field, Expression]] = (),
        *,
        listing: tuple[Field, Each] | None = None,
        audience: Expression = ALL,
        veiled: Sentence | None = None,
    ) -> None:
        event = EventType(
            kind,
            self.rule,
            tuple(field for field, _ in fields),
            listing[0] if listing else None,
            sentence,
            veiled,
            span,
            span in self.lowering.narrated,
        )
        index = self.graph.events.setdefault(event, len(self.graph.events))
        values = tuple(code for _, code in fields)
        self.graph.emit(Emit(index, audience, values, listing[1] if listing else None))

    def fired(self, span: Span) -> None:
        """Note that the current rule, which is declared at `span`, has come into play."""
        self.lowering.used.add(span)
        if self.lowering.traced:
            self.announce(EventKind.FIRED, span, SILENCE, audience=Const(0))


def field_of(name: str, value: Scalar, secret: bool = False) -> tuple[Field, Expression]:
    return Field(name, sort_of(value.type), secret), value.code


def read(address: int, type_: Type, origin: Zone | None = None) -> Scalar:
    return Scalar(slot(address), type_, origin)

"""The checker's state for one ruleset (`Environment`), and its lexical scopes (`Scope`)."""

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TypeVar

from attrs import evolve, field, frozen

from hoyle.analysis.folding import (
    Bindings,
    Evaluator,
    add,
    binary,
    is_cheap,
    negation,
    nonzero,
    slot,
    table,
)
from hoyle.check.catalogue import Catalogue
from hoyle.check.grids import Grid
from hoyle.check.report import AlreadyReported, LimitExceeded, Mistake, Report
from hoyle.check.texts import message_texts
from hoyle.check.values import (
    Cell,
    ErrorValue,
    Numbers,
    Scalar,
    Setting,
    Things,
    Type,
    Value,
    things,
)
from hoyle.core import visibility
from hoyle.core.expressions import TRUE, Expression, Load, Op, Temp
from hoyle.core.program import ASKED
from hoyle.core.refereeing import NamedSlots, Refereeing
from hoyle.core.texts import Text
from hoyle.core.things import Link, Shape
from hoyle.errors import Problem
from hoyle.limits import Limits
from hoyle.source import Span
from hoyle.syntax import rules
from hoyle.syntax.expressions import Alias, CanMove, Field, Index, Name, Repeats
from hoyle.syntax.steps import Show
from hoyle.syntax.uses import Uses
from hoyle.syntax.walk import nodes

T = TypeVar("T")
LastingChange = Callable[["Scope", Sequence[Value], Value], tuple[Bindings, Value]]
"""From a definition's arguments and its value, gives the new value and the bindings for it."""


class Lazy:
    """A declared value. It is worked out when first needed, so rules can stand in any order."""

    def __init__(self, name: Name, make: Callable[[], Value], report: Report) -> None:
        self.name = name
        self._make = make
        self._report = report
        self._value: Value | ErrorValue | None = None
        self._started = False

    def get(self) -> Value:
        if self._value is None:
            if self._started:
                raise Mistake(self.name.span, f"`{self.name.text}` depends on itself")
            self._started = True
            with self._report.noting():
                self._value = self._make()
            self._value = self._value or ErrorValue()
        if isinstance(self._value, ErrorValue):
            raise AlreadyReported
        return self._value


@frozen
class Audience:
    """How the audience of one zone or variable changes in play."""

    rule: rules.Zone | rules.Variable
    owner: int | None
    varies: bool
    """Whether what follows its `seen by` depends on the state."""
    shown: int | None
    """The address of the bits of those to whom it has been shown since it last changed."""


class Environment:
    """The symbol tables, the layout of the state and the budgets of one check of one ruleset."""

    def __init__(self, ruleset: rules.Ruleset, seating: Sequence[str], limits: Limits) -> None:
        self.ruleset = ruleset
        self.seating = seating
        self.limits = limits
        self.report = Report(ruleset)
        self.catalogue = Catalogue(limits)
        self.evaluator = Evaluator()
        self.tabulator = Evaluator()
        """For tables that only make play faster, and so must not use up the other's budget."""
        self.numbers = Numbers(-limits.number, limits.number)
        self.names: dict[str, Lazy | rules.Definition] = {}
        self.settings: dict[str, Setting] = {}
        self.seats: tuple[int, ...] = ()
        self.copies: dict[int, int] = {}
        """How many there are of each card."""
        self.card_tables: dict[str, tuple[int, ...]] = {}
        self.card_groups: dict[str, tuple[int, ...]] = {}
        """The cards that each name stands for at the head of a card's block."""
        self.lasting: dict[str, LastingChange] = {}
        """What cards do to each definition while they lie in some zone."""
        self.state = [0] * (ASKED + len(seating))
        self.zones: dict[int, visibility.Zone] = {}
        self.variables: dict[int, visibility.Variable] = {}
        self.shapes: list[Shape] = []
        self.grids: dict[int, Grid] = {}
        """The grid of each cell."""
        self.lettered: dict[int, rules.Shape] = {}
        """The rule that declares each cell with a name of its own."""
        self.grid_tables: dict[Hashable, tuple[tuple[int, ...], dict[int, tuple[int, ...]]]] = {}
        self.owned: dict[tuple[int, int], int] = {}
        """The piece without identity for each kind and seat."""
        self.positions: dict[int, tuple[int, Things]] = {}
        """For each piece, the address of the place where it stands, and all that this can be."""
        self.occupants: dict[tuple[int, ...], int] = {}
        """For the pieces of one declaration, the address of the first of them on each place."""
        self.shown: set[tuple[visibility.Zone, ...]] = set()
        """The zones that some step so far has shown."""
        self.audiences: dict[int, Audience] = {}
        """Those that change in play, by the address of their bits."""
        self.entered: set[str] = set()
        """The rules that have been checked, by the names that they have in a trail."""
        self.temps = 0
        self.open_temps: set[int] = set()
        self.links: Callable[[], Sequence[tuple[int, int]]] = tuple
        self.named_links: list[Link] = []
        self.plain_links: set[tuple[int, int]] = set()
        """The pairs of places that a shape or a lane joins."""
        self.distances: dict[Hashable, tuple[int, ...]] = {}
        self.routes: dict[Hashable, tuple[int, ...]] = {}
        self.built_in: dict[str, Callable[[], Value]] = {}
        self.refills: dict[int, int] = {}
        """The zone that each zone is refilled from, by their addresses."""
        self.shuffled: set[int] = set()
        """The addresses of the ordered zones in which a card can be undecided."""
        self.pool: int | None = None
        """The address of a scratch zone, for the cards that an undecided one may be."""
        self.per_copy: dict[str, tuple[Type, int]] = {}
        """The type and the first value of each variable that copies have."""
        self.teams: Callable[[], tuple[int, ...] | None] = tuple
        """The bits of each seat's team, or None if they depend on the state."""
        self.result = 0
        """The address of the `Result`."""
        self.turn = 0
        """The address of the count of turns."""
        self.playing: int | None = None
        """The address of the first seat's flag, if seats can drop out."""
        self.dice: set[int] = set()
        """The addresses of the variables that some step rolls."""
        self.repeats: Callable[[Scope, Repeats], Expression] = _only_in_play
        self.can_move: Callable[[Scope, CanMove], Expression] = _only_in_play
        """These two lower their tests, once there is a flow for them to ask about."""
        self.referee = Refereeing(0, 0, 0, 0, 0)
        """The slots that a referee needs."""
        self.remembered: list[NamedSlots] = []
        """What a position holds beside its variables, zones and frames."""
        self.plays_on = False
        """Whether the code now being lowered may run after a seat has resigned."""
        self._code = 0
        self._trail: list[Span] = []
        self._table_entries = 0

    @cached_property
    def nodes(self) -> tuple[object, ...]:
        """Every node of every rule, apart from the examples."""
        proper = (rule for rule in self.ruleset.rules if not isinstance(rule, rules.Example))
        return tuple(node for rule in proper for node in nodes(rule))

    @cached_property
    def uses(self) -> Uses:
        return Uses(self.ruleset)

    @cached_property
    def has_own_refusals(self) -> bool:
        return any(rule.refusal for rule in self.rules_of(rules.Definition))

    @cached_property
    def texts(self) -> dict[Span, Text]:
        """The text of each message, by its span."""
        return message_texts(self.ruleset)

    @cached_property
    def named_in_shows(self) -> set[str]:
        """The names of the zones and variables that some `show` shows."""
        shown = [node.what for node in self.nodes if isinstance(node, Show)]
        names = set()
        for what in shown:
            while isinstance(what, Index):
                what = what.target
            what = what.name if isinstance(what, Field) else what
            names |= {what.text} if isinstance(what, Name) else set()
        return names

    def setting_values(self) -> dict[str, object]:
        return {name: setting.value for name, setting in self.settings.items()}

    def rules_of(self, kind: type[T]) -> list[T]:
        return [rule for rule in self.ruleset.rules if isinstance(rule, kind)]

    def declare(self, name: Name, meaning: Callable[[], Value] | rules.Definition) -> None:
        if earlier := self.names.get(name.text):
            self.report.add(declared_twice(name, earlier.name))
        elif isinstance(meaning, rules.Definition):
            self.names[name.text] = meaning
        else:
            self.names[name.text] = Lazy(name, meaning, self.report)

    def declared(self, name: Name) -> Value:
        """The value of a rule's own name."""
        lazy = self.names.get(name.text)
        if not isinstance(lazy, Lazy) or lazy.name != name:
            raise AlreadyReported
        return lazy.get()

    def allocate(self, size: int, span: Span) -> int:
        if len(self.state) + size > self.limits.state:
            most = self.limits.state
            raise LimitExceeded(
                span,
                f"this takes the state of a game past {most:,} numbers, the limit",
                self.limits.advice("state"),
            )
        self.state += [0] * size
        return len(self.state) - size

    def reserve_table(self, entries: int, span: Span) -> None:
        self._table_entries += entries
        if self._table_entries > self.limits.tables:
            most = self.limits.tables
            raise LimitExceeded(
                span,
                f"this takes the game's tables past {most:,} numbers, the limit",
                self.limits.advice("tables"),
            )

    def temp(self) -> int:
        self.temps += 1
        return self.temps - 1

    def named(self, value: Scalar) -> tuple[Bindings, Scalar]:
        """The value in a form that may be repeated, and the bindings that this form needs."""
        if is_cheap(value.code):
            return (), value
        temp = self.temp()
        return ((temp, value.code),), Scalar(Temp(temp), value.type, value.origin)

    def variable_at(
        self, address: Expression, possible: Iterable[int], type_: Type, locked: str = ""
    ) -> Scalar:
        options = tuple(self.variables[each] for each in possible)
        return Scalar(Load(address), type_, cell=Cell(address, options, locked))

    def seat_index(self, seat: Expression) -> Expression:
        return table(seat, {each: index for index, each in enumerate(self.seats)})

    def is_playing(self, seat: Scalar) -> Expression:
        if self.playing is None:
            return self.has_stayed(seat)
        return Load(add(self.seat_index(seat.code), self.playing))

    def has_stayed(self, seat: Scalar) -> Expression:
        """Whether a seat has not resigned."""
        return negation(self.has_resigned(seat)) if self.plays_on else TRUE

    def has_resigned(self, seat: Scalar) -> Expression:
        bit = table(seat.code, {each: 1 << index for index, each in enumerate(self.seats)})
        return nonzero(binary(Op.BIT_AND, slot(self.referee.resigned), bit))

    @contextmanager
    def counting_leavers(self) -> Iterator[None]:
        """Within this, `others` and `playing` never change in a game where nobody drops out."""
        before, self.plays_on = self.plays_on, False
        try:
            yield
        finally:
            self.plays_on = before

    def seat_value(self, code: Expression) -> Scalar:
        return Scalar(code, things(self.seats))

    @property
    def here(self) -> Span:
        """The innermost expression or step that is being lowered."""
        return self._trail[-1] if self._trail else self.ruleset.span

    def spend(self, parts: int) -> None:
        """Count some code against the limit on its size, which also limits the time to check it."""
        self._code += parts
        if self._code > self.limits.code:
            raise LimitExceeded(
                self.here,
                f"the rules pass {self.limits.code:,} parts, the limit, once each is written "
                "out wherever it is used",
                self.limits.advice("code"),
            )

    @contextmanager
    def provisionally(self) -> Iterator[None]:
        """Give back the slots, temps and allowances that the code of the block takes."""
        size, before = len(self.state), (self.temps, self.pool, self._code, self._table_entries)
        try:
            yield
        finally:
            del self.state[size:]
            self.temps, self.pool, self._code, self._table_entries = before

    @contextmanager
    def deeper(self, span: Span, parts: int = 1) -> Iterator[None]:
        """Count one expression or step against the limits on size and depth."""
        self._trail.append(span)
        try:
            self.spend(parts)
            if len(self._trail) > 2 * self.limits.nesting:
                raise LimitExceeded(
                    span,
                    "rules that use other rules are nested too deeply here",
                    self.limits.advice("nesting"),
                )
            yield
        finally:
            self._trail.pop()


@frozen
class Scope:
    """The names that can be used at one place."""

    env: Environment
    names: Mapping[str, Value | ErrorValue] = field(factory=dict)
    me: Scalar | None = None
    trail: tuple[tuple[str, Span], ...] = ()
    """The rules that led here, each with the place that used it."""
    triggered: int = 0
    """The length of the trail up to its last trigger."""

    @property
    def spans(self) -> list[Span]:
        return [span for _, span in self.trail]

    def nobodys_turn(self, span: Span, message: str, hint: str) -> Mistake:
        """A rule may be right in a turn, so this also shows the step outside one that used it."""
        users = [Problem(used, "this leads there from outside a turn") for used in self.spans[:1]]
        return Mistake(span, message, hint, *(user for user in users if user.span != span))

    def with_name(self, name: str, value: Value | ErrorValue) -> "Scope":
        names = {**self.names, name: value}
        return Scope(self.env, names, self.me, self.trail, self.triggered)

    def entering(self, rule: str, span: Span, names: Mapping[str, Value | ErrorValue]) -> "Scope":
        """The scope inside another rule, which sees `me` but no other name of its user's."""
        path = [name for name, _ in self.trail[self.triggered :]]
        if rule in path:
            circle = " uses ".join([*path[path.index(rule) :], rule])
            hint = "a rule cannot use itself; write a loop instead"
            raise Mistake(span, f"this goes round in a circle: {circle}", hint)
        self.env.entered.add(rule)
        return evolve(self, names=names, trail=(*self.trail, (rule, span)))

    def entering_trigger(self, rule: str, span: Span) -> "Scope":
        """A trigger does not set itself off, so it may use the rules that led to it."""
        trail = (*self.trail, (rule, span))
        return evolve(self, names={}, trail=trail, triggered=len(trail))


def _only_in_play(_: Scope, node: Repeats | CanMove) -> Expression:
    raise Mistake(node.span, "this cannot be worked out before the game starts")


def trail_name(rule: rules.Definition | rules.Procedure) -> str:
    """What a rule is called in a scope's trail, where no two rules or forms of one are alike."""
    name = rule.name.text
    if isinstance(rule, rules.Definition):
        return name
    label = f"procedure {name}"
    return Alias(label, name.serial) if isinstance(name, Alias) else label


def declared_twice(name: Name, earlier: Name) -> Problem:
    first = Problem(earlier.span, "it is first declared here")
    hint = "give one of them another name"
    if name.span.source != earlier.span.source:
        hint = "give it another name, or write `replace` to change the first"
    return Problem(name.span, f"`{name.text}` is declared twice", hint, (first,))

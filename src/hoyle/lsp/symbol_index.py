"""The names that a file can use: its game's, those of the variants under it, and its own."""

from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import islice, product

from attrs import evolve, frozen

from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.limits import Limits
from hoyle.lsp.recovery import readable
from hoyle.lsp.workspace import FileSet
from hoyle.source import Source, Span
from hoyle.syntax import changes, rules, steps
from hoyle.syntax.expressions import Expression, Index, Name
from hoyle.syntax.walk import walk
from hoyle.variants.draft import key_of

SCRIPTED = ("action", "procedure", "trigger", "flow")
"""The kinds of rule that have steps."""

_SORTS = {"seats": "seat", "cards": "card", "places": "place"}
_STEP_KINDS: dict[type, str] = {
    steps.Named: "step",
    steps.Require: "require",
    steps.Let: "let",
    steps.Roll: "roll",
    steps.Deal: "deal",
    steps.ChooseValue: "choose",
    steps.ChooseCards: "choose",
}


@frozen
class Symbol:
    """A name, with what it stands for."""

    kind: str
    name: str
    place: Span | None = None
    """The name where it is declared. What is built in has no place."""
    extent: Span | None = None
    text: str = ""
    parts: tuple["Symbol", ...] = ()
    """A rule's named steps, or a table's rows."""
    values: tuple["Symbol", ...] = ()
    """The names that a rule gives to values, or the columns that its things have."""
    sort: str = ""
    """What it is or holds: `seat`, `card`, `place`, `piece`, or the name of a kind."""
    source: str = ""
    """What a local name is taken from, or what a variable with one index is declared per."""
    amends: bool = False
    """Whether it changes a rule that is declared elsewhere."""


@lru_cache(maxsize=64)
def symbols_of(source: Source) -> tuple[Symbol, ...]:
    """A symbol for each rule that can be read, and for each change to a named rule."""
    return tuple(symbol for item in readable(source) for symbol in _declared(item) if symbol.name)


def _declared(item: object) -> Iterator[Symbol]:
    match item:
        case changes.Replace():
            yield evolve(_rule(item.rule), extent=item.span, amends=True)
        case changes.AddRows():
            yield evolve(_rule(item.table), extent=item.span, sort="", amends=True)
        case changes.Set():
            yield _named("set", item.name, item.span, amends=True)
        case changes.Remove():
            kind = f"remove {item.kind.text}" if item.kind else "remove"
            for name in item.names:
                yield _named("remove row" if item.table else kind, name, item.span, amends=True)
        case changes.Inside():
            kind = item.kind.text if item.kind else "flow" if item.name.text == "flow" else "in"
            named = _named(kind, item.name, item.span, item.text, amends=True)
            yield _with_steps(named, item.edits)
        case _ if isinstance(item, rules.Rule):
            yield _rule(item)


def _rule(rule: rules.Rule) -> Symbol:
    kind, name = key_of(rule)
    start = evolve(rule.span, end_line=rule.span.line, end_column=rule.span.column)
    place = label.span if (label := getattr(rule, "name", None)) else start
    symbol = Symbol(kind, name, place, rule.span, getattr(rule, "text", ""))
    match rule:
        case rules.Table():
            sort = _SORTS.get(rule.role, name)
            rows = (_named("thing", row.name, row.span) for row in rule.rows)
            columns = (_named("column", column, column.span) for column in rule.columns)
            return evolve(symbol, parts=tuple(rows), values=tuple(columns), sort=sort)
        case rules.Pack():
            columns = (_named("column", column, rule.span) for column in rule.kinds)
            return evolve(symbol, kind="pack", values=tuple(columns), sort="card")
        case rules.Zone():
            return evolve(symbol, sort="card")
        case rules.Shape() | rules.Piece():
            return evolve(symbol, sort=kind)
        case rules.Variable(per=(per,)):
            return evolve(symbol, source=_root(per) or "?")
        case rules.Procedure():
            given = (_named("parameter", each, rule.span) for each in rule.parameters)
            return _with_steps(evolve(symbol, values=tuple(given)), rule.body)
        case rules.Action():
            return _with_steps(symbol, (rule.parameters, rule.body))
        case rules.Trigger():
            given = (_named("parameter", each, rule.span) for each in _given_by(rule.cause))
            return _with_steps(evolve(symbol, values=tuple(given)), rule.body)
        case rules.Flow():
            return _with_steps(symbol, rule.body)
    return symbol


def _given_by(cause: rules.Enters | rules.Lands | rules.TurnEdge) -> list[Name]:
    patterns = (node for node in walk(cause) if isinstance(node, rules.Pattern))
    indexes = cause.indexes if isinstance(cause, rules.Enters) else ()
    return [*(pattern.name for pattern in patterns if pattern.name), *indexes]


def _with_steps(symbol: Symbol, body: object) -> Symbol:
    parts, values = [], list(symbol.values)
    for node in walk(body):
        if isinstance(node, steps.Step) and (name := steps.name_of(node)):
            parts.append(_named(_STEP_KINDS[type(node)], name, node.span))
            if not isinstance(node, steps.Named | steps.Require | steps.ChooseValue):
                values.append(evolve(parts[-1], kind="local"))
        elif isinstance(node, steps.Parameter | steps.ForEach):
            kind = "parameter" if isinstance(node, steps.Parameter) else "local"
            values.append(evolve(_named(kind, node.name, node.span), source=_root(node.source)))
    return evolve(symbol, parts=tuple(parts), values=tuple(values))


def _named(kind: str, name: Name, extent: Span, text: str = "", amends: bool = False) -> Symbol:
    return Symbol(kind, name.text, name.span, extent, text, amends=amends)


def _root(expression: Expression) -> str:
    while isinstance(expression, Index):
        expression = expression.target
    return expression.text if isinstance(expression, Name) else ""


_VALUES = (
    ("me", "seat", "The seat whose turn or choice it is."),
    ("seat", "seat", "The seats in play, in order."),
    ("players", "", "How many seats are in play."),
    ("card", "card", "All cards."),
    ("place", "place", "All places."),
    ("piece", "piece", "All pieces."),
    ("turn", "", "How many turns have been finished."),
    ("playing", "seat", "The seats that have not dropped out."),
    ("over", "", "Whether the game has ended."),
    ("winners", "seat", "The seats that won."),
    ("to_move", "seat", "The seats that owe a decision."),
    ("true", "", "The flag that holds."),
    ("false", "", "The flag that does not hold."),
    ("none", "", "No thing."),
)
_COLUMNS = (
    ("count", "card", "How many copies of the card there are."),
    ("at", "piece", "The place where a piece stands, or none."),
    ("owner", "piece place", "The seat that it belongs to, if it is declared per seat."),
    ("number", "piece place seat", "Its number. Seats count from 1."),
    ("column", "place", "Its column in a grid, from 1."),
    ("row", "place", "Its row in a grid, from 1."),
    ("start", "route", "Where a route or a line starts."),
    ("end", "route", "Where a route or a line ends."),
)

_BUILT_IN_NAMES = (
    *(Symbol("built-in", name, text=text, sort=sort) for name, sort, text in _VALUES),
    *(Symbol("function", name, text=function.usage) for name, function in FUNCTIONS.items()),
)
_BUILT_IN_COLUMNS = tuple(
    Symbol("column", name, text=text, sort=sort)
    for name, sorts, text in _COLUMNS
    for sort in sorts.split()
)


_VALUE_KINDS = ("table", "pack", "setting", "place", "piece", "zone", "variable", "definition")


@frozen(slots=False)
class SymbolIndex:
    """Wherever a name is declared more than once, the form that is in force comes first."""

    files: FileSet

    @cached_property
    def _symbols(self) -> list[Symbol]:
        return [s for file in self.files.members for s in symbols_of(file.source)][::-1]

    def rules(self, *kinds: str) -> list[Symbol]:
        """The rules of these kinds, or of every kind."""
        rules = (s for s in self._symbols if s.kind.split()[0] not in ("set", "remove", "in"))
        return [rule for rule in rules if not kinds or rule.kind in kinds]

    def is_removed(self, symbol: Symbol) -> bool:
        """Whether the last word on this rule is a `remove`."""
        return self._removals.get(symbol.name) in ("remove", f"remove {symbol.kind}") and (
            symbol.kind in (*SCRIPTED, *_VALUE_KINDS, "thing", "ending", "invariant", "example")
        )

    def scripts(self, name: str = "", kind: str = "") -> list[Symbol]:
        """The rules with steps, or each form of one of them, with the edits made inside it."""
        kinds = (kind, "in") if kind else (*SCRIPTED, "in")
        return [s for s in self._symbols if s.kind in kinds and name in ("", s.name)]

    def values(self) -> list[Symbol]:
        """What an expression may name anywhere."""
        declared = (rule for rule in self.rules(*_VALUE_KINDS) if rule.name != "seats")
        return [*declared, *self.things, *_BUILT_IN_NAMES]

    @cached_property
    def things(self) -> list[Symbol]:
        tables = self.rules("table")
        sorts = {table.name: table.sort for table in tables if table.sort}
        rows = (evolve(row, sort=sorts.get(t.name, "")) for t in tables for row in t.parts)
        return [*rows, *islice(self._pack_cards(), Limits().things)]

    def columns(self, sorts: set[str]) -> list[Symbol]:
        """What may follow the dot after a thing of these sorts, or of any if none is known."""
        found = [
            evolve(column, sort=table.sort)
            for table in self.rules("table", "pack")
            for column in table.values
        ]
        for variable in self.rules("variable"):
            if variable.source:
                found += (evolve(variable, sort=s) for s in self.sorts(variable.source) or {""})
        found += _BUILT_IN_COLUMNS
        return [column for column in found if not sorts or column.sort in (*sorts, "")]

    def sorts(self, name: str) -> set[str]:
        """What a name is or holds, as far as its declaration says."""
        return {value.sort for value in self.values() if value.name == name and value.sort}

    @cached_property
    def _removals(self) -> dict[str, str]:
        return {symbol.name: symbol.kind for symbol in reversed(self._symbols)}

    def _pack_cards(self) -> Iterator[Symbol]:
        tables = self.rules("table")[::-1]
        for pack in self.rules("pack"):
            kinds = (
                [row.name for table in tables if table.name == kind.name for row in table.parts]
                for kind in pack.values
            )
            for names in product(*kinds):
                yield Symbol("thing", "".join(names), pack.place, pack.extent, sort="card")

"""The names that a file can use: its game's, those of the variants under it, and its own."""

from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property, lru_cache

from attrs import evolve, frozen

from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.check.symbols import Declarations, Inferred, Local, Locals, Occurrence, Role, occurrences
from hoyle.errors import HoyleError
from hoyle.limits import Limits
from hoyle.lsp.recovery import recover
from hoyle.lsp.workspace import FileSet
from hoyle.source import Source, Span
from hoyle.syntax import changes, edits, rules, steps
from hoyle.syntax.expressions import Expression, Name, Quantifier, Selection
from hoyle.syntax.walk import walk
from hoyle.variants import assemble
from hoyle.variants.draft import key_of

SCRIPTED = ("action", "procedure", "trigger", "effect", "reaction", "flow")
"""The kinds of rule that have steps."""
_UNNAMED = ("card", "effect", "while", "nesting")
"""The kinds of rule that bear a card's name, or none."""

_STEP_KINDS: dict[type, str] = {
    steps.Named: "step",
    steps.Require: "require",
    steps.Let: "let",
    steps.Var: "var",
    steps.Roll: "roll",
    steps.RollDice: "roll",
    steps.Deal: "deal",
    steps.ChooseValue: "choose",
    steps.ChooseCards: "choose",
}


@frozen
class Symbol:
    """A name, with what it stands for."""

    kind: str
    """That of a rule or a step, or such as `thing`, `local`, or `member` for `track.3`."""
    name: str
    place: Span | None = None
    """The name where it is declared. What is built in has no place."""
    extent: Span | None = None
    text: str = ""
    parts: tuple["Symbol", ...] = ()
    """A rule's named steps, or a table's rows."""
    columns: tuple["Symbol", ...] = ()
    """Those that a table gives its things."""
    locals: tuple[Local, ...] = ()
    """The names that a rule's first line and its steps give."""
    role: str = ""
    """What a table lists: `seats`, `cards`, `places`, `links` or `kind`."""
    table: Name | None = None
    """The table to which a card's block adds it."""
    amends: bool = False
    """Whether it changes a rule that is declared elsewhere."""
    removes: str = ""
    """For a `remove`, the kind of what it removes, if it says."""


@lru_cache(maxsize=64)
def symbols_of(source: Source) -> tuple[Symbol, ...]:
    """A symbol for each rule that can be read, and for each change to a named rule."""
    return tuple(symbol for item in recover(source)[0] for symbol in _declared(item) if symbol.name)


def _declared(item: object) -> Iterator[Symbol]:
    match item:
        case changes.Replace():
            yield evolve(_rule(item.rule), extent=item.span, amends=True)
        case changes.ReplaceBoard():
            yield from map(_rule, item.rules)
        case changes.AddRows():
            role = "seats" if item.table.name.text == "seats" else ""
            yield evolve(_rule(item.table), extent=item.span, role=role, amends=True)
        case changes.Set():
            yield _named("set", item.name, item.span, amends=True)
        case changes.Remove():
            kind = "row" if item.table else item.kind.text if item.kind else ""
            for name in item.names:
                yield evolve(_named("remove", name, item.span, amends=True), removes=kind)
        case changes.Add():
            yield _rule(item.rule)
        case changes.InCard():
            for part in (*item.cards, *item.parts):
                yield from _declared(part)
            for card in item.cards if item.edits else ():
                yield _with_steps(_named("effect", card.name, item.span, amends=True), item.edits)
        case edits.Inside():
            kind = item.kind.text if item.kind else "flow" if item.name.text == "flow" else "in"
            named = _named(kind, item.name, item.span, item.text, amends=True)
            yield _with_steps(named, item)
        case _ if isinstance(item, rules.Rule):
            yield _rule(item)


def _rule(rule: rules.Rule) -> Symbol:
    kind, name = key_of(rule)
    start = evolve(rule.span, end_line=rule.span.line, end_column=rule.span.column)
    place = label.span if (label := getattr(rule, "name", None)) else start
    symbol = Symbol(kind, name, place, rule.span, getattr(rule, "text", ""))
    match rule:
        case rules.Table():
            rows = (_named("thing", row.name, row.span) for row in rule.rows)
            columns = (_named("column", column, column.span) for column in rule.columns)
            return evolve(symbol, parts=tuple(rows), columns=tuple(columns), role=rule.role)
        case rules.Pack():
            columns = (_named("column", column, rule.span) for column in rule.kinds)
            return evolve(symbol, kind="pack", columns=tuple(columns))
        case rules.Card(table=None) | rules.Lasting():
            return evolve(symbol, amends=True)
        case rules.Card():
            columns = (_named("column", cell.name, cell.span) for cell in rule.cells)
            return evolve(symbol, kind="thing", columns=tuple(columns), table=rule.table)
    return _with_steps(symbol, rule) if kind in SCRIPTED else symbol


def _with_steps(symbol: Symbol, rule: object) -> Symbol:
    parts = (
        _named(_STEP_KINDS[type(node)], name, node.span)
        for node in walk(rule)
        if isinstance(node, steps.Step) and (name := steps.name_of(node))
    )
    declared = (use.local for use in occurrences(rule, {}) if use.role is Role.DECLARATION)
    lasting = (d for d in declared if d and not isinstance(d.declaration, Quantifier | Selection))
    return evolve(symbol, parts=tuple(parts), locals=tuple(lasting))


def _with_tables(symbols: list[Symbol]) -> Iterator[Symbol]:
    """Each `card NAME in TABLE` as a row that it adds. The first may also declare the table."""
    known = {symbol.name for symbol in symbols if symbol.kind == "table"}
    for symbol in symbols:
        if not (name := symbol.table):
            yield symbol
            continue
        table = _named("table", name, name.span, amends=name.text in known)
        yield evolve(table, parts=(symbol,), columns=symbol.columns, role="cards")
        known.add(name.text)


def local_symbol(local: Local) -> Symbol:
    is_inner = isinstance(local.declaration, steps.Step | Quantifier | Selection)
    return _named("local" if is_inner else "parameter", local.name, local.name.span)


def _named(kind: str, name: Name, extent: Span, text: str = "", amends: bool = False) -> Symbol:
    return Symbol(kind, name.text, name.span, extent, text, amends=amends)


_VALUES = {
    "me": "The seat whose turn or choice it is.",
    "seat": "The seats in play, in order.",
    "players": "How many seats are in play.",
    "card": "All cards.",
    "place": "All places.",
    "piece": "All pieces.",
    "directions": "All the directions of the board's grids, clockwise.",
    "orthogonal": "North, east, south and west, on a square grid.",
    "diagonal": "The four directions between those, on a square grid.",
    "turn": "How many turns have been finished.",
    "playing": "The seats that have not dropped out or resigned.",
    "over": "Whether the game has ended.",
    "winners": "The seats that won.",
    "to_move": "The seats that owe a decision.",
    "true": "The flag that holds.",
    "false": "The flag that does not hold.",
    "none": "No thing.",
}
_COLUMNS = {
    "count": "How many copies of the card there are.",
    "at": "The place where a piece stands, or none.",
    "face_up": "Whether a card lies face up.",
    "owner": "The seat that it belongs to, if it is declared per seat or under pieces.",
    "kind": "A piece's row in its table of pieces.",
    "number": "Its number. Seats count from 1.",
    "column": "Its column in a grid, from 1.",
    "row": "Its row in a grid, from 1.",
    "start": "Where a route or a line starts.",
    "end": "Where a route or a line ends.",
}

_BUILT_IN_NAMES = (
    *(Symbol("built-in", name, text=text) for name, text in _VALUES.items()),
    *(Symbol("function", name, text=function.usage) for name, function in FUNCTIONS.items()),
)
_BUILT_IN_COLUMNS = tuple(Symbol("column", name, text=text) for name, text in _COLUMNS.items())
_VALUE_KINDS = ("table", "pack", "setting", "place", "piece", "zone", "variable", "definition")


@frozen(slots=False)
class SymbolIndex:
    """Wherever a name is declared more than once, the form that is in force comes first."""

    files: FileSet

    @cached_property
    def _symbols(self) -> list[Symbol]:
        written = [s for file in self.files.members for s in symbols_of(file.source)]
        return [*_with_tables(written)][::-1]

    def rules(self, *kinds: str) -> list[Symbol]:
        """The rules of these kinds, or of every kind."""
        rules = (s for s in self._symbols if s.kind not in ("set", "remove", "in"))
        return [r for r in rules if (r.kind in kinds if kinds else r.kind not in _UNNAMED)]

    def is_removed(self, symbol: Symbol) -> bool:
        """Whether the last word on this rule is a `remove`."""
        return self._removals.get(symbol.name) in ("", symbol.kind) and (
            symbol.kind
            in (*SCRIPTED, *_VALUE_KINDS, "thing", "law", "ending", "invariant", "example")
        )

    def scripts(self, name: str = "", kind: str = "") -> list[Symbol]:
        """The rules with steps, or each form of one of them, with the edits made inside it."""
        kinds = (kind, "in") if kind else (*SCRIPTED, "in")
        return [s for s in self._symbols if s.kind in kinds and name in ("", s.name)]

    def values(self) -> list[Symbol]:
        """What an expression may name anywhere, in the order in which the checker looks."""
        declared = (rule for rule in self.rules(*_VALUE_KINDS) if rule.name != "seats")
        return [*declared, *_BUILT_IN_NAMES, *self.things]

    @cached_property
    def things(self) -> list[Symbol]:
        """The rows of tables, and then what the checker finds that the rules generate."""
        rows = [row for table in self.rules("table") for row in table.parts]
        if not self.declarations:
            return rows
        found = {}
        for rule in self.rules("pack", "place", "piece")[::-1]:
            kind = "thing" if rule.kind == "pack" else "member"
            for name in self.members(rule):
                found[name] = Symbol(kind, name, rule.place, rule.extent)
        unlisted = set(self.declarations.things()) - {row.name for row in rows}
        cells = (Symbol("thing", name) for name in sorted(unlisted - found.keys()))
        return [*rows, *(found[name] for name in sorted(found)), *cells]

    def members(self, rule: Symbol) -> frozenset[str]:
        """The things that a rule declares."""
        inferred = rule.place and self.infer(Name(rule.name, rule.place), {})
        return inferred.things if inferred else frozenset()

    def columns(self, owner: Inferred | None) -> list[Symbol]:
        """What may follow the dot after a value, or after any if nothing is known of it."""
        tables = self.rules("table", "pack")
        if owner:
            # The name of a table of `pieces` stands for seats' pieces, and not for its rows.
            rows = ({*self.members(table), *(row.name for row in table.parts)} for table in tables)
            tables = [table for table, own in zip(tables, rows, strict=True) if owner.things & own]
        found = [column for table in tables for column in table.columns]
        found += [*self.rules("variable"), *_BUILT_IN_COLUMNS]
        # A card's `count` is not a value, but a variant can set it.
        return [c for c in found if not owner or c.name in (*owner.columns, "count")]

    def infer(self, node: Expression, scope: Locals) -> Inferred | None:
        return self.declarations.infer(node, scope) if self.declarations else None

    @cached_property
    def declarations(self) -> Declarations | None:
        """The checker's view of the files, or of as much of them as can be read and applied."""
        sources = tuple(file.source for file in self.files.members)
        ruleset = _assembled(sources)
        while not ruleset and sources:
            ruleset, sources = _assembled(tuple(recover(s)[1] for s in sources)), sources[:-1]
        with suppress(HoyleError):
            return Declarations(ruleset, Limits()) if ruleset else None
        return None

    @cached_property
    def applied(self) -> dict[Span, Occurrence]:
        """Each name with its scope once the variants are applied, if they all can be."""
        ruleset = _assembled(tuple(file.source for file in self.files.members))
        found = [*occurrences(ruleset.rules, {})] if ruleset else []
        return {occurrence.name.span: occurrence for occurrence in reversed(found)}

    @cached_property
    def _removals(self) -> dict[str, str]:
        last = {symbol.name: symbol for symbol in reversed(self._symbols)}
        return {name: symbol.removes for name, symbol in last.items() if symbol.kind == "remove"}


@lru_cache(maxsize=16)
def _assembled(sources: tuple[Source, ...]) -> rules.Ruleset | None:
    with suppress(HoyleError):
        return assemble(sources[0], sources[1:]).ruleset
    return None

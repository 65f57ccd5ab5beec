"""The names that one file declares."""

from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve, frozen

from hoyle.lsp.reading import readable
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

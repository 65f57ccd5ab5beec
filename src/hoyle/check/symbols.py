"""Name resolution: which names are in scope where, what declares them, and what they can be.

`occurrences` is the scope pass. It needs only a syntax tree, so it also serves a ruleset that is
broken or half typed. `Declarations` adds what only the checker knows: the things that rules
generate, their columns, and the type of an expression.
"""

from collections.abc import Generator, Iterable, Mapping, Sequence
from contextlib import suppress
from enum import Enum, auto

from attrs import field, frozen

from hoyle.check.declarations.names import build_parts, declare_names
from hoyle.check.environment import Environment, Scope
from hoyle.check.expressions import access, conversions, lower
from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.check.expressions.unknown_names import unknown_name
from hoyle.check.report import AlreadyReported, LimitExceeded, Mistake, listed, with_article
from hoyle.check.seating import seats_of
from hoyle.check.values import (
    NONE,
    Collection,
    ErrorValue,
    Family,
    Numbers,
    Scalar,
    Value,
    members_of,
)
from hoyle.core.expressions import Temp
from hoyle.limits import Limits
from hoyle.syntax import expressions as tree
from hoyle.syntax import rules, steps
from hoyle.syntax.captions import captions_of
from hoyle.syntax.expressions import Expression, Name
from hoyle.syntax.walk import children, walk, wording
from hoyle.wording import ENGLISH

Locals = Mapping[str, "Local"]


@frozen(eq=False)
class Local:
    """A name that holds in a part of one rule, where it hides any other of the same spelling."""

    name: Name
    declaration: object
    """The rule, step or expression that gives the name."""
    source: Expression | None
    """What the value is one of, or for `let` and a choice of cards, what it is like."""
    scope: Locals = field(repr=False)
    """The names that `source` can use."""


class Role(Enum):
    """How a name is used, which decides where it is looked up."""

    DECLARATION = auto()
    VALUE = auto()
    FUNCTION = auto()
    COLUMN = auto()


@frozen(eq=False)
class Occurrence:
    """A name in an expression, or where a local is declared, with the locals in scope there."""

    name: Name
    role: Role
    scope: Locals
    target: Expression | None = None
    """For a column, what stands before the dot."""

    @property
    def local(self) -> Local | None:
        """The local that this names. None hides a function or a column."""
        is_value = self.role in (Role.DECLARATION, Role.VALUE)
        return self.scope.get(self.name.text) if is_value else None


_Pass = Generator[Occurrence, None, Locals]
"""Yields a node's occurrences, and returns the scope of the step after it."""


def occurrences(node: object, scope: Locals) -> _Pass:
    """The scope pass, over a rule, a variant's change, a block or any part of one."""
    match node:
        case Name():
            yield Occurrence(node, Role.VALUE, scope)
        case tuple():
            for part in node:
                scope = yield from occurrences(part, scope)
        case tree.Field(target, name):
            yield from occurrences(target, scope)
            yield Occurrence(name, Role.COLUMN, scope, target)
        case tree.Call(name, arguments):
            yield Occurrence(name, Role.FUNCTION, scope)
            yield from occurrences(arguments, scope)
        case tree.Search(counting=counting):
            yield from occurrences(tuple(children(node)), scope)
            if counting:
                yield Occurrence(counting, Role.COLUMN, scope)

        # These give names that last to the end of the block.
        case steps.Parameter(name, source) | steps.Let(name, source) | steps.Roll(name, source):
            yield from occurrences(source, scope)
            return (yield from _declare([name], node, scope, source))
        case steps.Var(name, values, _, start):
            if isinstance(values, Name) and values.text in ("number", "flag"):
                values = None
            yield from occurrences((values or (), start or ()), scope)
            return (yield from _declare([name], node, scope, values))
        case steps.Deal(amount, source, target, name):
            yield from occurrences((amount, source, target), scope)
            return (yield from _declare([name], node, scope, source))
        case steps.ChooseCards():
            parts = (child for child in children(node) if child is not node.label)
            yield from occurrences((node.kind or (), *parts), scope)
            card = Local(Name("card", node.span), node, node.zone, scope)
            yield from occurrences(node.label or (), {**scope, "card": card})
            return (yield from _declare([node.name], node, scope, node.zone))
        case steps.ChooseValue() | steps.Named():
            return (yield from occurrences(tuple(children(node)), scope))
        case rules.Pattern(name, things):
            yield from occurrences(things, {"it": scope["it"]} if "it" in scope else {})
            return (yield from _declare([name], node, scope, things))
        case rules.Enters(cards, zone, indexes):
            scope = yield from occurrences((zone, cards), scope)
            return (yield from _declare((n for n in indexes if n.text != "me"), node, scope))
        case rules.Resigns(name):
            return (yield from _declare([name] if name.text != "me" else [], node, scope))
        case rules.Lands(pieces, places):
            return (yield from occurrences((pieces, places), scope))

        # These give names that end with them.
        case steps.If(condition, then, otherwise):
            yield from occurrences((condition, then), scope)
            yield from occurrences(otherwise, scope)
        case tree.Quantifier() | tree.Selection() | steps.ForEach():
            yield from occurrences(node.source, scope)
            inner = yield from _declare([node.name], node, scope, node.source)
            rest = tuple(child for child in children(node) if child is not node.source)
            yield from occurrences(rest, inner)
        case rules.Ending(each=each, condition=condition):
            inner = yield from _declare([each], node, scope, Name("seat", node.span))
            yield from occurrences(condition, inner)
        case rules.Definition(parameters=names) | rules.Procedure(parameters=names):
            inner = yield from _declare(names, node, scope)
            yield from occurrences(tuple(children(node)), inner)
        case rules.Figure(name, subject, things, sight, label):
            yield from occurrences(things or () if subject else name, scope)
            inner = yield from _declare([subject], node, scope, things or Name("seat", node.span))
            owner = Local(Name("owner", node.span), node, Name("seat", node.span), {})
            yield from occurrences(label or (), inner)
            if isinstance(sight, rules.Viewers):
                yield from occurrences(sight, {"owner": owner, **inner})
        case rules.Card(name) | rules.Effect(name):
            yield from occurrences(tuple(children(node)), _it(node, [name]))
        case rules.Trigger(cards=cards) if cards:
            yield from occurrences(tuple(children(node)), _it(node, cards))
        case rules.Reaction(cards=cards, zone=zone, parameters=names):
            inner = yield from _declare(names, node, _it(node, cards))
            match zone:
                case tree.Index(_, Name(text) as holder) if text not in (*inner, "me"):
                    inner = yield from _declare([holder], node, inner, Name("seat", node.span))
            yield from occurrences((zone, *captions_of(node), node.body), inner)
        case rules.Lasting(cards=cards, zone=zone, holder=holder):
            yield from occurrences(zone, scope)
            new = holder if holder and holder.text != "me" else None
            inner = yield from _declare([new], node, _it(node, cards), Name("seat", node.span))
            yield from occurrences(node.changes, inner)
        case steps.Undo(kept) | steps.StartAgain(kept):
            yield from occurrences(kept, {})
        case rules.CardCell():
            pass
        case rules.Pack(kinds=kinds, copies=copies):
            yield from occurrences(copies, {k.text: Local(k, node, k, {}) for k in kinds})
        case rules.Variable(zones=zones) if zones:
            yield from occurrences((*zones, *children(node)), {})
        case rules.Lane() | rules.Piece() | rules.Zone() | rules.Variable() if node.per:
            owner = Local(Name("owner", node.span), node, Name("seat", node.span), {})
            implicit = {"owner": owner}
            if isinstance(node, rules.Piece):
                implicit["number"] = Local(Name("number", node.span), node, node.per[-1], {})
            if isinstance(node, rules.Variable | rules.Piece):
                axes = [each for each in node.per if wording(each) != "seat"] or node.per
                implicit["it"] = Local(Name("it", node.span), node, axes[-1], {})
            yield from occurrences(tuple(children(node)), implicit)
        case _:
            yield from occurrences(tuple(children(node)), scope)
    return scope


def _it(rule: rules.Rule, cards: Sequence[Name]) -> Locals:
    """The scope that a rule in a card's block begins with."""
    return {"it": Local(Name("it", cards[0].span), rule, Name("card", rule.span), {})}


def _declare(
    names: Iterable[Name | None], node: object, scope: Locals, source: Expression | None = None
) -> _Pass:
    for name in filter(None, names):
        scope = {**scope, name.text: Local(name, node, source, scope)}
        yield Occurrence(name, Role.DECLARATION, scope)
    return scope


_MAY_BE_UNREACHED = (
    rules.Definition,
    rules.Action,
    rules.Procedure,
    rules.Trigger,
    rules.Law,
    rules.Effect,
    rules.Reaction,
    rules.Flow,
    rules.Ending,
    rules.Invariant,
)


def check_spelling(env: Environment) -> None:
    """Report each name that is not in scope, even where lowering never comes or has given up.

    One that its rule has elsewhere is a warning here. Lowering refuses it if it is ever reached.
    """
    known = {"me", *env.names, *env.built_in, *env.catalogue.numbers, *FUNCTIONS}
    for rule in env.ruleset.rules:
        if not isinstance(rule, _MAY_BE_UNREACHED):
            continue
        uses = [use for use in occurrences(rule, {}) if use.role in (Role.VALUE, Role.FUNCTION)]
        if env.ruleset.amended:  # A variant may have taken away what a caption quotes.
            captions = tuple(message for node in walk(rule) for message in captions_of(node))
            quoted = {node for node in walk(captions, True) if isinstance(node, Name)}
            uses = [use for use in uses if use.name not in quoted]
        if unknown := [u for u in uses if u.name.text not in known and u.name.text not in u.scope]:
            used = {use.name for use in uses}
            labels = {n.text for n in walk(rule, True) if isinstance(n, Name) and n not in used}
            for use in unknown:
                if use.name.text in labels:
                    hint = "a name holds from where it is given to the end of that block"
                    env.report.warn(use.name.span, f"`{use.name.text}` is not known here", hint)
                else:
                    env.report.add(unknown_name(env, use.name, use.scope).problem)


@frozen
class Inferred:
    """What an expression can be."""

    description: str
    """As in `a card and a place`, or `a number from 1 to 6`."""
    things: frozenset[str]
    """The things that it can be or hold."""
    columns: frozenset[str]
    """What may follow it after a dot."""
    cells: Mapping[str, str]
    """If it is one certain thing, the value of each of its columns, and a card's text."""


_FAILURES = (Mistake, AlreadyReported, LimitExceeded, RecursionError)


class Declarations:
    """A ruleset's names as the checker declares them. A mistake loses only what depends on it.

    Raises `RulesError` if the ruleset has no seats to check it for.
    """

    def __init__(self, ruleset: rules.Ruleset, limits: Limits) -> None:
        self._env = Environment(ruleset, seats_of(ruleset).seating(), limits)
        self._values: dict[Local, Value | ErrorValue] = {}
        with suppress(*_FAILURES):
            declare_names(self._env, {})
            build_parts(self._env)

    def things(self) -> list[str]:
        """Every named thing: listed, generated, or only written in a table's cell."""
        return self._env.catalogue.names[1:]

    def infer(self, node: Expression, scope: Locals) -> Inferred | None:
        """None if the expression is faulty, or depends on an argument, which has no one type."""
        try:
            return self._inferred(self._value(node, scope), node)
        except _FAILURES:
            return None

    def _value(self, node: Expression, scope: Locals) -> Value:
        env = self._env
        used = {use.local for use in occurrences(node, scope)}
        names = {text: self._local(local) for text, local in scope.items() if local in used}
        return lower.value(Scope(env, names, me=env.seat_value(Temp(env.temp()))), node)

    def _local(self, local: Local) -> Value | ErrorValue:
        if local not in self._values:
            self._values[local] = ErrorValue()
            if local.source:
                value = self._value(local.source, local.scope)
                if not isinstance(local.declaration, steps.Let | steps.ChooseCards):
                    among = conversions.as_collection(self._env, value, local.source.span)
                    value = Scalar(Temp(self._env.temp()), among.type, among.origin)
                self._values[local] = value
        return self._values[local]

    def _inferred(self, value: Value, node: Expression) -> Inferred:
        env, catalogue = self._env, self._env.catalogue
        description = catalogue.describe(value)
        if isinstance(value, Family) and value.of_things:
            value = conversions.as_collection(env, value, node.span)
        members = members_of(value) - {NONE} if isinstance(value, Scalar | Collection) else ()
        columns = {column for member in members for column in catalogue.columns[member]}
        cells = {}
        match value:
            case Scalar(type=Numbers(low, high)) if value.type != env.numbers:
                description += f" from {low} to {high}" if low < high else f", {low}"
            case Scalar() if members:
                nouns = [noun for noun, kind in catalogue.kinds.items() if kind.issuperset(members)]
                kinds = [with_article(noun) for noun in nouns]
                description = listed(kinds, "and") or description
                zones = value.origin.options if value.origin else ()
                if any(zone.order and zone.order.face_down for zone in zones):
                    columns.add("face_up")
                for name in ("at", *(rule.name.text for rule in env.rules_of(rules.Variable))):
                    with suppress(*_FAILURES):
                        access.column(env, value, Name(name, node.span), node.span)
                        columns.add(name)
                for column, cell in catalogue.columns[value.constant or NONE].items():
                    cells[column] = catalogue.written(cell.constant or 0, cell.type)
                if text := catalogue.texts.get(value.constant or NONE):
                    cells["text"] = ENGLISH.tell(text).text
        things = frozenset(catalogue.names[member] for member in members)
        return Inferred(description, things, frozenset(columns), cells)

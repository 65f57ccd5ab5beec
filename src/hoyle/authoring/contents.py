"""Every name in a ruleset that a variant can change."""

import re
from itertools import product

from attrs import frozen

from hoyle.source import Span
from hoyle.syntax import rules, steps
from hoyle.syntax.expressions import Alias, Name, Number
from hoyle.syntax.steps import Step, name_of
from hoyle.syntax.walk import walk
from hoyle.variants.draft import key_of
from hoyle.variants.editing import Scripted

_STEPS = {
    steps.Require: "condition",
    steps.Let: "let",
    steps.Var: "variable",
    steps.Named: "step",
    steps.ChooseValue: "choice",
    steps.ChooseCards: "choice",
    steps.Roll: "roll",
    steps.RollDice: "roll",
    steps.Deal: "deal",
}
_SEEN = {"nobody": "nobody", "owner": "its owner", "team": "its team", "others": "others"}
_SENTENCE = re.compile(r"""('[^'\n]*')|\s*(?:["“][^"”\n]*["”]|#.*)""")


@frozen
class NamedStep:
    """A step that a variant can reach, with its line of the rule file."""

    name: str
    kind: str
    line: str


@frozen
class Entry:
    """A rule, under the kind and name by which a variant reaches it.

    Examples:
        >>> import hoyle
        >>> entries = contents(hoyle.load("examples/high_card.rules").assembly.ruleset)
        >>> [entry.name for entry in entries if entry.kind == "zone"]
        ['deck', 'hand', 'table']
    """

    kind: str
    name: str
    parameters: tuple[str, ...]
    parts: tuple[str, ...]
    """Its named steps and conditions, or a table's rows."""
    columns: tuple[str, ...]
    text: str
    span: Span
    form: str
    """The rule as it is written, or its first line if it has steps. A variable's gives its type."""
    steps: tuple[NamedStep, ...]


def contents(ruleset: rules.Ruleset) -> tuple[Entry, ...]:
    """The rules in their order, without the older forms that wrapped rules leave behind."""
    tables = {rule.name.text: rule for rule in ruleset.rules if isinstance(rule, rules.Table)}
    entries = (_entry(rule, tables) for rule in ruleset.rules)
    return tuple(entry for entry in entries if not isinstance(entry.name, Alias))


def _entry(rule: rules.Rule, tables: dict[str, rules.Table]) -> Entry:
    kind, name = key_of(rule)
    parameters: list[str] = []
    parts: list[str] = []
    columns: list[str] = []
    match rule:
        case rules.Action():
            parameters = [parameter.name.text for parameter in rule.parameters]
        case rules.Definition() | rules.Procedure():
            parameters = [parameter.text for parameter in rule.parameters]
        case rules.Table():
            parts = [row.name.text for row in rule.rows]
            columns = [column.text for column in rule.columns]
        case rules.Pack():
            used = (tables[each.text].rows for each in rule.kinds if each.text in tables)
            parts = ["".join(row.name.text for row in rows) for rows in product(*used)]
            columns = [*(each.text for each in rule.kinds), "count"]
        case rules.Lane(name=None):
            name = _as_written(rule.span).removeprefix("lane ")
    named = _named_steps(rule) if isinstance(rule, Scripted) else ()
    parts += dict.fromkeys(step.name for step in named)
    lists = (tuple(parameters), tuple(parts), tuple(columns))
    return Entry(kind, name, *lists, getattr(rule, "text", ""), rule.span, _form(rule), named)


def _form(rule: rules.Rule) -> str:
    match rule:
        case rules.Variable():
            return _holding(rule)
        case rules.Example() | rules.Lane(name=None):
            return ""
        case rules.Table(role):
            return role
        case rules.Action(name, secret, parameters):
            given = ", ".join(_as_written(parameter.span) for parameter in parameters)
            return f"{'secret ' * secret}action {name.text}({given})".removesuffix("()")
        case rules.Procedure(name, names):
            return f"procedure {name.text}({', '.join(n.text for n in names)})".removesuffix("()")
        case rules.Trigger(name, cause):
            return f"when {name.text}: {_as_written(cause.span)}"
        case rules.Card():
            return ""
        case rules.Effect(name):
            return f"effect of {name.text}"
        case rules.Reaction() | rules.Lasting():
            return _logical_line(rule.span).partition(":")[0]
        case rules.Flow():
            return "flow"
    return _SENTENCE.sub(lambda found: found[1] or "", _logical_line(rule.span)).strip()


def _holding(variable: rules.Variable) -> str:
    """`flag, per seat, at first false`. The file need not say what its starting value shows."""
    start = _as_written(variable.start.span) if variable.start else ""
    if variable.values:
        holds = _as_written(variable.values.span) + " or none" * variable.optional
    elif isinstance(variable.start, Name) and variable.start.text in ("true", "false"):
        holds = "flag"
    else:
        holds = "number" if isinstance(variable.start, Number) else f"a value like {start}"
    per = " and ".join(_as_written(each.span) for each in variable.per)
    sight = variable.seen_by
    seen = _SEEN.get(sight) if isinstance(sight, str) else _as_written(sight.span)
    facts = (holds, per and f"per {per}", start and f"at first {start}", seen and f"seen by {seen}")
    return ", ".join(filter(None, facts))


def _named_steps(rule: Scripted) -> tuple[NamedStep, ...]:
    found = ((name_of(node), node) for node in walk(rule.body) if isinstance(node, Step))
    named = (
        NamedStep(name.text, _STEPS[type(step)], _line_of(step)) for name, step in found if name
    )
    return tuple(dict.fromkeys(named))


def _line_of(step: Step) -> str:
    """A line that only opens a block says nothing, so the block's first line joins it."""
    line = _logical_line(step.span)
    if isinstance(step, steps.Named) and step.body and line.endswith(":"):
        first = _logical_line(step.body[0].span)
        return f"{line} {first}{' ...' * (len(step.body) > 1 or first.endswith(':'))}"
    return line


def _logical_line(span: Span) -> str:
    """From the start of the span to the end of its line, with any lines that continue it."""
    lines = span.source.text.expandtabs(1).split("\n")
    first, *rest = lines[span.line - 1 :]
    parts = [first[span.column - 1 :]]
    for line in () if first.partition("#")[0].rstrip().endswith(":") else rest:
        if _indent(line) <= _indent(first) or not line.strip():
            break
        parts.append(line)
    return " ".join(part.strip() for part in parts)


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def _as_written(span: Span) -> str:
    lines = span.source.text.split("\n")[span.line - 1 : span.end_line]
    lines[-1] = lines[-1][: span.end_column - 1]
    lines[0] = lines[0][span.column - 1 :]
    return " ".join(line.strip() for line in lines)

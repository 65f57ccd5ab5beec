"""The error and the hint for a name that is not declared."""

import re
from collections.abc import Iterable, Mapping

from attrs import evolve

from hoyle.check.environment import Environment
from hoyle.check.expressions.functions import FUNCTIONS
from hoyle.check.grids import VECTORS
from hoyle.check.report import Mistake, listed
from hoyle.errors import did_you_mean
from hoyle.syntax import rules
from hoyle.syntax.expressions import Alias, Expression, Field, Listing, Name
from hoyle.syntax.lines import quoted
from hoyle.syntax.steps import Parameter

_PLAIN_NAME = re.compile(r"[\w.]+")
_CELL_NAME = re.compile(r"[a-z][0-9]{1,2}")
_COMPASS = {
    "up": "north",
    "top": "north",
    "down": "south",
    "bottom": "south",
    "left": "west",
    "right": "east",
}
_FOREIGN_WORDS = {
    "True": "true",
    "False": "false",
    "None": "none",
    "null": "none",
    "nobody": "none",
    "nothing": "none",
    "yes": "true",
    "len": "count",
    "size": "count",
    "self": "me",
    "you": "me",
    "player": "me",
    "current_player": "me",
}


def unknown_name(env: Environment, name: Name, nearby: Iterable[str]) -> Mistake:
    text = name.text
    if text in FUNCTIONS:
        return Mistake(name.span, f"`{text}` is a function", f"write `{FUNCTIONS[text].usage}`")
    if hint := _other_use(env, text):
        return Mistake(name.span, f"`{text}` is not a value", hint)
    if text == "owner":
        hint = "only a declaration with `per seat` has one; elsewhere write `thing.owner`"
        return Mistake(name.span, "there is no `owner` here", hint)
    declared = _writable(env.names)
    things = (n if _PLAIN_NAME.fullmatch(n) else quoted(n) for n in env.catalogue.names[:2000])
    hint = did_you_mean(text, [*nearby, *declared, *env.built_in, *things])
    if text in _FOREIGN_WORDS:
        hint = f"did you mean `{_FOREIGN_WORDS[text]}`?"
    elif (turned := "-".join(text.split("-")[::-1])) != text and turned in env.catalogue.numbers:
        hint = f"did you mean `{quoted(turned)}`?"
    elif any(text in columns for columns in env.catalogue.columns):
        hint = f"`{text}` is a column, so say whose: `thing.{text}`"
    hint = _as_option(env, name) or _as_cell(env, text) or hint or _as_direction(env, text)
    hint = hint or "declare it with `var`, `define`, `setting` or `let`"
    return Mistake(name.span, f"the name `{text}` is not known", hint)


def refuse_unquoted(env: Environment, left: Expression, right: Expression) -> None:
    """`Here-There`, where a row is named for those two ends, is no subtraction."""
    while isinstance(right, Field):
        right = right.target
    if isinstance(left, Name) and isinstance(right, Name):
        name, catalogue = f"{left.text}-{right.text}", env.catalogue
        is_tight = right.span.column == left.span.end_column + 1
        if is_tight and "from" in catalogue.columns[catalogue.numbers.get(name, 0)]:
            span = evolve(left.span, end_column=right.span.end_column)
            raise Mistake(span, "a name with a dash goes in single quotes", f"write {quoted(name)}")


def _as_option(env: Environment, name: Name) -> str:
    """The hint for a choice among words that nothing declares, as in `choose way: (up, down)`."""
    for node in env.nodes:
        match node:
            case Parameter(chosen, Listing(items)) if name in items:
                words = [item.text for item in items if isinstance(item, Name)]
                known = {*env.names, *env.catalogue.numbers}
                if len(words) == len(items) and known.isdisjoint(words):
                    return f"declare the options: `kind {chosen.text}_option: {', '.join(words)}`"
    return ""


def _as_cell(env: Environment, text: str) -> str:
    """The hint for a name such as `e9`, where the board has no such cell."""
    grids = [shape for shape in env.shapes if shape.form in VECTORS]
    if not (grids and _CELL_NAME.fullmatch(text)):
        return ""
    names = env.catalogue.names
    for grid in grids:
        if grid.places[0] in env.lettered:
            return (
                f"`{grid.name}` runs from `{names[grid.places[0]]}` to `{names[grid.places[-1]]}`"
            )
    return f"to name cells so, give the grid letters, as in `grid {grids[0].name} a..h by 1..8`"


def _as_direction(env: Environment, text: str) -> str:
    return f"did you mean `{_COMPASS[text]}`?" if env.grids and text in _COMPASS else ""


def unknown_rule(env: Environment, kind: str, name: Name, known: Mapping[str, object]) -> Mistake:
    names = _writable(known)
    hint = _other_use(env, name.text) or did_you_mean(name.text, names)
    if not hint and names:
        hint = f"it has {listed([f'`{each}`' for each in names], 'and')}"
    return Mistake(name.span, f"{env.ruleset.title} has no {kind} called `{name.text}`", hint)


def _writable(names: Iterable[str]) -> list[str]:
    return [name for name in names if not isinstance(name, Alias)]


def _other_use(env: Environment, text: str) -> str:
    if any(rule.name.text == text for rule in env.rules_of(rules.Action)):
        return f"it is an action: offer it with `choose {text}`"
    if any(rule.name.text == text for rule in env.rules_of(rules.Procedure)):
        return f"it is a procedure: run it with `do {text}`"
    return ""

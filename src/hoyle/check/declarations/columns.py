"""Finds the columns whose cells are lists, and warns of tables that may not mean what they seem to.

A spreadsheet has no mark for a list: `Action, Reaction` is written just as `Paris, Texas` is. So
such a cell is one thing, as any other cell is, and in a column of lists that thing is also the
collection of its members, as a route is of its places.
"""

import csv
import re
from collections.abc import Iterator, Mapping, Sequence

from hoyle.check.environment import Environment
from hoyle.core.things import NameParts
from hoyle.errors import did_you_mean
from hoyle.syntax import expressions as tree
from hoyle.syntax import steps
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import Table, column_key
from hoyle.syntax.walk import mentions, walk

_COPIES = re.compile(
    r"(?:qty|quantity|amount|copies|counts|cnt|card_count|(?:#|no\.?|num|number)_(?:of_)?"
    r"(?:cards|copies|in_deck))\.?"
)
_FORMATTED = re.compile(
    r"\(?[-+]?[$€£¥]? ?\d+(?:[.,' ]\d+)*(?:[Ee][-+]\d+| ?[$€£%-]| [a-z]+\.?)?\)?|-+"
)
"""A number with a currency, a unit, brackets or an exponent, or a dash for none."""
_MISSING = re.compile(r"n/?a|nan|null|-?inf|tb[acd]|\?+|(?:about|ca?\.|[~<>]) ?\d+|\d+\?", re.I)
"""What stands among numbers for one that is missing or not yet sure."""
_FORMULA_ERROR = re.compile(r"#(?:[A-Z/0]{3,}[!?]|N/A)")
_WHOLE = re.compile(r"-?[0-9]{1,9}")


def declare_lists(env: Environment, tables: Sequence[Table]) -> None:
    """A column holds lists if a rule reads it so, or if a cell lists only names that are known."""
    columns: dict[str, list[Name]] = {}
    for table in tables:
        for index, column in enumerate(table.columns):
            values = (row.cells[index] for row in table.rows)
            columns.setdefault(column.text, []).extend(c for c in values if isinstance(c, Name))
    if not any(len(_members(cell)) > 1 for cells in columns.values() for cell in cells):
        return
    rows = {row.name.text for table in tables for row in table.rows}
    rows |= {env.catalogue.names[card] for card in env.copies}
    proper = tuple(rule for rule in env.ruleset.rules if not isinstance(rule, Table))
    named = rows | mentions(proper)
    collections = {column_key(name) for node in walk(proper) for name in _collections_in(node)}
    for heading, cells in columns.items():
        lists = {c: m for c in cells if c.text not in named and len(m := _members(c)) > 1}
        known = rows | {cell.text for cell in cells}
        is_prose = column_key(heading) == "text" or any(c.text[-1] in ".!?" for c in lists)
        of_names = any(all(m in known or _WHOLE.fullmatch(m) for m in ms) for ms in lists.values())
        if lists and (column_key(heading) in collections or (of_names and not is_prose)):
            _declare_column(env, heading, lists, rows)


def _members(cell: Name) -> list[str]:
    separator = ";" if ";" in cell.text else ","
    if separator not in cell.text or len(cell.text) > csv.field_size_limit():
        return [cell.text]
    text = cell.text[1:-1] if cell.text[0] + cell.text[-1] in ("()", "[]") else cell.text
    members = next(csv.reader([text], delimiter=separator, skipinitialspace=True))
    return [member.strip() for member in members if member.strip() not in ("", "none")]


def _collections_in(node: object) -> Iterator[str]:
    """The columns that a node takes as collections."""
    match node:
        case (
            tree.Binary("in", _, source)
            | tree.Binary("has", source)
            | tree.Quantifier(source=source)
            | tree.Selection(source=source)
            | steps.ForEach(source=source)
            | steps.Parameter(source=source)
            | tree.Call(Name("count" | "sum" | "min" | "max" | "first" | "last"), (source,))
        ) if isinstance(source, tree.Field):
            yield source.name.text


def _declare_column(
    env: Environment, heading: str, lists: Mapping[Name, Sequence[str]], rows: set[str]
) -> None:
    catalogue = env.catalogue
    catalogue.list_columns.add(heading)
    declared = not rows.isdisjoint(member for members in lists.values() for member in members)
    for cell, members in lists.items():
        for member in members:
            if member in catalogue.numbers:
                continue
            if declared and (hint := did_you_mean(member, rows)):
                env.report.warn(cell.span, f"no table has `{member}`", hint)
            catalogue.add(NameParts(member), heading, cell.span)
        catalogue.lists[catalogue.numbers[cell.text]] = tuple(catalogue.numbers[m] for m in members)


def warn_of_doubtful_cells(env: Environment, tables: Sequence[Table]) -> None:
    spellings: dict[tuple[str, str], str] = {}
    for table in tables:
        for doubt in (doubt for row in table.rows for doubt in row.doubts):
            env.report.warn(doubt.span, doubt.message, doubt.hint)
        for last in table.rows[1:][-1:] if table.columns else ():
            if last.name.text.casefold() in ("total", "totals", "grand total", "sum"):
                message = f"`{last.name.text}` is read as a row like the others"
                env.report.warn(last.name.span, message, "delete it, or if it is one, move it up")
        for index, column in enumerate(table.columns):
            first = spellings.setdefault((table.role, column_key(column.text)), column.text)
            if first != column.text:
                message = f"`{column.text}` and `{first}` are two different columns"
                env.report.warn(column.span, message, "spell them alike, or rename one")
            if _is_meant_as_count(env, table, column):
                message = f"`{column.text}` does not give the copies, so there is one of each card"
                env.report.warn(column.span, message, "copies go in a column called `count`")
            if column.text not in env.catalogue.list_columns:
                _warn_of_formats(env, [row.cells[index] for row in table.rows])


def _is_meant_as_count(env: Environment, table: Table, column: Name) -> bool:
    key = column_key(column.text)
    if table.role != "cards" or not _COPIES.fullmatch(key):
        return False
    # A column that a rule reads has a meaning of its own.
    used = (mentions(rule) for rule in env.ruleset.rules if not isinstance(rule, Table))
    others = (other.text for other in table.columns)
    return "count" not in others and all(key not in map(column_key, names) for names in used)


def _warn_of_formats(env: Environment, cells: Sequence[Name | Number]) -> None:
    """One cell that is no number turns all of its column into names."""
    words = [cell for cell in cells if isinstance(cell, Name) and cell.text != "none"]
    has_numbers = any(isinstance(cell, Number) for cell in cells)
    for cell in words:
        if _FORMULA_ERROR.fullmatch(cell.text):
            env.report.warn(cell.span, f"`{cell.text}` is a formula's error", "mend the formula")
    forms = (_FORMATTED, _MISSING) if has_numbers else (_FORMATTED,)
    if words and all(any(form.fullmatch(cell.text) for form in forms) for cell in words):
        if has_numbers or words[0].text.strip("-"):
            message = f"`{words[0].text}` is not a number, so this column holds names"
            env.report.warn(words[0].span, message, "write digits only, or leave the cell empty")
    elif not has_numbers and all(cell.text.casefold() in ("true", "false") for cell in words):
        for cell in [cell for cell in words if not cell.text.islower()][:1]:
            message = f"`{cell.text}` is a name, so this column holds no flags"
            env.report.warn(cell.span, message, "write `true` and `false`, or `TRUE` and `FALSE`")

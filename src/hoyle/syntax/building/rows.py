"""Reads the rows of a table, and writes out a list of names such as `A, 2..10, J`."""

import re
from collections.abc import Iterable, Iterator

from lark import Token

from hoyle.errors import Problem, RulesError
from hoyle.source import Source, Span
from hoyle.syntax.building.expressions import mistake, number
from hoyle.syntax.expressions import Binary, Expression, Name, Number
from hoyle.syntax.lines import DOUBLE_QUOTES, plain, span_of
from hoyle.syntax.rules import Row

_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_TABBED_CELL = re.compile(r"[^\s](?:[^\t]*[^\s])?|(?<=\t) *(?=\t)")
_CELL_OR_NUMBER = re.compile(r"[+-]?[0-9]+(?!\S)|\S+(?: (?![+-]?[0-9]+(?!\S))\S+)*")
_WORD = re.compile(r"'[^']+'|\S+")
_WHOLE = re.compile(r"[+-]?[0-9]+")
_OTHER_NUMBER = re.compile(r"[+-]?[0-9]+(?:[., ][0-9]+)+")
_COMMENT = re.compile(r"(?<!\S)#.*")
_NUMBERED = re.compile(r"(\D*)([0-9]{1,9})")


def read_table(
    heading: Token, lines: Iterable[Token], source: Source
) -> tuple[tuple[Name, ...], tuple[Row, ...]]:
    """The columns after `name`, and the rows."""
    columns = _columns(heading, source)
    rows, problems = [], list[Problem]()
    for line in lines:
        try:
            rows.append(_row(line, columns, source))
        except RulesError as error:
            problems.extend(error.problems)
    if problems:
        raise RulesError(problems[:10])
    return tuple(columns[1:]), tuple(rows)


def written_out(members: Iterable[Expression], most: int) -> tuple[Name, ...]:
    """A name for each member of a list, and for each one in a range."""
    names: list[Name] = []
    for member in members:
        for text in _texts(member):
            names.append(Name(text, member.span))
            if len(names) > most:
                raise too_many(member.span, most)
    return tuple(names)


def too_many(span: Span, most: int) -> RulesError:
    """The error for lists that name more things than the limit."""
    return mistake(span, f"this makes more than the limit of {most:,} things")


def _texts(member: Expression) -> Iterator[str]:
    match member:
        case Name() | Number():
            return iter([_spelling(member)])
        case Binary("..", Name() | Number() as first, Name() | Number() as last):
            low, high = (_NUMBERED.fullmatch(_spelling(end)) for end in (first, last))
            if not low or not high or low[1] != high[1]:
                hint = "write out each name, or number them as in `2..10` or `w1..w9`"
                raise mistake(member.span, "only numbered names make a range", hint)
            if int(low[2]) > int(high[2]):
                hint = f"write `{high[0]}..{low[0]}`"
                raise mistake(member.span, "a range runs from the smaller to the larger", hint)
            stem, width = low[1], len(low[2])
            return (f"{stem}{n:0{width}}" for n in range(int(low[2]), int(high[2]) + 1))
    hint = "part the names with commas; a name with a dash or a space goes in single quotes"
    raise mistake(member.span, "this list takes only names, numbers and ranges", hint)


def _spelling(word: Name | Number) -> str:
    return word.text if isinstance(word, Name) else str(word.value)


def _columns(heading: Token, source: Source) -> list[Name]:
    columns = _cells(heading, _SPACED_CELL if "\t" in heading else _WORD, source)
    columns = [column for column in columns if column.text]
    if columns[0].text.casefold() != "name":
        hint = "start with a line such as `name  count`"
        if re.search("[,;|]", heading):
            hint = "part a table's cells with two spaces; a plain list stays on the colon's line"
        raise mistake(columns[0].span, "a table's first column must be called `name`", hint)
    seen = set()
    for index, column in enumerate(columns):
        if column.text.casefold() == "count":
            columns[index] = column = Name("count", column.span)
        if column.text in seen:
            raise mistake(column.span, f"this table has two columns called `{column.text}`")
        seen.add(column.text)
    return columns


def _row(line: Token, columns: list[Name], source: Source) -> Row:
    span = span_of(line, source)
    cells = _fitting_cells(line, len(columns), source)
    if len(cells) != len(columns):
        names = ", ".join(column.text for column in columns)
        found = "1 cell" if len(cells) == 1 else f"{len(cells)} cells"
        hint = "part cells with two spaces, and write `none` in an empty one"
        if len(cells) > len(columns):
            span, hint = cells[len(columns)].span, "two spaces or a tab start a new cell"
        raise mistake(
            span, f"this row has {found}, but its table has {len(columns)} ({names})", hint
        )
    if not cells[0].text:
        raise mistake(span, "this row has no name")
    return Row(cells[0], tuple(map(_value, cells[1:])), span)


def _fitting_cells(line: Token, wanted: int, source: Source) -> list[Name]:
    """The first way to part the row that gives each column a cell, or else the plain way."""
    spaced = _cells(line, _SPACED_CELL, source)
    ways = [spaced]
    if "\t" in line:
        # A spreadsheet has one tab to a cell, and its last cells may be empty.
        tabbed = _cells(line, _TABBED_CELL, source)
        ways.append(tabbed + [Name("", span_of(line, source))] * (wanted - len(tabbed)))
    elif len(spaced) < wanted:
        ways.append(_cells(line, _CELL_OR_NUMBER, source))
        if len(spaced) == 1:
            ways.append(_cells(line, _WORD, source))
    return next((cells for cells in ways if len(cells) == wanted), spaced)


def _cells(line: Token, pattern: re.Pattern[str], source: Source) -> list[Name]:
    row, left = line.line or 1, line.column or 1
    return [
        Name(_unquoted(found[0]), Span(source, row, left + found.start(), row, left + found.end()))
        for found in pattern.finditer(_COMMENT.sub("", plain(line)))
    ]


def _unquoted(cell: str) -> str:
    quotes = DOUBLE_QUOTES + "'"
    quoted = len(cell) > 1 and cell[0] in quotes and cell[-1] in quotes
    return (cell[1:-1] if quoted else cell).strip()


def _value(cell: Name) -> Name | Number:
    if _WHOLE.fullmatch(cell.text):
        return number(cell.text, cell.span)
    if _OTHER_NUMBER.fullmatch(cell.text):
        hint = "write digits only, with no point, comma or space"
        raise mistake(cell.span, f"`{cell.text}` is not a whole number", hint)
    if cell.text in ("TRUE", "FALSE"):
        return Name(cell.text.lower(), cell.span)
    return cell if cell.text else Name("none", cell.span)

"""Splits the rows of a table into fields: typed with spaces, or delimited as spreadsheets do it.

Quoting is that of RFC 4180. Python's `csv` reads the same, but gives no positions for a message to
point at, and knows nothing of indentation or comments.
"""

import re
from functools import cache

TYPED = r"\t| {2,}"
"""The pattern of what parts the cells of a table that was typed by hand."""
QUOTED = re.compile(r'"[^"]*+(?:""[^"]*+)*+"|[“”„][^“”„\n\t]*+[“”„]')
HASHED_VALUE = re.compile(r"#(?:[0-9]+|(?:[0-9a-fA-F]{3}){1,2}|[A-Z/0]{3,}[!?]|N/A)")
"""A cell that is no comment: a card's number, a colour, or a formula's error."""
SEPARATOR_LINE = re.compile(r'\s*"?sep=[\t;,|]"?\s*', re.IGNORECASE)
"""The line with which Excel names a file's separator. The headings show it just as well."""

Field = tuple[int, int]
"""Where a field starts and ends, with its quotes and the spaces round it."""

_SEPARATORS = "\t;,|"
_TYPED_HEADING = re.compile(r"(?:^| )name(?: |$)", re.IGNORECASE)


def fields(text: str, separator: str, start: int = 0) -> list[Field]:
    """The fields of the record that starts here. It ends at the first line end outside quotes.

    Examples:
        >>> text = 'Otter,"Swim,\\nor rest.",3\\nHeron'
        >>> [text[start:end] for start, end in fields(text, ",")]
        ['Otter', '"Swim,\\nor rest."', '3']
    """
    found = []
    while field := _field(separator).match(text, start):
        found.append(field.span("field"))
        if not field["separator"]:
            break
        start = field.end()
    return found


def separator_of(text: str, start: int = 0) -> str:
    """What parts the headings that start here: a spreadsheet's separator, or else `TYPED`."""
    parted = {}
    for separator in _SEPARATORS:
        cells = [text[a:b].strip(' "“”„') for a, b in fields(text, separator, start)]
        if len(cells) > 1:
            parted[separator] = cells
    for separator, cells in parted.items():
        if "name" in map(str.casefold, cells):
            return separator
    for separator, cells in parted.items():
        if not _TYPED_HEADING.search(cells[0]) or (separator != "\t" and " " not in cells[0]):
            return separator
    return TYPED


def is_blank(row: str) -> bool:
    """Whether a row holds nothing but separators and empty cells, or is a rule drawn of dashes."""
    return re.fullmatch(r'(?:[\s,;|]|"")*+|\s*\|[-:|\s]*', row) is not None


@cache
def _field(separator: str) -> re.Pattern[str]:
    between = separator if separator == TYPED else re.escape(separator)
    quoted = rf" *+(?:{QUOTED.pattern})(?= *+(?:#|$)| *(?:{between}))"
    rest = rf"(?:(?!{between}).)*+"
    return re.compile(f"(?P<field>(?:{quoted})?{rest})(?P<separator>{between})?", re.MULTILINE)

"""Reads a table's headings and rows, whether typed by hand or pasted from a spreadsheet."""

import re
from collections.abc import Iterable, Sequence
from contextlib import suppress

from attrs import evolve
from lark import Token

from hoyle.errors import Problem, RulesError
from hoyle.source import Source, Span
from hoyle.syntax import delimited
from hoyle.syntax.building.expressions import mistake, number
from hoyle.syntax.delimited import QUOTED, TYPED, Field
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.lines import DOUBLE_QUOTES, plain, unquoted
from hoyle.syntax.rules import ENDS, Row, dotted

_SPACED_CELL = re.compile(r"\S+(?: \S+)*")
_TABBED_CELL = re.compile(r"[^\s](?:[^\t]*[^\s])?|(?<=\t) *(?=\t)")
_CELL_OR_NUMBER = re.compile(r"[+-]?[0-9]+(?!\S)|\S+(?: (?![+-]?[0-9]+(?!\S))\S+)*")
_WORD = re.compile(r"'[^']+'(?!\w)|\S+")
_SPACED_NUMBER = re.compile(r"^[+-]?[0-9]+  | {2}[+-]?[0-9]+$")
_HASH = re.compile(r"(?<!\S)#")
_WHOLE = re.compile(r"([+-]?[0-9]+)(?:[.,]00?)?")
_THOUSANDS = re.compile(r"[+-]?[1-9][0-9]{0,2}([.,' ])[0-9]{3}(\1[0-9]{3})*")
_OTHER_NUMBER = re.compile(r"[+-]?[0-9]+(?:[., ][0-9]+)+")
_MOST_PROBLEMS = 10


def read_table(
    heading: Token, lines: Iterable[Token], source: Source
) -> tuple[tuple[Name, ...], tuple[Row, ...]]:
    """The columns other than `name`, and the rows."""
    text = source.text.split("\n")
    records = [_Record(token, text, source) for token in (heading, *lines)]
    table = _Table(records[0], records[1:])
    rows, problems, doubts = list[Row](), list[Problem](), list[Problem]()
    for record in records[1:]:
        try:
            row = table.row(record)
        except RulesError as error:
            problems.extend(error.problems)
            continue
        doubts += record.doubts
        if row:
            rows.append(evolve(row, doubts=tuple(doubts)))
            doubts = []
    if problems:
        raise RulesError(problems[:_MOST_PROBLEMS])
    if rows and doubts:
        rows[-1] = evolve(rows[-1], doubts=(*rows[-1].doubts, *doubts))
    columns = (c for index, c in enumerate(table.columns) if table.ends or index != table.name)
    return tuple(columns), tuple(rows)


class _Record:
    """The text of one row, which may run over several lines."""

    def __init__(self, token: Token, lines: Sequence[str], source: Source) -> None:
        self._source, self._line = source, token.line or 1
        self.margin = lines[self._line - 1][: token.start_pos]
        self.text = self.margin + plain(token)
        self.doubts: list[Problem] = []
        self.has_comment = False
        self._bare = ""
        """What `split` read, without its comment, and with each quoted cell as one word."""

    def split(self, separator: str, start: int, width: int) -> list[Name]:
        """The cells between separators, up to any comment."""
        text, kept, self._bare = self.text, [], " " * start
        found = delimited.fields(text, separator, start)
        for index, (left, right) in enumerate(found):
            field = text[left:right]
            if (quoted := QUOTED.match(field, len(field) - len(field.lstrip()))) and (
                field[quoted.end() :].lstrip()[:1] in ("", "#")
            ):
                field = field.replace(quoted[0], "x" * len(quoted[0]), 1)
            self._bare += text[len(self._bare) : left] + field
            is_last = index >= min(width, len(found)) - 1
            comment = self._comment(left, separator, is_last, index >= width)
            self._bare = self._bare[:comment]
            kept.append((left, len(self._bare)))
            self.has_comment = comment is not None
            if self.has_comment:
                break
        return [self._cell(field) for field in kept]

    def parted(self, pattern: re.Pattern[str]) -> list[Name]:
        """What `split` read, parted in another way. Quoted cells stay whole."""
        return [self._cell(found.span()) for found in pattern.finditer(self._bare)]

    def span(self, start: int | None = None, end: int | None = None) -> Span:
        start = len(self.margin) if start is None else start
        end = len(self.text.rstrip()) if end is None else end
        return Span(self._source, *self._point(start), *self._point(end))

    def _point(self, offset: int) -> tuple[int, int]:
        lines, line_start = self.text.count("\n", 0, offset), self.text.rfind("\n", 0, offset)
        return self._line + lines, offset - line_start

    def _comment(self, left: int, separator: str, is_last: bool, is_extra: bool) -> int | None:
        """Where a comment starts in the latest field. A `#` can also be part of a cell."""
        field = self._bare[left:]
        for found in _HASH.finditer(field):
            at = left + found.start()
            before, after = field[: found.start()], self.text[at + 1 : at + 2]
            set_apart = self.text.endswith("  ", 0, at) or not before.strip()
            in_words = not set_apart and not _WHOLE.fullmatch(before.strip())
            if is_extra or (self.text.endswith("  ", 0, at) and after == " "):
                return at
            is_value = delimited.HASHED_VALUE.fullmatch(field.strip().partition("  #")[0].strip())
            if (is_value and not before.strip()) or (in_words and after.isdecimal()):
                continue
            if not is_last and separator != TYPED:
                continue
            if separator != TYPED and (in_words or (not before.strip() and after.strip())):
                hint = "if it belongs to the cell, put the cell in double quotes"
                hint += "; if not, write two spaces before it and one after"
                self.doubts.append(Problem(self.span(at), "this `#` starts a comment", hint))
            return at
        return None

    def _cell(self, field: Field) -> Name:
        raw = self.text[field[0] : field[1]]
        text = raw.strip()
        start = field[0] + raw.index(text)
        span = self.span(start, start + max(1, len(text)))
        if QUOTED.fullmatch(text):
            text = " ".join(filter(None, map(str.strip, re.split(r"[\n\t]", text[1:-1]))))
            return Name(text.replace('""', '"').strip(), span)
        if len(text) > 1 and text[0] == text[-1] == "'":
            return Name(unquoted(text).strip(), span)
        if len(text) > 1 and text[0] in DOUBLE_QUOTES and text[-1] in DOUBLE_QUOTES:
            return Name(text if text.count('"') > 2 else text[1:-1].strip(), span)
        return Name(text, span)


class _Table:
    """Fits rows to the headings."""

    def __init__(self, heading: _Record, records: Sequence[_Record]) -> None:
        self._separator = delimited.separator_of(heading.text, len(heading.margin))
        self._is_typed = self._separator == TYPED
        self._is_aligned = False
        """Whether the headings mix spaces with their tabs, which no spreadsheet does."""
        self._headings = self._read_headings(heading, records[:1])
        """With those that are empty."""
        self.columns = [column for column in self._headings if column.text]
        folded = [column.text.casefold() for column in self.columns]
        has_ends = "name" not in folded and set(ENDS) <= set(folded)
        self.ends = [folded.index(end) for end in ENDS] if has_ends else []
        """Where `from` and `to` are, if the rows are named for them."""
        if "name" not in folded and not has_ends:
            hint = "start with a line such as `name  count`"
            if not self._is_typed:
                hint = "start at the row of headings, and call the column of names `name`"
                hint += "; a plain list stays on the colon's line"
            if not set(ENDS).isdisjoint(folded):
                hint = "add one, or for links, have both of the columns `from` and `to`"
            span = self.columns[0].span if self.columns else heading.span()
            raise mistake(span, "this table has no column called `name`", hint)
        self.name = folded.index("from" if has_ends else "name")
        self._check_headings()
        # Tabs before a row are its empty cells, unless they are how the whole table is indented.
        is_indented = all(record.margin.startswith(heading.margin) for record in records)
        self._margin = heading.margin if is_indented else ""
        self._heading_margin = heading.margin
        self._has_margins = all("\t" in r.margin[len(self._margin) :] for r in records)

    def row(self, record: _Record) -> Row | None:
        """None if the line holds no cell."""
        if record.text.lstrip().startswith("#") and self.name == 0:
            hint = "if it is a row, put its name in double quotes; if not, write a space after `#`"
            record.doubts.append(Problem(record.span(), "this line is read as a comment", hint))
            return None
        cells = self._cells(record)
        name = self._joined_ends(cells) if self.ends else cells.pop(self.name)
        if not name.text:
            raise mistake(name.span, "this row has no name")
        for cell in (name, *cells):
            if cell.text.startswith('"') and cell.text.count('"') == 1:
                hint = 'end the cell with `"`, and write `""` for a quote inside it'
                record.doubts.append(Problem(cell.span, "this quote is never closed", hint))
        values = tuple(map(self._value, cells))
        return Row(name, values, record.span(), is_unnamed=bool(self.ends))

    def _joined_ends(self, cells: Sequence[Name]) -> Name:
        start, end = (cells[index] for index in self.ends)
        for heading, cell in zip(ENDS, (start, end), strict=True):
            if not cell.text:
                raise mistake(cell.span, f"this row has no `{heading}`")
        return Name(dotted(f"{start.text}-{end.text}"), start.span)

    def _read_headings(self, heading: _Record, sample: Sequence[_Record]) -> list[Name]:
        start = len(heading.margin)
        width = len(delimited.fields(heading.text, self._separator, start))
        cells = heading.split(self._separator, start, width)
        spaced = heading.parted(_SPACED_CELL)
        if not self._is_typed:
            headed = sum(bool(cell.text) for cell in cells)
            self._is_aligned = self._separator == "\t" and len(spaced) > headed
            return spaced if self._is_aligned else cells
        if "\t" in heading.text.strip():
            return spaced
        words = heading.parted(_WORD)
        for record in sample:
            # `victory points` is one heading if the first row has no cell for each word.
            with suppress(RulesError):
                self._loose_cells(record, words)
                break
            if len(record.parted(_SPACED_CELL)) == len(spaced) > 1:
                return spaced
        return words

    def _check_headings(self) -> None:
        seen = set()
        for index, column in enumerate(self.columns):
            if column.text.casefold() == "count":
                self.columns[index] = column = Name("count", column.span)
            if column.text in seen:
                message = f"this table has two columns called `{column.text}`"
                raise mistake(column.span, message, "give each a heading of its own")
            seen.add(column.text)

    def _cells(self, record: _Record) -> list[Name]:
        """A cell for each column."""
        if self._is_typed:
            return self._loose_cells(record, self.columns)
        width, start = len(self._headings), len(record.margin)
        is_indented = self._has_margins or record.margin == self._heading_margin
        is_indented = is_indented or "\t" not in record.text.lstrip()
        if self._separator == "\t" and not (is_indented and self.name == 0):
            start = len(self._margin)
        cells = record.split(self._separator, start, width)
        padded = cells + [Name("", record.span())] * (width - len(cells))
        strays = [c for n, c in enumerate(cells) if c.text and not self._is_headed(n)]
        # Tabs that were typed to line the cells up are not one to a cell.
        is_uneven = len(cells) != width or any(_SPACED_NUMBER.search(c.text) for c in cells)
        is_uneven = is_uneven or self._is_aligned or "  " in cells[0].text
        is_uneven = is_uneven or (record.has_comment and not cells[-1].text)
        if self._separator == "\t" and self.name == 0 and (strays or is_uneven):
            loose = self._loose_cells(record, self.columns, strays)
            if not is_uneven and strays[-1] is cells[-1]:
                message = "this cell has no heading, so it is read as the column before"
                record.doubts.append(Problem(cells[-1].span, message, "give it a heading"))
            return loose
        if strays:
            raise self._unheaded(strays[0])
        return [cell for index, cell in enumerate(padded) if self._is_headed(index)]

    def _is_headed(self, index: int) -> bool:
        return index < len(self._headings) and bool(self._headings[index].text)

    def _unheaded(self, cell: Name) -> RulesError:
        hint = "give its column a heading, or delete it"
        if self._separator != "\t":
            hint += f"; a cell with `{self._separator}` in it goes in double quotes"
        return mistake(cell.span, "this cell has no heading", hint)

    def _loose_cells(
        self, record: _Record, columns: Sequence[Name], strays: Sequence[Name] = ()
    ) -> list[Name]:
        """The first way to part a typed row that gives each column a cell."""
        wanted, has_tabs = len(columns), "\t" in record.text.strip()
        record.doubts.clear()
        record.split("\t" if has_tabs else TYPED, len(record.margin), wanted)
        spaced = record.parted(_SPACED_CELL)
        ways = [spaced]
        if has_tabs or (not self._is_typed and "\t" in record.text.lstrip()):
            tabbed = record.parted(_TABBED_CELL)
            while len(tabbed) > wanted and not tabbed[-1].text:
                tabbed.pop()
            ways.append(tabbed + [Name("", record.span())] * (wanted - len(tabbed)))
        elif len(spaced) < wanted:
            ways.append(record.parted(_CELL_OR_NUMBER))
            if len(spaced) == 1:
                ways.append(record.parted(_WORD))
        for cells in ways:
            if len(cells) == wanted:
                return cells
        if strays:
            raise self._unheaded(strays[0])
        names = ", ".join(column.text for column in columns)
        found = "1 cell" if len(spaced) == 1 else f"{len(spaced)} cells"
        span, hint = record.span(), "part cells with two spaces, and write `none` in an empty one"
        if len(spaced) > wanted:
            span, hint = spaced[wanted].span, "two spaces or a tab start a new cell"
        raise mistake(span, f"this row has {found}, but its table has {wanted} ({names})", hint)

    def _value(self, cell: Name) -> Name | Number:
        text = cell.text
        if whole := _WHOLE.fullmatch(text):
            return number(whole[1], cell.span)
        if (grouped := _THOUSANDS.fullmatch(text)) and not self._is_typed:
            digits = text.replace(grouped[1], "")
            if grouped[1] in "' " or grouped[2]:
                return number(digits, cell.span)
            message = f"`{text}` could be {digits}, or a number with decimals"
            raise mistake(cell.span, message, f"write `{digits}`; numbers are whole")
        if _OTHER_NUMBER.fullmatch(text):
            hint = "write digits only, with no point, comma or space"
            raise mistake(cell.span, f"`{text}` is not a whole number", hint)
        if text in ("TRUE", "FALSE"):
            return Name(text.lower(), cell.span)
        return cell if text else Name("none", cell.span)

"""Builds grids, pictures of them, and the marks of pieces."""

import re

from attrs import evolve
from lark import Token

from hoyle.source import Span
from hoyle.syntax import examples, rules
from hoyle.syntax.building.expressions import mistake
from hoyle.syntax.building.steps import Sentence, StepBuilder, part_text
from hoyle.syntax.expressions import Binary, Expression, Name, Number, Picture, PictureRow
from hoyle.syntax.lines import span_of

Values = tuple[Expression, ...]


class GridBuilder(StepBuilder):
    """Builds what is written about grids."""

    def tiling(self, _: Span, *words: Token) -> str:
        return str(words[0])

    def grid(
        self,
        span: Span,
        form: str,
        name: Name,
        columns: Expression,
        rows: Expression,
        lettered: Values | None,
        per: Values | None,
        text: str,
    ) -> rules.Shape:
        letters = tuple(letter for run in lettered or () for letter in _letters(run))
        if _is_range(columns):
            if lettered:
                raise mistake(lettered[0].span, "these columns have their letters already")
            letters = _letters(columns)
            columns = Number(len(letters), columns.span)
        match rows:
            case Binary("..", Number(1), last):
                rows = last
            case Binary(".."):
                raise mistake(rows.span, "rows count from 1", "write them as in `1..8`")
        return rules.Shape(form, name, (columns, rows), per or (), text, span, letters)

    def mark(self, span: Span, column: Token, sign: Name) -> rules.CardCell:
        return rules.CardCell(Name(str(column), span_of(column, self.source)), sign, span)

    def picture(self, span: Span, *lines: Sentence | Token) -> tuple[Picture, str]:
        text, rows = part_text(lines)
        return Picture(tuple(map(self._row, rows)), span), text

    def _row(self, line: Token) -> PictureRow:
        span, drawn = span_of(line, self.source), re.split(r"\s#\s", line)[0]
        ends = (
            (w[0], span.column + w.start(), span.column + w.end())
            for w in re.finditer(r"\S+", drawn)
        )
        marks = (Name(word, evolve(span, column=a, end_column=b)) for word, a, b in ends)
        return PictureRow(tuple(marks), span)

    def pictured_variable(
        self,
        span: Span,
        name: Name,
        per: Values | None,
        zones: tuple[Name, ...] | None,
        values: tuple[Expression, bool] | None,
        drawn: tuple[Picture, str],
    ) -> rules.Variable:
        if values is None:
            hint = f"write `var {name.text} per cell: seat or none = picture:`, or `number` there"
            raise mistake(name.span, f"say what `{name.text}` can hold", hint)
        picture, text = drawn
        return rules.Variable(
            name, per or (), *values, picture, "everybody", text, span, zones=zones or ()
        )

    def given_picture(
        self, span: Span, target: Expression, drawn: tuple[Picture, str]
    ) -> examples.Given:
        return examples.Given((examples.Holding(target, (drawn[0],), span),), span)


def _is_range(node: Expression) -> bool:
    return isinstance(node, Binary) and node.operator == ".."


def _letters(run: Expression) -> tuple[Name, ...]:
    match run:
        case Name(text) if text.isalpha():
            return (run,)
        case Binary("..", Name(first), Name(last)) if len(first + last) == 2 and first <= last:
            letters = [chr(code) for code in range(ord(first), ord(last) + 1)]
            if all(map(str.isalpha, letters)):
                return tuple(Name(letter, run.span) for letter in letters)
    hint = "write `a..h by 1..8`, or plain sizes as in `8 by 8`"
    raise mistake(run.span, "columns are named by letters, in the order of the alphabet", hint)

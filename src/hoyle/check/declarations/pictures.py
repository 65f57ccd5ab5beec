"""Reads a picture of the board as the value of a variable at each place."""

from collections.abc import Sequence

from hoyle.check.environment import Environment
from hoyle.check.report import Mistake, counted, listed
from hoyle.check.values import NONE, Axis, Flag, Numbers, Things, Type
from hoyle.syntax.expressions import Name, Picture, PictureRow
from hoyle.syntax.rules import MARKS

EMPTY = "."
_MOST_LISTED = 16


def read_picture(
    env: Environment, picture: Picture, axes: Sequence[Axis], type_: Type
) -> list[int]:
    """A value for each member of the axis. A grid's highest row is drawn first."""
    places = axes[0].members if len(axes) == 1 and isinstance(axes[0].type, Things) else ()
    grids = {env.grids.get(place) for place in places}
    if len(grids) != 1 or (grid := grids.pop()) is None:
        hint = "it suits a variable that each cell has, as in `var disc per cell: seat or none`"
        raise Mistake(picture.span, "a picture shows one grid", hint)
    if len(picture.rows) != grid.rows:
        message = f"this picture has {counted(len(picture.rows), 'row')}"
        raise Mistake(picture.rows[-1].span, f"{message}, but the grid has {grid.rows}")
    marks: dict[int, Name] = {}
    for number, row in enumerate(reversed(picture.rows), 1):
        marks |= zip(grid.line(1, number), _marks(row, grid.columns), strict=True)
    for place in marks.keys() - set(places):
        if marks[place].text != EMPTY:
            message = f"`{env.catalogue.names[place]}` does not have this variable"
            raise Mistake(marks[place].span, message, f"write `{EMPTY}` there")
    meanings = _meanings(env, type_)
    return [_value(marks[place], type_, meanings) for place in places]


def _marks(row: PictureRow, columns: int) -> Sequence[Name]:
    """The marks of a row, which need no spaces between them if each is one character."""
    marks = row.marks
    if len(marks) == 1 and columns > 1:
        marks = tuple(Name(letter, marks[0].span) for letter in marks[0].text)
    if len(marks) != columns:
        message = f"this row has {counted(len(marks), 'cell')}, but the grid's rows have {columns}"
        raise Mistake(row.span, message, f"write `{EMPTY}` for an empty cell")
    return marks


def _meanings(env: Environment, type_: Type) -> dict[str, set[int]]:
    """A thing is drawn as its letter or its symbol, or with neither, as its name or initial."""
    match type_:
        case Flag():
            return {EMPTY: {0}, "x": {1}, "X": {1}}
        case Numbers(low, high):
            return {EMPTY: {0}} if low <= 0 <= high else {}
    names, meanings = env.catalogue.names, dict[str, set[int]]()
    for member in sorted(type_.members):
        columns = env.catalogue.columns[member]
        own = (
            env.catalogue.written(c.constant or 0, c.type) for m in MARKS if (c := columns.get(m))
        )
        name = names[member]
        marks = [mark for mark in own if mark != "none"] or [name[0].lower(), name[0].upper(), name]
        for mark in [EMPTY] if member == NONE else marks:
            meanings.setdefault(mark, set()).add(member)
    return meanings | {names[m]: {m} for m in type_.real if len(meanings.get(names[m], ())) > 1}


def _value(mark: Name, type_: Type, meanings: dict[str, set[int]]) -> int:
    found = meanings.get(mark.text, set())
    if len(found) == 1:
        return min(found)
    if found:
        hint = "give each a `letter` of its own, in a column of their table"
        raise Mistake(mark.span, f"`{mark.text}` could stand for {len(found)} things", hint)
    hint = f"write {listed([f'`{each}`' for each in [*meanings][:_MOST_LISTED]], 'or')}"
    if isinstance(type_, Numbers):
        digits = mark.text.removeprefix("-")
        if digits.isdecimal() and len(digits) <= 10 and type_.low <= int(mark.text) <= type_.high:
            return int(mark.text)
        hint = f"write a number from {type_.low} to {type_.high}"
    raise Mistake(mark.span, f"`{mark.text}` stands for nothing that this variable can hold", hint)

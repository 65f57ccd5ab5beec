"""Pieces without identity: a thing for each seat's pieces of each kind, such as `king[white]`."""

from hoyle.check.environment import Environment
from hoyle.check.expressions.collections import fixed_things
from hoyle.check.report import Mistake, counted
from hoyle.check.values import NONE, Collection, thing
from hoyle.core.things import NameParts
from hoyle.syntax.expressions import Name, Number
from hoyle.syntax.rules import MARKS, Row, Table


def declare_pieces(env: Environment, table: Table) -> None:
    """Each piece has the columns of its kind, with its own seat's letter and symbol."""
    catalogue = env.catalogue
    listed = (row for each in env.rules_of(Table) if each.role == "seats" for row in each.rows)
    seats = tuple(catalogue.numbers.get(row.name.text, NONE) for row in listed)
    for column in table.columns:
        if column.text in ("owner", "kind"):
            message = f"every piece has its `{column.text}` already"
            raise Mistake(column.span, message, "list each kind once, and remove this column")
    for row in table.rows:
        kind = catalogue.numbers.get(row.name.text, NONE)
        for seat in env.seats:
            parts = NameParts(row.name.text, (catalogue.parts[seat],))
            piece = catalogue.add(parts, table.name.text, row.name.span)
            catalogue.add(parts, "piece", row.name.span)
            env.owned[kind, seat] = piece
    # The marks come after, so that the pieces are numbered in one run, which keeps tables short.
    for row in table.rows:
        kind = catalogue.numbers.get(row.name.text, NONE)
        for seat in env.seats:
            columns = catalogue.columns[env.owned[kind, seat]]
            columns |= catalogue.columns[kind] | {"owner": thing(seat), "kind": thing(kind)}
            for column, cell in zip(table.columns, row.cells, strict=True):
                if column.text in MARKS and (mark := _mark(row, cell, seats, seat)) != "none":
                    columns[column.text] = thing(
                        catalogue.add(NameParts(mark), column.text, cell.span)
                    )


def _mark(row: Row, cell: Name | Number, seats: tuple[int, ...], seat: int) -> str:
    marks = (cell.text if isinstance(cell, Name) else str(cell.value)).replace(",", " ").split()
    if len(marks) not in (1, len(seats)):
        message = f"`{row.name.text}` has {len(marks)} marks for {counted(len(seats), 'seat')}"
        raise Mistake(
            cell.span, message, "give one for all the seats, or one for each, as in `K k`"
        )
    return marks[seats.index(seat) % len(marks)]


def all_pieces(env: Environment, kinds: tuple[int, ...]) -> Collection:
    return fixed_things([piece for (kind, _), piece in env.owned.items() if kind in kinds])

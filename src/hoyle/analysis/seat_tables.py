"""Symbolic values that are a function of one seat, such as the address of `hand[next(me)]`.

Which seat is `me` is not known before play. But the owner of `hand[me]` and the seat that is asked
are both tables over the same unknown, so they can be compared row by row.
"""

from collections.abc import Callable, Mapping
from functools import reduce
from operator import and_
from typing import NamedTuple

from hoyle.core.expressions import (
    OPERATIONS,
    Binary,
    Bounded,
    Cond,
    Const,
    Expression,
    Fault,
    Let,
    Load,
    Lookup,
    Not,
    Op,
    Temp,
)


class SeatTable(NamedTuple):
    """A value for each seat that the root may hold. A constant has no root."""

    root: "Root"
    """The unknown: a slot, a temp, or the slot at a computed address."""
    rows: tuple[int, ...]

    def reads(self, slot: int) -> bool:
        root = self.root
        return root.reads(slot) if isinstance(root, SeatTable) else root == slot

    def mapped(self, change: Callable[[int], int]) -> "SeatTable":
        return SeatTable(self.root, tuple(map(change, self.rows)))

    def common_bits(self) -> "SeatTable":
        """The constant with the bits that every row has."""
        return SeatTable(None, (reduce(and_, self.rows),) * len(self.rows))


Root = int | Temp | SeatTable | None
Temps = Mapping[int, Expression | SeatTable | None]


class SeatTables:
    """Evaluates expressions as tables.

    `slots` gives the table of a slot, where one is known. `samples` gives what a root holds in each
    row: the seats, or one piece of each seat.
    """

    def __init__(
        self,
        seats: tuple[int, ...],
        slots: Callable[[int], SeatTable | None],
        samples: Callable[[Root], tuple[int, ...] | None],
    ) -> None:
        self._seats = seats
        self._slots = slots
        self._samples = samples

    def itself(self, root: Root) -> SeatTable:
        return SeatTable(root, self._samples(root) or self._seats)

    def constant(self, value: int) -> SeatTable:
        return SeatTable(None, (value,) * len(self._seats))

    def of(self, code: Expression, temps: Temps) -> SeatTable | None:
        """`None` if it depends on several unknowns, or on a loop."""
        match code:
            case Const(value):
                return self.constant(value)
            case Temp(index) if index in temps:
                if (known := temps[index]) is None or isinstance(known, SeatTable):
                    return known
                return self.of(known, {**temps, index: None})
            case Temp():
                return self.itself(code)
            case Load(address):
                if (at := self.of(address, temps)) is None or at.root is not None:
                    return at and self.itself(at)
                return self._slots(at.rows[0]) or self.itself(at.rows[0])
            case Lookup(table, index):
                keys = self.of(index, temps)
                return keys and keys.mapped(lambda key: table[key] if 0 <= key < len(table) else 0)
            case Not(operand):
                flag = self.of(operand, temps)
                return flag and flag.mapped(lambda value: int(not value))
            case Binary(Op.EQ, left, right) if left == right:
                return self.constant(1)
            case Binary(op, left, right):
                safe = op not in (Op.DIV, Op.MOD)
                return self._rowwise(
                    lambda a, b: int(OPERATIONS[op](a, b)) if safe or b else 0, temps, left, right
                )
            case Bounded(inner) | Cond(_, inner, Fault()) | Cond(_, Fault(), inner):
                return self.of(inner, temps)
            case Cond(test, then, otherwise):
                if (flag := self.of(test, temps)) and flag.root is None:
                    return self.of(then if flag.rows[0] else otherwise, temps)
                return flag and self._rowwise(_select, temps, flag, then, otherwise)
            case Let(temp, bound, body):
                return self.of(body, {**temps, temp: self.of(bound, temps)})
        return None

    def _rowwise(
        self,
        operation: Callable[..., int],
        temps: Temps,
        *operands: Expression | SeatTable,
    ) -> SeatTable | None:
        root, columns = None, []
        for operand in operands:
            table = operand if isinstance(operand, SeatTable) else self.of(operand, temps)
            if table is None or (None not in (root, table.root) and root != table.root):
                return None
            root = table.root if root is None else root
            columns.append(table.rows)
        return SeatTable(root, tuple(map(operation, *columns)))


def _select(test: int, then: int, otherwise: int) -> int:
    return then if test else otherwise

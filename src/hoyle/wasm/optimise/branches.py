"""Turns a choice between cheap values into arithmetic that works out both.

A value that is worked out needlessly may index anything, so each of its indexes is first masked to
a size that is safe to read. The mask changes no index that was in range.
"""

from collections.abc import Callable

from hoyle.analysis.purity import Purity
from hoyle.core.expressions import (
    FALSE,
    TRUE,
    Binary,
    Cond,
    Const,
    Expression,
    Let,
    Load,
    Lookup,
    Not,
    Op,
    Temp,
)
from hoyle.wasm.optimise.arithmetic import binary, negation

CHEAP = 12
"""The operations that cost about as much as a branch that is sometimes guessed wrong."""

_Table = tuple[int, ...]


class Flattener:
    """Builds conditions for one program."""

    def __init__(self, purity: Purity, slots: int, new_temp: Callable[[], int]) -> None:
        self._purity = purity
        self._slots = slots
        self._new_temp = new_temp
        self._tables: dict[int, tuple[_Table, _Table, bool]] = {}

    def cond(
        self, test: Expression, then: Expression, otherwise: Expression, most: int = CHEAP
    ) -> Expression:
        """A `Cond`, with no branch if its arms take no more than `most` operations."""
        if isinstance(test, Const):
            return then if test.value else otherwise
        if (then, otherwise) == (TRUE, FALSE):
            return self.flag(test)
        if (then, otherwise) == (FALSE, TRUE):
            return negation(test)
        if isinstance(then, Const) and then == otherwise and self._purity.of(test).harmless:
            return then
        a, b = self._purity.of(then), self._purity.of(otherwise)
        if not (a.straight and b.straight and 0 < a.cost + b.cost <= most):
            return Cond(test, then, otherwise)
        then, otherwise = self._masked(then), self._masked(otherwise)
        if otherwise == FALSE and self._is_flag(then):
            return Binary(Op.BIT_AND, self.flag(test), then)
        if then == TRUE and self._is_flag(otherwise):
            return Binary(Op.BIT_OR, self.flag(test), otherwise)
        first, second = self._new_temp(), self._new_temp()
        return Let(first, then, Let(second, otherwise, Cond(test, Temp(first), Temp(second))))

    def flag(self, node: Expression) -> Expression:
        """1 if the expression is not 0."""
        return node if self._is_flag(node) else binary(Op.NE, node, FALSE)

    def _is_flag(self, node: Expression) -> bool:
        match node:
            case Const(0 | 1) | Not() | Binary(Op.EQ | Op.NE | Op.LT | Op.LE):
                return True
            case Binary(Op.BIT_AND | Op.BIT_OR, left, right) | Cond(_, left, right):
                return self._is_flag(left) and self._is_flag(right)
            case Lookup(table):
                return self._table(table)[2]
            case Let(_, _, body):
                return self._is_flag(body)
            case _:
                return False

    def _masked(self, node: Expression) -> Expression:
        match node:
            case Load(address):
                return Load(self._index(address, self._slots))
            case Lookup(table, index):
                return Lookup(self._table(table)[1], self._index(index, len(table)))
            case Binary(op, left, right):
                return Binary(op, self._masked(left), self._masked(right))
            case Not(operand):
                return Not(self._masked(operand))
            case Cond(test, then, otherwise):
                return Cond(self._masked(test), then, otherwise)
            case Let(temp, value, body):
                return Let(temp, self._masked(value), self._masked(body))
            case _:
                return node

    def _index(self, index: Expression, size: int) -> Expression:
        mask = Const(_rounded_up(size) - 1)
        index = self._masked(index)
        if isinstance(index, Binary) and (index.op, index.right) == (Op.BIT_AND, mask):
            return index
        return binary(Op.BIT_AND, index, mask)

    def _table(self, table: _Table) -> tuple[_Table, _Table, bool]:
        """A table, the table padded to the size of its mask, and whether it holds only flags."""
        if id(table) not in self._tables:
            padded = table + (0,) * (_rounded_up(len(table)) - len(table))
            self._tables[id(table)] = table, padded, set(table) <= {0, 1}
        return self._tables[id(table)]


def _rounded_up(size: int) -> int:
    return 1 << max(0, size - 1).bit_length()

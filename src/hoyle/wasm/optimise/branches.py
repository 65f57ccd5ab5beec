"""If-conversion: replaces a branch between cheap values by code that computes both and selects.

A value that is computed speculatively may index anything, so each of its indexes is first masked to
a size that is safe to read. The mask changes no index that was in range.
"""

from collections.abc import Callable

from hoyle.analysis.folding import arithmetic, negation
from hoyle.analysis.purity import Purity
from hoyle.analysis.walk import map_children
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

CHEAP = 12
"""The operations that cost about as much as a branch that is sometimes mispredicted."""

_Table = tuple[int, ...]


class IfConverter:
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
            return Not(test) if isinstance(test, Not) else negation(test)
        if isinstance(then, Const) and then == otherwise and self._purity.of(test).pure:
            return then
        a, b = self._purity.of(then), self._purity.of(otherwise)
        if not (a.branch_free and b.branch_free and 0 < a.cost + b.cost <= most):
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
        return node if self._is_flag(node) else arithmetic(Op.NE, node, FALSE)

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
            case _:
                return map_children(node, self._masked)

    def _index(self, index: Expression, size: int) -> Expression:
        mask = Const(_rounded_up(size) - 1)
        index = self._masked(index)
        if isinstance(index, Binary) and (index.op, index.right) == (Op.BIT_AND, mask):
            return index
        return arithmetic(Op.BIT_AND, index, mask)

    def _table(self, table: _Table) -> tuple[_Table, _Table, bool]:
        """A table, the table padded to the size of its mask, and whether it holds only flags."""
        if id(table) not in self._tables:
            padded = table + (0,) * (_rounded_up(len(table)) - len(table))
            self._tables[id(table)] = table, padded, set(table) <= {0, 1}
        return self._tables[id(table)]


def _rounded_up(size: int) -> int:
    return 1 << max(0, size - 1).bit_length()

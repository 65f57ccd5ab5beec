"""Remembers the results of arithmetic that depends on only a few slots.

The checker writes a definition out wherever it is used, so the same sum over a piece, its place and
a count may be met many times in one move, and again in every game. One look in a table replaces
them all. Copies of an expression that differ only in where their inputs lie share a table.
"""

from collections.abc import Callable, Hashable
from functools import cache
from operator import itemgetter
from typing import Any, NamedTuple

from hoyle.core import expressions as core
from hoyle.core.expressions import Each, Expression
from hoyle.core.program import OVER
from hoyle.interpreter.memory import Closure, Layout, Memory, Result

_MOST_INPUTS = 3
"""With more, a table takes too long to fill and too much room to be quick."""
_LEAST_WEIGHT = 4
"""Operations that an expression must have for a look in a table to be the quicker."""
_MOST_IN_A_TABLE = 30_000
_MOST_IN_ALL = 150_000


class _Input(NamedTuple):
    """The value in a slot or, with a `base`, the value at that plus the one in the slot."""

    slot: int
    base: int | None


class _Parts(NamedTuple):
    label: Hashable
    operands: tuple[Expression, ...] = ()
    binds: int | None = None


class Tables:
    """The tables of one program. They hold nothing that depends on any one game."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._surveys: dict[int, tuple[Expression, frozenset[_Input] | None, int]] = {}
        self._tables: dict[Hashable, dict[Hashable, Any]] = {}
        self._room = _MOST_IN_ALL

    def suits(self, node: Expression) -> bool:
        """Whether the expression reads few enough slots, and does enough with them."""
        inputs, weight = self._survey(node)
        return bool(inputs) and weight >= _LEAST_WEIGHT

    def slots_read(self, node: Expression) -> set[int] | None:
        """The slots that an expression reads, if they are few and fixed."""
        inputs = self._survey(node)[0]
        if inputs is None or any(base is not None for _, base in inputs):
            return None
        return {slot for slot, _ in inputs}

    def remembered(
        self, node: Expression, build: Callable[[], Closure[Result]], use: Hashable = None
    ) -> Closure[Result]:
        """A closure for a result that depends on just what an expression that suits reads.

        `build` gives one that works it out. Results other than its value need a name as `use`.
        """
        numbers: dict[_Input, int] = {}
        table = self._tables.setdefault((use, self._form(node, numbers)), {})
        inputs = sorted(self._survey(node)[0] or (), key=numbers.__getitem__)
        closure = cache(build)

        def work_out(m: Memory, key: Hashable) -> Result:
            result = closure()(m)
            if key is not None and self._room > 0 and len(table) < _MOST_IN_A_TABLE:
                self._room -= 1
                table[key] = result
            return result

        return _looking_up(inputs, table, work_out)

    def _input(self, node: Expression) -> _Input | None:
        if (slot := self._layout.slot(node)) is not None:
            return _Input(slot, None)
        if indexed := self._layout.indexed(node):
            return _Input(base=indexed[0], slot=indexed[1])
        return None

    def _survey(self, node: Expression) -> tuple[frozenset[_Input] | None, int]:
        """What an expression reads, or `None` if that is much or unknown, and its weight."""
        # Keeping the node keeps its id from being reused.
        if id(node) not in self._surveys:
            self._surveys[id(node)] = node, *self._surveyed(node)
        return self._surveys[id(node)][1:]

    def _surveyed(self, node: Expression) -> tuple[frozenset[_Input] | None, int]:
        if found := self._input(node):
            return frozenset({found}), 0
        if (parts := _parts(node)) is None:
            return None, 0
        inputs: set[_Input] = set()
        weight = _LEAST_WEIGHT if type(node) is core.Fold else min(len(parts.operands), 1)
        for operand in parts.operands:
            more, heavier = self._survey(operand)
            if more is None:
                return None, 0
            inputs |= more
            weight += heavier
        bound = None if parts.binds is None else self._layout.temp(parts.binds)
        inputs = {each for each in inputs if each != (bound, None)}
        indirect = [each.slot for each in inputs if each.base is not None]
        if bound in indirect or len(indirect) > 2 or len(inputs) > _MOST_INPUTS:
            return None, 0
        # Where two pieces both stand has too many combinations to meet any of them twice.
        if len(set(indirect)) > 1:
            return None, 0
        return frozenset(inputs), weight

    def _form(self, node: Expression, numbers: dict[_Input, int]) -> Hashable:
        """The expression, with its inputs and temps numbered in the order that they are met."""
        if found := self._input(node):
            return numbers.setdefault(found, len(numbers)), found.base is None
        parts = _parts(node)
        assert parts is not None
        bound = None if parts.binds is None else _Input(self._layout.temp(parts.binds), None)
        number = bound and numbers.setdefault(bound, len(numbers))
        operands = tuple([self._form(operand, numbers) for operand in parts.operands])
        return type(node).__name__, parts.label, number, operands


def _parts(node: Expression) -> _Parts | None:
    """An operation that by itself reads no state and spends no work. A fault is never kept."""
    match node:
        case core.Const(value):
            return _Parts(value)
        case core.Binary(op, left, right):
            return _Parts(op, (left, right))
        case core.Lookup(table, index):
            return _Parts(table, (index,))
        case core.Cond(test, then, otherwise):
            return _Parts(None, (test, then, otherwise))
        case core.Not(operand):
            return _Parts(None, (operand,))
        case core.Let(temp, bound, body):
            return _Parts(None, (bound, body), temp)
        case core.Bounded(inner, low, high):
            return _Parts((low, high), (inner,))
        case core.Fault():
            return _Parts(None)
        case core.Fold(reduce, Each(temp, core.Range(first, last, None), where, item)):
            return _Parts(reduce, (first, last, where, item), temp)
        case core.Fold(reduce, Each(temp, core.Listed(lists, index), where, item)):
            return _Parts((reduce, lists), (index, where, item), temp)
    return None


def _looking_up(
    inputs: list[_Input],
    table: dict[Hashable, Result],
    work_out: Callable[[Memory, Hashable], Result],
) -> Closure[Result]:
    direct = [slot for slot, base in inputs if base is None]
    indirect = [(slot, base) for slot, base in inputs if base is not None]
    known = table.get
    if not indirect:
        values = itemgetter(*direct)

        def look_up(m: Memory) -> Result:
            result = known(key := values(m))
            return work_out(m, key) if result is None else result

        return look_up

    # One shape of key serves for all, with some of its parts twice over.
    (through, first), (_, last) = indirect[0], indirect[-1]
    a, b = (direct[0], direct[-1]) if direct else (OVER, OVER)

    def look_up_through(m: Memory) -> Result:
        try:
            key = m[a], m[b], m[first + m[through]], m[last + m[through]]
        except IndexError:
            # The expression has a test that keeps it from reading there.
            return work_out(m, None)
        result = known(key)
        return work_out(m, key) if result is None else result

    return look_up_through

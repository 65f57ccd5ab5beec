"""Memoization of expressions that depend on only a few slots.

The checker inlines a definition wherever it is used, so the same sum over a piece, its place and a
count may be met many times in one move, and again in every game. One look in a table replaces them
all. Copies of an expression that differ only in where their inputs lie share a table.
"""

from collections.abc import Callable, Hashable
from functools import cache
from operator import itemgetter
from typing import NamedTuple

from hoyle.analysis.folding import offset
from hoyle.analysis.walk import Node, children
from hoyle.core import expressions as core
from hoyle.core.program import OVER
from hoyle.interpreter.memory import Layout, Memory, Value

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


class Memoizer:
    """The tables of one program. They hold nothing that depends on any one game."""

    def __init__(self, layout: Layout) -> None:
        self._layout = layout
        self._summaries: dict[int, tuple[Node, frozenset[_Input] | None, int]] = {}
        self._tables: dict[Hashable, dict[Hashable, int]] = {}
        self._room = _MOST_IN_ALL

    def suits(self, node: core.Expression) -> bool:
        """Whether the expression reads few enough slots, and does enough with them."""
        inputs, weight = self._summary(node)
        return bool(inputs) and weight >= _LEAST_WEIGHT

    def memoized(self, node: core.Expression, build: Callable[[], Value]) -> Value:
        """A closure for an expression that suits. `build` gives one that computes it."""
        numbers: dict[_Input, int] = {}
        table = self._tables.setdefault(self._shape(node, numbers), {})
        inputs = sorted(self._summary(node)[0] or (), key=numbers.__getitem__)
        closure = cache(build)

        def compute(m: Memory, key: Hashable) -> int:
            result = closure()(m)
            if key is not None and self._room > 0 and len(table) < _MOST_IN_A_TABLE:
                self._room -= 1
                table[key] = result
            return result

        return _looking_up(inputs, table, compute)

    def _input(self, node: Node) -> _Input | None:
        match node:
            case core.Temp(index):
                return _Input(self._layout.temp(index), None)
            case core.Load(core.Const(slot)):
                return _Input(slot, None)
            case core.Load(address):
                rest, base = offset(address)
                if (inner := self._input(rest)) and inner.base is None:
                    return _Input(inner.slot, base)
        return None

    def _bound(self, node: Node) -> _Input | None:
        """The temp that a node binds, if it binds one."""
        return self._input(core.Temp(node.temp)) if isinstance(node, core.Let | core.Each) else None

    def _summary(self, node: Node) -> tuple[frozenset[_Input] | None, int]:
        """What a node reads, or `None` if that is much or unknown, and its weight."""
        # Keeping the node keeps its id from being reused.
        if id(node) not in self._summaries:
            self._summaries[id(node)] = node, *self._summarize(node)
        return self._summaries[id(node)][1:]

    def _summarize(self, node: Node) -> tuple[frozenset[_Input] | None, int]:
        if found := self._input(node):
            return frozenset({found}), 0
        if _label(node) is None:
            return None, 0
        inputs: set[_Input] = set()
        operands = children(node)
        weight = _LEAST_WEIGHT if type(node) is core.Fold else min(len(operands), 1)
        for operand in operands:
            more, heavier = self._summary(operand)
            if more is None:
                return None, 0
            inputs |= more
            weight += heavier
        bound = self._bound(node)
        inputs.discard(bound)
        indirect = [each.slot for each in inputs if each.base is not None]
        if (bound and bound.slot in indirect) or len(indirect) > 2 or len(inputs) > _MOST_INPUTS:
            return None, 0
        # Where two pieces both stand has too many combinations to meet any of them twice.
        if len(set(indirect)) > 1:
            return None, 0
        return frozenset(inputs), weight

    def _shape(self, node: Node, numbers: dict[_Input, int]) -> Hashable:
        """The node, with its inputs and temps numbered in the order that they are met."""
        if found := self._input(node):
            return numbers.setdefault(found, len(numbers)), found.base is None
        bound = self._bound(node)
        number = bound and numbers.setdefault(bound, len(numbers))
        operands = tuple([self._shape(operand, numbers) for operand in children(node)])
        return type(node).__name__, _label(node), number, operands


def _label(node: Node) -> Hashable:
    """What sets a node apart, beside its children, or `None` if it reads state or spends work."""
    match node:
        case core.Const(label) | core.Binary(label) | core.Fold(label):
            return label
        case core.Lookup(table) | core.Listed(table):
            return table
        case core.Bounded(_, low, high):
            return low, high
        case core.Cond() | core.Not() | core.Let() | core.Each() | core.Range():
            return ()
        case core.Fault():
            # A fault is never stored, so its site does not matter.
            return ()
    return None


def _looking_up(
    inputs: list[_Input],
    table: dict[Hashable, int],
    compute: Callable[[Memory, Hashable], int],
) -> Value:
    direct = [slot for slot, base in inputs if base is None]
    indirect = [(slot, base) for slot, base in inputs if base is not None]
    known = table.get
    if not indirect:
        values = itemgetter(*direct)

        def look_up(m: Memory) -> int:
            result = known(key := values(m))
            return compute(m, key) if result is None else result

        return look_up

    # One shape of key serves for all, with some of its parts twice over.
    (through, first), (_, last) = indirect[0], indirect[-1]
    a, b = (direct[0], direct[-1]) if direct else (OVER, OVER)

    def look_up_through(m: Memory) -> int:
        try:
            key = m[a], m[b], m[first + m[through]], m[last + m[through]]
        except IndexError:
            # The expression has a test that keeps it from reading there.
            return compute(m, None)
        result = known(key)
        return compute(m, key) if result is None else result

    return look_up_through

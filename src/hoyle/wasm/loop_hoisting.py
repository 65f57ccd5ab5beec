"""Loop-invariant code motion: computes a costly value once for a loop that cannot change it.

It is lazy. The value is computed where it is first needed and then cached in a local, so no fault
comes sooner than it would have.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from hoyle.analysis.purity import BRANCHES, SPENDS, Purity
from hoyle.core.expressions import Expression
from hoyle.wasm.text import Function, get, put

_LEAST_COST = 16
_MOST_HOISTED = 1000
"""A function can have only so many locals."""


class Hoister:
    """The loops that are open in one function. No loop of an expression changes the state."""

    def __init__(self, purity: Purity, function: Function) -> None:
        self._purity = purity
        self._function = function
        self._loops: list[list[str]] = []
        self._depths: dict[int, int] = {}
        self._count = 0

    @contextmanager
    def loop(self, before: list[str]) -> Iterator[None]:
        """Opens a loop's body. Code that must run before the loop is added to `before`."""
        self._loops.append(before)
        yield
        self._loops.pop()

    def name(self, temp: int, value: Expression | None) -> None:
        """Notes what a temp stands for. With no value, it changes in every round."""
        self._depths[temp] = len(self._loops) if value is None else self._depth(value)

    def is_invariant(self, node: Expression) -> bool:
        """Whether the innermost loop leaves a value as it is."""
        if not self._loops or self._count >= _MOST_HOISTED:
            return False
        return self._depth(node) < len(self._loops)

    def is_worth_hoisting(self, node: Expression) -> bool:
        if not self._loops:
            return False
        traits = self._purity.of(node)
        return (
            traits.cost >= _LEAST_COST
            and bool(traits.effects & BRANCHES)
            and self.is_invariant(node)
        )

    def hoisted(self, node: Expression, compute: Callable[[], str]) -> str:
        """Code that caches what `compute` gives, 64 bits and never 0, until the node changes."""
        self._count += 1
        cell, depth, loops = self._function.local("i64"), self._depth(node), self._loops
        loops[depth].append(put(cell, "(i64.const 0)"))
        self._loops = loops[:depth]
        code = compute()
        self._loops = loops
        return f"(if (i64.eqz {get(cell)}) (then {put(cell, code)})) {get(cell)}"

    def _depth(self, node: Expression) -> int:
        """How many of the open loops can change a value."""
        if not self._loops:
            return 0
        traits = self._purity.of(node)
        if traits.effects & SPENDS:
            return len(self._loops)
        return max((self._depths[temp] for temp in traits.temps), default=0)

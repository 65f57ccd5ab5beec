"""Purity and cost analysis: what an expression reads, what it may do, and how long it takes."""

from collections.abc import Sequence
from typing import NamedTuple, assert_never

from hoyle.core.expressions import (
    Binary,
    Bounded,
    CanMake,
    Cond,
    Const,
    Domain,
    Each,
    Expression,
    Fault,
    Fold,
    Held,
    Let,
    Listed,
    Load,
    LongestTrail,
    Lookup,
    Not,
    Op,
    Range,
    Reduce,
    Search,
    Shortest,
    Spend,
    Temp,
    Trial,
)

_USUAL_ROUNDS = 8
"""A guess at the length of a loop that is not fixed."""

STATE = 1
"""It reads the state."""
FAULTS = 2
SPENDS = 4
"""It may spend work."""
BRANCHES = 8
LOOPS = 16


class Traits(NamedTuple):
    """The temps that an expression reads, an estimate of its operations, and its effects' bits."""

    temps: frozenset[int] = frozenset()
    cost: int = 0
    effects: int = 0

    @property
    def pure(self) -> bool:
        """Whether it has no side effect, so that it can be left out or evaluated again."""
        return not self.effects & (FAULTS | SPENDS)

    @property
    def branch_free(self) -> bool:
        """Whether it is pure, and runs with no branch."""
        return not self.effects & (FAULTS | SPENDS | BRANCHES)


class Purity:
    """Memoizes traits. The key is a node's id, since hashing it would walk its tables."""

    def __init__(self) -> None:
        self._known: dict[int, tuple[Expression, Traits]] = {}

    def of(self, node: Expression) -> Traits:
        if (known := self._known.get(id(node))) is None:
            known = self._known[id(node)] = node, self._find(node)
        return known[1]

    def of_each(self, each: Each) -> Traits:
        body = self._over((each.where, each.item), 2)
        domain = self._of_domain(each.domain)
        return Traits(
            domain.temps | (body.temps - {each.temp}),
            domain.cost + body.cost * _rounds(each.domain),
            domain.effects | body.effects | BRANCHES | LOOPS,
        )

    def _find(self, node: Expression) -> Traits:
        match node:
            case Const():
                return Traits()
            case Temp(index):
                return Traits(frozenset((index,)))
            case Binary(Op.DIV | Op.MOD, left, right):
                surely_safe = isinstance(right, Const) and right.value > 0
                return self._over((left, right), 8, 0 if surely_safe else BRANCHES)
            case Binary(_, left, right):
                return self._over((left, right), 1)
            case Load(address):
                return self._over((address,), 1, STATE)
            case Lookup(_, operand) | Not(operand):
                return self._over((operand,), 1)
            case Cond(test, Const() | Temp() as then, Const() | Temp() as otherwise):
                return self._over((test, then, otherwise), 1)
            case Cond(test, then, otherwise):
                return self._over((test, then, otherwise), 2, BRANCHES)
            case Let(temp, value, body):
                first, rest = self.of(value), self.of(body)
                temps = first.temps | (rest.temps - {temp})
                return Traits(temps, first.cost + rest.cost, first.effects | rest.effects)
            case Bounded(value):
                return self._over((value,), 2, FAULTS)
            case Fault():
                return Traits(effects=FAULTS)
            case Spend():
                return Traits(cost=2, effects=SPENDS)
            case Fold(_, each):
                return self.of_each(each)
            case Search(_, each, starts, steps):
                first, visit, onward = map(self.of_each, (starts, each, steps))
                return Traits(
                    first.temps | visit.temps | (onward.temps - {each.temp}),
                    first.cost + visit.cost + onward.cost * _rounds(each.domain),
                    first.effects | visit.effects | onward.effects,
                )
            case Shortest(_, arcs, lengths, start, end):
                return self._over((Fold(Reduce.SUM, lengths), start, end), 8 * len(arcs))
            case LongestTrail(_, edges, lengths):
                return self._over((Fold(Reduce.SUM, lengths),), 64 * len(edges), SPENDS)
            case CanMake(zone, _, weights, _, total):
                return self._over((zone, total), 8 * len(weights), STATE | BRANCHES)
            case Trial(_, seat, arguments):
                return self._over((seat, *arguments), 100, STATE | FAULTS | SPENDS | BRANCHES)
            case _:
                assert_never(node)

    def _of_domain(self, domain: Domain) -> Traits:
        match domain:
            case Range(low, high):
                return self._over((low, high), 1)
            case Listed(_, index):
                return self._over((index,), 2)
            case Held(zone):
                return self._over((zone,), 10, STATE)
            case _:
                assert_never(domain)

    def _over(self, operands: Sequence[Expression], cost: int, effects: int = 0) -> Traits:
        temps: frozenset[int] = frozenset()
        for operand in operands:
            traits = self.of(operand)
            temps, cost, effects = (
                temps | traits.temps,
                cost + traits.cost,
                effects | traits.effects,
            )
        return Traits(temps, cost, effects)


def _rounds(domain: Domain) -> int:
    match domain:
        case Range(Const(low), Const(high)):
            return max(0, high - low + 1)
        case Listed(lists, Const(index)) if 0 <= index < len(lists):
            return len(lists[index])
        case Listed(lists) if lists:
            return max(1, len(lists[-1]))
        case _:
            return _USUAL_ROUNDS

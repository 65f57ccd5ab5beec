"""Playing on a state whose secrets are masked: a program that stops where it would read one.

A masked slot holds `UNKNOWN`. Moving a card to a masked zone adds to such a slot, so any value near
`UNKNOWN` counts as masked. No secret is left in the state, so nothing that happens depends on one.
"""

from attrs import evolve

from hoyle.analysis.addresses import Addresses
from hoyle.analysis.folding import add
from hoyle.analysis.walk import N, Node, map_children
from hoyle.core.decisions import Bind, Clause, Option, Pick
from hoyle.core.expressions import (
    TRUE,
    Binary,
    CanMake,
    Cond,
    Const,
    Each,
    Expression,
    Fault,
    Fold,
    Held,
    Let,
    Load,
    Not,
    Op,
    Site,
    Temp,
)
from hoyle.core.program import Program
from hoyle.core.statements import Emit, If, MoveAll, Store
from hoyle.source import Source, Span

UNKNOWN = -(2**31) + 2**15
_LEAST_KNOWN = Const(-(2**31) + 2**16)
_STOP = Fault(Site(Span(Source("", ""), 1, 1, 1, 1), "a hidden number is too far below 0"))


def guard_reads(program: Program, addresses: Addresses, maskable: int) -> Program:
    """The same program, in which it is a fault to read a masked slot of the bit set."""
    scratch = Temp(program.temps)

    def if_known(value: Expression, then: Expression) -> Expression:
        return Cond(Binary(Op.LT, value, _LEAST_KNOWN), _STOP, then)

    def if_open(zone: Expression | None, then: Expression) -> Expression:
        """A zone's cards are masked all together, so the count of the first stands for all."""
        if zone is None or not addresses.at(zone, 1, 2) & maskable:
            return then
        return if_known(Load(add(guard(zone), 1)), then)

    def guard_clause(clause: Clause) -> list[Clause]:
        if isinstance(clause, Pick) and (test := if_open(_zone(clause.each), TRUE)) is not TRUE:
            return [Bind(scratch.index, test), guard(clause)]
        return [guard(clause)]

    def guard(node: N) -> N:
        return guarded(node)  # type: ignore[return-value]

    def guarded(node: Node) -> Node:
        if isinstance(node, Option):
            return evolve(node, clauses=tuple(c for old in node.clauses for c in guard_clause(old)))
        new = map_children(node, guard)
        match node, new:
            case If(Binary(Op.EQ, Load(address), Const(0)), (Store(_, Fault()),), ()), If():
                # An assertion that a zone holds a card tells nothing, since no move survives it.
                return evolve(new, test=Not(Load(guard(address))))
            case Load(address), Load() if addresses.at(address) & maskable:
                return Let(scratch.index, new, if_known(scratch, scratch))
            case Fold(_, each), Fold():
                return if_open(_zone(each), new)
            case CanMake(zone, taken), CanMake():
                return if_open(zone, if_open(None if taken is None else Const(taken), new))
            case Emit(listing=listing), Emit(audience=audience) if listing:
                return evolve(new, audience=if_open(_zone(listing), audience))
            case MoveAll(source, target), MoveAll() if target is not None:
                return new if (test := if_open(source, TRUE)) is TRUE else If(test, (new,), ())
        return new

    return evolve(guard(program), temps=program.temps + 1) if maskable else program


def _zone(each: Each) -> Expression | None:
    return each.domain.zone if isinstance(each.domain, Held) else None

"""Rewrites the core into a core that means the same and runs faster.

Random play is slow where it branches, since no processor can predict a random move. So these passes
unroll small loops, turn cheap branches into arithmetic, and test each condition as early as it can
be tested. They never add, drop or reorder a fault or a unit of work.
"""

from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import assert_never

from attrs import evolve

from hoyle.analysis.purity import Purity, Traits
from hoyle.analysis.walk import Node, map_children
from hoyle.core.captions import Caption, Figure, Question
from hoyle.core.decisions import Bind, Clause, Guard, Option, Pick
from hoyle.core.expressions import FALSE, Const, Domain, Expression, Let, Listed, Lookup, Temp
from hoyle.core.program import Invariant, Program
from hoyle.core.statements import Emit, If
from hoyle.core.visibility import Refusal
from hoyle.wasm.optimise.simplify import Simplifier, conjunction, conjuncts, peel


def optimise(program: Program, events: bool) -> Program:
    """A program that plays the same games. Unless it is to keep its `events`, it emits none."""
    simplifier = Simplifier(program)

    def rewritten(node: Node) -> Node:
        if isinstance(node, Expression):
            return simplifier.value(node, {})
        if isinstance(node, Domain):
            return simplifier.domain(node, {})
        if isinstance(node, Option):
            return evolve(node, clauses=_clauses(simplifier, node.clauses))
        if isinstance(node, Emit) and not events:
            return If(FALSE, (), ())
        if isinstance(node, Emit | Refusal | Invariant | Caption | Question | Figure):
            return node
        return map_children(node, rewritten)

    return evolve(map_children(program, rewritten), temps=simplifier.new_temp())


def _clauses(simplifier: Simplifier, clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """Clauses that give the same candidates. Their refusals cannot be relied on."""
    known: dict[int, Expression] = {}
    result: list[Clause] = []
    purity = simplifier.purity
    for clause in _merged(_hoisted(purity, [*_peeled(purity, clauses)])):
        match clause:
            case Guard(test):
                result.append(evolve(clause, test=simplifier.value(test, known)))
            case Bind(temp, value):
                known[temp] = value = simplifier.value(value, known)
                if not isinstance(value, Const | Temp):
                    known[temp] = name = Temp(simplifier.new_temp())
                    result.append(Bind(name.index, value))
            case Pick(temp=temp, each=each):
                each = simplifier.each(each, known)
                known[temp] = name = Temp(simplifier.new_temp())
                result.append(evolve(clause, temp=name.index, each=each))
            case _:
                assert_never(clause)
    return _pruned(purity, result)


def _peeled(purity: Purity, clauses: Sequence[Clause]) -> Iterator[Clause]:
    for clause in clauses:
        while isinstance(clause, Pick) and (peeled := peel(purity, clause.each)):
            yield Bind(*peeled[:2])
            clause = evolve(clause, each=peeled[2])
        yield clause


def _pruned(purity: Purity, clauses: Sequence[Clause]) -> tuple[Clause, ...]:
    """Leaves out each name that no later clause reads."""
    read: set[int] = set()
    kept: list[Clause] = []
    for clause in reversed(clauses):
        traits = _traits(purity, clause)
        if not (isinstance(clause, Bind) and clause.temp not in read and traits.pure):
            read |= traits.temps
            kept.append(clause)
    return tuple(reversed(kept))


def _hoisted(purity: Purity, clauses: Sequence[Clause]) -> list[Clause]:
    """Moves clauses out of loops. One passes only picks, as it may rely on any guard before it."""
    result: list[Clause] = []

    def settle(clause: Guard | Bind, value: Expression) -> None:
        traits, place = purity.of(value), len(result)
        while place and traits.pure:
            pick = result[place - 1]
            if not isinstance(pick, Pick) or pick.temp in traits.temps:
                break
            if not purity.of_each(pick.each).pure:
                break
            place -= 1
        result.insert(place, clause)

    for clause in clauses:
        match clause:
            case Guard(test):
                for part in conjuncts(test):
                    settle(evolve(clause, test=part), part)
            case Bind(_, value):
                settle(clause, value)
            case Pick():
                _skip_empty_lists(purity, result, clause)
                result.append(clause)
    return result


def _skip_empty_lists(purity: Purity, before: list[Clause], pick: Pick) -> None:
    """If an earlier pick selects this one's list, guards that pick against the empty lists."""
    match pick.each.domain:
        case Listed(lists, Lookup(table, Temp(key))) if not all(lists):
            filled = tuple(int(0 <= index < len(lists) and bool(lists[index])) for index in table)
            for place, clause in reversed(list(enumerate(before, 1))):
                if isinstance(clause, Pick) and clause.temp == key:
                    # The guards that are passed may be what keeps the key inside the table.
                    if all(0 <= value < len(table) for value in clause.values):
                        before.insert(place, Guard(Lookup(filled, Temp(key)), pick.refusal))
                    return
                if not _traits(purity, clause).pure:
                    return


def _traits(purity: Purity, clause: Clause) -> Traits:
    if isinstance(clause, Pick):
        return purity.of_each(clause.each)
    return purity.of(clause.test if isinstance(clause, Guard) else clause.value)


def _merged(clauses: Sequence[Clause]) -> list[Clause]:
    """Guards join each other, and a plain pick before them, so as to be simplified together."""
    result: list[Clause] = []
    for kind, run in groupby(clauses, type):
        if kind is not Guard:
            result += run
            continue
        guards = [clause for clause in run if isinstance(clause, Guard)]
        tests = [guard.test for guard in guards]
        match result[-1:]:
            case [Pick(temp=temp, each=each) as pick] if each.item == Temp(each.temp):
                if temp != each.temp:
                    tests = [Let(temp, each.item, test) for test in tests]
                result[-1] = evolve(
                    pick, each=evolve(each, where=conjunction([each.where, *tests]))
                )
            case _:
                result.append(evolve(guards[0], test=conjunction(tests)))
    return result

"""Finds the rule that forbids a move."""

from collections.abc import Iterator, Sequence

from hoyle.core.decisions import Bind, Candidate, Guard, Pick
from hoyle.core.engine import Objection
from hoyle.core.program import ASKED
from hoyle.core.statements import Ask, Refuse
from hoyle.core.visibility import Refusal
from hoyle.interpreter.machine import Machine
from hoyle.interpreter.memory import Memory

Wanted = Sequence[int | None]
"""A value for each of an option's picks, or `None` where any would do."""

_MOST_CLAUSES_TRIED = 20_000


def objection(
    machine: Machine, m: Memory, seat: int, option: int, wanted: Wanted
) -> Objection | None:
    """Why no such move can be finished, or `None` if one can.

    Where arguments are left open, the move that gets furthest through the clauses speaks for all.
    """
    furthest, reason = -1, None
    for tried, (depth, found) in enumerate(_walk(machine, m, seat, (option,), 0, wanted)):
        if found is None:
            return None
        if depth > furthest:
            furthest, reason = depth, found
        if tried > _MOST_CLAUSES_TRIED:
            break
    return reason


def _walk(
    machine: Machine, m: Memory, seat: int, chosen: Candidate, start: int, wanted: Wanted
) -> Iterator[tuple[int, Objection | None]]:
    """For each way to go on from clause `start`, how far it gets and what stops it."""
    clauses = machine.decision(m, seat).options[chosen[0]].clauses
    for depth, clause in enumerate(clauses[start:], start):
        match clause:
            case Bind(temp, value):
                m[machine.layout.temp(temp)] = machine.evaluate(m, value)
            case Guard(test, refusal):
                if not machine.evaluate(m, test):
                    yield depth, _raised(machine, m, refusal)
                    return
            case Pick():
                slot, named = machine.layout.temp(clause.temp), wanted[len(chosen) - 1]
                offered = machine.items(m, clause.each)
                if named is not None and named not in offered:
                    m[slot] = named
                    yield depth, _raised(machine, m, clause.refusal)
                    return
                if not offered:
                    yield depth, Objection(clause.refusal, lacking=clause.name)
                for item in offered if named is None else (named,):
                    m[slot] = item
                    yield from _walk(machine, m, seat, (*chosen, item), depth + 1, wanted)
                return
    finishable = machine.finishable(machine.afresh(m), seat, chosen)
    yield len(clauses), None if finishable else _dead_end(machine, machine.afresh(m), seat, chosen)


def _dead_end(machine: Machine, m: Memory, seat: int, candidate: Candidate) -> Objection:
    """Follows a move that cannot be finished, by the first of each further choice, to its end."""
    while True:
        m, met = machine.try_out(m, seat, candidate)
        if isinstance(met, Refuse):
            return _raised(machine, m, met.refusal)
        assert isinstance(met, Ask)
        m[ASKED + seat] = met.decision + 1
        further = machine.candidates(m, seat) or machine.candidates(m, seat, fallback=True)
        if not further:
            return _raised(machine, m, machine.decision(m, seat).refusal)
        candidate = further[0]


def _raised(machine: Machine, m: Memory, refusal: Refusal) -> Objection:
    return Objection(refusal, tuple(machine.evaluate(m, value) for _, value in refusal.values))

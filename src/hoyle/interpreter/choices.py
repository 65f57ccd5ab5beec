"""Compiles the clauses of a decision to closures that run like nested loops."""

from collections.abc import Callable
from operator import call
from typing import TypeVar

from hoyle.core.decisions import Bind, Candidate, Decision, Guard, Option, Pick
from hoyle.interpreter.expressions import Compiler
from hoyle.interpreter.memory import Memory, Test

Sink = TypeVar("Sink")
Walk = Callable[[Memory, Sink], object]
"""Passes each candidate to a sink, and stops at once with a true result if the sink says to."""

Judge = Callable[[Candidate], bool]


def listers(compiler: Compiler, decision: Decision, fallback: bool) -> list[Walk[list[Candidate]]]:
    """Walks that add the candidates to a list, and stop if it grows past the limit."""
    most = compiler.program.limits.moves

    def collect(found: list[Candidate], candidate: Candidate) -> bool:
        found.append(candidate)
        return len(found) > most

    return [
        _walk(compiler, index, option, collect)
        for index, option in enumerate(decision.options)
        if option.fallback == fallback
    ]


def seeker(compiler: Compiler, decision: Decision) -> Walk[Judge]:
    """A walk that stops at the first candidate that a judge accepts."""
    walks: list[Walk[Judge]] = [
        _walk(compiler, index, option, call) for index, option in enumerate(decision.options)
    ]
    return lambda m, judge: any(walk(m, judge) for walk in walks)


def _walk(
    compiler: Compiler, index: int, option: Option, accept: Callable[[Sink, Candidate], object]
) -> Walk[Sink]:
    """The loops of one option, built from the innermost out."""
    temps = [compiler.layout.temp(pick.temp) for pick in option.picks]

    def submit(m: Memory, sink: Sink) -> object:
        return accept(sink, (index, *map(m.__getitem__, temps)))

    walk: Walk[Sink] = submit
    steps: list[Test] = []
    for clause in reversed(option.clauses):
        if isinstance(clause, Pick):
            walk, steps = _loop(compiler, clause, _after(steps, walk)), []
        else:
            steps.insert(0, _step(compiler, clause))
    return _after(steps, walk)


def _step(compiler: Compiler, clause: Guard | Bind) -> Test:
    """A closure that runs a clause, and says whether the candidate goes on."""
    if isinstance(clause, Guard):
        return compiler.test(clause.test)
    temp, value = compiler.layout.temp(clause.temp), compiler.value(clause.value)

    def bind(m: Memory) -> bool:
        m[temp] = value(m)
        return True

    return bind


def _after(steps: list[Test], rest: Walk[Sink]) -> Walk[Sink]:
    def walk(m: Memory, sink: Sink) -> object:
        for step in steps:
            if not step(m):
                return False
        return rest(m, sink)

    return walk if steps else rest


def _loop(compiler: Compiler, pick: Pick, rest: Walk[Sink]) -> Walk[Sink]:
    each, temp = pick.each, compiler.layout.temp(pick.temp)
    members, own = compiler.members(each.domain), compiler.layout.temp(each.temp)
    where, item = compiler.test(each.where), compiler.value(each.item)

    def loop(m: Memory, sink: Sink) -> bool:
        for member in members(m):
            m[own] = member
            if where(m):
                m[temp] = item(m)
                if rest(m, sink):
                    return True
        return False

    return loop

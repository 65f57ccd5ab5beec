"""Compiles the core's statements to closures."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import assert_never

from hoyle.core.engine import Record
from hoyle.core.expressions import TRUE
from hoyle.core.statements import Emit, If, MoveAll, MoveCard, Statement, Store, Tick, While
from hoyle.interpreter.expressions import Compiler
from hoyle.interpreter.memory import Memory

Log = list[Record]
Step = Callable[[Memory, Log], object]


def steps(compiler: Compiler, statements: Sequence[Statement], loud: bool) -> list[Step]:
    """A closure for each statement. They record events only if they are `loud`."""
    return [
        _step(compiler, statement, loud)
        for statement in statements
        if loud or type(statement) is not Emit
    ]


def _step(compiler: Compiler, statement: Statement, loud: bool) -> Step:
    match statement:
        case Store():
            return _store(compiler, statement)
        case MoveCard():
            return _move_card(compiler, statement)
        case MoveAll():
            return _move_all(compiler, statement)
        case If():
            return _if(compiler, statement, loud)
        case While():
            return _while(compiler, statement, loud)
        case Tick(site, units):
            spend = compiler.meter.spending(site, units)
            return lambda m, log: spend(m)
        case Emit():
            return _emit(compiler, statement)
    assert_never(statement)


def _store(compiler: Compiler, node: Store) -> Step:
    address, value = compiler.value(node.address), compiler.value(node.value)

    def store(m: Memory, log: Log) -> None:
        slot = address(m)
        m[slot] = value(m)

    return store


def _move_card(compiler: Compiler, node: MoveCard) -> Step:
    which, source, target = map(compiler.value, (node.card, node.source, node.target))

    def move_card(m: Memory, log: Log) -> None:
        card, giver, taker = which(m), source(m), target(m)
        m[giver] -= 1
        m[giver + card] -= 1
        m[taker] += 1
        m[taker + card] += 1

    return move_card


def _move_all(compiler: Compiler, node: MoveAll) -> Step:
    source, width = compiler.value(node.source), compiler.program.cards + 1
    nothing, counts = [0] * width, range(width)
    if node.target is None:

        def empty(m: Memory, log: Log) -> None:
            giver = source(m)
            if m[giver]:
                m[giver : giver + width] = nothing

        return empty

    target = compiler.value(node.target)

    def move_all(m: Memory, log: Log) -> None:
        giver, taker = source(m), target(m)
        if m[giver] and giver != taker:
            for count in compress(counts, m[giver : giver + width]):
                m[taker + count] += m[giver + count]
                m[giver + count] = 0

    return move_all


def _if(compiler: Compiler, node: If, loud: bool) -> Step:
    test = compiler.test(node.test)
    then, otherwise = steps(compiler, node.then, loud), steps(compiler, node.otherwise, loud)

    def choose(m: Memory, log: Log) -> None:
        for step in then if test(m) else otherwise:
            step(m, log)

    return choose


def _while(compiler: Compiler, node: While, loud: bool) -> Step:
    test, body = compiler.test(node.test), steps(compiler, node.body, loud)

    def loop(m: Memory, log: Log) -> None:
        while test(m):
            for step in body:
                step(m, log)

    return loop


def _emit(compiler: Compiler, node: Emit) -> Step:
    event, values = node.event, [compiler.value(value) for value in (node.audience, *node.values)]
    pay = compiler.value(node.charge or TRUE)
    listing = compiler.items(node.listing) if node.listing else lambda m: ()

    def emit(m: Memory, log: Log) -> None:
        pay(m)
        log.append((event, *[value(m) for value in values], *listing(m)))

    return emit

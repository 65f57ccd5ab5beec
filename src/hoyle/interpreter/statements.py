"""Statements as closures."""

from collections.abc import Callable, Sequence
from itertools import compress
from typing import assert_never

from hoyle.core.expressions import Const, Lookup
from hoyle.core.statements import Emit, If, MoveAll, MoveCard, Statement, Store, Tick, While
from hoyle.interpreter import sequences
from hoyle.interpreter.expressions import Compiler
from hoyle.interpreter.memory import Memory, offset
from hoyle.interpreter.work import spending

Record = tuple[int, ...]
"""An `Emit` that ran: its event, its audience, a value for each field, and then its listing."""
Log = list[Record]
Step = Callable[[Memory, Log], object]


def steps(compiler: Compiler, statements: Sequence[Statement], loud: bool) -> list[Step]:
    """A closure for each statement. Unless they are `loud`, they record nothing."""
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
            return _shift(compiler, statement)
        case MoveAll():
            return _pour(compiler, statement)
        case If():
            return _if(compiler, statement, loud)
        case While():
            return _while(compiler, statement, loud)
        case Tick(site, units):
            return spending(compiler.layout, compiler.program.limits, units, site)
        case Emit():
            return _emit(compiler, statement)
    assert_never(statement)


def _store(compiler: Compiler, node: Store) -> Step:
    if type(node.address) is not Const:
        base, rest = offset(node.address)
        own, given = compiler.layout.slot(rest), compiler.layout.slot(node.value)
        if own is not None and given is not None:

            def put(m: Memory, log: Log) -> None:
                m[base + m[own]] = m[given]

            return put

        address, value = compiler.value(rest), compiler.value(node.value)

        def store(m: Memory, log: Log) -> None:
            slot = base + address(m)
            m[slot] = value(m)

        return store

    target = node.address.value
    if type(node.value) is Const:
        constant = node.value.value

        def fill(m: Memory, log: Log) -> None:
            m[target] = constant

        return fill

    if (source := compiler.layout.slot(node.value)) is not None:

        def copy(m: Memory, log: Log) -> None:
            m[target] = m[source]

        return copy

    match node.value:
        case Lookup(table, index) if (through := compiler.layout.slot(index)) is not None:

            def look_up(m: Memory, log: Log) -> None:
                m[target] = table[m[through]]

            return look_up
        case _ if indexed := compiler.layout.indexed(node.value):
            start, index_slot = indexed

            def fetch(m: Memory, log: Log) -> None:
                m[target] = m[start + m[index_slot]]

            return fetch

    value = compiler.value(node.value)

    def assign(m: Memory, log: Log) -> None:
        m[target] = value(m)

    return assign


def _shift(compiler: Compiler, node: MoveCard) -> Step:
    which, source, target = map(compiler.value, (node.card, node.source, node.target))

    def shift(m: Memory, log: Log) -> None:
        card, giver, taker = which(m), source(m), target(m)
        m[giver] -= 1
        m[giver + card] -= 1
        m[taker] += 1
        m[taker + card] += 1

    return shift


def _pour(compiler: Compiler, node: MoveAll) -> Step:
    source, width = compiler.value(node.source), compiler.program.cards + 1
    nothing, counts = [0] * width, range(width)
    if node.target is None:

        def empty(m: Memory, log: Log) -> None:
            giver = source(m)
            if m[giver]:
                m[giver : giver + width] = nothing

        return empty

    target = compiler.value(node.target)

    def pour(m: Memory, log: Log) -> None:
        giver, taker = source(m), target(m)
        if m[giver] and giver != taker:
            for count in compress(counts, m[giver : giver + width]):
                m[taker + count] += m[giver + count]
                m[giver + count] = 0

    return pour


def _if(compiler: Compiler, node: If, loud: bool) -> Step:
    test = compiler.test(node.test)
    then, otherwise = steps(compiler, node.then, loud), steps(compiler, node.otherwise, loud)

    if not otherwise:

        def maybe(m: Memory, log: Log) -> None:
            if test(m):
                for step in then:
                    step(m, log)

        return maybe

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
    event = node.event
    slots = [slot for value in node.values if (slot := compiler.layout.slot(value)) is not None]
    if type(node.audience) is Const and node.listing is None and len(slots) == len(node.values):
        audience = node.audience.value
        match slots:
            case [x]:
                return lambda m, log: log.append((event, audience, m[x]))
            case [x, y]:
                return lambda m, log: log.append((event, audience, m[x], m[y]))
    values = [compiler.value(value) for value in (node.audience, *node.values)]
    if node.listing is not None:
        listing = sequences.items(compiler, node.listing)
        return lambda m, log: log.append((event, *[value(m) for value in values], *listing(m)))
    match values:
        case [a]:
            return lambda m, log: log.append((event, a(m)))
        case [a, b]:
            return lambda m, log: log.append((event, a(m), b(m)))
        case [a, b, c]:
            return lambda m, log: log.append((event, a(m), b(m), c(m)))
        case [a, b, c, d]:
            return lambda m, log: log.append((event, a(m), b(m), c(m), d(m)))
    return lambda m, log: log.append((event, *[value(m) for value in values]))

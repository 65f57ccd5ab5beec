"""Takes the commonest tests out of a loop's body, and applies them to its whole domain at once.

A test in the body costs several calls for each member. In a comprehension it costs none. Only tests
that cannot fault are moved, so it makes no difference that they run early.
"""

from collections.abc import Callable, Sequence
from contextlib import suppress
from itertools import compress
from operator import itemgetter
from typing import TYPE_CHECKING

from hoyle.cache import Memo
from hoyle.core.expressions import (
    FALSE,
    Binary,
    Const,
    Domain,
    Expression,
    Held,
    Listed,
    Load,
    Lookup,
    Not,
    Op,
    Range,
    Temp,
)
from hoyle.interpreter.domains import Members, members
from hoyle.interpreter.memory import Memory, offset
from hoyle.interpreter.rewriting import is_idle

if TYPE_CHECKING:
    from hoyle.interpreter.expressions import Compiler

_SHORT = 32
"""A loop that may stop early is sieved only if its domain is not known to be longer than this."""


def sieved(
    compiler: "Compiler", domain: Domain, temp: int, tests: list[Expression], eager: bool = True
) -> tuple[Members, list[Expression]]:
    """The members that pass some of the tests, and the tests that are still to be made."""
    member, tests = Temp(temp), compiler.conjuncts(tests)
    match domain, tests:
        case Held(copies=False), [Lookup(table, index), *rest] if index == member:
            source, tests = _held_among(compiler, domain, table), rest
        case _ if not eager and _is_long(domain):
            return members(compiler, domain), tests
        case _:
            source, tests = _remembered(compiler, domain, temp, tests)
    while tests and (finer := _by_slot(compiler, source, member, tests[0])):
        source, tests = finer, tests[1:]
    return source, tests


def _is_long(domain: Domain) -> bool:
    match domain:
        case Range(Const(low), Const(high)):
            return high - low >= _SHORT
        case Listed(lists):
            return max(map(len, lists), default=0) > _SHORT
    return False


def _held_among(compiler: "Compiler", domain: Held, wanted: tuple[int, ...]) -> Members:
    zone = compiler.value(domain.zone)
    cards = [card for card in range(domain.low, domain.high + 1) if any(wanted[card : card + 1])]

    def reader(address: int) -> Callable[[Memory], Sequence[int]]:
        # With a spare slot or two, the getter gives a tuple however few the cards are.
        return itemgetter(*(address + card for card in cards), address, address)

    counts = Memo(reader)
    return lambda m: [*compress(cards, counts[zone(m)](m))]


def _remembered(
    compiler: "Compiler", domain: Domain, temp: int, tests: list[Expression]
) -> tuple[Members, list[Expression]]:
    """Where a domain and some tests read just one slot, each value of it gives the same members."""
    plain, own = members(compiler, domain), compiler.layout.temp(temp)
    read = _slots_read(compiler, domain)
    if read is None or _is_long(domain):
        return plain, tests
    fixed, rest, idle = [], [], True
    for test in tests:
        slots = compiler.slots_read(test) if idle else None
        if slots is not None and len(wider := (read | slots) - {own}) <= 1:
            read = wider
            fixed.append(test)
        else:
            idle = idle and is_idle(test)
            rest.append(test)
    if len(read) != 1 or not (fixed or type(domain) is Range):
        return plain, tests
    (other,), passes = read, compiler.all_of(fixed)
    width = compiler.layout.temp(compiler.program.temps)

    def passing(value: int) -> Sequence[int]:
        scratch, found = [0] * width, []
        scratch[other] = value
        if not fixed:
            return plain(scratch)
        for member in plain(scratch):
            scratch[own] = member
            # Such an error means that a test which came earlier turns the member away.
            with suppress(IndexError, ZeroDivisionError):
                if passes(scratch):
                    found.append(member)
        return found

    known = Memo(passing, 500)
    return (lambda m: known[m[other]]), rest


def _slots_read(compiler: "Compiler", domain: Domain) -> set[int] | None:
    match domain:
        case Range(low, high, None):
            return compiler.slots_read(Binary(Op.SUB, high, low))
        case Listed(_, index):
            return compiler.slots_read(index)
    return None


def _by_slot(
    compiler: "Compiler", source: Members, member: Temp, test: Expression
) -> Members | None:
    """Sieves by a slot that each member has, compared with one value or looked up in a table."""
    match test:
        case Lookup(table, Load(address)) if (found := offset(address))[1] == member:
            start = found[0]

            def looked_up(m: Memory) -> list[int]:
                # Before Python 3.12, a comprehension is itself a call.
                passed = []
                for x in source(m):
                    if table[m[start + x]]:
                        passed.append(x)
                return passed

            return looked_up
        case Binary(Op.EQ | Op.NE as op, Load(address), other) if other != member:
            equal = op is Op.EQ
        case Load(address):
            equal, other = False, FALSE
        case Not(Load(address)):
            equal, other = True, FALSE
        case _:
            return None
    slot, constant = compiler.layout.slot(other), other.value if type(other) is Const else None
    if slot is None and constant is None:
        return None
    match offset(address):
        case base, rest if rest == member:

            def directly(m: Memory) -> list[int]:
                value = constant if slot is None else m[slot]
                if equal:
                    return [x for x in source(m) if m[base + x] == value]
                return [x for x in source(m) if m[base + x] != value]

            return directly
        case base, Lookup(places, index) if index == member:

            def by_table(m: Memory) -> list[int]:
                value = constant if slot is None else m[slot]
                return [x for x in source(m) if (m[base + places[x]] == value) is equal]

            return by_table
    return None

"""What the rules alone say about their secrets.

Both findings only steer the dealer's guesses. If one is wrong, the dealer is slower or guesses
worse, and still gives nothing away.
"""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from attrs import frozen

from hoyle.core.decisions import Pick
from hoyle.core.expressions import Binary, CanMake, Const, Expression, Held, Load, Lookup, Op
from hoyle.core.program import Program
from hoyle.core.statements import (
    Ask,
    AwaitChance,
    Branch,
    Emit,
    If,
    Jump,
    MoveAll,
    Statement,
    Store,
    While,
)
from hoyle.core.visibility import EVERYBODY
from hoyle.errors import PlayFault
from hoyle.game import Setup
from hoyle.syntax.walk import nodes

_MOST_TRIALS = 5_000


@frozen
class Survey:
    """Found once for each program."""

    unsettled: frozenset[int]
    """The decisions at which the flow holds a secret that it will use again."""
    barred: dict[int, set[int]]
    """For a hidden zone, the cards that would break an invariant by being there."""


@lru_cache(maxsize=16)
def survey(setup: Setup) -> Survey:
    secrets = _secret_slots(setup.program)
    needs = _needs(setup.program) if secrets else []
    return Survey(frozenset(n for n, slots in enumerate(needs) if slots & secrets), _barred(setup))


def _barred(setup: Setup) -> dict[int, set[int]]:
    program, machine = setup.program, setup.machine
    m, cards = machine.memory(), range(1, program.cards + 1)

    def holds(test: Expression) -> bool:
        try:
            return machine.evaluate(m, test) != 0
        except PlayFault:
            return True

    tests = [invariant.test for invariant in program.invariants if holds(invariant.test)]
    hidden = [zone.address for zone in program.zones[1:] if zone.audience != EVERYBODY]
    if not (tests and hidden) or len(hidden) * len(cards) > _MOST_TRIALS:
        return {}
    barred: dict[int, set[int]] = {zone: set() for zone in hidden}
    box = program.zones[0].address
    for zone in hidden:
        for card in filter(lambda card: program.initial[box + card], cards):
            changes = {box: -1, box + card: -1, zone: 1, zone + card: 1}
            for address, change in changes.items():
                m[address] += change
            if not all(map(holds, tests)):
                barred[zone].add(card)
            for address, change in changes.items():
                m[address] -= change
    return {zone: found for zone, found in barred.items() if found}


def _reads(root: object) -> set[int]:
    """The slots that some code reads. A run of slots, such as a zone, counts as its first."""
    found = set()
    for node in nodes(root):
        match node:
            case Load(Const(address)) | Held(Const(address)) | CanMake(taken=int(address)):
                found.add(address)
            case Load(Binary(Op.ADD, left, right)):
                found.update(part.value for part in (left, right) if isinstance(part, Const))
    return found


def _secret_slots(program: Program) -> set[int]:
    """The flow's slots that hold a secret card or choice, or a value worked out from one."""
    width = range(program.cards + 1)
    hidden = {z.address + n for z in program.zones if z.audience != EVERYBODY for n in width}
    sizes = {zone.address for zone in program.zones}
    secrets = {decision.pile for decision in program.decisions if decision.pile is not None}
    stores = []
    for node in _flattened([each for block in program.blocks for each in block.statements]):
        match node:
            case Emit(event, audience, values) if audience != Const(EVERYBODY):
                for field, value in zip(program.events[event].fields, values, strict=True):
                    if field.secret:
                        secrets |= {slot for slot in _reads(value) if slot >= program.frames}
            case Store(Const(address), value) if address >= program.frames:
                stores.append((address, _reads(value)))
                if not hidden.isdisjoint(_looks_into(value, sizes)):
                    secrets.add(address)
    while more := {a for a, reads in stores if a not in secrets and not reads.isdisjoint(secrets)}:
        secrets |= more
    return secrets


def _looks_into(root: object, sizes: set[int]) -> Iterator[int]:
    """Addresses in the zones whose cards some code may look at, among other numbers."""
    for node in nodes(root):
        match node:
            case Load(Const(address)) if address not in sizes:
                yield address
            case Held(where) | CanMake(where) | Load(Binary(Op.ADD) as where):
                for part in nodes(where):
                    if isinstance(part, Const):
                        yield part.value
                    elif isinstance(part, Lookup):
                        yield from part.table


def _needs(program: Program) -> list[set[int]]:
    """For each decision, the slots that play may read from there on before it writes them."""
    reads: list[set[int]] = []
    ways: list[list[tuple[int, set[int]]]] = []
    first_decision = len(program.blocks)
    for block in program.blocks:
        written: set[int] = set()
        read = _read_first(block.statements, written)
        read |= _reads(block.exit) - written
        following: list[int | None] = []
        match block.exit:
            case Jump(target):
                following = [target]
            case Branch(_, then, otherwise):
                following = [then, otherwise]
            case Ask(_, decision, then):
                following = [first_decision + decision, then]
            case AwaitChance(index):
                chance = program.chances[index]
                read |= _reads(chance.domain) - written
                written.add(chance.slot)
                following = [chance.block]
        reads.append(read)
        ways.append([(node, written) for node in following if node is not None])
    for options in (decision.options for decision in program.decisions):
        reads.append(_reads(tuple(option.clauses for option in options)))
        ways.append([(o.block, {c.slot for c in o.clauses if type(c) is Pick}) for o in options])
    needs = [{slot for slot in read if slot >= program.frames} for read in reads]
    changed = True
    while changed:
        changed = False
        for need, onward in zip(reversed(needs), reversed(ways), strict=True):
            for node, written in onward:
                if more := needs[node] - written - need:
                    need |= more
                    changed = True
    return needs[first_decision:]


def _read_first(statements: Sequence[Statement], written: set[int]) -> set[int]:
    """The slots that may be read before they are written. Adds those surely written to the set."""
    read: set[int] = set()
    for statement in statements:
        match statement:
            case If(test, then, otherwise):
                read |= _reads(test) - written
                one, other = set(written), set(written)
                read |= _read_first(then, one) | _read_first(otherwise, other)
                written |= one & other
            case While(test, body):
                read |= _reads(test) - written | _read_first(body, set(written))
            case Store(Const(address)) | MoveAll(Const(address), None):
                read |= _reads(statement) - written
                written.add(address)
            case _:
                read |= _reads(statement) - written
    return read


def _flattened(statements: Sequence[Statement]) -> Iterator[Statement]:
    for statement in statements:
        match statement:
            case If(_, then, otherwise):
                yield from _flattened(then + otherwise)
            case While(_, body):
                yield from _flattened(body)
            case _:
                yield statement

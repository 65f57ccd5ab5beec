"""Functions that read something off the state for a caller: scores, chances, a move's number."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack

from hoyle.core.expressions import Domain, Expression
from hoyle.core.numbering import Family, Numbering
from hoyle.core.program import CHANCE, Program
from hoyle.core.readings import readings
from hoyle.wasm import domains
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.text import Function, const, get, plus, put, switch


def per_seat(assembly: Assembly, name: str, values: Sequence[Expression]) -> str:
    """A function that writes some values from an address on, in 64 bits each."""
    function = Function(name, "(param $at i32)")
    code = Expressions(assembly, function)
    return function.text(
        "\n".join(
            "(global.set $work (i64.const 0))"
            f" (i64.store offset={8 * n} {get('$at')} (i64.extend_i32_s {code.value(value)}))"
            for n, value in enumerate(values)
        )
    )


def broken_invariant(assembly: Assembly) -> str:
    """`$broken_invariant`, which gives the index of the first that does not hold, or -1."""
    function = Function("$broken_invariant", "(result i32)")
    code = Expressions(assembly, function)
    tests = (
        "(global.set $work (i64.const 0))"
        f" (if (i32.eqz {code.value(invariant.test)}) (then (return {const(index)})))"
        for index, invariant in enumerate(assembly.program.invariants)
    )
    return function.text("\n".join((*tests, const(-1))))


def reading(assembly: Assembly, original: Program) -> str:
    """`$reading`, which writes the values of the reading whose index and arguments are the move."""
    function, move = Function("$reading"), assembly.layout.move
    code, cases = Expressions(assembly, function), []
    for each in readings(original):
        with ExitStack() as scope:
            names = [scope.enter_context(function.binding(temp)) for temp in each.temps]
            steps = [put(to, f"(i32.load {const(move + 4 * n)})") for n, to in enumerate(names, 1)]
            steps += [f"(call $write {code.value(value)})" for value in each.codes]
        cases.append(" ".join([*steps, "(return)"]))
    return function.text(switch(f"(i32.load {const(move)})", cases))


def chance(assembly: Assembly) -> list[str]:
    """`$outcomes`, which writes how the chance that is due can fall, and `$draw`, which picks."""

    def written(code: Expressions, domain: Domain) -> str:
        return domains.members(code, domain, lambda member: f"(call $write {member})")

    def by_chance(function: Function, case: Callable[[Expressions, Domain], str]) -> str:
        code = Expressions(assembly, function)
        cases = [f"{case(code, one.domain)} (return)" for one in assembly.program.chances]
        return function.text(switch(plus(f"(i32.load {const(4 * CHANCE)})", -1), cases))

    return [
        by_chance(Function("$outcomes"), written),
        by_chance(Function("$draw", "(result i32)"), domains.draw),
    ]


def number(assembly: Assembly, numbering: Numbering) -> str:
    """`$number`, which gives the number of the move at an address."""
    cases = [_numbered(assembly, numbering.family(option)) for option in assembly.layout.options]
    function = Function("$number", "(param $move i32) (result i32)")
    return function.text(switch(f"(i32.load {get('$move')})", cases))


def _numbered(assembly: Assembly, family: Family) -> str:
    offset = const(0)
    for n, values in enumerate(family.values, 1):
        argument = f"(i32.load offset={4 * n} {get('$move')})"
        if isinstance(values, range):
            place = plus(argument, -values.start)
        else:
            place = f"(call $place {argument} {const(assembly.words(values))} {const(len(values))})"
        offset = f"(i32.add (i32.mul {offset} {const(len(values))}) {place})"
    return f"(return {plus(offset, family.first)})"

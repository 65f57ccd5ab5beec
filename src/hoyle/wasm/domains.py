"""Generates code for the domain of a chance: to list its members, or to draw one at random."""

from collections.abc import Callable
from typing import assert_never

from hoyle.core.expressions import TRUE, Domain, Each, Held, Listed, Range, Temp
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.text import const, get, plus, put


def members(code: Expressions, domain: Domain, body: Callable[[str], str]) -> str:
    """Runs the body with the code for each member of a domain that stands outside any temp."""
    spare = code.assembly.program.temps
    return code.each(Each(spare, domain, TRUE, Temp(spare)), body)


def draw(code: Expressions, domain: Domain) -> str:
    """Code that gives member `below(size)`."""
    with code.function.scratch() as first, code.function.scratch() as last:
        match domain:
            case Range():
                size = plus(f"(i32.sub {get(last)} {get(first)})", 1)
                ends = code.range_ends(domain, first, last)
                return f"{ends} (i32.add {get(first)} (call $below {size}))"
            case Listed():
                ends, shift, load = code.list_ends(domain, first, last)
                size = f"(i32.shr_u (i32.sub {get(last)} {get(first)}) {const(shift)})"
                offset = f"(i32.shl (call $below {size}) {const(shift)})"
                return f"{ends} ({load} (i32.add {get(first)} {offset}))"
            case Held(zone, 1, high, True) if high == code.assembly.program.cards:
                return f"(call $draw_card {code.address(zone)})"
            case Held():
                done = code.function.label()
                counted = members(code, domain, lambda _: put(first, plus(get(first), 1)))
                found = members(
                    code,
                    domain,
                    lambda card: (
                        f"(if (i32.eqz {get(first)}) (then (br {done} {card})))"
                        f" {put(first, plus(get(first), -1))}"
                    ),
                )
                return (
                    f"{put(first, const(0))} {counted} {put(first, f'(call $below {get(first)})')}"
                    f" (block {done} (result i32) {found} (unreachable))"
                )
            case _:
                assert_never(domain)

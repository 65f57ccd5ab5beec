"""Code that finds the rule that forbids a move. Only a full build has it.

Where arguments are left open, the move that gets furthest through the clauses speaks for all.
"""

from contextlib import ExitStack
from typing import assert_never

from hoyle.core.decisions import Bind, Guard, Option, Pick
from hoyle.core.expressions import Not
from hoyle.core.program import Program
from hoyle.core.visibility import Refusal
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.layout import OPEN, Build
from hoyle.wasm.text import Function, const, get, put, switch

_AFRESH = "(global.set $work (i64.const 0))"
_GIVE_UP = f"(if (call $tried_enough) (then (return {const(0)})))"


def functions(assembly: Assembly, original: Program) -> list[str]:
    """`$allowed`, which says whether the move at `move` can be finished, and if not writes why.

    The first clause to fail is the one to blame, so they must be in their original order.
    """
    options = [option for decision in original.decisions for option in decision.options]
    calls = [f"(return (call $allowed{n}))" for n in range(len(options))]
    chosen = f"(i32.load {const(assembly.layout.move)})"
    return [
        Function("$allowed", "(result i32)").text(switch(chosen, calls)),
        *(_allowed(assembly, number, option) for number, option in enumerate(options)),
    ]


def at_dead_end(code: Expressions, refusal: Refusal) -> str:
    """What looking ahead does at a `Refuse`, when it is following a move to see why it fails."""
    if code.assembly.build is not Build.FULL:
        return ""
    return f"(if (global.get $explaining) (then {_object(code, refusal)}))"


def at_question(code: Expressions, decision: int) -> str:
    """What it does at an `Ask`: it follows the first candidate, and objects if there is none."""
    if code.assembly.build is not Build.FULL:
        return ""
    refusal = _object(code, code.assembly.program.decisions[decision].refusal)
    stopped = f"(i32.eqz (call $follow_first {const(decision)}))"
    return (
        f"(if (global.get $explaining) (then (if {stopped} (then {refusal})) (return {const(0)})))"
    )


def _allowed(assembly: Assembly, number: int, option: Option) -> str:
    function = Function(f"$allowed{number}", "(result i32)")
    start = f"(i32.store {const(assembly.layout.attempt)} {const(number)})"
    return function.text(
        f"{start} {_walk(Expressions(assembly, function), option, 0, 0)} {const(0)}"
    )


def _walk(code: Expressions, option: Option, start: int, picked: int) -> str:
    """Tries the clauses from `start` on, once so many arguments have been picked."""
    stop, text = code.function.label(), []
    with ExitStack() as names:
        for depth, clause in enumerate(option.clauses[start:], start):
            text.append(_AFRESH)
            match clause:
                case Bind(temp, value):
                    text.append(names.enter_context(code.naming(temp, value)))
                case Guard(test, refusal):
                    objection = _stopped(depth, _object(code, refusal))
                    text.append(code.choose(Not(test), f"{objection} (br {stop})"))
                case Pick():
                    text.append(_pick(code, option, clause, depth, picked))
                    break
                case _:
                    assert_never(clause)
        else:
            attempt = const(code.assembly.layout.attempt)
            text.append(f"{_AFRESH} (if (call $finishable {attempt}) (then (return {const(1)})))")
            text.append(_stopped(len(option.clauses), f"(call $explain {attempt})"))
    return f"(block {stop} {' '.join(text)})"


def _pick(code: Expressions, option: Option, pick: Pick, depth: int, picked: int) -> str:
    layout, offset = code.assembly.layout, 4 * (picked + 1)
    named = f"(i32.load {const(layout.move + offset)})"
    is_open = f"(i32.eq {named} {const(OPEN)})"
    taken = f"(i32.load {const(layout.attempt + offset)})"
    with code.function.scratch() as offered:

        def offer(item: str) -> str:
            rest = code.let(pick.temp, taken, lambda: _walk(code, option, depth + 1, picked + 1))
            return (
                f"(i32.store {const(layout.attempt + offset)} {item})"
                f" (if (i32.or {is_open} (i32.eq {taken} {named}))"
                f" (then {put(offered, const(1))} {rest}))"
            )

        loop = code.each(pick.each, offer)
        lacking = f"(call $object {const(code.assembly.refusal(pick.refusal))} {const(picked)})"
        outside = code.let(pick.temp, named, lambda: _object(code, pick.refusal))
        objection = _stopped(depth, f"(if {is_open} (then {lacking}) (else {outside}))")
        return f"{put(offered, const(0))} {loop} (if (i32.eqz {get(offered)}) (then {objection}))"


def _stopped(depth: int, objection: str) -> str:
    return f"(if (call $is_furthest {const(depth)}) (then {objection})) {_GIVE_UP}"


def _object(code: Expressions, refusal: Refusal) -> str:
    values = " ".join(f"{_AFRESH} (call $write {code.value(v)})" for _, v in refusal.values)
    return f"(call $object {const(code.assembly.refusal(refusal))} {const(-1)}) {values}"

"""Generates code that lists a decision's candidates, and looks ahead to see which are legal."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from typing import assert_never

from hoyle.core import faults
from hoyle.core.decisions import Bind, Clause, Decision, Guard, Option, Pick, Probe
from hoyle.core.expressions import TRUE, Cond, Const, Expression, Let, Temp
from hoyle.wasm import flow
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.expressions import Expressions
from hoyle.wasm.layout import Build, most_candidates
from hoyle.wasm.text import Function, const, get, plus, put, switch

Ending = Callable[[Expression], str]
"""Writes what is done with a candidate, given the last test that it has still to pass."""


def functions(assembly: Assembly) -> list[str]:
    """`$gather`, `$finishable`, and all that they call."""
    program, options = assembly.program, assembly.layout.options
    everyone = range(len(program.decisions))
    gathers = [f"(return (call $gather{index} {get('$fallback')}))" for index in everyone]
    words = [f"(i32.load offset={n} {get('$move')})" for n in range(4, assembly.layout.record, 4)]
    verdicts = [
        f"(return {_trial(assembly, n, words[: len(option.picks)])})"
        for n, option in enumerate(options)
    ]
    if not assembly.layout.risky_starts:
        verdicts = [const(1)]
    return [
        Function("$gather", "(param $decision i32) (param $fallback i32) (result i32)").text(
            switch(get("$decision"), gathers)
        ),
        Function("$finishable", "(param $move i32) (result i32)").text(
            switch(f"(i32.load {get('$move')})", verdicts)
        ),
        *(_gather(assembly, index) for index in everyone),
        *(_answerable(assembly, index) for index in flow.decisions_ahead(program)),
        *(
            _try(assembly, f"$try{n}", option.block, [pick.slot for pick in option.picks])
            for n, option in enumerate(options)
            if _risky(assembly, option)
        ),
        *(text for n, probe in enumerate(program.probes) for text in _probing(assembly, n, probe)),
    ]


def _gather(assembly: Assembly, index: int) -> str:
    """Writes the candidates that are fallbacks, or the others, to `moves`. Gives their end."""
    function = Function(f"$gather{index}", "(param $fallback i32) (result i32) (local $end i32)")
    code, decision = Expressions(assembly, function), assembly.program.decisions[index]
    loops: dict[bool, list[str]] = {False: [], True: []}
    for number, option in enumerate(decision.options, assembly.layout.first_options[index]):
        ending = _collector(code, decision, number, option)
        loops[option.fallback].append(_clauses(code, option.clauses, ending))
    usual, fallbacks = "\n".join(loops[False]), "\n".join(loops[True])
    return function.text(
        f"{put('$end', const(assembly.layout.moves))}"
        f" (if {get('$fallback')} (then {fallbacks}) (else {usual})) {get('$end')}"
    )


def _collector(code: Expressions, decision: Decision, number: int, option: Option) -> Ending:
    layout, most, end = code.assembly.layout, code.assembly.program.limits.moves, get("$end")
    check = ""
    if most_candidates(decision) > most:
        full = f"(i32.gt_u {end} {const(layout.moves + most * layout.record)})"
        kind = const(faults.KINDS.index("too_many"))
        check = f"(if {full} (then (call $fault_here {kind}) (unreachable)))"

    def collect(test: Expression) -> str:
        match test:
            case Let(temp, value, body):
                return code.let(temp, value, lambda: collect(body))
            case Cond(first, rest, Const(0)):
                return code.choose(first, collect(rest))
            case Cond():
                return code.choose(test, collect(TRUE))
        # Writing every candidate and keeping only some is cheaper than a branch that often misses.
        words = [const(number), *_arguments(code, option)]
        stores = " ".join(
            f"(i32.store offset={4 * n} {end} {word})" for n, word in enumerate(words)
        )
        kept = f"(select {plus(end, layout.record)} {end} {code.value(test)})"
        return f"{stores} {put('$end', kept)} {check}"

    return collect


def _answerable(assembly: Assembly, index: int) -> str:
    """Sets the moving seat's decision, and says whether any candidate can be finished."""
    function = Function(f"$answerable{index}", "(result i32)")
    code, decision = Expressions(assembly, function), assembly.program.decisions[index]
    text = [f"(call $try_asking {const(index + 1)})"]
    for number, option in enumerate(decision.options, assembly.layout.first_options[index]):

        def judge(test: Expression, number: int = number, option: Option = option) -> str:
            verdict = _trial(assembly, number, _arguments(code, option))
            return code.choose(test, f"(if {verdict} (then (return {const(1)})))")

        text.append(_clauses(code, option.clauses, judge))
    return function.text("\n".join([*text, const(0)]))


def _try(assembly: Assembly, name: str, block: int, slots: Sequence[int]) -> str:
    """Makes a risky move, sees whether it can be finished, and takes it back."""
    signature = f"(param {'i32 ' * len(slots)}) (result i32) (local $mark i32)"
    stores = " ".join(
        f"(call $try_store {const(4 * slot)} (local.get {n}))" for n, slot in enumerate(slots)
    )
    entry = const(assembly.layout.risky_starts[block])
    return Function(name, signature).text(
        f"{put('$mark', '(call $begin_trial)')} {stores} (call $probe {entry})"
        f" (call $end_trial {get('$mark')})"
    )


def _probing(assembly: Assembly, index: int, probe: Probe) -> list[str]:
    """A `Trial`. It may come in the middle of another seat's move, or of listing its moves."""
    if probe.block is None:
        return []
    within = {"$seat": get("0"), "$decision": const(len(assembly.program.decisions) + index)}
    if assembly.build is Build.FULL:
        within["$explaining"] = const(0)
    arguments = " ".join(get(str(n)) for n in range(1, 1 + len(probe.slots)))
    function = Function(f"$trial{index}", f"(param i32 {'i32 ' * len(probe.slots)}) (result i32)")
    kept = {name: function.local("i32") for name in within}
    enter = (f"{put(kept[g], f'(global.get {g})')} (global.set {g} {within[g]})" for g in within)
    leave = (f"(global.set {name} {get(local)})" for name, local in kept.items())
    return [
        _try(assembly, f"$try_probe{index}", probe.block, probe.slots),
        function.text(" ".join([*enter, f"(call $try_probe{index} {arguments})", *leave])),
    ]


def _trial(assembly: Assembly, number: int, arguments: list[str]) -> str:
    if _risky(assembly, assembly.layout.options[number]):
        return f"(call $try{number} {' '.join(arguments)})"
    return const(1)


def _risky(assembly: Assembly, option: Option) -> bool:
    return assembly.program.blocks[option.block].risky


def _arguments(code: Expressions, option: Option) -> list[str]:
    return [code.value(Temp(pick.temp)) for pick in option.picks]


def _clauses(
    code: Expressions, clauses: Sequence[Clause], ending: Ending, test: Expression = TRUE
) -> str:
    """Nested loops for some clauses, which only a candidate that passes `test` reaches."""
    skip, text = code.function.label(), []
    with ExitStack() as names:
        for place, clause in enumerate(clauses, 1):
            text.append(code.jump(test, False, skip))
            match clause:
                case Guard():
                    test = clause.test
                case Bind(temp, value):
                    text.append(names.enter_context(code.naming(temp, value)))
                    test = TRUE
                case Pick():
                    text.append(_pick(code, clause, clauses[place:], ending))
                    break
                case _:
                    assert_never(clause)
        else:
            text.append(ending(test))
    return f"(block {skip} {' '.join(text)})"


def _pick(code: Expressions, pick: Pick, rest: Sequence[Clause], ending: Ending) -> str:
    def onward(item: str, where: Expression = TRUE) -> str:
        with code.naming(pick.temp, item) as named:
            return f"{named} {_clauses(code, rest, ending, where)}"

    each = pick.each
    if each.item == Temp(each.temp):
        return code.loop(each, lambda where: onward(code.value(each.item), where))
    return code.each(each, onward)

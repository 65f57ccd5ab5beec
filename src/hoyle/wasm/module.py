"""Puts a whole module together, from the program's own code and the fixed runtime."""

from collections.abc import Sequence
from functools import cache
from importlib.resources import files

from attrs import field, frozen

from hoyle.core import faults, generator
from hoyle.core import program as slots
from hoyle.core.decisions import Decision
from hoyle.core.numbering import Numbering
from hoyle.core.program import Program
from hoyle.core.refereeing import Turn
from hoyle.core.visibility import Refusal, Sort
from hoyle.errors import Problem, UsageError
from hoyle.limits import LARGEST
from hoyle.wasm import binding, decisions, flow, observing, readings, why_not
from hoyle.wasm.assembly import Assembly
from hoyle.wasm.layout import JOB_FIELDS, PAGE, RESULT_FIELDS, Build, Layout
from hoyle.wasm.optimise import optimise
from hoyle.wasm.text import const

_RUNTIMES = {
    Build.PLAYOUTS: ("playouts",),
    Build.COUNTING: ("playouts",),
    Build.STEPPING: ("stepping", "observing"),
    Build.FULL: ("full", "game"),
}
_FROM_LAYOUT = (
    *("fault", "job", "move", "moves", "opened", "stamps", "journal", "waste"),
    *("option_counts", "chosen_counts", "record", "state_size", "result_size"),
)


@frozen(eq=False)
class Module:
    """A compiled program, and what the numbers that it reports stand for."""

    text: str = field(repr=False)
    layout: Layout
    faults: tuple[Problem, ...] = field(repr=False)
    """After a trap, the integer at `fault` is an index into these, plus 1."""
    refusals: tuple[Refusal, ...] = field(repr=False)
    """What `why_not` gives an index into."""

    def binary(self) -> bytes:
        """The content of a `.wasm` file."""
        return binding.assemble(self.text)


def compile_module(program: Program, build: Build = Build.PLAYOUTS) -> Module:
    """Compiles a program for one use."""
    try:
        assembly = Assembly(optimise(program, events=build in (Build.COUNTING, Build.FULL)), build)
        parts = _functions(assembly, program)
    except RecursionError:
        raise UsageError(
            "These rules are nested too deeply to compile. Simplify them, or use the interpreter."
        ) from None
    constants, layout = _constants(assembly, program), assembly.layout
    if layout.end > LARGEST:
        raise UsageError("These limits need more memory than the compiled engine can address.")
    for name in (
        "base",
        "trials",
        "zones",
        "leavers",
        *sorted(assembly.runtimes),
        *_RUNTIMES[build],
    ):
        parts.append(_runtime(name).format_map(constants))
    exported = {
        "state_size": len(program.initial),
        "move_size": layout.record // 4,
        "fault": layout.fault,
        "job": layout.job,
        "move": layout.move,
        "heap": layout.end,
    }
    parts += [f'(global (export "{name}") i32 {const(n)})' for name, n in exported.items()]
    parts.append(f'(memory (export "memory") {layout.end // PAGE + 2})')
    for content, address in assembly.data.items():
        if content.strip(b"\0"):
            escaped = "\\" + content.hex("\\")
            parts.append(f'(data {const(address)} "{escaped}")')
    text = "(module\n" + "\n".join(parts) + ")"
    return Module(text, layout, tuple(assembly.faults), tuple(assembly.refusals))


@cache
def _runtime(name: str) -> str:
    return files("hoyle.wasm").joinpath("runtime", f"{name}.wat").read_text("utf-8")


def _functions(assembly: Assembly, original: Program) -> list[str]:
    program = assembly.program
    parts = [flow.run(assembly), flow.probe(assembly), *decisions.functions(assembly)]
    parts.append(readings.per_seat(assembly, "$scores", program.scores))
    if assembly.build is Build.FULL:
        parts += [*readings.chance(assembly), *why_not.functions(assembly, original)]
        parts += [readings.broken_invariant(assembly), readings.reading(assembly, original)]
    elif assembly.build is Build.STEPPING:
        parts.append(readings.number(assembly, Numbering.of_moves(program)))
        parts += observing.functions(assembly)
    else:
        parts.append(readings.per_seat(assembly, "$estimates", program.estimates or ()))
    return parts


def _constants(assembly: Assembly, original: Program) -> dict[str, int | str]:
    """What the runtime's names in braces stand for. No table can be added after this."""
    program, layout, limits = assembly.program, assembly.layout, assembly.program.limits
    seats = len(program.seats)
    things = [
        sum(1 << n for n, pick in enumerate(option.picks[:31]) if pick.sort is Sort.THING)
        for option in layout.options
    ]
    stepping = assembly.build is Build.STEPPING
    return {
        **{
            name: 4 * getattr(slots, name)
            for name in ("OVER", "WINNERS", "AHEAD", "CHANCE", "ASKED")
        },
        **{name: getattr(generator, name) for name in ("GAMMA", "MIX_1", "MIX_2")},
        **{name.upper(): getattr(layout, name) for name in _FROM_LAYOUT},
        **{name.upper(): layout.field(name) for name in JOB_FIELDS},
        **{kind.upper(): index for index, kind in enumerate(faults.KINDS)},
        "FAULTS_PER_DECISION": len(faults.KINDS) - 1 + seats,
        "LAST_OPTION": len(layout.options) - 1,
        "BEGINNING": len(layout.options) + len(program.chances),
        "ZONE_SIZE": 4 * (program.cards + 1),
        "SCORES_SIZE": 8 * seats,
        "ESTIMATES_OFFSET": 8 * (len(RESULT_FIELDS) + seats),
        "MASK_SIZE": Numbering.of_moves(program).size if stepping else 0,
        "MOST_WORK": min(limits.work, 2**62),
        "WATCHED_WORK": min(faults.watched_from(limits), 2**62),
        "TRIAL_WORK": original.trial_work,
        "MOST_AHEAD": min(limits.look_ahead, LARGEST),
        "MOST_DECISIONS": min(limits.game_length, 2**62),
        "COUNTING": int(assembly.build is Build.COUNTING),
        "ALL_FINISHABLE": int(not layout.risky_starts),
        "ASKED_SEATS": _asked_seats(seats),
        "KEEP_MOVE": _keep_move(layout),
        "INITIAL": assembly.words(program.initial),
        "THING_ARGUMENTS": assembly.words(things),
        "MOVE_SIZES": assembly.words([4 + 4 * len(option.picks) for option in layout.options]),
        **_for_leavers(assembly),
        "HEAP": layout.end,
    }


def _for_leavers(assembly: Assembly) -> dict[str, int]:
    """The constants with which the runtime follows `core.refereeing`."""
    program, referee = assembly.program, assembly.program.referee
    first = len(assembly.layout.options) + len(program.chances) + 1
    entries = flow.side_entries(assembly)
    numbers = {block: first + index for index, block in enumerate(entries)}

    def forfeits(owners: Sequence[Decision | Turn | None]) -> int:
        return assembly.words([numbers[o.forfeit] if o and o.forfeit else 0 for o in owners])

    return {
        **{
            name.upper(): 4 * getattr(referee, name)
            for name in ("resigned", "unsettled", "argument", "mover", "latest_turn")
        },
        "SETTLE": first,
        "FIRST_RULING": first + len(entries) - len(referee.rulings),
        "DECISION_FORFEITS": forfeits(program.decisions),
        "TURN_FORFEITS": forfeits(referee.turns),
        "SEAT_THINGS": assembly.words(program.seats),
        "SEAT_COUNT": len(program.seats),
        "LEAVER_WORK": min(referee.work(program.limits), 2**52),
    }


def _asked_seats(seats: int) -> str:
    """Code for the bits of the seats that are asked."""
    bits = const(0)
    for seat in range(seats):
        asked = f"(i32.ne (i32.load {const(4 * (slots.ASKED + seat))}) {const(0)})"
        bits = f"(i32.or {bits} (i32.shl {asked} {const(seat)}))"
    return bits


def _keep_move(layout: Layout) -> str:
    """Code that copies the move at `$at` to `$kept`."""
    return " ".join(
        f"(i32.store offset={n} (local.get $kept) (i32.load offset={n} (local.get $at)))"
        for n in range(0, layout.record, 4)
    )

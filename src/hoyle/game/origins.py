"""Games that begin at a position: one that is `given`, or one carried over from other rules.

An *origin* is a named position, with the `chance` that has fallen since its turn began. A save
keeps one as well as its snapshot, which only a Hoyle that lays the state out alike can read.
"""

from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

from hoyle.check.inquiries import Inquiries
from hoyle.core import faults
from hoyle.core.engine import BY_CHANCE, State
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE, OVER, Program
from hoyle.core.visibility import EVERYBODY
from hoyle.errors import PlayFault, Problem, RulesError, UsageError, echoed
from hoyle.game import saves, turns
from hoyle.game.history import Step
from hoyle.game.positions import Misfit, position_of, state_at
from hoyle.game.setup import Setup
from hoyle.interpreter import Interpreter
from hoyle.source import Source, Span
from hoyle.syntax.fragments import parse_given

_DEALS = 100
"""How often the rest is dealt before a position is refused. One deal may be all that is wrong."""
_MOST_MISFITS = 12


class Start(NamedTuple):
    """Where a game with no past begins."""

    state: State
    generator: int
    origin: Mapping[str, Any] | None


def given(
    inquiries: Inquiries, setup: Setup, text: str, generator: Generator, manual: bool
) -> Start:
    """The position that some facts describe, after a set-up that is played at random."""
    if not isinstance(text, str):
        raise UsageError(f"`given` is text, as in an example, not {type(text).__name__}")
    lines = parse_given(Source("<given>", text), inquiries.limits)
    facts, span = inquiries.arrangement(lines), lines[0].facts[0].span
    program, frames, engine = setup.program, setup.program.frames, Interpreter(facts.program)
    in_the_open = [
        slice(zone.address, zone.address + 1 + program.cards)
        for zone in program.zones[1:]
        if zone.audience == EVERYBODY and zone.address not in facts.zones
    ]
    for deal in range(_DEALS):
        state, stop = _set_up(program, generator)
        try:
            after = engine.run(
                (*state[:frames], *facts.program.initial[frames:]), 0, generator.state
            )
        except PlayFault as fault:
            raise RulesError(fault.problems) from None
        generator.state, slots = after.generator or 0, [*after.state[:frames], *state[frames:]]
        # The set-up may have acted on a card that it turned up, so that one is best left alone.
        if deal < _DEALS // 10 and any(slots[zone] != state[zone] for zone in in_the_open):
            continue
        try:
            start = _started(setup, slots, stop, facts.seat, generator, manual)
            if not (flaw := _flaw(setup, start.state)):
                return start
            problem = Problem(_whole(span), f"in this position {flaw.message}", related=(flaw,))
        except PlayFault as fault:
            problem = Problem(_whole(span), "a rule goes wrong here", related=fault.problems)
    raise RulesError([problem])


def mended(
    old: Setup, state: State, last: Step, new: Setup, generator: int, manual: bool, dropping: object
) -> Start:
    """The same position under other rules, by which its turn begins again."""
    if isinstance(dropping, str):
        dropping = [dropping]
    if not isinstance(dropping, Collection) or not all(isinstance(n, str) for n in dropping):
        raise UsageError(f"`dropping` is a list of names, not {echoed(dropping)}")
    if state[OVER]:
        raise UsageError("the game is over, so its rules cannot be changed")
    if (origin := turns.latest_opening(old, state, last)) is None:
        raise UsageError(
            "the rules can be changed only between turns, and this one is under way: "
            "try again when the next begins"
        )
    try:
        begun = _opened(new, origin, Generator(generator), manual, dropping)
        if flaw := _flaw(new, begun.state):
            raise Misfit(f"{flaw.message} ({flaw.span})")
    except Misfit as misfit:
        raise UsageError(_told(misfit.args)) from None
    return begun


def restored(setup: Setup, origin: Any, place: str, generator: int, manual: bool) -> Start:
    """The start of a game from the origin at a place in its save."""
    try:
        return _opened(setup, origin, Generator(generator), manual)._replace(generator=generator)
    except Misfit as misfit:
        raise saves.damaged(place, misfit.args[0]) from None
    except (LookupError, TypeError, ValueError, AttributeError):
        raise saves.damaged(place, "it lacks the shape of a position") from None


def _set_up(program: Program, generator: Generator) -> tuple[list[int], int | None]:
    """A state at the first turn, and the index of its restart. Without turns, it may have none."""
    restarts = program.referee.restarts
    wanted = [n for n, each in enumerate(restarts) if each.seat] or range(len(restarts))
    stops = tuple(restarts[n].block for n in wanted)
    *_, last = turns.random_set_up(program, stops, generator)
    stop, slots = turns.pausing(program, stops).stop_of(last.state), list(last.state)
    slots[program.referee.argument] = 0
    return slots, None if stop is None else wanted[stop]


def _started(
    setup: Setup,
    slots: list[int],
    stop: int | None,
    seat: int | None,
    generator: Generator,
    manual: bool,
) -> Start:
    referee = setup.program.referee
    if stop is None:
        state = setup.engines.interpreter.run(slots, referee.refresh, None).state
        return Start(state, generator.state, None)
    restart = referee.restarts[stop]
    if seat and restart.seat:
        slots[restart.seat] = seat
    return _opened(setup, position_of(setup, slots, restart), generator, manual)


def _opened(
    setup: Setup,
    origin: Mapping[str, Any],
    generator: Generator,
    manual: bool,
    dropping: Collection[str] = (),
) -> Start:
    """Starts an origin's turn. Chance falls as it did, for as long as it can."""
    engine, names = setup.engines.interpreter, setup.names
    state, restart = state_at(setup, origin, generator, dropping)
    position, fallen = position_of(setup, state, restart), list[Any]()
    state, left = engine.run(state, restart.block, None).state, list(origin.get("chance", ()))
    while due := state[CHANCE]:
        sort, possible = setup.program.chances[due - 1].sort, engine.outcomes(state)
        outcome = names.number(sort, left.pop(0)) if left else None
        if outcome is None or outcome not in possible:
            if manual:
                break
            outcome, left = possible[generator.below(len(possible))], []
        fallen.append(names.value(sort, outcome))
        state = engine.play(state, BY_CHANCE, (0, outcome), None).state
    return Start(state, generator.state, position | {"chance": fallen})


def _flaw(setup: Setup, state: State) -> Problem | None:
    """Why play cannot go on from a state, if it cannot. Any chance that is due falls first."""
    program, engine = setup.program, setup.engines.interpreter
    if state[CHANCE]:
        state = engine.play(state, BY_CHANCE, (0, engine.outcomes(state)[0]), 0).state
    if (index := engine.broken_invariant(state)) is not None:
        invariant = program.invariants[index]
        return Problem(invariant.span, f"the invariant `{invariant.name}` is broken")
    for seat in range(len(program.seats)):
        if (asked := state[ASKED + seat]) and not engine.legal(state, seat)[0]:
            return Problem(program.decisions[asked - 1].site.span, faults.stuck(program, seat))
    return None


def _whole(span: Span) -> Span:
    return Span(span.source, span.line, span.column, span.line + 1, 1)


def _told(misfits: Sequence[str]) -> str:
    more = [f"and {len(misfits) - _MOST_MISFITS} more"] * (len(misfits) > _MOST_MISFITS)
    lines = "".join(f"\n  - {each}" for each in (*misfits[:_MOST_MISFITS], *more))
    hint = "To leave a variable, a piece, a zone or a card behind, name it in `dropping`."
    return f"the position cannot be carried over to these rules:{lines}\n{hint}"

"""Plays a game only as far as the start of a turn, and finds where the present turn started."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache

from attrs import evolve

from hoyle.core.engine import BY_CHANCE, State, Transition
from hoyle.core.expressions import Const
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, CHANCE, OVER, Program
from hoyle.core.statements import Block, Halt, Store
from hoyle.errors import PlayFault, UsageError
from hoyle.game import history, moves
from hoyle.game.history import Step
from hoyle.game.positions import Position, position_of, state_at
from hoyle.game.rulings import Ruling, played
from hoyle.game.setup import Setup
from hoyle.interpreter import Interpreter

_LONGEST_SET_UP = 10_000


class Pausing(Interpreter):
    """An engine that halts, with nobody asked, where it would enter one of some blocks."""

    def __init__(self, program: Program, stops: Sequence[int]) -> None:
        blocks = [*program.blocks, *(program.blocks[stop] for stop in stops)]
        self._note, self._copies = program.referee.argument, len(program.blocks)
        for number, stop in enumerate(stops, 1):
            blocks[stop] = Block((Store(Const(self._note), Const(number)),), Halt(), False)
        super().__init__(evolve(program, blocks=tuple(blocks)))

    def stop_of(self, state: State) -> int | None:
        """The index of the stop at which a state has halted, if it has."""
        return state[self._note] - 1 if state[self._note] else None

    def go_on(self, state: State) -> State:
        """Plays on from a stop, as far as the next or any chance."""
        slots = list(state)
        stop, slots[self._note] = slots[self._note] - 1, 0
        return self.run(slots, self._copies + stop, None).state


pausing = lru_cache(maxsize=4)(Pausing)


def random_set_up(
    program: Program, stops: tuple[int, ...], generator: Generator
) -> Iterator[Transition]:
    """Random play up to a stop, or in a game without turns, no further than the first decision."""
    engine, has_turns = pausing(program, stops), any(program.referee.turns)
    after = engine.start(generator.state)
    for _ in range(_LONGEST_SET_UP):
        assert after.generator is not None
        generator.state, state = after.generator, after.state
        yield after
        asked = [seat for seat in range(len(program.seats)) if state[ASKED + seat]]
        if state[OVER]:
            break
        if not (asked and has_turns):
            return
        # With no legal move, drawing one raises the fault.
        legal = engine.legal(state, asked[0])[0] or [engine.random_move(state, asked[0], generator)]
        after = engine.play(state, asked[0], legal[generator.below(len(legal))], generator.state)
    raise UsageError("random play does not reach the first turn, where `given` would begin")


def latest_opening(setup: Setup, state: State, last: Step) -> Position | None:
    """The position in which the present turn began, unless a seat has moved in it.

    Under `chance` it has the outcomes since then. A simultaneous choice counts as a turn.
    """
    steps = [last]
    while (step := steps[0]).before and step.move and step.move.seat == moves.CHANCE:
        steps.insert(0, step.before)
    first = steps[0]
    if first.move or first.origin or first.checkpoint is None:
        found = _replayed(setup, steps)
        if found or not isinstance(first.move, Ruling):
            return found
    # With nothing to play again, an opening can be told only if it changes nothing.
    here, interpreter = setup.liveness.canonical(state), setup.engines.interpreter
    waiting = range(CHANCE, ASKED + len(setup.program.seats))
    idle = [0 if address in waiting else value for address, value in enumerate(state)]
    for restart in setup.program.referee.restarts:
        # Play may be nowhere near this restart, whose frame is then unset.
        with suppress(PlayFault, IndexError):
            if setup.liveness.canonical(interpreter.run(idle, restart.block, None).state) == here:
                return position_of(setup, idle, restart) | {"chance": []}
    return None


def first_opening(setup: Setup, steps: Sequence[Step]) -> tuple[Step, Position] | None:
    """For a game with no past, the first step that ends as a turn begins, and that position."""
    first, state = steps[0], steps[0].checkpoint
    assert state is not None
    if position := first.origin or latest_opening(setup, state, first):
        return first, position
    for step in steps[1:] if setup.program.referee.restarts else ():
        if position := _replayed(setup, [step], state):
            return step, position
        state = history.replayed(setup, setup.engines.interpreter, state, [step])
    return None


def _replayed(setup: Setup, steps: Sequence[Step], before: State | None = None) -> Position | None:
    """The last opening within a step and the chance that was then given by hand.

    `before` is the state as the step began, if the caller has it.
    """
    program, names, first = setup.program, setup.names, steps[0]
    restarts = program.referee.restarts
    engine = pausing(program, tuple(restart.block for restart in restarts))
    left = [names.value(program.chances[n].sort, fell) for n, fell in first.outcomes]
    if first.move:
        before = before or history.state_before(setup, setup.engines.interpreter, first)
        state = played(setup, engine, before, first.move, None).state
    elif first.origin:
        state, restart = state_at(setup, first.origin, Generator(0))
        state, left = engine.run(state, restart.block, None).state, [*first.origin["chance"]]
    else:
        state = engine.start(None).state
    left += (step.move.args[0] for step in steps[1:] if step.move)
    found = None
    while (stop := engine.stop_of(state)) is not None or left:
        if stop is not None:
            found, state = (state, restarts[stop], [*left]), engine.go_on(state)
        else:
            outcome = names.number(program.chances[state[CHANCE] - 1].sort, left.pop(0))
            state = engine.play(state, BY_CHANCE, (0, outcome or 0), None).state
    return found and position_of(setup, *found[:2]) | {"chance": found[2]}

"""Plays a game only as far as the start of a turn."""

from collections.abc import Iterator
from functools import lru_cache

from attrs import evolve

from hoyle.core.engine import Transition
from hoyle.core.generator import Generator
from hoyle.core.program import ASKED, OVER, Program
from hoyle.core.statements import Block, Halt
from hoyle.errors import UsageError
from hoyle.interpreter import Interpreter

_LONGEST_SET_UP = 10_000


@lru_cache(maxsize=4)
def pausing(program: Program) -> Interpreter:
    """An engine that halts, with nobody asked, wherever a turn is about to start."""
    blocks = list(program.blocks)
    for turn in filter(None, program.referee.turns):
        blocks[turn.start] = Block((), Halt(), False)
    return Interpreter(evolve(program, blocks=tuple(blocks)))


def random_set_up(program: Program, generator: Generator) -> Iterator[Transition]:
    """Random play up to the first turn, or in a game without turns up to the first decision."""
    engine, has_turns = pausing(program), any(program.referee.turns)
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
        legal = engine.legal(state, asked[0])[0] or [engine.random_move(state, asked[0], generator)]
        after = engine.play(state, asked[0], legal[generator.below(len(legal))], generator.state)
    raise UsageError("random play does not reach the first turn, where `given` would begin")

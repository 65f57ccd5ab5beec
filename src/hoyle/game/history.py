"""A game's past: a list of steps, linked backward, which copies of the game share."""

from array import array
from collections.abc import Callable, Iterable, Mapping, Sequence
from math import inf
from typing import Any

from attrs import define

from hoyle.core.decisions import Chance
from hoyle.core.engine import BY_CHANCE, Engine, State, Traced, Transition, packed
from hoyle.core.generator import Generator
from hoyle.core.program import CHANCE
from hoyle.game.events import Event
from hoyle.game.moves import Move
from hoyle.game.rulings import played
from hoyle.game.setup import Setup
from hoyle.game.views import Views

Chooser = Callable[[Chance, Sequence[int]], int]
"""Says which of its possible outcomes a chance has."""


@define(eq=False, repr=False, weakref_slot=False)
class Step(Traced):
    """A move and all that followed it up to the next. The first is the set-up, with no move."""

    before: "Step | None"
    number: int
    move: Move | None
    generator: int
    """The generator's state as the step began."""
    left: int
    """Its state as the step ended, from which the next begins unless a copy was given a seed."""
    checkpoint: State | None
    """The state as the step began. Only some steps keep it, and always the first move.

    The first step has one if the game began at that state, in place of a set-up.
    """
    counts: dict[int, int] | None = None
    """For some viewers' eyes, the events that they have seen up to the end of this step."""
    origin: Mapping[str, Any] | None = None
    """For a first step with a checkpoint, the same by name, if it is known. See `origins`."""


def steps_to(last: Step | None, most: float = inf) -> list[Step]:
    """The steps from the set-up to this one, or only the `most` latest."""
    steps: list[Step] = []
    while last is not None and len(steps) < most:
        steps.append(last)
        last = last.before
    return steps[::-1]


def events_since(views: Views, last: Step, eyes: int, since: int) -> list[Event]:
    """The events that some eyes have seen, as a slice from `since` would give them.

    Their total is kept in the latest step, so that the next call counts only what is new.
    """
    wanted = -since if since < 0 else _count(views, last, eyes) - since if since else inf
    found: list[Event] = []
    step: Step | None = last
    while step is not None and len(found) < wanted:
        found += reversed(views.events(step.log, eyes))
        step = step.before
    return found[: int(max(0, min(wanted, len(found))))][::-1]


def _count(views: Views, last: Step, eyes: int) -> int:
    total = 0
    step: Step | None = last
    while step is not None and eyes not in (step.counts or ()):
        total += len(views.deferred_events(step.trace, eyes))
        step = step.before
    total += step.counts[eyes] if step and step.counts else 0
    last.counts = (last.counts or {}) | {eyes: total}
    return total


def state_before(setup: Setup, engine: Engine, step: Step) -> State:
    """The state as a move began, played forward from the nearest checkpoint."""
    between = []
    while step.checkpoint is None:
        assert step.before is not None
        step = step.before
        between.append(step)
    return replayed(setup, engine, step.checkpoint, reversed(between))


def replayed(setup: Setup, engine: Engine, state: State, steps: Iterable[Step]) -> State:
    """Plays the moves of some steps again, with the chance that followed them."""
    for step in steps:
        assert step.move is not None
        state = played(setup, engine, state, step.move, None).state
        for _, outcome in step.outcomes:
            state = engine.play(state, BY_CHANCE, (0, outcome), None).state
    return state


def settled(
    setup: Setup, engine: Engine, halted: Transition, generator: int, choose: Chooser
) -> Transition:
    """Plays the chance that a transition halted at, as `choose` says, for as long as it is due.

    The generator moves on as if it had chosen.
    """
    state, trace, work = halted.state, array("i", halted.trace), halted.work
    stream = Generator(generator)
    while due := state[CHANCE]:
        possible = engine.outcomes(state)
        stream.below(len(possible))
        outcome = choose(setup.program.chances[due - 1], possible)
        after = engine.play(state, BY_CHANCE, (0, outcome), None)
        trace.extend((*packed([(-due, outcome)]), *after.trace))
        state, work = after.state, work + after.work
    return Transition(trace, state, stream.state, work)

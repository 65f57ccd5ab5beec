"""A game's past: a list of steps, linked backward, which copies of the game share."""

from collections.abc import Sequence
from typing import Any

from attrs import define

from hoyle.game.moves import Move
from hoyle.game.names import Names
from hoyle.game.positions import Fallen, Log, Position
from hoyle.game.setup import Setup


@define(eq=False, repr=False, weakref_slot=False)
class Step:
    """A move and all that followed it up to the next. The first step is the set-up, with no move.

    A step never changes. It is not frozen only because that would slow every move.
    """

    before: "Step | None"
    number: int
    move: Move | None
    fallen: Fallen
    """The outcomes of the chance that the engine played."""
    log: Log
    generator: int
    """The generator's state as the step began."""
    left: int
    """Its state as the step ended, from which the next begins unless a copy was given a seed."""
    checkpoint: Position | None
    """The position as the step began. Only some steps keep it, and always the first move."""


def steps_to(last: Step) -> list[Step]:
    """The steps from the set-up to this one."""
    steps = [last]
    while (earlier := steps[-1].before) is not None:
        steps.append(earlier)
    return steps[::-1]


def position_before(setup: Setup, step: Step) -> Position:
    """The position as a move began, played forward from the nearest checkpoint."""
    between = []
    while step.checkpoint is None:
        assert step.before is not None
        step = step.before
        between.append(step)
    return repeated(setup, step.checkpoint, between[::-1]) if between else step.checkpoint


def repeated(setup: Setup, position: Position, steps: Sequence[Step]) -> Position:
    """Plays the moves of some steps again, with the chance that followed them."""
    m = position.memory.copy()
    for step in steps:
        assert step.move is not None
        setup.positions.make(m, step.move)
        for _, outcome in step.fallen:
            setup.machine.follow(m, outcome)
    return setup.positions.at(m)


def saved(names: Names, step: Step) -> dict[str, Any]:
    """A step as a save holds it."""
    entry: dict[str, Any] = {"seat": step.move.seat, "move": str(step.move)} if step.move else {}
    if step.before and step.generator != step.before.left:
        entry["generator"] = f"{step.generator:016x}"
    if step.fallen:
        entry["chance"] = [names.value(chance.sort, outcome) for chance, outcome in step.fallen]
    return entry

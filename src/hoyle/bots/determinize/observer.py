"""Reads a seat's events from the real game. No other part of a bundled bot touches that game."""

from hoyle.bots.base import Situation
from hoyle.game import Event, setup_of
from hoyle.game.history import Step, steps_to


class Observer:
    """Follows one game from one seat, and passes on the events that the seat sees."""

    def __init__(self, situation: Situation) -> None:
        game = situation._game
        self.setup = setup = setup_of(game)
        self.seat = situation.seat
        self.audience = setup.sight.eyes(situation.seat)
        self.arranged = game._rules is None
        """Whether the game began at a position that play did not lead to."""
        self._step: Step = steps_to(game._step)[0]
        if self.arranged:
            self.opening, self._unread = setup.machine.memory(next(game.replay()).key()), []
        else:
            # Until chance first falls, every game is alike, and so nothing is secret.
            self.opening, known = setup.opening
            self._unread = self._step.log[len(known) :]

    def new_events(self, situation: Situation) -> tuple[Event, ...] | None:
        """The events since it was last asked, or `None` if this is no sequel to those."""
        step, later = situation._game._step, []
        while step.number > self._step.number and step.before:
            later.append(step)
            step = step.before
        if step is not self._step:
            return None
        log = [*self._unread, *(record for each in reversed(later) for record in each.log)]
        self._step, self._unread = situation._game._step, []
        return self.setup.sight.events(log, self.audience)


def to_move(situation: Situation) -> tuple[str, ...]:
    """The seats that owe a decision, which everybody sees."""
    return situation._game.to_move

"""Reads a seat's events from the real game. No other part of a bundled bot touches that game."""

from hoyle.bots.base import Situation, real_game
from hoyle.core.engine import State
from hoyle.game import Event, Setup, is_arranged, latest_step, setup_of, state_of, steps_to


def setup_for(situation: Situation) -> Setup:
    """The program and the engines of a situation's game, which hold nothing of that game."""
    return setup_of(real_game(situation))


class Observer:
    """Follows one game from one seat, and passes on the events that the seat sees."""

    def __init__(self, situation: Situation) -> None:
        game = real_game(situation)
        self.setup = setup = setup_of(game)
        self.seat = situation.seat
        self.viewer = setup.views.eyes(situation.seat)
        """The seat's bit in an audience."""
        self.arranged = is_arranged(game)
        """Whether the game began at a position that play did not lead to."""
        self.to_move = game.to_move
        """The seats that owe a decision after the events read so far, which everybody sees."""
        self._step = steps_to(latest_step(game))[0]
        self.opening: State
        if self.arranged:
            self.opening, self._unread = state_of(next(game.replay())), []
        else:
            # Until chance first falls, every game is alike, and so nothing is secret.
            start = setup.engines.interpreter.start(None)
            self.opening, self._unread = start.state, self._step.log[len(start.log) :]

    def new_events(self, situation: Situation) -> tuple[Event, ...] | None:
        """The events since the last call, or `None` if the game does not continue those before."""
        game = real_game(situation)
        step, later = latest_step(game), []
        while step.number > self._step.number and step.before:
            later.append(step)
            step = step.before
        if step is not self._step:
            return None
        log = [*self._unread, *(record for each in reversed(later) for record in each.log)]
        self._step, self._unread, self.to_move = latest_step(game), [], game.to_move
        return self.setup.views.events(log, self.viewer)

"""What one seat knows about the hidden state, updated after each move."""

from collections.abc import Sequence
from functools import lru_cache
from random import Random

from hoyle.analysis.secrecy import Secrecy
from hoyle.bots.base import Situation
from hoyle.bots.determinize.card_tracking import CardTracker, rewind
from hoyle.bots.determinize.observer import Observer
from hoyle.bots.determinize.replay import Replay
from hoyle.core.engine import State
from hoyle.core.program import ASKED, Program
from hoyle.core.visibility import EventKind
from hoyle.game import Event

_STRIDE = 8
"""Steps replayed at a time. The more there are, the likelier that some guess is wrong."""
_LAG = 24
"""Steps for which a secret that the flow holds is guessed afresh in each world."""
_MAX_CHECKPOINTS = 8
_MAX_EFFORT = 300
"""Moves to try from one checkpoint before giving it up."""

Checkpoint = tuple[int, State]
"""A number of steps, and a state that fits the seat's history up to there."""


@lru_cache(maxsize=16)
def _decisions_with_secrets(program: Program) -> frozenset[int]:
    """It only steers the checkpoints. Were it wrong, guesses would be worse, but leak nothing."""
    return Secrecy(program).decisions_with_secrets()


class Belief:
    """A seat's history, with a few checkpoints from which worlds can be replayed.

    A step is a move and the events up to the next. A world is the latest checkpoint with its hidden
    cards dealt again and the steps since then replayed; mostly there are none. Checkpoints are put
    where the flow holds no secret, if possible, since a guess before one is never made again.
    """

    def __init__(self, observer: Observer, random: Random) -> None:
        self._observer = observer
        self._setup = setup = observer.setup
        self._random = random
        self._secret_decisions = _decisions_with_secrets(setup.program)
        self._tracker = CardTracker(setup, observer.viewer, observer.opening, observer.arranged)
        self._hidden_variables = any(
            not v.audience & observer.viewer for v in setup.program.variables
        )
        self._events: list[Event] = []
        self._bounds = [0]
        """The index of the event at which each step starts, and then the number of events."""
        self._furthest: Checkpoint = (0, observer.opening)
        """The latest state that fits the history, secrets or no. It is used if all else fails."""
        self._checkpoints = [self._furthest]
        self._asked: Sequence[str] = ()
        self._lost = False

    def update(self, situation: Situation) -> bool:
        """Adds the events since the last update, or gives false if the history is another."""
        events = self._observer.new_events(situation)
        if events is None:
            return False
        steps, self._asked = 0, ()
        for event in events:
            if event.kind == EventKind.MOVE and self._close_step():
                steps += 1
                # What follows a bare choice is the best guide to it, so they are not parted.
                bare = self._events[-1].kind == EventKind.MOVE
                if steps >= (4 * _STRIDE if bare else _STRIDE) and not self._lost:
                    self._advance()
                    steps = 0
            self._tracker.note(len(self._events), event)
            self._events.append(event)
        self._close_step()
        self._asked = self._observer.to_move
        self._advance()
        return True

    def worlds(self, count: int) -> list[State]:
        """So many worlds, or fewer where they would be all alike or slow to find."""
        worlds: list[State] = []
        effort = 0
        while not self._lost and len(worlds) < count and effort < _MAX_EFFORT:
            states, spent = self._replay(self._checkpoints[-1])
            worlds.append((states or self._replay(self._furthest)[0] or [self._furthest[1]])[-1])
            effort += spent
            if not spent and not self._tracker.uncertain:
                break
        return worlds

    def _close_step(self) -> bool:
        if fresh := self._bounds[-1] < len(self._events):
            self._bounds.append(len(self._events))
        return fresh

    def _advance(self) -> None:
        """Adds a checkpoint as late as possible, replaying from older ones if the latest fails."""
        *older, latest = self._checkpoints
        further = [self._furthest] if self._furthest[0] > latest[0] else []
        for checkpoint in (latest, *further, *reversed(older)):
            if states := self._replay(checkpoint)[0] or self._replay(checkpoint, loosely=True)[0]:
                break
        else:
            self._lost = True
            return
        first, last = checkpoint[0], len(states) - 1
        self._lost, self._furthest = False, (first + last, states[last])
        on = 0
        for n in range(1, last + 1):
            if self._holds_no_secret(states[n]) or (
                on == n - 1 and self._own_choice(states, n, first)
            ):
                on = n
        on = max(on, last - _LAG)
        kept = [each for each in self._checkpoints if each[0] <= first]
        if first + on > kept[-1][0]:
            kept.append((first + on, states[on]))
        # The opening stays, since it fits any history.
        self._checkpoints = kept[:1] + kept[1:][-_MAX_CHECKPOINTS:]

    def _replay(
        self, checkpoint: Checkpoint, loosely: bool = False
    ) -> tuple[list[State] | None, int]:
        """The state after each step from a checkpoint on, or `None`, and the moves tried."""
        tracker, random, bounds = self._tracker, self._random, self._bounds[checkpoint[0] :]
        effort = tries = 0
        while effort < _MAX_EFFORT + len(bounds):
            now = tracker.deal(random)
            if rewound := rewind(tracker, now, bounds[0], random, loosely):
                layout, plan = rewound
                replay = Replay(self._observer, self._events, plan, random, guided=tries % 4 < 3)
                states = replay.play(tracker.laid_out(checkpoint[1], layout), bounds, self._asked)
                effort += replay.effort
                if states:
                    return states, effort
            effort, tries = effort + 4, tries + 1
        return None, effort

    def _holds_no_secret(self, state: State) -> bool:
        """Whether all that is hidden is in the zones, where it can be dealt again."""
        owed = [n - 1 for n in state[ASKED : ASKED + len(self._setup.program.seats)]]
        return not self._hidden_variables and self._secret_decisions.isdisjoint(owed)

    def _own_choice(self, states: list[State], n: int, first: int) -> bool:
        """Whether a step was a bare choice by this seat, with nobody else asked around it."""
        start, end = self._bounds[first + n - 1 : first + n + 1]
        alone = all(
            self._setup.to_move(state) == (self._observer.seat,) for state in states[n - 1 : n + 1]
        )
        return alone and end - start == 1 and not self._hidden_variables

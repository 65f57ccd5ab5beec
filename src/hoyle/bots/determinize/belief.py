"""What one seat believes of the hidden state: one history that fits, and ways to find others."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache
from random import Random
from typing import NamedTuple

from hoyle.analysis.secrecy import Secrecy
from hoyle.bots.base import Situation
from hoyle.bots.determinize.card_tracking import STEP, CardTracker
from hoyle.bots.determinize.inference import Inference
from hoyle.bots.determinize.observer import Observer
from hoyle.bots.determinize.replay import Guess, Guesses, Mismatch, Position, Replay
from hoyle.core.decisions import Candidate
from hoyle.core.engine import State
from hoyle.core.program import ASKED, Program

_WINDOW = 100
"""The steps that are played again when a card changes. For older ones, the bans must do."""
_TRIALS = 30
"""In a hurry, the worlds after which a step is taken to rule out no more than its bans do."""
_FIRST_TRIALS = 10
"""The same, until some step has ruled a card out."""
_FEW_TRIALS = 1
"""The same, once a whole window of steps has ruled no card out."""
_EFFORT_TO_MEND = 8_000
"""Moves to try, with no step gained, before the history is given up until the next update."""
_EFFORT_TO_VARY = 100
"""Moves to try for a new world, with no step gained."""
_EFFORT_OF_A_WORLD = 60
"""Moves to try for each world that is asked for, on average."""
_LEAST_SHARE = 1 / 16


@lru_cache(maxsize=16)
def _decisions_with_secrets(program: Program) -> frozenset[int]:
    """It only bounds the window. Were it wrong, guesses would be worse, but leak nothing."""
    return Secrecy(program).decisions_with_secrets()


class _Snapshot(NamedTuple):
    swaps: int
    positions: list[Position]
    guesses: list[Guesses]


class Belief:
    """A guess at all that a seat did not see, kept true to what it saw by stochastic local search.

    The guess is a path for each card, and a value for each secret roll and choice. When its replay
    differs from what the seat saw, a part of it is changed and the replay goes on from the first
    step that this affects. Each new world starts as a random change to the last.
    """

    def __init__(self, observer: Observer, random: Random) -> None:
        self._observer = observer
        self._random = random
        self._tracker = CardTracker(observer, random)
        self._inference = Inference(observer, self._tracker, random)
        program = observer.setup.program
        self._secret_decisions = _decisions_with_secrets(program)
        of_copies = [each for zone in program.zones if zone.order for each in zone.order.variables]
        variables = (*program.variables, *of_copies)
        self._hidden_variables = any(not each.audience & observer.viewer for each in variables)
        self._positions = [Position(observer.opening, played=None if observer.arranged else ())]
        """The position before each step, as far as the guess is known to fit."""
        self._positions[0] = self._laid_out(0)
        self._guesses: list[Guesses] = []
        self._heeded = 0
        """How many of the tracker's swaps the positions take account of."""
        self._floor = 0
        """The first step that may be played again. All that is hidden before it is in the zones."""
        self._share = 1.0
        """How much of the guess is changed for a new world. It falls while that fails."""
        self._lengths: deque[int] = deque(maxlen=_TRIALS)
        """The number of steps in each of the latest worlds."""
        self._effort = 0
        self._fits = True

    def update(self, situation: Situation) -> bool:
        """Takes in the steps since the last update, or gives false if the history is another."""
        observer, known = self._observer, len(self._guesses)
        if not observer.follow(situation):
            return False
        self._heed_swaps()
        self._tracker.paths.swaps.clear()
        self._heeded = 0
        self._release_states()
        for observation in observer.steps[known:]:
            self._tracker.note(observation)
            self._guesses.append({})
        self._fits = self._search(_EFFORT_TO_MEND if self._fits else _EFFORT_TO_MEND // 8)
        return True

    def worlds(self, count: int, hurried: bool) -> list[State]:
        """So many worlds, or fewer where they would be all alike or slow to find."""
        worlds: list[State] = []
        limit = self._effort + _EFFORT_OF_A_WORLD * count
        while self._fits and len(worlds) < count and self._effort < limit:
            varied = self._vary()
            worlds.append(self._positions[-1].state)
            if not varied:
                break
            self._lengths.append(len(self._guesses))
            if hurried and len(self._lengths) >= (trials := self._trials()):
                self._raise_floor(self._lengths[-trials])
        return worlds

    def past(self) -> list[Candidate] | None:
        """The moves and outcomes from the game's beginning to the latest world, if any lead there.

        None do once a card has changed places at a step that is too old to be played again.
        """
        if any(position.played is None for position in self._positions):
            return None
        return [each for position in self._positions for each in position.played or ()]

    def _trials(self) -> int:
        latest = self._inference.latest
        if len(self._guesses) > latest + _WINDOW:
            return _FEW_TRIALS
        return _TRIALS if latest else _FIRST_TRIALS

    def _vary(self) -> bool:
        """Moves to another guess that fits, if it soon finds one. False means that none differs."""
        before, random = self._snapshot(), self._random
        varied = self._tracker.shuffle(self._share)
        for step, key, guess in self._choices(len(self._guesses)):
            if not guess.planned:
                varied = True
                if random.random() < self._share:
                    self._set(step, key, None)
        if self._search(_EFFORT_TO_VARY):
            self._share = min(1.0, 2 * self._share)
        else:
            self._restore(before)
            self._share = max(_LEAST_SHARE, self._share / 2)
        return varied

    def _search(self, patience: int) -> bool:
        """Changes the guess until it fits, or until so much effort has brought it no further."""
        best: tuple[tuple[int, int, int], _Snapshot, Mismatch] | None = None
        furthest = limit = -1
        while mismatch := self._replay():
            step = len(self._positions) - 1
            if step > furthest:
                furthest, limit = step, self._effort + patience
            if self._effort > limit:
                return False
            if mismatch.strayed and self._tracker.replace(mismatch.strayed, mismatch.values[0][0]):
                continue
            progress = (step, mismatch.matched, -len(mismatch.values))
            # A change that made things worse is mostly taken back.
            if best is None or progress >= best[0] or self._random.random() < 0.15:
                best = progress, self._snapshot(), mismatch
            else:
                self._restore(best[1])
                step, mismatch = best[0][0], best[2]
            if self._change(step, mismatch):
                best, limit = None, limit + _WINDOW
        return True

    def _replay(self) -> Mismatch | None:
        """Plays on from the last position that is still good, to the end or to a mismatch."""
        self._heed_swaps()
        observer, positions, guesses = self._observer, self._positions, self._guesses
        engine, cards = observer.setup.engines.for_game(None), self._tracker.paths.cards
        replay, after = Replay(observer, self._tracker, engine, cards, self._random), None
        for step in range(len(positions) - 1, len(guesses)):
            if step in self._tracker.gaps:
                positions[step] = self._laid_out(step)
            after, guesses[step] = replay.step(step, positions[step], guesses[step])
            if isinstance(after, Mismatch):
                break
            positions.append(after)
        self._effort += replay.effort
        self._raise_floor(len(positions) - 1 - _WINDOW)
        return after if isinstance(after, Mismatch) else None

    def _change(self, step: int, mismatch: Mismatch) -> bool:
        """Changes something that may be why a step fails, and says whether it learnt a ban."""
        random, choices = self._random, self._choices(step + 1)
        # Where the replay has one value and the seat saw another, a guess of the first is suspect.
        suspects = [
            (at, key, guess._replace(choice=choice, planned=False))
            for ours, theirs in mismatch.values
            for at, key, guess in choices
            for choice in _substituted(guess, ours, theirs)
        ]
        if suspects and random.random() < 0.6:
            self._set(*suspects[self._recent(len(suspects))])
            return False
        effort = self._inference.effort
        if self._inference.learn(step, self._positions[step], self._guesses[step]):
            return True
        self._effort += self._inference.effort - effort
        if choices and (random.random() < 0.6 or not self._tracker.hidden):
            at, key, guess = choices[self._recent(len(choices))]
            # A value that was seen, and that the replay lacks, may be missing from any guess.
            wanted = {theirs for _, theirs in mismatch.values if random.random() < 0.7}
            likely = [each for each in guess.alternatives if each[-1] in wanted]
            choice = random.choice(likely or guess.alternatives)
            self._set(at, key, Guess(choice, guess.alternatives))
        else:
            self._tracker.stir(step)
        return False

    def _recent(self, count: int) -> int:
        """An index at random, with the last ones favoured."""
        return count - 1 - int(count * self._random.random() ** 2)

    def _choices(self, end: int) -> list[tuple[int, int, Guess]]:
        """The guesses before a step that could be otherwise, each with its step and key."""
        return [
            (step, key, guess)
            for step in range(self._floor, end)
            for key, guess in self._guesses[step].items()
            if len(guess.alternatives) > 1
        ]

    def _set(self, step: int, key: int, guess: Guess | None) -> None:
        """Changes a guess, or leaves it to be made afresh."""
        others = {other: each for other, each in self._guesses[step].items() if other != key}
        self._guesses[step] = others | {key: guess} if guess else others
        del self._positions[step + 1 :]

    def _heed_swaps(self) -> None:
        """Drops the positions that the latest swaps of cards have put out of date."""
        tracker, positions = self._tracker, self._positions
        swaps, self._heeded = tracker.paths.swaps[self._heeded :], len(tracker.paths.swaps)
        cards = tracker.paths.cards
        times = [swap.start for swap in swaps if cards[swap.one] != cards[swap.other]]
        if not times:
            return
        changed = min(times) // STEP
        # A card is chosen some steps before it moves, and the choice must change with it.
        while 0 < changed < len(positions) and positions[changed].chosen:
            changed -= 1
        del positions[max(changed, self._floor) + 1 :]
        if changed < (step := len(positions) - 1):
            positions[step] = self._laid_out(step)

    def _laid_out(self, step: int) -> Position:
        position, tracker = self._positions[step], self._tracker
        state = tracker.laid_out(position.state, step, tracker.paths.cards)
        return position if state == [*position.state] else Position(state, position.chosen)

    def _raise_floor(self, highest: int) -> None:
        """Moves the floor up to a step before which all that is hidden is in the zones."""
        seats = len(self._observer.setup.program.seats)
        for step in () if self._hidden_variables else range(highest, self._floor, -1):
            asked = self._positions[step].state[ASKED : ASKED + seats]
            if self._secret_decisions.isdisjoint([decision - 1 for decision in asked]):
                self._floor = step
                return

    def _release_states(self) -> None:
        """Frees the states below the floor, which are most of the memory of a long game."""
        positions = self._positions
        for step in reversed(range(min(self._floor, len(positions) - 1))):
            if not positions[step].state:
                break
            positions[step] = positions[step]._replace(state=())

    def _snapshot(self) -> _Snapshot:
        return _Snapshot(len(self._tracker.paths.swaps), [*self._positions], [*self._guesses])

    def _restore(self, snapshot: _Snapshot) -> None:
        self._tracker.paths.undo(snapshot.swaps)
        self._heeded = snapshot.swaps
        self._positions, self._guesses = [*snapshot.positions], [*snapshot.guesses]


def _substituted(guess: Guess, old: int, new: int) -> Sequence[tuple[int, ...]]:
    """The alternatives to a guess that have one value in place of another."""
    choice = guess.choice
    changed = [(*choice[:n], new, *choice[n + 1 :]) for n, each in enumerate(choice) if each == old]
    return [each for each in changed if each in guess.alternatives]

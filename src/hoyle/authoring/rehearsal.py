"""Plays the lines of one example."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache

from hoyle.authoring.stage import Stage
from hoyle.core.expressions import Expression
from hoyle.core.generator import Generator
from hoyle.core.program import Program
from hoyle.core.scripts import Arrange, Claim, Holds, Line, Outcome, Script
from hoyle.core.visibility import Sort
from hoyle.errors import IllegalMove, PlayFault, Problem
from hoyle.game import Move, Setup
from hoyle.game.names import listed, written
from hoyle.source import Span

_LONGEST_SET_UP = 10_000
_MOST_MOVES = 20
_MOST_EVENTS = 10


class Mismatch(Exception):
    """A line of the example is not borne out."""

    def __init__(self, message: str, *causes: Problem) -> None:
        self.message = message
        self.causes = causes


@lru_cache(maxsize=2)
def _setup(program: Program) -> Setup:
    """Examples that share a program share its closures too."""
    return Setup(program)


class Rehearsal:
    """One run of a script."""

    def __init__(self, script: Script) -> None:
        self.stage = Stage(_setup(script.program))
        self._script = script
        self._generator = Generator.for_game(0, 0)
        self._outcomes: deque[Outcome] = deque()
        self._blamed: Span = script.span
        self._latest = 0

    def run(self) -> Problem | None:
        """Plays the lines, and gives the first that fails."""
        lines = self._script.lines
        try:
            self._open()
            for line in lines:
                self._take(line)
            self._reach_decision()
            if self._outcomes:
                self._blamed = self._outcomes[0].span
                raise Mismatch("nothing was dealt or rolled for this")
            if not lines or _changes_the_game(lines[-1]):
                for seat in self.stage.asked:
                    self.stage.legal(seat)
        except Mismatch as mismatch:
            return Problem(self._blamed, mismatch.message, related=mismatch.causes)
        except PlayFault as fault:
            return Problem(self._blamed, "a rule goes wrong here", related=fault.problems)
        return None

    def circumstances(self) -> tuple[str, ...]:
        """What happened last and what could be played, to go with a failure."""
        story, game = self.stage.story(self._latest), self.stage.game()
        if len(story) > _MOST_EVENTS:
            story = ["...", *story[-_MOST_EVENTS:]]
        notes = ["What happened last:", *(f"    {line}" for line in story)] if story else []
        if game.over:
            notes.append(f"The game is over, and {listed(game.winners or ['nobody'])} won.")
        for seat in game.to_move:
            try:
                notes.append(f"{seat} can: {_shown(game.legal_moves(seat))}")
            except PlayFault:
                notes.append(f"{seat} is to move.")
        return tuple(notes)

    def _open(self) -> None:
        stage, script = self.stage, self._script
        arranged = bool(script.lines) and isinstance(script.lines[0], Arrange)
        if not arranged or script.pause is None:
            stage.run()
            return
        stage.memory[script.pause] = 1
        stage.run()
        for _ in range(_LONGEST_SET_UP):
            stage.settle(self._generator)
            if stage.over:
                break
            if not (asked := stage.asked):
                return
            legal = stage.legal(asked[0])
            stage.make(asked[0], legal[self._generator.below(len(legal))])
        raise Mismatch("random play does not reach the first turn, where `given` would begin")

    def _told(self, sort: Sort, value: Expression) -> str:
        stage = self.stage
        found = stage.setup.names.value(sort, stage.machine.evaluate(stage.memory, value))
        return f", since the left side is `{written(found)}`"

    def _take(self, line: Line) -> None:
        stage = self.stage
        if isinstance(line, Outcome):
            self._outcomes.append(line)
            return
        self._reach_decision()
        self._blamed = line.span
        match line:
            case Arrange(block):
                self._latest = len(stage.log)
                stage.run(block)
            case Holds(test, _, found):
                if not stage.machine.evaluate(stage.memory, test):
                    raise Mismatch(f"this does not hold{self._told(*found) if found else ''}")
            case Claim(verb="plays"):
                move = self._allowed(line.seat, line.moves[0])
                self._latest = len(stage.log)
                stage.play(move)
            case Claim(verb="cannot"):
                for text in line.moves:
                    self._forbidden(line, text)
            case Claim():
                self._can(line)

    def _reach_decision(self) -> None:
        stage = self.stage
        while stage.chance_is_due and self._outcomes:
            outcome = self._outcomes.popleft()
            self._blamed = outcome.span
            try:
                stage.play(stage.game().parse_move(outcome.text))
            except IllegalMove:
                raise Mismatch(f"chance cannot give {outcome.text} now") from None
        stage.settle(self._generator)
        if stage.asked or stage.over:
            stage.check_invariants()

    def _can(self, claim: Claim) -> None:
        named = {self._allowed(claim.seat, text) for text in claim.moves}
        others = [move for move in self.stage.game().legal_moves(claim.seat) if move not in named]
        if claim.verb == "can only" and others:
            raise Mismatch(f"{claim.seat} can also play {_shown(others)}")

    def _allowed(self, seat: str, text: str) -> Move:
        try:
            return self.stage.game().parse_move(text, seat)
        except IllegalMove as refusal:
            raise Mismatch(f"{seat} cannot play `{text}`: {refusal}") from None

    def _forbidden(self, claim: Claim, text: str) -> None:
        refusal = self.stage.game().why_not(text, claim.seat)
        # A move with arguments left out is refused when several legal moves fit it.
        if refusal is None or refusal.rule == "ambiguous_move":
            raise Mismatch(f"{claim.seat} can play `{text}`")
        if claim.because not in (None, refusal.rule):
            raise Mismatch(f"`{text}` is refused, but not because of `{claim.because}`: {refusal}")


def _changes_the_game(line: Line) -> bool:
    return line.verb == "plays" if isinstance(line, Claim) else not isinstance(line, Holds)


def _shown(moves: Sequence[Move]) -> str:
    return listed([f"`{move}`" for move in moves], "or", _MOST_MOVES)

"""A table's `Game`, rebuilt from its record and cached in each process that needs it."""

import random
import threading
from collections import OrderedDict

import hoyle
from hoyle import bots
from hoyle.table.records import Record, Turn

_RECENT = 12
"""A viewer who is more turns behind is told all again."""
_MOST_OUTCOMES = 5_000
_MOST_SESSIONS = 400


class Session:
    """The table plays chance itself, so there is no seed for a player to work out from a deal."""

    def __init__(self, record: Record, limits: hoyle.Limits) -> None:
        # Compiling in the background would go on between jobs, where no limit on time can end it.
        engine = "interpreter" if record.pasted else None
        self.game = hoyle.restore(record.opening, limits, engine=engine)
        self.dealer = bots.Dealer()
        self.bots: dict[tuple[str, str], bots.Bot] = {}
        self._turns: list[Turn] = []

    def catch_up(self, turns: tuple[Turn, ...]) -> None:
        """Undoes what the record does not have, and plays what it has gained."""
        mine = self._turns
        while mine and (len(mine) > len(turns) or mine[-1] != turns[len(mine) - 1]):
            for _ in range(_moves_in(mine.pop())):
                self.game.undo()
        for turn in turns[len(mine) :]:
            game = self.game.copy()
            if turn.move is not None:
                game.play(turn.move, turn.seat)
            for outcome in turn.outcomes:
                game.play(outcome)
            self._keep(game, turn)

    def play(self, version: int, move: hoyle.Move | None, rng: random.Random) -> Turn:
        """Plays a move, or else the set-up, and the chance after it. A fault changes nothing."""
        game = self.game.copy()
        if move is not None:
            game.play(move)
        outcomes: list[str] = []
        while game.to_move == ("chance",):
            if len(outcomes) == _MOST_OUTCOMES:
                raise hoyle.UsageError(f"Chance fell {_MOST_OUTCOMES:,} times with no decision.")
            possible = game.legal_moves()
            (outcome,) = rng.choices(possible, [float(m.probability or 0) for m in possible])
            game.play(outcome)
            outcomes.append(str(outcome))
        seat, text = (move.seat, str(move)) if move else (None, None)
        self._keep(game, turn := Turn(version, seat, text, tuple(outcomes)))
        return turn

    def moves_since(self, version: int) -> int | None:
        """The game's moves after a version, or `None` if not just some recent turns lie between."""
        later = [turn for turn in self._turns[-_RECENT:] if turn.version > version]
        unbroken = list(range(version + 1, self._turns[-1].version + 1))
        return sum(map(_moves_in, later)) if [t.version for t in later] == unbroken else None

    def _keep(self, game: hoyle.Game, turn: Turn) -> None:
        self.game = game
        self._turns.append(turn)


def _moves_in(turn: Turn) -> int:
    return len(turn.outcomes) + (turn.move is not None)


_sessions: OrderedDict[str, Session] = OrderedDict()
_sessions_lock = threading.Lock()


def session_for(record: Record, limits: hoyle.Limits) -> Session:
    """The game as the record has it. Only one thread at a time may ask about one table."""
    with _sessions_lock:
        session = _sessions.pop(record.id, None)
    session = session or Session(record, limits)
    session.catch_up(record.turns)
    with _sessions_lock:
        _sessions[record.id] = session
        if len(_sessions) > _MOST_SESSIONS:
            _sessions.popitem(last=False)
    return session

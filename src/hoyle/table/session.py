"""A table's `Game`, rebuilt from its record and cached in each process that needs it."""

import random
import threading
from collections import OrderedDict, deque
from typing import Any

import hoyle
from hoyle import bots
from hoyle.table.records import Record, Turn
from hoyle.wording.loader import Given

_RECENT = 12
"""Turns whose events are kept for each viewer. One who is further behind is told all again."""
_MOST_OUTCOMES = 5_000
_MOST_SESSIONS = 400

EventsByViewer = dict[str | None, list[hoyle.Event]]


class Session:
    """The table plays chance itself, so there is no seed for a player to work out from a deal."""

    def __init__(self, record: Record, limits: hoyle.Limits, language: Given | None = None) -> None:
        # Compiling in the background would go on between jobs, where no limit on time can end it.
        engine = "interpreter" if record.pasted else None
        self.game = hoyle.restore(record.opening, limits, engine=engine, language=language)
        self.dealer = bots.Dealer()
        self.bots: dict[tuple[str, str], bots.Bot] = {}
        self._turns: list[Turn] = []
        self._recent: deque[tuple[int, EventsByViewer]] = deque(maxlen=_RECENT)

    def catch_up(self, turns: tuple[Turn, ...]) -> None:
        """Undoes what the record does not have, and plays what it has gained."""
        mine = self._turns
        while mine and (len(mine) > len(turns) or mine[-1] != turns[len(mine) - 1]):
            undone = mine.pop()
            self._recent.clear()
            for _ in range(len(undone.outcomes) + (undone.move is not None)):
                self.game.undo()
        for turn in turns[len(mine) :]:
            game, told = self.game.copy(), self._no_events(len(turns) - len(mine) <= _RECENT)
            if turn.move is not None:
                _play(game, turn.move, turn.seat, told)
            for outcome in turn.outcomes:
                _play(game, outcome, None, told)
            self._keep(game, turn, told)

    def play(self, version: int, seat: str | None, text: str | None, rng: random.Random) -> Turn:
        """Plays a move, or else the set-up, and the chance after it. A fault changes nothing."""
        game, told = self.game.copy(), self._no_events(True)
        move = None if text is None else game.parse_move(text, seat)
        if move is not None:
            _play(game, move, seat, told)
        outcomes: list[str] = []
        while game.to_move == ("chance",):
            if len(outcomes) == _MOST_OUTCOMES:
                raise hoyle.UsageError(f"Chance fell {_MOST_OUTCOMES:,} times with no decision.")
            possible = game.legal_moves()
            (outcome,) = rng.choices(possible, [float(m.probability or 0) for m in possible])
            _play(game, outcome, None, told)
            outcomes.append(str(outcome))
        turn = Turn(version, seat, None if move is None else str(move), tuple(outcomes))
        self._keep(game, turn, told)
        return turn

    def events_since(self, version: int, viewer: str | None) -> list[dict[str, Any]] | None:
        """What a viewer saw after a version, or `None` if not just these turns lie between."""
        later = [(number, told) for number, told in self._recent if number > version]
        unbroken = list(range(version + 1, self._turns[-1].version + 1))
        if [number for number, _ in later] != unbroken:
            return None
        return [event.to_json() for _, told in later for event in told[viewer]]

    def _no_events(self, wanted: bool) -> EventsByViewer:
        return {viewer: [] for viewer in (*self.game.seats, None) if wanted}

    def _keep(self, game: hoyle.Game, turn: Turn, told: EventsByViewer) -> None:
        self.game = game
        self._turns.append(turn)
        if told:
            self._recent.append((turn.version, told))


def _play(game: hoyle.Game, move: hoyle.Move | str, seat: str | None, told: EventsByViewer) -> None:
    game.play(move, seat)
    for viewer, events in told.items():
        events += game.last_events(viewer)


_sessions: OrderedDict[str, Session] = OrderedDict()
_sessions_lock = threading.Lock()


def session_for(record: Record, limits: hoyle.Limits, language: Given | None = None) -> Session:
    """The game as the record has it. Only one thread at a time may ask about one table."""
    with _sessions_lock:
        session = _sessions.pop(record.id, None)
    session = session or Session(record, limits, language)
    session.catch_up(record.turns)
    with _sessions_lock:
        _sessions[record.id] = session
        if len(_sessions) > _MOST_SESSIONS:
            _sessions.popitem(last=False)
    return session

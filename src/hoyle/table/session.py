"""A table's `Game`, rebuilt from its record and cached in each process that needs it."""

import json
import random
import re
import threading
from bisect import bisect_left
from collections import OrderedDict
from collections.abc import Callable

from attrs import evolve

import hoyle
from hoyle import bots
from hoyle.table.records import RECENT, Record, Turn
from hoyle.table.refusal import Refusal
from hoyle.types import EngineName
from hoyle.wording.loader import Given

_MOST_OUTCOMES = 5_000
_MOST_SESSIONS = 400
_FIRST_PLACEHOLDER = 0xFDD0
"""Unicode keeps 32 characters from here for a program's own use."""
_ESCAPE = re.compile(r"\\(?:\\|ufd..)")


class StaleSnapshot(Refusal):
    """A snapshot that this Hoyle cannot resume. The moves are still good."""


class Session:
    """The table plays chance itself, so there is no seed for a player to work out from a deal."""

    def __init__(self, record: Record, limits: hoyle.Limits) -> None:
        # Compiling in the background would go on between jobs, where no limit on time can end it.
        engine: EngineName | None = "interpreter" if record.pasted else None
        self.game = hoyle.restore(record.opening, limits, engine=engine)
        self.dealer = bots.Dealer()
        self.bots: dict[tuple[str, str], bots.Bot] = {}
        self.turns: list[Turn] = []
        """Those of the record, after any earlier ones that it has since let go."""
        self.snapshots: dict[int, str] = {}
        """By version, for every `RECENT`th turn that the session has played."""
        if not record.whole:
            try:
                self.game = self.game.rules.resume(record.turns[0].snapshot or "", engine)
            except hoyle.SaveError as error:
                raise StaleSnapshot(503, "unavailable", str(error)) from None
            self.turns.append(record.turns[0])
        self.catch_up(record)

    def worded(self, language: Given) -> hoyle.Game:
        """A copy of the game in a language, with people's names in place of seats."""
        return self.game.worded(language, {p.seat: p.name for p in self.record.players if p.name})

    def as_json(self, language: Given, tell: Callable[[hoyle.Game], object]) -> str:
        """What `tell` makes of the `worded` game, at a fraction of the cost.

        The library caches its sentences for each set of names, and no two tables have the same. So
        it words each person as a placeholder, which all tables share, and the names go in last.
        """
        people = {_FIRST_PLACEHOLDER + n: p for n, p in enumerate(self.record.players) if p.name}
        game = self.game.worded(language, {p.seat: chr(code) for code, p in people.items()})
        names = {f"\\u{code:x}": json.dumps(p.name)[1:-1] for code, p in people.items()}
        return _ESCAPE.sub(lambda found: names.get(found[0], found[0]), json.dumps(tell(game)))

    def catch_up(self, record: Record) -> bool:
        """Undoes what the record does not have, and plays what it has gained.

        Gives false if the record begins with a turn that the session has not played.
        """
        mine, turns, skipped = self.turns, record.turns, 0
        if mine and turns:
            skipped = bisect_left(mine, turns[0].version, key=lambda turn: turn.version)
            if mine[skipped : skipped + 1] != [turns[0]]:
                return False
        self.record = record
        while (n := len(mine) - skipped) and (n > len(turns) or mine[-1] != turns[n - 1]):
            for _ in range(moves_in(mine.pop())):
                self.game.undo()
        for turn in turns[n:]:
            game = _begun(self.game, turn.seat, turn.move)
            for outcome in turn.outcomes:
                game.play(outcome)
            self._keep(game, turn)
        return True

    def play(self, version: int, seat: str | None, move: str | None, rng: random.Random) -> Turn:
        """Plays a turn, with the chance after it. A fault changes nothing."""
        game = _begun(self.game, seat, move)
        outcomes: list[str] = []
        while game.to_move == ("chance",):
            if len(outcomes) == _MOST_OUTCOMES:
                raise hoyle.UsageError(f"Chance fell {_MOST_OUTCOMES:,} times with no decision.")
            possible = game.legal_moves()
            (outcome,) = rng.choices(possible, [float(m.probability or 0) for m in possible])
            game.play(outcome)
            outcomes.append(str(outcome))
        self._keep(game, turn := Turn(version, seat, move, tuple(outcomes)))
        return evolve(turn, snapshot=self.snapshots.get(version))

    def _keep(self, game: hoyle.Game, turn: Turn) -> None:
        if self.turns and len(self.turns) % RECENT == 0:
            self.snapshots[turn.version] = game.snapshot()
        self.game = game
        self.turns.append(turn)


def moves_in(turn: Turn) -> int:
    return len(turn.outcomes) + (turn.seat is not None)


def _begun(game: hoyle.Game, seat: str | None, move: str | None) -> hoyle.Game:
    """A copy of a game after a turn's move, and before its chance."""
    game = game.copy()
    if move is not None:
        game.play(move, seat)
    elif seat is not None:
        game.resign(seat)
    return game


_sessions: OrderedDict[str, Session] = OrderedDict()
_sessions_lock = threading.Lock()


def session_for(record: Record, limits: hoyle.Limits) -> Session:
    """The game as the record has it. Only one thread at a time may ask about one table."""
    with _sessions_lock:
        session = _sessions.pop(record.id, None)
    if session is None or not session.catch_up(record):
        session = Session(record, limits)
    with _sessions_lock:
        _sessions[record.id] = session
        if len(_sessions) > _MOST_SESSIONS:
            _sessions.popitem(last=False)
    return session

"""The work that the dispatcher hands to a thread or a worker process.

A job takes a table's `Session`. Whatever is meant for a client comes from that seat's own view of
the game, so a job cannot leak a secret.
"""

import random
from collections.abc import Callable, Mapping, Sequence
from itertools import accumulate
from typing import Any, TypeVar

import hoyle
from hoyle import bots
from hoyle.bots.search import Search
from hoyle.table.records import RECENT, Reader, Record, Turn
from hoyle.table.session import Session, moves_in, session_for
from hoyle.wording import noun, texts
from hoyle.wording.loader import Given

Result = TypeVar("Result")
Questions = dict[str, tuple[str, ...]]
"""The moves of each seat that is to move."""
News = dict[Reader, str]
"""Each watcher's state as JSON, with the events of the latest turn."""
Stamp = Mapping[str, Any]
"""The keys of a state that the table gives, and not its game."""


def in_session(
    record: Record, limits: hoyle.Limits, job: Callable[..., Result], *arguments: object
) -> Result:
    """Runs a job on the session of the table that a record describes."""
    return job(session_for(record, limits), *arguments)


def describe(session: Session, language: Given) -> dict[str, Any]:
    rules = session.game.rules.worded(language)
    return {"variants": _variants(rules), "components": rules.components(session.game.seats)}


def summary(session: Session, language: Given) -> dict[str, Any]:
    game = session.game
    rules = game.rules.worded(language)
    return {
        "title": rules.title,
        "variants": _variants(rules),
        "words": {"names": {seat: rules.language(noun(seat).text) for seat in game.seats}},
        **{key: getattr(game, key) for key in ("to_move", "result", "winners")},
    }


def _variants(rules: hoyle.Rules) -> list[str]:
    return [variant["title"] for variant in rules.about()["variants"]]


def questions(session: Session) -> Questions:
    return _questions(session.game)


def snapshots(session: Session) -> dict[int, str]:
    return session.snapshots


def set_up(session: Session, seed: str | None) -> Turn:
    return session.play(0, None, None, rng(seed, 0))


def play(
    session: Session,
    stamp: Stamp,
    mover: Reader,
    text: str | None,
    seed: str | None,
    watchers: Sequence[Reader],
) -> tuple[Turn, Questions, News]:
    """Plays a move, or without one resigns.

    Also makes each watcher's update, since a job for each would cost more than the move.
    """
    if text is not None:
        try:
            text = str(session.game.parse_move(text, mover.seat))
        except hoyle.IllegalMove:  # The mover's own words cost more, so they are tried second.
            text = str(_parsed(session, mover, text))
    elif mover.seat:
        session.worded(mover.language).resign(mover.seat)  # For a refusal in the mover's words
    turn = session.play(stamp["version"], mover.seat, text, rng(seed, stamp["version"]))
    news = {watcher: _state(session, stamp, watcher, [turn]) for watcher in watchers}
    return turn, questions(session), news


def try_take_back(session: Session, seat: str, language: Given) -> tuple[int, Questions]:
    """The turns that a take-back undoes, and the legal moves after it. The session stays."""
    game = session.worded(language)
    if game.over:
        raise game.rules.language.say(texts.GAME_OVER).refusing("take_back")
    game.take_back(seat, session.record.free_take_back)
    undone = session.game.moves_made - game.moves_made
    moves = accumulate(map(moves_in, reversed(session.turns)))
    return next(n for n, sum_ in enumerate(moves, 1) if sum_ == undone), _questions(game)


def try_move(session: Session, mover: Reader, text: str) -> Mapping[str, Any]:
    return _parsed(session, mover, text).to_json()


def _parsed(session: Session, mover: Reader, text: str) -> hoyle.Move:
    return session.worded(mover.language).parse_move(text, mover.seat)


def state(session: Session, stamp: Stamp, reader: Reader, since: int | None) -> str:
    """A state as JSON, which for a long history is a fraction of the size of its objects."""
    return _state(session, stamp, reader, None if since is None else session.record.since(since))


def _state(session: Session, stamp: Stamp, reader: Reader, news: Sequence[Turn] | None) -> str:
    seat, record = reader.seat, session.record
    turns, free = record.latest(reader.recent) if news is None else news, record.free_take_back

    def told(game: hoyle.Game) -> dict[str, Any]:
        return {
            **stamp,
            "view": game.view(seat),
            "moves": [move.to_json() for move in game.legal_moves(seat)] if seat else [],
            "can_take_back": seat is not None and not game.over and game.can_take_back(seat, free),
            "whole": news is None,
            **_told(game, seat, turns),
            "earlier": _earlier(turns) if news is None else None,
        }

    return session.as_json(reader.language, told)


def history(record: Record, limits: hoyle.Limits, reader: Reader) -> dict[str, Any]:
    """The last turns of a record from the table's past, whose session is not worth keeping."""
    game, turns = Session(record, limits).worded(reader.language), record.latest(RECENT)
    return {**_told(game, reader.seat, turns), "earlier": _earlier(turns)}


def _told(game: hoyle.Game, seat: str | None, turns: Sequence[Turn]) -> dict[str, Any]:
    """What a seat saw of a game's latest turns."""
    moves = sum(moves_in(turn) + (turn.seat is None) for turn in turns)
    events = [event.to_json() for event in game.last_events(seat, moves)]
    return {"events": events, "story": game.narrate(events)}


def _earlier(turns: Sequence[Turn]) -> int | None:
    return turns[0].version or None


def think(session: Session, seat: str, name: str, seed: str | None, effort: float) -> str:
    """A bot is kept, to read each event only once, unless a seed must decide its every move."""
    if seed is not None or (seat, name) not in session.bots:
        number = None if seed is None else random.Random(seed).getrandbits(32)
        session.bots[seat, name] = bots.make(name, seed=number, trusted=False)
    bot = session.bots[seat, name]
    if seed is None and isinstance(bot, Search):
        bot = bot.hurried(effort)
    return str(bots.ask(bot, session.game, seat))


def hint(session: Session, reader: Reader, seed: str | None, effort: float) -> Mapping[str, Any]:
    assert reader.seat
    return try_move(session, reader, think(session, reader.seat, bots.DEFAULT, seed, effort))


def rng(seed: str | None, version: int) -> random.Random:
    return random.SystemRandom() if seed is None else random.Random(f"{seed}/{version}")


def _questions(game: hoyle.Game) -> Questions:
    return {seat: tuple(map(str, game.legal_moves(seat))) for seat in game.to_move}

"""The work that the dispatcher hands to a thread or a worker process.

Most jobs take a table's `Session`, and the last few need only rules. Whatever is meant for a client
comes from that seat's own view of the game, so a job cannot leak a secret.
"""

import random
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from typing import Any, TypeVar

import hoyle
from hoyle import EventKind, bots
from hoyle.errors import printable
from hoyle.table.records import Reader, Record, RulesRequest, Turn
from hoyle.table.session import Session, session_for
from hoyle.wording import noun
from hoyle.wording.loader import Given

Result = TypeVar("Result")
Questions = dict[str, tuple[str, ...]]
"""The moves of each seat that is to move."""
News = dict[Reader, dict[str, Any]]
"""Each watcher's state, with the events of the latest turn."""


def in_session(
    record: Record, limits: hoyle.Limits, job: Callable[..., Result], *arguments: object
) -> Result:
    """Runs a job on the session of the table that a record describes."""
    return job(session_for(record, limits), *arguments)


def describe(session: Session, language: Given) -> dict[str, Any]:
    rules = session.game.rules.worded(language)
    return {
        "variants": [variant["title"] for variant in rules.about()["variants"]],
        "components": rules.components(session.game.seats),
    }


def questions(session: Session) -> Questions:
    return _questions(session.game)


def set_up(session: Session, seed: str | None) -> Turn:
    return session.play(0, None, _rng(seed, 0))


def play(
    session: Session,
    version: int,
    mover: Reader,
    text: str,
    seed: str | None,
    watchers: Sequence[Reader],
) -> tuple[Turn, Questions, News]:
    """Also makes each watcher's update, since a job for each would cost more than the move."""
    turn = session.play(version, _parsed(session, mover, text), _rng(seed, version))
    news = {watcher: state(session, watcher, version - 1) for watcher in watchers}
    return turn, questions(session), news


def try_take_back(session: Session, seat: str, language: Given) -> Questions:
    """The legal moves after a take-back. The session changes only once the record has."""
    game = session.game.worded(language)
    game.take_back(seat)
    return _questions(game)


def try_move(session: Session, mover: Reader, text: str) -> dict[str, Any]:
    return _parsed(session, mover, text).to_json()


def _parsed(session: Session, mover: Reader, text: str) -> hoyle.Move:
    return session.game.worded(mover.language).parse_move(text, mover.seat)


def state(session: Session, reader: Reader, since: int | None) -> dict[str, Any]:
    game, seat = session.game.worded(reader.language), reader.seat
    moves = None if since is None else session.moves_since(since)
    seen = game.last_events(seat, game.moves_made + 1 if moves is None else moves)
    events = [event.to_json() for event in seen]
    return {
        "view": game.view(seat),
        "moves": [move.to_json() for move in game.legal_moves(seat)] if seat else [],
        "can_take_back": seat is not None and game.can_take_back(seat),
        "whole": moves is None,
        "events": events,
        "story": game.narrate(events),
    }


def think(session: Session, seat: str, bot: str, seed: str | None, words: Given) -> dict[str, Any]:
    """A bot is kept, to read each event only once, unless a seed must decide its every move."""
    if seed is not None or (seat, bot) not in session.bots:
        number = None if seed is None else random.Random(seed).getrandbits(32)
        session.bots[seat, bot] = bots.make(bot, seed=number, trusted=False)
    move = bots.ask(session.bots[seat, bot], session.game, seat)
    return try_move(session, Reader(seat, words), str(move))


def _rng(seed: str | None, version: int) -> random.Random:
    return random.SystemRandom() if seed is None else random.Random(f"{seed}/{version}")


def _questions(game: hoyle.Game) -> Questions:
    return {seat: tuple(map(str, game.legal_moves(seat))) for seat in game.to_move}


_MOST_MOVES = 400


def previews(session: Session, seat: str) -> dict[str, dict[str, Any]]:
    """Where each of a seat's moves would take pieces and cards, so that a page can light them.

    The moves are tried in a determinization that shows the seat the same events. Trying them in the
    real game could show what a hidden card would do.
    """
    moves = session.game.legal_moves(seat)
    steps: dict[str, Any] = {}
    transfers: dict[str, Any] = {}
    few = 0 < len(moves) <= _MOST_MOVES
    if world := few and session.dealer.deal(bots.Situation(session.game, seat)):
        zones = world.view(seat)["zones"].items()
        seen = {name for name, zone in zones if 0 < len(zone["cards"]) == zone["count"]}
        for move in moves:
            with suppress(hoyle.PlayFault):
                events = world.copy().play(str(move), seat)
                if pieces := list(_foreseen(events, seen)):
                    steps[str(move)] = pieces
                if transfer := _first_transfer(events, move):
                    transfers[str(move)] = transfer
    return {"previews": steps, "transfers": transfers}


def _first_transfer(events: tuple[hoyle.Event, ...], move: hoyle.Move) -> dict[str, str] | None:
    """The zones between which a move first takes a card, if it names that card or has no choice."""
    for event in events:
        if event.kind in (EventKind.TURN, EventKind.ROLL):
            break
        if event.kind in (EventKind.CARD, EventKind.CARDS):
            data = event.data
            cards = data.get("cards", [data.get("card")])
            if not move.args or any(card in move.args for card in cards if card):
                return {"from": data["from"], "to": data["to"]}
            break
    return None


def _foreseen(events: tuple[hoyle.Event, ...], seen: set[str]) -> Iterator[dict[str, Any]]:
    """The pieces that move before the turn ends, a die is rolled or an unseen card is turned."""
    for event in events:
        if event.kind in (EventKind.TURN, EventKind.ROLL, EventKind.SHOW, EventKind.FLIP):
            return
        if event.kind in (EventKind.CARD, EventKind.CARDS) and event.data["from"] not in seen:
            return
        if event.kind == EventKind.PIECE:
            yield event.data


PASTED = "pasted.rules"


def outline(order: RulesRequest, limits: hoyle.Limits, language: Given) -> dict[str, Any]:
    """What is left to choose before a game of these rules can start."""
    rules = _load(order, limits).worded(language)
    about = rules.about()
    choices = {key: about[key] for key in ("title", "seats", "players", "settings")}
    names = {name: rules.language(noun(name).text) for name in (*rules.seats, *rules.settings)}
    return {**choices, "variants": rules.variants, "words": {"names": names}}


def opening(order: RulesRequest, seats: tuple[str, ...], limits: hoyle.Limits) -> str:
    return _load(order, limits).new_game(seats, seed=0, chance="manual").dumps()


def rulebook(opening: str, limits: hoyle.Limits, language: Given) -> str:
    from hoyle import authoring

    game = hoyle.restore(opening, limits, language=language)
    return authoring.rulebook(game.rules, "html", game.seats)


@lru_cache(maxsize=4)
def _load(order: RulesRequest, limits: hoyle.Limits) -> hoyle.Rules:
    """Names are matched against the bundled ones first, since `load` would also take a path."""
    pasted = [hoyle.Source(PASTED, order.text)] if order.text else []
    if order.game is None and pasted and not order.variants:
        return hoyle.load(pasted[0], (), dict(order.settings), limits)
    game = _one_of(order.game or "", hoyle.bundled(), "game")
    variants = [_one_of(name, hoyle.bundled_variants(game), "variant") for name in order.variants]
    return hoyle.load(game, [*variants, *pasted], dict(order.settings), limits)


def _one_of(name: str, known: tuple[str, ...], noun: str) -> str:
    if name not in known:
        choices = f"Choose from {', '.join(known)}." if known else "This game has none."
        raise hoyle.UsageError(f"There is no bundled {noun} `{printable(name[:60])}`. {choices}")
    return name

"""What each of a seat's moves would do, so that a page can light it before it is played."""

from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import hoyle
from hoyle import Event, EventKind, bots
from hoyle.table.session import Session
from hoyle.wording.loader import Given

_MOST_MOVES = 1_000


def previews(session: Session, seat: str, language: Given) -> dict[str, dict[str, Any]]:
    """The reply of the route: four mappings, each from the text of a move."""
    game = session.worded(language)
    moves = game.legal_moves(seat)
    found: dict[str, dict[str, Any]] = defaultdict(dict)
    world = cache(lambda: session.dealer.deal(bots.Situation(session.game, seat)))
    for move in moves if len(moves) <= _MOST_MOVES else ():
        text, sure = str(move), game.preview(move)
        found["events"][text] = [event.to_json() for event in sure]
        found["previews"][text] = [event.data for event in sure if event.kind == EventKind.PIECE]
        found["transfers"][text] = _first_transfer(sure, move)
        # Beyond what is sure, the real game could show a hidden card, so a guessed one is played.
        if not _ends_turn(sure) and (guess := world()):
            with suppress(hoyle.PlayFault):
                likely = (guess := guess.copy()).play(text, seat)
                found["transfers"][text] = _first_transfer(likely, move)
                if move.args and len(likely) == len(sure):
                    found["follows"][text] = [each.to_json() for each in guess.legal_moves(seat)]
    keys = ("events", "previews", "transfers", "follows")
    return {key: {text: each for text, each in found[key].items() if each} for key in keys}


def _ends_turn(events: Sequence[Event]) -> bool:
    return any(event.kind in (EventKind.TURN, EventKind.END) for event in events)


def _first_transfer(events: Sequence[Event], move: hoyle.Move) -> dict[str, str] | None:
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

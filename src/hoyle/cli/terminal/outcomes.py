"""Says where each move on offer ends and what it captures, from its preview."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import takewhile
from typing import Any

from hoyle import EventKind, Game, Move
from hoyle.cli.terminal import texts
from hoyle.drawing import Legend, captures
from hoyle.wording import Phrase

_MOST_MOVES = 1000
_MOST_NAMED = 3


class Outcomes:
    """What a seat's legal moves would do on the board."""

    def __init__(self, game: Game, view: Mapping[str, Any], legend: Legend) -> None:
        self._legend, self._view = legend, view
        moves = game.legal_moves(view["seat"])
        self._events: dict[Move, Sequence[Mapping[str, Any]]] = {
            move: [event.to_json() for event in game.preview(move)]
            for move in (moves if legend.places and len(moves) <= _MOST_MOVES else ())
        }

    def captures(self, moves: Sequence[Move]) -> list[str]:
        """The places where any of some moves captures."""
        previews = (self._events.get(move, ()) for move in moves)
        return [at for each in previews for at in captures(self._legend.picture, self._view, each)]

    def note(self, move: Move) -> str:
        say, taken = self._legend.language, self.captures([move])
        notes = [say(texts.ENDS_ON, place=self._named(end)) for end in self._ends(move, taken)]
        if taken:
            places = say.listed([self._named(at) for at in taken], most=_MOST_NAMED)
            notes.append(say(texts.CAPTURES, places=places))
        return ", ".join(notes)

    def _ends(self, move: Move, taken: Sequence[str]) -> Iterator[str]:
        """Where the piece that it names stops, or else the last to move, unless it says so."""
        events = takewhile(lambda e: e["kind"] != EventKind.TURN, self._events.get(move, ()))
        steps = [e for e in events if e["kind"] == EventKind.PIECE and e["from"] not in taken]
        named = [step for step in steps if step["piece"] in move.args]
        routes = self._legend.routes
        said = [routes[value]["end"] if value in routes else value for value in move.args]
        for step in (named or steps)[-1:]:
            if step["to"] and step["to"] not in said and len({s["piece"] for s in named}) < 2:
                yield step["to"]

    def _named(self, place: str) -> Phrase:
        return Phrase(place, lambda _: self._legend.words(place))

"""The colour of each seat, and the short token of each piece."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from hoyle.core.things import Cell
from hoyle.drawing.lines import Line
from hoyle.game.names import written
from hoyle.layout import abbreviated
from hoyle.types import Picture
from hoyle.wording import ENGLISH, Language, Phrase, noun

COLOURS = {
    "red": "red",
    "blue": "bright_blue",
    "green": "green",
    "yellow": "yellow",
    "violet": "magenta",
    "cyan": "cyan",
    "teal": "dark_cyan",
    "orange": "dark_orange",
    "purple": "medium_purple",
    "pink": "hot_pink",
    "brown": "orange4",
    "grey": "grey62",
    "gray": "grey62",
    "white": "grey78",
    "black": "grey42",
}
"""The colours that a seat may name or be named for, and a terminal's word for each."""


class Legend:
    """Short, distinct names for what stands on a board."""

    def __init__(self, components: Mapping[str, Any], language: Language = ENGLISH) -> None:
        self.components, self.language = components, language
        self.names = components["names"]
        self.board = components["board"]
        self.picture: Picture = self.board["picture"]
        self.places = {place["name"]: place for place in self.board["places"]}
        self.routes = {route["name"]: route for route in self.board["routes"]}
        self.seats = [seat["name"] for seat in components["seats"]]
        wishes = [str(seat.get("colour") or seat["name"]).lower() for seat in components["seats"]]
        spare = cycle([colour for colour in COLOURS if colour not in wishes] or COLOURS)
        self.colours = {
            seat: wish if wish in COLOURS else next(spare)
            for seat, wish in zip(self.seats, wishes, strict=True)
        }
        self.initials = abbreviated(self.seats)
        kinds = (
            v for each in self.board["standing"] + self.board["claims"] for v in each["values"]
        )
        pieces = [*components["pieces"], *(kind for kind in kinds if "kind" in kind)]
        self.owners = {piece["name"]: piece.get("owner") for piece in pieces}
        self.stems: dict[str, str] = {}
        """The part of each piece's token that its whole kind has."""
        self.tokens = self._tokens(pieces)

    def colour(self, seat: str) -> str:
        """A seat's colour, in a terminal's word for it."""
        return COLOURS[self.colours[seat]]

    def style(self, seat: object) -> str:
        return f"bold {self.colour(str(seat))}" if seat in self.colours else "bold"

    def words(self, name: str) -> str:
        return str(self.names[name]["words"])

    def phrase(self, name: str) -> Phrase:
        """A name with no indexes, such as a seat's or a card's, to set into a text."""
        return self.language.phrase(noun(name, name))

    def word(self, name: Cell) -> str:
        """Any value as it is read, in the legend's language."""
        return self.phrase(name).words("") if isinstance(name, str) else written(name)

    def flattened(self, name: Cell) -> list[str]:
        """A name's base, owner and indexes as text, with the parts of each index in its place."""
        if name not in self.names:
            return [written(name)]
        parts = self.names[name]
        indexes = [text for index in parts["indexes"] for text in self.flattened(index)]
        return [parts["base"], *filter(None, [parts["owner"]]), *indexes]

    def seat(self, seat: str) -> Line:
        return [(self.word(seat), self.style(seat))]

    def initial(self, seat: str) -> Line:
        return [(self.initials[seat], self.style(seat))]

    def token(self, piece: str) -> Line:
        return [(self.tokens[piece], self.style(self.owners[piece]))]

    def _tokens(self, pieces: Sequence[Mapping[str, Any]]) -> dict[str, str]:
        """A piece's own letter or symbol, or else initials, and then its number.

        The seat's initial comes first, unless the letter tells the seats apart.
        """
        own = {piece["name"]: _own_mark(piece) for piece in pieces}
        seats = Counter(mark for mark, _ in {(own[name], self.owners[name]) for name in own})
        tokens = {}
        for piece, owner in self.owners.items():
            letter = self.picture["signs"][piece]["letter"]
            if own[piece] and (not owner or seats[own[piece]] == 1):
                stem = own[piece]
            elif owner:
                stem = self.initials[owner] + (own[piece] or letter)
            else:
                stem = f"*{letter.lower()}"
            self.stems[piece] = stem
            tokens[piece] = stem + "".join(i for i in self.flattened(piece)[1:] if i != owner)
        uses = Counter(tokens.values())
        return {piece: token if uses[token] == 1 else piece for piece, token in tokens.items()}


def _own_mark(piece: Mapping[str, Any]) -> str:
    return next((str(piece[c]) for c in ("letter", "symbol") if piece.get(c) is not None), "")

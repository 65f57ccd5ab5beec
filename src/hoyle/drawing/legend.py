"""The colour of each seat, and the short token of each piece."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import cycle
from typing import Any

from hoyle.core.things import Cell
from hoyle.drawing.lines import Line
from hoyle.game.names import written
from hoyle.wording import ENGLISH, Language, Phrase, noun

COLOURS = {
    "red": "red",
    "blue": "bright_blue",
    "green": "green",
    "yellow": "yellow",
    "violet": "magenta",
    "cyan": "cyan",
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
        self.places = {place["name"]: place for place in self.board["places"]}
        self.routes = {route["name"]: route for route in self.board["routes"]}
        self.seats = [seat["name"] for seat in components["seats"]]
        wishes = [str(seat.get("colour") or seat["name"]).lower() for seat in components["seats"]]
        spare = cycle([colour for colour in COLOURS if colour not in wishes] or COLOURS)
        self.colours = {
            seat: wish if wish in COLOURS else next(spare)
            for seat, wish in zip(self.seats, wishes, strict=True)
        }
        self.initials = _abbreviated(self.seats)
        self.owners = {piece["name"]: piece.get("owner") for piece in components["pieces"]}
        self.tokens = self._tokens()
        held = (value for variable in self.board["standing"] for value in variable["values"])
        self._kinds = {value["name"]: value for value in held if "kind" in value}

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

    def token(self, piece: str) -> Line:
        return [(self.tokens[piece], self.style(self.owners[piece]))]

    def standing(self, view: Mapping[str, Any]) -> dict[str, list[Line]]:
        """What each place holds: its pieces, and the values of its variables."""
        held: dict[str, list[Line]] = {}
        for piece, details in view["pieces"].items():
            if details["at"] is not None:
                held.setdefault(details["at"], []).append(self.token(piece))
        for name, value in view["vars"].items():
            if value and (place := self.place_of(name)):
                mark = name[0] if value is True else self.initials.get(value, written(value))
                if piece := self._kinds.get(value):
                    mark = str(piece.get("letter") or piece.get("symbol") or mark)
                    value = piece.get("owner")
                held.setdefault(place, []).append([(mark, self.style(value))])
        return held

    def place_of(self, variable: str) -> str | None:
        """The place that a variable belongs to. A name that is also a seat's counts as the seat."""
        match self.names[variable]:
            case {"owner": None, "indexes": [str(index)]} if index in self.places:
                return index
        return None

    def _tokens(self) -> dict[str, str]:
        bases = [(self.names[piece]["base"], owner) for piece, owner in self.owners.items()]
        owned = _abbreviated([base for base, owner in bases if owner])
        loose = _abbreviated([base for base, owner in bases if not owner])
        tokens = {}
        for piece, owner in self.owners.items():
            kind, *indexes = self.flattened(piece)
            if owner:
                stem = self.initials[owner] + (owned[kind].upper() if len(owned) > 1 else "")
            else:
                stem = f"*{loose[kind]}"
            tokens[piece] = stem + "".join(index for index in indexes if index != owner)
        uses = Counter(tokens.values())
        return {piece: token if uses[token] == 1 else piece for piece, token in tokens.items()}


def _abbreviated(names: Sequence[str]) -> dict[str, str]:
    """The shortest start of each name that no other name shares."""
    short = {}
    for name in set(names):
        starts = (name[:length] for length in range(1, len(name)))
        others = [other for other in names if other != name]
        short[name] = next((s for s in starts if not any(o.startswith(s) for o in others)), name)
    return short

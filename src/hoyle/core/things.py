"""The named things of a game, and the board that some of them form."""

from collections.abc import Mapping

from attrs import frozen

Cell = int | bool | str | None


@frozen
class Thing:
    """A card, seat, place, piece, route or other named thing, with its table's columns."""

    name: str
    columns: Mapping[str, Cell]
    off_card: frozenset[str] = frozenset()
    """For a card, the columns that it has only as a place or a seat of the same name."""


@frozen
class Shape:
    """Places declared together: `form` is `ring`, `line`, `grid`, `place` or `places`."""

    form: str
    name: str
    places: tuple[int, ...]


@frozen
class Board:
    """The board as a graph. A link is a pair of places; a two-way link is there both ways."""

    surface: str
    shapes: tuple[Shape, ...]
    links: tuple[tuple[int, int], ...]

"""The named things of a game, and the board that some of them form."""

from collections.abc import Mapping
from enum import StrEnum, auto

from attrs import Factory, field, frozen

from hoyle.core.texts import SILENCE, Sentence

Cell = int | bool | str | None
Column = Cell | tuple[int | str, ...]
"""What a thing has in one column: a value, or a list of them."""


@frozen
class NameParts:
    """What a name is made of. `str` gives the dotted name.

    Examples:
        >>> str(NameParts("stone", (NameParts("cell", (1, 2)),)))
        'stone.cell.1.2'
    """

    base: str
    """The name as it was declared, which may hold dots of its own."""
    indexes: tuple["NameParts | int", ...] = ()
    """A thing or a number for each `per`, and then for each of a shape's dimensions."""

    def flattened(self) -> tuple[str, ...]:
        """The base and the indexes as text, with those of each index in its place."""
        indexes = ((str(i),) if isinstance(i, int) else i.flattened() for i in self.indexes)
        return (self.base, *(text for index in indexes for text in index))

    def __str__(self) -> str:
        return ".".join(self.flattened())


UNDIVIDED = Factory(lambda named: NameParts(named.name), takes_self=True)
"""The default for the `parts` of whatever has a `name`: a base with no indexes."""


class ThingSort(StrEnum):
    """What a thing can be. Where several sorts fit some values, the first is their sort."""

    SEAT = auto()
    CARD = auto()
    PIECE = auto()
    PLACE = auto()
    ROUTE = auto()
    LINK = auto()


@frozen
class Route:
    """A walk along the board's links, or a straight line of a grid's cells."""

    places: tuple[int, ...]
    """From its start to its end, with both."""
    is_line: bool

    @property
    def members(self) -> tuple[int, ...]:
        """What the rules find in it, and count as its length. A walk leaves out its start."""
        return self.places if self.is_line else self.places[1:]

    @property
    def separator(self) -> str:
        """What stands between its places in its name."""
        return "+" if self.is_line else "-"


@frozen
class Thing:
    """A card, seat, place, piece, route or other named thing, with its table's columns."""

    name: str
    columns: Mapping[str, Column]
    off_card: frozenset[str] = frozenset()
    """For a card, the columns that it has only as a place or a seat of the same name."""
    sorts: frozenset[ThingSort] = frozenset()
    """One name can be, say, both a card and a place. A seat that nobody has taken is no `SEAT`."""
    parts: NameParts = field(default=UNDIVIDED)
    route: Route | None = None
    text: Sentence = SILENCE
    """For a card, what its block says that it does."""


@frozen
class Shape:
    """Places declared together: `form` is `ring`, `line`, `grid`, `hex`, `place` or `places`."""

    form: str
    name: str
    places: tuple[int, ...]
    letters: tuple[str, ...] = ()
    """Those of a grid's columns, if its cells are named by them."""


@frozen
class Link:
    """A row of a `links` table. It is a thing, and joins two places both ways."""

    thing: int
    table: str
    start: int
    end: int


SURFACES = ("wood", "felt", "sea", "paper", "chequered", "lined", "pits", "points")
"""The words after `board` that say how to draw it."""


@frozen
class Board:
    """The board as a graph. A link is a pair of places; a two-way link is there both ways."""

    surface: str
    shapes: tuple[Shape, ...]
    links: tuple[tuple[int, int], ...]
    named_links: tuple[Link, ...] = ()
    """Those that are things. Their pairs are among `links` too."""

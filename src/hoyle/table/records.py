"""What is known of a table, as plain data that passes between the database and the workers."""

from attrs import frozen

from hoyle.wording.loader import Given


@frozen
class RulesRequest:
    """The rules that a client asks for."""

    game: str | None
    variants: tuple[str, ...]
    text: str
    """A pasted variant of `game`, or without one, a whole game."""
    settings: tuple[tuple[str, int | bool | str], ...]


@frozen
class Player:
    """Who has a seat."""

    seat: str
    name: str
    bot: str | None


@frozen
class Reader:
    """Who a reply is for: a seat, or `None` for a spectator, and the language that they read."""

    seat: str | None
    language: Given


@frozen
class Turn:
    """A move, and how chance fell after it. The first turn is the set-up, with no move."""

    version: int
    """The table's version once the turn was played."""
    seat: str | None
    move: str | None
    outcomes: tuple[str, ...]


@frozen
class Record:
    """A whole table, secrets and all."""

    id: str
    """Also the spectators' token."""
    opening: str
    """A save of the game before any chance fell, which holds the rule texts."""
    pasted: bool
    players: tuple[Player, ...]
    version: int
    """Rises with each move and each take-back, so that no two positions share one."""
    turns: tuple[Turn, ...]

"""What is known of a table, as plain data that passes between the database and the workers."""

from attrs import evolve, field, frozen

from hoyle.wording.loader import Given

RECENT = 100
"""The turns that a record has at the least, and the turns between two snapshots."""
_CATCHING_UP = 12
"""A viewer who is more turns behind is told all again."""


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
    recent: int | None = None
    """How many of the latest turns they want in place of the whole history."""


@frozen
class Turn:
    """A move, and how chance fell after it.

    The set-up has no seat and no move. A seat with no move has resigned.
    """

    version: int
    """The table's version once the turn was played."""
    seat: str | None
    move: str | None
    outcomes: tuple[str, ...]
    snapshot: str | None = field(default=None, eq=False)
    """The position after the turn. Only some turns have one, to spare a long game its replay."""


@frozen
class Record:
    """A table, secrets and all."""

    id: str
    """Also the spectators' token."""
    opening: str
    """A save of the game before any chance fell, which holds the rule texts."""
    pasted: bool
    players: tuple[Player, ...]
    version: int
    """Rises with each move and each take-back, so that no two positions share one."""
    turns: tuple[Turn, ...]
    """From the set-up, or in a long game from a turn with a snapshot, `RECENT` or more back."""
    free_take_back: bool = False
    next_id: str | None = None
    """The table at which the same people play again."""

    @property
    def whole(self) -> bool:
        """Whether `turns` begins with the set-up."""
        return not self.turns or self.turns[0].seat is None

    def since(self, version: int) -> list[Turn] | None:
        """The turns after a version, or `None` unless a few turns are all that has happened."""
        later = [turn for turn in self.turns[-_CATCHING_UP:] if turn.version > version]
        return later if len(later) == self.version - version else None

    def latest(self, count: int | None) -> tuple[Turn, ...]:
        """So many of the latest turns, from 1 to `RECENT`. `None` is all, of a `whole` record."""
        return self.turns if count is None else self.turns[-min(max(count, 1), RECENT) :]

    def after(self, turn: Turn) -> "Record":
        """The record with one more turn, and without those that a snapshot makes needless."""
        turns = (*self.turns, turn)
        if len(turns) > RECENT and turns[-RECENT - 1].snapshot:
            turns = turns[-RECENT - 1 :]
        return evolve(self, version=turn.version, turns=turns)

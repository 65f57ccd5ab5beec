"""The interface of bots: what one is told, how it is asked, and the simplest bot."""

from typing import Protocol, runtime_checkable

from hoyle.errors import HoyleError, IllegalMove, UsageError
from hoyle.game import Game, Move
from hoyle.game.seeds import generator_for
from hoyle.types import EventJson, View


class Situation:
    """A decision that a seat owes, with what that seat has seen.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> situation = Situation(game)
        >>> situation.seat, [str(move) for move in situation.moves]
        ('north', ['play Jack', 'play Ace'])
        >>> situation.view()["zones"]["hand.south"]["cards"]
        []
    """

    seat: str
    """The seat that is to decide."""
    seats: tuple[str, ...]
    """Every seat, in order of play."""
    moves: tuple[Move, ...]
    """The seat's legal moves. There is at least one."""

    def __init__(self, game: Game, seat: str | None = None) -> None:
        self.moves = game.legal_moves(seat)
        if not self.moves:
            raise UsageError("the game is over" if game.over else f"{seat} is not to move")
        self.seat, self.seats = self.moves[0].seat, game.seats
        if self.seat not in self.seats:
            raise UsageError("chance is to move, and a bot plays only for a seat")
        self._game = game.copy()

    def view(self) -> View:
        """The position, as `Game.view` gives it for the seat."""
        return self._game.view(self.seat)

    def history(self) -> list[EventJson]:
        """The events so far, as `Game.history` gives them for the seat."""
        return self._game.history(self.seat)

    def __repr__(self) -> str:
        return f"<Situation: {self.seat} has {len(self.moves)} moves>"


def situation_of(game: Game, seat: str) -> Situation:
    """What a seat has seen, even if it is not to move and so has no moves."""
    situation = object.__new__(Situation)
    situation.seat, situation.seats, situation.moves = seat, game.seats, game.legal_moves(seat)
    situation._game = game.copy()
    return situation


def real_game(situation: Situation) -> Game:
    """The game behind a situation, secrets and all. Only `determinize.observer` may read it."""
    return situation._game


@runtime_checkable
class Bot(Protocol):
    """Anything that chooses moves. One bot is for one thread at a time.

    Examples:
        >>> import hoyle
        >>> game = hoyle.load("examples/high_card.rules").new_game(seed=1)
        >>> class Last:
        ...     def choose(self, situation):
        ...         return situation.moves[-1]
        >>> ask(Last(), game) == game.legal_moves()[-1]
        True
    """

    def choose(self, situation: Situation) -> Move | str:
        """One of `situation.moves`, or its text."""


def ask(bot: Bot, game: Game, seat: str | None = None) -> Move:
    """The legal move that a bot would make for a seat. The game stays as it is.

    `seat` is optional where only one is to move.
    """
    name = type(bot).__name__
    if not hasattr(bot, "choose"):
        raise UsageError(f"a {name} is no bot; `bots.make` gives one for a name")
    situation = Situation(game, seat)
    seat = situation.seat
    try:
        choice = bot.choose(situation)
    except (HoyleError, MemoryError):
        raise
    except Exception as error:
        raise UsageError(f"the bot {name} failed: {type(error).__name__}: {error}") from error
    if not isinstance(choice, Move | str):
        raise UsageError(f"the bot {name} must give a Move or its text, not {choice!r:.60}")
    try:
        return game.parse_move(choice, seat)
    except IllegalMove as refusal:
        message = f"the bot {name} chose `{choice!s:.60}`, which is not legal: {refusal}"
        raise UsageError(message) from None


class Random:
    """Makes any legal move, each with equal odds."""

    def __init__(self, seed: int | None = None) -> None:
        self._generator = generator_for(seed)

    def choose(self, situation: Situation) -> Move:
        return situation.moves[self._generator.below(len(situation.moves))]

"""Runs random games on either engine."""

from collections.abc import Sequence
from numbers import Integral

from attrs import frozen

from hoyle.errors import UsageError, echoed, needing_memory
from hoyle.game.seeds import seed_or_random
from hoyle.game.setup import Setup


@frozen
class Playouts:
    """The totals of some games of uniformly random moves.

    Examples:
        >>> import hoyle
        >>> totals = hoyle.load("examples/high_card.rules").playouts(100, seed=1)
        >>> totals.decisions, sum(totals.wins.values()), totals.draws
        (200, 100, 0)
    """

    games: int
    decisions: int
    """Moves made by seats, and not by chance."""
    wins: dict[str, int]
    """For each seat, the games in which it was among the winners."""
    draws: int
    """Games that nobody won."""


@needing_memory()
def run_playouts(
    setup: Setup, games: int, seed: int | None, engine: str | None, start: Sequence[int] | None
) -> Playouts:
    if not isinstance(games, Integral) or games < 0:
        raise UsageError(f"the number of games is a whole number from 0 up, not {echoed(games)}")
    games, seed = int(games), seed_or_random(seed)
    tally = setup.engines.named(engine).playouts(games, seed, start)
    wins = dict(zip(setup.names.seats, tally.wins, strict=True))
    return Playouts(tally.games, tally.decisions, wins, tally.draws)

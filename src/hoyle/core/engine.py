"""What a run of random games came to. Every engine gives the same tally for the same seed."""

from attrs import frozen


@frozen
class Tally:
    """The totals of some playouts."""

    games: int
    decisions: int
    """Moves made by seats, and not by chance."""
    wins: tuple[int, ...]
    """For each seat, by index, the games in which it was among the winners."""
    draws: int
    """Games that nobody won."""

"""Numbers of players, in words."""

from collections.abc import Sequence

from hoyle.game.names import listed


def headcount(counts: Sequence[int]) -> str:
    """`1 player`, `2 or 4 players`, `2 to 7 players`."""
    unbroken = len(counts) > 2 and counts[-1] - counts[0] == len(counts) - 1
    numbers = f"{counts[0]} to {counts[-1]}" if unbroken else listed(list(map(str, counts)), "or")
    return f"{numbers} player{'' if numbers == '1' else 's'}"

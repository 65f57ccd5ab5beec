"""How a referee steps into a game, and how play goes on without a seat that has resigned.

To make a *ruling*, store its argument in the slot `argument`, and run its block in `rulings`.
Seats may be asked then, and chance may be due.

Whenever play halts with a bit in `resigned`, with no chance due and the game not over, an engine
does the first of these that applies, and looks again:

1. If the slot `unsettled` is not 0, it runs the block `settle`.
2. It takes the lowest seat that is asked and has resigned or has no legal move, leaving out any
   for which neither of the next two can be done. It clears the seat's `ASKED` slot and spends
   `Refereeing.work`, and it is the decision's fault `abandoned` if that passes `Limits.work`.
   - The decision's *way out* is its `forfeit`, or else, if the slot `mover` is not 0, the `forfeit`
     of the latest turn. It is run if the seat has no legal move, or if it has resigned and either
     the decision has a `forfeit` or the seat is the mover.
   - Otherwise a seat that has resigned makes its last legal move, which is `pass` if it can.

Listing those moves is no part of the work.
"""

from enum import IntEnum

from attrs import frozen

from hoyle.limits import Limits


class Entry(IntEnum):
    """The kinds of ruling, each as an index into `Refereeing.rulings`."""

    RESIGN = 0
    """Takes out the seat whose index is the argument."""
    END = 1
    """Ends the game. The argument has a bit for each winner."""


@frozen
class Turn:
    """One `take turns`."""

    seat: int
    """The address of the seat whose turn it is."""
    start: int
    """The block at which each of its turns starts."""
    forfeit: int
    """The block that drops whatever is under way in the turn, and ends it."""


@frozen
class Refereeing:
    """The slots and blocks by which play is entered from outside."""

    resigned: int
    """The address of a bit for each seat that has resigned."""
    unsettled: int
    """That of a bit for each of those whose resignation has yet to set off its triggers."""
    argument: int
    mover: int
    """That of the seat whose turn it is, which holds 0 outside `take turns`."""
    latest_turn: int
    """That of the index in `turns` of the `take turns` in which the latest turn started."""
    rulings: tuple[int, ...] = ()
    settle: int = 0
    refresh: int = 0
    """A block that only works out again who sees what, for a state that play did not lead to."""
    turns: tuple[Turn | None, ...] = ()
    """With `None` for one that play never reaches."""

    @staticmethod
    def work(limits: Limits) -> int:
        """What it costs to go past one decision, so that a move can go past a thousand."""
        return 1 + limits.work // 1000

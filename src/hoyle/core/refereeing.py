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

from collections import Counter
from collections.abc import Sequence
from enum import IntEnum

from attrs import evolve, frozen

from hoyle.core.visibility import Sort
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
class NamedSlots:
    """A slot or a run of slots that is no variable or zone, under a name that may come twice."""

    name: str
    address: int
    size: int = 1
    sort: Sort = Sort.NUMBER
    is_needed: bool = True
    """Whether play cannot go on with its first value, if no other is known."""
    sites: tuple[tuple[str, int], ...] = ()
    """If it says where a routine returns, each block that it can hold, with its name."""

    def within(self, routine: str) -> "NamedSlots":
        return evolve(self, name=f"{routine}: {self.name}")


@frozen
class Restart:
    """A block at which a turn begins, or an `everyone at once` outside any turn or action."""

    name: str
    block: int
    seat: int | None
    """The address of the seat whose turn it is to be."""
    slots: tuple[NamedSlots, ...]
    """Those that may be live there."""


def told_apart(names: Sequence[str]) -> list[str]:
    """Names, with a number on each that comes more than once.

    Examples:
        >>> told_apart(["deal", "play", "deal"])
        ['deal (1 of 2)', 'play', 'deal (2 of 2)']
    """
    totals, seen = Counter(names), Counter[str]()

    def numbered(name: str) -> str:
        seen[name] += 1
        return f"{name} ({seen[name]} of {totals[name]})"

    return [numbered(name) if totals[name] > 1 else name for name in names]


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
    restarts: tuple[Restart, ...] = ()
    occupants: tuple[tuple[int, int, tuple[int, ...]], ...] = ()
    """Each table of the first piece on each place: its address, its size, and its pieces."""
    copy_defaults: tuple[tuple[str, int], ...] = ()
    """The first value of each variable that copies have."""
    shown: tuple[int, ...] = ()
    """The address of the bits of those who were shown a variable, for each that can be shown."""
    shuffled: frozenset[int] = frozenset()
    """The addresses of the zones in whose lists a card can be undecided."""

    @staticmethod
    def work(limits: Limits) -> int:
        """What it costs to go past one decision, so that a move can go past a thousand."""
        return 1 + limits.work // 1000

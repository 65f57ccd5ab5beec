"""Where everything lies in a module's memory. Addresses here are in bytes.

The state comes first, so slot `n` is the 32 bits at `4 * n`. The fixed buffers follow it, then the
tables, and last the heap, which belongs to the caller.
"""

from enum import Enum
from itertools import accumulate
from math import prod

from hoyle.core.decisions import Decision
from hoyle.core.program import Program

PAGE = 65536
OPEN = -(2**31)
"""Stands for an argument that is left open in a move that `why_not` is asked about."""

JOB_FIELDS = (
    *("games", "seed", "first", "cap", "starts", "start_count", "results", "list_moves"),
    *("states", "masks", "seats", "numbers", "generators"),
    *("made", "played", "choices", "decisions", "draws", "wins"),
)
"""What a caller asks for and how far it has got, in 64 bits each. `wins` is one for each seat."""

RESULT_FIELDS = ("over", "winners", "decisions", "choices")
"""How one playout ended, in 64 bits each. Each seat's score follows, and then its estimate."""

_OVERRUN = 256
"""A zone is scanned 64 slots at a time, so a scan may read this far past the state."""


class Build(Enum):
    """What a module is for. Each holds only the code that its use needs."""

    PLAYOUTS = "playouts"
    """Random games."""
    COUNTING = "counting"
    """Random games that also count their events, moves and cards."""
    STEPPING = "stepping"
    """Many games, whose moves the caller chooses."""
    FULL = "full"
    """One game with its events and refusals, for a front end."""


def most_candidates(decision: Decision) -> int:
    """A number of candidates that a decision cannot exceed."""
    return sum(prod(len(pick.values) for pick in option.picks) for option in decision.options)


def aligned(address: int) -> int:
    """The start of the next cache line."""
    return -(-address // 64) * 64


class Layout:
    """The addresses of the fixed buffers."""

    def __init__(self, program: Program) -> None:
        self.options = tuple(o for decision in program.decisions for o in decision.options)
        self.first_options = (0, *accumulate(len(d.options) for d in program.decisions))
        """For each decision, where its options begin in `options`."""
        starts = (*(o.block for o in self.options), *(probe.block for probe in program.probes))
        risky = sorted({n for n in starts if n is not None and program.blocks[n].risky})
        self.risky_starts = {block: entry for entry, block in enumerate(risky)}
        self.record = 4 * (1 + max((len(o.picks) for o in self.options), default=0))
        """The size of a move: its index in `options`, and then its arguments."""
        self.seats = len(program.seats)
        self.state_size = 4 * len(program.initial)
        self.result_size = 8 * (len(RESULT_FIELDS) + 2 * len(program.seats))
        self.end = aligned(self.state_size + _OVERRUN)

        most = min(program.limits.moves, max(map(most_candidates, program.decisions), default=0))
        depth = program.limits.look_ahead + 1 if risky else 0
        self.fault = self.reserve(4)
        self.job = self.reserve(8 * (len(JOB_FIELDS) + len(program.seats)))
        self.move = self.reserve(max(self.record, 8))  # A ruling takes two integers.
        self.attempt = self.reserve(self.record)
        self.waste = self.reserve(4 * (program.cards + 1))
        self.moves = self.reserve(self.record * (most + 2))
        self.opened = self.reserve(self.state_size)
        self.stamps = self.reserve(self.state_size)
        self.journal = self.reserve(3 * self.state_size * depth + 8)
        self.event_counts = self.reserve(8 * len(program.events))
        self.option_counts = self.reserve(8 * len(self.options))
        self.card_counts = self.reserve(8 * (program.cards + 1))
        self.chosen_counts = self.reserve(8 * len(program.things))
        self.counts_end = self.end

    def reserve(self, size: int) -> int:
        """The address of so many bytes that nothing else uses."""
        address, self.end = self.end, aligned(self.end + size)
        return address

    def field(self, name: str) -> int:
        """The address of one of the `JOB_FIELDS`."""
        return self.job + 8 * JOB_FIELDS.index(name)

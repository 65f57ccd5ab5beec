"""What the functions of one module share while they are written: its tables and its faults."""

import struct
from collections import defaultdict
from collections.abc import Sequence
from functools import cached_property
from itertools import accumulate, chain

from hoyle.analysis.liveness import Liveness
from hoyle.analysis.purity import Purity
from hoyle.core.expressions import Site
from hoyle.core.faults import at_decisions, overworked
from hoyle.core.program import Program
from hoyle.core.visibility import Refusal
from hoyle.errors import Problem
from hoyle.wasm.layout import Build, Layout
from hoyle.wasm.text import const

_MOST_TRANSIENT = 500
"""Compiling slows down with the number of locals in a function."""
_WIDTHS = (
    ("B", 0, "i32.load8_u", range(2**8)),
    ("h", 1, "i32.load16_s", range(-(2**15), 2**15)),
    ("i", 2, "i32.load", range(-(2**31), 2**31)),
)


class Assembly:
    """A module being written."""

    def __init__(self, program: Program, build: Build) -> None:
        self.program = program
        self.build = build
        self.layout = Layout(program)
        self.purity = Purity()
        self.data: dict[bytes, int] = {}
        self.faults: list[Problem] = at_decisions(program)
        self.refusals: list[Refusal] = []
        self.runtimes: set[str] = set()
        """The parts of the runtime that only some programs call."""
        self.buffers: dict[tuple[str, int], list[int]] = defaultdict(list)
        """The addresses of scratch memory that is free, by its purpose and size."""
        self._spenders: dict[Site, int] = {}
        self._sums: dict[int, int] = {}
        self._tables: dict[int, tuple[object, int, int, str]] = {}

    @cached_property
    def transient(self) -> set[int]:
        """The slots that are dead wherever play pauses, so that a local can stand in for each."""
        slots = Liveness(self.program, precise=False).transient()
        return set(sorted(slots)[:_MOST_TRANSIENT])

    def words(self, values: Sequence[int]) -> int:
        """The address of some fixed integers of 32 bits."""
        return self.place(struct.pack(f"<{len(values)}i", *values))

    def table(self, values: Sequence[int]) -> tuple[int, int, str]:
        """A table packed as narrowly as it can be: its address, log of its width, and load."""
        if id(values) not in self._tables:
            low, high = min(values, default=0), max(values, default=0)
            code, shift, load, _ = next(w for w in _WIDTHS if low in w[3] and high in w[3])
            address = self.place(struct.pack(f"<{len(values)}{code}", *values))
            # The entry holds on to the table, so that no other object can take its id.
            self._tables[id(values)] = values, address, shift, load
        return self._tables[id(values)][1:]

    def lists(self, lists: Sequence[Sequence[int]]) -> tuple[int, int, str]:
        """Like `table`, for lists laid end to end. The address is that of each list's address."""
        if id(lists) not in self._tables:
            base, shift, load = self.table(tuple(chain.from_iterable(lists)))
            starts = list(accumulate((len(one) << shift for one in lists), initial=base))
            self._tables[id(lists)] = lists, self.words(starts), shift, load
        return self._tables[id(lists)][1:]

    def sums(self, most: int) -> int:
        """The address of room for a bit for each total up to `most`."""
        size = 1 << (most // 8 + 16).bit_length()
        if size not in self._sums:
            self._sums[size] = self.layout.reserve(size)
        return self._sums[size]

    def place(self, content: bytes) -> int:
        """The address of some fixed bytes."""
        if content not in self.data:
            self.data[content] = self.layout.reserve(len(content))
        return self.data[content]

    def fault(self, problem: Problem) -> str:
        """Code that stops play."""
        self.faults.append(problem)
        return f"(call $fault {const(len(self.faults) - 1)}) (unreachable)"

    def spender(self, site: Site) -> int:
        """The index of the fault for too much work at a site. Equal sites share one."""
        if site not in self._spenders:
            self._spenders[site] = len(self.faults)
            self.faults.append(overworked(site, self.program.limits))
        return self._spenders[site]

    def refusal(self, refusal: Refusal) -> int:
        """The number by which the module reports a refusal, from 0."""
        self.refusals.append(refusal)
        return len(self.refusals) - 1

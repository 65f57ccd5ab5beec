"""Many games stepped in one call, for learning."""

import struct
from collections.abc import Sequence
from contextlib import suppress
from functools import cached_property
from typing import Literal

from hoyle.core.features import Features
from hoyle.core.numbering import Numbering
from hoyle.core.program import Program
from hoyle.errors import HoyleError, IllegalMove, UsageError
from hoyle.wasm.host import Instance, Native
from hoyle.wasm.layout import Build, aligned
from hoyle.wasm.module import compile_module

_MOST_NUMBERS = 2**24


class Batch:
    """Games side by side, in each of which the lowest seat that is asked is to move.

    Chance falls by itself. The buffers have a row for each game and are always up to date, so
    `numpy.asarray` needs calling on each only once, and copies nothing.
    """

    states: memoryview
    """Each game's whole state, with all that is hidden from its seats."""
    masks: memoryview
    """For each number of a move, whether that move is legal."""
    seats: memoryview
    """The index of the seat that is to move, or -1 in a game that is over."""
    scores: memoryview
    """Each seat's score."""
    features: tuple[str, ...]
    """What each entry of an observation measures."""

    def __init__(
        self, program: Program, games: int, seed: int, start: Sequence[int] | None = None
    ) -> None:
        self.numbering = Numbering.of_moves(program)
        self.features = Features(program).names
        if games < 1:
            raise UsageError(f"A batch holds at least 1 game, and not {games}.")
        if not 0 < self.numbering.size <= _MOST_NUMBERS:
            raise UsageError(
                f"A mask holds from 1 to {_MOST_NUMBERS:,} moves,"
                f" and these rules could offer {self.numbering.size:,}."
            )
        self._instance = instance = Instance(Native(compile_module(program, Build.STEPPING)))
        layout = instance.layout
        sizes = {
            "states": games * layout.state_size,
            "masks": games * self.numbering.size,
            "seats": games * 4,
            "results": games * 8 * layout.seats,
            "numbers": games * 4,
            "generators": games * 8,
            "starts": layout.state_size,
        }
        total = sum(map(aligned, sizes.values()))
        end, self._rows = instance.reserve(total), {}
        for name, size in sizes.items():
            self._rows[name], end = end, end + aligned(size)
        # The memory cannot grow once there are views of it. Pages that stay unused cost nothing.
        size = 4 * games * len(self.features)
        self._observations: slice | None = None
        with suppress(HoyleError):
            instance.reserve(total + 2 * size)  # The module's lists follow the rows.
            self._observations = slice(end, end + size)
        if start is None:
            del self._rows["starts"]
        else:
            instance.write_state(self._rows["starts"], start)
        instance.write("i", self._rows["seats"], [-1] * games)
        instance.set_job(games=games, seed=seed, **self._rows)

        def view(name: str, code: Literal["i", "q", "B"], *shape: int) -> memoryview:
            row = instance.memory[self._rows[name] : self._rows[name] + sizes[name]]
            return row.cast(code, (games, *shape)).toreadonly()

        self.states = view("states", "i", len(program.initial))
        self.masks = view("masks", "B", self.numbering.size)
        self.seats = view("seats", "i")
        self.scores = view("results", "q", layout.seats)
        self.restart()

    @cached_property
    def observations(self) -> "memoryview[float]":
        """What the seat that is to move sees, as 32-bit floats. It is 0 in a game that is over.

        The module computes them only once they have been asked for.
        """
        if (rows := self._observations) is None:
            raise UsageError(
                f"There is no room for the observations of {len(self):,} games."
                " Ask for fewer games at a time."
            )
        self._instance.call("observe", rows.start)
        return self._instance.memory[rows].cast("f", (len(self), len(self.features))).toreadonly()

    def __len__(self) -> int:
        return len(self.seats)

    def step(self, moves: Sequence[int]) -> None:
        """Makes a move, given by its number, in each game. A game that is over ignores its move.

        If any move is not legal, no game changes.
        """
        if len(moves) != len(self):
            raise UsageError(f"This batch takes {len(self)} moves at a time, and not {len(moves)}.")
        numbers = moves.tolist() if hasattr(moves, "tolist") else moves
        try:
            self._instance.write("i", self._rows["numbers"], numbers)
        except struct.error:
            last = self.numbering.size - 1
            raise UsageError(f"A move is a whole number from 0 to {last}.") from None
        if (game := self._instance.call("step")) >= 0:
            raise IllegalMove("", f"Move {numbers[game]} is not legal in game {game} of the batch.")

    def restart(self) -> None:
        """Begins a new game in the place of each that is over."""
        self._instance.call("restart")

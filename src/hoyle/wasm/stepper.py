"""The full build, driven one move at a time."""

import struct
from array import array
from collections.abc import Callable, Sequence

from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, Listing, Objection, State, Transition
from hoyle.core.program import ASKED
from hoyle.wasm import binding
from hoyle.wasm.host import Instance, Native
from hoyle.wasm.layout import OPEN

_CALL = struct.Struct("<iiQq")
"""The record at `job` that `runtime/game.wat` reads and writes.

It holds the seat, and afterwards the length of the output; whether to play chance; the generator's
state; and the work done.
"""


class Stepper(Instance):
    """An instance with the methods of an `Engine` that concern one game."""

    def __init__(self, native: Native) -> None:
        super().__init__(native)
        layout = self.layout
        self._list, self._begin, self._advance = map(
            self._sandbox.procedure, ("list", "begin", "advance")
        )
        self._loaded: State | None = None
        """The state that the memory holds, which need not be copied in again."""
        self._moves = struct.Struct(f"<{layout.record // 4}i")
        self._packers = [struct.Struct(f"<{n}i").pack_into for n in range(layout.record // 4 + 1)]
        self._candidates = Memo(self._candidate)

    def start(self, generator: int | None) -> Transition:
        return self._transition(self._begin, 0, generator)

    def legal(self, state: State, seat: int) -> Listing:
        if state is not self._loaded:
            self._load(state)
        output, _, work = self._exchange(self._list, seat, None)
        return Listing([*map(self._candidates.__getitem__, self._moves.iter_unpack(output))], work)

    def outcomes(self, state: State) -> Sequence[int]:
        self._load(state)
        return self._output("outcomes")

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        if state is not self._loaded:
            self._load(state)
        layout = self.layout
        if seat == BY_CHANCE:
            self._packers[1](self.memory, layout.move, candidate[1])
        else:
            option = layout.first_options[state[ASKED + seat] - 1] + candidate[0]
            self._packers[len(candidate)](self.memory, layout.move, option, *candidate[1:])
        return self._transition(self._advance, seat, generator)

    def why_not(
        self, state: State, seat: int, option: int, wanted: Sequence[int | None]
    ) -> Objection | None:
        self._load(state)
        option += self.layout.first_options[state[ASKED + seat] - 1]
        self.write("i", self.layout.move, [option, *(OPEN if n is None else n for n in wanted)])
        if not (words := self._output("why_not", seat)):
            return None
        refusal, lacking, *values = words
        name = None if lacking < 0 else self.layout.options[option].picks[lacking].name
        return Objection(self.module.refusals[refusal], tuple(values), name)

    def scores(self, state: State) -> Sequence[int]:
        self._load(state)
        return [self.call("score", seat) for seat in range(self.layout.seats)]

    def _load(self, state: State) -> None:
        if isinstance(state, array):
            self.memory[: self.layout.state_size] = memoryview(state).cast("B")
        else:
            self.write_state(0, state)
        self._loaded = state

    def _output(self, name: str, *arguments: int) -> Sequence[int]:
        count = self.call(name, *arguments)
        self.memory = self._sandbox.memory()
        return self.read("i", self.layout.end, count)

    def _exchange(
        self, procedure: Callable[[], object], seat: int, generator: int | None
    ) -> tuple[memoryview, int, int]:
        """Makes one call, and gives its output, the generator's state and the work done."""
        job, heap = self.layout.job, self.layout.end
        _CALL.pack_into(self.memory, job, seat, generator is not None, generator or 0, 0)
        try:
            procedure()
        except binding.Trap as trap:
            raise self._error(trap) from None
        if self._sandbox.may_move:
            self.memory = self._sandbox.memory()
        count, _, generator, work = _CALL.unpack_from(self.memory, job)
        if (end := heap + 4 * count) > len(self.memory):
            self.memory = self._sandbox.memory()
        return self.memory[heap:end], generator, work

    def _transition(
        self, procedure: Callable[[], object], seat: int, generator: int | None
    ) -> Transition:
        self._loaded = None
        output, after, work = self._exchange(procedure, seat, generator)
        words, log, outcomes = tuple(output.cast("i").tolist()), [], []
        at, end = 0, len(words)
        while at < end:
            if (size := words[at]) < 0:
                outcomes.append((-size - 1, words[at + 1]))
                at += 2
            else:
                log.append(words[at + 1 : (at := at + 1 + size)])
        state = array("i")
        state.frombytes(self.memory[: self.layout.state_size])
        self._loaded = state
        return Transition(state, log, outcomes, None if generator is None else after, work)

    def _candidate(self, move: tuple[int, ...]) -> Candidate:
        """A move as the module numbers it, among all options, as a candidate of its decision."""
        layout, option = self.layout, move[0]
        first = max(first for first in layout.first_options if first <= option)
        return option - first, *move[1 : 1 + len(layout.options[option].picks)]

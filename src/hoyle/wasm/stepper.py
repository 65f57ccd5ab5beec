"""The full build, driven one move at a time."""

import struct
from array import array
from bisect import bisect
from collections.abc import Callable, Sequence
from functools import partial

from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import BY_CHANCE, BY_REFEREE, Listing, Objection, State, Transition
from hoyle.core.program import ASKED
from hoyle.wasm import binding
from hoyle.wasm.host import Instance, Native
from hoyle.wasm.layout import OPEN, Layout

_CALL = struct.Struct("<iiQqiiiq")
"""The record at `job` that `runtime/game.wat` reads and writes.

In: the seat, whether to play chance, and the generator's state, which also comes out. Out: the
work of the move and the length of its trace, or -1; then the seat whose moves are listed, or -1,
with the end of that list and the work of finding it.
"""
_NO_SEAT = -1


class Stepper(Instance):
    """An instance with the methods of an `Engine` that concern one game."""

    def __init__(self, native: Native) -> None:
        super().__init__(native)
        self._list, self._begin, self._advance, self._verify, self._report = map(
            self._sandbox.procedure, ("list", "begin", "advance", "verify", "report")
        )
        self._rule = self._sandbox.procedure("rule")
        self._loaded: State | None = None
        """The state that the memory holds, which need not be copied in again."""
        self._listed = _NO_SEAT, 0, 0
        """As in `_CALL`, the moves that the memory holds for that state."""
        words = self.layout.record // 4
        self._unpack_moves = struct.Struct(f"<{words}i").iter_unpack
        self._pack_move = [struct.Struct(f"<{n}i").pack_into for n in range(words + 2)]
        self._unpack_words = Memo[int, struct.Struct](lambda count: struct.Struct(f"<{count}i"))
        self._candidate_of = Memo(partial(_candidate, self.layout)).__getitem__

    def start(self, generator: int | None) -> Transition:
        return self._transition(self._begin, 0, generator)

    def legal(self, state: State, seat: int) -> Listing:
        if state is not self._loaded or seat != self._listed[0]:
            self._load(state)
            self.write("i", self.layout.job, [seat])
            try:
                self._list()
            except binding.Trap as trap:
                raise self._error(trap) from None
            self._listed = _CALL.unpack_from(self.memory, self.layout.job)[5:]
        _, end, work = self._listed
        moves = self._unpack_moves(self.memory[self.layout.moves : end])
        return [*map(self._candidate_of, moves)], work

    def outcomes(self, state: State) -> Sequence[int]:
        self._load(state)
        return self._output("outcomes")

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        if state is not self._loaded:
            self._load(state)
        layout = self.layout
        if seat == BY_REFEREE:
            self._pack_move[2](self.memory, layout.move, *candidate)
            return self._transition(self._rule, seat, generator)
        if seat == BY_CHANCE:
            self._pack_move[1](self.memory, layout.move, candidate[1])
        else:
            option = layout.first_options[state[ASKED + seat] - 1] + candidate[0]
            self._pack_move[len(candidate)](self.memory, layout.move, option, *candidate[1:])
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

    def reading(self, state: State, index: int, arguments: Sequence[int]) -> tuple[int, ...]:
        if state is not self._loaded:
            self._load(state)
        layout, memory = self.layout, self.memory
        self._pack_move[1 + len(arguments)](memory, layout.move, index, *arguments)
        try:
            self._report()
        except binding.Trap as trap:
            raise self._error(trap) from None
        if self._sandbox.may_move:
            memory = self.memory = self._sandbox.memory()
        words = self._unpack_words[self._unpack_words[1].unpack_from(memory, layout.job)[0]]
        if layout.end + words.size > len(memory):
            memory = self.memory = self._sandbox.memory()
        return words.unpack_from(memory, layout.end)

    def broken_invariant(self, state: State) -> int | None:
        if state is not self._loaded:
            self._load(state)
        try:
            self._verify()
        except binding.Trap as trap:
            raise self._error(trap) from None
        if self._sandbox.may_move:
            self.memory = self._sandbox.memory()
        (index,) = self.read("i", self.layout.job)
        return None if index < 0 else index

    def _load(self, state: State) -> None:
        self._loaded, self._listed = None, (_NO_SEAT, 0, 0)
        if isinstance(state, array):
            self.memory[: self.layout.state_size] = memoryview(state).cast("B")
        else:
            self.write_state(0, state)
        self._loaded = state

    def _output(self, name: str, *arguments: int) -> Sequence[int]:
        count = self.call(name, *arguments)
        self.memory = self._sandbox.memory()
        return self.read("i", self.layout.end, count)

    def _transition(
        self, procedure: Callable[[], object], seat: int, generator: int | None
    ) -> Transition:
        self._loaded, layout, memory = None, self.layout, self.memory
        settling = generator is not None
        _CALL.pack_into(memory, layout.job, seat, settling, generator or 0, 0, -1, _NO_SEAT, 0, 0)
        try:
            procedure()
        except binding.Trap as trap:
            error, memory = self._error(trap), self.memory
            # A fault in listing the next moves is met again if anybody asks for them.
            if _CALL.unpack_from(memory, layout.job)[4] < 0:
                raise error from None
        if self._sandbox.may_move:
            memory = self.memory = self._sandbox.memory()
        answer = _CALL.unpack_from(memory, layout.job)
        if (end := layout.end + 4 * answer[4]) > len(memory):
            memory = self.memory = self._sandbox.memory()
        trace, state = array("i"), array("i")
        trace.frombytes(memory[layout.end : end])
        state.frombytes(memory[: layout.state_size])
        self._listed, self._loaded = answer[5:], state
        return Transition(trace, state, answer[2] if settling else None, answer[3])


def _candidate(layout: Layout, move: tuple[int, ...]) -> Candidate:
    """A move as the module numbers it, among all options, as a candidate of its decision."""
    first = layout.first_options[bisect(layout.first_options, move[0]) - 1]
    return move[0] - first, *move[1 : 1 + len(layout.options[move[0]].picks)]

"""Chooses between the engines, and changes over to the compiled one once that pays."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import cached_property, partial
from time import perf_counter
from typing import TypeVar, cast, get_args

from hoyle import wasm
from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import Engine, Listing, State, Transition
from hoyle.core.program import Program
from hoyle.errors import HoyleError, UsageError, echoed
from hoyle.interpreter import Interpreter
from hoyle.types import EngineName

Result = TypeVar("Result")

_COMPILER = "hoyle-compiler"
_SECONDS_BEFORE_COMPILING = 0.25
"""About what it takes to compile a ruleset, so that compiling at worst doubles the time spent."""


class Engines:
    """The engines of one program."""

    def __init__(self, program: Program) -> None:
        self._program = program
        self.interpreter = Interpreter(program)
        self._by_name = Memo(self._first)
        self.for_game: Callable[[str | None], Engine] = self._by_name.__getitem__
        """The engine for a game's next move, which waits for none that it did not ask for."""

    @cached_property
    def compiled(self) -> "wasm.Engine":
        return wasm.Engine(self._program)

    def named(self, name: str | None) -> Engine:
        """The engine that a caller asks for. With no name, it is the faster, at whatever wait."""
        if checked_engine(name) == "interpreter" or not (name or wasm.available()):
            return self.interpreter
        return self.compiled

    def _first(self, name: str | None) -> Engine:
        warming = name is None and wasm.available()
        return _Warming(self._program, self.change_over_soon) if warming else self.named(name)

    def change_over(self) -> None:
        """Compiles the program and makes that the default. One that cannot be stays interpreted."""
        with suppress(HoyleError, MemoryError):
            self.compiled.start(None)
            self._by_name[None] = self.compiled

    def change_over_soon(self) -> None:
        """Begins `change_over` in a thread. Calling that as well waits for the thread's result."""
        with suppress(RuntimeError):  # The system has no thread to spare, or Python is exiting.
            threading.Thread(target=self.change_over, name=_COMPILER, daemon=True).start()


class _Warming(Interpreter):
    """The first tier: interprets, and has the program compiled in a thread once it is hot."""

    def __init__(self, program: Program, compile_: Callable[[], None]) -> None:
        super().__init__(program)
        self._compile = compile_
        self._seconds_left = _SECONDS_BEFORE_COMPILING

    def legal(self, state: State, seat: int) -> Listing:
        return self._timed(partial(super().legal, state, seat))

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        return self._timed(partial(super().play, state, seat, candidate, generator))

    def read(self, state: State, reading: int, arguments: Sequence[int] = ()) -> tuple[int, ...]:
        return self._timed(partial(super().read, state, reading, arguments))

    def _timed(self, work: Callable[[], Result]) -> Result:
        began = perf_counter()
        result = work()
        self._seconds_left -= perf_counter() - began
        if self._seconds_left < 0:
            self._seconds_left = float("inf")
            self._compile()
        return result


def finish_compiling() -> None:
    """Waits for the threads that are compiling."""
    for thread in threading.enumerate():
        if thread.name == _COMPILER and thread.is_alive():
            thread.join()


if hasattr(os, "register_at_fork"):
    # A child that was forked in mid-compilation would inherit locks that nobody releases.
    os.register_at_fork(before=finish_compiling)


def checked_engine(name: str | None) -> EngineName | None:
    if name not in (None, *get_args(EngineName)):
        raise UsageError(f"there is no engine {echoed(name)}; choose 'interpreter' or 'wasm'")
    return cast("EngineName | None", name)

"""Chooses between the engines, and changes over to the compiled one once that pays."""

import threading
from collections.abc import Callable
from contextlib import suppress
from functools import cached_property, partial
from time import perf_counter
from typing import TypeVar

from hoyle import wasm
from hoyle.cache import Memo
from hoyle.core.decisions import Candidate
from hoyle.core.engine import Engine, Listing, State, Transition
from hoyle.core.program import Program
from hoyle.errors import HoyleError, UsageError, echoed
from hoyle.interpreter import Interpreter

Result = TypeVar("Result")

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
        return _Warming(self._program, self) if warming else self.named(name)

    def change_over(self, compiled: Engine) -> None:
        """Compiles the program and makes that the default. One that cannot be stays interpreted."""
        with suppress(HoyleError, MemoryError):
            compiled.start(None)
            self._by_name[None] = compiled


class _Warming(Interpreter):
    """The first tier: interprets, and has the program compiled in a thread once it is hot."""

    def __init__(self, program: Program, engines: Engines) -> None:
        super().__init__(program, engines.interpreter)
        self._engines = engines
        self._seconds_left = _SECONDS_BEFORE_COMPILING

    def legal(self, state: State, seat: int) -> Listing:
        return self._timed(lambda: self._engines.interpreter.legal(state, seat))

    def play(
        self, state: State, seat: int, candidate: Candidate, generator: int | None
    ) -> Transition:
        interpreter = self._engines.interpreter
        return self._timed(lambda: interpreter.play(state, seat, candidate, generator))

    def _timed(self, work: Callable[[], Result]) -> Result:
        began = perf_counter()
        result = work()
        self._seconds_left -= perf_counter() - began
        if self._seconds_left < 0:
            self._seconds_left = float("inf")
            with suppress(RuntimeError):  # The system has no thread to spare, or Python is exiting.
                change_over = partial(self._engines.change_over, self._engines.compiled)
                threading.Thread(target=change_over, daemon=True).start()
        return result


def checked_engine(name: str | None) -> str | None:
    if name not in (None, "interpreter", "wasm"):
        raise UsageError(f"there is no engine {echoed(name)}; choose 'interpreter' or 'wasm'")
    return name

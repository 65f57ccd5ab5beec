"""Hoyle's use of wasmtime, which is imported when it is first needed. No other file knows of it."""

import ctypes
import sys
import threading
from collections.abc import Callable
from functools import cache, partial
from importlib import import_module
from typing import Any

from hoyle.errors import HoyleError
from hoyle.wasm.layout import PAGE

_UNCHECKED = "wasmtime_func_call_unchecked"
_MAKING_ENGINE = threading.Lock()


class Trap(Exception):
    """A call into a module was stopped. The text is wasmtime's reason."""


@cache
def wasmtime() -> Any:
    try:
        return import_module("wasmtime")
    except ImportError:
        raise HoyleError(
            "The compiled engine needs wasmtime. Install it with: pip install wasmtime"
        ) from None


@cache
def _kept_at_exit(name: str) -> Any:
    """A class of wasmtime's, without the finalizer's traceback when it outlives its own module."""
    base, finalizing = getattr(wasmtime(), name), sys.is_finalizing
    return type(name, (base,), {"__del__": lambda self: finalizing() or base.__del__(self)})


def _engine() -> Any:
    """The one engine. Threads must not each make their own, as its code runs in no other."""
    with _MAKING_ENGINE:
        return _new_engine()


@cache
def _new_engine() -> Any:
    config = wasmtime().Config()
    # A pool of compiler threads would not survive a fork, and the child would wait on it for ever.
    config.parallel_compilation = False
    # With signals, a fault in a rule would kill any program that has since changed its handlers, as
    # `faulthandler` does. Explicit checks cost up to a quarter of the speed.
    config.signals_based_traps = False
    if _address_space_is_capped():
        # wasmtime would otherwise reserve 4 GB of addresses for each memory.
        config.memory_reservation = config.memory_reservation_for_growth = 0
        config.memory_guard_size = PAGE
    return _kept_at_exit("Engine")(config)


@cache
def _address_space_is_capped() -> bool:
    if sys.platform == "win32":
        return False
    import resource

    return resource.getrlimit(resource.RLIMIT_AS)[0] != resource.RLIM_INFINITY


def assemble(text: str) -> bytes:
    """The binary form of a module's text."""
    return bytes(wasmtime().wat2wasm(text))


def machine_code(binary: bytes) -> object:
    """A module compiled for this processor."""
    return _kept_at_exit("Module")(_engine(), binary)


class Sandbox:
    """An instance of some machine code, in a store of its own."""

    def __init__(self, code: object) -> None:
        self.may_move = _address_space_is_capped()
        """Whether the memory may move when it grows, so that no view of it outlasts a call."""
        self._store = store = _kept_at_exit("Store")(_engine())
        try:
            self._exports = wasmtime().Instance(store, code, []).exports(store)
        except wasmtime().WasmtimeError as error:
            raise HoyleError(f"The compiled engine cannot get memory: {_reason(error)}") from None

    def call(self, name: str, *arguments: int) -> int:
        """Calls an export through wasmtime's public interface."""
        try:
            result: int = self._exports[name](self._store, *arguments)
        except wasmtime().Trap as trap:
            raise Trap(_reason(trap)) from None
        return result

    def procedure(self, name: str) -> Callable[[], object]:
        """An export that has no parameters and no result, as a function that is quick to call."""
        try:
            return self._unchecked(self._exports[name])
        except (AttributeError, ImportError):
            return partial(self.call, name)

    def _unchecked(self, export: Any) -> Callable[[], None]:
        """The C function `wasmtime_func_call_unchecked`, which is some 20 times quicker to call.

        The package does not make it public. Every private name is looked up here and now, so that
        a version which lacks one falls back on `call`.
        """
        ffi, store = import_module("wasmtime._ffi"), self._store
        trap, values = ctypes.c_void_p(), ffi.wasmtime_val_raw_t()
        # Without `argtypes`, ctypes passes these on as they are, and checks nothing at each call.
        function = ffi.dll[_UNCHECKED]
        function.restype = ctypes.c_void_p
        arguments = store._context(), ctypes.byref(export._func), ctypes.byref(values)
        call = partial(function, *arguments, ctypes.c_size_t(0), ctypes.byref(trap))
        own_trap, own_error = wasmtime().Trap._from_ptr, wasmtime().WasmtimeError._from_ptr
        trap_type, error_type = map(ctypes.POINTER, (ffi.wasm_trap_t, ffi.wasmtime_error_t))
        # The context points into the store, which must live as long as the function does.
        vars(call)["store"] = store

        def procedure() -> None:
            if error := call():
                raise Trap(_reason(own_error(ctypes.cast(error, error_type))))
            if trap:
                address, trap.value = trap.value or 0, None
                raise Trap(_reason(own_trap(ctypes.cast(address, trap_type))))

        return procedure

    def memory(self, size: int = 0) -> memoryview:
        """The bytes of the memory, grown to at least this size. Growing spoils earlier views."""
        memory = self._exports["memory"]
        if (pages := -(-size // PAGE) - memory.size(self._store)) > 0:
            try:
                memory.grow(self._store, pages)
            except wasmtime().WasmtimeError:
                raise HoyleError(f"The compiled engine cannot get {size:,} bytes.") from None
        buffer = memory.get_buffer_ptr(self._store)
        # A view may outlive the instance, and must not be left pointing at freed memory.
        buffer.owner = self._store
        return memoryview(buffer).cast("B")


def _reason(error: Exception) -> str:
    return str(error).strip().splitlines()[-1].strip()

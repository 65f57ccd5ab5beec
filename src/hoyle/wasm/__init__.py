"""The compiled engine: turns the core into a WebAssembly module, and runs it with wasmtime.

A call into the module costs more than a move inside it, so whole playouts and whole batches run
there. The module imports nothing and holds only integers, never text from a rule file, so it
serves JavaScript as it stands. Nothing here is loaded until it is first used.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

from hoyle.core.engine import Counts, Results

if TYPE_CHECKING:
    from hoyle.wasm.batch import Batch
    from hoyle.wasm.engine import Engine
    from hoyle.wasm.layout import Build
    from hoyle.wasm.module import Module, compile_module

__all__ = [
    "Batch",
    "Build",
    "Counts",
    "Engine",
    "Module",
    "Results",
    "available",
    "compile_module",
]

_HOMES = {
    "Batch": "batch",
    "Build": "layout",
    "Engine": "engine",
    "Module": "module",
    "compile_module": "module",
}


def available() -> bool:
    """Whether wasmtime is installed."""
    return find_spec("wasmtime") is not None


def __getattr__(name: str) -> object:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)

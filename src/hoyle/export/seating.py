"""The two files of one seating."""

from collections.abc import Sequence

from hoyle import Rules
from hoyle.bots.search.compiled import SearchModule
from hoyle.export.metadata import Json, metadata
from hoyle.export.positions import masks_json, snapshot_json
from hoyle.export.search import search_json
from hoyle.wasm import Build, Module, compile_module


def seating_files(rules: Rules, seats: Sequence[str]) -> tuple[bytes, Json]:
    """A module and its tables. The modules for search and previews are custom sections of it."""
    setup = rules.setup(seats)
    program, guarded = setup.program, setup.previews.guarded
    module, search = compile_module(program, Build.FULL), SearchModule(program)
    binary = module.binary() + _section(b"search", search.module)
    if guarded is not program:
        binary += _section(b"preview", compile_module(guarded, Build.FULL))
    return binary, {
        **metadata(rules, seats, module),
        "search": search_json(program, search),
        "snapshot": snapshot_json(setup),
        "masks": masks_json(setup),
    }


def _section(name: bytes, module: Module) -> bytes:
    content = _leb128(len(name)) + name + module.binary()
    return b"\0" + _leb128(len(content)) + content


def _leb128(number: int) -> bytes:
    rest = _leb128(number >> 7) if number > 127 else b""
    return bytes([number & 127 | bool(rest) << 7]) + rest

"""Runs a module, and moves integers in and out of its memory."""

import struct
from collections.abc import Sequence

from hoyle.errors import HoyleError, PlayFault, UsageError
from hoyle.wasm import binding
from hoyle.wasm.layout import JOB_FIELDS
from hoyle.wasm.module import Module

_MOST_MEMORY = 2**31


class Native:
    """A module as machine code, which any number of instances share."""

    def __init__(self, module: Module) -> None:
        self.module = module
        self.code = binding.machine_code(module.binary())


class Instance:
    """A module with a memory of its own. Only one thread may use it at a time."""

    def __init__(self, native: Native) -> None:
        self.module = native.module
        self.layout = native.module.layout
        self._sandbox = binding.Sandbox(native.code)
        self.memory = self._sandbox.memory()

    def call(self, name: str, *arguments: int) -> int:
        """Calls an export."""
        try:
            return self._sandbox.call(name, *arguments)
        except binding.Trap as trap:
            raise self._error(trap) from None

    def reserve(self, size: int) -> int:
        """The address of the heap, once it has room for so many bytes."""
        if self.layout.end + size > _MOST_MEMORY:
            raise UsageError(f"That takes {size:,} bytes at once. Ask for fewer games at a time.")
        if self.layout.end + size > len(self.memory):
            self.memory = self._sandbox.memory(self.layout.end + size)
        return self.layout.end

    def read(self, code: str, address: int, count: int = 1) -> tuple[int, ...]:
        return struct.unpack_from(f"<{count}{code}", self.memory, address)

    def write(self, code: str, address: int, values: Sequence[int]) -> None:
        struct.pack_into(f"<{len(values)}{code}", self.memory, address, *values)

    def write_state(self, address: int, state: Sequence[int]) -> None:
        if 4 * len(state) != self.layout.state_size:
            size = self.layout.state_size // 4
            raise UsageError(f"A state of these rules has {size} integers, and not {len(state)}.")
        self.write("i", address, state)

    def set_job(self, **fields: int) -> None:
        """Fills in the job. A field that is not given is 0."""
        values = [fields.get(name, 0) % 2**64 for name in JOB_FIELDS]
        self.write("Q", self.layout.job, values + [0] * (self.layout.seats - 1))

    def _error(self, trap: binding.Trap) -> HoyleError:
        """The fault that a module stopped at. It may have grown its memory before that."""
        self.memory = self._sandbox.memory()
        (index,) = self.read("i", self.layout.fault)
        self.write("i", self.layout.fault, [0])
        if not index:
            return HoyleError(f"The compiled engine could not go on: {trap}")
        return PlayFault([self.module.faults[index - 1]])

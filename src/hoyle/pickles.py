"""Lets old pickles find classes and functions that have moved.

A pickle names a module and an attribute. Python imports a module's packages first, so a package's
`__init__` is the place to say where the contents of its former modules are now.
"""

import sys
from importlib import import_module
from types import ModuleType


def moved(old: str, new: str, **renamed: str) -> None:
    """Makes the module `old` stand for `new`, which is imported only if a pickle needs it."""

    def find(name: str) -> object:
        if name.startswith("__"):
            raise AttributeError(name)
        return getattr(import_module(new), renamed.get(name, name))

    alias = sys.modules[old] = ModuleType(old)
    vars(alias)["__getattr__"] = find

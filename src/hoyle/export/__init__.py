"""Writes rules as a folder that JavaScript imports, and that needs no Python to run.

Each `seating` becomes a WebAssembly module, which holds all the rule logic, and `metadata` that
gives its integers their names and words. The `wrapper` is the same for every game. Text from a rule
file goes only into JSON, and never into code.
"""

from hoyle.export.folder import export

__all__ = ["export"]

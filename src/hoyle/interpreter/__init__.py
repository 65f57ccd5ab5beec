"""The interpreter: runs the core in pure Python, and so defines what a ruleset means.

Each part of a program becomes a closure the first time that play reaches it, so loading costs
little and no move walks a tree. Closures keep nothing of any game: all that changes is in the
`Memory` that they are handed, so one `Machine` serves many games on many threads.
"""

from hoyle.interpreter.choices import Candidate, picks
from hoyle.interpreter.machine import Chooser, Machine
from hoyle.interpreter.memory import Memory
from hoyle.interpreter.playouts import Engine, random_move
from hoyle.interpreter.statements import Record
from hoyle.interpreter.why_not import Objection, objection

__all__ = [
    "Candidate",
    "Chooser",
    "Engine",
    "Machine",
    "Memory",
    "Objection",
    "Record",
    "objection",
    "picks",
    "random_move",
]

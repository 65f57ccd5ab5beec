"""The interpreter: runs the core in pure Python, and so defines what a ruleset means.

Each part of a program becomes a closure the first time that play reaches it, so loading costs
little and no move walks a tree. Closures keep nothing of any game: all that changes is in the
`Memory` that they are handed, so one `Machine` serves many games on many threads.
"""

from hoyle.core.decisions import Candidate
from hoyle.core.engine import Record
from hoyle.interpreter.choices import picks
from hoyle.interpreter.engine import Interpreter
from hoyle.interpreter.machine import Machine
from hoyle.interpreter.memory import Memory

random_move = Machine.random_move

__all__ = ["Candidate", "Interpreter", "Machine", "Memory", "Record", "picks", "random_move"]

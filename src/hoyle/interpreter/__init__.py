"""The interpreter: runs the core in pure Python, and so defines what a ruleset means.

Each part of a program becomes a closure the first time that play reaches it, so loading costs
little and no move walks a tree. Closures keep nothing of any game: all that changes is in the
`Memory` that they are handed, so one `Machine` serves many games on many threads.
"""

from hoyle.interpreter.engine import Interpreter

__all__ = ["Interpreter"]

"""The names under which the machine reaches the compiler's domains."""

from hoyle.interpreter.expressions import Compiler, Members

__all__ = ["Members", "members"]

members = Compiler.members

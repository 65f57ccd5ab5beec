"""The name under which the machine reaches the compiler's sequences."""

from hoyle.interpreter.expressions import Compiler

items = Compiler.items

"""Checks a ruleset and lowers it to the core, for one seating and one choice of settings.

A type here is the set of all that a value could be, so checking also sizes everything. Rules need
no declared types: definitions and actions are inlined wherever they are used, and procedures and
triggers are lowered once for each kind of arguments, and called.

`declarations` declares what a game has, `expressions` lowers expressions, `flow` lowers the order
of play, and `program` runs them all.
"""

from hoyle.check.program import (
    TracedProgram,
    check,
    outline,
    players_of,
    review,
    script,
    settings_of,
)
from hoyle.check.seating import Outline
from hoyle.check.values import Setting

__all__ = [
    "Outline",
    "Setting",
    "TracedProgram",
    "check",
    "outline",
    "players_of",
    "review",
    "script",
    "settings_of",
]

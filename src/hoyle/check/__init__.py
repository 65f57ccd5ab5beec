"""Checks a ruleset and lowers it to the core, for one seating and one choice of settings.

A type here is the set of all that a value could be, so checking also sizes everything. Definitions,
procedures, actions and triggers are written out wherever they are used. That is why they need no
declared types, and why the flow's place fits in a few slots: there is no stack of calls to keep.

`parts` declares what a game has, `values` lowers expressions, `flow` lowers the order of play, and
`program` runs them all.
"""

from hoyle.check.program import check, outline, players_of, review, script, scripts
from hoyle.check.seating import Outline
from hoyle.check.values import Setting

__all__ = ["Outline", "Setting", "check", "outline", "players_of", "review", "script", "scripts"]

"""Bots, which play any ruleset.

A bot is anything with a `choose` method. It is handed a `Situation`, which holds what one seat has
seen, so it cannot cheat by mistake.
"""

from hoyle.bots.base import Bot, Situation, ask
from hoyle.bots.determinize import Dealer
from hoyle.bots.registry import DEFAULT, LEVELS, NAMES, make
from hoyle.pickles import moved

moved("hoyle.bots.asking", "hoyle.bots.base")
moved("hoyle.bots.naming", "hoyle.bots.registry")
moved("hoyle.bots.situation", "hoyle.bots.base")
moved("hoyle.bots.uniform", "hoyle.bots.base")
moved("hoyle.bots.worlds", "hoyle.bots.determinize")
moved("hoyle.bots.worlds.dealer", "hoyle.bots.determinize.dealer")

__all__ = ["DEFAULT", "LEVELS", "NAMES", "Bot", "Dealer", "Situation", "ask", "make"]

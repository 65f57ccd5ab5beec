"""The library: rules, games, moves, who sees what, and saves.

An engine knows only integers. This layer gives them names, keeps each game's past, and passes
all that it shows through `sight`. `Setup`, `game_at` and `setup_of` are for Hoyle's own tools.
"""

from hoyle.game.events import Event
from hoyle.game.game import Game, game_at, setup_of
from hoyle.game.moves import Argument, Move
from hoyle.game.playouts import Playouts
from hoyle.game.restoring import restore
from hoyle.game.rules import Rules, load, loads
from hoyle.game.setup import Setup
from hoyle.game.views import REFEREE, Viewer
from hoyle.pickles import moved

moved("hoyle.game.sight", "hoyle.game.views")

__all__ = [
    "REFEREE",
    "Argument",
    "Event",
    "Game",
    "Move",
    "Playouts",
    "Rules",
    "Setup",
    "Viewer",
    "game_at",
    "load",
    "loads",
    "restore",
    "setup_of",
]

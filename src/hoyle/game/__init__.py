"""The library: rules, games, moves, who sees what, and saves.

An engine knows only integers. This layer gives them names, keeps each game's past, and passes
all that it shows through `views`. What `hoyle` itself does not export is for Hoyle's own tools.
"""

from hoyle.game.events import Event
from hoyle.game.game import (
    Game,
    NoLegalMove,
    game_at,
    is_arranged,
    latest_step,
    new_game,
    setup_of,
    state_of,
)
from hoyle.game.history import Step, steps_to
from hoyle.game.moves import Argument, Move, candidate_of
from hoyle.game.playouts import Playouts
from hoyle.game.rules import Rules, load, loads, restore
from hoyle.game.setup import Setup
from hoyle.game.views import REFEREE, Viewer
from hoyle.pickles import moved

moved("hoyle.game.restoring", "hoyle.game.rules")
moved("hoyle.game.sight", "hoyle.game.views")

__all__ = [
    "REFEREE",
    "Argument",
    "Event",
    "Game",
    "Move",
    "NoLegalMove",
    "Playouts",
    "Rules",
    "Setup",
    "Step",
    "Viewer",
    "candidate_of",
    "game_at",
    "is_arranged",
    "latest_step",
    "load",
    "loads",
    "new_game",
    "restore",
    "setup_of",
    "state_of",
    "steps_to",
]

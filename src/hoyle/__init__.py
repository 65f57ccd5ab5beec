"""Hoyle runs board and card games from plain-text rule files."""

from hoyle.core.visibility import EventKind
from hoyle.errors import (
    HoyleError,
    IllegalMove,
    PlayFault,
    Problem,
    RulesError,
    SaveError,
    UsageError,
)
from hoyle.game import REFEREE, Argument, Event, Game, Move, Playouts, Rules, load, loads, restore
from hoyle.game.catalogue import catalogue
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.variants import bundled, bundled_variants

__all__ = [
    "REFEREE",
    "Argument",
    "Event",
    "EventKind",
    "Game",
    "HoyleError",
    "IllegalMove",
    "Limits",
    "Move",
    "PlayFault",
    "Playouts",
    "Problem",
    "Rules",
    "RulesError",
    "SaveError",
    "Source",
    "UsageError",
    "bundled",
    "bundled_variants",
    "catalogue",
    "load",
    "loads",
    "restore",
]

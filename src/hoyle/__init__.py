"""Hoyle runs board and card games from plain-text rule files."""

TYPE_CHECKING = False
if TYPE_CHECKING:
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
    from hoyle.game import (
        REFEREE,
        Argument,
        Event,
        Game,
        Move,
        Playouts,
        Rules,
        load,
        loads,
        restore,
    )
    from hoyle.game.catalogue import catalogue
    from hoyle.limits import Limits
    from hoyle.source import Source
    from hoyle.variants import bundled, bundled_variants
else:
    _MODULES = {
        "core.visibility": "EventKind",
        "errors": "HoyleError IllegalMove PlayFault Problem RulesError SaveError UsageError",
        "game": "REFEREE Argument Event Game Move Playouts Rules load loads restore",
        "game.catalogue": "catalogue",
        "limits": "Limits",
        "source": "Source",
        "variants": "bundled bundled_variants",
    }

    def __getattr__(name: str) -> object:
        """The library loads on first use, so that a command is ready for Ctrl-C before that."""
        from importlib import import_module

        for module, names in _MODULES.items():
            if name in names.split():
                return globals().setdefault(name, getattr(import_module(f"hoyle.{module}"), name))
        raise AttributeError(f"module 'hoyle' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return sorted({*globals(), *__all__})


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

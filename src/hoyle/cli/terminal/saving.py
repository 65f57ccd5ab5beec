"""Where a game at the terminal is saved."""

import json
import os
from collections.abc import Sequence
from itertools import count
from pathlib import Path

import hoyle
from hoyle.cli.options import limits_from
from hoyle.game.saves import FORMAT
from hoyle.limits import NO_LIMIT


def open_save(
    path: str, changed_limits: Sequence[str] | None, language: str | None = None
) -> hoyle.Game:
    limits = limits_from(changed_limits)
    try:
        with open(path, "rb") as file:
            data = file.read(-1 if limits.save_size == NO_LIMIT else limits.save_size + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "that is not a path"
        raise hoyle.SaveError(f"cannot read {path}: {reason}") from None
    try:
        return hoyle.restore(data, limits, language=language)
    except hoyle.SaveError as error:
        raise hoyle.SaveError(f"{path}: {error}") from None


def unused_name(game: hoyle.Game) -> str:
    """`GAME.json`, or `GAME-2.json` if that is taken, and so on."""
    names = (f"{game.rules.name}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
    return next(name for name in names if not os.path.lexists(name))


def save(game: hoyle.Game, path: str) -> None:
    """Writes the game, over nothing but another save."""
    if "\0" in path or (os.path.exists(path) and not _is_save(path)):
        raise hoyle.SaveError(f"{path} is not a saved game, so it is left alone; give a new name")
    game.save(path)


def _is_save(path: str) -> bool:
    try:
        if not os.path.isfile(path):
            return False
        data = Path(path).read_bytes()
        return not data or bool(json.loads(data)["format"] == FORMAT)
    except (OSError, ValueError, TypeError, KeyError, RecursionError):
        return False

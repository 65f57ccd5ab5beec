"""The files of an export, and how they get into their folder."""

import json
import os
import re
from collections.abc import Iterable
from importlib.resources import files
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import Any

from hoyle import Rules, UsageError
from hoyle.errors import printable
from hoyle.export.page import page_files
from hoyle.export.seating import seating_files
from hoyle.game.rules import Players
from hoyle.game.snapshots import rules_digest

FORMAT = "hoyle-export"
VERSION = 2

_MANIFEST = "rules.json"
_PACKAGE = "package.json"
_SEATING = re.compile(r"seating-[0-9]+\.(wasm|json)")
_FILES_OF_VERSION_1 = [
    *("errors.js", "game.js", "index.d.ts", "index.js", "machine.js", "moves.js", "names.js"),
    *("notation.js", "restoring.js", "saves.js", "sight.js"),
]
"""A later manifest lists its export's `files`."""
# With these escaped, the JSON stays text even if it is pasted into a page's script.
_MARKUP = {ord(sign): f"\\u{ord(sign):04x}" for sign in "<>&"}


def export(
    rules: Rules,
    folder: str | os.PathLike[str],
    players: Iterable[Players] | None = None,
    *,
    page: bool = False,
) -> list[Path]:
    """Writes rules for JavaScript, for some seatings or else for each number of players.

    With `page`, the folder is also a site for any static host, in which the game can be played.
    It replaces an earlier export in the folder and no other file, and gives the files' paths.
    """
    seatings = dict.fromkeys(map(rules.outline.seating, players or rules.players))
    contents = _contents(rules, sorted(seatings, key=len), page)
    target = Path(folder)
    try:
        _write(target, contents)
    except OSError as error:
        place = printable(str(error.filename or target))
        raise UsageError(f"cannot write {place}: {error.strerror}") from None
    return [target / name for name in contents]


def _contents(rules: Rules, seatings: list[tuple[str, ...]], page: bool) -> dict[str, bytes]:
    site, scripts = page_files(rules, seatings) if page else {}, _wrapper()
    manifest = _manifest(rules, seatings) | {"files": [*(file.name for file in scripts), *site]}
    contents = {_MANIFEST: _json(manifest), _PACKAGE: _json({"type": "module"})}
    contents |= {
        name: data if isinstance(data, bytes) else _json(data) for name, data in site.items()
    }
    for file in scripts:
        contents[file.name] = file.read_bytes()
    for number, seats in enumerate(seatings, 1):
        contents[f"seating-{number}.wasm"], tables = seating_files(rules, seats)
        contents[f"seating-{number}.json"] = _json(tables)
    return contents


def _manifest(rules: Rules, seatings: list[tuple[str, ...]]) -> dict[str, Any]:
    return {
        "format": FORMAT,
        "version": VERSION,
        "name": rules.name,
        "title": rules.title,
        "language": rules.language.code,
        "variants": rules.variants,
        "settings": dict(rules.settings),
        "changed": {s.name: s.value for s in rules.outline.settings if s.value != s.default},
        "seats": rules.seats,
        "seatings": seatings,
        "digest": list(rules_digest((text for _, text in rules.assembly.texts()), rules.settings)),
        "texts": [{"name": name, "text": text} for name, text in rules.assembly.texts()],
    }


def _json(data: object) -> bytes:
    return json.dumps(data, separators=(",", ":")).translate(_MARKUP).encode() + b"\n"


def _write(folder: Path, contents: dict[str, bytes]) -> None:
    if folder.exists() and not folder.is_dir():
        raise UsageError(f"{printable(str(folder))} is a file, and an export needs a folder")
    folder.mkdir(parents=True, exist_ok=True)
    present = {path.name for path in folder.iterdir()}
    present |= {f"static/{path.name}" for path in folder.glob("static/*")}
    is_export = _holds_export(folder)
    earlier = present & _earlier_files(folder, present) if is_export else set()
    if not is_export and _PACKAGE in present and not _declares_modules(folder / _PACKAGE):
        raise UsageError(
            f'{printable(str(folder / _PACKAGE))} does not say "type": "module", '
            "which an export needs; choose another folder"
        )
    if clashes := sorted(present & contents.keys() - earlier - {_PACKAGE}):
        raise UsageError(
            f"{printable(str(folder / clashes[0]))} is no part of an export, and would be lost; "
            "choose another folder"
        )
    for name in earlier - contents.keys():
        (folder / name).unlink()
    # The manifest is first, so that an export that is cut short can be run again.
    for name, content in contents.items():
        # Whoever publishes the folder adds to its package.json.
        if name != _PACKAGE or name not in present:
            (folder / name).parent.mkdir(exist_ok=True)
            (folder / name).write_bytes(content)


def _holds_export(folder: Path) -> bool:
    manifest = folder / _MANIFEST
    return manifest.is_file() and f'"{FORMAT}"'.encode() in manifest.read_bytes()[:40]


def _earlier_files(folder: Path, present: set[str]) -> set[str]:
    """The names that belong to the export which a folder holds."""
    try:
        listed = {*json.loads((folder / _MANIFEST).read_bytes()).get("files", _FILES_OF_VERSION_1)}
    except (ValueError, TypeError):  # The manifest is damaged.
        listed = {file.name for file in _wrapper()}
    return {_MANIFEST, *listed, *filter(_SEATING.fullmatch, present)}


def _wrapper() -> list[Traversable]:
    return sorted(files("hoyle.export").joinpath("wrapper").iterdir(), key=str)


def _declares_modules(package: Path) -> bool:
    return bool(re.search(rb'"type"\s*:\s*"module"', package.read_bytes()))

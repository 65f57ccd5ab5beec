"""Finds and reads rule files. A name from inside a file is only ever matched against a listing."""

import os
import re
import unicodedata
from functools import lru_cache
from pathlib import Path

from attrs import define, field, frozen

from hoyle.bundle import RULESETS
from hoyle.errors import UsageError, did_you_mean, printable
from hoyle.limits import Limits
from hoyle.source import Source
from hoyle.syntax import decode, parse
from hoyle.syntax.changes import Variant
from hoyle.syntax.parsing import measure, too_large
from hoyle.syntax.rules import Ruleset

Given = str | os.PathLike[str] | Source
"""A bundled name, a path or a text."""

_MOST_BYTES_TO_A_CHARACTER = 4


@frozen
class File:
    """A parsed file, under the short name by which `of`, `with` and `after` know it."""

    name: str
    tree: Ruleset | Variant

    @property
    def source(self) -> Source:
        return self.tree.span.source


@define
class Shelf:
    """Loads files, by path or by name from a folder of `GAME.rules` and `GAME/VARIANT.rules`."""

    folder: Path | None
    limits: Limits = Limits()
    _words: int = field(default=0, init=False)
    """In the files opened so far, apart from the folder's own."""

    def games(self) -> tuple[str, ...]:
        return _listing(self.folder) if self.folder else ()

    def variants(self, game: str) -> tuple[str, ...]:
        return _listing(self.folder / game) if self.folder and game in self.games() else ()

    def game(self, name: str) -> File | None:
        return self._take(name) if name in self.games() else None

    def variant(self, game: str, name: str) -> File | None:
        return self._take(game, name) if name in self.variants(game) else None

    def open_game(self, given: Given) -> File:
        """What a caller asks to load: a game, or a variant that names its game."""
        if isinstance(given, str):
            if found := self.game(given):
                return found
            owner, _, name = given.rpartition("/")
            owners = [g for g in self.games() if owner in ("", g) and name in self.variants(g)]
            if len(owners) == 1:
                return self._take(owners[0], name)
        return self._open(given, "there is no game called", "bundled games", self.games())

    def open_variant(self, game: str, given: Given) -> File:
        """A variant that a caller asks for."""
        if isinstance(given, str) and (found := self.variant(game, given.removeprefix(f"{game}/"))):
            return found
        missing = f"{printable(game)} has no variant called"
        return self._open(given, missing, "bundled variants", self.variants(game))

    def _open(self, given: Given, missing: str, plural: str, known: tuple[str, ...]) -> File:
        if isinstance(given, Source):
            return self._parsed(given)
        if not isinstance(given, str | os.PathLike):
            raise UsageError(f"a game or a variant is given by its name or path, not as {given!r}")
        path = os.fsdecode(given)
        if isinstance(given, str) and re.fullmatch(r"[^./\\]*", path) and not os.path.isfile(path):
            near = f" ({near})" if (near := did_you_mean(path, known)) else ""
            choices = f", or one of the {plural}: {', '.join(known)}" if known else ""
            raise UsageError(f"{missing} `{printable(path)}`{near}; give a file's path{choices}")
        return self._parsed(_read(Path(path), path, self.limits))

    def _parsed(self, source: Source) -> File:
        self._words = measure(source, self.limits, self._words)
        return _named(parse(source, self.limits))

    def _take(self, *names: str) -> File:
        assert self.folder is not None
        path = self.folder.joinpath(*names[:-1], f"{names[-1]}.rules")
        return File(names[-1], _parse_again(_read(path, path.name, self.limits), self.limits))


def bundled() -> tuple[str, ...]:
    """The names of the bundled games."""
    return Shelf(RULESETS).games()


def bundled_variants(game: str) -> tuple[str, ...]:
    """The names of a game's bundled variants. A game that is not bundled has none."""
    return Shelf(RULESETS).variants(game)


def file_name(source: Source) -> str:
    """The last part of a source's name, on whichever system it was written."""
    return re.split(r"[/\\]", source.name)[-1]


def slug(title: str) -> str:
    """A title as a short name: `Hide-and-seek` is `hide_and_seek`."""
    return "_".join(re.findall(r"\w+", title.lower())) or "untitled"


def _named(tree: Ruleset | Variant) -> File:
    # Notepad adds `.txt` unasked, and macOS decomposes the letters of a file's name.
    name = unicodedata.normalize("NFC", file_name(tree.span.source))
    stem = name.removesuffix(".txt").removesuffix(".rules")
    return File(stem if re.fullmatch(r"\w[\w .()-]*", stem) else slug(tree.title), tree)


def _listing(folder: Path) -> tuple[str, ...]:
    return tuple(sorted(path.stem for path in folder.glob("*.rules")))


def _read(path: Path, name: str, limits: Limits) -> Source:
    most = (limits.file_size + 1) * _MOST_BYTES_TO_A_CHARACTER
    try:
        with path.open("rb") as file:
            data = file.read(most + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "that is not a path"
        raise UsageError(f"cannot read {printable(name)}: {reason}") from None
    if len(data) > most:
        raise too_large(name, limits)
    return decode(name, data)


_parse_again = lru_cache(maxsize=64)(parse)

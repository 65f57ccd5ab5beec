"""Finds the game that a variant changes, and the variants that it builds on.

A name from inside a file is only matched against what is open and against listings of folders. It
never becomes a path.
"""

import unicodedata
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import lru_cache
from itertools import takewhile
from pathlib import Path

from attrs import frozen
from lsprotocol import types

from hoyle.bundle import RULESETS
from hoyle.errors import RulesError
from hoyle.limits import Limits
from hoyle.lsp.documents import Document
from hoyle.lsp.reading import name_in, rule_lines
from hoyle.source import Source, Span
from hoyle.syntax import decode
from hoyle.syntax.lines import scan, span_of
from hoyle.variants.loader import slug

_LARGEST_FILE = 4 * Limits().file_size


@frozen
class Heading:
    """What a file's first line says, as far as it has been typed."""

    span: Span
    """A variant's name for its game, or else the start of the line."""
    title: str = ""
    is_game: bool = False
    game: str = ""
    builds_on: tuple[str, ...] = ()


@frozen
class Family:
    """A file with those that it needs: the game first, and the file itself last."""

    members: tuple[Document, ...]

    @property
    def own(self) -> Document:
        return self.members[-1]

    def locate(self, span: Span) -> types.Location | None:
        holder = next((d for d in reversed(self.members) if d.source == span.source), None)
        return types.Location(holder.uri, holder.range(span)) if holder else None


@frozen
class Surroundings:
    """The files that one file may name."""

    own: Document
    opened: Sequence[Document]

    def family(self) -> Family:
        heading = heading_of(self.own.source)
        named = (file for file in self.games() if heading.game in _names_of_game(file))
        if not heading.game or (game := next(named, None)) is None:
            return Family((self.own,))
        members, seen = [game], {name_of(self.own)}

        def bring_in(variant: Document) -> None:
            for name in heading_of(variant.source).builds_on:
                if name not in seen and len(seen) <= Limits().variants:
                    seen.add(name)
                    if found := next((d for d in self.variants() if name_of(d) == name), None):
                        bring_in(found)
            members.append(variant)

        bring_in(self.own)
        return Family(tuple(members))

    def games(self) -> Iterator[Document]:
        """The nearest first. A variant in a folder that bears its game's name looks above it."""
        game = heading_of(self.own.source).game
        above = [folder.parent for folder in self._home() if folder.name == game]
        near = self._files([*self._home(), *above, RULESETS])
        return (file for file in near if heading_of(file.source).is_game)

    def variants(self) -> Iterator[Document]:
        """The other variants of the same game, the nearest first."""
        game = heading_of(self.own.source).game
        bundled = [folder for folder in RULESETS.iterdir() if folder.name == game]
        near = self._files([*self._home(), *bundled])
        return (file for file in near if game and heading_of(file.source).game == game)

    def _home(self) -> list[Path]:
        return [self.own.path.parent] if self.own.path else []

    def _files(self, folders: list[Path]) -> Iterator[Document]:
        """What is in the folders, and then what is open. An open file is read as it is typed."""
        typed = {file.path: file for file in self.opened}
        for folder in folders:
            listed = {*folder.glob("*.rules"), *folder.glob("*.rules.txt")}
            for path in sorted(listed | {path for path in typed if path and path.parent == folder}):
                if path != self.own.path and (file := typed.get(path) or self._read(path)):
                    yield file
        yield from (file for file in self.opened if file.uri != self.own.uri)

    def _read(self, path: Path) -> Document | None:
        with suppress(OSError, RulesError):
            if path.is_file() and path.stat().st_size <= _LARGEST_FILE:
                text = _as_an_editor_shows(path.name, path.read_bytes())
                return Document(path.as_uri(), text, self.own.encoding)
        return None


def name_of(document: Document) -> str:
    """The name by which `of`, `with` and `after` know a file."""
    name = unicodedata.normalize("NFC", document.source.name)
    return name.removesuffix(".txt").removesuffix(".rules")


@lru_cache(maxsize=128)
def heading_of(source: Source) -> Heading:
    for lines in rule_lines(source)[:2]:
        tokens = [token for line in lines for token in scan(line)]
        match tokens:
            case ["game", title, *_]:
                return Heading(span_of(tokens[0], source), title[1:-1], is_game=True)
            case ["variant", title, "of", game, *rest]:
                needed = takewhile(lambda token: token != "after" and token.type != "TEXT", rest)
                names = tuple(name_in(token) for token in needed if token not in ("with", ","))
                return Heading(span_of(game, source), title[1:-1], False, name_in(game), names)
    return Heading(Span(source, 1, 1, 1, 1))


def _names_of_game(game: Document) -> tuple[str, str]:
    return name_of(game), slug(heading_of(game.source).title)


def _as_an_editor_shows(name: str, data: bytes) -> str:
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        return decode(name, data).text
    return decode(name, data).text if "\0" in text else text

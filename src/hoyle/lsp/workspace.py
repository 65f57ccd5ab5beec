"""The editor's documents, and how a variant finds its game and the variants that it builds on.

A name from inside a file is only matched against what is open and against listings of folders. It
never becomes a path.
"""

import re
import unicodedata
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property, lru_cache
from itertools import accumulate, takewhile
from pathlib import Path, PurePosixPath
from urllib.parse import unquote, urlsplit

from attrs import frozen
from lsprotocol import types
from pygls.uris import to_fs_path
from pygls.workspace import PositionCodec

from hoyle.bundle import RULESETS
from hoyle.errors import RulesError
from hoyle.limits import Limits
from hoyle.lsp.recovery import name_in, rule_lines
from hoyle.source import Source, Span
from hoyle.syntax import decode
from hoyle.syntax.decoding import tidy
from hoyle.syntax.lines import scan, span_of
from hoyle.variants.loader import slug


@frozen(slots=False)
class Document:
    """The text at a URI, which converts between the editor's positions and Hoyle's.

    Hoyle counts characters in the normalized text. An editor counts code units, in the agreed
    encoding, in the text as it was typed. pygls knows only of the units, and breaks lines at more
    characters than the protocol does.
    """

    uri: str
    text: str
    encoding: str

    @cached_property
    def path(self) -> Path | None:
        """Where it is on disk. A file that has never been saved is nowhere."""
        path = to_fs_path(self.uri)
        return Path(path) if path else None

    @cached_property
    def source(self) -> Source:
        return tidy(Source(PurePosixPath(unquote(urlsplit(self.uri).path)).name, self.text))

    def range(self, span: Span) -> types.Range:
        start = self._position(span.line, span.column)
        return types.Range(start, self._position(span.end_line, span.end_column))

    def point(self, position: types.Position) -> Span:
        """The empty span at a position. One beyond the end of its line is at that end."""
        index = bisect_right(self._typed, position.line, key=lambda line: line[0]) - 1
        text = self._typed[index][1]
        units = list(accumulate(map(PositionCodec(self.encoding).client_num_units, text)))
        offset = self._offsets[index] + _tidy_length(
            text[: bisect_right(units, position.character)]
        )
        offset = min(offset, len(self.source.text))
        line = bisect_right(self._starts, offset)
        column = offset - self._starts[line - 1] + 1
        return Span(self.source, line, column, line, column)

    def _position(self, line: int, column: int) -> types.Position:
        offset = self._starts[min(line, len(self._starts)) - 1] + column - 1
        index = bisect_right(self._offsets, offset) - 1
        number, text = self._typed[index]
        ends = range(1, len(text) + 1)
        end = bisect_right(
            ends, offset - self._offsets[index], key=lambda n: _tidy_length(text[:n])
        )
        return types.Position(number, PositionCodec(self.encoding).client_num_units(text[:end]))

    @cached_property
    def _typed(self) -> list[tuple[int, str]]:
        """The editor's lines with their numbers. CR CR LF ends two of them, and one of Hoyle's."""
        parts = re.split(r"(\r+\n|\r|\n)", self.text)
        numbers = accumulate((end.count("\r") or 1 for end in parts[1::2]), initial=0)
        return list(zip(numbers, parts[::2], strict=True))

    @cached_property
    def _offsets(self) -> list[int]:
        """Where each of the editor's lines starts in the tidied text."""
        return list(accumulate((_tidy_length(text) + 1 for _, text in self._typed[:-1]), initial=0))

    @cached_property
    def _starts(self) -> list[int]:
        """Where each of Hoyle's lines starts in the tidied text."""
        return [0, *(end.end() for end in re.finditer("\n", self.source.text))]


def _tidy_length(text: str) -> int:
    return len(tidy(Source("", text)).text)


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
class FileSet:
    """A file with those that it needs: the game first, and the file itself last."""

    members: tuple[Document, ...]

    @property
    def own(self) -> Document:
        return self.members[-1]

    def locate(self, span: Span) -> types.Location | None:
        holder = next((d for d in reversed(self.members) if d.source == span.source), None)
        return types.Location(holder.uri, holder.range(span)) if holder else None


@frozen
class Workspace:
    """The files that one file may name."""

    own: Document
    opened: Sequence[Document]

    def files(self) -> FileSet:
        heading = heading_of(self.own.source)
        named = (file for file in self.games() if heading.game in _names_of_game(file))
        if not heading.game or (game := next(named, None)) is None:
            return FileSet((self.own,))
        members, seen = [game], {name_of(self.own)}

        def bring_in(variant: Document) -> None:
            for name in heading_of(variant.source).builds_on:
                if name not in seen and len(seen) <= Limits().variants:
                    seen.add(name)
                    if found := next((d for d in self.variants() if name_of(d) == name), None):
                        bring_in(found)
            members.append(variant)

        bring_in(self.own)
        return FileSet(tuple(members))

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

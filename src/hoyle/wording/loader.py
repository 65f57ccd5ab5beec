"""Finds translations: the engine's in `locale/`, and a bundled rule file's beside it."""

import os
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from pathlib import Path

from hoyle.bundle import RULESETS
from hoyle.errors import UsageError, printable
from hoyle.source import Source
from hoyle.syntax import decode
from hoyle.wording.language import ENGLISH, Language

Given = str | os.PathLike[str] | Source | Language
"""A bundled code, or a PO file's path or text."""

LOCALE = Path(__file__).with_name("locale")
_MOST_BYTES = 4_000_000


@cache
def languages() -> tuple[str, ...]:
    """The codes of the bundled languages."""
    return (ENGLISH.code, *sorted(path.stem for path in LOCALE.glob("*.po")))


def load_language(given: Given, game: str = "", variants: Sequence[str] = ()) -> Language:
    """A language for the engine and some rule files. A PO file falls back on the bundled one."""
    if isinstance(given, Language):
        return given
    if not isinstance(given, str | os.PathLike | Source):
        raise UsageError(f"a language is a code or a PO file's path, not {type(given).__name__}")
    if isinstance(given, str) and given in languages():
        return _bundled(given, game, tuple(variants))
    if isinstance(given, str) and re.fullmatch(r"[^./\\]*", given) and not os.path.isfile(given):
        raise UsageError(
            f"there is no language called `{printable(given[:60])}`; give a PO file's path, "
            f"or one of the bundled languages: {', '.join(languages())}"
        )
    return _own(given if isinstance(given, Source) else read_file(given), game, tuple(variants))


def kept(given: Given | None) -> Given | None:
    """A server's own language, checked now, and as a value that needs its file no longer."""
    if given is None:
        return None
    load_language(given)
    return (
        given if isinstance(given, Source | Language) or given in languages() else read_file(given)
    )


def bundled_files(code: str, game: str, variants: Sequence[str]) -> list[Path]:
    """Later ones take precedence. A rule file's name is only ever matched against a listing."""
    if code not in languages()[1:]:
        return []
    known = {path.relative_to(RULESETS).as_posix(): path for path in RULESETS.rglob(f"*.{code}.po")}
    wanted = [f"{name}.{code}.po" for name in (game, *(f"{game}/{each}" for each in variants))]
    return [LOCALE / f"{code}.po", *(known[name] for name in wanted if name in known)]


def read_file(path: str | os.PathLike[str]) -> Source:
    name = os.fsdecode(path)
    try:
        with open(path, "rb") as file:
            data = file.read(_MOST_BYTES + 1)
    except (OSError, ValueError) as error:
        reason = error.strerror if isinstance(error, OSError) else "that is not a path"
        raise UsageError(f"cannot read {printable(name)}: {reason}") from None
    if len(data) > _MOST_BYTES:
        raise _too_large(name)
    return decode(name, data)


@lru_cache(maxsize=64)
def _bundled(code: str, game: str, variants: tuple[str, ...]) -> Language:
    layers = [_parsed(read_file(path)) for path in bundled_files(code, game, variants)]
    return _layered(code, layers) if layers else ENGLISH


@lru_cache(maxsize=8)
def _own(source: Source, game: str, variants: tuple[str, ...]) -> Language:
    if len(source.text) > _MOST_BYTES:
        raise _too_large(source.name)
    own = _parsed(source)
    return _layered(own.code or ENGLISH.code, [_bundled(own.code, game, variants), own])


@lru_cache(maxsize=64)
def _parsed(source: Source) -> Language:
    from hoyle.wording import po  # Only a translation needs polib.

    return po.read(source)


def _layered(code: str, layers: Sequence[Language]) -> Language:
    return Language(code, {k: v for layer in layers for k, v in layer.translations.items()})


def _too_large(name: str) -> UsageError:
    return UsageError(f"{printable(name)} is larger than {_MOST_BYTES:,} bytes, the limit")

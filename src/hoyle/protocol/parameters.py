"""Checks the parameters of a call. A name means the same in every method that has it."""

import re
import unicodedata
from collections.abc import Callable, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from hoyle import UsageError, bundled, bundled_variants
from hoyle.errors import did_you_mean, printable
from hoyle.source import Source
from hoyle.wording import languages

Parameters = Mapping[str, bool]
"""A method's parameters in order, each with whether it must be given."""

_SURROGATE = re.compile("[\ud800-\udfff]")
_EXACT = 2**53


class _Wanted(Exception):
    """A value is not what its parameter takes, which the message names."""


def arguments(method: str, takes: Parameters, given: list[Any] | dict[str, Any]) -> dict[str, Any]:
    """The arguments for a method, from those given by name or in order. `null` leaves one out."""
    usage = f"`{method}` takes {', '.join(f'`{name}`' for name in takes) or 'no parameters'}"
    if isinstance(given, list):
        if len(given) > len(takes):
            raise UsageError(f"there are too many parameters; {usage}")
        given = dict(zip(takes, given, strict=False))
    for name in given:
        if name not in takes:
            raise UsageError(f"there is no parameter {quoted(name)}; {usage}")
    read = {}
    for name, required in takes.items():
        if given.get(name) is not None:
            try:
                read[name] = _READERS[name](given[name])
            except _Wanted as wanted:
                raise UsageError(f"`{name}` must be {wanted}") from None
        elif required:
            raise UsageError(f"`{name}` is missing; {usage}")
    return read


def quoted(text: str) -> str:
    """A client's text, made fit for a message."""
    return f"`{printable(text[:60])}`"


def _text(value: object) -> str:
    if not isinstance(value, str):
        raise _Wanted("a string")
    if half := _SURROGATE.search(value):
        raise _Wanted(f"whole characters, and \\u{ord(half[0]):04x} is half of a pair")
    return value


def _name(value: object) -> str:
    return unicodedata.normalize("NFC", _text(value))


def _flag(value: object) -> bool:
    if not isinstance(value, bool):
        raise _Wanted("true or false")
    return value


def _whole(value: object, wanted: str = "a whole number") -> int:
    # Some languages have only one kind of number, and write 4 as 4.0.
    if type(value) is int or (type(value) is float and value.is_integer() and abs(value) <= _EXACT):
        return int(value)
    raise _Wanted(wanted)


def _seed(value: object) -> int:
    if isinstance(value, str) and re.fullmatch("-?[0-9]{1,20}", value):
        return int(value)
    return _whole(value, "a whole number, or its digits in a string")


def _players(value: object) -> int | list[str]:
    if isinstance(value, list) and all(isinstance(seat, str) for seat in value):
        return [_name(seat) for seat in value]
    return _whole(value, "a number or a list of seats")


def _settings(value: object) -> dict[str, int | str]:
    wanted = "an object whose values are whole numbers, names, true or false"
    if not isinstance(value, dict):
        raise _Wanted(wanted)
    return {
        _name(name): _name(v) if isinstance(v, str) else v if type(v) is bool else _whole(v, wanted)
        for name, v in value.items()
    }


def _file(value: object) -> str | Path | Source:
    match value:
        case str():
            return _bundled(_text(value))
        case {"path": str(path), **rest} if not rest:
            return Path(_text(path))
        case {"text": str(text), **rest} if rest.keys() <= {"name"}:
            return Source(_text(rest.get("name", "<text>")), _text(text))
    raise _Wanted('a bundled name, {"path": PATH} or {"name": NAME, "text": TEXT}')


def _bundled(name: str) -> str:
    """The library would take any other string for a path, and a client may pass on a stranger's."""
    if name not in (names := _bundled_names()):
        hint = did_you_mean(name[:60], names) or 'for a file, give {"path": PATH}'
        raise UsageError(f"no bundled game or variant is called {quoted(name)}; {hint}")
    return name


@cache
def _bundled_names() -> frozenset[str]:
    pairs = [(game, variant) for game in bundled() for variant in bundled_variants(game)]
    return frozenset([*bundled(), *(variant for _, variant in pairs), *map("/".join, pairs)])


def _language(value: object) -> str | Path | Source:
    if value in languages():
        return str(value)
    with suppress(_Wanted):
        if not isinstance(value, str):
            return _file(value)
    raise _Wanted(f'one of {", ".join(languages())}, {{"path": PATH}} or {{"text": TEXT}}')


def _names(value: object) -> dict[str, str]:
    if not isinstance(value, dict) or not all(isinstance(name, str) for name in value.values()):
        raise _Wanted("an object with a person's name for each of some seats")
    return {_name(seat): _text(name) for seat, name in value.items()}


def _list_of_names(value: object) -> list[str]:
    if not isinstance(value, list) or not all(isinstance(name, str) for name in value):
        raise _Wanted("a list of names")
    return [_name(name) for name in value]


def _files(value: object) -> list[str | Path | Source]:
    if not isinstance(value, list):
        raise _Wanted("a list")
    return [_file(file) for file in value]


_READERS: dict[str, Callable[[object], object]] = {
    **dict.fromkeys(("rules", "game", "handle", "move", "save", "chance", "bot", "engine"), _text),
    **dict.fromkeys(("snapshot", "format", "given", "expression", "reason"), _text),
    **dict.fromkeys(("games", "moves", "since"), _whole),
    **dict.fromkeys(("winners", "dropping"), _list_of_names),
    "file": _file,
    "variants": _files,
    "settings": _settings,
    "players": _players,
    "seed": _seed,
    "seat": _name,
    "referee": _flag,
    "freely": _flag,
    "language": _language,
    "names": _names,
}

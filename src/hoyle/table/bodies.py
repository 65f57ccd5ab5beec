"""Reads what clients send, and says what is wrong with it."""

import json
from collections.abc import Mapping
from typing import Any, TypeVar

from starlette.requests import ClientDisconnect, Request

from hoyle import UsageError, bots
from hoyle.errors import printable
from hoyle.table.records import Player, RulesRequest
from hoyle.table.refusal import Refusal

Value = TypeVar("Value")

_LONGEST_NAME = 40
_IN_WORDS = {
    dict: "an object",
    list: "a list",
    str: "a string",
    int: "a whole number",
    bool: "true or false",
}


async def read(request: Request, most: int) -> dict[str, Any]:
    if request.headers.get("content-type", "").partition(";")[0].strip() != "application/json":
        raise Refusal(415, "bad_request", "Send JSON, as `Content-Type: application/json`.")
    data = bytearray()
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > most:
                raise Refusal(413, "too_large", f"A request can have at most {most:,} bytes.")
        body = json.loads(data)
        # JSON can spell half of a character, which no file or reply could then hold.
        json.dumps(body, ensure_ascii=False).encode()
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise UsageError(f"The request is not JSON: {error}") from None
    return _typed(body, dict, "the request")


def field(
    body: Mapping[str, Any], key: str, kind: type[Value], absent: Value | None = None
) -> Value:
    """A field of a type. It may be left out or `null` only if there is a value for `absent`."""
    value = body.get(key)
    return _typed(absent if value is None else value, kind, key)


def order(body: Mapping[str, Any]) -> RulesRequest:
    settings = field(body, "settings", dict, {})
    if not all(isinstance(value, int | str) for value in settings.values()):
        raise UsageError("Each of `settings` should be a whole number, a flag or a name.")
    text = field(body, "text", str, "")
    return RulesRequest(
        field(body, "game", str, "") or None,
        tuple(_typed(name, str, "variants[]") for name in field(body, "variants", list, [])),
        text if text.strip() else "",
        tuple(settings.items()),
    )


def players(body: Mapping[str, Any]) -> list[Player]:
    return [_player(_typed(entry, dict, "players[]")) for entry in field(body, "players", list)]


def _player(entry: Mapping[str, Any]) -> Player:
    name = field(entry, "name", str, "").strip()
    if len(name) > _LONGEST_NAME:
        raise UsageError(f"A name can have at most {_LONGEST_NAME} characters.")
    return Player(field(entry, "seat", str), printable(name), bot(entry))


def bot(body: Mapping[str, Any]) -> str | None:
    name = field(body, "bot", str, "")
    if name and name not in bots.NAMES:
        raise UsageError(f"There is no bot `{name[:60]}`. Choose from {', '.join(bots.NAMES)}.")
    return name or None


def number(request: Request, key: str) -> int | None:
    """A number in the query, if it is there."""
    text = request.query_params.get(key)
    if text is not None and not (text.isdecimal() and len(text) < 10):
        raise UsageError(f"`{key}` should be a whole number from 0.")
    return None if text is None else int(text)


def _typed(value: object, kind: type[Value], place: str) -> Value:
    if not isinstance(value, kind) or isinstance(value, bool) != (kind is bool):
        raise UsageError(f"`{place}` should be {_IN_WORDS[kind]}.")
    return value

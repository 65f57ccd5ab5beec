"""JSON-RPC 2.0 over lines of strict JSON: requests, notifications, batches and errors."""

import codecs
import json
import logging
import math
import re
from collections.abc import Iterator
from io import BufferedIOBase
from typing import Any, NoReturn

from hoyle import HoyleError, IllegalMove, Limits, PlayFault, RulesError, SaveError, UsageError
from hoyle.errors import did_you_mean
from hoyle.protocol.methods import METHODS, Json, Session, refusal_json
from hoyle.protocol.parameters import arguments, quoted
from hoyle.wording.loader import Given

_LINE_END = re.compile(rb"[\r\n]+")
_CHUNK = 65536
_MOST_DIGITS = 400


class Unreadable(HoyleError):
    """A line is not JSON."""


def lines(source: BufferedIOBase, most: int) -> Iterator[bytes]:
    """Each line that is not blank, as soon as it ends. A long one is cut to `most + 1` bytes."""
    line = bytearray()
    while chunk := source.read1(_CHUNK):
        for index, part in enumerate(_LINE_END.split(chunk)):
            if index:
                yield from _finished(line, most)
            line += part[: most + 1 - len(line)]
    yield from _finished(line, most)


def parse(line: bytes, most: int) -> object:
    """The value on a line, which must be strict JSON in UTF-8, after any byte-order mark."""
    if len(line) > most:
        raise Unreadable(f"the line is longer than the limit of {most:,} bytes")
    if b"\0" in line[:4]:
        raise Unreadable("the line has zero bytes, as UTF-16 does; send UTF-8")
    try:
        text = line.decode().removeprefix("\ufeff")
        return json.loads(text, parse_int=_integer, parse_float=_real, parse_constant=_constant)
    except UnicodeDecodeError as error:
        place = f"byte {error.start + 1} of the line, 0x{line[error.start]:02X},"
        raise Unreadable(f"{place} is not UTF-8; send UTF-8") from None
    except json.JSONDecodeError as error:
        raise Unreadable(f"the line is not JSON, at column {error.colno}: {error.msg}") from None
    except RecursionError:
        raise Unreadable("the line's lists and objects are nested too deeply") from None


def _finished(line: bytearray, most: int) -> Iterator[bytes]:
    whole = bytes(line)
    line.clear()
    if len(whole) > most or whole.removeprefix(codecs.BOM_UTF8).strip():
        yield whole


def _integer(digits: str) -> int:
    if len(digits) > _MOST_DIGITS:
        raise Unreadable(f"the number {digits[:20]}... is too large")
    return int(digits)


def _real(digits: str) -> float:
    if math.isinf(number := float(digits)):
        raise Unreadable(f"the number {digits[:20]} is too large")
    return number


def _constant(name: str) -> NoReturn:
    raise Unreadable(f"{name} is not JSON")


class InvalidRequest(HoyleError):
    """A message is JSON, but no request."""


class UnknownMethod(HoyleError):
    """A request names no method."""


_INTERNAL_ERROR = -32603
# The specification reserves -32768 to -32000, so what only Hoyle knows of counts up from 1.
_CODES: dict[type[HoyleError], int] = {
    Unreadable: -32700,
    InvalidRequest: -32600,
    UnknownMethod: -32601,
    UsageError: -32602,
    IllegalMove: 1,
    RulesError: 2,
    PlayFault: 3,
    SaveError: 4,
    HoyleError: 5,
}


def serve(
    source: BufferedIOBase, sink: BufferedIOBase, limits: Limits, language: Given | None = None
) -> None:
    """Answers each line of `source` on a line of `sink`, until either is closed.

    Examples:
        >>> from io import BytesIO
        >>> request = b'{"jsonrpc": "2.0", "id": 1, "method": "about"}'
        >>> serve(BytesIO(request), sink := BytesIO(), Limits())
        >>> json.loads(sink.getvalue())["result"]["protocol"]
        1
    """
    session = Session(limits, language)
    try:
        for line in lines(source, limits.request_size):
            for piece in _reply(session, line):
                sink.write(piece.encode("ascii"))
            sink.flush()
    except ConnectionError:
        return


def _reply(session: Session, line: bytes) -> Iterator[str]:
    """The reply in pieces, so that a batch of long answers is never in memory at once."""
    limits = session.limits
    try:
        message = parse(line, limits.request_size)
        if isinstance(message, list) and not 0 < len(message) <= limits.batch:
            raise InvalidRequest(f"a batch holds from 1 to {limits.batch:,} requests")
    except HoyleError as error:
        yield _response(None, error=_described(error)) + "\n"
        return
    if isinstance(message, list):
        before = "["
        for response in filter(None, (_answer(session, request) for request in message)):
            yield before + response
            before = ","
        if before == ",":
            yield "]\n"
    elif single := _answer(session, message):
        yield single + "\n"


def _answer(session: Session, request: Any) -> str | None:
    """The response to a request. A notification gets none, even if it fails."""
    id_ = request.get("id") if isinstance(request, dict) else None
    if flaw := _flaw(request):
        return _response(id_ if _is_id(id_) else None, error=_described(InvalidRequest(flaw)))
    try:
        response = _response(id_, result=_call(session, request))
    except HoyleError as error:
        response = _response(id_, error=_described(error))
    except Exception as error:
        # A bug that one call meets must not cost the client all its other games.
        logging.getLogger(__name__).exception("The method %s failed.", request["method"])
        message = f"Hoyle has a bug ({type(error).__name__}); standard error has the details"
        response = _response(id_, error={"code": _INTERNAL_ERROR, "message": message})
    return response if "id" in request else None


def _flaw(request: object) -> str | None:
    if not isinstance(request, dict):
        return "a request is an object"
    if request.get("jsonrpc") != "2.0":
        return 'a request needs "jsonrpc": "2.0"'
    if not isinstance(request.get("method"), str):
        return "a request needs a `method`, which is a string"
    if not isinstance(request.get("params", []), list | dict):
        return "`params` must be an object or a list, or be left out"
    if not _is_id(request.get("id")):
        return "`id` must be a string, a number or null"
    return None


def _is_id(value: object) -> bool:
    return value is None or type(value) in (str, int, float)


def _call(session: Session, request: Json) -> object:
    name = request["method"]
    if name not in METHODS:
        hint = did_you_mean(name[:60], METHODS) or f"the methods are {', '.join(METHODS)}"
        raise UnknownMethod(f"there is no method {quoted(name)}; {hint}")
    given = arguments(name, METHODS[name], request.get("params", []))
    return getattr(session, name)(**given)


def _described(error: HoyleError) -> Json:
    code = next(_CODES[kind] for kind in type(error).__mro__ if kind in _CODES)
    described: dict[str, Any] = {"code": code, "message": str(error)}
    if isinstance(error, IllegalMove):
        described["data"] = refusal_json(error)
    elif isinstance(error, RulesError):
        keys = ("file", "line", "column", "message", "hint")
        problems = [{key: getattr(problem, key) for key in keys} for problem in error.problems]
        described["data"] = {"problems": problems}
    return described


def _response(id_: object, **outcome: object) -> str:
    return json.dumps({"jsonrpc": "2.0", "id": id_, **outcome}, separators=(",", ":"))

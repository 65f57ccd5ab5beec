"""The replies that Starlette's own do not quite give: a stream of updates, and the page's files."""

import asyncio
import os
from collections.abc import AsyncGenerator
from contextlib import aclosing, suppress
from pathlib import Path
from typing import Any

from starlette.responses import Response, StreamingResponse
from starlette.staticfiles import StaticFiles
from starlette.types import Message, Send

from hoyle import HoyleError

_PIECE = 65_536
_TYPES = {
    ".css": "text/css; charset=utf-8",
    ".html": "text/html; charset=utf-8",
    ".js": "text/javascript; charset=utf-8",
    ".svg": "image/svg+xml",
}


class PageFiles(StaticFiles):
    """Sets the types itself, since the system's list can be wrong, as on some Windows."""

    def file_response(
        self, full_path: str | os.PathLike[str], *more: Any, **named: Any
    ) -> Response:
        response = super().file_response(full_path, *more, **named)
        if media_type := _TYPES.get(Path(full_path).suffix):
            response.headers["Content-Type"] = media_type
        return response


class EventStream(StreamingResponse):
    """Server-sent events, with a comment for each `None`. It drops a client that stops reading."""

    def __init__(self, events: AsyncGenerator[str | None, None], stall: float) -> None:
        self._pieces, self._stall = _pieces(events), stall
        unbuffered = {"X-Accel-Buffering": "no"}
        super().__init__(self._pieces, media_type="text/event-stream", headers=unbuffered)

    async def stream_response(self, send: Send) -> None:
        async def send_in_time(message: Message) -> None:
            async with asyncio.timeout(self._stall):
                await send(message)

        async with aclosing(self._pieces):
            with suppress(TimeoutError):
                await super().stream_response(send_in_time)


async def _pieces(events: AsyncGenerator[str | None, None]) -> AsyncGenerator[str, None]:
    """A long event goes in pieces, so that the server never buffers much of it."""
    # Once the reply has begun it cannot be a refusal, so the client must connect again.
    with suppress(HoyleError):
        async with aclosing(events):
            async for event in events:
                if event is None:
                    yield ":\n\n"
                    continue
                for start in range(0, len(event), _PIECE):
                    head, tail = "data: " * (start == 0), "\n\n" * (start + _PIECE >= len(event))
                    yield head + event[start : start + _PIECE] + tail
                del event

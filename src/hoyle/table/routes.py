"""What each of the API's routes does."""

import re
from collections.abc import Callable
from typing import Any

from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from hoyle import UsageError, bots
from hoyle.table import bodies, jobs
from hoyle.table.limits import TableLimits
from hoyle.table.live import Table
from hoyle.table.middleware import RateLimiter
from hoyle.table.records import Reader
from hoyle.table.refusal import Refusal
from hoyle.table.registry import Registry
from hoyle.table.responses import EventStream
from hoyle.wording import languages
from hoyle.wording.loader import Given
from hoyle.wording.page import page_texts

_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


class Api:
    def __init__(
        self, registry: Callable[[], Registry], limits: TableLimits, language: Given | None
    ) -> None:
        self._registry = registry
        self._own_language = language
        self._size, self._stall = limits.request_size, limits.stall
        self._heavy = RateLimiter(limits.heavy_requests_a_minute)

    def routes(self) -> list[Route]:
        return [
            Route("/rulebook/{token}", self.rulebook),
            Route("/api/texts", self.texts),
            Route("/api/games", self.games),
            Route("/api/rules", self.rules, methods=["POST"]),
            Route("/api/tables", self.open, methods=["POST"]),
            Route("/api/table", self.describe),
            Route("/api/table/summary", self.summary),
            Route("/api/table/state", self.state),
            Route("/api/table/updates", self.updates),
            Route("/api/table/history", self.history),
            Route("/api/table/moves", self.play, methods=["POST"]),
            Route("/api/table/why-not", self.why_not, methods=["POST"]),
            Route("/api/table/take-back", self.take_back, methods=["POST"]),
            Route("/api/table/resign", self.resign, methods=["POST"]),
            Route("/api/table/seat", self.seat, methods=["POST"]),
            Route("/api/table/again", self.again, methods=["POST"]),
            Route("/api/table/hint", self.hint),
            Route("/api/table/previews", self.previews),
        ]

    async def texts(self, request: Request) -> Response:
        """Unless the server has a language of its own, the browser's is taken if it is bundled."""
        wishes = re.findall(r"(?:^|,) *([a-z]+)", request.headers.get("accept-language", ""))
        bundled = (wish for wish in wishes if wish in languages() and not self._own_language)
        chosen = _chosen_language(request) or next(bundled, None)
        return JSONResponse(page_texts(chosen or self._language(request)) | {"chosen": chosen})

    async def games(self, request: Request) -> Response:
        offered = {"bots": bots.NAMES, "default_bot": bots.DEFAULT}
        games = await self._registry().games(self._language(request))
        return JSONResponse({"games": games, **offered})

    async def rules(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        body = await bodies.read(request, self._size)
        order, count = bodies.order(body), bodies.field(body, "count", int, 0) or None
        return JSONResponse(await self._registry().outline(order, count, self._language(request)))

    async def open(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        body = await bodies.read(request, self._size)
        order, players = bodies.order(body), bodies.players(body)
        free = bodies.field(body, "free_take_back", bool, False)
        return JSONResponse(await self._registry().open(order, players, free), 201)

    async def rulebook(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        table, _ = await self._registry().find(request.path_params["token"])
        book = await self._registry().rulebook(table.record, self._language(request))
        return HTMLResponse(book, headers={"Content-Security-Policy": _BOOK_POLICY})

    async def describe(self, request: Request) -> Response:
        return await self._about(request, jobs.describe)

    async def summary(self, request: Request) -> Response:
        return await self._about(request, jobs.summary)

    async def state(self, request: Request) -> Response:
        table, reader = await self._reader(request)
        _, state = await table.state(reader, bodies.number(request, "since"))
        return Response(state, media_type="application/json")

    async def updates(self, request: Request) -> Response:
        table, reader = await self._reader(request)
        if not table.has_room_for(reader.seat):
            raise Refusal(429, "too_many_watchers", "This link is open in too many places.")
        return EventStream(table.updates(reader), self._stall)

    async def history(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        table, reader = await self._reader(request)
        if (before := bodies.number(request, "before")) is None:
            raise UsageError("Give `before`, from the `earlier` of a state.")
        return JSONResponse(await table.history(reader, before))

    async def play(self, request: Request) -> Response:
        table, seat = await self._player(request)
        body = await bodies.read(request, self._size)
        version, move = bodies.field(body, "version", int), bodies.field(body, "move", str)
        version = await table.play(seat, version, move, self._language(request))
        return JSONResponse({"version": version})

    async def why_not(self, request: Request) -> Response:
        table, seat = await self._player(request)
        move = bodies.field(await bodies.read(request, self._size), "move", str)
        mover = Reader(seat, self._language(request))
        return JSONResponse({"move": await table.ask(jobs.try_move, mover, move)})

    async def take_back(self, request: Request) -> Response:
        table, seat = await self._player(request)
        version = bodies.field(await bodies.read(request, self._size), "version", int)
        version = await table.take_back(seat, version, self._language(request))
        return JSONResponse({"version": version})

    async def resign(self, request: Request) -> Response:
        table, seat = await self._player(request)
        return JSONResponse({"version": await table.resign(seat, self._language(request))})

    async def seat(self, request: Request) -> Response:
        table, seat = await self._player(request)
        await table.seat(seat, bodies.bot(await bodies.read(request, self._size)))
        return JSONResponse(table.company())

    async def again(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        return JSONResponse(await self._registry().again(_token(request)))

    async def hint(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        table, seat = await self._player(request)
        return JSONResponse(await table.hint(seat, self._language(request)))

    async def previews(self, request: Request) -> Response:
        table, seat = await self._player(request)
        return JSONResponse(await table.previews(seat, self._language(request)))

    async def _about(self, request: Request, job: Callable[..., dict[str, Any]]) -> Response:
        table, seat = await self._viewer(request)
        record, game = table.record, await table.ask(job, self._language(request))
        ours = {"seat": seat, "watch": record.id, "free_take_back": record.free_take_back}
        return JSONResponse(ours | table.company() | {"away": table.away()} | game)

    def _language(self, request: Request) -> Given:
        return _chosen_language(request) or self._own_language or "en"

    async def _viewer(self, request: Request) -> tuple[Table, str | None]:
        return await self._registry().find(_token(request))

    async def _reader(self, request: Request) -> tuple[Table, Reader]:
        table, seat = await self._viewer(request)
        return table, Reader(seat, self._language(request), bodies.number(request, "recent"))

    async def _player(self, request: Request) -> tuple[Table, str]:
        table, seat = await self._registry().find(_token(request), cached=True)
        if seat is None:
            raise Refusal(403, "spectator", "A spectator has no seat.")
        return table, seat


def _token(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise Refusal(403, "no_token", "Send a token, as `Authorization: Bearer TOKEN`.")
    return token.strip()


def _chosen_language(request: Request) -> str | None:
    """Only a bundled code will do, since a language could also be a path."""
    code = request.query_params.get("language")
    if code is not None and code not in languages():
        raise UsageError(f"`language` should be one of {', '.join(languages())}.")
    return code

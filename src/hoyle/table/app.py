"""The ASGI application with its routes, and a uvicorn server for it."""

import gc
import json
import os
import re
import socket
from collections.abc import AsyncIterator, Callable, Iterable
from contextlib import aclosing, asynccontextmanager, suppress
from pathlib import Path

import uvicorn
from attrs import asdict
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import (
    FileResponse,
    HTMLResponse,
    JSONResponse,
    Response,
    StreamingResponse,
)
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from hoyle import HoyleError, UsageError, bots
from hoyle.table import bodies, jobs
from hoyle.table.dispatch import Dispatcher
from hoyle.table.limits import TableLimits
from hoyle.table.live import Table
from hoyle.table.middleware import RateLimiter, SecurityMiddleware
from hoyle.table.records import Reader
from hoyle.table.refusal import Refusal, refusal_for
from hoyle.table.registry import Registry
from hoyle.table.store import Store
from hoyle.wording import languages
from hoyle.wording.loader import Given, kept
from hoyle.wording.page import page_texts

_STATIC = Path(__file__).with_name("static")
_BOOK_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


def create_app(
    database: str | os.PathLike[str],
    *,
    hosts: Iterable[str] = (),
    limits: TableLimits | None = None,
    seed: int | None = None,
    pause: float = 0.8,
    language: Given | None = None,
) -> Starlette:
    """The web table as an ASGI application, for a server that runs it in one process.

    It answers to `localhost`, to addresses, and to the names in `hosts`. A `seed` makes every
    table's chance and bots repeat, which is for tests. A bot waits `pause` seconds for its turn.
    `language` is for readers who have not chosen one.
    """
    limits, language = limits or TableLimits(), kept(language)
    registry = Registry(Dispatcher(Store(database), limits, seed, pause))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        yield
        registry.close()
        await registry.dispatcher.close()

    api = _Api(registry, limits, language)
    app = Starlette(
        routes=[
            Route("/", lambda _: FileResponse(_STATIC / "lobby.html")),
            Route("/play", lambda _: FileResponse(_STATIC / "play.html")),
            Route("/rulebook/{token}", api.rulebook),
            Route("/api/texts", api.texts),
            Route("/api/games", api.games),
            Route("/api/rules", api.rules, methods=["POST"]),
            Route("/api/tables", api.open, methods=["POST"]),
            Route("/api/table", api.describe),
            Route("/api/table/state", api.state),
            Route("/api/table/updates", api.updates),
            Route("/api/table/moves", api.play, methods=["POST"]),
            Route("/api/table/why-not", api.why_not, methods=["POST"]),
            Route("/api/table/take-back", api.take_back, methods=["POST"]),
            Route("/api/table/hint", api.hint),
            Route("/api/table/previews", api.previews),
            Mount("/static", StaticFiles(directory=_STATIC)),
        ],
        middleware=[
            Middleware(SecurityMiddleware, tuple(hosts), RateLimiter(limits.requests_a_minute))
        ],
        exception_handlers={HoyleError: _refuse, HTTPException: _refuse},
        lifespan=lifespan,
    )
    app.state.registry = registry
    return app


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        body = {"error": "no_route", "message": f"{error.detail}."}
        return JSONResponse(body, error.status_code, error.headers)
    assert isinstance(error, HoyleError)
    refusal = refusal_for(error)
    return JSONResponse(refusal.body, refusal.status)


class _Api:
    def __init__(self, registry: Registry, limits: TableLimits, language: Given | None) -> None:
        self._registry = registry
        self._own_language = language
        self._size = limits.request_size
        self._heavy = RateLimiter(limits.heavy_requests_a_minute)

    async def texts(self, request: Request) -> Response:
        """Unless the server has a language of its own, the browser's is taken if it is bundled."""
        wishes = re.findall(r"(?:^|,) *([a-z]+)", request.headers.get("accept-language", ""))
        bundled = (wish for wish in wishes if wish in languages() and not self._own_language)
        chosen = _chosen_language(request) or next(bundled, None)
        return JSONResponse(page_texts(chosen or self._language(request)) | {"chosen": chosen})

    async def games(self, request: Request) -> Response:
        offered = {"bots": bots.NAMES, "default_bot": bots.DEFAULT}
        games = await self._registry.games(self._language(request))
        return JSONResponse({"games": games, **offered})

    async def rules(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        body = await bodies.read(request, self._size)
        outline = await self._registry.outline(bodies.order(body), self._language(request))
        return JSONResponse(outline)

    async def open(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        body = await bodies.read(request, self._size)
        return JSONResponse(
            await self._registry.open(bodies.order(body), bodies.players(body)), 201
        )

    async def rulebook(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        table, _ = await self._registry.find(request.path_params["token"])
        book = await self._registry.rulebook(table.record, self._language(request))
        return HTMLResponse(book, headers={"Content-Security-Policy": _BOOK_POLICY})

    async def describe(self, request: Request) -> Response:
        table, seat = await self._viewer(request)
        players = [asdict(player) for player in table.record.players]
        ours = {"seat": seat, "watch": table.record.id, "players": players}
        return JSONResponse(ours | await table.ask(jobs.describe, self._language(request)))

    async def state(self, request: Request) -> Response:
        table, seat = await self._viewer(request)
        since = request.query_params.get("since")
        if since is not None and not (since.isdecimal() and len(since) < 10):
            raise UsageError("`since` should be a version.")
        reader = Reader(seat, self._language(request))
        return JSONResponse(await table.state(reader, None if since is None else int(since)))

    async def updates(self, request: Request) -> Response:
        table, seat = await self._viewer(request)
        reader = Reader(seat, self._language(request))
        if not table.has_room_for(seat):
            raise Refusal(429, "too_many_watchers", "This link is open in too many places.")

        async def messages() -> AsyncIterator[str]:
            # Once the reply has begun it cannot be a refusal, so the client must connect again.
            with suppress(HoyleError):
                async with aclosing(table.updates(reader)) as states:
                    async for state in states:
                        yield ":\n\n" if state is None else f"data: {json.dumps(state)}\n\n"

        unbuffered = {"X-Accel-Buffering": "no"}
        return StreamingResponse(messages(), media_type="text/event-stream", headers=unbuffered)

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

    async def hint(self, request: Request) -> Response:
        self._heavy.spend(request.scope)
        table, seat = await self._player(request)
        return JSONResponse(await table.hint(seat, self._language(request)))

    async def previews(self, request: Request) -> Response:
        table, seat = await self._player(request)
        return JSONResponse(await table.previews(seat))

    def _language(self, request: Request) -> Given:
        return _chosen_language(request) or self._own_language or "en"

    async def _viewer(self, request: Request) -> tuple[Table, str | None]:
        scheme, _, token = request.headers.get("authorization", "").partition(" ")
        if scheme.lower() != "bearer" or not token:
            raise Refusal(403, "no_token", "Send a token, as `Authorization: Bearer TOKEN`.")
        return await self._registry.find(token.strip())

    async def _player(self, request: Request) -> tuple[Table, str]:
        table, seat = await self._viewer(request)
        if seat is None:
            raise Refusal(403, "spectator", "A spectator has no seat.")
        return table, seat


def _chosen_language(request: Request) -> str | None:
    """Only a bundled code will do, since a language could also be a path."""
    code = request.query_params.get("language")
    if code is not None and code not in languages():
        raise UsageError(f"`language` should be one of {', '.join(languages())}.")
    return code


def serve(
    app: Starlette,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[str], object] = print,
) -> None:
    """Serves what `create_app` made until interrupted. `ready` is given the server's URL."""

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            # Uvicorn waits for every reply to end, and a stream of updates never would.
            app.state.registry.close()
            await super().shutdown(sockets)

    with _listen(host, port) as listener:
        name = f"[{host}]" if ":" in host else host
        ready(f"http://{name}:{listener.getsockname()[1]}/")
        # No access log, since the address of a rule book holds the spectators' token.
        config = uvicorn.Config(
            app,
            log_level="warning",
            access_log=False,
            timeout_keep_alive=30,
            timeout_graceful_shutdown=3,
        )
        # A full collection walks every game and holds up every table, so it is made rare.
        thresholds = gc.get_threshold()
        gc.set_threshold(700, 3, 1_000)
        try:
            Server(config).run([listener])
        finally:
            gc.set_threshold(*thresholds)


def _listen(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=2048)
    except (OSError, OverflowError, TypeError) as error:
        cause = getattr(error, "strerror", None) or error
        raise UsageError(f"cannot listen on {host}, port {port}: {cause}") from None
    # Asyncio sets this only on sockets that it made. Without it, each reply waits 40 ms.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener

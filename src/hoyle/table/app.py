"""The ASGI application."""

import os
from collections.abc import AsyncIterator, Iterable
from contextlib import asynccontextmanager
from pathlib import Path

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from hoyle import HoyleError
from hoyle.table.dispatch import Dispatcher
from hoyle.table.lifecycle import Lifecycle, LifecycleMiddleware
from hoyle.table.limits import TableLimits
from hoyle.table.middleware import RateLimiter, SecurityMiddleware
from hoyle.table.refusal import refusal_for
from hoyle.table.registry import Registry
from hoyle.table.responses import PageFiles
from hoyle.table.routes import Api
from hoyle.table.store import Store
from hoyle.wording.loader import Given, kept

_STATIC = Path(__file__).with_name("static")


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
    lifecycle = Lifecycle(lambda: Registry(Dispatcher(Store(database), limits, seed, pause)))

    @asynccontextmanager
    async def lifespan(_: Starlette) -> AsyncIterator[None]:
        lifecycle.registry()
        yield
        lifecycle.close()

    rate = RateLimiter(limits.requests_a_minute)
    return Starlette(
        routes=[
            Route("/", lambda _: FileResponse(_STATIC / "lobby.html", media_type="text/html")),
            Route("/play", lambda _: FileResponse(_STATIC / "play.html", media_type="text/html")),
            *Api(lifecycle.registry, limits, language).routes(),
            Mount("/static", PageFiles(directory=_STATIC)),
        ],
        middleware=[
            Middleware(SecurityMiddleware, hosts=tuple(hosts), rate=rate),
            Middleware(LifecycleMiddleware, lifecycle=lifecycle),
        ],
        exception_handlers={HoyleError: _refuse, HTTPException: _refuse},
        lifespan=lifespan,
    )


async def _refuse(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        body = {"error": "no_route", "message": f"{error.detail}."}
        return JSONResponse(body, error.status_code, error.headers)
    assert isinstance(error, HoyleError)
    refusal = refusal_for(error)
    return JSONResponse(refusal.body, refusal.status)

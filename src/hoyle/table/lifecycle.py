"""Starts and stops what runs behind the routes, whichever way the application is served.

The lifespan is not enough for that. A mounted application gets none, and uvicorn ends it only
after every reply, which a stream of updates would put off for ever.
"""

import asyncio
import sys
from collections.abc import Callable
from typing import Any

from starlette.types import ASGIApp, Receive, Scope, Send

from hoyle.table.registry import Registry

_TICK = 0.05


class Lifecycle:
    """Holds the registry, from the start until the server or its event loop stops."""

    def __init__(self, open_registry: Callable[[], Registry]) -> None:
        self.requests = 0
        self._open_registry = open_registry
        self._registry: Registry | None = open_registry()
        self._running: asyncio.Task[None] | None = None
        self._stopping = False

    def registry(self) -> Registry:
        """The running registry. After `close` it is opened again."""
        registry = self._registry = self._registry or self._open_registry()
        self._running = self._running or asyncio.create_task(self._run(registry))
        return registry

    def close(self) -> None:
        registry, running = self._registry, self._running
        self._registry, self._running, self._stopping = None, None, False
        if running:
            running.cancel()
        if registry:
            registry.close_tables()
            registry.dispatcher.close()

    def close_if_drained(self) -> None:
        if self._stopping and not self.requests:
            self.close()

    async def _run(self, registry: Registry) -> None:
        server, sweeping = _uvicorn_server(), asyncio.create_task(registry.sweep())
        try:
            while server:
                await asyncio.sleep(_TICK)
                if server.should_exit:
                    self._stopping = True
                    registry.close_tables()
                    self.close_if_drained()
            await sweeping
        finally:
            sweeping.cancel()
            if self._registry is registry:
                self.close()


class LifecycleMiddleware:
    """Counts the requests under way, so that the last one before a stop closes the registry."""

    def __init__(self, app: ASGIApp, lifecycle: Lifecycle) -> None:
        self._app, self._lifecycle = app, lifecycle

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        counted = scope["type"] == "http"
        self._lifecycle.requests += counted
        try:
            await self._app(scope, receive, send)
        finally:
            self._lifecycle.requests -= counted
            self._lifecycle.close_if_drained()


def _uvicorn_server() -> Any:
    """The uvicorn server that runs on this loop, if one does. ASGI has no word for "stopping"."""
    uvicorn = sys.modules.get("uvicorn")
    for task in asyncio.all_tasks() if uvicorn else ():
        waiting: Any = task.get_coro()
        while frame := getattr(waiting, "cr_frame", None):
            if uvicorn and isinstance(owner := frame.f_locals.get("self"), uvicorn.Server):
                return owner
            waiting = waiting.cr_await
    return None

"""A uvicorn server for the application."""

import gc
import socket
import sys
from collections.abc import Callable, Iterable

from starlette.applications import Starlette

from hoyle import UsageError

_SECONDS_UNACKNOWLEDGED = 60


def serve(
    app: Starlette,
    host: str = "127.0.0.1",
    port: int = 8000,
    ready: Callable[[str], object] = print,
    *,
    proxies: Iterable[str] = (),
) -> None:
    """Serves what `create_app` made until interrupted. `ready` is given the server's URL.

    `X-Forwarded-For` is believed from this machine, and from the addresses in `proxies`.
    """
    import uvicorn  # The workers import this package too, and have no use for it.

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
            forwarded_allow_ips=["127.0.0.1", "::1", *named] if (named := [*proxies]) else None,
        )
        # A full collection walks every game and holds up every table, so it is made rare.
        thresholds = gc.get_threshold()
        gc.set_threshold(700, 3, 1_000)
        try:
            uvicorn.Server(config).run([listener])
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
    if sys.platform == "linux":  # Otherwise a stalled connection keeps its buffers for ever.
        timeout = _SECONDS_UNACKNOWLEDGED * 1000
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, timeout)
    return listener

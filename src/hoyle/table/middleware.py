"""ASGI middleware: host and origin checks, rate limits and security headers."""

import ipaddress
import re
import time
from collections import OrderedDict
from collections.abc import Iterable
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from hoyle.table.refusal import Refusal

_MOST_CLIENTS = 10_000
_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
    ),
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
}


class RateLimiter:
    """A token bucket for each client address, which refills over a minute."""

    def __init__(self, a_minute: int) -> None:
        self._most = a_minute
        self._left: OrderedDict[str, tuple[float, float]] = OrderedDict()

    def spend(self, scope: Scope) -> None:
        address, now = (scope.get("client") or ("",))[0], time.monotonic()
        left, then = self._left.pop(address, (self._most, now))
        left = min(self._most, left + (now - then) * self._most / 60)
        self._left[address] = (left - 1 if left >= 1 else left), now
        if len(self._left) > _MOST_CLIENTS:
            self._left.popitem(last=False)
        if left < 1:
            message = f"That is more than {self._most:,} such requests a minute. Wait a moment."
            raise Refusal(429, "too_fast", message)


class SecurityMiddleware:
    """Checks `Host` against DNS rebinding, and `Origin` against cross-site requests."""

    def __init__(self, app: ASGIApp, hosts: Iterable[str], rate: RateLimiter) -> None:
        self._app = app
        self._hosts = {"localhost", *(re.sub(r":\d+$", "", host.lower()) for host in hosts)}
        self._rate = rate

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers["Cache-Control"] = "no-cache" if "etag" in headers else "no-store"
            await send(message)

        app = self._app
        try:
            self._check(Headers(scope=scope))
            self._rate.spend(scope)
        except Refusal as refusal:
            app = JSONResponse(refusal.body, refusal.status)
        return await app(scope, receive, send_with_headers)

    def _check(self, headers: Headers) -> None:
        host = headers.get("host", "").lower()
        if not self._is_ours(host):
            message = "This server does not answer to that name. Start it with --allow-host NAME."
            raise Refusal(403, "wrong_host", message)
        origin = headers.get("origin")
        if origin is not None and origin.lower() not in (f"http://{host}", f"https://{host}"):
            advice = "A proxy must pass `Host` on whole, with its port."
            raise Refusal(403, "wrong_origin", f"Only this server's pages may call it. {advice}")

    def _is_ours(self, host: str) -> bool:
        """Any address passes, since only a name can be rebound."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._hosts or bool(ipaddress.ip_address(name))
        except ValueError:
            return False

"""Headers that every reply carries, and a request log that holds nothing of users'."""

import logging
import time

from starlette.datastructures import MutableHeaders
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from forestlab.server.config import Config

log = logging.getLogger("forestlab.requests")


def content_security_policy(config: Config) -> str:
    policy = (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self' data: blob:; "
        "object-src 'none'; base-uri 'none'; form-action 'self'"
    )
    # Even `frame-ancestors *` would keep out a course page opened from a file.
    hosts = config.frame_ancestors
    return f"{policy}; frame-ancestors 'self' {hosts}" if hosts else policy


class CommonHeaders:
    def __init__(self, app: ASGIApp, config: Config) -> None:
        self.app, self.logs = app, config.access_log
        self.headers = {
            "Content-Security-Policy": content_security_policy(config),
            "X-Content-Type-Options": "nosniff",
            # A link can hold the secret ID of an upload.
            "Referrer-Policy": "same-origin",
            # A sandboxed frame has no origin of its own. Sent always, so that caches need one copy.
            "Access-Control-Allow-Origin": "*",
            "Access-Control-Expose-Headers": "Retry-After",
            # A 304 must carry it too, and is not compressed.
            "Vary": "Accept-Encoding",
        }

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        started = time.perf_counter()

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in self.headers.items():
                    headers.setdefault(name, value)
                if self.logs:
                    # The route's pattern, never the path or the query: they hold IDs and values.
                    route = getattr(scope.get("route"), "path", "-")
                    elapsed = 1000 * (time.perf_counter() - started)
                    log.info("%s %s %d %.1f ms", scope["method"], route, message["status"], elapsed)
            await send(message)

        await self.app(scope, receive, send_with_headers)

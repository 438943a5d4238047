"""Compression of every reply, by starlette-compress, which works on the event loop."""

import asyncio

from cachetools import LRUCache
from starlette.datastructures import Headers
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from starlette_compress import CompressMiddleware

from forestlab.limits import MEGABYTE

# Compressing this much takes a few milliseconds.
SLICE_BYTES = 2**17
KEPT_BYTES = 64 * MEGABYTE
MOST_KEPT = 1024


class Compression:
    """Compresses a large reply a slice at a time, and a file that never changes only once."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._compressed = CompressMiddleware(self._in_slices, zstd_level=3)
        self._kept: LRUCache[tuple[str, str], tuple[Message, bytes]] = LRUCache(
            KEPT_BYTES, lambda reply: max(len(reply[1]), KEPT_BYTES // MOST_KEPT)
        )
        self._turn = asyncio.Lock()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["method"] != "GET" or "/static/" not in scope["path"]:
            await self._compressed(scope, receive, send)
            return
        key = scope["path"], ",".join(Headers(scope=scope).getlist("accept-encoding"))
        # A class that arrives all at once waits for one compression.
        async with self._turn:
            start, body = self._kept.get(key) or await self._whole_reply(scope, receive)
            if "immutable" in Headers(scope=start).get("cache-control", ""):
                self._kept[key] = start, body
        await send(dict(start))
        await send({"type": "http.response.body", "body": body})

    async def _whole_reply(self, scope: Scope, receive: Receive) -> tuple[Message, bytes]:
        messages: list[Message] = []

        async def collect(message: Message) -> None:
            messages.append(message)

        await self._compressed(scope, receive, collect)
        return messages[0], b"".join(message.get("body", b"") for message in messages[1:])

    async def _in_slices(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_slices(message: Message) -> None:
            body = message.get("body", b"")
            starts = range(0, len(body), SLICE_BYTES)
            for start in starts[:-1]:
                piece = body[start : start + SLICE_BYTES]
                await send({**message, "body": piece, "more_body": True})
                # Other requests get their turn.
                await asyncio.sleep(0)
            await send({**message, "body": body[starts[-1] :]} if body else message)

        await self._app(scope, receive, send_slices)

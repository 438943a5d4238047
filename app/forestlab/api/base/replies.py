"""From a reply object to compressed JSON with the right caching headers."""

import hashlib
from pathlib import Path
from typing import Any

import numpy as np
import orjson
from fastapi import Request, Response
from isal import igzip
from pydantic import BaseModel

import forest_core

SMALLEST_COMPRESSED = 500
PRIVATE = {"Cache-Control": "private, no-store"}


def _fingerprint() -> str:
    """Changes with any of the code or data that a reply can depend on."""
    digest = hashlib.sha256(np.__version__.encode())
    for package in (Path(forest_core.__file__).parent, Path(__file__).parents[2]):
        for path in sorted([*package.rglob("*.py"), *package.rglob("*.csv")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]


ENGINE_VERSION = _fingerprint()


def caching_headers(request: Request, private: bool) -> dict[str, str]:
    """A reply is a pure function of its link and the engine, so the engine's version tags it."""
    if private or request.method == "POST":
        return PRIVATE
    return {"Cache-Control": "public, max-age=60", "ETag": f'W/"{ENGINE_VERSION}"'}


def is_unchanged(request: Request, headers: dict[str, str]) -> bool:
    return "ETag" in headers and ENGINE_VERSION in request.headers.get("if-none-match", "")


def render(request: Request, reply: Any, headers: dict[str, str], status: int = 200) -> Response:
    """`reply` is a ready Response, or dataclasses, dicts and arrays to send as JSON.

    This runs with the work that made the reply, so that a large one never blocks the event loop.
    """
    if not isinstance(reply, Response):
        body = orjson.dumps(reply, _plain, orjson.OPT_SERIALIZE_NUMPY)
        reply = Response(body, status, media_type="application/json")
    reply.headers.update(headers | {"Vary": "Accept-Encoding"})
    wanted = "gzip" in request.headers.get("accept-encoding", "")
    if wanted and len(reply.body) >= SMALLEST_COMPRESSED:
        reply.body = igzip.compress(reply.body, 1, mtime=0)
        reply.headers.update({"Content-Encoding": "gzip", "Content-Length": str(len(reply.body))})
    response: Response = reply
    return response


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray):
        return value.tolist()
    if isinstance(value, BaseModel):
        return value.model_dump()
    raise TypeError(type(value))

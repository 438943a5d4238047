"""From a reply object to JSON with the right caching headers."""

from typing import Any

import msgspec
import numpy as np
from fastapi import Request, Response
from pydantic import BaseModel

from forestlab.api.base.host import host_of

PRIVATE = {"Cache-Control": "private, no-store"}


def caching_headers(request: Request, private: bool) -> dict[str, str]:
    """A reply is a pure function of its link and the engine, so the engine's version tags it."""
    if private or request.method == "POST":
        return PRIVATE
    return {"Cache-Control": "public, max-age=60", "ETag": f'W/"{host_of(request).engine}"'}


def is_unchanged(request: Request, headers: dict[str, str]) -> bool:
    return "ETag" in headers and host_of(request).engine in request.headers.get("if-none-match", "")


def respond(reply: Any, headers: dict[str, str], status: int = 200) -> Response:
    """`reply` is a ready Response, or dataclasses, dicts and arrays to send as JSON.

    Call it with the work that made the reply, so that a large one never blocks the event loop.
    """
    if isinstance(reply, Response):
        reply.headers.update(headers)
        return reply
    return Response(
        msgspec.json.encode(reply, enc_hook=_plain), status, headers, "application/json"
    )


def _plain(value: Any) -> Any:
    """NaN and infinity are written as null."""
    if isinstance(value, np.ndarray) and value.ndim > 2:
        # A plane at a time, since a Python float takes four times the memory of an array's.
        return list(value)
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, BaseModel):
        return value.model_dump()
    raise TypeError(type(value))

"""What is checked before any of an upload's body is parsed."""

from collections.abc import Callable, Coroutine
from typing import Annotated, Any

from fastapi import Header, Request, Response
from fastapi.routing import APIRoute
from starlette.types import Message

from forestlab.api.base.host import host_of
from forestlab.api.base.replies import PRIVATE
from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE, Limits
from forestlab.tables.limits import check_bytes

# Room in the body for the form's other fields and its boundaries.
FORM_BYTES = MEGABYTE // 2

DeleteToken = Annotated[str, Header(description="The `delete_token` of the upload.")]


def require_own_page(request: Request) -> None:
    """Refuse what a browser sends for another site's page. Programs send neither header.

    Browsers send Sec-Fetch-Site over HTTPS and to localhost, and no proxy changes its meaning.
    Elsewhere there is only Origin, which must name the host that the browser asked for.
    """
    headers = request.headers
    if "sec-fetch-site" in headers:
        if headers["sec-fetch-site"] not in ("same-origin", "none"):
            raise ApiError(403, "A page on another site cannot upload or delete here.")
    elif "origin" in headers:
        asked_for = headers.get("x-forwarded-host", headers.get("host", "")).split(",")[0].strip()
        if headers["origin"].partition("://")[2].lower() != asked_for.lower() or not asked_for:
            raise ApiError(
                403,
                "A page on another site cannot upload or delete here. If this is the lab's own "
                "page, its proxy must pass on the Host header or set X-Forwarded-Host.",
            )


def _capped(request: Request, config: Limits) -> Request:
    """The same request, refused as soon as its body is known to be too large."""
    declared = request.headers.get("content-length", "")
    if declared.isdecimal():
        check_bytes(int(declared) - FORM_BYTES, config)
    received = 0

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check_bytes(received - FORM_BYTES, config)
        return message

    return Request(request.scope, receive)


class GuardedRoute(APIRoute):
    """The `route_class` of routers that take or delete uploads.

    A dependency would be too late: FastAPI reads the whole form before it runs any.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()

        async def guarded(request: Request) -> Response:
            if request.method != "GET":
                require_own_page(request)
            if request.method == "POST":
                request = await _read_form(request)
            response = await handle(request)
            response.headers.update(PRIVATE)
            return response

        return guarded


async def _read_form(request: Request) -> Request:
    """The request keeps the form. Read inside FastAPI, a refusal would become a bare 400."""
    config = host_of(request).limits
    host_of(request).store.require_open()
    if not request.headers.get("content-type", "").startswith("multipart/form-data"):
        message = "Send the file as a multipart form, as in: curl -F file=@data.csv"
        raise ApiError(415, message, "file")
    request = _capped(request, config)
    await request.form(max_files=1, max_fields=3 * config.max_columns + 100)
    return request

"""oEmbed (https://oembed.com) for this server's own pages. It reads an address and fetches none."""

from html import escape
from typing import Annotated
from urllib.parse import quote, urlencode, urlsplit

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, Field

from forestlab.api.base.replies import PRIVATE, respond
from forestlab.api.base.upload_guards import forwarded
from forestlab.errors import ApiError

WIDTH, HEIGHT = 800, 520
# For each page that can be embedded, the page that goes in the frame.
FRAMED = {"": "embed", "embed": "embed", "exercises": "exercises"}

router = APIRouter(include_in_schema=False)


class OEmbedQuery(BaseModel):
    """Consumers add parameters of their own, so unknown ones are let pass."""

    url: str
    format: str = "json"
    maxwidth: int = Field(WIDTH, ge=1)
    maxheight: int = Field(HEIGHT, ge=1)


def public_root(request: Request) -> str:
    """The lab's address as the visitor sees it, with a final slash.

    Any sender is believed, since the address goes only into private replies to that sender.
    """
    prefix = request.headers.get("X-Forwarded-Prefix", "").strip("/")
    path = f"/{quote(prefix, '/%')}/" if prefix else request.base_url.path
    is_secure = forwarded(request, "Proto", request.url.scheme).lower() == "https"
    host = forwarded(request, "Host", request.url.netloc)
    return f"{'https' if is_secure else 'http'}://{host}{path}"


def discovery_url(request: Request) -> str:
    """Where the oEmbed description of the requested page is."""
    root, query = public_root(request), request.url.query
    page = root + request.url.path.rpartition("/")[2] + (query and f"?{query}")
    return f"{root}oembed?{urlencode({'url': page, 'format': 'json'})}"


@router.get("/oembed")
async def describe_page(request: Request, query: Annotated[OEmbedQuery, Query()]) -> Response:
    if query.format != "json":
        raise ApiError(501, "format must be json.", "format")
    root = public_root(request)
    source = _frame_source(query.url, root)
    if source is None:
        raise ApiError(404, f"url must be the lab, a widget or an exercise under {root}.", "url")
    width, height = min(WIDTH, query.maxwidth), min(HEIGHT, query.maxheight)
    frame = (
        f'<iframe src="{escape(source)}" title="Forest Lab" width="{width}" height="{height}" '
        'style="max-width: 100%; border: 0" loading="lazy"></iframe>'
    )
    reply = {
        "version": "1.0",
        "type": "rich",
        "title": "Forest Lab",
        "provider_name": "Forest Lab",
        "provider_url": root,
        "width": width,
        "height": height,
        "html": frame,
    }
    # The address can hold the secret ID of an upload.
    return respond(reply, PRIVATE)


def _frame_source(url: str, root: str) -> str | None:
    try:
        asked, own = urlsplit(url), urlsplit(root)
    except ValueError:
        return None
    pages = {own.path + page: framed for page, framed in FRAMED.items()}
    framed = pages.get(asked.path or "/")
    if asked.scheme not in ("http", "https") or asked.netloc != own.netloc or framed is None:
        return None
    # The asker's scheme is kept: behind a proxy that ends TLS, the server may not know its own.
    return asked._replace(path=own.path + framed, fragment="").geturl()

"""The widget for other sites' pages, and the optional script for those pages."""

from fastapi import APIRouter, FastAPI, Request, Response
from fastapi.responses import HTMLResponse

from forestlab.pages.assets import scan_assets
from forestlab.server import oembed, pages

router = APIRouter(include_in_schema=False)


def install(app: FastAPI) -> None:
    app.include_router(router)
    app.include_router(oembed.router)


@router.api_route("/embed", methods=["GET", "HEAD"])
def widget(request: Request) -> HTMLResponse:
    return pages.render(request, "embed.html", oembed=oembed.discovery_url(request))


@router.get("/embed.js")
def host_script() -> Response:
    """Other sites name this address, so it has no digest and is cached only briefly."""
    script = scan_assets().files["js/embed/host.js"]
    headers = {"Cache-Control": "public, max-age=3600"}
    return Response(script.content, headers=headers, media_type=script.media_type)

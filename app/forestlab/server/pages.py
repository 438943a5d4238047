"""The HTML pages and the files that they load."""

from fastapi import APIRouter, FastAPI, HTTPException, Request, Response
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from forestlab.api.base.link_settings import control_table
from forestlab.pages.assets import ROOT, Asset, plotly_asset, plotly_version, scan_assets
from forestlab.server.oembed import discovery_url

IMMUTABLE = "public, max-age=31536000, immutable"

router = APIRouter(include_in_schema=False)
_templates = Environment(
    loader=FileSystemLoader(ROOT / "templates"), autoescape=True, undefined=StrictUndefined
)


def install(app: FastAPI) -> None:
    app.state.assets = None
    app.include_router(router)


def render(request: Request, template: str, **context: object) -> HTMLResponse:
    """A page that extends base.html. It must sit at the top level, since its URLs are relative."""
    # Each page looks at the disk afresh, so an edit shows on reload; its files then need no look.
    request.app.state.assets = scan_assets()
    theme = request.query_params.get("theme")
    page = _templates.get_template(template).render(
        assets=request.app.state.assets,
        plotly=f"static/plotly-{plotly_version()}.js",
        settings=control_table(),
        theme=theme if theme in ("light", "dark") else "auto",
        **context,
    )
    # A page may repeat its own address, which can hold the secret ID of an upload.
    return HTMLResponse(page, headers={"Cache-Control": "private, no-cache"})


@router.api_route("/", methods=["GET", "HEAD"])
def lab(request: Request) -> HTMLResponse:
    return render(request, "lab.html", oembed=discovery_url(request))


@router.get("/static/plotly-{version}.js")
def plotly_script(request: Request, version: str) -> Response:
    return _serve(request, plotly_asset(), is_current=version == plotly_version())


@router.get("/static/{digest}/{name:path}")
def static_file(request: Request, digest: str, name: str) -> Response:
    assets = request.app.state.assets = request.app.state.assets or scan_assets()
    if name not in assets.files:
        raise HTTPException(404, "There is no such file.")
    return _serve(request, assets.files[name], is_current=digest == assets.digest)


def _serve(request: Request, asset: Asset, *, is_current: bool) -> Response:
    # A page from before an upgrade still gets its file, but no cache may keep it under that name.
    headers = {"Cache-Control": IMMUTABLE if is_current else "no-store", "Vary": "Accept-Encoding"}
    accepted = request.headers.get("Accept-Encoding", "")
    content = asset.content
    if "br" in accepted:
        content, headers["Content-Encoding"] = asset.as_brotli, "br"
    elif "gzip" in accepted:
        content, headers["Content-Encoding"] = asset.as_gzip, "gzip"
    return Response(content, headers=headers, media_type=asset.media_type)

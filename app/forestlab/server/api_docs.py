"""The OpenAPI page, served offline and within the content security policy."""

from functools import partial

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse

from forestlab.pages.assets import packaged_asset
from forestlab.server.pages import file_response

_PAGE = """<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Forest Lab API</title>
<link rel="icon" href="data:,">
<link rel="stylesheet" href="swagger/swagger-ui.css">
<main id="docs"></main>
<script src="swagger/swagger-ui-bundle.js"></script>
<script src="docs.js"></script>
</html>
"""
_SCRIPT = """SwaggerUIBundle({
  url: "openapi.json", dom_id: "#docs", deepLinking: true, validatorUrl: null,
  tryItOutEnabled: true, defaultModelsExpandDepth: 0,
});
"""


def _swagger_file(name: str, _request: Request) -> Response:
    asset = packaged_asset("fastapi-offline", f"fastapi_offline/static/{name}")
    return file_response(asset, "public, max-age=3600")


def install(app: FastAPI) -> None:
    """Every address is relative, so the page works under any path prefix."""
    for name in ("swagger-ui.css", "swagger-ui-bundle.js"):
        app.add_route(f"/swagger/{name}", partial(_swagger_file, name))
    app.add_route("/docs", lambda _: HTMLResponse(_PAGE))
    app.add_route("/docs.js", lambda _: Response(_SCRIPT, media_type="text/javascript"))

    def specification(_request: Request) -> Response:
        return JSONResponse(app.openapi())

    app.add_route("/openapi.json", specification)

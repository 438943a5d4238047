"""The OpenAPI page, served offline and within the content security policy."""

from importlib.resources import files

from fastapi import FastAPI, Request, Response
from fastapi.responses import HTMLResponse, JSONResponse
from fastapi.staticfiles import StaticFiles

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


def install(app: FastAPI) -> None:
    """Every address is relative, so the page works under any path prefix."""
    app.mount("/swagger", StaticFiles(directory=str(files("fastapi_offline") / "static")))
    app.add_route("/docs", lambda _: HTMLResponse(_PAGE))
    app.add_route("/docs.js", lambda _: Response(_SCRIPT, media_type="text/javascript"))

    def specification(_request: Request) -> Response:
        return JSONResponse(app.openapi())

    app.add_route("/openapi.json", specification)

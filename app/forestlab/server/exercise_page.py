"""The page of practice exercises."""

from fastapi import APIRouter, FastAPI, Request
from fastapi.responses import HTMLResponse

from forestlab.server import pages
from forestlab.server.oembed import discovery_url

router = APIRouter(include_in_schema=False)


def install(app: FastAPI) -> None:
    app.include_router(router)


@router.api_route("/exercises", methods=["GET", "HEAD"])
def exercises(request: Request) -> HTMLResponse:
    return pages.render(request, "exercises.html", oembed=discovery_url(request))

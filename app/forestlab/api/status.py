"""How the server and its slow requests are doing."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forestlab.api.base.fields import about
from forestlab.api.base.host import host_of
from forestlab.api.base.link_settings import StrictQuery, with_example
from forestlab.api.base.replies import PRIVATE, respond

router = APIRouter(tags=["Status"])


@with_example(request="scores?dataset=xor")
class ProgressQuery(StrictQuery):
    request: str = Field(description="The slow request's path after /api/v1/, with its query.")


@dataclass
class Progress:
    fraction: Annotated[
        float | None,
        about("The finished share of its current stage; null if it is not running here.", 0.4),
    ]


@dataclass
class Health:
    status: Annotated[str, about("Always ok.", "ok")]
    engine: Annotated[str, about("Changes whenever replies could.")]


@router.get("/progress", response_model=Progress)
async def get_progress(request: Request, query: Annotated[ProgressQuery, Query()]) -> Response:
    """How far another request has come."""
    return respond(Progress(host_of(request).jobs.progress(query.request)), PRIVATE)


@router.get("/healthz", response_model=Health)
async def get_health(request: Request) -> Response:
    """Answers once the engine is warm. It is also served at /healthz."""
    return respond(Health("ok", host_of(request).engine), PRIVATE)

"""Every failure as JSON that names the field and what is allowed."""

from typing import Any

from fastapi import FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect

from forest_core.errors import ForestError
from forestlab.api.base.fields import Problem
from forestlab.api.base.link_settings import SETTINGS
from forestlab.api.base.replies import PRIVATE, respond
from forestlab.errors import ApiError

RETRY_AFTER_SECONDS = 2

PROBLEM_REPLIES: dict[int | str, dict[str, Any]] = {
    "4XX": {"model": Problem, "description": "Bad input, or work past the server's limits."},
    503: {"model": Problem, "description": "Busy. Try again after Retry-After seconds."},
}


def install(app: FastAPI) -> None:
    kinds = (ForestError, RequestValidationError, HTTPException, ClientDisconnect, MemoryError)
    for kind in kinds:
        app.add_exception_handler(kind, _explain)


async def _explain(_request: Request, error: Exception) -> Response:
    headers = dict(PRIVATE)
    if isinstance(error, RequestValidationError):
        error = _first_fault(error)
    elif isinstance(error, HTTPException):
        headers |= error.headers or {}
        error = ApiError(error.status_code, str(error.detail))
    elif isinstance(error, MemoryError):
        error = ApiError(503, "The server ran short of memory. Try again, or lower n_trees.")
    elif not isinstance(error, ForestError):
        error = ApiError(499, "The client has gone.")
    assert isinstance(error, ForestError)
    status = error.status if isinstance(error, ApiError) else 422
    if status == 503:
        headers["Retry-After"] = str(RETRY_AFTER_SECONDS)
    return respond(Problem(str(error), error.field), headers, status)


def _first_fault(error: RequestValidationError) -> ForestError:
    fault = error.errors()[0]
    source, *place = fault["loc"]
    field = str(place[0] if place else source)
    if source == "query" and field in SETTINGS and fault["type"] != "too_long":
        return SETTINGS[field].refusal(fault["input"])
    return ForestError(f"{field}: {fault['msg']}.", field)

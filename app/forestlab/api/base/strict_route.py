"""Reading a request's query parameters strictly, and quickly."""

from collections.abc import Callable, Coroutine
from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from fastapi import Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.routing import APIRoute
from pydantic import BaseModel, ValidationError

from forest_core.errors import ForestError
from forestlab.api.base.link_settings import StrictQuery


async def refuse_stray_parameters(request: Request) -> None:
    """A typo or a doubled parameter must never silently give another forest."""
    allowed, seen = _parameters(request.scope["route"].endpoint), set()
    for name, _ in request.query_params.multi_items():
        if name not in allowed:
            known = ", ".join(allowed) or "none"
            raise ForestError(f"{name!r:.60} is not a parameter here. Allowed: {known}.", name)
        if name in seen and not allowed[name]:
            raise ForestError(f"{name} is given more than once.", name)
        seen.add(name)


class QuickRoute(APIRoute):
    """For routes that take only `request` and `query`, and are called as a control moves.

    FastAPI inspects the type of every declared parameter on every request, which takes longer than
    a prediction does. This hands the same model just the parameters that were sent.
    """

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        model, repeats = _query_model(self.endpoint), _parameters(self.endpoint)

        async def handle(request: Request) -> Response:
            await refuse_stray_parameters(request)
            sent = request.query_params
            values = {name: sent.getlist(name) if repeats[name] else sent[name] for name in sent}
            try:
                query = model.model_validate(values)
            except ValidationError as error:
                faults = [fault | {"loc": ("query", *fault["loc"])} for fault in error.errors()]
                raise RequestValidationError(faults) from None
            response: Response = await self.endpoint(request, query)
            return response

        return handle


@cache
def _query_model(endpoint: Any) -> type[BaseModel]:
    """A route declares its parameters as one model, named `query`."""
    model: type[BaseModel] = get_type_hints(endpoint).get("query", StrictQuery)
    return model


@cache
def _parameters(endpoint: Any) -> dict[str, bool]:
    """Whether each parameter may be repeated."""
    fields = _query_model(endpoint).model_fields
    return {name: _takes_a_list(field.annotation) for name, field in fields.items()}


def _takes_a_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(_takes_a_list, get_args(annotation)))

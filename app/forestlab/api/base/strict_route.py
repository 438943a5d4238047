"""Reading a request's query parameters strictly."""

from functools import cache
from typing import Any, get_args, get_origin, get_type_hints

from fastapi import Request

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


@cache
def _parameters(endpoint: Any) -> dict[str, bool]:
    """Whether each parameter may be repeated. A route declares them as one model, named `query`."""
    fields = get_type_hints(endpoint).get("query", StrictQuery).model_fields
    return {name: _takes_a_list(field.annotation) for name, field in fields.items()}


def _takes_a_list(annotation: Any) -> bool:
    return get_origin(annotation) is list or any(map(_takes_a_list, get_args(annotation)))

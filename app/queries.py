"""Query parameters that several routes share."""

import math
from collections.abc import Sequence
from functools import cache
from typing import Any

from fastapi import Request
from pydantic import BaseModel, Field

from app.settings import SettingsQuery
from forest_core.arrays import Floats
from forest_core.coding import code_rows
from forest_core.dataset import Feature
from forest_core.errors import ForestError

MOST_RESOLUTION = 500


class PointQuery(SettingsQuery):
    point: list[str] | None = Field(
        None,
        description="One value per feature, in order: a number, a category's name, or empty for a "
        "missing value. An unknown category counts as missing. The default is the dataset's.",
        examples=[["5", "5"]],
    )


class MapQuery(PointQuery):
    x_feature: int | None = Field(None, ge=0, description="The feature along the x axis, from 0.")
    y_feature: int | None = Field(None, ge=0, description="The feature along the y axis, from 0.")
    resolution: int = Field(200, ge=2, le=MOST_RESOLUTION, description="Cells along each axis.")


def parse_point(features: Sequence[Feature], texts: Sequence[str]) -> Floats:
    """The coded row for the values of `point` in a link."""
    if len(texts) != len(features):
        raise ForestError(
            f"point needs {len(features)} values, one for each feature, not {len(texts)}. "
            "Repeat the parameter, as in point=5&point=5.",
            "point",
        )
    values = [_parse_value(feature, text) for feature, text in zip(features, texts, strict=True)]
    row: Floats = code_rows(features, [values], "point")[0]
    return row


def _parse_value(feature: Feature, text: str) -> float | str | None:
    if not text or feature.categories is not None:
        return text or None
    try:
        if math.isfinite(number := float(text)):
            return number
    except ValueError:
        pass
    raise ForestError(
        f"point: {feature.name} must be a finite number, or empty if missing, not {text!r:.40}.",
        "point",
    )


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
    """Whether each parameter may be repeated. A route declares them as a model named `query`."""
    if "query" not in endpoint.__annotations__:
        return {}
    model: type[BaseModel] = endpoint.__annotations__["query"].__origin__
    return {name: "list[" in str(field.annotation) for name, field in model.model_fields.items()}

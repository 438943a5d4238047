"""Query parameters that several routes share."""

import math
from collections.abc import Sequence

from pydantic import Field

from forest_core.arrays import Floats
from forest_core.data.dataset import Feature
from forest_core.data.encoding import encode_rows
from forest_core.errors import ForestError
from forestlab.api.base.link_settings import SettingsQuery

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
    row: Floats = encode_rows(features, [values], "point")[0]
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

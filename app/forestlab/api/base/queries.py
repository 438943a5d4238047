"""Query parameters that several routes share."""

from collections.abc import Sequence

import numpy as np
from pydantic import Field

from forest_core.arrays import Floats
from forest_core.data.dataset import Feature
from forest_core.errors import ForestError
from forestlab.api.base.fields import Value
from forestlab.api.base.link_settings import SettingsQuery

MOST_RESOLUTION = 500


class PointQuery(SettingsQuery):
    point: list[str] | None = Field(
        None,
        description="One value per feature, in order: a number, a category's name, or empty for a "
        "missing value. Added columns may be left off the end. The default is the dataset's.",
    )


class MapQuery(PointQuery):
    x_feature: int | None = Field(None, ge=0, description="The feature along the x axis, from 0.")
    y_feature: int | None = Field(None, ge=0, description="The feature along the y axis, from 0.")
    resolution: int = Field(200, ge=2, le=MOST_RESOLUTION, description="Cells along each axis.")
    spread: bool = Field(
        False, description="Space the cells of a skewed feature on its `spread_scale`."
    )


def refuse_nan_text(
    features: Sequence[Feature], points: Sequence[Sequence[Value]], rows: Floats, field: str
) -> None:
    """Python reads "nan" as a missing number. Here it is the sign of a fault in the caller."""
    is_number = [feature.categories is None for feature in features[: rows.shape[1]]]
    for row, column in np.argwhere(np.isnan(rows) & is_number).tolist():
        if text := points[row][column]:
            raise ForestError(
                f"{field}: {features[column].name} must be a number, not {text!r:.40}.", field
            )


def check_range(name: str, number: int, most: int) -> None:
    """For a parameter that counts from 1, and whose limit is known only with the model."""
    if number > most:
        raise ForestError(f"{name} must be from 1 to {most:,}, not {number}.", name)

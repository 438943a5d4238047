"""For routes that follow one class along the features."""

from pydantic import Field

from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forestlab.api.base.queries import PointQuery


class ClassQuery(PointQuery):
    for_class: int | None = Field(
        None,
        ge=0,
        description="The class to follow. The default is class 1 of two, or of more the one that "
        "is predicted at `point`.",
    )


def check_feature(name: str, feature: int | None, data: Dataset) -> None:
    if feature is not None and feature >= data.n_features:
        raise ForestError(f"{name} must be from 0 to {data.n_features - 1}, not {feature}.", name)

"""The rows given with a scikit-learn model, under the model's own names and labels."""

from dataclasses import replace
from typing import Any

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset, Feature, Label
from forest_core.data.encoding import encode_rows, make_dataset
from forest_core.errors import ForestError


def convert_rows(
    estimator: Any, X: Any, y: Any, suffix: str = "", like: Dataset | None = None
) -> Dataset:
    """`suffix` completes the names of the arguments, and `like` gives the features and target."""
    features = like.features if like else _features(estimator, X)
    if hasattr(X, "columns") and hasattr(estimator, "feature_names_in_"):
        names = {str(name) for name in X.columns}
        if lacking := [feature.name for feature in features if feature.name not in names]:
            raise ForestError(f"X{suffix} lacks the model's column {lacking[0]!r}.", f"X{suffix}")
    rows = encode_rows(features, X.toarray() if hasattr(X, "toarray") else X, f"X{suffix}").copy()
    classes = _classes(estimator)
    # y may be a series, or a frame of one column.
    name = next(iter(y.columns), None) if hasattr(y, "columns") else getattr(y, "name", None)
    data = Dataset(
        rows, _targets(y, len(rows), classes, f"y{suffix}"), features, classes, str(name or "y")
    )
    return replace(data, target=like.target) if like else data


def _features(estimator: Any, X: Any) -> tuple[Feature, ...]:
    names = getattr(estimator, "feature_names_in_", getattr(X, "columns", ()))
    if len(names) != estimator.n_features_in_:
        names = [f"x{column + 1}" for column in range(estimator.n_features_in_)]
    return tuple(Feature(str(name)) for name in names)


def _classes(estimator: Any) -> tuple[Label, ...] | None:
    if not hasattr(estimator, "classes_"):
        return None
    labels = np.array(list(estimator.classes_))
    if labels.dtype.kind not in "biufU":
        raise ForestError(
            f"Labels of type {labels.dtype} are not supported: use text, numbers or booleans.", "y"
        )
    return tuple(labels.tolist())


def _targets(y: Any, n_rows: int, classes: tuple[Label, ...] | None, field: str) -> Floats:
    if np.shape(y) not in ((n_rows,), (n_rows, 1)) or not n_rows:
        raise ForestError(f"{field} needs one value for each of the {n_rows:,} rows.", field)
    column = y if np.ndim(y) == 1 else np.ravel(y)
    given = make_dataset(
        np.zeros((n_rows, 1)), column, "classification" if classes else "regression"
    )
    if not (classes and given.classes):
        return given.y
    positions = {label: position for position, label in enumerate(classes)}
    if strange := [label for label in given.classes if label not in positions]:
        raise ForestError(f"{field} has the label {strange[0]!r}, which the model lacks.", field)
    coded = np.array([positions[label] for label in given.classes], np.float64)
    return coded.take(given.y.astype(np.intp))

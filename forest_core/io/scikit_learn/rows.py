"""The rows given with a scikit-learn model, under the model's own names and labels."""

from typing import Any

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.categories import factorize
from forest_core.data.dataset import Dataset, Feature, Label
from forest_core.data.encoding import encode_rows
from forest_core.data.targets import encode_target
from forest_core.errors import ForestError


def convert_rows(
    estimator: Any, X: Any, y: Any, suffix: str = "", like: Dataset | None = None
) -> Dataset:
    """`suffix` completes the names of the arguments, and `like` gives the features and target."""
    features = like.features if like else _features(estimator, X)
    rows = encode_rows(features, X.toarray() if hasattr(X, "toarray") else X, f"X{suffix}").copy()
    classes = _classes(estimator)
    # y may be a series, or a frame of one column.
    name = next(iter(y.columns), None) if hasattr(y, "columns") else getattr(y, "name", None)
    targets = _targets(y, len(rows), classes, f"y{suffix}")
    return Dataset(rows, targets, features, classes, like.target if like else str(name or "y"))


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
    if classes is None:
        return encode_target(np.ravel(y), n_rows, "regression")[0]
    labels, codes = factorize(np.ravel(y))
    positions = {label: position for position, label in enumerate(classes)}
    if strange := [label for label in labels if label not in positions]:
        raise ForestError(f"{field} has the label {strange[0]!r}, which the model lacks.", field)
    return np.array([positions[label] for label in labels], np.float64)[codes]

"""From the caller's arrays, lists and data frames to the engine's numbers."""

from collections.abc import Sequence
from numbers import Real
from typing import Any

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats
from forest_core.data.dataset import MAX_CATEGORIES, Dataset, Feature, Label, Task
from forest_core.errors import ForestError

# Variances of targets up to this size are still finite.
LARGEST_TARGET = 1e100


def make_dataset(
    X: Any, y: Any, task: Task | None = None, feature_names: Sequence[str] | None = None
) -> Dataset:
    """Columns of text become categories. Without `task`, fractional targets mean regression."""
    table = _as_table(X, "X")
    if 0 in table.shape:
        raise ForestError(f"X needs at least one row and one column, not shape {table.shape}.", "X")
    numbered = [f"x{column + 1}" for column in range(table.shape[1])]
    names = getattr(X, "columns", numbered) if feature_names is None else feature_names
    if len(names) != table.shape[1]:
        raise ForestError(
            f"feature_names has {len(names)} names for {table.shape[1]} columns.", "feature_names"
        )
    features = tuple(
        Feature(str(name), _categories(str(name), table[:, column]))
        for column, name in enumerate(names)
    )
    targets, classes = _code_targets(y, len(table), task)
    coded = encode_rows(features, table, "X").copy()
    return Dataset(coded, targets, features, classes, str(getattr(y, "name", None) or "y"))


def encode_rows(features: Sequence[Feature], X: Any, field: str = "X") -> Floats:
    """(n_rows, n_features) in C order. None and NaN are missing; so is a category never seen."""
    table = _as_table(X, field)
    if table.shape[1] != len(features):
        raise ForestError(
            f"{field} needs {len(features)} values per row, one for each feature, "
            f"not {table.shape[1]}.",
            field,
        )
    given = [str(name) for name in getattr(X, "columns", ())]
    names = [feature.name for feature in features]
    if given != names and sorted(given) == sorted(names):
        table = table[:, [given.index(name) for name in names]]
    if table.dtype == object or any(feature.categories for feature in features):
        coded = np.empty(table.shape)
        for column, feature in enumerate(features):
            coded[:, column] = _code_column(feature, table[:, column], field)
    else:
        coded = np.require(table, np.float64, ["C", "W", "A"])
    if np.isinf(coded).any():
        row, column = np.argwhere(np.isinf(coded))[0]
        raise ForestError(f"{field} has an infinite {names[column]} in row {row + 1}.", field)
    return coded


def decode_row(features: Sequence[Feature], row: Floats) -> list[float | str | None]:
    return [decode_value(*pair) for pair in zip(features, row.tolist(), strict=True)]


def decode_value(feature: Feature, value: float) -> float | str | None:
    if value != value:
        return None
    return value if feature.categories is None else feature.categories[int(value)]


def _as_array(values: Any) -> NDArray[Any]:
    """Numbers as they are, and anything else as objects, with None wherever pandas has a gap."""
    try:
        array = np.asarray(values)
    except ValueError:
        return np.empty(())
    if array.dtype.kind in "biuf":
        return array
    array = np.array(values, dtype=object)
    if hasattr(values, "isna"):
        array[np.asarray(values.isna())] = None
    return array


def _as_table(X: Any, field: str) -> NDArray[Any]:
    table = _as_array(X)
    if table.ndim != 2:
        raise ForestError(f"{field} must be a table: rows that all have the same length.", field)
    return table


def _is_missing(value: Any) -> bool:
    return value is None or value != value


def _categories(name: str, column: NDArray[Any]) -> tuple[str, ...] | None:
    if column.dtype != object or not any(isinstance(value, str) for value in column):
        return None
    categories = sorted({str(value) for value in column if not _is_missing(value)})
    if len(categories) > MAX_CATEGORIES:
        raise ForestError(
            f"{name} has {len(categories):,} categories; the most is {MAX_CATEGORIES:,}.", "X"
        )
    return tuple(categories)


def _code_column(feature: Feature, column: NDArray[Any], field: str) -> Any:
    if feature.categories is not None:
        positions = {category: position for position, category in enumerate(feature.categories)}
        return [
            positions.get(_category_name(value, positions), np.nan) for value in column.tolist()
        ]
    try:
        return column.astype(np.float64)
    except (TypeError, ValueError, OverflowError) as error:
        raise ForestError(f"{field}: {feature.name} must be a number ({error}).", field) from None


def _category_name(value: Any, positions: dict[str, int]) -> Any:
    """A category called 3 is also found by the number 3.0."""
    if _is_missing(value):
        return None
    if str(value) not in positions and isinstance(value, float) and value.is_integer():
        return str(int(value))
    return str(value)


def _code_targets(y: Any, n_rows: int, task: str | None) -> tuple[Floats, tuple[Label, ...] | None]:
    values = _as_array(y)
    if values.shape != (n_rows,):
        raise ForestError(f"y needs one value for each of the {n_rows} rows of X.", "y")
    if task not in (None, "classification", "regression"):
        raise ForestError(f"task must be classification or regression, not {task!r}.", "task")
    missing = np.flatnonzero((values != values) | np.equal(values, None))  # type: ignore[call-overload]
    if len(missing):
        raise ForestError(f"y has no value in row {missing[0] + 1}.", "y")
    if values.dtype == object and all(isinstance(value, Real) for value in values):
        values = np.array(values.tolist())
    fractional = values.dtype.kind == "f" and (values != np.round(values)).any()
    if task == "regression" or (task is None and fractional):
        if values.dtype == object or not (np.abs(values.astype(float)) <= LARGEST_TARGET).all():
            raise ForestError(f"For regression y must be numbers within ±{LARGEST_TARGET}.", "y")
        return values.astype(np.float64), None
    try:
        classes, positions = np.unique(values, return_inverse=True)
    except TypeError:
        raise ForestError("y mixes kinds of label, such as text and numbers.", "y") from None
    return positions.astype(np.float64), tuple(classes.tolist())

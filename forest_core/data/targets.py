"""What is to be predicted: classes or amounts."""

from numbers import Number
from typing import Any

import numpy as np

from forest_core.arrays import Flags, Floats
from forest_core.data.categories import factorize, is_missing, merge_spellings
from forest_core.data.dataset import Label, Task
from forest_core.errors import ForestError

# Variances of targets up to this size are still finite.
LARGEST_TARGET = 1e100
# With no more distinct values than this, whole numbers may well be codes for classes.
FEW_VALUES = 10
MOST_CODED_CLASSES = 50


def guess_task(numbers: Floats, most_classes: int = FEW_VALUES) -> Task:
    """Whole numbers are classes if there are just two, or if they are few and repeat."""
    distinct = np.unique(numbers)
    few = len(distinct) <= max(2, min(most_classes, len(numbers) / 2))
    return "classification" if few and (distinct % 1 == 0).all() else "regression"


def encode_target(y: Any, n_rows: int, task: str | None) -> tuple[Floats, tuple[Label, ...] | None]:
    """A number or a class position for each row, and the classes, if any."""
    if task not in (None, "classification", "regression"):
        raise ForestError(f"task must be classification or regression, not {task!r}.", "task")
    if np.shape(y) != (n_rows,):
        raise ForestError(f"y needs one value for each of the {n_rows} rows of X.", "y")
    values = np.asarray(y)
    if values.dtype.kind in "biuf" or all(isinstance(value, Number) for value in values):
        numbers = values.astype(np.float64)
        _refuse_gaps(np.isnan(numbers))
        if not (np.abs(numbers) <= LARGEST_TARGET).all():
            raise ForestError(f"y must be numbers within ±{LARGEST_TARGET}.", "y")
        is_category = str(getattr(y, "dtype", "")) == "category"
        if task == "regression" or not (task or is_category or _are_classes(numbers)):
            return numbers, None
    distinct, codes = factorize(y)
    distinct = [value.item() if isinstance(value, np.generic) else value for value in distinct]
    _refuse_gaps(np.array([is_missing(value) for value in distinct])[codes])
    if task == "regression":
        raise ForestError("For regression y must be numbers.", "y")
    if all(isinstance(value, str) for value in distinct):
        usual = merge_spellings(distinct, np.bincount(codes).tolist())
        distinct = [usual.get(text, text) for text in distinct]
    try:
        classes = sorted(set(distinct))
    except TypeError:
        raise ForestError("y mixes kinds of label, such as text and numbers.", "y") from None
    positions = {label: at for at, label in enumerate(classes)}
    labels = (label if isinstance(label, str | int | float) else str(label) for label in classes)
    return np.array([positions[label] for label in distinct], np.float64)[codes], tuple(labels)


def _refuse_gaps(gaps: Flags) -> None:
    if gaps.any():
        raise ForestError(f"y has no value in row {gaps.argmax() + 1}.", "y")


def _are_classes(numbers: Floats) -> bool:
    """Programs number their classes 0, 1, 2 and so on. Other repeated numbers could be either."""
    if (np.floor(numbers) != numbers).any():
        return False
    distinct = np.unique(numbers)
    counts_up = distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
    if counts_up and len(distinct) <= FEW_VALUES:
        return True
    if guess_task(numbers, MOST_CODED_CLASSES if counts_up else FEW_VALUES) == "classification":
        return True
    if len(distinct) <= max(FEW_VALUES, len(numbers) / 2):
        raise ForestError(
            f"y holds {len(distinct):,} different whole numbers, which could be amounts or "
            'classes. Give task="regression" or task="classification".',
            "task",
        )
    return False

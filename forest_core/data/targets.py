"""What is to be predicted: classes or amounts."""

from numbers import Number
from typing import Any

import numpy as np

from forest_core.arrays import Floats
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
    distinct, codes = factorize(y)
    distinct = [value.item() if isinstance(value, np.generic) else value for value in distinct]
    if gaps := [at for at, value in enumerate(distinct) if is_missing(value)]:
        raise ForestError(f"y has no value in row {np.isin(codes, gaps).argmax() + 1}.", "y")
    are_numbers = all(isinstance(value, Number) for value in distinct)
    if are_numbers and task != "classification":
        numbers = np.array(distinct, np.float64)[codes]
        if not (np.abs(numbers) <= LARGEST_TARGET).all():
            raise ForestError(f"y must be numbers within ±{LARGEST_TARGET}.", "y")
        is_category = str(getattr(y, "dtype", "")) == "category"
        if task or not (is_category or _are_classes(numbers)):
            return numbers, None
    elif task == "regression":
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


def _are_classes(numbers: Floats) -> bool:
    """Programs number their classes 0, 1, 2 and so on. Other repeated numbers could be either."""
    distinct = np.unique(numbers)
    counts_up = distinct[0] in (0, 1) and bool((np.diff(distinct) == 1).all())
    if counts_up and len(distinct) <= FEW_VALUES:
        return True
    if guess_task(numbers, MOST_CODED_CLASSES if counts_up else FEW_VALUES) == "classification":
        return True
    if (distinct % 1 == 0).all() and len(distinct) <= max(FEW_VALUES, len(numbers) / 2):
        raise ForestError(
            f"y holds {len(distinct):,} different whole numbers, which could be amounts or "
            'classes. Give task="regression" or task="classification".',
            "task",
        )
    return False

"""The target column as the engine wants it, or the reason why it cannot be one."""

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Label, Task
from forest_core.data.encoding import LARGEST_TARGET
from forest_core.errors import ForestError
from forest_core.wording import quote
from forestlab.limits import Limits
from forestlab.tables.columns import Column
from forestlab.tables.reading import Table


def read_target(
    table: Table, column: Column, task: Task, config: Limits, notes: list[str]
) -> tuple[Floats, tuple[Label, ...] | None]:
    """A value per row (NaN where there is none), and the classes, if any."""
    name = quote(column.name)
    if not column.n_present:
        raise ForestError(f"{name} has no values to predict. Choose another target.", "target")
    if task == "regression":
        numbers = table.reader.read(column.name, column.cells, "number")
        if 2 * numbers.n_present <= column.n_present:
            message = f"{name} holds text, and regression needs numbers. Choose classification."
            raise ForestError(message, "task")
        if np.nanmax(np.abs(numbers.values)) > LARGEST_TARGET:
            message = f"{name} has a number beyond ±{LARGEST_TARGET}, too large to predict."
            raise ForestError(message, "target")
        notes += numbers.remarks
        return numbers.values, None

    if column.n_distinct > config.max_classes:
        remedy = "regression or another target" if column.kind == "number" else "another target"
        raise ForestError(
            f"{name} has {column.n_distinct:,} different values, and this server's limit is "
            f"{config.max_classes} classes. Choose {remedy}.",
            "target",
        )
    if column.n_distinct < 2:
        message = (
            f"{name} holds only one class, so there is nothing to learn. Choose another target."
        )
        raise ForestError(message, "target")
    notes += column.remarks
    present = ~np.isnan(column.values)
    distinct = np.unique(column.values[present])
    positions = np.where(present, np.searchsorted(distinct, column.values), np.nan)
    return positions, _labels(column, distinct)


def _labels(column: Column, distinct: Floats) -> tuple[Label, ...]:
    if column.categories == ("false", "true"):
        return (False, True)
    if column.categories:
        return column.categories
    # Past 2**53 a JSON reader would not get the same whole number back.
    whole = column.is_whole and np.abs(distinct).max() < 2**53
    return tuple(int(value) if whole else float(value) for value in distinct)

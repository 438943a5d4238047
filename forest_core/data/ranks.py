"""Each value replaced by its level: its place among the distinct values of its column."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.levels import number_levels
from forest_core.threads import in_parts

BLOCK_VALUES = 2**16


class Ranking(NamedTuple):
    """Column 7, 2, NaN, 7 has the values 2, 7 and the levels 1, 0, 2, 1.

    A missing value takes the level after the last. A category's level is its position.
    """

    levels: Integers  # (n_features, n_rows)
    values: Floats  # the distinct values of every column, ascending, one column after another
    first_value: Integers  # (n_features + 1,) where each column starts in `values`
    is_category: Flags  # (n_features,)


def rank_columns(X: Floats, n_categories: list[int]) -> Ranking:
    """`n_categories` has one entry per column: 0 for a column of numbers."""
    n_rows, n_features = X.shape
    levels = np.empty((n_features, n_rows), np.uint32)

    def rank(part: range) -> list[Floats]:
        values = []
        # A few columns at a time are turned into rows, which stay in the processor's cache.
        width = 1 + BLOCK_VALUES // (n_rows + 1)
        for first in part[::width]:
            block = slice(first, min(first + width, part.stop))
            # No value is infinite, and numpy sorts several times faster without NaN.
            columns = np.fmin(X[:, block].T, np.inf, order="C")
            distinct, counts = np.empty_like(columns), np.empty(len(columns), np.int64)
            number_levels(columns, columns.argsort(), levels[block], distinct, counts)
            values += [row[:count] for row, count in zip(distinct, counts.tolist(), strict=True)]
        return values

    values = [column for part in in_parts(n_features, 2e-8 * X.size, rank) for column in part]
    for feature in np.flatnonzero(n_categories):
        levels[feature] = np.fmin(X[:, feature], n_categories[feature])
        values[feature] = np.arange(n_categories[feature], dtype=np.float64)
    first_value = np.cumsum([0, *map(len, values)], dtype=np.int64)
    return Ranking(levels, np.concatenate(values), first_value, np.array(n_categories) > 0)

"""Each value replaced by its level: its place among the distinct values of its column."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers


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
    levels = np.empty(X.shape[::-1], np.uint32)
    values = []
    for feature, count in enumerate(n_categories):
        column = np.ascontiguousarray(X[:, feature])
        if count:
            levels[feature] = np.nan_to_num(column, nan=count)
            values.append(np.arange(count, dtype=np.float64))
        else:
            distinct, levels[feature] = np.unique(column, return_inverse=True)
            values.append(distinct[~np.isnan(distinct)])
    first_value = np.cumsum([0, *map(len, values)], dtype=np.int64)
    return Ranking(levels, np.concatenate(values), first_value, np.array(n_categories) > 0)

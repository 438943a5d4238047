"""Ranks stand in for values while a tree grows, so that each column is sorted only once."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.jit import kernel


class Ranking(NamedTuple):
    """Column 7, 2, NaN, 7 has the values 2, 7 and the ranks 1, 0, 2, 1.

    A missing value takes the rank after the last. A category's rank is its position.
    """

    ranks: Integers  # (n_features, n_rows)
    values: Floats  # the distinct values of every column, ascending, one column after another
    first_value: Integers  # (n_features + 1,) where each column starts in `values`
    is_category: Flags  # (n_features,)


@kernel
def number_ranks(
    columns: Floats, order: Integers, ranks: Integers, distinct: Floats, counts: Integers
) -> None:
    """Each row of the arrays is a feature. Infinity stands for missing, and is not counted."""
    for feature in range(len(columns)):
        rank, previous = -1, -np.inf
        for row in order[feature]:
            value = columns[feature, row]
            rank += value != previous
            ranks[feature, row], distinct[feature, rank], previous = rank, value, value
        counts[feature] = rank + (previous != np.inf)

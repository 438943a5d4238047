"""Numbering the distinct values of sorted columns."""

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import kernel


@kernel
def number_levels(
    columns: Floats, order: Integers, levels: Integers, distinct: Floats, counts: Integers
) -> None:
    """Each row of the arrays is a feature. Infinity stands for missing, and is not counted."""
    for feature in range(len(columns)):
        level, previous = -1, -np.inf
        for row in order[feature]:
            value = columns[feature, row]
            level += value != previous
            levels[feature, row], distinct[feature, level], previous = level, value, value
        counts[feature] = level + (previous != np.inf)

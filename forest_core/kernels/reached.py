"""What a walk hands on: where some trees send some rows."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import step


class Reached(NamedTuple):
    """Each array has a line for each tree and, if it is wanted, a column for each row."""

    leaves: Integers  # positions in the node arrays
    values: Floats  # the values of those leaves
    votes: Integers  # the same as bytes, where they are classes
    left_out: Integers  # 1 for a training row that was never drawn. A boolean would be branched on
    first_row: int = 0  # the column of the first of the rows in hand


class Line(NamedTuple):
    """One tree's part of `Reached`, from the first row in hand."""

    leaves: Integers
    values: Floats
    votes: Integers
    left_out: Integers


def new_reached(
    n_trees: int, leaves: int = 0, values: int = 0, votes: int = 0, left_out: int = 0
) -> Reached:
    """With that many columns of each."""
    return Reached(
        np.empty((n_trees, leaves), np.uint32),
        np.empty((n_trees, values)),
        np.empty((n_trees, votes), np.uint8),
        np.empty((n_trees, left_out), np.uint8),
    )


def part_of(reached: Reached, trees: slice, first_row: int = 0) -> Reached:
    leaves, values, votes, left_out, _ = reached
    return Reached(leaves[trees], values[trees], votes[trees], left_out[trees], first_row)


@step
def line_of(reached: Reached, tree: int) -> Line:
    leaves, values, votes, left_out, first = reached
    return Line(
        leaves[tree, first:], values[tree, first:], votes[tree, first:], left_out[tree, first:]
    )

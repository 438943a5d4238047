"""Sending rows down trees."""

from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import kernel, step
from forest_core.kernels.layout import LEAF, Splits, Terms, goes_left
from forest_core.kernels.reached import Reached, line_of


@step
def child_on_side(splits: Splits, node: Any, left: bool) -> Any:
    """A branch here would be a coin toss for the processor, and a shift is the one way of saying
    "or 0" that the compiler does not turn back into a branch."""
    return node + 1 + ((np.int64(splits.right[node]) - 1) >> (32 * left))


@step
def next_node(splits: Splits, node: int, value: float) -> int:
    # An unsigned position spares the check for a negative one.
    at: Any = np.uint32(node)
    return int(child_on_side(splits, at, goes_left(splits, at, value)))


@step
def descend(splits: Splits, node: int, point: Floats) -> int:
    while splits.feature[node] != LEAF:
        node = next_node(splits, node, point[splits.feature[node]])
    return node


@step
def descend_together(splits: Splits, X: Floats, at: Integers, walking: Integers) -> None:
    """Move each row listed in `walking` from its node in `at` to a leaf. Overwrites `walking`.

    All rows take one step before any takes a second, so the processor overlaps their waits for
    memory instead of following one chain of loads.
    """
    n_walking = len(walking)
    while n_walking:
        n_left = 0
        for index in range(n_walking):
            row = walking[index]
            node = next_node(splits, at[row], X[row, np.uint32(splits.feature[at[row]])])
            at[row] = node
            walking[np.uint64(n_left)] = row
            n_left += splits.feature[np.uint64(node)] != LEAF
        n_walking = n_left


@kernel
def walk_together(
    splits: Splits, value: Floats, first_node: Integers, X: Floats, room: Integers, reached: Reached
) -> None:
    """Fill a line of `reached` for each of the trees that `first_node` bounds."""
    at, walking = room[0], room[1]
    for tree in range(len(first_node) - 1):
        for row in range(len(X)):
            at[row], walking[row] = first_node[tree], row
        if splits.feature[first_node[tree]] != LEAF:
            descend_together(splits, X, at, walking)
        leaves, values, votes, _ = line_of(reached, tree)
        for row in range(min(len(X), len(leaves))):
            leaves[row] = at[row]
        for row in range(min(len(X), len(values))):
            values[row] = value[at[row]]
        for row in range(min(len(X), len(votes))):
            votes[row] = value[at[row]]


@step
def add_leaf(terms: Terms, leaf: Any, totals: Floats) -> None:
    """Every leaf has a term, and most have just the one."""
    term, stop = np.uint64(terms.first[leaf]), terms.first[leaf + np.uint32(1)]
    while True:
        totals[np.uint32(terms.column[term])] += terms.amount[term]
        term += np.uint64(1)
        if term >= stop:
            break


@kernel
def add_leaves(terms: Terms, leaves: Integers, totals: Floats) -> None:
    """Add the terms of `leaves` (n_trees, n_rows) to `totals` (n_rows, n_columns), tree by tree."""
    for tree in range(len(leaves)):
        for row in range(len(totals)):
            add_leaf(terms, leaves[tree, row], totals[row])

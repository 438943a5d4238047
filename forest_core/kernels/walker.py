"""Sending rows down trees."""

from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.compiling import kernel, step
from forest_core.kernels.layout import LEAF, Splits, Terms, goes_left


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


@step
def descend_from_root(
    splits: Splits, root: int, X: Floats, at: Integers, walking: Integers
) -> None:
    for row in range(len(X)):
        at[row], walking[row] = root, row
    if splits.feature[root] != LEAF:
        descend_together(splits, X, at, walking[: len(X)])


@kernel
def find_leaves(
    splits: Splits, roots: Integers, X: Floats, leaves: Integers, walking: Integers
) -> None:
    """Fill `leaves` (n_trees, n_rows) with positions in the node arrays."""
    for tree in range(len(roots)):
        descend_from_root(splits, roots[tree], X, leaves[tree], walking)


@step
def add_leaf(terms: Terms, leaf: int, totals: Floats) -> None:
    for term in range(terms.first[leaf], terms.first[leaf + 1]):
        totals[np.uint32(terms.column[term])] += terms.amount[term]


@kernel
def add_up_trees(
    splits: Splits,
    terms: Terms,
    roots: Integers,
    X: Floats,
    totals: Floats,
    at: Integers,
    walking: Integers,
) -> None:
    """Add each tree's terms to `totals` (n_rows, n_columns), in the order of the trees."""
    for root in roots:
        descend_from_root(splits, root, X, at, walking)
        for row in range(len(X)):
            add_leaf(terms, at[row], totals[row])

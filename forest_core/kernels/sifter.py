"""Sending many rows down a tree a node at a time, as the grower does.

A node's question is loaded once and asked of all its rows, which beats walking each row when
there are more rows than nodes.
"""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.compiling import kernel, step
from forest_core.kernels.layout import LEAF, Splits, Terms, goes_left
from forest_core.kernels.stream import count_up


class Sieve(NamedTuple):
    columns: Floats  # (n_features, n_rows)
    lists: Integers  # (2, n_rows): a node's rows are a run of one, and its children's of the other
    pending: Integers  # node, start, stop, list. Each has rows of its own, so n_rows entries do


def new_sieve(rows: Floats) -> Sieve:
    n_rows = len(rows)
    return Sieve(rows.T.copy(), np.empty((2, n_rows), np.uint32), np.empty((n_rows, 4), np.int64))


@kernel
def sift_terms(splits: Splits, terms: Terms, roots: Integers, sieve: Sieve, totals: Floats) -> None:
    """Add each tree's terms to `totals` (n_columns, n_rows), in the order of the trees."""
    for root in roots:
        n_pending = _pour(sieve, root)
        while n_pending:
            leaf, rows, n_pending = _next_leaf(splits, sieve, n_pending)
            for term in range(terms.first[leaf], terms.first[leaf + 1]):
                column, amount = totals[terms.column[term]], terms.amount[term]
                for index in range(len(rows)):
                    column[rows[index]] += amount


@kernel
def sift_leaves(splits: Splits, roots: Integers, sieve: Sieve, leaves: Integers) -> None:
    """Fill `leaves` (n_trees, n_rows) with positions in the node arrays."""
    for tree in range(len(roots)):
        n_pending, reached = _pour(sieve, roots[tree]), leaves[tree]
        while n_pending:
            leaf, rows, n_pending = _next_leaf(splits, sieve, n_pending)
            for index in range(len(rows)):
                reached[rows[index]] = leaf


@step
def _pour(sieve: Sieve, root: int) -> int:
    count_up(sieve.lists[0])
    return _push(sieve.pending, 0, root, 0, sieve.lists.shape[1], 0)


@step
def _next_leaf(splits: Splits, sieve: Sieve, n_pending: int) -> tuple[int, Integers, int]:
    """Divide the newest pending node until a leaf; give it, its rows and the number pending."""
    n_pending -= 1
    entry = sieve.pending[n_pending]
    node, start, stop, side = entry[0], entry[1], entry[2], entry[3]
    while splits.feature[node] != LEAF:
        rows, divided = sieve.lists[side, start:stop], sieve.lists[1 - side, start:stop]
        middle = start + _divide(splits, node, sieve.columns[splits.feature[node]], rows, divided)
        right, side = node + splits.right[node], 1 - side
        if middle == start:
            node = right
            continue
        if middle < stop:
            n_pending = _push(sieve.pending, n_pending, right, middle, stop, side)
        node, stop = node + 1, middle
    return node, sieve.lists[side, start:stop], n_pending


@step
def _push(pending: Integers, size: int, node: int, start: int, stop: int, side: int) -> int:
    entry = pending[size]
    entry[0], entry[1], entry[2], entry[3] = node, start, stop, side
    return size + 1


@step
def _divide(splits: Splits, node: int, values: Floats, rows: Integers, divided: Integers) -> int:
    """Fill `divided` with the left rows from its start and the others from its end; count the left.

    Each row is written to both ends and kept at one, so there is no branch to mispredict.
    """
    n_left, last = 0, len(rows) - 1
    threshold, missing_left = splits.threshold[node], splits.missing_left[node]
    for index in range(len(rows)):
        row = rows[index]
        divided[np.uint64(n_left)] = divided[np.uint64(last - index + n_left)] = row
        if np.isnan(threshold):
            n_left += goes_left(splits, node, values[row])
        elif missing_left:
            n_left += not values[row] > threshold
        else:
            n_left += values[row] <= threshold
    return n_left

"""Sending many rows down a tree a node at a time, as the grower does.

A node's question is loaded once and asked of all its rows, which beats walking each row when
there are more rows than nodes.
"""

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.compiling import kernel, step
from forest_core.kernels.layout import LEAF, Splits, Terms, goes_left


@kernel
def sift_trees(
    splits: Splits,
    terms: Terms,
    roots: Integers,
    columns: Floats,
    totals: Floats,
    lists: Integers,
    pending: Integers,
) -> None:
    """Add each tree's terms to `totals` (n_columns, n_rows), in the order of the trees.

    `columns` is (n_features, n_rows), and `lists` is scratch of (2, n_rows). Every entry of
    `pending` has rows of its own, so n_rows entries do.
    """
    for root in roots:
        for row in range(lists.shape[1]):
            lists[0, row] = row
        n_pending = _push(pending, 0, root, 0, lists.shape[1], 0)
        while n_pending:
            n_pending -= 1
            entry = pending[n_pending]
            node, start, stop, side = entry[0], entry[1], entry[2], entry[3]
            rows = lists[side, start:stop]
            if splits.feature[node] == LEAF:
                for term in range(terms.first[node], terms.first[node + 1]):
                    column, amount = totals[terms.column[term]], terms.amount[term]
                    for index in range(len(rows)):
                        column[rows[index]] += amount
                continue
            values, divided = columns[splits.feature[node]], lists[1 - side, start:stop]
            middle = start + _divide(splits, node, values, rows, divided)
            if middle < stop:
                right = node + splits.right[node]
                n_pending = _push(pending, n_pending, right, middle, stop, 1 - side)
            if start < middle:
                n_pending = _push(pending, n_pending, node + 1, start, middle, 1 - side)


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

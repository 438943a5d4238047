"""A map for each of many rows, with the other features held at that row's own values.

Rows go down a tree together. A split on an axis of the map cuts their rectangle, as in `paint`, and
any other split parts the rows. So a node is read once, however many rows reach it.
"""

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import inline, kernel
from forest_core.kernels.layout import LEAF, Contributions, Splits
from forest_core.kernels.paint import Grid, end_of_run, mark_corners, sum_up
from forest_core.kernels.predict import entries_of, goes_left, next_node

# An entry of the stack: a node, then where its cells across, cells up and rows start and stop.
ENTRY_SIZE = 7


@kernel
def paint_rows(
    splits: Splits,
    contributions: Contributions,
    roots: Integers,
    grid: Grid,
    columns: Floats,
    order: Integers,
    planes: Floats,
    pending: Integers,
) -> None:
    """Add the trees to `planes` (n_rows, n_columns, ny, nx), which start at 0.

    `columns` (n_features, n_rows) takes the place of `grid.point`, and `order` lists the rows.
    `pending` is a stack of what is still to paint, which never has two entries for one depth.
    """
    for tree in range(len(roots)):
        size = _push(pending, 0, roots[tree], (0, len(grid.x)), (0, len(grid.y)), (0, len(order)))
        while size:
            size -= 1
            box = pending[size]
            node, xs, ys, rows = box[0], (box[1], box[2]), (box[3], box[4]), (box[5], box[6])
            while splits.feature[node] != LEAF:
                feature = splits.feature[node]
                if feature == grid.x_feature:
                    cut, rest = end_of_run(splits, node, grid.x, xs[0], xs[1])
                    size = _push(pending, size, rest, (cut, xs[1]), ys, rows)
                    xs, value = (xs[0], cut), grid.x[xs[0]]
                elif feature == grid.y_feature:
                    cut, rest = end_of_run(splits, node, grid.y, ys[0], ys[1])
                    size = _push(pending, size, rest, xs, (cut, ys[1]), rows)
                    ys, value = (ys[0], cut), grid.y[ys[0]]
                else:
                    cut = _part_rows(splits, node, columns[feature], order, rows)
                    size = _push(pending, size, node + splits.right[node], xs, ys, (cut, rows[1]))
                    rows, value = (rows[0], cut), columns[feature, order[rows[0]]]
                node = next_node(splits, node, value)
            for entry in entries_of(contributions, node):
                column, amount = np.uint32(contributions.column[entry]), contributions.amount[entry]
                for at in range(np.uint64(rows[0]), np.uint64(rows[1])):
                    mark_corners(planes[order[at], column], amount, xs[0], xs[1], ys[0], ys[1])
    for row in range(len(planes)):
        for plane in range(planes.shape[1]):
            sum_up(planes[row, plane])


Span = tuple[int, int]


@inline
def _push(pending: Integers, size: int, node: int, xs: Span, ys: Span, rows: Span) -> int:
    """The stack's new size. An entry with no cells or no rows is not kept."""
    box = pending[size]
    box[0], box[1], box[2], box[3], box[4], box[5], box[6] = (node, *xs, *ys, *rows)
    return size + ((xs[0] < xs[1]) & (ys[0] < ys[1]) & (rows[0] < rows[1]))


@inline
def _part_rows(splits: Splits, node: int, values: Floats, order: Integers, rows: Span) -> int:
    """Put the rows that go left first. Gives where those that go as the first one does stop."""
    threshold, cut = splits.threshold[node], np.uint64(rows[0])
    for at in range(np.uint64(rows[0]), np.uint64(rows[1])):
        row = order[at]
        order[at], order[cut] = order[cut], row
        cut += np.uint64(goes_left(splits, node, threshold, values[row]))
    return rows[1] if np.int64(cut) == rows[0] else int(np.int64(cut))

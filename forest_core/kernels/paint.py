"""Maps painted from leaf rectangles, rather than by predicting each cell.

A leaf adds its amount at four corners of a difference array; one running sum then fills them all.

    +a . . -a        a a a .
     . . .  .   ->   a a a .
    -a . . +a        . . . .
"""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import inline, kernel
from forest_core.kernels.layout import LEAF, Contributions, Splits
from forest_core.kernels.predict import entries_of, goes_left, next_node


class Grid(NamedTuple):
    """The cells of a map. Both axes ascend; every other feature is held at `point`."""

    x_feature: int
    y_feature: int  # -1 for a map along one feature, with a single row of cells
    x: Floats
    y: Floats
    point: Floats


@kernel
def paint(
    splits: Splits,
    contributions: Contributions,
    roots: Integers,
    grid: Grid,
    planes_per_tree: int,
    planes: Floats,
    pending: Integers,
) -> None:
    """Add the trees to `planes` (n_planes, ny, nx), which start at 0.

    With `planes_per_tree` 0 all trees share the planes. `pending` is a stack of the rectangles
    still to paint. Each push narrows the current one by a cell or more, so nx + ny entries do.
    """
    for tree in range(len(roots)):
        n_pending = _push(pending, 0, roots[tree], 0, len(grid.x), 0, len(grid.y))
        while n_pending:
            n_pending -= 1
            box = pending[n_pending]
            node, x_start, x_stop, y_start, y_stop = box[0], box[1], box[2], box[3], box[4]
            while splits.feature[node] != LEAF:
                feature = splits.feature[node]
                if feature == grid.x_feature:
                    cut, rest = end_of_run(splits, node, grid.x, x_start, x_stop)
                    _push(pending, n_pending, rest, cut, x_stop, y_start, y_stop)
                    n_pending += cut < x_stop
                    x_stop, value = cut, grid.x[x_start]
                elif feature == grid.y_feature:
                    cut, rest = end_of_run(splits, node, grid.y, y_start, y_stop)
                    _push(pending, n_pending, rest, x_start, x_stop, cut, y_stop)
                    n_pending += cut < y_stop
                    y_stop, value = cut, grid.y[y_start]
                else:
                    value = grid.point[feature]
                node = next_node(splits, node, value)
            for entry in entries_of(contributions, node):
                plane = planes[tree * planes_per_tree + contributions.column[entry]]
                mark_corners(plane, contributions.amount[entry], x_start, x_stop, y_start, y_stop)
    for index in range(len(planes)):
        sum_up(planes[index])


@inline
def _push(
    pending: Integers, size: int, node: int, x_start: int, x_stop: int, y_start: int, y_stop: int
) -> int:
    box = pending[size]
    box[0], box[1], box[2], box[3], box[4] = node, x_start, x_stop, y_start, y_stop
    return size + 1


@inline
def end_of_run(splits: Splits, node: int, axis: Floats, start: int, stop: int) -> tuple[int, int]:
    """The first cell that `node` sends the other way than the cell at `start`, or `stop`; and the
    node from which the cells after that go on. Categories can change sides again and again."""
    threshold = splits.threshold[node]
    if np.isnan(threshold):
        first_way, cut = goes_left(splits, node, threshold, axis[start]), start + 1
        while cut < stop and goes_left(splits, node, threshold, axis[cut]) == first_way:
            cut += 1
        return cut, node
    # Numbers are evenly spaced, so the guess is right but for rounding.
    share = (threshold / 2 - axis[0] / 2) / (axis[-1] / 2 - axis[0] / 2)
    cut = int(min(share * (len(axis) - 1) + 1, stop)) if share > 0 else start
    cut = max(cut, start)
    while cut > start and not goes_left(splits, node, threshold, axis[cut - 1]):
        cut -= 1
    while cut < stop and goes_left(splits, node, threshold, axis[cut]):
        cut += 1
    return (stop if cut == start else cut), node + splits.right[node]


@inline
def mark_corners(
    plane: Floats, amount: float, x_start: int, x_stop: int, y_start: int, y_stop: int
) -> None:
    height, width = plane.shape
    plane[y_start, x_start] += amount
    if x_stop < width:
        plane[y_start, x_stop] -= amount
    if y_stop < height:
        plane[y_stop, x_start] -= amount
        if x_stop < width:
            plane[y_stop, x_stop] += amount


@inline
def sum_up(plane: Floats) -> None:
    """Running sums down and across. Across, four lines go together so that additions overlap."""
    height, width = plane.shape
    for y in range(1, height):
        line, above = plane[y], plane[y - 1]
        for x in range(width):
            line[x] += above[x]
    for y in range(height - height % 4, height):
        for x in range(1, width):
            plane[y, x] += plane[y, x - 1]
    for y in range(0, height - 3, 4):
        lines, sums = plane[y : y + 4], (0.0, 0.0, 0.0, 0.0)
        for x in range(width):
            cells = lines[0, x], lines[1, x], lines[2, x], lines[3, x]
            sums = sums[0] + cells[0], sums[1] + cells[1], sums[2] + cells[2], sums[3] + cells[3]
            lines[0, x], lines[1, x], lines[2, x], lines[3, x] = sums

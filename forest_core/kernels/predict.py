"""Which way a row goes at a node, and which leaf it reaches.

One row's steps down a tree must wait for one another, and most of that time the processor is idle.
So rows go down in groups, each row in its own lane, and the steps of different lanes overlap.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import inline, kernel
from forest_core.kernels.layout import LEAF, Contributions, Splits

# The rows in a group: about as many as the processor has registers for.
LANES = 12
# All that a step needs of a node, side by side in memory. `offset` is where the node's feature
# starts in a group. `child` is the right child and then the left; a leaf is its own child.
TABLE_ENTRY = np.dtype([("threshold", np.float64), ("offset", np.uint32), ("child", np.uint32, 2)])
Table = NDArray[Any]


@inline
def goes_left(splits: Splits, node: Any, threshold: float, value: float) -> bool:
    """The rule that every prediction, path and map follows. `threshold` is that of `node`."""
    if np.isnan(value):
        return bool(splits.missing_left[node])
    n_categories = 8 * splits.left_categories.shape[1]
    if not n_categories:
        return threshold >= value
    # Both tests are made, since the processor could not predict which kind of node comes next. A
    # node of categories has NaN for a threshold, and any other node has no categories.
    category = np.uint32(min(abs(value), n_categories - 1.0))
    return (threshold >= value) | category_goes_left(splits, node, category)


@inline
def category_goes_left(splits: Splits, node: Any, category: Any) -> bool:
    byte = splits.left_categories[node, np.uint32(category >> 3)]
    return bool((byte >> (category & 7)) & 1)


@inline
def next_node(splits: Splits, node: int, value: float) -> int:
    """The left child is the next node. The shift turns the further distance to the right child
    into 0 without an `if`, which the processor could not predict."""
    left = goes_left(splits, node, splits.threshold[node], value)
    return node + 1 + (int(np.int64(splits.right[node]) - 1) >> (32 * left))


@inline
def find_leaf(splits: Splits, node: int, row: Floats) -> int:
    """For one row, in a tree that has no table yet."""
    while splits.feature[node] != LEAF:
        node = next_node(splits, node, row[splits.feature[node]])
    return node


@kernel
def fill_table(splits: Splits, table: Table) -> None:
    for node in range(len(table)):
        entry, is_split = table[node], splits.feature[node] != LEAF
        entry["threshold"] = splits.threshold[node] if is_split else 0.0
        entry["offset"] = LANES * max(splits.feature[node], 0)
        entry["child"][0], entry["child"][1] = node + splits.right[node], node + is_split


@inline
def step(splits: Splits, table: Table, group: Floats, node: Any, lane: int) -> Any:
    """A lane's next node. A group holds every lane's first feature, then their second, and so on.

    The child is looked up: an `if` here could not be predicted, and would cost more than the rest.
    Positions are unsigned, which spares the check for a negative index.
    """
    entry = table[node]
    value = group[np.uint64(entry["offset"]) + np.uint64(lane)]
    return np.uint64(entry["child"][np.uint64(goes_left(splits, node, entry["threshold"], value))])


@inline
def _step_four(splits: Splits, table: Table, group: Floats, nodes: Any, lane: int) -> Any:
    return (
        step(splits, table, group, nodes[0], lane),
        step(splits, table, group, nodes[1], lane + 1),
        step(splits, table, group, nodes[2], lane + 2),
        step(splits, table, group, nodes[3], lane + 3),
    )


@inline
def descend(splits: Splits, table: Table, group: Floats, start: Any) -> Any:
    """The leaf that each lane reaches from `start`. Tuples, unlike arrays, stay in registers."""
    node = np.uint64(start)
    first = second = third = (node, node, node, node)
    before, total = np.uint64(1), np.uint64(0)
    # Children come after their parents, so the total stops rising when every lane is at a leaf.
    while total != before:
        first = _step_four(splits, table, group, first, 0)
        second = _step_four(splits, table, group, second, 4)
        third = _step_four(splits, table, group, third, 8)
        before, total = total, np.uint64(0)
        for lane in range(4):
            total += first[lane] + second[lane] + third[lane]
    return first + second + third


@kernel
def find_leaves(
    splits: Splits, table: Table, roots: Integers, groups: Floats, leaves: Integers
) -> None:
    """Fill `leaves` (n_trees, n_groups * LANES). Tree by tree, so that a tree stays in cache."""
    for tree in range(len(roots)):
        for group in range(len(groups)):
            reached = descend(splits, table, groups[group], roots[tree])
            for lane in range(LANES):
                leaves[tree, np.uint64(LANES * group + lane)] = reached[lane]


@inline
def entries_of(contributions: Contributions, leaf: Any) -> range:
    """Where a leaf's columns and amounts are."""
    first, after = contributions.first, np.uint32(leaf + 1)
    return range(first[leaf], first[after]) if len(first) else range(np.uint32(leaf), after)


@inline
def add_leaf(contributions: Contributions, leaf: Any, times: float, totals: Floats) -> None:
    """Add a leaf's contribution to one row's totals. With a single entry, no loop is needed."""
    first, column, amount = contributions
    if not len(first):
        totals[np.uint32(column[leaf])] += times * amount[leaf]
        return
    for entry in entries_of(contributions, leaf):
        totals[np.uint32(column[entry])] += times * amount[entry]


@kernel
def add_contributions(contributions: Contributions, leaves: Integers, totals: Floats) -> None:
    """Add what `leaves` (n_trees, n_rows) contribute to `totals` (n_rows, n_columns)."""
    for tree in range(len(leaves)):
        for row in range(len(totals)):
            add_leaf(contributions, leaves[tree, row], 1.0, totals[row])

"""The one grower, which every method uses, and the loop that grows a forest with it."""

import numpy as np

from forest_core.arrays import Integers
from forest_core.kernels.impurity import add_up_node, target_scale
from forest_core.kernels.jit import helper, inline, kernel
from forest_core.kernels.layout import (
    LEAF,
    MAX_DEPTH,
    NO_GAIN,
    NOT_STOPPED,
    PURE,
    TOO_SMALL,
    NodeBuffer,
)
from forest_core.kernels.ranks import Ranking
from forest_core.kernels.rng import draw_sample, seed_rng
from forest_core.kernels.split import choose_split, record_split, set_thresholds
from forest_core.kernels.workspace import Grower, GrowthLimits, NodeTotals, Sample, Workspace

NO_PARENT = -1


@helper
def grow_tree(
    state: int,
    ranking: Ranking,
    sample: Sample,
    limits: GrowthLimits,
    work: Workspace,
    buffer: NodeBuffer,
) -> int:
    """Append one tree to `buffer`, depth first and left before right. Gives the rng state after it.

    Afterwards `work.rows` holds the sampled rows leaf by leaf, in the order of the leaves.
    """
    scale, n_cuts = target_scale(sample), 0
    n_pending = _push(work, 0, 0, _list_sampled_rows(sample, work), 0, NO_PARENT)
    while n_pending:
        n_pending -= 1
        pending = work.pending[n_pending]
        start, stop, depth, parent = pending[0], pending[1], pending[2], pending[3]
        rows = work.rows[start:stop]
        node = add_up_node(rows, sample, scale, work)
        index = _record_node(node, state, parent, buffer)
        stopped = _reason_to_stop(node, depth, limits)
        if stopped == NOT_STOPPED:
            best, drawn, state = choose_split(rows, node, state, ranking, sample, limits, work)
            buffer.nodes.n_candidates[index] = drawn
            if best.feature != LEAF:
                n_left, weight_left = _partition(rows, work)
                left, right, middle = rows[:n_left], rows[n_left:], start + n_left
                heavier_left = 2 * weight_left >= node.weight
                n_cuts += record_split(
                    best,
                    left,
                    right,
                    heavier_left,
                    ranking,
                    buffer.splits,
                    index,
                    work.cuts[n_cuts],
                )
                n_pending = _push(work, n_pending, middle, stop, depth + 1, index)
                n_pending = _push(work, n_pending, start, middle, depth + 1, NO_PARENT)
                continue
            stopped = NO_GAIN
        _record_leaf(node, stopped, work, buffer, index)
    set_thresholds(work.cuts[:n_cuts], ranking, buffer.splits)
    return state


@kernel
def grow_forest(seed: int, first_tree: int, bootstrap: bool, grower: Grower) -> None:
    """Grow the trees numbered from `first_tree`, and note in `first_node` where each ends."""
    ranking, sample, limits, work, buffer, first_node = grower
    n_rows = len(sample.draws)
    for tree in range(len(first_node) - 1):
        state = seed_rng(seed, first_tree + tree)
        state = draw_sample(state, n_rows, bootstrap, work.spare, sample.draws)
        for row in range(n_rows):
            sample.weight[row] = sample.draws[row]
        grow_tree(state, ranking, sample, limits, work, buffer)
        first_node[tree + 1] = buffer.used[0]


@inline
def _list_sampled_rows(sample: Sample, work: Workspace) -> int:
    n_rows = 0
    for row in range(len(sample.draws)):
        work.rows[np.uint64(n_rows)] = row
        n_rows += sample.draws[row] > 0
    return n_rows


@inline
def _push(work: Workspace, n_pending: int, start: int, stop: int, depth: int, parent: int) -> int:
    """`parent` is given only for a right child: a left child needs no pointer to it."""
    entry = work.pending[n_pending]
    entry[0], entry[1], entry[2], entry[3] = start, stop, depth, parent
    return n_pending + 1


@inline
def _reason_to_stop(node: NodeTotals, depth: int, limits: GrowthLimits) -> int:
    if node.pure:
        return PURE
    if depth >= limits.max_depth:
        return MAX_DEPTH
    if node.draws < 2 * limits.min_samples_leaf:
        return TOO_SMALL
    return NOT_STOPPED


@inline
def _partition(rows: Integers, work: Workspace) -> tuple[int, float]:
    """Move the rows marked in `work.sent_left` to the front, in order; count and weigh them.

    Each row is written to both sides and kept on one, so there is no branch to mispredict.
    """
    n_left, weight_left = 0, 0.0
    for position in range(len(rows)):
        row, left = rows[position], work.sent_left[position]
        rows[np.uint64(n_left)] = work.spare[np.uint64(position - n_left)] = row
        n_left += left
        weight_left += work.weight[position] * left
    right = rows[n_left:]
    for position in range(len(right)):
        right[position] = work.spare[position]
    return n_left, weight_left


@inline
def _record_node(node: NodeTotals, state: int, parent: int, buffer: NodeBuffer) -> int:
    splits, nodes, index = buffer.splits, buffer.nodes, int(buffer.used[0])
    buffer.used[0] += 1
    if parent != NO_PARENT:
        splits.right[parent] = index - parent
    splits.feature[index] = LEAF
    splits.threshold[index] = 0.0
    splits.right[index] = 0
    splits.missing_left[index] = False
    for word in range(splits.left_categories.shape[1]):
        splits.left_categories[index, word] = 0
    nodes.value[index] = node.value
    nodes.impurity[index] = node.impurity
    nodes.weight[index] = node.weight
    nodes.draws[index] = node.draws
    nodes.rows[index] = node.n_rows
    nodes.stopped[index] = NOT_STOPPED
    nodes.stream[index] = state
    nodes.n_candidates[index] = nodes.n_shares[index] = 0
    return index


@inline
def _record_leaf(
    node: NodeTotals, stopped: int, work: Workspace, buffer: NodeBuffer, index: int
) -> None:
    buffer.nodes.stopped[index] = stopped
    for label in range(node.n_classes):
        if work.class_weight[label] > 0:
            buffer.shares.label[buffer.used[1]] = label
            buffer.shares.fraction[buffer.used[1]] = work.class_weight[label] / node.weight
            buffer.used[1] += 1
            buffer.nodes.n_shares[index] += 1

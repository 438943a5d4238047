"""scikit-learn's fitted trees in this engine's arrays."""

from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.trees import LEAF, NOT_STOPPED, UNKNOWN, Nodes, Shares, Splits, Trees


def convert_tree(tree: Any, votes: bool) -> Trees:
    """`tree` is an estimator's `tree_`. Draws start as distinct rows, and every stop as unknown."""
    order = _depth_first(tree.children_left, tree.children_right)
    n_nodes, is_leaf = len(order), tree.children_left[order] < 0
    position = np.empty(n_nodes, np.int64)
    position[order] = np.arange(n_nodes)
    distance = position[tree.children_right[order]] - np.arange(n_nodes)
    splits = Splits(
        feature=np.where(is_leaf, LEAF, tree.feature[order]).astype(np.int32),
        threshold=np.where(is_leaf, 0.0, widen_thresholds(tree.threshold[order])),
        right=np.where(is_leaf, 0, distance).astype(np.uint32),
        missing_left=(tree.missing_go_to_left[order] != 0) & ~is_leaf,
        left_categories=np.zeros((n_nodes, 0), np.uint8),
    )
    values = tree.value[order, 0]
    present = (values != 0) & is_leaf[:, None] & votes
    nodes = Nodes(
        value=(values.argmax(axis=1) if votes else values[:, 0]).astype(np.float64),
        impurity=tree.impurity[order].clip(0),
        weight=tree.weighted_n_node_samples[order],
        draws=tree.n_node_samples[order].astype(np.int32),
        rows=tree.n_node_samples[order].astype(np.int32),
        stopped=np.where(is_leaf, UNKNOWN, NOT_STOPPED).astype(np.uint8),
        stream=np.zeros(n_nodes, np.uint32),
        n_candidates=np.zeros(n_nodes, np.int32),
        n_shares=present.sum(axis=1, dtype=np.int32),
    )
    shares = Shares(present.nonzero()[1].astype(np.int32), values[present])
    return Trees(splits, nodes, shares, np.array([0, n_nodes], np.int64))


def widen_thresholds(thresholds: Floats) -> Floats:
    """The largest float64 values that scikit-learn sends left.

    It rounds a value to float32 before comparing, so the true border lies halfway between the
    float32 values on either side of its threshold. Halfway itself rounds to the even one.
    """
    with np.errstate(over="ignore"):
        below = thresholds.astype(np.float32)
        below = np.where(below > thresholds, np.nextafter(below, np.float32(-np.inf)), below)
        halfway = (below.astype(np.float64) + np.nextafter(below, np.float32(np.inf))) / 2
        return np.where(
            halfway.astype(np.float32) == below, halfway, np.nextafter(halfway, -np.inf)
        )


def _depth_first(left: Integers, right: Integers) -> Integers:
    """Trees grown best first, as with max_leaf_nodes, are numbered in the order of growth."""
    everything = np.arange(len(left))
    if ((left < 0) | (left == everything + 1)).all():
        return everything
    order, pending = [], [0]
    while pending:
        order.append(node := pending.pop())
        if left[node] >= 0:
            pending += [right[node], left[node]]
    return np.array(order)

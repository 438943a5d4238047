"""How trees lie in memory: flat parallel arrays, one tree after another."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.compiling import step

LEAF = -1

# Why a node is a leaf, as stored in `Nodes.stopped`.
STOP_REASONS = (None, "pure", "max_depth", "too_small", "no_gain", "unknown")
NOT_STOPPED, PURE, MAX_DEPTH, TOO_SMALL, NO_GAIN, UNKNOWN = range(len(STOP_REASONS))


class Splits(NamedTuple):
    """What a walk needs. Nodes are in depth-first order, so the left child is the next node."""

    feature: Integers  # LEAF at a leaf
    threshold: Floats  # NaN for a category split; infinite when only missing values go right
    right: Integers  # how many nodes further on the right child is
    missing_left: Flags
    left_categories: Integers  # (n_nodes, words) one bit per category


class Nodes(NamedTuple):
    """What each node saw in training."""

    value: Floats  # the majority class or the mean; in gradient boosting, the amount to add
    impurity: Floats  # Gini, or the variance of the target
    weight: Floats  # equal to `draws` unless rows are weighted
    draws: Integers  # rows, counting repeats
    rows: Integers  # distinct rows
    stopped: Integers
    stream: Integers  # the state from which the candidates were drawn
    n_candidates: Integers
    n_shares: Integers  # how many entries of `Shares` are this node's; 0 unless it is a leaf


class Shares(NamedTuple):
    """The classes in each leaf, leaf after leaf. Absent classes take no room."""

    label: Integers
    fraction: Floats


class Terms(NamedTuple):
    """What each leaf adds to a model's totals: `amount[k]` to `column[k]` for the k in
    `first[node]:first[node + 1]`. Votes, leaf shares, means and boosting are all such sums."""

    first: Integers
    column: Integers
    amount: Floats


class Plot(NamedTuple):
    """Room for growing trees in. `used` is how many nodes and how many shares are filled."""

    splits: Splits
    nodes: Nodes
    shares: Shares
    used: Integers


def new_plot(n_nodes: int, n_shares: int, category_words: int) -> Plot:
    splits = Splits(
        feature=np.empty(n_nodes, np.int32),
        threshold=np.empty(n_nodes),
        right=np.empty(n_nodes, np.uint32),
        missing_left=np.empty(n_nodes, np.bool_),
        left_categories=np.empty((n_nodes, category_words), np.uint8),
    )
    nodes = Nodes(
        value=np.empty(n_nodes),
        impurity=np.empty(n_nodes),
        weight=np.empty(n_nodes),
        draws=np.empty(n_nodes, np.int32),
        rows=np.empty(n_nodes, np.int32),
        stopped=np.empty(n_nodes, np.uint8),
        stream=np.empty(n_nodes, np.uint32),
        n_candidates=np.empty(n_nodes, np.int32),
        n_shares=np.empty(n_nodes, np.int32),
    )
    shares = Shares(np.empty(n_shares, np.int32), np.empty(n_shares))
    return Plot(splits, nodes, shares, np.zeros(2, np.int64))


@step
def category_goes_left(splits: Splits, node: int, category: int) -> bool:
    return bool((splits.left_categories[node, category >> 3] >> (category & 7)) & 1)


@step
def goes_left(splits: Splits, node: int, value: float) -> bool:
    """The rule that every prediction, path and map follows."""
    threshold = splits.threshold[node]
    if not (np.isnan(value) | np.isnan(threshold)):
        return bool(value <= threshold)
    if np.isnan(value):
        return bool(splits.missing_left[node])
    return category_goes_left(splits, node, int(value))

"""What the grower is given, and the scratch arrays that one thread reuses from node to node."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.layout import NodeBuffer
from forest_core.kernels.ranks import Ranking

# In a node this small, rows are binned by comparing all pairs. That reads this far past the end.
FEW_ROWS = 12


class GrowthLimits(NamedTuple):
    max_features: int
    max_depth: int
    min_samples_leaf: int
    redraw: bool


class Sample(NamedTuple):
    """What one tree is fitted to. Each array has an entry per row of the dataset."""

    target: Floats
    draws: Integers  # 0 for a row that is left out
    weight: Floats  # positive wherever `draws` is
    n_classes: int  # 0 when the target is a number


class NodeTotals(NamedTuple):
    """The totals of one node. Sums are of the target minus that of the node's first row, scaled.

    For two classes that is a number too: Gini impurity is twice the variance of 0s and 1s.
    """

    n_rows: int
    n_classes: int
    draws: int
    weight: float
    total: float  # the weighted sum; with over two classes, the sum of squared class weights
    perfect_gain: float  # the gain of a perfect split
    tolerance: float  # gains closer together than this are equal
    value: float
    impurity: float
    pure: bool


class Workspace(NamedTuple):
    rows: Integers  # the sampled rows, of which each node is a run
    pending: Integers  # the stack of nodes to grow: start, stop, depth, parent
    features: Integers
    # For each split on a number so far: its node, and where in `Ranking.values` its two sides are.
    cuts: Integers
    # One entry for each row of the current node.
    weight: Floats
    amount: Floats  # weight times target
    label: Integers
    rank: Integers
    bin: Integers
    spare: Integers  # the same memory as `bin`, for other uses while no split is being searched
    next_in_bin: Integers
    sent_left: Integers  # 1 or 0, by the best cut so far
    # One entry for each bin. `histogram` and `first_in_bin` are 0 between uses.
    histogram: Floats
    first_in_bin: Integers
    new_bin: Integers
    gain: Floats
    # One bit for each rank, all 0 between uses, and the number of bits set before each word.
    occupied: Integers
    occupied_before: Integers
    class_weight: Floats
    class_weight_left: Floats


class Grower(NamedTuple):
    """All that one thread needs to grow some trees."""

    ranking: Ranking
    sample: Sample
    limits: GrowthLimits
    work: Workspace
    buffer: NodeBuffer
    first_node: Integers  # (n_trees + 1,) where each tree starts in `buffer`


def new_workspace(ranking: Ranking, n_classes: int) -> Workspace:
    n_features, n_rows = ranking.ranks.shape
    n_bins = 2 * n_rows + 2
    n_words = max(n_rows, len(ranking.values) if ranking.is_category.any() else 0) // 64 + 1
    bins = np.empty(n_rows + FEW_ROWS, np.uint32)
    return Workspace(
        rows=np.empty(n_rows + 1, np.uint32),
        pending=np.empty((n_rows + 1, 4), np.int64),
        features=np.empty(n_features, np.uint32),
        cuts=np.empty((n_rows, 3), np.int64),
        weight=np.empty(n_rows),
        amount=np.empty(n_rows),
        label=np.empty(n_rows, np.uint32),
        rank=np.empty(n_rows + FEW_ROWS, np.uint32),
        bin=bins,
        spare=bins,
        next_in_bin=np.empty(n_rows + 1, np.uint32),
        sent_left=np.empty(n_rows, np.uint32),
        histogram=np.zeros(2 * n_bins),
        first_in_bin=np.zeros(n_bins, np.uint32),
        new_bin=np.empty(n_bins, np.uint32),
        gain=np.empty(n_bins),
        occupied=np.zeros(n_words, np.uint64),
        occupied_before=np.empty(n_words, np.uint32),
        class_weight=np.empty(max(n_classes, 2)),
        class_weight_left=np.empty(max(n_classes, 2)),
    )

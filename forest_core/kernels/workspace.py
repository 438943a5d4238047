"""What the grower is given, and the scratch arrays that one thread reuses from node to node."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.data.ranks import Ranking

# Nodes this small have their own ways, and per-row scratch arrays have this much room to spare.
FEW_ROWS = 12


class Limits(NamedTuple):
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


class Summary(NamedTuple):
    """The totals of one node. Sums are of the target less that of the node's first row, scaled.

    For two classes that is a number too: Gini impurity is twice the variance of 0s and 1s.
    """

    n_rows: int
    n_classes: int
    draws: int
    weight: float
    total: float  # the weighted sum; with over two classes, the sum of squared class weights
    ceiling: float  # the gain of a perfect split
    rounding: float  # gains closer together than this are equal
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
    amount: Floats
    label: Integers
    level: Integers
    place: Integers
    next_in_place: Integers
    sent_left: Integers  # 1 or 0, by the best cut so far
    # One entry for each place in the order being tried. `tally` and `first_in_place` rest at 0.
    tally: Floats
    first_in_place: Integers
    new_place: Integers
    gain: Floats
    # One bit for each level, resting at 0, and the number of bits set before each word.
    occupied: Integers
    occupied_before: Integers
    class_weight: Floats
    class_weight_left: Floats


def new_workspace(ranking: Ranking, n_classes: int) -> Workspace:
    n_features, n_rows = ranking.levels.shape
    n_places = 2 * n_rows + 2
    n_words = max(n_rows, len(ranking.values) if ranking.is_category.any() else 0) // 64 + 1
    return Workspace(
        rows=np.empty(n_rows + 1, np.uint32),
        pending=np.empty((n_rows + 1, 4), np.int64),
        features=np.empty(n_features, np.uint32),
        cuts=np.empty((n_rows, 3), np.int64),
        weight=np.empty(n_rows),
        amount=np.empty(n_rows),
        label=np.empty(n_rows, np.uint32),
        level=np.empty(n_rows + FEW_ROWS, np.uint32),
        place=np.empty(n_rows + FEW_ROWS, np.uint32),
        next_in_place=np.empty(n_rows + 1, np.uint32),
        sent_left=np.empty(n_rows, np.uint32),
        tally=np.zeros(2 * n_places),
        first_in_place=np.zeros(n_places, np.uint32),
        new_place=np.empty(n_places, np.uint32),
        gain=np.empty(n_places),
        occupied=np.zeros(n_words, np.uint64),
        occupied_before=np.empty(n_words, np.uint32),
        class_weight=np.empty(max(n_classes, 2)),
        class_weight_left=np.empty(max(n_classes, 2)),
    )

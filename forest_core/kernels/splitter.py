"""The best split of one node among its candidate features."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Integers
from forest_core.kernels.compiling import routine, step
from forest_core.kernels.gains import forbid_small_leaves, score_cuts
from forest_core.kernels.layout import LEAF, Splits, category_goes_left
from forest_core.kernels.places import (
    assign_places,
    gather_levels,
    order_by_target,
    put_missing_first,
)
from forest_core.kernels.stream import count_up, shuffle_place
from forest_core.kernels.workspace import Limits, Sample, Summary, Workspace
from forest_core.ranking import Ranking

# With over two classes, categories are tried in order of each of this many commonest classes.
CLASS_ORDERS = 3


class Choice(NamedTuple):
    """The best cut so far. Which rows it sends left is kept in `work.sent_left`."""

    feature: int
    gain: float


@step
def choose_split(
    rows: Integers,
    node: Summary,
    state: int,
    ranking: Ranking,
    sample: Sample,
    limits: Limits,
    work: Workspace,
) -> tuple[int, int, int]:
    """The winning feature or LEAF, the number of candidates drawn, and the stream after them."""
    count_up(work.features)
    best, drawn = Choice(LEAF, 0.0), 0
    while drawn < len(work.features) and (
        drawn < limits.max_features or (limits.redraw and best.feature == LEAF)
    ):
        state = shuffle_place(state, work.features, drawn)
        feature = int(np.int64(work.features[drawn]))
        drawn += 1
        # Nothing beats a perfect split but an equal one on a lower feature.
        if best.feature == LEAF or feature < best.feature or best.gain < node.ceiling:
            best = _try_feature(best, feature, rows, node, ranking, sample, limits, work)
    return best.feature, drawn, state


@step
def _try_feature(
    best: Choice,
    feature: int,
    rows: Integers,
    node: Summary,
    ranking: Ranking,
    sample: Sample,
    limits: Limits,
    work: Workspace,
) -> Choice:
    lowest, highest = gather_levels(rows, ranking.levels[feature], work)
    if lowest == highest:
        return best
    n_places = assign_places(node.n_rows, lowest, highest, work)
    missing, label = missing_level(ranking, feature), -1
    for order in range(count_orders(node, ranking.is_category[feature], highest == missing)):
        if ranking.is_category[feature]:
            label = next_commonest(node, label, work)
            if order:
                assign_places(node.n_rows, lowest, highest, work)
            order_by_target(node, n_places, label, work)
        elif order:
            put_missing_first(node.n_rows, missing, work)
            n_places += 1
        gain = score_cuts(node, n_places, work)
        if limits.min_samples_leaf > 1:
            smallest = limits.min_samples_leaf
            gain = forbid_small_leaves(rows, sample.draws, node, n_places, smallest, work)
        wins_tie = feature < best.feature and gain >= best.gain - node.rounding
        if gain > best.gain + node.rounding or wins_tie:
            best = Choice(feature, gain)
            _mark_left_rows(node, gain, work)
    return best


@step
def missing_level(ranking: Ranking, feature: int) -> int:
    return int(ranking.first_value[feature + 1] - ranking.first_value[feature])


@step
def count_orders(node: Summary, is_category: bool, has_missing: bool) -> int:
    """A number is tried with its missing values last, then first."""
    if is_category:
        return CLASS_ORDERS if node.n_classes > 2 else 1
    return 2 if has_missing else 1


@routine
def next_commonest(node: Summary, previous: int, work: Workspace) -> int:
    """The class that follows `previous` (or -1) in order of falling weight, then of position."""
    weights, found = work.class_weight, -1
    bound = weights[previous] if previous >= 0 else np.inf
    for label in range(node.n_classes):
        follows = weights[label] < bound or (weights[label] == bound and label > previous)
        if follows and (found < 0 or weights[label] > weights[found]):
            found = label
    return found


@step
def _mark_left_rows(node: Summary, gain: float, work: Workspace) -> None:
    cut = 0
    while work.gain[np.uint64(cut)] < gain - node.rounding:
        cut += 1
    for index in range(node.n_rows):
        work.sent_left[index] = work.place[index] <= cut


@step
def midpoint(low: float, high: float) -> float:
    """Halving first cannot overflow. Between neighbouring floats only `low` separates them."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@step
def record_split(
    rows: Integers,
    node: Summary,
    feature: int,
    ranking: Ranking,
    work: Workspace,
    splits: Splits,
    index: int,
) -> None:
    """Write the rule that sends the rows marked in `work.sent_left` left.

    A missing value or a category that none of the node's rows has goes with the heavier child.
    """
    column, missing = ranking.levels[feature], missing_level(ranking, feature)
    last_left, first_right, last_right, weight_left = -1, missing, -1, 0.0
    missing_left = False
    for position in range(node.n_rows):
        level, left = np.int64(column[rows[position]]), work.sent_left[position] != 0
        weight_left += work.weight[position] * work.sent_left[position]
        missing_left |= left & (level == missing)
        last_left = max(last_left, level if left & (level != missing) else -1)
        first_right = min(first_right, missing if left else level)
        last_right = max(last_right, -1 if left else level)
    heavier_left = 2 * weight_left >= node.weight
    splits.feature[index] = feature
    splits.missing_left[index] = missing_left or (heavier_left and last_right != missing)
    values = ranking.values[ranking.first_value[feature] :]
    if ranking.is_category[feature]:
        splits.threshold[index] = np.nan
        _record_categories(rows, column, missing, heavier_left, work, splits, index)
    elif first_right == missing:
        splits.threshold[index] = np.inf
    else:
        splits.threshold[index] = midpoint(values[last_left], values[first_right])


@routine
def _record_categories(
    rows: Integers,
    column: Integers,
    missing: int,
    heavier_left: bool,
    work: Workspace,
    splits: Splits,
    index: int,
) -> None:
    bits = splits.left_categories[index]
    for word in range(len(bits)):
        bits[word] = 255 if heavier_left else 0
    for position in range(len(rows)):
        category, left = np.int64(column[rows[position]]), work.sent_left[position] != 0
        if category != missing and category_goes_left(splits, index, category) != left:
            bits[category >> 3] ^= 1 << (category & 7)

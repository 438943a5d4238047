"""The best split of one node among its candidate features."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Integers
from forest_core.data.ranks import Ranking
from forest_core.kernels.gains import forbid_small_leaves, score_cuts
from forest_core.kernels.jit import step
from forest_core.kernels.layout import LEAF, Splits, category_goes_left
from forest_core.kernels.places import (
    assign_places,
    gather_levels,
    order_by_target,
    put_missing_first,
)
from forest_core.kernels.stream import count_up, shuffle_place
from forest_core.kernels.workspace import Limits, Sample, Summary, Workspace

# With over two classes, categories are tried in order of each of this many commonest classes.
CLASS_ORDERS = 3
NO_LEVEL = 2**32 - 1
CLEAR_OF_UNDERFLOW = 1e-300


class Choice(NamedTuple):
    """The best cut so far. Which rows it sends left is kept in `work.sent_left`."""

    feature: int
    gain: float
    last_left: int  # the levels on either side of the cut
    first_right: int
    has_missing: bool
    missing_first: bool


@step
def choose_split(
    rows: Integers,
    node: Summary,
    state: int,
    ranking: Ranking,
    sample: Sample,
    limits: Limits,
    work: Workspace,
) -> tuple[Choice, int, int]:
    """The winner (feature LEAF if none), the number of candidates drawn, and the new stream."""
    count_up(work.features)
    # A third of a regression tree's splits part two rows, which needs no scan.
    is_pair = len(rows) == 2 and not node.n_classes and limits.min_samples_leaf == 1
    is_pair &= node.rounding > CLEAR_OF_UNDERFLOW
    best, drawn = Choice(LEAF, 0.0, 0, 0, False, False), 0
    while drawn < len(work.features) and (
        drawn < limits.max_features or (limits.redraw and best.feature == LEAF)
    ):
        state = shuffle_place(state, work.features, drawn)
        feature = int(np.int64(work.features[drawn]))
        drawn += 1
        # Nothing beats a perfect split but an equal one on a lower feature.
        if best.feature != LEAF and feature > best.feature and _is_perfect(best, node):
            continue
        if is_pair and _is_number_in_both(feature, rows, ranking):
            best = _try_pair(best, feature, rows, node, ranking, work)
        else:
            best = _try_feature(best, feature, rows, node, ranking, sample, limits, work)
    return best, drawn, state


@step
def _is_perfect(choice: Choice, node: Summary) -> bool:
    return choice.gain + node.rounding >= node.ceiling


@step
def _is_number_in_both(feature: int, rows: Integers, ranking: Ranking) -> bool:
    column = ranking.levels[feature]
    present = max(column[rows[0]], column[rows[1]]) != missing_level(ranking, feature)
    return bool(present & (not ranking.is_category[feature]))


@step
def _try_pair(
    best: Choice, feature: int, rows: Integers, node: Summary, ranking: Ranking, work: Workspace
) -> Choice:
    """Any feature on which two rows differ splits them perfectly."""
    column = ranking.levels[feature]
    one, other = int(np.int64(column[rows[0]])), int(np.int64(column[rows[1]]))
    if one == other:
        return best
    work.sent_left[0], work.sent_left[1] = one < other, other < one
    return Choice(feature, node.ceiling, min(one, other), max(one, other), False, False)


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
    missing, is_category = missing_level(ranking, feature), ranking.is_category[feature]
    for order in range(count_orders(node, is_category, highest == missing)):
        n_places = line_up(node, order, is_category, lowest, highest, work)
        gain = score_cuts(node, n_places, work)
        if limits.min_samples_leaf > 1:
            smallest = limits.min_samples_leaf
            gain = forbid_small_leaves(rows, sample.draws, node, n_places, smallest, work)
        wins_tie = feature < best.feature and gain >= best.gain - node.rounding
        if gain > best.gain + node.rounding or (wins_tie and gain > node.rounding):
            last_left, first_right = _mark_left_rows(node, gain, n_places, work)
            best = Choice(feature, gain, last_left, first_right, highest == missing, order > 0)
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


@step
def line_up(
    node: Summary, order: int, is_category: bool, lowest: int, highest: int, work: Workspace
) -> int:
    """Give the gathered rows their places in one of those orders; give the number of places."""
    n_places = assign_places(node.n_rows, lowest, highest, work)
    if is_category:
        order_by_target(node, n_places, _commonest_class(node, order, work), work)
    elif order:
        put_missing_first(node.n_rows, highest, work)
        n_places += 1
    return n_places


@step
def _commonest_class(node: Summary, rank: int, work: Workspace) -> int:
    """The class of that rank, from 0, by falling weight and then by position."""
    weights, found, bound = work.class_weight, -1, np.inf
    for _ in range(rank + 1):
        previous, found = found, -1
        for label in range(node.n_classes):
            follows = weights[label] < bound or (weights[label] == bound and label > previous)
            if follows and (found < 0 or weights[label] > weights[found]):
                found = label
        bound = weights[found]
    return found


@step
def _mark_left_rows(node: Summary, gain: float, n_places: int, work: Workspace) -> tuple[int, int]:
    """Cut at the first place that reaches `gain`; give the levels on either side of the cut."""
    # Staying above rounding keeps out the cuts with an empty or forbidden side, which gain 0.
    cut, enough = 0, max(gain - node.rounding, node.rounding)
    while work.gain[np.uint64(cut)] < enough:
        cut += 1
    level_at = work.new_place
    after = level_at[cut + 1 : n_places]
    for place in range(len(after)):
        after[place] = NO_LEVEL
    for index in range(node.n_rows):
        work.sent_left[index] = work.place[index] <= cut
        level_at[work.place[index]] = work.level[index]
    gap = 0
    while after[np.uint64(gap)] == NO_LEVEL:
        gap += 1
    return int(np.int64(level_at[cut])), int(np.int64(after[gap]))


@step
def midpoint(low: float, high: float) -> float:
    """Halving first cannot overflow. Between neighbouring floats only `low` separates them."""
    middle = low / 2 + high / 2
    return middle if low <= middle < high else low


@step
def record_split(
    choice: Choice,
    left_rows: Integers,
    right_rows: Integers,
    heavier_left: bool,
    ranking: Ranking,
    splits: Splits,
    index: int,
    cut: Integers,
) -> bool:
    """A missing value or a category that the node never saw goes with the heavier child.

    Gives whether the threshold is left to `set_thresholds`, with `cut` filled in for it.
    """
    feature, missing = choice.feature, missing_level(ranking, choice.feature)
    splits.feature[index] = feature
    splits.missing_left[index] = choice.missing_first if choice.has_missing else heavier_left
    if ranking.is_category[feature]:
        splits.threshold[index] = np.nan
        splits.missing_left[index] = heavier_left
        for word in range(splits.left_categories.shape[1]):
            splits.left_categories[index, word] = 255 if heavier_left else 0
        lighter = right_rows if heavier_left else left_rows
        _send_categories(lighter, not heavier_left, ranking.levels[feature], missing, splits, index)
    elif choice.first_right == missing:
        splits.threshold[index] = np.inf
    else:
        first = ranking.first_value[feature]
        cut[0], cut[1], cut[2] = index, first + choice.last_left, first + choice.first_right
        return True
    return False


@step
def set_thresholds(cuts: Integers, ranking: Ranking, splits: Splits) -> None:
    """For a whole tree at once: the values lie far apart, and here many can be fetched together."""
    for index in range(len(cuts)):
        node, low, high = cuts[index, 0], cuts[index, 1], cuts[index, 2]
        splits.threshold[node] = midpoint(ranking.values[low], ranking.values[high])


@step
def _send_categories(
    rows: Integers, left: bool, column: Integers, missing: int, splits: Splits, index: int
) -> None:
    for position in range(len(rows)):
        category = int(np.int64(column[rows[position]]))
        if category == missing:
            splits.missing_left[index] = left
        elif category_goes_left(splits, index, category) != left:
            splits.left_categories[index, category >> 3] ^= 1 << (category & 7)

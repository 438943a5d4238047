"""The gain of cutting after each place: the fall in impurity, times the node's weight.

Each scan fills `work.gain[:n_places]` and gives the largest. A cut with nothing on one side gains
0, and an empty place repeats the gain before it.
"""

from forest_core.arrays import Integers
from forest_core.kernels.jit import routine, step
from forest_core.kernels.workspace import Summary, Workspace

# A side counts as holding at least this share of the node's weight. Otherwise the rounding left
# over where a side is empty would be divided by almost nothing, and pass for a gain.
SPECK = 1e-10


@step
def score_cuts(node: Summary, n_places: int, work: Workspace) -> float:
    if node.n_classes <= 2:
        return _scan_sums(node, n_places, work)
    if n_places * node.n_classes <= 3 * node.n_rows:
        return _scan_class_table(node, n_places, work)
    return _scan_class_rows(node, n_places, work)


@step
def _scan_sums(node: Summary, n_places: int, work: Workspace) -> float:
    tally = work.tally
    for index in range(node.n_rows):
        place = work.place[index]
        tally[2 * place] += work.weight[index]
        tally[2 * place + 1] += work.amount[index]
    speck = SPECK * node.weight * node.weight
    weight_left, total_left, best = 0.0, 0.0, 0.0
    for place in range(n_places):
        weight_left += tally[2 * place]
        total_left += tally[2 * place + 1]
        tally[2 * place] = tally[2 * place + 1] = 0.0
        imbalance = total_left * node.weight - node.total * weight_left
        sides = max(weight_left * (node.weight - weight_left), speck)
        gain = imbalance * imbalance / (sides * node.weight)
        work.gain[place] = gain
        best = max(best, gain)
    return best


@step
def _gini_gain(node: Summary, weight_left: float, squares_left: float, overlap: float) -> float:
    """From the left side's class weights l and the node's t: sum(l * l) and sum(l * t)."""
    weight_right = node.weight - weight_left
    squares_right = node.total - 2 * overlap + squares_left
    sides = max(weight_left * weight_right, SPECK * node.weight * node.weight)
    purity = (squares_left * weight_right + squares_right * weight_left) / sides
    # No split gains more than twice its lighter side, which bounds the error of uneven weights.
    return min(purity - node.total / node.weight, 2 * min(weight_left, weight_right))


@step
def _scan_class_table(node: Summary, n_places: int, work: Workspace) -> float:
    """Few places: count each class in each place, then move whole places to the left."""
    left, n_classes = work.class_weight_left, node.n_classes
    for index in range(node.n_rows):
        work.tally[work.place[index] * n_classes + work.label[index]] += work.weight[index]
    for label in range(n_classes):
        left[label] = 0.0
    best = 0.0
    for place in range(n_places):
        counts = work.tally[place * n_classes :]
        weight_left, squares_left, overlap = 0.0, 0.0, 0.0
        for label in range(n_classes):
            count = left[label] + counts[label]
            left[label], counts[label] = count, 0.0
            weight_left += count
            squares_left += count * count
            overlap += count * work.class_weight[label]
        work.gain[place] = gain = _gini_gain(node, weight_left, squares_left, overlap)
        best = max(best, gain)
    return best


@step
def _scan_class_rows(node: Summary, n_places: int, work: Workspace) -> float:
    """Many places: chain the rows of each, then move rows to the left, whatever the class count.

    Links count rows from 1, so that 0 ends a chain.
    """
    left = work.class_weight_left
    for index in range(node.n_rows):
        place = work.place[index]
        work.next_in_place[index + 1] = work.first_in_place[place]
        work.first_in_place[place] = index + 1
    for label in range(node.n_classes):
        left[label] = 0.0
    weight_left, squares_left, overlap, best = 0.0, 0.0, 0.0, 0.0
    for place in range(n_places):
        link, work.first_in_place[place] = work.first_in_place[place], 0
        while link:
            weight, label = work.weight[link - 1], work.label[link - 1]
            squares_left += weight * (2 * left[label] + weight)
            overlap += weight * work.class_weight[label]
            left[label] += weight
            weight_left += weight
            link = work.next_in_place[link]
        work.gain[place] = gain = _gini_gain(node, weight_left, squares_left, overlap)
        best = max(best, gain)
    return best


@routine
def forbid_small_leaves(
    rows: Integers, draws: Integers, node: Summary, n_places: int, smallest: int, work: Workspace
) -> float:
    """Zero the gain of cuts that leave a side fewer than `smallest` draws; give the new best."""
    for index in range(node.n_rows):
        work.first_in_place[work.place[index]] += draws[rows[index]]
    draws_left, best = 0, 0.0
    for place in range(n_places):
        draws_left += work.first_in_place[place]
        work.first_in_place[place] = 0
        if min(draws_left, node.draws - draws_left) < smallest:
            work.gain[place] = 0.0
        best = max(best, work.gain[place])
    return best

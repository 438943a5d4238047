"""The growing rules, written plainly and in exact fractions. The engine must equal it.

Nothing here is shared with the engine. A category column is tried over every subset.
"""

import math
from collections import Counter
from fractions import Fraction
from itertools import combinations


def mulberry32(state):
    while True:
        state = (state + 0x6D2B79F5) % 2**32
        mixed = (state ^ state >> 15) * (state | 1) % 2**32
        mixed ^= (mixed + (mixed ^ mixed >> 7) * (mixed | 61)) % 2**32
        yield (mixed ^ mixed >> 14) / 2**32


def impurity(targets, regression):
    if regression:
        mean = sum(map(Fraction, targets)) / len(targets)
        return sum((Fraction(target) - mean) ** 2 for target in targets) / len(targets)
    return 1 - sum(Fraction(count, len(targets)) ** 2 for count in Counter(targets).values())


def gain(left, right, regression):
    total = len(left) + len(right)
    after = len(left) * impurity(left, regression) + len(right) * impurity(right, regression)
    return impurity(left + right, regression) - after / total


def cuts(values):
    """(threshold, whether missing goes left), in the order in which ties are settled."""
    known = sorted({value for value in values if not math.isnan(value)})
    midpoints = [(low + high) / 2 for low, high in zip(known, known[1:], strict=False)]  # noqa: RUF007
    if not known or not any(map(math.isnan, values)):
        return [(threshold, None) for threshold in midpoints]
    return [(t, False) for t in [*midpoints, math.inf]] + [(t, True) for t in midpoints]


def best_subset_gain(categories, targets, regression):
    present = sorted(set(categories))
    subsets = (set(s) for size in range(1, len(present)) for s in combinations(present, size))
    pairs = list(zip(categories, targets, strict=True))
    return max(
        gain([t for c, t in pairs if c in s], [t for c, t in pairs if c not in s], regression)
        for s in subsets
    )


def grow_tree(
    X,
    y,
    tree,
    regression,
    *,
    seed,
    max_features,
    max_depth,
    min_samples_leaf,
    when_stuck,
    bootstrap,
):
    """The bootstrap IDs, and the nodes in depth-first order."""
    stream = mulberry32(seed ^ (tree * 0x9E3779B9 % 2**32))
    n_rows, n_features = len(X), len(X[0])
    sample = [int(next(stream) * n_rows) if bootstrap else row for row in range(n_rows)]
    nodes = []

    def splits_on(feature, rows):
        for threshold, missing_left in cuts([X[row][feature] for row in rows]):
            left, right = [], []
            for row in rows:
                value = X[row][feature]
                goes_left = missing_left if math.isnan(value) else value <= threshold
                (left if goes_left else right).append(row)
            if min(len(left), len(right)) >= min_samples_leaf:
                fall = gain([y[row] for row in left], [y[row] for row in right], regression)
                if missing_left is None:
                    missing_left = len(left) >= len(right)
                if fall > 0:
                    yield fall, feature, threshold, missing_left, left, right

    def grow(rows, depth):
        targets = [y[row] for row in rows]
        majority = max(sorted(set(targets)), key=targets.count)
        node = {
            "draws": len(rows),
            "rows": len(set(rows)),
            "impurity": float(impurity(targets, regression)),
            "vote": sum(targets) / len(targets) if regression else majority,
            "candidates": [],
            "feature": None,
            "threshold": None,
            "missing": None,
            "stopped": None,
        }
        nodes.append(node)
        if len(set(targets)) == 1:
            return node.update(stopped="pure")
        if depth == max_depth:
            return node.update(stopped="max_depth")
        if len(rows) < 2 * min_samples_leaf:
            return node.update(stopped="too_small")
        order, options = list(range(n_features)), []
        for place in range(n_features):
            if place >= max_features and (options or when_stuck == "stop"):
                break
            other = place + int(next(stream) * (n_features - place))
            order[place], order[other] = order[other], order[place]
            node["candidates"].append(order[place])
            options += splits_on(order[place], rows)
        if not options:
            return node.update(stopped="no_gain")
        _, feature, threshold, missing_left, left, right = max(options, key=lambda o: (o[0], -o[1]))
        node["feature"] = feature
        node["threshold"] = threshold if threshold < math.inf else None
        node["missing"] = "left" if missing_left else "right"
        grow(left, depth + 1)
        return grow(right, depth + 1)

    grow(sample, 0)
    return [row + 1 for row in sample], nodes

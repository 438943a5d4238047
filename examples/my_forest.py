"""A forest in plain Python that agrees with the lab's, draw for draw. Copy it, and make it yours.

check_my_forest.py calls `bootstrap`, `grow_tree` and `predict`.
"""

from collections.abc import Iterator
from fractions import Fraction
from itertools import pairwise

Row = list[float]
# A leaf is its class. A split is (feature, threshold, left, right).
Tree = int | tuple[int, float, "Tree", "Tree"]

WORD = 2**32


def stream(seed: int, tree: int) -> Iterator[float]:
    """The draws, from 0 up to 1, of a tree numbered from 1: mulberry32."""
    state = seed ^ (tree * 0x9E3779B9 % WORD)
    while True:
        state = (state + 0x6D2B79F5) % WORD
        bits = (state ^ state >> 15) * (state | 1) % WORD
        bits ^= (bits + (bits ^ bits >> 7) * (bits | 61)) % WORD
        yield (bits ^ bits >> 14) / WORD


def draw_rows(draws: Iterator[float], n_rows: int) -> list[int]:
    return [int(next(draws) * n_rows) for _ in range(n_rows)]


def bootstrap(seed: int, tree: int, n_rows: int) -> list[int]:
    """The positions, from 0, of the rows that a tree draws."""
    return draw_rows(stream(seed, tree), n_rows)


def majority(labels: list[int]) -> int:
    """A tie goes to the lowest class."""
    return max(sorted(set(labels)), key=labels.count)


def weighted_gini(labels: list[int]) -> Fraction:
    """Gini impurity times the number of draws. It is exact, so that equal splits tie."""
    return len(labels) - Fraction(sum(labels.count(one) ** 2 for one in set(labels)), len(labels))


def grow_tree(
    rows: list[Row], labels: list[int], seed: int, tree: int, max_features: int, max_depth: int
) -> Tree:
    draws = stream(seed, tree)

    def draw_candidates() -> list[int]:
        features = list(range(len(rows[0])))
        for place in range(max_features):
            other = place + int(next(draws) * (len(features) - place))
            features[place], features[other] = features[other], features[place]
        return features[:max_features]

    def grow(sample: list[int], depth: int) -> Tree:
        here = [labels[row] for row in sample]
        if len(set(here)) == 1 or depth == max_depth:
            return majority(here)
        lowest, best = weighted_gini(here), None
        for feature in sorted(draw_candidates()):
            for low, high in pairwise(sorted({rows[row][feature] for row in sample})):
                threshold = (low + high) / 2
                left = [row for row in sample if rows[row][feature] <= threshold]
                right = [row for row in sample if rows[row][feature] > threshold]
                after = sum(weighted_gini([labels[row] for row in side]) for side in (left, right))
                if after < lowest:
                    lowest, best = Fraction(after), (feature, threshold, left, right)
        if best is None:
            return majority(here)
        feature, threshold, left, right = best
        return feature, threshold, grow(left, depth + 1), grow(right, depth + 1)

    return grow(draw_rows(draws, len(rows)), 0)


def predict(trees: list[Tree], point: Row) -> int:
    def vote(tree: Tree) -> int:
        while not isinstance(tree, int):
            feature, threshold, left, right = tree
            tree = left if point[feature] <= threshold else right
        return tree

    return majority([vote(tree) for tree in trees])

"""How much each feature moves a prediction away from the average one."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats
from forest_core.kernels.shapley import Game, add_shapley_values, new_scratch
from forest_core.threads import even_blocks, in_parts
from forest_core.trees.ensemble import Ensemble

# How many values, one for each tree, row and feature, are held before they are added up.
VALUES_AT_ONCE = 2**18


class Explanation(NamedTuple):
    """For each row, `base_values` plus the sum of `values` over features is the model's output.

    values       (n_rows, n_features, n_classes)
    base_values  (n_rows, n_classes)
    data         (n_rows, n_features), encoded

    A number has no axis of classes. Nor has gradient boosting of two classes, whose output is the
    log odds of the second.
    """

    values: Floats
    base_values: Floats
    data: Floats
    feature_names: list[str]


def explain(model: Ensemble, rows: Floats) -> Explanation:
    n_columns = len(model.start)
    if n_columns == 2:
        # Two fractions add up to 1, so what one gains the other loses.
        base, second = shapley_values(model, rows, 1)
        found = [(1 - base, 0 - second), (base, second)]
    else:
        found = [shapley_values(model, rows, column) for column in range(n_columns)]
    values = np.stack([values for _, values in found], axis=-1)
    bases = np.tile([base for base, _ in found], (len(rows), 1))
    if n_columns == 1 and model.data.n_classes != 1:
        values, bases = values[..., 0], bases[..., 0]
    return Explanation(values, bases, rows, [feature.name for feature in model.data.features])


def shapley_values(model: Ensemble, rows: Floats, column: int) -> tuple[float, Floats]:
    """One column of the output: its average, and the values (n_rows, n_features)."""
    values = np.empty(rows.shape)
    block_size = math.ceil(VALUES_AT_ONCE / model.n_trees / rows.shape[1])

    def take(part: range) -> float:
        for block in even_blocks(part, block_size):
            base, by_tree = shapley_values_by_tree(model, rows[block], column)
            # Unlike `sum`, this adds in one order whatever the size of the block.
            values[block] = by_tree.cumsum(axis=0)[-1]
        return base

    bases = in_parts(len(rows), _seconds(model, len(rows)), take)
    return (bases[0] if bases else math.nan), values


def shapley_values_by_tree(model: Ensemble, rows: Floats, column: int) -> tuple[float, Floats]:
    """The average output, and each tree's share of the values: (n_trees, n_rows, n_features)."""
    trees, n_features, stride = model.trees, rows.shape[1], model.trees_per_round
    # AdaBoost's weights are those of one round. The average is to be over plain rows.
    cover = trees.nodes.weight if model.tree_weights is None else trees.nodes.draws.astype(float)
    game = Game(trees.splits, cover, model.contributions, column)
    depth = int(trees.depths.max())
    points, weights = _quadrature(_count_points(depth, n_features))
    # With a tree for each class in every round, only that class's trees add to a column.
    own = slice(column % stride, None, stride)
    roots = trees.roots[own].copy()
    values, bases = np.zeros((len(roots), *rows.shape)), np.zeros(len(roots))

    def take(part: range) -> None:
        run, scratch = slice(part.start, part.stop), new_scratch(n_features, depth, points, weights)
        add_shapley_values(game, roots[run], rows, scratch, values[run], bases[run])

    in_parts(len(roots), _seconds(model, len(rows)), take)
    whole = model.n_trees if model.tree_weights is None else model.tree_weights.sum()
    divisor = 1 if model.combine == "sum" else whole
    by_tree = np.zeros((model.n_trees, *rows.shape))
    by_tree[own] = values / divisor
    return float(model.start[column] + bases.sum() / divisor), by_tree


def seconds_per_node(depth: float, n_features: int) -> float:
    """An estimate for one row and one column, for which every node is visited."""
    return 1.5e-9 * (6 + _count_points(depth, n_features))


def _seconds(model: Ensemble, n_rows: int) -> float:
    per_node = seconds_per_node(model.trees.depths.max(), model.data.n_features)
    return per_node * n_rows * model.trees.n_nodes / model.trees_per_round


def _count_points(depth: float, n_features: int) -> int:
    """A path with d different features has degree d - 1, and n points are exact up to 2n - 1."""
    return max(1, math.ceil(min(depth, n_features) / 2))


@lru_cache(64)
def _quadrature(n_points: int) -> tuple[Floats, Floats]:
    """Gauss-Legendre points and weights for t from 0 to 1, by Golub and Welsch's eigenvalues.

    A static site leaves out numpy.polynomial, which has them ready made.
    """
    degrees = np.arange(1.0, n_points)
    points, vectors = np.linalg.eigh(np.diag(degrees / np.sqrt(4 * degrees**2 - 1), -1))
    return (points + 1) / 2, vectors[0] ** 2

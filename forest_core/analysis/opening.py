"""A telling first picture of a model: which two features to map, and where to hold the rest."""

import math
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest_core.analysis.importance import impurity_importance
from forest_core.analysis.metrics import defined, score
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.maps import make_grid, paint_model
from forest_core.model import Model

# Rows stack up on an axis with this few values, and a map with more categories is unreadable.
FEW_VALUES, MANY_CATEGORIES = 10, 24
# What such a feature's importance counts for.
AWKWARD_WEIGHT = 1 / 3
# Middle values are easiest to explain, so they are kept if they reach this share of the best merit.
GOOD_ENOUGH = 0.75
# The choice takes a fraction of a second, however large the table or the model.
MOST_ROWS, MOST_VALUES, MOST_TREES = 2000, 100_000, 200
ROWS_TRIED, ROWS_JUDGING, RESOLUTION = 24, 200, 16


class Opening(NamedTuple):
    axes: tuple[int, int]
    point: Floats  # encoded


def sample_rows(data: Dataset) -> Dataset:
    most = min(MOST_ROWS, MOST_VALUES // data.n_features + 1)
    return data.take(np.linspace(0, data.n_rows - 1, min(data.n_rows, most), dtype=np.int64))


def leading_features(model: Model, rows: Dataset) -> tuple[int, int]:
    """The two of greatest importance, with a preference for those that spread the rows out."""
    n_values = np.diff(rows.ranking.first_value)
    is_long_list = rows.ranking.is_category & (n_values > MANY_CATEGORIES)
    stacks = rows.ranking.is_category | (n_values <= FEW_VALUES)
    worth = impurity_importance(model) * np.where(is_long_list, AWKWARD_WEIGHT, 1)
    first = int(worth.argmax())
    # Two axes that both stack the rows would leave only a few spots to look at.
    worth *= np.where(stacks, AWKWARD_WEIGHT if stacks[first] else 1, 1)
    # Two that rise together would put the rows on a line.
    ranks = rows.ranking.ranks - rows.ranking.ranks.mean(axis=1, keepdims=True)
    squares = (ranks * ranks).sum(axis=1)
    worth *= (1 - (ranks @ ranks[first]) ** 2 / (squares * squares[first]).clip(1e-12)).clip(0)
    worth[first] = -1
    second = int(worth.argmax())
    return (second, first) if stacks[first] and not stacks[second] else (first, second)


def telling_point(model: Model, axes: tuple[int, int], rows: Dataset, typical: Floats) -> Floats:
    """`typical`, unless a slice nearer one of the rows says much more about them all."""
    # Evenly spaced by target, so that every kind of row is there.
    by_target = np.argsort(rows.y, kind="stable")
    tried, judges = (rows.take(_thinned(by_target, most)) for most in (ROWS_TRIED, ROWS_JUDGING))
    # A model is sure of its own training rows whatever two of their values are. So try points
    # that take only every third, or all but every third, of their values from a row too.
    known, turn = ~np.isnan(tried.X), np.indices(tried.X.shape).sum(axis=0) % 3
    points = np.vstack(
        [typical, *(np.where(known & (turn < n), tried.X, typical) for n in (1, 2, 3))]
    )
    points[:, axes] = typical[list(axes)]
    merits = np.array([_merit(model, axes, point, judges) for point in points])
    chosen: Floats = points[0 if merits[0] >= GOOD_ENOUGH * merits.max() else merits.argmax()]
    return chosen


def _merit(model: Model, axes: tuple[int, int], point: Floats, rows: Dataset) -> float:
    """From 0 to 1: how well a slice matches the rows on it, and how evenly classes share it."""
    on_slice = np.tile(point, (rows.n_rows, 1))
    on_slice[:, axes] = rows.X[:, axes]
    predictions = model.decide(model.evaluate(on_slice))
    if not rows.classes:
        return max(0.0, defined(score("r2", rows.y, predictions)) or 0.0)
    recalls = [np.mean(predictions[rows.y == label] == label) for label in np.unique(rows.y)]
    grid = make_grid(model.data, RESOLUTION, *axes, point)
    grid = grid._replace(x=_thinned(grid.x, RESOLUTION), y=_thinned(grid.y, RESOLUTION))
    winners = model.decide(paint_model(model, grid).values, axis=0)
    shares = np.bincount(winners.ravel()) / winners.size
    return max(0.0, float((np.mean(recalls) - 1 / len(recalls)) * (1 - shares @ shares)))


def _thinned(values: NDArray[Any], most: int) -> NDArray[Any]:
    return values[:: math.ceil(len(values) / most)].copy()

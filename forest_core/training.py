"""Training: checked settings in, a model out."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from forest_core import cost
from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import Dataset, Task
from forest_core.data.encoding import make_dataset
from forest_core.data.ranks import Ranking
from forest_core.kernels.boosting import Boosting, grow_adaboost_rounds, grow_gradient_rounds
from forest_core.kernels.grower import grow_forest
from forest_core.kernels.layout import Plot, new_plot
from forest_core.kernels.workspace import Limits, Sample, Workspace, new_workspace
from forest_core.model import Model
from forest_core.settings import Settings, resolve_settings
from forest_core.threads import cut_into_parts, in_parts, report_progress
from forest_core.trees.concatenate import Gatherer, harvest

Growing = tuple[Ranking, Sample, Limits, Workspace, Plot, Integers]


def train(
    X: Any,
    y: Any,
    *,
    task: Task | None = None,
    feature_names: Sequence[str] | None = None,
    **settings: Any,
) -> Model:
    """Train a forest, or another `method`, on the rows of `X` and the labels or numbers in `y`.

    `X` is an array, a list of rows or a data frame. Columns of text are categories, and None or
    NaN is a missing value. Without `task`, a `y` with fractions means regression. The settings
    are those of `forest_core.settings.MODEL_SETTINGS`, such as `n_trees`, `max_depth` and `seed`.
    """
    data = make_dataset(X, y, task, feature_names)
    return fit(data, resolve_settings(data, settings))


def fit(data: Dataset, settings: Settings, earlier: Model | None = None) -> Model:
    """`earlier` may be the same model with fewer trees, which a forest then need not grow again."""
    if settings.method == "gradient_boosting":
        return _fit_gradient_boosting(data, settings)
    if settings.method == "adaboost":
        return _fit_adaboost(data, settings)
    grown, n_earlier = Gatherer(settings.n_trees), 0
    if earlier is not None:
        grown.add(0, earlier.trees)
        n_earlier = earlier.n_trees
    ranking = data.ranking  # computed here, not by each thread at once

    def grow(part: range) -> None:
        growing, first = _prepare(data, ranking, settings, len(part)), n_earlier + part.start
        grow_forest(settings.seed, first + 1, settings.bootstrap, *growing)
        grown.add(first, harvest(*growing[-2:]))

    rest = replace(settings, n_trees=settings.n_trees - n_earlier)
    in_parts(rest.n_trees, cost.training_seconds(data, rest), grow)
    return Model(data, settings, grown.trees(), np.zeros(data.n_classes or 1), grown_here=True)


def _prepare(data: Dataset, ranking: Ranking, settings: Settings, n_trees: int) -> Growing:
    """The grower's arguments, with room for the largest trees that there could be."""
    n_classes = 0 if settings.method == "gradient_boosting" else data.n_classes
    n_leaves = cost.most_leaves(data, settings)
    n_shares = min(data.n_rows, n_leaves * n_classes)
    return (
        ranking,
        Sample(data.y, np.ones(data.n_rows, np.int32), np.ones(data.n_rows), n_classes),
        Limits(
            settings.max_features,
            settings.max_depth or data.n_rows,
            settings.min_samples_leaf,
            settings.when_stuck == "redraw",
        ),
        new_workspace(ranking, n_classes),
        new_plot(n_trees * (2 * n_leaves - 1), n_trees * n_shares, cost.category_words(data)),
        np.zeros(n_trees + 1, np.int64),
    )


def _fit_gradient_boosting(data: Dataset, settings: Settings) -> Model:
    start = _starting_scores(data)
    scores = np.repeat(start[:, None], data.n_rows, axis=1)
    size, rate = cost.sample_size(data, settings), settings.learning_rate
    boosting = Boosting(data.X, data.y, data.n_classes, rate, size, scores, np.empty_like(scores))
    grown = Gatherer(settings.n_trees * len(start))
    for part in cut_into_parts(settings.n_trees, cost.training_seconds(data, settings)):
        report_progress(part.start / settings.n_trees)
        growing = _prepare(data, data.ranking, settings, len(part) * len(start))
        grow_gradient_rounds(settings.seed, part.start + 1, boosting, *growing)
        grown.add(part.start * len(start), harvest(*growing[-2:]))
    return Model(data, settings, grown.trees(), start)


def _starting_scores(data: Dataset) -> Floats:
    """The best constant: the mean, the log odds of two classes, or centred logs of more."""
    if not data.classes:
        return np.array([data.y[0] + (data.y - data.y[0]).mean()])
    shares = np.bincount(data.y.astype(int), minlength=data.n_classes) / data.n_rows
    logs: Floats = np.log(shares.clip(np.finfo(np.float64).eps))
    return logs[1:] - logs[:1] if data.n_classes == 2 else logs - logs.mean()


def _fit_adaboost(data: Dataset, settings: Settings) -> Model:
    row_weights, tree_weights = np.ones(data.n_rows), np.empty(settings.n_trees)
    grown = Gatherer(settings.n_trees)
    for part in cut_into_parts(settings.n_trees, cost.training_seconds(data, settings)):
        report_progress(part.start / settings.n_trees)
        ranking, sample, limits, work, plot, first_node = _prepare(
            data, data.ranking, settings, len(part)
        )
        n_kept, goes_on = grow_adaboost_rounds(
            settings.seed, part.start + 1, settings.learning_rate,
            ranking, sample._replace(weight=row_weights), limits, work, plot, first_node,
            tree_weights[part.start : part.stop],
        )  # fmt: skip
        grown.add(part.start, harvest(plot, first_node[: n_kept + 1]))
        if not goes_on:
            break
    trees = grown.trees()
    return Model(data, settings, trees, np.zeros(data.n_classes), tree_weights[: len(trees)])

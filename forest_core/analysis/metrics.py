"""Accuracy and r2. Either is `1 - total loss / baseline`, so blocks of rows can be added up."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.model import Model

Metric = Literal["accuracy", "r2"]


def metric_name(data: Dataset) -> Metric:
    return "accuracy" if data.classes else "r2"


def losses(metric: Metric, y: Floats, predictions: NDArray[Any]) -> NDArray[Any]:
    """Whether each prediction is wrong, or its squared error. Rows run along the last axis."""
    found: NDArray[Any] = predictions != y if metric == "accuracy" else (predictions - y) ** 2
    return found


def baseline(metric: Metric, y: Floats) -> float:
    """The total loss that scores 0: every row wrong, or always predicting the mean."""
    if metric == "accuracy" or not len(y):
        return float(len(y))
    # Measuring from one of the targets gives exactly 0 when they are all the same.
    return float(len(y) * (y - y[0]).var())


def score_of_loss(loss: Any, baseline_loss: Any) -> Floats:
    """NaN where there is nothing to score: no rows, or for r2 targets that never vary."""
    with np.errstate(over="ignore"):
        scores = (baseline_loss - loss) / np.where(baseline_loss > 0, baseline_loss, np.nan)
    return np.where(np.isfinite(scores), scores, np.nan)


def score(metric: Metric, y: Floats, predictions: NDArray[Any]) -> Floats:
    """The score of each run of `predictions` (..., n_rows): class positions, or numbers."""
    return score_of_loss(losses(metric, y, predictions).sum(axis=-1), baseline(metric, y))


def score_model(model: Model, data: Dataset) -> float:
    return float(score(metric_name(data), data.y, model.decide(model.evaluate(data.X))))


def defined(number: Any) -> float | None:
    """A plain float, or None for NaN."""
    return None if np.isnan(number) else float(number)

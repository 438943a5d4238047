"""A boosted model round by round: its loss, and how one prediction builds up."""

from typing import NamedTuple

import numpy as np

from forest_core.analysis.followed_class import followed_class
from forest_core.analysis.staged import Loss, StagedScorer, add_all_trees, round_contributions
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.methods import METHODS, method_of
from forest_core.model import Model
from forest_core.settings import Settings


class Waterfall(NamedTuple):
    """`start` and the `steps`, one a round, add up to each of the `totals` in turn.

    In gradient boosting a total is the number, or a class's raw score. In AdaBoost it is the
    weight of the trees that vote for `for_class`, minus that of those for `against_class`.
    """

    start: float
    steps: Floats
    totals: Floats
    for_class: int | None
    against_class: int | None


def require_boosting(settings: Settings) -> None:
    if not method_of(settings).has_rounds:
        names = " or ".join(name for name, method in METHODS.items() if method.has_rounds)
        raise ForestError(
            f"method must be {names} to have rounds, not {settings.method}.",
            "method",
        )


def usual_loss(data: Dataset, settings: Settings) -> Loss:
    """What gradient boosting lowers. Vote fractions are not probabilities, so have no log loss."""
    if not data.classes:
        return "squared_error"
    return "log_loss" if method_of(settings).combine(data, settings) == "sum" else "error_rate"


def loss_by_round(model: Model, data: Dataset, loss: Loss | None = None) -> Floats:
    """The mean loss on `data` after each round, or after each tree of a forest."""
    scorer = StagedScorer(model, data.y, loss or usual_loss(data, model.settings))
    return add_all_trees(model, data.X, [scorer])[0, :, 1] / data.n_rows


def waterfall(model: Model, row: Floats, for_class: int | None = None) -> Waterfall:
    """For an encoded row. `for_class` defaults to class 1 of two, or the predicted one of more."""
    require_boosting(model.settings)
    n_classes = model.data.n_classes
    for_class = followed_class(model, row, for_class)
    contributions = round_contributions(model, model.leaves(row[None]))[:, 0]
    contributions = np.vstack([model.start, contributions])
    outputs, against_class = model.evaluate(row[None]), None
    if for_class is None:
        amounts = contributions[:, 0]
    elif model.trees_vote:
        against_class = int(np.where(np.arange(n_classes) == for_class, -1, outputs[0]).argmax())
        amounts = contributions[:, for_class] - contributions[:, against_class]
    elif n_classes == 2:
        against_class = 1 - for_class
        amounts = contributions[:, 0] * (for_class - against_class)
    else:
        amounts = contributions[:, for_class]
    return Waterfall(float(amounts[0]), amounts[1:], amounts.cumsum()[1:], for_class, against_class)

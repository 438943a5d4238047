"""Whether rows are the ones that a scikit-learn model was fitted on, as far as it can tell."""

from typing import Any, NoReturn

import numpy as np

from forest_core.arrays import Flags, Floats
from forest_core.errors import ForestError
from forest_core.io.visits import Visits
from forest_core.kernels.layout import LEAF
from forest_core.model import Model


def not_fitted_on(field: str, sign: str) -> NoReturn:
    raise ForestError(
        f"{field} is not what the model was fitted on: {sign}. Pass the same rows as to fit, in "
        "the same order. Held-out rows go in X_test and y_test.",
        field,
    )


def check_rows(model: Model, visits: Visits) -> None:
    """Each leaf records how many rows reached it. Rows of no weight are not among them."""
    assert model.origin is not None
    found, recorded = visits.total(), model.trees.nodes.rows[visits.nodes]
    exact = visits.sample_known and not model.origin.weighted
    _forbid(model, visits, found != recorded if exact else found < recorded, "X", "rows")


def check_targets(model: Model, visits: Visits) -> None:
    """Each leaf of a forest records its rows' class shares, or a value amid their targets."""
    assert model.origin is not None
    trees, y = model.trees, model.data.y[visits.row]
    exact = visits.sample_known and not model.origin.weighted
    draws = np.maximum(visits.total(visits.draws), 1)
    value = trees.nodes.value[visits.nodes]
    if model.data.classes:
        # The share of the class that the leaf votes for: its largest.
        found = visits.total(visits.draws * (y == value[visits.leaf])) / draws
        first, stop = trees.first_share[[visits.nodes.start, visits.nodes.stop]]
        owner = np.arange(len(value)).repeat(trees.nodes.n_shares[visits.nodes])
        recorded = np.zeros(len(value))
        np.maximum.at(recorded, owner, trees.shares.fraction[first:stop])
        faulty = np.abs(found - recorded) > 1e-9 if exact else found == 0
    else:
        slack = 1e-6 * np.ptp(y) + 1e-9 * np.abs(y).max()
        lowest, highest = target_bounds(model, visits)
        if exact and model.origin.criterion != "absolute_error":
            lowest = highest = visits.total(visits.draws * y) / draws
        faulty = (value < lowest - slack) | (value > highest + slack)
    _forbid(model, visits, faulty, "y", "targets")


def target_bounds(model: Model, visits: Visits) -> tuple[Floats, Floats]:
    """Per node: the lowest and the highest target that reaches a leaf."""
    lowest = np.full(visits.nodes.stop - visits.nodes.start, np.inf)
    highest, y = -lowest, model.data.y[visits.row]
    np.minimum.at(lowest, visits.leaf, y)
    np.maximum.at(highest, visits.leaf, y)
    return lowest, highest


def check_final_loss(model: Model, estimator: Any) -> None:
    """Gradient boosting's leaves say little of y, but it records its loss on the rows."""
    assert model.origin is not None
    if model.origin.weighted or estimator.n_iter_no_change or estimator.warm_start:
        return
    recorded = estimator.train_score_[-1]
    if estimator.subsample < 1:
        share = model.trees.nodes.rows[0] / model.data.n_rows
        recorded = share * recorded + (1 - share) * estimator.oob_scores_[-1]
    scores = model.totals(model.data.X) / score_scale(estimator)
    found = estimator._loss(model.data.y, scores)
    # Some losses are recorded doubled. Near 0, what is left of one is rounding.
    slack = 1e-9 * np.abs(model.data.y).max() * np.ptp(model.data.y)
    if not np.isclose([found, 2 * found], recorded, rtol=1e-6, atol=slack).any():
        not_fitted_on("y", "the model's loss on it differs from its train_score_")


def score_scale(estimator: Any) -> int:
    """What makes scores log odds: those of the exponential loss are half that."""
    return 2 if estimator.loss == "exponential" else 1


def _forbid(model: Model, visits: Visits, faulty: Flags, field: str, what: str) -> None:
    faulty = faulty & (model.trees.splits.feature[visits.nodes] == LEAF)
    if faulty.any():
        tree = model.trees.tree_of_node[visits.nodes.start + faulty.argmax()] + 1
        not_fitted_on(field, f"the leaves of tree {tree} record other {what}")

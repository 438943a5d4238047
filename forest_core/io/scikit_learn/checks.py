"""Whether rows are the ones that a scikit-learn model was fitted on, as far as it can tell."""

from typing import Any, NoReturn

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.errors import ForestError
from forest_core.io.leaf_visits import Visits
from forest_core.model import Model

FIRST_TO_COUNT_MISSING_RIGHT = (1, 9)


def not_fitted_on(field: str, sign: str) -> NoReturn:
    raise ForestError(
        f"{field} is not what the model was fitted on: {sign}. Pass the same rows as to fit, in "
        "the same order. Held-out rows go in X_test and y_test.",
        field,
    )


def check_row_count(model: Model, estimator: Any, weighted: bool) -> None:
    """Extra rows are believable only where fitting can have set rows aside."""
    if model.settings.bootstrap or model.settings.subsample < 1:
        return
    fitted, given = int(model.trees.nodes.rows[0]), model.data.n_rows
    signs = ("n_iter_no_change", "class_weight", "_n_samples")
    set_aside = weighted or any(getattr(estimator, name, None) for name in signs)
    if given < fitted or (given > fitted and not set_aside):
        hint = "leave out any whose sample_weight was 0"
        not_fitted_on("X", f"it has {given:,} rows, not {fitted:,} ({hint})")


def may_be_miscounted(model: Model) -> bool:
    """With missing values, older versions can fit a leaf to rows that do not reach it."""
    import sklearn

    version = tuple(map(int, sklearn.__version__.split(".")[:2]))
    return version < FIRST_TO_COUNT_MISSING_RIGHT and any(model.data.has_missing)


def check_rows(model: Model, visits: Visits, exact: bool) -> None:
    """Each leaf records how many rows reached it: exactly its visits, or else at most those."""
    surplus = visits.total() - model.trees.nodes.rows[visits.nodes]
    if may_be_miscounted(model):
        # Only the totals on the two sides of each first split can be relied on.
        root = model.trees.roots[visits.tree - 1]
        position = np.arange(visits.nodes.start, visits.nodes.stop) - root
        side = 2 * visits.tree + (position >= model.trees.splits.right[root])
        surplus = np.bincount(side, surplus * visits.is_leaf)[side]
    _forbid(visits, surplus != 0 if exact else surplus < 0, "X", "rows")


def check_target_totals(model: Model, visits: Visits) -> None:
    """Miscounted leaves still add up to their tree's sum of y. A class counts as its position."""
    trees, y = model.trees, model.data.y
    mean: Floats | Integers = trees.nodes.value[visits.nodes]
    if model.data.classes:
        owner, labels, fractions = _shares(model, visits)
        mean = np.bincount(owner, labels * fractions, len(mean))
    surplus = visits.total(visits.draws * y[visits.row]) - mean * trees.nodes.weight[visits.nodes]
    by_tree = np.bincount(visits.tree, surplus * visits.is_leaf)[visits.tree]
    _forbid(visits, np.abs(by_tree) > 1e-9 * len(y) * np.abs(y).max(), "y", "targets")


def check_targets(model: Model, visits: Visits, exact: bool) -> None:
    """Each leaf of a forest records its rows' class shares, or a value amid their targets."""
    trees, y = model.trees, model.data.y[visits.row]
    draws = np.maximum(visits.total(visits.draws), 1)
    value = trees.nodes.value[visits.nodes]
    if model.data.classes:
        # The share of the class that the leaf votes for: its largest.
        found = visits.total(visits.draws * (y == value[visits.leaf])) / draws
        owner, _, fractions = _shares(model, visits)
        recorded = np.zeros(len(value))
        np.maximum.at(recorded, owner, fractions)
        faulty = np.abs(found - recorded) > 1e-9 if exact else found == 0
    else:
        slack = 1e-6 * np.ptp(y) + 1e-9 * np.abs(y).max()
        lowest, highest = target_bounds(model, visits)
        if exact:
            lowest = highest = visits.total(visits.draws * y) / draws
        faulty = (value < lowest - slack) | (value > highest + slack)
    _forbid(visits, faulty, "y", "targets")


def target_bounds(model: Model, visits: Visits) -> tuple[Floats, Floats]:
    """Per node: the lowest and the highest target that reaches a leaf."""
    lowest = np.full(len(visits.is_leaf), np.inf)
    highest, y = -lowest, model.data.y[visits.row]
    np.minimum.at(lowest, visits.leaf, y)
    np.maximum.at(highest, visits.leaf, y)
    return lowest, highest


def check_final_loss(model: Model, estimator: Any) -> None:
    """Gradient boosting's leaves say little of y, but it records its loss on unweighted rows."""
    if estimator.n_iter_no_change or estimator.warm_start:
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


def _shares(model: Model, visits: Visits) -> tuple[Integers, Integers, Floats]:
    """For each class share of these trees: its node, its class and its fraction."""
    trees = model.trees
    entries = slice(*trees.first_share[[visits.nodes.start, visits.nodes.stop]])
    owner = np.arange(len(visits.is_leaf)).repeat(trees.nodes.n_shares[visits.nodes])
    return owner, trees.shares.label[entries], trees.shares.fraction[entries]


def _forbid(visits: Visits, faulty: Flags, field: str, what: str) -> None:
    if trees := visits.trees_with(faulty):
        not_fitted_on(field, f"the leaves of tree {trees[0]} record other {what}")

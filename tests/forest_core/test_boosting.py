"""Boosting against scikit-learn.

Two features that part a node's rows in the same way tie, and each library then picks its own. The
training rows cannot tell the difference, so predictions are compared on those.
"""

import itertools

import numpy as np
import pytest
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
)
from sklearn.tree import DecisionTreeClassifier

from forest_core import ForestError, train

GRADIENT = {"method": "gradient_boosting"}


def sample(n_classes, seed=0, n_rows=200):
    """Features are exact in float32, which scikit-learn turns them into."""
    generator = np.random.default_rng(seed)
    X = generator.standard_normal((n_rows, 4)).astype(np.float32).astype(float)
    y = X[:, 0] + np.sin(2 * X[:, 1]) + X[:, 2] * X[:, 3] + generator.standard_normal(n_rows)
    if n_classes:
        y = np.digitize(y, np.quantile(y, np.linspace(0, 1, n_classes + 1)[1:-1] ** 1.3))
    return X, y


@pytest.mark.parametrize(("rate", "depth", "leaf"), [(0.1, 3, 1), (1.0, 1, 1), (0.3, 5, 7)])
@pytest.mark.parametrize("seed", range(3))
def test_regression_equals_scikit_learn(seed, rate, depth, leaf):
    X, y = sample(0, seed)
    settings = {"learning_rate": rate, "max_depth": depth, "min_samples_leaf": leaf}
    theirs = GradientBoostingRegressor(random_state=0, **settings).fit(X, y)
    assert train(X, y, **GRADIENT, **settings).predict(X) == pytest.approx(
        theirs.predict(X), abs=1e-6
    )


@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize(("rate", "depth", "leaf"), [(0.1, 3, 1), (0.5, 2, 5)])
def test_class_scores_equal_scikit_learn(n_classes, rate, depth, leaf):
    X, y = sample(n_classes, n_rows=600)
    settings = {"learning_rate": rate, "max_depth": depth, "min_samples_leaf": leaf}
    theirs = GradientBoostingClassifier(n_estimators=40, random_state=0, **settings).fit(X, y)
    ours = train(X, y, n_trees=40, **GRADIENT, **settings)
    assert ours.vote_fractions(X) == pytest.approx(theirs.predict_proba(X), abs=1e-6)
    assert (ours.predict(X) == theirs.predict(X)).all()


@pytest.mark.parametrize("n_classes", [2, 3, 5])
@pytest.mark.parametrize(("rate", "depth"), [(1.0, 1), (0.4, 2)])
def test_adaboost_tree_weights_equal_scikit_learn(n_classes, rate, depth):
    X, y = sample(n_classes, n_rows=400)
    theirs = AdaBoostClassifier(
        DecisionTreeClassifier(max_depth=depth), n_estimators=60, learning_rate=rate, random_state=0
    ).fit(X, y)
    ours = train(X, y, method="adaboost", n_trees=60, learning_rate=rate, max_depth=depth)
    assert ours.tree_weights == pytest.approx(theirs.estimator_weights_, abs=1e-9)
    assert (ours.predict(X) == theirs.predict(X)).all()


def test_adaboost_ends_at_a_tree_with_no_mistake():
    model = train([[1], [2], [7], [8]], [0, 0, 1, 1], method="adaboost")
    assert model.tree_weights.tolist() == [1]
    assert model.predict([[0], [9]]).tolist() == [0, 1]


def test_adaboost_keeps_its_first_tree_even_if_no_better_than_chance():
    model = train([[0, 0], [0, 1], [1, 0], [1, 1]], [0, 1, 1, 0], method="adaboost")
    assert model.n_trees == 1
    assert model.vote_fractions([[0, 0]]).tolist() == [[1, 0]]


@pytest.mark.parametrize(
    ("n_classes", "settings"),
    [
        (0, GRADIENT | {"subsample": 0.5}),
        (3, GRADIENT | {"subsample": 0.7, "max_features": 2}),
        (3, {"method": "adaboost", "max_features": 1}),
    ],
)
def test_more_rounds_never_change_earlier_ones(n_classes, settings):
    X, y = sample(n_classes)
    # Enough rounds to be grown in several parts.
    few, many = (train(X, y, n_trees=n_trees, **settings) for n_trees in (7, 2000))
    assert np.array_equal(few.totals(X), many.first(7).totals(X))
    assert few.tree(few.n_trees).nodes() == many.tree(few.n_trees).nodes()


def test_a_subsampled_round_fits_its_own_rows_and_updates_all_of_them():
    X, y = sample(0)
    model = train(X, y, n_trees=6, subsample=0.3, learning_rate=0.5, **GRADIENT)
    draws, expected = model.draw_counts(), np.full(len(y), y.mean())
    assert draws.max() == 1
    assert draws.sum(axis=1).tolist() == [60] * 6
    assert len(np.unique(draws, axis=0)) == 6
    for drawn, leaves in zip(draws, model.leaves(X), strict=True):
        residuals = y - expected
        for leaf in np.unique(leaves):
            expected[leaves == leaf] += 0.5 * residuals[(leaves == leaf) & (drawn == 1)].mean()
    assert model.predict(X) == pytest.approx(expected, abs=1e-12)


@pytest.mark.parametrize("n_classes", [0, 2, 4])
def test_extreme_settings_give_finite_numbers(n_classes):
    X, y = sample(n_classes, n_rows=40)
    # Twins with different targets can never be fitted, so their scores are pushed on and on.
    X[:10], X[-3:, 0] = X[10:20], np.nan
    methods = [GRADIENT | {"subsample": share} for share in (0.05, 0.5, 1)]
    methods += [{"method": "adaboost"}] if n_classes else []
    for method, rate, depth, leaf in itertools.product(methods, (0.001, 1), (1, None), (1, 10**6)):
        model = train(
            X, y, n_trees=1000, learning_rate=rate, max_depth=depth, min_samples_leaf=leaf, **method
        )
        numbers = (model.evaluate(X), model.vote_map(resolution=8).values, *model.trees.nodes[:3])
        assert all(np.isfinite(array).all() for array in numbers), model


@pytest.mark.parametrize(
    ("method", "name", "value"),
    [
        ("gradient_boosting", "bootstrap", True),
        ("gradient_boosting", "voting", "soft"),
        ("adaboost", "subsample", 0.5),
        ("adaboost", "bootstrap", False),
        ("forest", "learning_rate", 0.1),
        ("forest", "subsample", 0.5),
        ("tree", "n_trees", 3),
    ],
)
def test_a_setting_that_does_not_apply_is_refused_by_name(method, name, value):
    with pytest.raises(ForestError, match=f"{name} does not apply to method={method}"):
        train(*sample(2), method=method, **{name: value})


def test_adaboost_is_refused_for_numbers():
    with pytest.raises(ForestError, match="two or more classes"):
        train(*sample(0), method="adaboost")

import math
from fractions import Fraction
from itertools import combinations

import numpy as np
import pytest
import shap
from sklearn import ensemble, tree

import forest_core
from forest_core.analysis.shapley import explain_point
from tests.forest_core.test_maps import VARIANTS, mixed_model


def output(model, rows):
    found = model.totals(rows) if model.combine == "sum" else model.evaluate(rows)
    return found[:, 0] if found.shape[1] == 1 else found


def expected_output(model, row, known):
    """The game itself: follow the row on known features, and the training rows on the others."""
    splits, draws, (first, column, amount) = (
        model.trees.splits,
        model.trees.nodes.draws,
        model.contributions,
    )

    def goes_left(node, value):
        if np.isnan(value):
            return splits.missing_left[node]
        if np.isnan(splits.threshold[node]):
            return np.unpackbits(splits.left_categories[node], bitorder="little")[int(value)]
        return value <= splits.threshold[node]

    def below(node):
        feature, left, right = splits.feature[node], node + 1, node + splits.right[node]
        if feature < 0:
            entries = slice(*first[node : node + 2]) if len(first) else slice(node, node + 1)
            return np.bincount(column[entries], amount[entries], len(model.start))
        if feature in known:
            return below(left if goes_left(node, row[feature]) else right)
        return (draws[left] * below(left) + draws[right] * below(right)) / draws[node]

    totals = model.start + sum(map(below, model.trees.roots))
    return totals if model.combine == "sum" else model.link(totals)


def sum_over_subsets(model, row):
    n = len(row)
    subsets = [frozenset(one) for size in range(n + 1) for one in combinations(range(n), size)]
    worth = {known: expected_output(model, row, known) for known in subsets}
    return worth[frozenset()], [
        sum(
            (worth[known | {feature}] - worth[known]) / (n * math.comb(n - 1, len(known)))
            for known in subsets
            if feature not in known
        )
        for feature in range(n)
    ]


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("seed", range(2))
def test_values_equal_the_sum_over_subsets_with_categories_and_missing_values(seed, settings):
    model = mixed_model(seed, **settings).first(3)
    found = model.explain([[3.5, None, "c", None], [0, 4, "a", "k"]])
    for row, values, base in zip(found.data, found.values, found.base_values, strict=True):
        expected_base, expected = sum_over_subsets(model, row)
        np.testing.assert_allclose(values, np.reshape(expected, values.shape), rtol=0, atol=1e-13)
        np.testing.assert_allclose(base, expected_base.squeeze(), rtol=0, atol=1e-13)
    total = found.base_values + found.values.sum(axis=1)
    np.testing.assert_allclose(total, output(model, found.data), rtol=0, atol=1e-13)


def test_a_path_through_120_features_is_still_exact():
    """Row i alone has feature i, so the tree is one long chain."""
    n = 120
    X, y = np.vstack([np.eye(n), np.zeros(n)]), np.r_[np.zeros(n), 1.0]
    model = forest_core.train(X, y, task="regression", method="tree")
    found = model.explain(X)
    assert model.trees.depths.max() == n
    np.testing.assert_allclose(found.base_values + found.values.sum(axis=1), y, atol=1e-13)
    # Exactly, in fractions: with k others known, the mean product of the remaining shares.
    shares = [Fraction(n - depth, n + 1 - depth) for depth in range(n)]
    for feature in (0, n - 1):
        sums = [Fraction(1)]
        for share in shares[:feature] + shares[feature + 1 :]:
            sums = [a + share * b for a, b in zip([*sums, 0], [0, *sums], strict=True)]
        mean = sum(total / math.comb(n - 1, size) for size, total in enumerate(sums)) / n
        asked = model.trees.splits.feature[feature]
        assert found.values[-1, asked] == pytest.approx(float((1 - shares[feature]) * mean), 1e-11)


def test_a_tree_of_1500_levels_is_explained():
    X, y = np.arange(1500.0)[:, None], np.arange(1500) % 2
    found = forest_core.train(X, y, method="tree").explain(X[::301])
    np.testing.assert_allclose(found.values[:, 0, 1], y[::301] - 0.5, atol=1e-13)


def test_an_unused_feature_and_a_constant_target_get_exactly_zero():
    X = np.c_[np.random.default_rng(0).normal(size=60), np.ones(60)]
    assert not forest_core.train(X, 1e9 + X[:, 0], n_trees=5).explain(X).values[:, 1].any()
    constant = forest_core.train(X, np.full(60, 0.1), task="regression", n_trees=4).explain(X)
    assert not constant.values.any()
    assert constant.base_values == pytest.approx(0.1)


def test_neither_threads_nor_other_rows_change_a_bit():
    X = np.random.default_rng(0).normal(size=(400, 6))
    model = forest_core.train(X, X[:, 0] * X[:, 1], n_trees=40)
    with forest_core.running(threads=1):
        alone = model.explain(X).values
    with forest_core.running(threads=3):
        assert (model.explain(X).values == alone).all()
        assert (model.explain(X[7:8]).values == alone[7]).all()


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_trees_share_is_what_it_adds_to_the_trees_before_it(settings):
    model = mixed_model(1, **settings)
    row, for_class = model.data.X[0], 2 if model.data.classes else None
    whole = explain_point(model, row, for_class)
    first = explain_point(model.first(1), row, for_class).by_tree.sum(axis=0)
    weights = np.ones(model.n_trees) if model.tree_weights is None else model.tree_weights
    scale = 1 if model.combine == "sum" else weights[0] / weights.sum()
    np.testing.assert_allclose(whole.by_tree[: model.trees_per_round].sum(axis=0), scale * first)
    assert whole.base + whole.by_tree.sum() == pytest.approx(whole.value, abs=1e-13)


@pytest.mark.parametrize(
    ("estimator", "n_classes"),
    [
        (ensemble.RandomForestRegressor(8), 0),
        (ensemble.RandomForestClassifier(8), 2),
        (ensemble.RandomForestClassifier(8, min_samples_leaf=3, class_weight="balanced"), 3),
        (ensemble.ExtraTreesRegressor(8), 0),
        (tree.DecisionTreeClassifier(), 4),
        (ensemble.GradientBoostingRegressor(n_estimators=8, subsample=0.7), 0),
        (ensemble.GradientBoostingClassifier(n_estimators=8), 2),
    ],
    ids=str,
)
def test_imported_models_get_the_values_and_shapes_of_shap(estimator, n_classes):
    random = np.random.default_rng(0)
    X = random.normal(size=(300, 7))
    y = X[:, 0] * X[:, 1] + X[:, 2] + random.normal(size=300)
    y = np.digitize(y, np.arange(n_classes - 1) - 0.5) if n_classes else y
    estimator.set_params(random_state=0).fit(X, y)
    rows = random.normal(size=(20, 7))
    if "Boosting" not in type(estimator).__name__:
        rows[random.random(rows.shape) < 0.1] = np.nan
    ours = forest_core.from_sklearn(estimator, X, y).explain(rows)
    theirs = shap.TreeExplainer(estimator)(rows)
    for name in ("values", "base_values"):
        expected = getattr(theirs, name)
        np.testing.assert_allclose(getattr(ours, name), expected, rtol=0, atol=1e-9, strict=True)
    assert shap.Explanation(**ours._asdict()).shape == theirs.shape

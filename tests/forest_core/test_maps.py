import numpy as np
import pytest

import forest_core
from forest_core.maps import make_grid, paint_each_tree

VARIANTS = [
    {},
    {"voting": "soft", "max_depth": 3},
    {"task": "regression"},
    {"method": "adaboost"},
    {"method": "gradient_boosting"},
    {"method": "gradient_boosting", "task": "regression"},
]


def mixed_model(seed, **settings):
    """Whole-number columns, so that cells at the halves lie exactly on thresholds."""
    random = np.random.default_rng(seed)
    X = random.integers(0, 9, (120, 4)).astype(object)
    X[:, 2:] = random.choice(list("abcdefghijk"), (120, 2))
    X[random.random(X.shape) < 0.1] = None
    return forest_core.train(X, random.integers(2 + seed % 3, size=120), n_trees=12, **settings)


def cells(x, y, axes, held):
    rows = np.tile(held, (len(y), len(x), 1))
    rows[..., axes[0]], rows[..., axes[1]] = x[None, :], y[:, None]
    return rows.reshape(-1, len(held))


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("axes", [(0, 1), (1, 0), (2, 0), (1, 3), (2, 3)])
@pytest.mark.parametrize("seed", range(3))
def test_the_map_equals_pointwise_prediction_on_thresholds_too(seed, axes, settings):
    model = mixed_model(seed, **settings)
    point, held = [3.5, None, "c", None], np.array([3.5, np.nan, 2, np.nan])
    x, y, values = model.vote_map(
        (-1, 9), (-1, 9), 21, x_feature=axes[0], y_feature=axes[1], point=point
    )
    expected = model.evaluate(cells(x, y, axes, held)).T.reshape(values.shape)
    np.testing.assert_allclose(values, expected, rtol=0, atol=0 if not settings else 1e-12)
    assert np.allclose(model.decide(values, axis=0), model.decide(expected, axis=0))


@pytest.mark.parametrize("settings", VARIANTS)
def test_a_trees_own_map_shows_the_leaf_that_each_cell_reaches(settings):
    model = mixed_model(1, **settings)
    grid = make_grid(model.data, 21, 0, 2, x_range=(-1, 9))
    leaves = model.leaves(cells(grid.x, grid.y, (0, 2), grid.point))
    expected = model.trees.nodes.value[leaves].reshape(model.n_trees, len(grid.y), -1)
    np.testing.assert_allclose(paint_each_tree(model, grid, range(2, 6)), expected[2:6], atol=1e-12)
    values = model.vote_map((-1, 9), resolution=21, y_feature=2, tree=5).values
    shown = model.decide(values, axis=0) if model.trees_vote else values[0]
    np.testing.assert_allclose(shown, expected[4], atol=1e-12)


def test_regression_is_flat_beyond_the_data():
    x = np.linspace(0, 1, 40)
    curve = forest_core.train(x[:, None], x**2).vote_map((-5, 6), resolution=12)
    assert curve.y.tolist() == [0]
    assert np.ptp(curve.values[0, 0, :6]) == np.ptp(curve.values[0, 0, 6:]) == 0


def test_batches_larger_than_a_block_equal_single_rows():
    model = mixed_model(0, task="regression")
    rows = np.tile(model.data.X, (80, 1))
    single = [model.evaluate(row[None])[0] for row in model.data.X]
    assert (model.evaluate(rows) == np.tile(single, (80, 1))).all()


def test_leaf_shares_agree_with_scikit_learn_on_the_same_tree():
    from sklearn.tree import DecisionTreeClassifier

    random = np.random.default_rng(3)
    X = random.normal(size=(500, 4)).astype(np.float32)
    y = (X[:, 0] + random.normal(size=500)).round().clip(-1, 1)
    ours = forest_core.train(
        X, y, n_trees=1, bootstrap=False, max_features=4, max_depth=3, voting="soft"
    )
    theirs = DecisionTreeClassifier(max_depth=3, random_state=0).fit(X, y)
    np.testing.assert_allclose(ours.vote_fractions(X), theirs.predict_proba(X), atol=1e-15)

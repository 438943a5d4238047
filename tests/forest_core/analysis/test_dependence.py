import numpy as np
import pytest
from sklearn import ensemble, inspection

import forest_core
from forest_core.analysis import dependence
from forest_core.analysis.dependence import (
    count_changes,
    individual_curves,
    make_line,
    partial_dependence,
)
from forest_core.maps import make_grid
from tests.forest_core.test_maps import VARIANTS, mixed_model


def moved(rows, grid):
    """(n_rows, ny, nx, n_features)"""
    cells = np.tile(rows[:, None, None], (1, len(grid.y), len(grid.x), 1))
    cells[..., grid.x_feature] = grid.x
    if grid.y_feature >= 0:
        cells[..., grid.y_feature] = grid.y[:, None]
    return cells


@pytest.mark.parametrize("settings", VARIANTS)
@pytest.mark.parametrize("axes", [(0, None), (2, None), (1, 0), (2, 0), (1, 3), (2, 3)])
@pytest.mark.parametrize("seed", range(2))
def test_curves_equal_pointwise_prediction_on_thresholds_too(seed, axes, settings):
    model = mixed_model(seed, **settings)
    data, (across, up) = model.data, axes
    grid = make_line(data, 21, across, span=(-1, 9))
    if up is not None:
        grid = make_grid(data, 21, across, up, None, (-1, 9), (-1, 9))
    cells = moved(data.X[:25], grid)
    expected = model.evaluate(cells.reshape(-1, 4)).reshape(*cells.shape[:3], -1)
    found = individual_curves(model, grid, data.X[:25])
    np.testing.assert_allclose(found, np.moveaxis(expected, -1, 1), rtol=0, atol=1e-12)


@pytest.mark.parametrize(
    ("estimator", "n_classes"),
    [
        (ensemble.RandomForestRegressor(6), 0),
        (ensemble.RandomForestClassifier(6, min_samples_leaf=2), 3),
        (ensemble.GradientBoostingRegressor(n_estimators=6), 0),
        (ensemble.GradientBoostingClassifier(n_estimators=6), 2),
        (ensemble.GradientBoostingClassifier(n_estimators=6), 3),
    ],
    ids=str,
)
def test_it_equals_the_brute_method_of_scikit_learn(estimator, n_classes, monkeypatch):
    monkeypatch.setattr(dependence, "CELLS_AT_ONCE", 1000)
    X = np.random.default_rng(0).normal(size=(150, 4))
    y = X[:, 0] * X[:, 1] + X[:, 2]
    y = np.digitize(y, np.arange(n_classes - 1)) if n_classes else y
    model = forest_core.from_sklearn(estimator.set_params(random_state=0).fit(X, y), X, y)
    shown = slice(n_classes == 2, None)

    def brute(features):
        return inspection.partial_dependence(
            estimator, X, features, grid_resolution=6, method="brute", kind="both"
        )

    theirs = brute([2])
    line = make_line(model.data, 6, 2)._replace(x=theirs.grid_values[0])
    curves = individual_curves(model, line, X)[:, shown, 0].swapaxes(0, 1)
    np.testing.assert_allclose(curves, theirs.individual, rtol=0, atol=1e-12)
    theirs = brute([1, 0])
    grid = make_grid(model.data, 6)._replace(y=theirs.grid_values[0], x=theirs.grid_values[1])
    average = partial_dependence(model, grid, X)[shown]
    np.testing.assert_allclose(average, theirs.average, rtol=0, atol=1e-12)


def test_a_very_deep_tree_is_painted():
    X = np.c_[np.arange(600.0), np.arange(600.0)]
    model = forest_core.train(X, np.arange(600) % 2, method="tree", max_features=1)
    line = make_line(model.data, 600, 0, span=(0, 599))
    expected = model.evaluate(moved(X[::50], line).reshape(-1, 2))[:, 1]
    assert (individual_curves(model, line, X[::50])[:, 1].ravel() == expected).all()


@pytest.mark.parametrize("settings", VARIANTS)
def test_each_trees_changes_along_a_line_are_counted(settings):
    model = mixed_model(0, **settings)
    line = make_line(model.data, 21, 0, model.data.X[3])
    answers = model.trees.nodes.value[model.leaves(moved(line.point[None], line)[0, 0])]
    assert count_changes(model, line).tolist() == (np.diff(answers) != 0).sum(axis=1).tolist()

from dataclasses import replace

import numpy as np
import pytest

from forest_core.analysis.bias import grid_rows, measure_bias_variance
from forest_core.analysis.fresh import draw_fresh_sets
from forest_core.analysis.variance import TREE_COUNTS, measure_variance, variance_of_average
from forest_core.errors import ForestError
from forest_core.examples import EXAMPLES
from forest_core.examples.example import Drawn, Recipe
from forest_core.maps import make_grid
from forest_core.threads import running


def fresh_and_settings(name, n_sets, **given):
    fresh = draw_fresh_sets(EXAMPLES[name].recipe, n_sets)
    return fresh, EXAMPLES[name].settings(fresh.sets[0], given)


def test_the_formula_gives_worked_figures():
    assert variance_of_average(0.25, 2, [1, 3, 1e12]) == pytest.approx([2, 1, 0.5])


def test_bootstrap_means_have_the_correlation_that_theory_gives():
    # A one-leaf tree is the mean of a bootstrap of n unit normals. Its variance is (2n - 1) / n^2,
    # of which 1 / n is shared with the other trees.
    def draw(generator, n_rows, _noise):
        return Drawn(np.zeros((n_rows, 1)), generator.standard_normal(n_rows))

    fresh = draw_fresh_sets(Recipe(draw, ("x",), None, 10, 0), 600)
    [found] = measure_variance(fresh, EXAMPLES["sine"].settings(fresh.sets[0], {}))
    assert found.sigma2 == pytest.approx(0.19, rel=0.1)
    assert found.rho == pytest.approx(10 / 19, abs=0.05)


@pytest.mark.parametrize("name", ["linear", "xor"])
def test_rho_is_the_correlation_of_pairs_of_trees_across_sets(name):
    fresh, settings = fresh_and_settings(name, 12, max_features=1, n_trees=TREE_COUNTS[-1])
    [votes] = fresh.measure([settings], lambda m: m.trees.nodes.value[m.leaves(fresh.probes)])
    centred = np.array(votes) - np.mean(votes, axis=0)
    covariance = np.einsum("sap,sbp->ab", centred, centred) / 11 / len(fresh.probes)
    own = np.eye(len(covariance), dtype=bool)
    found = measure_variance(fresh, settings)[0]
    assert found.sigma2 == pytest.approx(covariance[own].mean(), rel=0.02)
    assert found.rho == pytest.approx(covariance[~own].mean() / covariance[own].mean(), abs=0.005)
    assert found.observed[2] == pytest.approx(covariance[:3, :3].mean())


@pytest.mark.parametrize(
    ("name", "given"), [("xor", {}), ("linear", {}), ("blobs", {"voting": "soft", "max_depth": 6})]
)
def test_the_observed_variance_falls_on_the_curve(name, given):
    found = measure_variance(*fresh_and_settings(name, 30, **given))
    for forest in found:
        assert forest.observed == pytest.approx(forest.predicted, rel=0.2)
    assert found[0].rho < found[-1].rho


def test_identical_trees_have_a_correlation_of_one():
    found = measure_variance(*fresh_and_settings("linear", 4, bootstrap=False))[-1]
    assert found.rho == pytest.approx(1)
    assert found.observed == pytest.approx(found.sigma2)


def test_trees_that_never_vary_have_no_correlation():
    fresh, settings = fresh_and_settings("rare-class", 3, min_samples_leaf=1000)
    found = measure_variance(fresh, settings)[0]
    assert (found.sigma2, found.rho) == (0, None)


def test_the_formula_is_refused_for_boosting():
    with pytest.raises(ForestError, match="method=forest"):
        measure_variance(*fresh_and_settings("xor", 2, method="adaboost"))


def test_threads_do_not_change_a_bit():
    found = []
    for threads in (1, 3):
        with running(threads=threads):
            found.append(measure_variance(*fresh_and_settings("hills", 6))[0].observed.tolist())
    assert found[0] == found[1]


def test_added_columns_are_fresh_in_each_set_and_copy_the_same_feature():
    fresh = draw_fresh_sets(EXAMPLES["linear"].recipe, 3, ["noise", "id", "copy"])
    first, second, _ = fresh.sets
    assert (first.X[:, 4] != second.X[:, 4]).mean() > 0.9
    assert all((one.X[:, 6] == one.X[:, 0]).all() for one in fresh.sets)
    assert len(set(first.X[:, 5])) == 300
    assert 500 < first.X[:, 5].max() <= 600


@pytest.mark.parametrize("method", ["forest", "gradient_boosting"])
def test_bias_and_variance_add_up_to_the_squared_distance_from_the_truth(method):
    fresh, settings = fresh_and_settings("linear", 8, method=method, n_trees=10, max_depth=1)
    grid = make_grid(fresh.sets[0], 6, 2, 0, np.array([0, 3, 0, 3.0]))
    found = measure_bias_variance(fresh, settings, grid)[-1]
    [models] = fresh.measure([settings], lambda model: model)

    def squared_distance(rows):
        truth = rows @ [3, 2, -1, 0.5]
        return np.mean([(model.predict(rows) - truth) ** 2 for model in models], axis=0)

    total = found.squared_bias.mean + found.variance.mean
    assert total == pytest.approx(squared_distance(fresh.probes).mean())
    unclipped = found.squared_bias.cells.ravel() > 0
    cells = (found.squared_bias.cells + found.variance.cells).ravel()
    assert unclipped.mean() > 0.8
    assert cells[unclipped] == pytest.approx(squared_distance(grid_rows(grid))[unclipped])


@pytest.mark.parametrize("name", ["xor", "blobs"])
def test_a_forest_has_the_bias_of_one_tree_and_far_less_variance(name):
    fresh, settings = fresh_and_settings(name, 30, n_trees=40)
    one, forest = measure_bias_variance(fresh, settings, make_grid(fresh.sets[0], 4))
    assert forest.variance.mean < one.variance.mean / 4
    assert forest.squared_bias.mean == pytest.approx(one.squared_bias.mean, rel=0.3)


def test_without_a_truth_there_is_variance_but_no_bias():
    fresh, settings = fresh_and_settings("sine", 3, method="tree")
    fresh = replace(fresh, recipe=replace(fresh.recipe, truth=None))
    [only] = measure_bias_variance(fresh, settings, make_grid(fresh.sets[0], 4))
    assert only.squared_bias is None
    assert only.variance.mean > 0

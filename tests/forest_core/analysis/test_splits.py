import itertools

import numpy as np
import pytest

from forest_core import train
from forest_core.analysis.node_rows import NodeRows
from forest_core.analysis.splits import explore_splits, try_split
from forest_core.examples import EXAMPLES
from forest_core.training import fit

MODELS = [
    (2, {}),
    (2, {"min_samples_leaf": 4, "when_stuck": "stop"}),
    (5, {"min_samples_leaf": 2}),
    (0, {"min_samples_leaf": 3}),
    (0, {"method": "gradient_boosting", "subsample": 0.7}),
    (3, {"method": "gradient_boosting", "max_features": 2}),
    (2, {"method": "adaboost", "max_depth": 3}),
    (4, {"method": "adaboost", "max_depth": 3, "min_samples_leaf": 2}),
]


def example(name, **given):
    data, _ = EXAMPLES[name].load()
    return fit(data, EXAMPLES[name].settings(data, given))


def messy_model(n_classes, settings, seed):
    """Smooth, repeated, gappy, constant and category columns."""
    generator = np.random.default_rng(seed)
    X = np.empty((70, 5), object)
    X[:, 0], X[:, 1], X[:, 3] = generator.normal(size=70), generator.integers(4, size=70), 1.0
    X[:, 2] = np.where(generator.random(70) < 0.3, np.nan, generator.integers(9, size=70))
    X[:, 4] = generator.choice(np.array(["a", "b", "c", "d", "e", None]), 70)
    y = generator.integers(n_classes, size=70) if n_classes else generator.normal(size=70)
    return train(X, y, n_trees=3, seed=seed, **settings)


def naive_gain(rows, left):
    targets, weights = rows.sample.target[rows.rows], rows.sample.weight[rows.rows]

    def weighed_impurity(chosen):
        y, w = targets[chosen], weights[chosen]
        if not len(y):
            return 0.0
        if rows.sample.n_classes:
            return w.sum() - sum(w[y == label].sum() ** 2 for label in set(y)) / w.sum()
        return (w * (y - np.average(y, weights=w)) ** 2).sum()

    fall = weighed_impurity(left | ~left) - weighed_impurity(left) - weighed_impurity(~left)
    return fall / weights.sum()


def every_node(model):
    tree = model.tree(model.n_trees)
    return (explore_splits(model, tree.number, node) for node in range(tree.n_nodes))


def test_four_rows_give_the_worked_figures():
    found = explore_splits(example("four-rows", method="tree"), 1, 0)
    assert found.features[0].thresholds.tolist() == [1.5, 4.5, 7.5]
    assert found.features[0].gains == pytest.approx([1 / 6, 1 / 2, 1 / 6])
    rule, division = try_split(found.rows, 0, 1.5)
    assert (rule, division.whole.impurity, division.right.class_counts) == ("x ≤ 1.5", 0.5, [1, 2])
    assert division.after == pytest.approx(1 / 3)


@pytest.mark.parametrize("seed", range(3))
@pytest.mark.parametrize(("n_classes", "settings"), MODELS)
def test_the_best_candidate_cut_is_the_split_that_the_tree_made(n_classes, settings, seed):
    for found in every_node(messy_model(n_classes, settings, seed)):
        node = found.rows.node
        assert (found.rows.whole.rows, found.rows.whole.draws) == (node.rows, node.draws)
        assert found.rows.whole.impurity == pytest.approx(node.impurity, abs=1e-12)
        cuts = [found.features[at].best for at in sorted(node.candidates)]
        cuts = [cut for cut in cuts if cut]
        if node.feature is None:
            assert found.winner is None
            assert not cuts
            continue
        top = max(cut.gain for cut in cuts)
        best = next(cut for cut in cuts if cut.gain > top - 1e-13)
        assert best.feature == node.feature
        assert node.threshold in (None, best.threshold)
        assert best.gain == pytest.approx(naive_gain(found.rows, found.rows.goes_left))
        tried = try_split(found.rows, best.feature, best.threshold)[1]
        assert tried == found.rows.divide(found.rows.goes_left)


@pytest.mark.parametrize(("n_classes", "settings"), MODELS)
def test_every_gain_of_a_number_matches_a_naive_count(n_classes, settings):
    model = messy_model(n_classes, settings, 9)
    for found in itertools.islice(every_node(model), 8):
        rows, draws = found.rows, found.rows.sample.draws[found.rows.rows]
        for cuts in found.features[:4]:
            x = model.data.X[rows.rows, cuts.feature]
            known = np.unique(x[~np.isnan(x)])
            expected = [*(known[:-1] + known[1:]) / 2, *known[-1:][: int(np.isnan(x).any())]]
            assert cuts.thresholds.tolist() == expected
            for threshold, gain, allowed in zip(expected, cuts.gains, cuts.allowed, strict=True):
                sides = [x <= threshold, ~(x > threshold)]
                sizes = [min(draws[left].sum(), draws[~left].sum()) for left in sides]
                fit = list(
                    itertools.compress(sides, np.array(sizes) >= model.settings.min_samples_leaf)
                )
                assert allowed == bool(fit)
                naive = max(naive_gain(rows, left) for left in fit or sides[:1])
                assert gain == pytest.approx(naive, abs=1e-11)


@pytest.mark.parametrize("n_classes", [0, 2])
def test_the_best_cut_of_categories_is_the_best_of_all_subsets(n_classes):
    model = messy_model(n_classes, {}, 4)
    found = explore_splits(model, 1, 0)
    x = np.nan_to_num(model.data.X[found.rows.rows, 4], nan=5)
    subsets = [subset for size in (1, 2, 3) for subset in itertools.combinations(range(6), size)]
    best = max(naive_gain(found.rows, np.isin(x, subset)) for subset in subsets)
    assert found.features[4].best.gain == pytest.approx(best)


def test_a_better_split_is_reported_only_where_the_draw_excluded_it():
    seen = set()
    for found in every_node(example("signal-noise", n_trees=1, max_features=1, when_stuck="stop")):
        candidates = found.rows.node.candidates
        gains = [cuts.gains.max(initial=0) for cuts in found.features]
        beaten = bool(candidates) and max(gains) > gains[candidates[0]] + 1e-12
        assert (found.excluded is not None) == beaten
        assert not beaten or found.excluded.gain == pytest.approx(max(gains))
        seen.add(beaten)
    assert seen == {False, True}


def test_thinning_keeps_both_ends_and_the_best_cut():
    model = example("xor")
    whole, thin = (explore_splits(model, 1, 0, most).features[0] for most in (None, 10))
    assert len(thin.gains) <= 10 < thin.n_cuts == len(whole.gains)
    assert thin.gains.max() == whole.gains.max()
    assert thin.thresholds[[0, -1]].tolist() == whole.thresholds[[0, -1]].tolist()


@pytest.mark.parametrize("x", [[1e308, 1.6e308], [1.0, np.nextafter(1, 2)], [1e-9, 2e-9]])
def test_extreme_values_get_the_growers_threshold(x):
    model = train(np.array(x)[:, None], [0, 1], method="tree")
    assert explore_splits(model, 1, 0).best.threshold == model.tree(1).nodes()[0].threshold


def test_a_threshold_past_every_row_gains_nothing():
    division = try_split(NodeRows(example("robot"), 1, 0), 0, 99.0)[1]
    assert (division.right.draws, division.gain, division.allowed) == (0, 0, False)

"""Published and hand-worked figures, each from real training."""

import numpy as np
import pytest

import forest_core
from forest_core.examples import EXAMPLES
from forest_core.training import fit


def example_model(name, **settings):
    data, _ = EXAMPLES[name].load()
    return fit(data, EXAMPLES[name].settings(data, settings))


def leaves_at(model, point):
    trees = [model.tree(number) for number in range(1, model.n_trees + 1)]
    return [tree.nodes([tree.leaf(np.array(point, float))])[0] for tree in trees]


def test_the_robot_forest_votes_as_published():
    model = example_model("robot")
    leaves = leaves_at(model, [5, 5])
    assert [leaf.vote for leaf in leaves] == [0, 0, 0, 1, 0]
    counts = [(leaf.class_counts[1], leaf.draws) for leaf in leaves]
    assert counts == [(0, 6), (0, 6), (0, 4), (6, 6), (0, 6)]
    assert model.predict([[5, 5]]).tolist() == ["Absent"]
    assert model.vote_fractions([[5, 5], [10, 10]]).tolist() == [[0.8, 0.2], [0, 1]]


def test_the_first_robot_tree_draws_and_asks_as_published():
    tree = example_model("robot").tree(1)
    assert tree.bootstrap_ids.tolist() == [3, 7, 1, 6, 2, 9, 8, 5, 9, 2, 12, 11]
    assert tree.oob_ids.tolist() == [4, 10]
    assert [(step.feature, step.threshold) for step in tree.path([5, 5])] == [(0, 6.5), (1, 5.5)]


def test_four_rows_split_in_the_middle():
    model = example_model("four-rows", method="tree")
    root, left, right = model.tree(1).nodes()
    assert (root.impurity, root.threshold, left.impurity, right.impurity) == (0.5, 4.5, 0, 0)
    assert [model.tree(1).path([x])[0].branch for x in (4.5, 4.6)] == ["left", "right"]


def test_one_label_in_four_has_gini_three_eighths():
    model = forest_core.train([[1], [2], [7], [8]], [0, 1, 1, 1], method="tree")
    assert model.tree(1).nodes()[0].impurity == 0.375


def test_a_tied_vote_goes_to_the_lowest_class():
    models = (example_model("robot", n_trees=4, seed=seed) for seed in range(500))
    model = next(m for m in models if [n.vote for n in leaves_at(m, [5, 5])] == [1, 0, 1, 0])
    assert model.predict([[5, 5]]).tolist() == ["Absent"]


def test_the_xor_rows_are_pinned():
    train, test = EXAMPLES["xor"].load()
    assert train.X[0] == pytest.approx([0.12573022, -0.13210486], abs=1e-8)
    assert (train.n_rows, train.y.sum(), test.n_rows, test.y.sum()) == (300, 147, 300, 146)
    assert np.mean((test.X.prod(axis=1) > 0) == test.y) == pytest.approx(0.84, abs=0.005)


def test_the_xor_forest_beats_its_own_trees():
    _, test = EXAMPLES["xor"].load()
    models = [example_model("xor", seed=seed) for seed in range(20)]
    forests = [np.mean(model.decide(model.evaluate(test.X)) == test.y) for model in models]
    trees = [np.mean(model.trees.nodes.value[model.leaves(test.X)] == test.y) for model in models]
    assert 0.79 <= round(min(forests), 2) <= round(max(forests), 2) <= 0.82
    assert np.mean(trees) == pytest.approx(0.71, abs=0.005)

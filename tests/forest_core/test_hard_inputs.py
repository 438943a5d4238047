"""Small inputs on which tree libraries have gone wrong."""

import operator
import re

import numpy as np
import pandas as pd
import pytest

import forest_core
from forest_core import ForestError
from forest_core.trees.rules import boundary, comparison_text

COMPARISONS = {"≤": operator.le, "<": operator.lt, "≥": operator.ge, ">": operator.gt}


def read(number):
    return float(number.replace("−", "-"))


def holds(value, test):
    sign, limit = test.split()
    return bool(COMPARISONS[sign](value, read(limit)))


def one_tree(x, y, **settings):
    return forest_core.train([[value] for value in x], y, method="tree", **settings)


@pytest.mark.parametrize(
    "pair",
    [
        (1e-9, 2e-9),
        (1.0, np.nextafter(1, 2)),
        (np.nextafter(1, 0), 1.0),
        (1e308, 1.6e308),
        (-1.7e308, 1.7e308),
        (0.0, 5e-324),
        (5e-324, 1e-323),
        (0.0001, 0.0003),
    ],
)
def test_any_two_different_values_split_with_a_rule_that_is_true_as_shown(pair):
    model = one_tree(pair, [0, 1])
    root = model.tree(1).nodes()[0]
    assert pair[0] <= root.threshold < pair[1]
    assert [holds(value, root.test) for value in pair] == [True, False]
    assert model.predict([[pair[0]], [pair[1]]]).tolist() == [0, 1]
    assert np.isfinite(model.vote_map(resolution=5).x).all()


def test_every_comparison_on_a_path_is_true_as_shown():
    random = np.random.default_rng(0)
    X = 1 + random.normal(size=(200, 1)) * 10.0 ** random.integers(-12, 1, (200, 1))
    tree = forest_core.train(X, random.integers(2, size=200), method="tree").tree(1)
    thresholds = [node.threshold for node in tree.nodes() if node.threshold]
    for query in [*thresholds[:30], *np.nextafter(thresholds[:30], 9)]:
        for step in tree.path([query]):
            value, answer = re.fullmatch(r"x1 = (\S+) (.+)", step.text).groups()
            assert holds(read(value), answer)
            assert holds(query, step.test) == (answer == step.test) == (step.branch == "left")


def test_a_short_threshold_is_the_same_at_the_node_and_on_every_path():
    tree = one_tree([192, 193], [0, 1]).tree(1)
    assert tree.nodes()[0].rule == "x1 ≤ 192.5"
    assert [tree.path([query])[0].text for query in (192.3, 192.5, 192.7)] == [
        "x1 = 192.3 ≤ 192.5",
        "x1 = 192.5 ≤ 192.5",
        "x1 = 192.7 > 192.5",
    ]


def test_a_threshold_one_bit_below_a_value_is_written_as_less_than_that_value():
    values = np.array([-1.677, -1.676, -1.675])
    limit = boundary(float(np.nextafter(-1.676, -2)), values)
    assert limit.test() == "< −1.676"
    assert comparison_text("g", -1.676, limit) == "g = −1.676 ≥ −1.676"


@pytest.mark.parametrize(("scale", "offset"), [(1e-9, 0), (1, 1e9), (1e-200, 0), (1e90, 0)])
def test_scale_and_offset_of_the_target_do_not_change_the_splits(scale, offset):
    random = np.random.default_rng(1)
    X, y = random.normal(size=(80, 3)), random.integers(6, size=80)
    plain, moved = (
        forest_core.train(X, target, task="regression", n_trees=5).trees.splits
        for target in (y, y * scale + offset)
    )
    assert np.array_equal(plain.threshold, moved.threshold)


def test_a_constant_target_is_one_leaf_with_exactly_that_value():
    tree = one_tree(range(7), [0.1] * 7).tree(1)
    assert [(node.vote, node.impurity, node.stopped) for node in tree.nodes()] == [(0.1, 0, "pure")]


def test_missing_values_go_where_they_leave_both_children_pure():
    model = one_tree([np.nan, 1, 2, 3], [5, 5, 9, 9], task="regression")
    root, left, right = model.tree(1).nodes()
    assert (root.rule, root.missing) == ("x1 ≤ 1.5 or missing", "left")
    assert (left.impurity, right.impurity) == (0, 0)
    assert model.tree(1).path([None])[0].text == "x1 is missing"
    assert model.tree(1).path([2])[0].test == root.test


def test_being_missing_can_itself_be_the_question():
    model = one_tree([None, None, 1, 2], [1, 1, 0, 0])
    root = model.tree(1).nodes()[0]
    assert (root.rule, root.threshold) == ("x1 is not missing", None)
    assert model.predict([[1e300], [None]]).tolist() == [0, 1]


def test_a_column_with_no_value_at_all_is_harmless():
    model = forest_core.train([[None, 1], [None, 2]], [0, 1], method="tree")
    assert model.predict([[3, 1], [None, 2]]).tolist() == [0, 1]
    assert model.vote_map(resolution=3).values.shape == (2, 3, 3)


@pytest.mark.parametrize("labels", [(2, 4), (-1, 1), ("no", "yes"), (False, True)])
def test_labels_come_back_as_they_were_given(labels):
    y = [labels[0], labels[0], labels[1], labels[1]]
    predicted = one_tree([1, 2, 7, 8], y).predict([[1], [8]]).tolist()
    assert [(label, type(label)) for label in predicted] == [(x, type(x)) for x in labels]


def test_columns_line_up_when_a_sample_lacks_a_class():
    model = forest_core.train([[x] for x in range(9)], [0] + [1] * 4 + [2] * 4, n_trees=30)
    roots = [model.tree(number).nodes([0])[0] for number in range(1, 31)]
    assert [root.class_counts[0] for root in roots] == model.draw_counts()[:, 0].tolist()
    assert any(root.class_counts[0] == 0 for root in roots)
    assert model.predict([[2], [7]]).tolist() == [1, 2]


def test_a_leaf_size_above_the_row_count_gives_single_leaves():
    model = forest_core.train([[1], [2], [7], [8]], [0, 0, 1, 1], min_samples_leaf=10)
    assert model.trees.n_nodes == model.n_trees


def test_a_category_means_the_same_alone_and_in_a_batch():
    islands = ["Biscoe", "Dream", "Torgersen", "Biscoe", "Dream"]
    frame = pd.DataFrame({"island": islands, "mass": [1.0] * 5})
    model = forest_core.train(frame, [0, 0, 1, 0, 0], method="tree")
    assert model.tree(1).nodes()[0].rule == "island is Biscoe or Dream"
    assert [model.predict(frame[row : row + 1])[0] for row in range(5)] == [0, 0, 1, 0, 0]
    assert model.predict(frame[["mass", "island"]]).tolist() == [0, 0, 1, 0, 0]


def test_an_unseen_category_counts_as_missing():
    model = one_tree(["a", "a", "a", "b", None], [0, 0, 0, 1, 1])
    with pytest.warns(UserWarning, match="never saw"):
        assert model.predict([["new"], [None]]).tolist() == [1, 1]


def test_a_very_deep_tree_trains_and_can_be_read():
    model = one_tree(range(1500), np.arange(1500) % 2)
    tree = model.tree(1)
    assert (tree.depth, len(tree.nodes()), len(tree.path([1499]))) == (1499, 2999, 1499)
    assert (model.vote_map((0, 1499), resolution=1500).values[1, 0] == np.arange(1500) % 2).all()


def test_redrawing_rescues_a_table_of_mostly_useless_columns():
    random = np.random.default_rng(0)
    X = np.column_stack([random.uniform(0, 10, 2000), random.integers(2, size=(2000, 2))])
    y = X[:, 0].astype(int) % 2
    scores = {
        rule: np.mean(
            forest_core.train(X[:1000], y[:1000], when_stuck=rule).predict(X[1000:]) == y[1000:]
        )
        for rule in ("stop", "redraw")
    }
    assert scores["stop"] < 0.9 < 0.98 < scores["redraw"]


@pytest.mark.parametrize(
    ("change", "field"),
    [
        ({"X": []}, "X"),
        ({"X": [[1], [1, 2]]}, "X"),
        ({"X": [1, 2]}, "X"),
        ({"X": [[1], [np.inf]]}, "X"),
        ({"y": [0]}, "y"),
        ({"y": [0, None]}, "y"),
        ({"y": [0, np.nan]}, "y"),
        ({"y": ["a", 1]}, "y"),
        ({"y": ["a", "b"], "task": "regression"}, "y"),
        ({"task": "ranking"}, "task"),
        ({"n_trees": 0}, "n_trees"),
        ({"n_trees": 2.5}, "n_trees"),
        ({"n_trees": True}, "n_trees"),
        ({"seed": -1}, "seed"),
        ({"seed": 2**32}, "seed"),
        ({"max_features": 2}, "max_features"),
        ({"n_estimators": 5}, "n_estimators"),
        ({"learning_rate": 0.1}, "learning_rate"),
        ({"method": "adaboost", "task": "regression"}, "method"),
        ({"feature_names": ["a", "b"]}, "feature_names"),
    ],
)
def test_bad_input_is_refused_by_name(change, field):
    with pytest.raises(ForestError, match=field) as refusal:
        forest_core.train(**{"X": [[1], [2]], "y": [0, 1], **change})
    assert refusal.value.field == field


def test_changing_the_callers_array_afterwards_does_not_change_the_model():
    X = np.array([[1.0], [2.0]])
    model = forest_core.train(X, [0, 1], method="tree")
    X[:] = 9
    assert model.data.X.tolist() == [[1], [2]]

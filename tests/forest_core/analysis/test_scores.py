from dataclasses import replace

import numpy as np
import pytest
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor
from sklearn.metrics import accuracy_score, r2_score

from forest_core import ForestError, load, running, train
from forest_core.analysis import out_of_bag as bagging
from forest_core.analysis import staged
from forest_core.analysis.mistakes import mistakes
from forest_core.analysis.scores import scores
from forest_core.data.encoding import make_dataset
from forest_core.examples import EXAMPLES
from forest_core.methods import resolve_settings
from forest_core.training import fit
from forest_core.trees import predict

FORESTS = [
    ("xor", {}),
    ("penguins", {"voting": "soft", "max_depth": 1}),
    ("blobs", {}),
    ("hills", {}),
]
BOOSTED = [
    ("hills", {"method": "gradient_boosting"}),
    ("rare-class", {"method": "gradient_boosting"}),
    ("blobs", {"method": "gradient_boosting", "subsample": 0.5}),
    ("blobs", {"method": "adaboost"}),
]


def example(name, **given):
    data, test = EXAMPLES[name].load()
    return fit(data, EXAMPLES[name].settings(data, given)), test


def their_score(data, y, predictions):
    return (accuracy_score if data.classes else r2_score)(y, predictions)


@pytest.fixture
def short_runs(monkeypatch):
    monkeypatch.setattr(staged, "CELLS_PER_RUN", 450)


@pytest.mark.usefixtures("short_runs")
@pytest.mark.parametrize(("name", "given"), FORESTS + BOOSTED)
def test_each_point_of_a_curve_scores_the_model_cut_short(name, given):
    model, test = example(name, n_trees=10, **given)
    found = scores(model, test)
    for curve, data in ((found.train, model.data), (found.test, test)):
        decisions = [model.decide(model.first(n).evaluate(data.X)) for n in range(1, 11)]
        expected = [their_score(data, data.y, each) for each in decisions]
        assert curve.scores == pytest.approx(expected, abs=1e-12)
    assert (found.oob is None) == ("method" in given)
    assert (found.single_trees is None) == (model.combine == "sum")


@pytest.mark.usefixtures("short_runs")
@pytest.mark.parametrize(("name", "given"), FORESTS)
def test_out_of_bag_scores_match_a_row_by_row_count(name, given):
    model, _ = example(name, n_trees=8, **given)
    data, found, unseen = model.data, scores(model), model.draw_counts() == 0
    totals = [model.first(n).totals(data.X) for n in range(1, 9)]
    each = np.diff(totals, axis=0, prepend=0)
    for n in range(1, 9):
        scored = unseen[:n].any(axis=0)
        means = (each * unseen[..., None])[:n, scored].sum(0) / unseen[:n, scored].sum(0)[:, None]
        assert found.oob.n_rows[n - 1] == scored.sum() < data.n_rows
        expected = their_score(data, data.y[scored], model.decide(means))
        assert found.oob.scores[n - 1] == pytest.approx(expected)
        own = unseen[n - 1]
        alone = their_score(data, data.y[own], model.decide(each[n - 1, own]))
        assert found.single_trees.scores[n - 1] == pytest.approx(alone)
    for final in (
        bagging.out_of_bag(model),
        bagging.bags(model, np.arange(data.n_rows)).out_of_bag,
    ):
        assert np.isnan(final.predictions[~scored]).all()
        assert final.outputs[scored] == pytest.approx(means)


def plain_curves(model, test):
    """From every leaf of every row."""
    data, unseen = model.data, model.draw_counts() == 0

    def curve(rows, counted):
        said = model.trees.nodes.value[model.leaves(rows.X)][..., None]
        terms = said == np.arange(data.n_classes) if data.classes else said
        totals, counts = (terms * counted[..., None]).cumsum(0), counted.cumsum(0)
        for total, count in zip(totals, counts, strict=True):
            means = total[count > 0] / count[count > 0, None]
            decided = means.argmax(1) if data.classes else means[:, 0]
            yield their_score(data, rows.y[count > 0], decided)

    return [
        list(curve(data, np.ones_like(unseen))),
        list(curve(data, unseen)),
        list(curve(test, np.ones((model.n_trees, test.n_rows), bool))),
    ]


@pytest.mark.parametrize("n_classes", [0, 2, 4, 12, 300])
@pytest.mark.parametrize(
    "rows", ["distinct", "in blocks", "one feature", "wide", "gaps and categories", "conflicting"]
)
def test_curves_equal_a_plain_count_of_every_leaf(n_classes, rows, monkeypatch):
    random = np.random.default_rng(n_classes)
    X = random.normal(size=(1403, {"one feature": 1, "wide": 21}.get(rows, 3))).astype(object)
    y = random.integers(n_classes, size=len(X)) if n_classes else random.normal(size=len(X))
    if rows in ("in blocks", "one feature"):
        monkeypatch.setattr(predict, "MOST_BLOCK_VALUES", 3 * 400)
        monkeypatch.setattr(staged, "ROWS_PER_BLOCK", 300)
    elif rows == "gaps and categories":
        X[:, 0], X[::7, 1] = random.choice([None, *"abcdefghij"], len(X)), np.nan
    elif rows == "conflicting":
        X[:20] = X[0]
    everything = make_dataset(X, y, "classification" if n_classes else "regression")
    data, test = everything.take(np.arange(901)), everything.take(np.arange(901, len(X)))
    model = fit(data, resolve_settings(data, {"n_trees": 32}))
    found = scores(model, test)
    curves = np.array([found.train.scores, found.oob.scores, found.test.scores])
    assert curves == pytest.approx(np.array(plain_curves(model, test)), abs=1e-12)


def test_the_leaves_in_a_file_are_not_taken_on_trust(tmp_path):
    model, test = example("linear", n_trees=5)
    replace(model, data=replace(model.data, y=model.data.y[::-1].copy())).save(tmp_path / "model")
    edited = load(tmp_path / "model")
    assert scores(edited).train.scores == pytest.approx(plain_curves(edited, test)[0])


def test_a_score_with_nothing_to_measure_is_undefined():
    assert np.isnan(scores(train([[1.0]], [0], n_trees=3)).oob.scores).all()
    flat = train(np.arange(20.0)[:, None], [0.1] * 20, n_trees=3)
    assert np.isnan(scores(flat).train.scores).all()


def test_r2_ignores_an_offset_in_the_target():
    X, y = np.arange(40.0)[:, None], np.arange(40.0) % 7
    near, far = (scores(train(X, y + at, task="regression")).oob.scores for at in (0, 1e9))
    assert far == pytest.approx(near, abs=1e-5)


def test_threads_do_not_change_a_curve():
    generator = np.random.default_rng(0)
    model = train(generator.random((20_000, 3)), generator.random(20_000), n_trees=8, max_depth=4)
    curves = []
    for count in (1, 2):
        with running(threads=count):
            curves.append(scores(model).train.scores.tolist())
    assert curves[0] == curves[1]


def test_a_curve_reports_rising_progress_from_tree_to_tree(monkeypatch):
    model, test = example("xor", n_trees=8)
    monkeypatch.setattr(staged, "CELLS_PER_RUN", 1)
    fractions = []
    with running(threads=1, on_progress=fractions.append):
        scores(model, test)
    assert fractions == sorted(fractions)
    assert set(fractions) == {done / 8 for done in range(8)}


@pytest.mark.parametrize("name", ["breast-cancer", "hills"])
def test_scores_agree_with_scikit_learn_within_seed_noise(name):
    ours, theirs = [], []
    for seed in range(3):
        model, test = example(name, seed=seed)
        found, data = scores(model, test), model.data
        ours.append([found.test.scores[-1], found.oob.scores[-1], found.single_trees.scores.mean()])
        kind = RandomForestClassifier if data.classes else RandomForestRegressor
        peer = kind(max_features=model.settings.max_features, oob_score=True, random_state=seed)
        peer.fit(data.X, data.y)
        alone = np.mean([tree.score(test.X, test.y) for tree in peer.estimators_])
        theirs.append([peer.score(test.X, test.y), peer.oob_score_, alone])
    # One test row of breast-cancer is 0.007.
    assert np.mean(ours, axis=0) == pytest.approx(np.mean(theirs, axis=0), abs=0.02)


def breiman_rows(name, generator, n_rows):
    """The 20-feature problems of Breiman's "Bias, variance, and arcing classifiers" (1996)."""
    y, X = generator.integers(2, size=n_rows), generator.standard_normal((n_rows, 20))
    first, shift = y[:, None] == 0, 2 / np.sqrt(20)
    if name == "twonorm":
        return X + np.where(first, shift, -shift), y
    if name == "ringnorm":
        return np.where(first, 2 * X, X + shift / 2), y
    either = generator.choice([-shift, shift], (n_rows, 1))
    return X + np.where(first, either, shift * (-1.0) ** np.arange(20)), y


@pytest.mark.parametrize(
    ("name", "published"), [("twonorm", 0.039), ("threenorm", 0.175), ("ringnorm", 0.049)]
)
def test_errors_land_on_breimans_2001_figures(name, published):
    errors = []
    for seed in range(20):
        generator = np.random.default_rng(seed)
        model = train(*breiman_rows(name, generator, 300), max_features=1, seed=seed)
        test = make_dataset(*breiman_rows(name, generator, 3000))
        errors.append(1 - scores(model, test).test.scores[-1])
    assert np.mean(errors) == pytest.approx(published, abs=0.015)


def test_robot_tree_1_leaves_out_rows_4_and_10():
    model, _ = example("robot")
    bags = bagging.bags(model, np.arange(12))
    assert bags.draws[0].tolist() == [1, 2, 1, 0, 1, 1, 1, 1, 2, 0, 1, 1]
    assert bags.left_out[0] == 2 / 12


def test_the_share_left_out_rises_to_one_over_e_from_below():
    sizes = np.arange(1, 5000)
    shares = bagging.expected_left_out(sizes, sizes)
    assert round(shares[9], 3) == 0.349
    assert (np.diff(shares) > 0).all()
    assert 0 < 1 / np.e - shares[-1] < 1e-4


@pytest.mark.parametrize(
    "given", [{"bootstrap": False}, {"method": "tree"}, {"method": "adaboost"}]
)
def test_a_model_without_a_bootstrap_says_so(given):
    with pytest.raises(ForestError, match="no bootstrap"):
        bagging.out_of_bag(example("robot", **given)[0])


@pytest.mark.parametrize(("name", "given"), [FORESTS[0], BOOSTED[2]])
def test_mistakes_add_up_to_the_scores(name, given):
    model, test = example(name, n_trees=10, **given)
    found, wrong = scores(model, test), mistakes(model, test)
    assert 1 - wrong.trees.mean(axis=1) == pytest.approx((found.single_trees or found.test).scores)
    assert 1 - wrong.model.mean() == pytest.approx(found.test.scores[-1])

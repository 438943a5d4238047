import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn import metrics
from sklearn.calibration import calibration_curve

from forest_core.analysis.held_out import confusion_matrix, detect, held_out, reliability
from forest_core.examples import EXAMPLES
from forest_core.training import fit


def judged(name, **given):
    data, test = EXAMPLES[name].load()
    return held_out(fit(data, EXAMPLES[name].settings(data, given)), test)


@pytest.mark.parametrize("name", ["rare-class", "blobs"])
def test_counts_precision_and_recall_match_scikit_learn(name):
    rows = judged(name, n_trees=10)
    assert (confusion_matrix(rows) == metrics.confusion_matrix(rows.y, rows.predictions)).all()
    found = detect(rows, 1, np.array([0, 0.3, 0.5]))
    for at, votes in enumerate((0, 3, 5)):
        pair = rows.y == 1, np.rint(rows.outputs[:, 1] * 10) > votes
        counts = found.correct_rejections, found.false_alarms, found.misses, found.hits
        assert [each[at] for each in counts] == metrics.confusion_matrix(*pair).ravel().tolist()
        assert found.precision[at] == pytest.approx(metrics.precision_score(*pair))
        assert found.recall[at] == pytest.approx(metrics.recall_score(*pair))


def test_a_threshold_of_a_half_is_the_forests_own_decision_even_in_a_tie():
    rows = judged("xor", n_trees=4)
    assert (rows.outputs == 0.5).any()
    found = detect(rows, 1, np.array([0.5]))
    assert [found.false_alarms[0], found.hits[0]] == confusion_matrix(rows)[:, 1].tolist()


def test_precision_is_undefined_when_nothing_is_flagged():
    assert np.isnan(detect(judged("xor"), 1, np.array([1.0])).precision).all()


def test_reliability_matches_scikit_learn_and_wilsons_interval():
    rows = judged("xor", n_trees=37)
    found = reliability(rows, 1)
    observed, predicted = calibration_curve(rows.y, rows.outputs[:, 1], n_bins=10)
    assert found.observed == pytest.approx(observed)
    assert found.predicted == pytest.approx(predicted)
    size = int(found.n_rows[3])
    interval = binomtest(round(observed[3] * size), size).proportion_ci(method="wilson")
    assert (found.low[3], found.high[3]) == pytest.approx(tuple(interval))


def test_numbers_are_binned_into_equal_groups_by_prediction():
    rows = judged("hills")
    found = reliability(rows, None, 4)
    by_prediction = rows.y[rows.predictions.argsort()].reshape(4, -1)
    assert found.observed == pytest.approx(by_prediction.mean(axis=1))


def test_rows_that_no_tree_left_out_are_counted_and_not_scored():
    rows = judged("robot", n_trees=1)
    assert (rows.on, rows.n_unscored, confusion_matrix(rows).sum()) == ("oob", 10, 2)

import numpy as np
import pytest
from sklearn.metrics import log_loss, mean_squared_error, zero_one_loss

from forest_core.analysis.rounds import loss_by_round, waterfall
from forest_core.examples import EXAMPLES
from forest_core.training import fit


def trained(dataset, method="gradient_boosting"):
    data, test = EXAMPLES[dataset].load()
    return fit(data, EXAMPLES[dataset].settings(data, {"method": method, "n_trees": 15})), test


@pytest.mark.parametrize(
    ("dataset", "method", "measure"),
    [
        ("hills", "gradient_boosting", mean_squared_error),
        ("hills", "forest", mean_squared_error),
        ("moons", "gradient_boosting", log_loss),
        ("blobs", "gradient_boosting", log_loss),
        ("blobs", "adaboost", zero_one_loss),
    ],
)
def test_each_loss_is_scikit_learns_for_the_model_so_far(dataset, method, measure):
    model, test = trained(dataset, method)
    outputs = [model.first(rounds).evaluate(test.X) for rounds in range(1, 16)]
    expected = [measure(test.y, o if measure is log_loss else model.decide(o)) for o in outputs]
    assert loss_by_round(model, test) == pytest.approx(expected)


def test_a_waterfall_of_numbers_runs_from_the_mean_to_the_prediction():
    model, test = trained("hills")
    fall = waterfall(model, test.X[0])
    assert fall.start == pytest.approx(model.data.y.mean())
    assert fall.totals == pytest.approx(fall.start + fall.steps.cumsum())
    assert fall.totals.tolist() == [model.first(k).predict(test.X[:1])[0] for k in range(1, 16)]


@pytest.mark.parametrize("for_class", [0, 1])
def test_a_waterfall_of_two_classes_ends_at_the_log_odds(for_class):
    model, test = trained("moons")
    score = model.vote_fractions(test.X[:1])[0, for_class]
    total = waterfall(model, test.X[0], for_class).totals[-1]
    assert total == pytest.approx(np.log(score / (1 - score)))


def test_the_waterfalls_of_many_classes_give_their_scores():
    model, test = trained("blobs")
    odds = np.exp([waterfall(model, test.X[0], label).totals[-1] for label in range(3)])
    assert odds / odds.sum() == pytest.approx(model.vote_fractions(test.X[:1])[0])


def test_an_adaboost_waterfall_ends_at_the_winners_lead_over_the_runner_up():
    model, test = trained("blobs", "adaboost")
    for row, shares in zip(test.X[:20], model.vote_fractions(test.X[:20]), strict=True):
        fall, (_, second, first) = waterfall(model, row), np.sort(shares)
        assert fall.for_class == shares.argmax()
        assert fall.totals[-1] == pytest.approx((first - second) * model.tree_weights.sum())

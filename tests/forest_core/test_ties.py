"""A tie is settled alike in a prediction, on a map and along a curve."""

from dataclasses import replace

import numpy as np
import pytest

from forest_core import train
from forest_core.analysis.mistakes import mistakes
from forest_core.analysis.scores import scores
from forest_core.trees.ensemble import TieRule

# Nothing can separate these rows, so every class ends level with the others.
X = [[0.0]] * 6


@pytest.mark.parametrize("n_classes", [2, 3])
@pytest.mark.parametrize(
    "settings",
    [{"method": "tree"}, {"voting": "soft", "bootstrap": False}, {"method": "gradient_boosting"}],
)
def test_level_classes_go_to_the_lowest_everywhere(n_classes, settings):
    model = train(X, np.arange(6) % n_classes, task="classification", **settings)
    assert model.predict(X).tolist() == [0] * 6
    assert (model.decide(model.vote_map(resolution=3).values, axis=0) == 0).all()
    assert (mistakes(model, model.data).model == (model.data.y != 0)).all()


def test_a_rule_can_give_a_score_of_zero_to_the_second_class():
    model = train(X, [0, 1] * 3, method="gradient_boosting", n_trees=2)
    model = replace(model, tie_rule=TieRule(0.0, last_wins=True))
    assert model.predict(X).tolist() == [1] * 6
    assert (model.decide(model.vote_map(resolution=3).values, axis=0) == 1).all()
    assert scores(model, model.data.take(model.data.y == 1)).test.scores.tolist() == [1, 1]


def test_rounding_error_decides_only_under_an_exact_rule():
    model, fractions = train(X, [0, 1] * 3), np.array([[0.3, 0.1 + 0.2], [0.3, 0.3 + 1e-9]])
    assert model.decide(fractions).tolist() == [0, 1]
    assert replace(model, tie_rule=TieRule(0.0)).decide(fractions).tolist() == [1, 1]

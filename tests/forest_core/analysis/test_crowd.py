import numpy as np
import pytest

from forest_core.analysis.crowd import SPREAD, TRUTH, ask_crowds
from forest_core.errors import ForestError

# A root mean square of 2,000 normal errors is itself off by about 1.6%.
SAMPLING = 0.06


@pytest.mark.parametrize("shared", [0, 0.1, 0.5, 1])
@pytest.mark.parametrize("size", [1, 7, 100])
def test_the_average_misses_as_the_formula_says_and_one_guess_is_always_as_good(size, shared):
    crowds = ask_crowds(size, shared, seed=size)
    assert crowds.predicted_miss == pytest.approx(SPREAD * (shared + (1 - shared) / size) ** 0.5)
    assert crowds.floor == pytest.approx(SPREAD * shared**0.5)
    assert crowds.average_miss == pytest.approx(crowds.predicted_miss, rel=SAMPLING)
    assert crowds.guess_miss == pytest.approx(SPREAD, rel=SAMPLING)
    assert crowds.averages.mean() == pytest.approx(TRUTH, abs=SAMPLING * SPREAD)


@pytest.mark.parametrize("shared", [0, 0.3, 0.9])
def test_shared_is_the_correlation_between_two_members(shared):
    assert np.corrcoef(ask_crowds(2, shared).guesses.T)[0, 1] == pytest.approx(shared, abs=SAMPLING)


def test_a_larger_crowd_keeps_the_guesses_of_a_smaller_one():
    assert np.array_equal(ask_crowds(20, 0.3).guesses[:, :5], ask_crowds(5, 0.3).guesses)


@pytest.mark.parametrize(
    ("size", "shared", "name"), [(0, 0, "size"), (5, 1.1, "shared"), (5, np.nan, "shared")]
)
def test_impossible_crowds_are_refused(size, shared, name):
    with pytest.raises(ForestError, match=name):
        ask_crowds(size, shared)

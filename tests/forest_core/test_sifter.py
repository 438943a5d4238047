import numpy as np
import pytest

from forest_core import train
from forest_core.walking import FEWEST_TO_SIFT, ROWS_PER_BLOCK


@pytest.mark.parametrize(
    "settings",
    [
        {},
        {"voting": "soft", "max_depth": 3},
        {"method": "gradient_boosting"},
        {"method": "adaboost"},
    ],
)
def test_a_large_batch_gives_the_same_bits_as_small_ones(settings):
    generator = np.random.default_rng(0)
    X = [[generator.choice([None, *"abcdefghij"]), generator.choice([np.nan, *range(9)])]
         for _ in range(100)]  # fmt: skip
    model = train(X, generator.integers(3, size=100), n_trees=7, **settings)
    assert model.data.n_rows < FEWEST_TO_SIFT
    picks = generator.integers(100, size=2 * ROWS_PER_BLOCK + 1)
    assert (model.totals(model.data.X[picks]) == model.totals(model.data.X)[picks]).all()
    assert (model.leaves(model.data.X[picks]) == model.leaves(model.data.X)[:, picks]).all()

import numpy as np
import pytest

from forest_core.analysis import staged
from forest_core.examples import EXAMPLES
from forest_core.training import fit

CASES = [
    ("xor", {}),
    ("penguins", {"voting": "soft", "max_depth": 2}),
    ("sine", {}),
    ("sine", {"method": "gradient_boosting"}),
    ("xor", {"method": "gradient_boosting"}),
    ("blobs", {"method": "gradient_boosting", "subsample": 0.5}),
    ("blobs", {"method": "adaboost"}),
]


@pytest.mark.parametrize(("name", "given"), CASES)
def test_each_stage_is_the_model_cut_short(name, given):
    train, test = EXAMPLES[name].load()
    model = fit(train, EXAMPLES[name].settings(train, {"n_trees": 7, **given}))
    totals = model.start + staged.round_contributions(model, model.leaves(test.X)).cumsum(axis=0)
    expected = [model.first(count).totals(test.X) for count in range(1, 8)]
    np.testing.assert_allclose(totals, expected, rtol=1e-13, atol=1e-13)

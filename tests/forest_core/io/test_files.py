import numpy as np
import pytest

from forest_core import load, train
from forest_core.io.limits import Limits, TooLargeError
from forest_core.io.reading import read_model
from forest_core.io.writing import write_model

generator = np.random.default_rng(0)
MIXED = [[f"kind {row % 20}", generator.choice([np.nan, 1, 2, 1.6e308])] for row in range(60)]
ALTERNATING = np.arange(1500.0)[:, None], np.arange(1500) % 2
TABLES = {
    "categories and gaps": (MIXED, generator.choice(["a", "年", "c"], 60)),
    "huge targets": (MIXED, generator.random(60) * 1e100 * generator.choice([1e-101, 1], 60)),
    "two classes": (MIXED, generator.random(60) < 0.5),
}


@pytest.mark.parametrize("method", ["forest", "gradient_boosting", "adaboost"])
@pytest.mark.parametrize("name", TABLES)
def test_a_saved_model_loads_with_the_same_trees(tmp_path, name, method):
    X, y = TABLES[name]
    if method == "adaboost" and y.dtype == float:
        y = y > 1
    model = train(X, y, method=method, n_trees=30)
    model.save(tmp_path / "model.json")
    loaded = load(tmp_path / "model.json")
    assert loaded.predict(X).tolist() == model.predict(X).tolist()
    assert loaded.tree(1).nodes() == model.tree(1).nodes()
    assert (loaded.draw_counts() == model.draw_counts()).all()


def test_a_very_deep_tree_loads_and_is_costed_by_its_true_depth():
    payload = write_model(train(*ALTERNATING, method="tree"))
    assert read_model(payload).tree(1).depth == 1499
    with pytest.raises(TooLargeError, match="seconds of work"):
        read_model(payload, Limits(seconds=0.001))

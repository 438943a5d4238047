"""The routes behind the Why view's rows and changes."""

import numpy as np
import pytest


def test_the_robots_neighbours_give_its_soft_vote(get):
    found = get("neighbours", point=[5, 5])
    shares = [sum(row["weight"] for row in found["rows"] if row["target"] == c) for c in (0, 1)]
    assert shares == pytest.approx([0.8, 0.2]) == found["weighted_mean"]
    assert found["is_exact"]
    assert np.mean(found["by_tree"]) == pytest.approx(found["rows"][0]["weight"])
    weights = [row["weight"] for row in found["rows"]]
    assert sum(weights[: found["n_for_half"] - 1]) < 0.5 <= sum(weights[: found["n_for_half"]])


def test_the_proximity_plot_of_a_large_table_is_of_the_rows_that_maps_draw(get):
    link = {"dataset": "xor", "n_rows": 2500}
    found = get("proximity", n_trees=3, **link)
    assert found["thinned"]
    assert found["rows"] == [row["id"] for row in get("datasets/xor", n_rows=2500)["rows"]]


@pytest.mark.parametrize("method", ["forest", "tree", "gradient_boosting"])
@pytest.mark.parametrize("dataset", ["robot", "sine", "penguins"])
def test_going_to_a_suggested_point_changes_the_prediction(get, dataset, method):
    found = get("counterfactuals", dataset=dataset, method=method)
    assert found["changes"]
    for change in found["changes"]:
        there = get("predict", dataset=dataset, method=method, point=change["point"])
        assert there["prediction"] == change["prediction"]
        assert abs(there["prediction"] - found["decision"]["prediction"]) >= (found["by"] or 1)

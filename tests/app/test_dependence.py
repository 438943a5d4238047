import numpy as np
import pytest


def test_a_response_curve_is_what_moving_that_slider_predicts(get):
    link = {"dataset": "penguins", "n_trees": 10}
    features = get("datasets/penguins")["features"]
    reply = get("responses", **link, resolution=4, by_tree=True)
    assert [curve["feature"] for curve in reply["curves"]] == list(range(len(features)))
    for curve in reply["curves"]:
        names, point = features[curve["feature"]]["categories"], reply["point"].copy()
        assert len(curve["tree_changes"]) == 10
        for at, x in enumerate(curve["x"]):
            point[curve["feature"]] = names[int(x)] if names else x
            there = get("predict", **link, point=point)
            assert there["vote_fractions"][reply["for_class"]] == curve["values"][at]
            assert there["prediction"] == curve["predictions"][at]
            assert max(there["vote_fractions"]) == curve["winning_values"][at]


def test_partial_dependence_is_the_mean_of_the_rows_curves(get):
    reply = get("dependence", dataset="xor", n_trees=10, x_feature=1, max_curves=300)
    assert (reply["n_averaged"], len(reply["curves"]), reply["y"]) == (300, 300, None)
    assert reply["average"][0] == pytest.approx(np.mean(reply["curves"], axis=0))


def test_over_both_of_two_features_it_is_the_vote_map(get):
    link = {"dataset": "xor", "n_trees": 10, "resolution": 7, "x_feature": 1, "y_feature": 0}
    reply, expected = get("dependence", **link), get("vote-map", **link)
    assert (reply["x"], reply["y"], reply["curves"]) == (expected["x"], expected["y"], [])
    np.testing.assert_allclose(reply["average"], expected["values"][1])

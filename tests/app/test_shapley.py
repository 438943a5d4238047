import numpy as np
import pytest

MODELS = [
    ({"dataset": "xor"}, "fraction"),
    ({"dataset": "penguins", "voting": "soft"}, "fraction"),
    ({"dataset": "penguins", "method": "adaboost"}, "fraction"),
    ({"dataset": "penguins", "method": "gradient_boosting"}, "score"),
    ({"dataset": "xor", "method": "gradient_boosting"}, "log_odds"),
    ({"dataset": "xor", "method": "gradient_boosting", "for_class": 0}, "log_odds"),
    ({"dataset": "sine"}, "number"),
]


@pytest.mark.parametrize(("link", "output"), MODELS)
def test_the_values_lead_from_the_average_to_the_prediction(get, link, output):
    reply = get("explain", **link, n_trees=10, feature=0)
    decision, value = reply["decision"], reply["value"]
    assert reply["output"] == output
    assert reply["base_value"] + sum(reply["values"]) == pytest.approx(value, abs=1e-12)
    assert sum(reply["tree_values"]) == pytest.approx(reply["values"][0], abs=1e-12)
    if output == "number":
        assert value == decision["prediction"]
    elif output != "score":
        fraction = 1 / (1 + np.exp(-value)) if output == "log_odds" else value
        assert fraction == pytest.approx(decision["vote_fractions"][reply["for_class"]])


def test_one_robot_tree_has_the_values_worked_by_hand(get):
    """Its 12 draws split 8 to 4 on the first feature, and the 8 split 6 to 2 on the second.

    Only the 6 are not obstacles. At (5, 5) the vote for Obstacle is 1/2 with nothing known, 1/4
    with the first feature, 1/3 with the second, and 0 with both.
    """
    reply = get("explain", n_trees=1, point=[5, 5])
    assert reply["base_value"] == pytest.approx(1 / 2)
    assert reply["values"] == pytest.approx([-7 / 24, -5 / 24])


@pytest.mark.parametrize("link", [link for link, _ in MODELS])
def test_a_row_of_the_beeswarm_is_that_rows_own_explanation(get, link):
    many = get("shapley", **link, n_trees=10, max_rows=20)
    point = ["" if value is None else value for value in many["points"][7]]
    followed = {} if many["for_class"] is None else {"for_class": many["for_class"]}
    one = get("explain", **link | followed, n_trees=10, point=point)
    assert len(many["values"]) == 20
    assert many["values"][7] == pytest.approx(one["values"], abs=1e-14)
    assert many["mean_size"] == pytest.approx(np.abs(many["values"]).mean(axis=0))


@pytest.mark.parametrize(
    ("route", "name", "params"),
    [
        ("explain", "feature", {"feature": 2}),
        ("explain", "for_class", {"for_class": 2}),
        ("shapley", "for_class", {"dataset": "sine", "for_class": 0}),
        ("responses", "feature", {"feature": [0, 2]}),
        ("dependence", "x_feature", {"x_feature": 2}),
        ("dependence", "y_feature", {"y_feature": 0}),
    ],
)
def test_a_feature_or_class_that_does_not_exist_is_named(client, route, name, params):
    reply = client.get(route, params=params)
    assert (reply.status_code, reply.json()["field"]) == (422, name)

from base64 import b64decode
from dataclasses import replace

import numpy as np
import pytest

from forest_core.examples import EXAMPLES

GRADIENT = {"method": "gradient_boosting"}
ROUTES = ("rounds", "rounds/1", "waterfall")


def numbers(packed):
    levels = np.frombuffer(b64decode(packed["level"]["bdata"]), "<" + packed["level"]["dtype"])
    return packed["offset"] + packed["step"] * levels


def test_the_failure_preset_overfits_and_the_forest_does_not(get):
    reply = get("rounds", dataset="outliers", forest=True)
    train, test, forest = reply["train"], reply["test"], reply["forest"]["test"]
    assert (reply["settings"]["n_rows"], reply["n_rounds"], len(forest)) == (200, 500, 500)
    assert train[-1] < 0.001 * train[0]
    assert test[-1] > 1.3 * min(test)
    assert test[reply["early_stopping"]["best_round"] - 1] < 1.1 * min(test)
    assert forest[-1] < min(1.02 * min(forest), 0.75 * test[-1])


def test_test_rows_play_no_part_in_early_stopping(make_client, monkeypatch):
    example = EXAMPLES["outliers"]
    usual = make_client().get("rounds?dataset=outliers").json()
    train, test = example.load()
    spoiled = replace(example, load=lambda: (train, replace(test, y=-test.y)))
    monkeypatch.setitem(EXAMPLES, "outliers", spoiled)
    other = make_client().get("rounds?dataset=outliers").json()
    assert other["test"] != usual["test"]
    assert other["early_stopping"] == usual["early_stopping"]
    stop = usual["early_stopping"]
    assert (stop["n_rows"], stop["best_round"]) == (40, np.argmin(stop["validation"]) + 1)
    # A model that had seen these rows would fit them as well as it fits the rest.
    assert stop["validation"][-1] > 100 * usual["train"][-1]


def test_validation_rows_are_a_fair_sample(get):
    reply = get("rounds", dataset="sine", n_rows=1000, **GRADIENT)
    assert reply["early_stopping"]["validation"][-1] == pytest.approx(reply["test"][-1], rel=0.3)


def test_validation_keeps_a_scene_together(get):
    reply = get("rounds", dataset="robot-runs", **GRADIENT)
    assert reply["early_stopping"]["validation"][-1] > 0.5 * reply["test"][-1]


def test_a_tiny_dataset_has_no_test_curve_and_no_early_stop(get):
    reply = get("rounds", **GRADIENT)
    assert (reply["loss"], reply["test"], reply["early_stopping"]) == ("log_loss", None, None)


def test_classes_are_measured_by_error_rate_beside_a_forest(get):
    assert get("rounds", dataset="moons", forest=True, **GRADIENT)["loss"] == "error_rate"


@pytest.mark.parametrize("method", ["gradient_boosting", "adaboost"])
def test_scrubbing_never_retrains(client, method):
    settings = {"dataset": "blobs", "method": method, "n_trees": 40}
    assert client.get("rounds", params=settings).is_success
    grown = client.app.state.host.cache.trees_grown
    for number in (1, 40, 17, 18, 2):
        assert client.get(f"rounds/{number}", params=settings).json()["round"] == number
        assert client.get("frame", params=settings | {"tree": number, "part": "tree"}).is_success
        for route in ("rounds", "waterfall"):
            assert client.get(route, params=settings | {"n_trees": number}).is_success
    assert client.app.state.host.cache.trees_grown == grown > 0


@pytest.mark.parametrize("dataset", ["sine", "hills"])
@pytest.mark.parametrize("number", [1, 9])
def test_the_model_so_far_plus_the_tree_is_the_sum(get, dataset, number):
    reply = get(f"rounds/{number}", dataset=dataset, resolution=20, **GRADIENT)
    before, tree, after = (numbers(reply[name]) for name in ("before", "tree_map", "after"))
    assert before + tree == pytest.approx(after, abs=1e-4)
    assert np.ptp(tree) > 0.01


def test_residuals_are_the_targets_less_the_model_so_far(client, get):
    settings = {"dataset": "hills", "subsample": 0.5} | GRADIENT
    rows, reply = get("datasets/hills")["rows"], get("rounds/5", **settings)
    so_far = client.post(
        "predict", params=settings | {"n_trees": 4}, json={"points": [r["values"] for r in rows]}
    ).json()["predictions"]
    assert reply["residuals"] == pytest.approx(np.subtract([r["target"] for r in rows], so_far))
    left_out = [id for id, drawn in zip(reply["row_ids"], reply["drawn"], strict=True) if not drawn]
    assert left_out == get("trees/5", **settings)["oob_ids"]


def test_adaboost_on_the_robot_matches_a_hand_calculation(get):
    first, second = (get(f"rounds/{number}", method="adaboost") for number in (1, 2))
    assert (first["before"], first["weights"]) == (None, [1] * 12)
    assert (first["error"], first["tree_weight"]) == pytest.approx((2 / 12, np.log(5)))
    # The two rows that were missed now hold half of the weight.
    assert sorted(second["weights"]) == pytest.approx([0.6] * 10 + [3] * 2)


def test_each_class_has_its_own_tree_in_a_round(get):
    replies = [get("rounds/4", dataset="blobs", for_class=at, **GRADIENT) for at in range(3)]
    assert [reply["tree"] for reply in replies] == [10, 11, 12]
    assert np.sum([reply["residuals"] for reply in replies], axis=0) == pytest.approx(0, abs=1e-12)


def test_the_waterfall_ends_at_the_prediction(get):
    query = {"dataset": "hills", "point": [0.3, -2]} | GRADIENT
    assert get("waterfall", **query)["totals"][-1] == get("predict", **query)["prediction"]


@pytest.mark.parametrize(
    ("url", "field"),
    [
        *[(route, "method") for route in ROUTES],
        *[(f"{route}?method=adaboost&subsample=0.5", "subsample") for route in ROUTES],
        *[(f"{route}?method=adaboost&dataset=blank", "edits") for route in ROUTES],
        ("rounds/2?dataset=four-rows&method=adaboost", "round"),
        ("rounds/0?method=adaboost", "round"),
        ("rounds/1?method=adaboost&for_class=0", "for_class"),
        ("rounds/1?dataset=blobs&method=gradient_boosting&for_class=3", "for_class"),
        ("waterfall?dataset=outliers&for_class=0", "for_class"),
        ("waterfall?method=adaboost&for_class=2", "for_class"),
    ],
)
def test_bad_input_is_refused_by_name(client, url, field):
    reply = client.get(url)
    assert (reply.status_code, reply.json()["field"]) == (422, field)


def test_every_dataset_has_finite_rounds_at_the_highest_rate(get):
    for dataset in get("datasets"):
        for method in {"gradient_boosting", "adaboost"} & set(dataset["methods"]):
            if dataset["n_rows"]:
                settings = {"dataset": dataset["id"], "method": method, "learning_rate": 1}
                losses = get("rounds", n_trees=30, **settings)
                last = get(f"rounds/{losses['n_rounds']}", resolution=4, **settings)
                assert None not in losses["train"] + (last["residuals"] or last["weights"])


@pytest.mark.parametrize("dataset", ["xor", "moons", "blobs"])
def test_a_forest_beside_it_does_not_move_the_early_stop(get, dataset):
    given = {"dataset": dataset, "method": "gradient_boosting"}
    alone, beside = get("rounds", **given), get("rounds", **given, forest=True)
    assert (alone["loss"], beside["loss"]) == ("log_loss", "error_rate")
    assert beside["early_stopping"]["best_round"] == alone["early_stopping"]["best_round"]

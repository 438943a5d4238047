import numpy as np
import pytest

ROUTES = [
    "scores",
    "mistakes",
    "confusion",
    "reliability",
    "validation",
    "leak",
    "sample",
    "sample/rows/1",
    "trees/1/nodes/0/splits",
    "trees/1/nodes/0/trial?feature=0&threshold=0.5",
]


def test_xor_scores_its_reference_figures(get):
    reply = get("scores", dataset="xor")
    assert 0.79 <= reply["test"] <= 0.82
    assert reply["single_trees"]["mean"] == pytest.approx(0.71, abs=0.02)
    assert reply["curve"]["n_trees"] == list(range(1, 101))
    assert [reply["curve"][name][-1] for name in ("train", "test", "oob")] == [
        reply[name] for name in ("train", "test", "oob")
    ]


def test_robot_makes_no_claim_and_counts_its_unscored_rows(get):
    reply = get("scores", n_trees=1)
    assert (reply["test"], reply["oob_rows"], reply["oob_unscored"]) == (None, 2, 10)
    assert reply["too_few_rows"]
    assert "says little" in reply["notes"][0]


def test_boosting_is_scored_by_round_with_no_out_of_bag(get):
    reply = get("scores", dataset="blobs", method="gradient_boosting", n_trees=4)
    assert (len(reply["curve"]["test"]), reply["oob"], reply["single_trees"]) == (4, None, None)


def test_the_views_of_one_model_agree_on_its_mistakes(get):
    model = {"dataset": "rare-class"}
    wrong = round(600 * (1 - get("scores", **model)["test"]))
    confusion, grid = get("confusion", **model), get("mistakes", max_rows=600, **model)
    assert confusion["misses"] + confusion["false_alarms"] == wrong
    assert grid["model_errors"] == [1] * wrong + [0] * (600 - wrong)
    assert sum(get("reliability", **model)["n_rows"]) == 600


def test_a_lower_threshold_trades_misses_for_false_alarms(get):
    usual, eager = (get("confusion", dataset="rare-class", threshold=at) for at in (0.5, 0.1))
    assert eager["misses"] < usual["misses"]
    assert eager["false_alarms"] > usual["false_alarms"]
    assert usual["by_threshold"][10].items() <= eager.items()


def test_a_sweep_on_part_of_the_rows_says_so(get):
    reply = get("validation", dataset="blobs", sweep="max_features", max_rows=60, n_trees=5)
    assert (reply["values"], reply["n_rows"]) == ([1, 2, 3, 4, 5, 6], 60)
    assert reply["notes"] == ["This uses a random 60 of the 300 rows."]


def test_robot_runs_leak(get):
    reply = get("leak", dataset="robot-runs")
    assert reply["n_groups"] == 60
    assert reply["oob"] > reply["group_folds"] + 0.1


@pytest.mark.parametrize(
    ("path", "cause"),
    [
        ("mistakes", "no test rows"),
        ("confusion?dataset=sine", "no classes"),
        ("confusion?dataset=xor&positive=2", "from 0 to 1"),
        ("reliability?method=adaboost", "test rows or out-of-bag rows"),
        ("leak?dataset=xor", "no groups"),
        ("validation?folds=13", "number of rows"),
    ],
)
def test_what_does_not_apply_says_why(client, path, cause):
    reply = client.get(path)
    assert reply.status_code == 422
    assert cause in reply.json()["detail"]


@pytest.mark.parametrize("method", ["forest", "tree", "gradient_boosting", "adaboost"])
@pytest.mark.parametrize(
    "data",
    ["blank", "blank&edits=a1,1,0", "four-rows", "penguins", "sine", "robot-runs&n_rows=10"],
)
def test_awkward_data_gets_an_answer_or_a_reason(client, data, method):
    model = f"dataset={data}&method={method}" + "&n_trees=2" * (method != "tree")
    for route in ROUTES:
        reply = client.get(f"{route}{'&' if '?' in route else '?'}{model}")
        assert reply.status_code in (200, 422), route


@pytest.mark.parametrize("positive", [0, 1])
@pytest.mark.parametrize("voting", ["hard", "soft"])
def test_at_one_half_tied_votes_are_counted_as_the_accuracy_counts_them(get, positive, voting):
    given = {"dataset": "xor", "n_trees": 2, "voting": voting}
    reply = get("confusion", **given, positive=positive)
    (hits, misses), (alarms, rest) = np.roll(reply["matrix"], positive, axis=(0, 1))
    for found in (reply, reply["by_threshold"][50]):
        counts = [found[name] for name in ("hits", "misses", "false_alarms", "correct_rejections")]
        assert counts == [hits, misses, alarms, rest]
    assert (hits + rest) / reply["n_rows"] == pytest.approx(get("scores", **given)["test"])

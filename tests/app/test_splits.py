import pytest

ROOT = "trees/1/nodes/0"


def test_four_rows_list_every_threshold_and_its_gain(get):
    reply = get(f"{ROOT}/splits", dataset="four-rows", method="tree")
    (x,) = reply["features"]
    assert x["thresholds"] == [1.5, 4.5, 7.5]
    assert x["gains"] == pytest.approx([1 / 6, 1 / 2, 1 / 6])
    assert reply["winner"] == {"feature": 0, "threshold": 4.5, "gain": 0.5, "rule": "x ≤ 4.5"}
    assert (reply["rows"]["ids"], x["values"]) == ([1, 2, 3, 4], [1, 2, 7, 8])


def test_a_trial_shows_the_arithmetic(get):
    reply = get(f"{ROOT}/trial", dataset="four-rows", method="tree", feature=0, threshold=2)
    assert (reply["left"]["class_counts"], reply["right"]["class_counts"]) == ([2, 0], [0, 2])
    assert (reply["whole"]["impurity"], reply["after"], reply["gain"]) == (0.5, 0, 0.5)


def test_the_robot_root_marks_its_one_candidate(get):
    reply = get(f"{ROOT}/splits")
    assert [feature["candidate"] for feature in reply["features"]] == [True, False]
    assert reply["winner"]["threshold"] == 6.5
    assert sum(reply["rows"]["draws"]) == 12
    assert set(range(1, 13)) - set(reply["rows"]["ids"]) == {4, 10}


def test_a_leaf_says_why_it_stopped(get):
    reply = get("trees/1/nodes/1/splits", dataset="xor", max_depth=1)
    assert (reply["node"]["stopped"], reply["winner"], reply["excluded"]) == (
        "max_depth",
        None,
        None,
    )
    assert reply["best"]["gain"] > 0


def test_a_large_node_is_thinned_without_changing_its_winner(get):
    big = {"dataset": "xor", "n_rows": 3000, "n_trees": 1}
    thin, whole = (
        get(f"{ROOT}/splits", max_cuts=20, **big),
        get(f"{ROOT}/splits", every_row=True, **big),
    )
    assert (thin["thinned"], whole["thinned"]) == (True, False)
    assert len(thin["features"][0]["gains"]) <= 20
    assert thin["winner"] == whole["winner"]


@pytest.mark.parametrize(
    ("path", "field"),
    [
        ("trees/1/nodes/99/splits", "node"),
        ("trees/6/nodes/0/splits", "tree"),
        (f"{ROOT}/trial?feature=2&threshold=1", "feature"),
        (f"{ROOT}/trial?feature=0&threshold=nan", "threshold"),
    ],
)
def test_bad_input_names_its_field(client, path, field):
    reply = client.get(path)
    assert (reply.status_code, reply.json()["field"]) == (422, field)

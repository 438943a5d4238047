"""The routes that trees are drawn from."""

import pytest

from forestlab.api import tree_pictures

DEEP = {"dataset": "xor", "n_rows": 3000, "max_depth": "none", "n_trees": 2}


def test_only_splits_have_distributions(get):
    found = get("trees/1/distributions", node=[0, 1, 2])["distributions"]
    assert [one["node"] for one in found] == [0, 1]
    right = [bar["weights"] for bar in found[0]["bars"] if not bar["left"]]
    assert list(map(sum, zip(*right, strict=True))) == [0, 4]


def test_a_node_that_the_tree_lacks_is_refused(client):
    reply = client.get("trees/1/distributions?node=0&node=5")
    assert (reply.status_code, reply.json()["field"]) == (422, "node")


def test_the_outline_lays_each_node_under_its_parent(get):
    reply = get("trees/1/outline")
    columns = (reply[name] for name in ("nodes", "depths", "starts", "draws", "votes"))
    assert sorted(zip(*columns, strict=True)) == [
        (0, 0, 0, 12, 0),
        (1, 1, 0, 8, 0),
        (2, 2, 0, 6, 0),
        (3, 2, 6, 2, 1),
        (4, 1, 8, 4, 1),
    ]


def test_a_thinned_outline_keeps_the_parent_of_each_node(get, monkeypatch):
    monkeypatch.setattr(tree_pictures, "OUTLINED_NODES", 100)
    reply, nodes = get("trees/1/outline", **DEEP), get("trees/1", **DEEP)["nodes"]
    assert (reply["thinned"], len(reply["nodes"])) == (True, 100)
    assert {nodes[node]["parent"] for node in reply["nodes"]} <= {None, *reply["nodes"]}


def test_the_robots_first_tree_grows_from_its_real_draws(get):
    reply = get("trees/1/growth")
    assert [reply["rows"][at] for at in reply["bag"]] == [3, 7, 1, 6, 2, 9, 8, 5, 9, 2, 12, 11]
    assert reply["nodes"] == get("trees/1")["nodes"]
    assert sorted(reply["leaves"][at] for at in reply["bag"]) == [2] * 6 + [3] * 2 + [4] * 4
    root, second = reply["splits"]
    assert [one["candidate"] for one in root["features"]] == [True, False]
    assert (root["winner"]["rule"], root["excluded"]["rule"], second["winner"]["rule"]) == (
        "return strength ≤ 6.5",
        "height (cm) ≤ 5.5",
        "height (cm) ≤ 5.5",
    )


@pytest.mark.parametrize("settings", [DEEP, {"dataset": "signal-noise"}])
def test_a_large_trees_growth_is_a_sample_that_holds_together(get, settings):
    reply, tree = get("trees/2/growth", **settings), get("trees/2", **settings)
    sampled = [row for row in tree["bootstrap_ids"] if row in reply["rows"]]
    assert [reply["rows"][at] for at in reply["bag"]] == sampled
    assert {node["parent"] for node in reply["nodes"]} <= {
        None,
        *(n["node"] for n in reply["nodes"]),
    }
    for split in reply["splits"]:
        assert split["winner"]["rule"] == tree["nodes"][split["node"]]["rule"]
        assert split["winner"]["feature"] in [one["feature"] for one in split["features"]]

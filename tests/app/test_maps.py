import base64

import numpy as np
import pytest


def upload_pairs(client, n_rows, n_across, n_up, n_classes):
    rng = np.random.default_rng(0)
    columns = [rng.permutation(n_rows) % count for count in (n_across, n_up, n_classes)]
    lines = [f"a{a},b{b},c{c}" for a, b, c in zip(*columns, strict=True)]
    reply = client.post(
        "datasets", files={"file": ("pairs.csv", "\n".join(["a,b,target", *lines]))}
    )
    assert reply.status_code == 201, reply.text
    return reply.json()


def unpack(plane):
    return np.frombuffer(base64.b64decode(plane["bdata"]), plane["dtype"]).reshape(plane["shape"])


def test_the_first_screen_of_a_million_pairs_of_categories_opens_with_true_cells(make_client):
    client = make_client(max_work_mb=1000)
    dataset = upload_pairs(client, 8000, 1024, 1024, 50)
    given = {"dataset": dataset["id"], "n_trees": 5}
    parts = ["dataset", "map", "tree_map", "thumbnails", "verdict", "tree", "path"]
    reply = client.get("frame", params=given | {"part": parts})
    assert reply.status_code == 200, reply.text
    shown = reply.json()["map"]
    assert shown["winner"]["shape"] == [200, 200]
    assert reply.json()["thumbnails"]["winner"]["shape"] == [5, 40, 40]
    across, up = (feature["categories"] for feature in dataset["features"])
    points = [[across[int(x)], up[int(y)]] for y in shown["y"] for x in shown["x"]]
    predicted = client.post("predict", params=given, json={"points": points}).json()
    assert unpack(shown["winner"]).ravel().tolist() == predicted["predictions"]


@pytest.mark.parametrize(("n_across", "n_up", "resolution"), [(300, 3, 7), (210, 210, 210)])
def test_a_map_has_every_category_while_they_fit(client, n_across, n_up, resolution):
    given = {"dataset": upload_pairs(client, 2000, n_across, n_up, 2)["id"], "n_trees": 2}
    reply = client.get("vote-map", params=given | {"resolution": resolution}).json()
    assert (reply["x"], reply["y"]) == (list(range(n_across)), list(range(n_up)))

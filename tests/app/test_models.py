"""Model files through the API: downloads open again, and no file gives a 5xx."""

import base64
import copy
import json
import pickle
import random
import zlib

import numpy as np
import pytest
from sklearn import ensemble

from forest_core.io import writing
from forest_core.io.reading import read_model
from forest_core.io.scikit_learn import from_sklearn
from forest_core.kernels.layout import new_plot

PARTS = ["dataset", "map", "tree_map", "disagreement", "thumbnails", "verdict", "tree", "path"]
VIEWS = [
    "predict", "trees/1", "trees/1/nodes/0/splits", "scores", "importance", "predictions.csv",
    "model",
]  # fmt: skip
ROUNDS = 250
LINKS = [
    "dataset=robot",
    "dataset=penguins&n_trees=3&voting=soft&add_column=noise",
    "dataset=penguins&method=gradient_boosting&n_trees=2&subsample=0.5",
    "dataset=xor&method=adaboost&n_trees=4",
    "dataset=sine&n_trees=3&max_depth=3",
    "dataset=four-rows&method=tree",
]


def upload(client, content):
    content = content if isinstance(content, bytes) else json.dumps(content).encode()
    return client.post("models", files={"file": ("model.json", content)})


def scikit_file(estimator):
    estimator.set_params(random_state=0)
    X = np.random.default_rng(0).normal(size=(40, 3))
    y = (X[:, 0] > 0).astype(int) + (X[:, 1] > 0)
    return writing.write_model(from_sklearn(estimator.fit(X, y), X, y, X_test=X[:9], y_test=y[:9]))


@pytest.mark.parametrize("longest_list", [3, writing.LONGEST_LIST])
@pytest.mark.parametrize("link", LINKS)
def test_a_download_opens_whole_again(client, link, longest_list, monkeypatch):
    monkeypatch.setattr(writing, "LONGEST_LIST", longest_list)
    download = client.get(f"model?{link}")
    assert download.headers["content-disposition"].startswith("attachment")
    id = upload(client, download.content).json()["id"]
    for path in ("frame?part=" + "&part=".join(PARTS[1:]) + "&", "trees/1?", "scores?"):
        before, after = (client.get(path + query).json() for query in (link, f"model={id}"))
        for name in before.keys() - {"settings", "imported"}:
            assert after[name] == before[name], (path, name)
    assert client.get(f"model?model={id}").content == download.content


def test_loaded_arrays_have_the_types_that_kernels_were_compiled_for(client):
    plot = new_plot(2, 2, 1)
    for payload in (client.get("model").content, scikit_file(ensemble.RandomForestRegressor(2))):
        trees = read_model(payload).trees
        loaded = (*trees.splits, *trees.nodes, *trees.shares)
        for array, usual in zip(loaded, (*plot.splits, *plot.nodes, *plot.shares), strict=True):
            assert (array.dtype, array.ndim, array.flags.carray) == (usual.dtype, usual.ndim, True)


BOMB = {"dtype": "i1", "zlib": base64.b64encode(zlib.compress(bytes(10**7))).decode()}


@pytest.mark.parametrize(
    ("place", "value", "words"),
    [
        (("nodes", "right", 0), 0, "cycle"),
        (("nodes", "right", 0), 1, "two parents"),
        (("nodes", "left", 0), 99, "child that is out of range"),
        (("nodes", "feature", 0), 2, "nodes.feature must hold whole numbers from -1 to 1"),
        (("nodes", "threshold"), [1.0], "nodes.threshold has a length of 1"),
        (("nodes", "threshold"), BOMB, "does not unpack"),
        (("nodes", "n_candidates", 0), 3, "n_candidates"),
        (("shares", "label", 0), 2, "shares.label"),
        (("settings", "seed"), 18, "do not reach its leaves"),
        (("settings", "max_depth"), 1, "n_nodes"),
        (("version",), 2, "version 2"),
        (("train", "n_rows"), 10**6, "200,000 rows"),
    ],
)
def test_a_faulty_file_is_refused_by_name(client, place, value, words):
    document = client.get("model").json()
    holder(document, place)[place[-1]] = value
    reply = upload(client, document)
    assert reply.status_code in (413, 422)
    assert words in reply.json()["detail"]


def test_a_pickle_is_never_loaded(client):
    reply = upload(client, pickle.dumps(ensemble.RandomForestClassifier()))
    assert (reply.status_code, "never loaded" in reply.json()["detail"]) == (422, True)


def test_storage_and_limits_are_those_of_uploads(client, make_client):
    payload = client.get("model?n_trees=100").content
    assert upload(make_client(uploads=False), payload).status_code == 403
    assert upload(make_client(max_upload_mb=0.001), payload).status_code == 413
    assert upload(make_client(max_unpacked_mb=0.001), payload).status_code == 413
    assert upload(make_client(quota_mb=0.001), payload).status_code == 507
    receipt = upload(client, payload).json()
    link, path = f"predict?model={receipt['id']}", f"models/{receipt['id']}"
    assert "no-store" in make_client().get(link).headers["cache-control"]
    assert client.get(link + "&seed=1").status_code == 422
    assert client.delete(path, headers={"X-Delete-Token": "wrong"}).status_code == 403
    assert client.delete(path, headers={"X-Delete-Token": receipt["delete_token"]}).is_success
    assert client.get(link).status_code == 404


def holder(document, place):
    for key in place[:-1]:
        document = document[key]
    return document


def mutate(document, chance):
    parent, key = document, chance.choice([*document, *["nodes"] * 8, "settings", "train"])
    while isinstance(parent[key], dict | list) and parent[key] and chance.random() < 0.9:
        parent = parent[key]
        key = chance.choice(list(parent) if isinstance(parent, dict) else range(len(parent)))
    old = parent[key]
    values = [None, True, "x", [], {}, 0, 1, -1, 2, 0.5, 2**31, 2**63, 1e-300, 1e308, -1e308]
    if type(old) in (int, float):
        values += [old + 1, old - 1, old * 2] * 3
    if chance.random() < 0.05:
        del parent[key]
    else:
        parent[key] = chance.choice(values)


def test_no_damaged_file_gets_past_the_reader_to_break_a_view(client):
    files = [client.get(f"model?{link}").content for link in LINKS]
    files += [scikit_file(ensemble.RandomForestClassifier(3))]
    files += [scikit_file(ensemble.GradientBoostingClassifier(n_estimators=2, subsample=0.5))]
    originals, chance, opened = [json.loads(file) for file in files], random.Random(0), 0
    for _ in range(ROUNDS):
        document = copy.deepcopy(chance.choice(originals))
        mutate(document, chance)
        reply = upload(client, document)
        assert reply.status_code in (201, 413, 422), reply.text
        if reply.status_code == 201:
            opened += 1
            query = {"model": reply.json()["id"]}
            frame = client.get("frame", params=query | {"part": PARTS, "resolution": 8})
            assert frame.status_code == 200, frame.text
            for path in VIEWS:
                assert client.get(path, params=query).status_code in (200, 422)
    assert ROUNDS / 10 < opened < ROUNDS / 2

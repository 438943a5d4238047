"""Records what a release stores and answers, for `test_release.py` to hold later commits to.

Run it with that release installed, naming a new folder: python record.py 0.1.0
A recorded folder never changes.
"""

import gzip
import io
import json
import socket
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
from sklearn import ensemble, tree

import forest_core

SETTINGS = [
    "dataset=robot",
    "dataset=robot&seed=42&max_features=2&when_stuck=stop",
    "dataset=robot&edits=a2.5,9,1_m1,8,1_t2,1_d12",
    "dataset=robot&method=adaboost&n_trees=6",
    "dataset=four-rows&method=tree",
    "dataset=xor&n_trees=9",
    "dataset=xor&n_trees=8&seed=4294967295&max_depth=none&voting=soft&min_samples_leaf=3",
    "dataset=xor&method=gradient_boosting&n_trees=8&subsample=0.5&learning_rate=0.3",
    "dataset=moons&n_trees=6&bootstrap=false&n_rows=60&noise=0.4&data_seed=5",
    "dataset=spiral&method=tree&max_depth=5&max_features=1&seed=3",
    "dataset=diagonal&method=adaboost&n_trees=8&max_depth=2&learning_rate=0.5",
    "dataset=blobs&n_trees=6&max_depth=2&voting=soft",
    "dataset=blobs&method=gradient_boosting&n_trees=3&max_features=2",
    "dataset=signal-noise&n_trees=6&n_rows=80&add_column=noise&add_column=id&add_column=copy",
    "dataset=rare-class&n_trees=6&min_samples_leaf=10",
    "dataset=robot-runs&n_trees=6&max_depth=4",
    "dataset=sine&n_trees=6",
    "dataset=sine&method=tree&min_samples_leaf=8",
    "dataset=hills&n_trees=6&max_depth=4&when_stuck=stop",
    "dataset=linear&method=gradient_boosting&n_trees=8&max_depth=2",
    "dataset=outliers&n_trees=8",
    "dataset=penguins&n_trees=7",
    "dataset=penguins&method=adaboost&n_trees=5",
    "dataset=penguins&method=gradient_boosting&n_trees=3&subsample=0.8",
    "dataset=breast-cancer&n_trees=5&max_depth=3",
]
# Asked of every model. A route that refuses one is not recorded for it.
ROUTES = [
    "predict?",
    "vote-map?resolution=7",
    "vote-map?resolution=5&tree=1",
    "trees/1?",
    "trees/1/nodes/0/splits?max_cuts=8",
    "sample?max_trees=3&max_rows=8",
    "sample/rows/2?",
    "scores?",
    "mistakes?max_trees=3&max_rows=8",
    "confusion?",
    "reliability?bins=4",
    "importance?repeats=2&scored_on=test",
    "importance?repeats=2&scored_on=oob",
    "rounds?",
    "waterfall?",
]
LINKS = [
    "datasets/robot",
    "predict?point=5&point=5",
    "predict?dataset=penguins&n_trees=5&point=Dream&point=&point=18&point=200&point=&point=male",
    "vote-map?dataset=xor&resolution=9",
    "compare?dataset=moons&n_trees=8&resolution=4",
    "compare?dataset=sine&n_trees=8&resolution=4",
    "validation?dataset=moons&n_trees=5&sweep=max_depth&folds=3",
    "leak?dataset=robot-runs&n_trees=5&folds=3",
    "importance/roots?dataset=signal-noise&n_trees=10",
    "variance?dataset=linear&n_trees=5&sets=10",
    "variance/maps?dataset=hills&n_trees=5&sets=10&resolution=4",
    "trees/1/nodes/0/trial?feature=0&threshold=4",
    "crowd?size=5&seed=1",
]


def sample_table():
    """Numbers, gaps, categories and groups."""
    rng = np.random.default_rng(12)
    table = pd.DataFrame(
        {
            "height": rng.normal(170, 9, 60).round(1),
            "age": rng.integers(18, 40, 60).astype(float),
            "town": rng.choice(["Åre", "Bath", "Cork", "Dax"], 60),
            "club": rng.choice(list("abcdefgh"), 60),
        }
    )
    table["jump"] = (table.height / 40 + (table.town == "Cork") + rng.normal(0, 0.2, 60)).round(2)
    table["medal"] = np.array(["none", "silver", "gold"])[pd.qcut(table.jump, 3, labels=False)]
    table.loc[::7, "age"] = np.nan
    table.loc[3::11, "town"] = None
    return table


def sample_models(table):
    mixed, full = table[["height", "age", "town"]], table[["height", "age"]].fillna(25)
    medal, jump, small = table.medal, table.jump, {"n_estimators": 4, "random_state": 0}
    yield "forest", forest_core.train(mixed, medal, n_trees=4, voting="soft", max_depth=3)
    yield "tree", forest_core.train(mixed, jump, method="tree", min_samples_leaf=4)
    yield "boosting", forest_core.train(mixed, medal, method="gradient_boosting", n_trees=3)
    yield "adaboost", forest_core.train(mixed, medal == "gold", method="adaboost", n_trees=4)
    for estimator, X, y in [
        (ensemble.RandomForestClassifier(**small), table[["height", "age"]], medal),
        (ensemble.ExtraTreesRegressor(**small, max_depth=3), full, jump),
        (ensemble.GradientBoostingClassifier(**small), full, medal == "gold"),
        (ensemble.GradientBoostingRegressor(**small, loss="huber", subsample=0.7), full, jump),
        (tree.DecisionTreeClassifier(criterion="entropy", class_weight="balanced"), full, medal),
    ]:
        estimator.fit(X[:45], y[:45])
        model = forest_core.from_sklearn(estimator, X[:45], y[:45], X_test=X[45:], y_test=y[45:])
        yield type(estimator).__name__, model


@contextmanager
def serving(store):
    with socket.create_server(("127.0.0.1", 0)) as probe:
        port = probe.getsockname()[1]
    command = ["forestlab", "serve", f"--port={port}", f"--data-dir={store}"]
    with subprocess.Popen(command, stderr=subprocess.DEVNULL) as server:
        client = httpx.Client(base_url=f"http://127.0.0.1:{port}/api/v1", trust_env=False)
        try:
            for _ in range(300):
                time.sleep(1)
                with suppress(httpx.TransportError):
                    client.get("healthz")
                    break
            yield client
        finally:
            server.terminate()


def record(folder, client):
    table, settings, links, tokens, predictions = sample_table(), [*SETTINGS], [*LINKS], {}, {}

    def upload(kind, content, **form):
        reply = client.post(kind, files={"file": ("jumps.csv", io.BytesIO(content))}, data=form)
        id = reply.raise_for_status().json()["id"]
        tokens[f"{kind}/{id}"] = reply.json()["delete_token"]
        return id

    for unused, form in [("jump", {}), ("medal", {"target": "jump", "group": "club"})]:
        id = upload("datasets", table.drop(columns=unused).to_csv(index=False).encode(), **form)
        settings += [f"dataset={id}&n_trees=5", f"dataset={id}&method=gradient_boosting&n_trees=3"]
        links.append(f"datasets/{id}")

    (folder / "models").mkdir()
    for name, model in sample_models(table):
        model.save(folder / "models" / f"{name}.json")
    download = client.get("model?dataset=robot&edits=a2.5,9,1").raise_for_status()
    (folder / "models" / "download.json").write_bytes(download.content)
    for path in sorted((folder / "models").iterdir()):
        settings.append(f"model={upload('models', path.read_bytes())}")
        model = forest_core.load(path)
        names = [feature.name for feature in model.data.features]
        rows = model.data.X if path.stem == "download" else table[names].dropna().to_numpy()
        predictions[path.name] = {"rows": rows.tolist(), "y": model.predict(rows).tolist()}

    links += [f"{route}&{link}".replace("?&", "?") for link in settings for route in ROUTES]
    replies = {link: client.get(link) for link in links}
    assert all(replies[link].is_success for link in LINKS)
    answers = {link: reply.json() for link, reply in replies.items() if reply.is_success}
    recorded = {"answers": answers, "predictions": predictions, "delete_tokens": tokens}
    text = json.dumps(recorded, separators=(",", ":"))
    (folder / "recorded.json.gz").write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    folder.mkdir()
    with serving(folder / "store") as client:
        record(folder, client)

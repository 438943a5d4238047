"""The accuracy curve: training, then train, test and out-of-bag scores after every tree."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks.harness import THREADS, Result, best_ms
from forest_core.analysis.metrics import metric_name, score
from forest_core.analysis.scores import scores
from forest_core.arrays import Floats
from forest_core.dataset import Dataset
from forest_core.examples import EXAMPLES
from forest_core.settings import Settings
from forest_core.training import fit

CASES = (("xor", None), ("breast-cancer", None), ("signal-noise", 5000), ("linear", 5000))


def ours(train: Dataset, test: Dataset, settings: Settings) -> object:
    # A copy, so that sorting the columns is timed too.
    return scores(fit(replace(train), settings), test)


def theirs(train: Dataset, test: Dataset, settings: Settings) -> object:
    """Also in one pass: each tree predicts each row once, and running totals are scored."""
    forest = (RandomForestClassifier if train.classes else RandomForestRegressor)(
        settings.n_trees,
        max_features=settings.max_features,
        max_depth=settings.max_depth,
        random_state=0,
        n_jobs=THREADS,
    ).fit(train.X, train.y)
    X, n_rows, metric = np.vstack([train.X, test.X]).astype("f4"), train.n_rows, metric_name(train)
    totals, bagged = (
        np.zeros((len(X), train.n_classes or 1)),
        np.zeros((n_rows, train.n_classes or 1)),
    )
    n_out, curves = np.zeros(n_rows), []

    def decide(totals: Floats, count: Any) -> Any:
        return totals.argmax(axis=1) if train.classes else totals[:, 0] / count

    for count, (tree, drawn) in enumerate(
        zip(forest.estimators_, forest.estimators_samples_, strict=True), 1
    ):
        said = tree.predict_proba(X) if train.classes else tree.predict(X)[:, None]
        out = np.bincount(drawn, minlength=n_rows) == 0
        totals += said
        bagged += said[:n_rows] * out[:, None]
        n_out += out
        so_far, scored = decide(totals, count), n_out > 0
        curves.append((
            score(metric, train.y, so_far[:n_rows]),
            score(metric, test.y, so_far[n_rows:]),
            score(metric, train.y[scored], decide(bagged[scored], n_out[scored])),
            score(metric, test.y, decide(said[n_rows:], 1)),
        ))  # fmt: skip
    return curves


def run() -> Iterator[Result]:
    for name, n_rows in CASES:
        example = EXAMPLES[name].regenerated(n_rows=n_rows) if n_rows else EXAMPLES[name]
        train, test = example.load()
        assert test is not None
        settings = example.settings(train, {})
        mine, peer = best_ms(*(partial(job, train, test, settings) for job in (ours, theirs)))
        work = f"train + accuracy curve, {name} {train.n_rows:,} x {train.n_features}"
        yield Result(work, mine, "scikit-learn", peer, 10)

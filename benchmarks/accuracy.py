"""The accuracy curve: train, test, out-of-bag and single-tree scores after each of 100 trees.

It is timed from a trained forest, and again with training counted, on both sides.
"""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks import tables
from benchmarks.harness import THREADS, Result, best_ms
from forest_core.analysis.metrics import metric_name, score
from forest_core.analysis.scores import scores
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.data.encoding import make_dataset
from forest_core.examples import EXAMPLES
from forest_core.methods import resolve_settings
from forest_core.settings import Settings
from forest_core.training import fit

EXAMPLE_SIZES = (
    ("xor", None),
    ("breast-cancer", None),
    ("signal-noise", 5000),
    ("linear", 5000),
    ("blobs", 5000),
    ("sine", 10_000),
)


def their_forest(train: Dataset, settings: Settings) -> Any:
    return (RandomForestClassifier if train.classes else RandomForestRegressor)(
        settings.n_trees,
        max_features=settings.max_features,
        max_depth=settings.max_depth,
        random_state=0,
        n_jobs=THREADS,
    ).fit(train.X, train.y)


def their_curves(forest: Any, train: Dataset, test: Dataset, threads: int) -> object:
    """Also in one pass: each tree predicts each row once, unchecked, and totals are kept."""
    X, n_rows, metric = np.vstack([train.X, test.X]).astype("f4"), train.n_rows, metric_name(train)
    totals = np.zeros((len(X), train.n_classes or 1))
    bagged, n_out, curves = np.zeros_like(totals[:n_rows]), np.zeros(n_rows), []

    def predict(tree: Any) -> Any:
        if train.classes:
            return tree.predict_proba(X, check_input=False)
        return tree.predict(X, check_input=False)[:, None]

    def decide(totals: Floats, count: Any) -> Any:
        return totals.argmax(axis=1) if train.classes else totals[:, 0] / count

    with ThreadPoolExecutor(threads) as pool:
        predictions = (pool.map if threads > 1 else map)(predict, forest.estimators_)
        trees = zip(predictions, forest.estimators_samples_, strict=True)
        for count, (said, drawn) in enumerate(trees, 1):
            out = np.bincount(drawn, minlength=n_rows) == 0
            totals += said
            bagged += said[:n_rows] * out[:, None]
            n_out += out
            so_far, scored = decide(totals, count), n_out > 0
            curves.append(
                (
                    score(metric, train.y, so_far[:n_rows]),
                    score(metric, test.y, so_far[n_rows:]),
                    score(metric, train.y[scored], decide(bagged, n_out.clip(1))[scored]),
                    score(metric, test.y, decide(said[n_rows:], 1)),
                )
            )
    return curves


def compare(name: str, train: Dataset, test: Dataset, settings: Settings) -> Iterator[Result]:
    size = f"{name} {train.n_rows:,} x {train.n_features}"
    note = f"{test.n_rows:,} test rows"
    model, forest = fit(train, settings), their_forest(train, settings)
    # On small data threads only slow scikit-learn's predictions, so it gets its better time.
    choices = sorted({1, THREADS})
    theirs = (partial(their_curves, forest, train, test, threads) for threads in choices)
    ours_ms, *times = best_ms(partial(scores, model, test), *theirs)
    peer_ms, threads = min(zip(times, choices, strict=True))
    work = f"Accuracy curve of a trained forest, {size}"
    yield Result(work, ours_ms, "scikit-learn", peer_ms, 5, note=note)

    # A copy of the rows, so that sorting the columns is timed too.
    ours_ms, peer_ms = best_ms(
        lambda: scores(fit(replace(train), settings), test),
        lambda: their_curves(their_forest(train, settings), train, test, threads),
    )
    work = f"Training and accuracy curve, {size}"
    yield Result(work, ours_ms, "scikit-learn", peer_ms, 5, note=note)


def run() -> Iterator[Result]:
    for name, n_rows in EXAMPLE_SIZES:
        example = EXAMPLES[name].regenerated(n_rows=n_rows) if n_rows else EXAMPLES[name]
        train, test = example.load()
        assert test is not None
        yield from compare(name, train, test, example.settings(train, {}))
    table, is_training = make_dataset(*tables.classes(62_500, 20)), np.arange(62_500) < 50_000
    train, test = table.take(is_training), table.take(~is_training)
    yield from compare("table", train, test, resolve_settings(train, {}))

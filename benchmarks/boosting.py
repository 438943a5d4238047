"""Gradient boosting against scikit-learn, XGBoost and LightGBM: 100 rounds of depth 3."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import lightgbm
import numpy as np
import xgboost
from sklearn.ensemble import GradientBoostingRegressor

import forest_core
from benchmarks.harness import THREADS, Result, best_ms
from forest_core.arrays import Floats

ROUNDS, DEPTH, RATE, N_FEATURES = 100, 3, 0.1, 8


class Peer(NamedTuple):
    """`fit` takes a thread count, and gives a function that predicts."""

    name: str
    fit: Callable[[Floats, Floats, int], Callable[[Floats], Any]]
    targets: dict[int, float]  # by row count


def _ours(X: Floats, y: Floats) -> forest_core.Model:
    return forest_core.train(
        X, y, method="gradient_boosting", n_trees=ROUNDS, max_depth=DEPTH, learning_rate=RATE
    )


def _scikit_learn(X: Floats, y: Floats, _threads: int) -> Any:
    model = GradientBoostingRegressor(n_estimators=ROUNDS, max_depth=DEPTH, learning_rate=RATE)
    return model.fit(X, y).predict


def _xgboost(X: Floats, y: Floats, threads: int) -> Any:
    settings = {"tree_method": "exact", "max_depth": DEPTH, "eta": RATE, "lambda": 0}
    rows = xgboost.DMatrix(X, y, nthread=threads)
    return xgboost.train(settings | {"nthread": threads}, rows, ROUNDS).inplace_predict


def _lightgbm(X: Floats, y: Floats, threads: int) -> Any:
    settings = {
        "max_depth": DEPTH,
        "num_leaves": 2**DEPTH,
        "learning_rate": RATE,
        "min_data_in_leaf": 1,
        "num_threads": threads,
        "force_col_wise": True,
        "verbose": -1,
    }
    return lightgbm.train(settings, lightgbm.Dataset(X, y), ROUNDS).predict


PEERS = (
    Peer("scikit-learn", _scikit_learn, {200: 10, 5000: 10}),
    Peer("XGBoost (exact)", _xgboost, {200: 2, 5000: 2}),
    Peer("LightGBM (binned)", _lightgbm, {200: 2}),
)


def _sample(generator: np.random.Generator, n_rows: int) -> tuple[Floats, Floats]:
    """Friedman's first problem, in which five features count and the rest are noise."""
    X = generator.random((n_rows, N_FEATURES))
    mean = 10 * np.sin(np.pi * X[:, 0] * X[:, 1]) + 20 * (X[:, 2] - 0.5) ** 2 + X[:, 3:5] @ [10, 5]
    return X, mean + generator.standard_normal(n_rows)


def run() -> Iterator[Result]:
    generator = np.random.default_rng(4)
    unseen, truth = _sample(generator, 5000)

    def error(predict: Callable[[Floats], Any]) -> str:
        return f"{np.mean((predict(unseen) - truth) ** 2):.2f}"

    for n_rows in (200, 5000):
        X, y = _sample(generator, n_rows)
        (ours,), our_error = best_ms(partial(_ours, X, y)), error(_ours(X, y).predict)
        for name, fit, targets in PEERS:
            # Threads can slow a peer down on small data, so it gets whichever suits it.
            theirs = min(best_ms(*(partial(fit, X, y, threads) for threads in {1, THREADS})))
            note = f"test squared error {our_error}, theirs {error(fit(X, y, 1))}"
            work = f"boost {n_rows:,} x {N_FEATURES}"
            yield Result(work, ours, name, theirs, targets.get(n_rows), note=note)

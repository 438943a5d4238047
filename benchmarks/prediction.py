"""Predicting a batch of new rows with 100 trees, against the fastest of the peers."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.harness import Result, best_ms
from benchmarks.training import generated, our_forest, peer_forests

N_ROWS = 30_000
# Training rows, features and classes; 0 classes is regression.
SIZES = ((300, 2, 2), (5000, 8, 2), (5000, 8, 0), (5000, 16, 10), (50_000, 20, 2))


def run() -> Iterator[Result]:
    for size in SIZES:
        shape = generated(*size)
        rows = np.random.default_rng(2).standard_normal((N_ROWS, shape.X.shape[1]))
        peers = peer_forests(shape)
        predictors = [fit() for fit in (our_forest(shape), *peers.values())]
        ours, *times = best_ms(*(partial(predict, rows) for predict in predictors), seconds=0.7)
        theirs, fastest = min(zip(times, peers, strict=True))
        yield Result(f"predict {N_ROWS:,} rows, trained on {shape.name}", ours, fastest, theirs, 2)

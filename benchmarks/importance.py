"""Permutation importance of a trained forest of 100 trees, with 5 shuffles of held-out rows."""

from collections.abc import Iterator
from functools import partial

import numpy as np
from sklearn import inspection
from sklearn.ensemble import RandomForestClassifier, RandomForestRegressor

from benchmarks import tables
from benchmarks.harness import THREADS, Result, best_ms
from forest_core.analysis.permutation import permutation_importance
from forest_core.data.dataset import Dataset
from forest_core.data.encoding import make_dataset
from forest_core.examples import EXAMPLES
from forest_core.methods import resolve_settings
from forest_core.training import fit

SMALL_ROWS = 1000


def cases() -> Iterator[tuple[Dataset, Dataset]]:
    for name in ("xor", "breast-cancer"):
        train, test = EXAMPLES[name].load()
        assert test is not None
        yield train, test
    for X, y in (tables.classes(6_250, 8), tables.numbers(6_250, 8), tables.classes(62_500, 20)):
        data, held_out = make_dataset(X, y, None, None), np.arange(len(y)) % 5 == 0
        yield data.take(~held_out), data.take(held_out)


def run() -> Iterator[Result]:
    for train, test in cases():
        model = fit(train, resolve_settings(train, {}))
        forest = (RandomForestClassifier if train.classes else RandomForestRegressor)(
            max_features=model.settings.max_features, random_state=0, n_jobs=THREADS
        ).fit(train.X, train.y)
        # Sharing out the columns is faster for scikit-learn than sharing out each prediction.
        forest.set_params(n_jobs=1)
        theirs = partial(inspection.permutation_importance, forest, test.X, test.y)
        jobs = [partial(theirs, n_jobs=THREADS)]
        if train.n_rows < SMALL_ROWS:
            # Starting its worker processes is not timed, and it may well be faster without them.
            jobs[0]()
            jobs.append(theirs)
        ours_ms, *times = best_ms(partial(permutation_importance, model, test), *jobs)
        size = f"{train.n_rows:,} x {train.n_features}, {train.task}"
        yield Result(
            f"Permutation importance, {size}",
            ours_ms,
            "scikit-learn",
            min(times),
            10,
            note=f"{test.n_rows:,} test rows",
        )

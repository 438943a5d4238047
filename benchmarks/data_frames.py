"""Predicting a data frame with columns of text, against the same table as numbers."""

from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd

import forest_core
from benchmarks import tables
from benchmarks.harness import Result, best_ms


def run() -> Iterator[Result]:
    X, y = tables.classes(50_000, 8)
    X[:, :4] = np.floor(X[:, :4].clip(-2, 2) * 2)
    numbers = pd.DataFrame(X).add_prefix("column ")
    words = {name: "kind " + numbers[name].astype(str) for name in numbers.columns[:4]}
    for dtype in ("str", "object", "category"):
        text = numbers.assign(**{name: column.astype(dtype) for name, column in words.items()})
        ours, theirs = best_ms(
            *(
                partial(forest_core.train(frame[:2000], y[:2000]).predict, frame)
                for frame in (text, numbers)
            )
        )
        work = f"predict 50,000 rows with 4 text columns ({dtype})"
        yield Result(work, ours, "the same as numbers", theirs, target=0.5)

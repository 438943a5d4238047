"""Time and memory at ten times the usual rows, trees and columns."""

import tracemalloc
from collections.abc import Iterator

import forest_core
from benchmarks import tables
from benchmarks.harness import Result, best_ms

USUAL = {"rows": 5000, "trees": 100, "columns": 10}


def _measure(rows: int, trees: int, columns: int) -> tuple[float, float]:
    X, y = tables.classes(rows, columns)

    def job() -> None:
        model = forest_core.train(X, y, n_trees=trees)
        model.vote_map()
        model.predict(X)

    (milliseconds,) = best_ms(job, seconds=1)
    tracemalloc.start()
    job()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return milliseconds, peak / 2**20


def run() -> Iterator[Result]:
    usual = _measure(**USUAL)
    for name, size in USUAL.items():
        larger = _measure(**USUAL | {name: 10 * size})
        for unit, before, after in zip(("ms", "MB"), usual, larger, strict=True):
            work = f"train, map and predict, 10x the {name}"
            note = f"grows {after / before:.1f}x"
            yield Result(work, after, "5,000 x 10, 100 trees", before, None, unit, note)

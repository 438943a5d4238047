"""Sending rows down a model a run of trees at a time, so that trees x rows is never held whole."""

import math
from collections.abc import Callable, Iterator
from contextvars import copy_context
from functools import partial

from forest_core.analysis.standings import votes_fit_in_bytes
from forest_core.arrays import Floats, Integers
from forest_core.kernels.reached import Reached
from forest_core.model import Model
from forest_core.threads import report_progress, running
from forest_core.trees.predict import Walk

# A cell is one tree and one row.
CELLS_PER_RUN = 2**21


def runs_of_trees(model: Model, n_rows: int) -> Iterator[range]:
    """Whole rounds of trees, few enough that an array of trees x rows stays small."""
    size = max(1, CELLS_PER_RUN // (n_rows * model.trees_per_round)) * model.trees_per_round
    for first in range(0, model.n_trees, size):
        report_progress(first / model.n_trees)
        yield range(first, min(first + size, model.n_trees))


def reach_in_runs(
    model: Model, rows: Floats, count_draws: Callable[[range], Integers] | None = None
) -> Iterator[Reached]:
    """What a tally needs of each run of trees. Progress is reported over all of the runs."""
    callers, leaves, votes = copy_context(), model.combine == "shares", votes_fit_in_bytes(model)
    walk = Walk(
        model, rows, model.n_trees,
        leaves=leaves, values=not votes, votes=votes, count_draws=count_draws,
    )  # fmt: skip

    def report(trees: range, fraction: float) -> None:
        # A context is entered by one thread at a time, hence the copy.
        callers.copy().run(report_progress, (trees.start + fraction * len(trees)) / model.n_trees)

    # A vote and its flag take a quarter of the room of a value.
    for trees in runs_of_trees(model, math.ceil(len(rows) / (4 if votes else 1))):
        with running(on_progress=partial(report, trees)):
            reached = walk.reach(trees)
        yield reached


def reach_at_once(model: Model, rows: Floats) -> Reached:
    """Every tree's leaves and their values, for a few rows."""
    votes = votes_fit_in_bytes(model)
    walk = Walk(model, rows, model.n_trees, leaves=True, values=True, votes=votes)
    return walk.reach(range(model.n_trees))

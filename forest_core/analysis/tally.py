"""A running count of what trees say about some rows, in which any tree can sit any row out."""

import math
from collections.abc import Iterator
from contextvars import copy_context
from functools import partial
from typing import Any, Literal

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels import scorer
from forest_core.model import Model
from forest_core.threads import in_parts, report_progress, running

Loss = Literal["squared_error", "log_loss", "error_rate"]

_LOSSES = {
    "squared_error": scorer.SQUARED_ERROR,
    "log_loss": scorer.LOG_LOSS,
    "error_rate": scorer.MISTAKES,
}
# The standing of this many rows stays in the processor's cache from one tree to the next.
ROWS_PER_BLOCK = 4096
# A cell is one tree and one row.
CELLS_PER_RUN = 2**21
SECONDS_PER_CELL = 5e-9


def runs_of_trees(model: Model, n_rows: int) -> Iterator[range]:
    """Whole rounds of trees, few enough that an array of trees x rows stays small."""
    size = max(1, CELLS_PER_RUN // (n_rows * model.trees_per_round)) * model.trees_per_round
    for first in range(0, model.n_trees, size):
        report_progress(first / model.n_trees)
        yield range(first, min(first + size, model.n_trees))


def leaves_in_runs(model: Model, rows: Floats) -> Iterator[tuple[range, Integers]]:
    """Each run of trees with its `model.leaves`. Progress is reported over all of the runs."""
    callers = copy_context()

    def report(trees: range, fraction: float) -> None:
        # A context is entered by one thread at a time, hence the copy.
        callers.copy().run(report_progress, (trees.start + fraction * len(trees)) / model.n_trees)

    for trees in runs_of_trees(model, len(rows)):
        with running(on_progress=partial(report, trees)):
            leaves = model.leaves(rows, trees)
        yield trees, leaves


class Tally:
    """Once every tree is counted for a row, its prediction is the model's.

    With `alone`, each tree takes the place of the one before instead of joining it.
    """

    def __init__(
        self, model: Model, y: Floats, loss: Loss | None = None, alone: bool = False
    ) -> None:
        self._terms, self._rule = model.terms, _rule(model, alone)
        if alone:
            self._terms = self._terms._replace(amount=model.trees.nodes.value)
        self.predictions = np.full(len(y), np.nan)
        self._totals, self._n_trees = np.tile(model.start, (len(y), 1)), np.zeros(len(y), np.int32)
        standing: tuple[Any, ...] = (
            self._totals,
            self._n_trees,
            np.zeros(len(y), np.uint32),
            self.predictions,
        )
        kind = _LOSSES[loss or ("error_rate" if model.data.classes else "squared_error")]
        centre = float(y[0] + (y - y[0]).mean())
        # Blocks depend only on the number of rows, so threads never change a sum.
        n_blocks = 1 if len(y) < 1024 else 2 * -(-len(y) // (2 * ROWS_PER_BLOCK))
        edges = [len(y) * block // n_blocks for block in range(n_blocks + 1)]
        self._blocks = [
            (
                block.start,
                scorer.Standing(*(array[block] for array in standing)),
                scorer.Targets(y[block], kind, centre),
            )
            for block in map(slice, edges, edges[1:])
        ]

    def add(self, leaves: Integers, counted: Flags | None = None, first_row: int = 0) -> Floats:
        """Count whole rounds of `model.leaves`. Gives (n_rounds, 4) sums, as in `score_rounds`.

        The tally's own rows start at `first_row` of `leaves` and `counted`.
        """
        flags = np.ones((1, leaves.shape[1]), bool) if counted is None else counted
        # As bytes they are multiplied by; as booleans they would be branched on.
        counts = np.ascontiguousarray(flags).view(np.uint8)
        sums = np.empty((len(self._blocks), len(leaves) // self._rule.trees_per_round, 4))

        def count(part: range) -> None:
            for index in part:
                start, standing, targets = self._blocks[index]
                reached = scorer.Reached(leaves, counts, first_row + start)
                scorer.score_rounds(
                    self._terms, self._rule, reached, standing, targets, sums[index]
                )

        with running():  # too brief to have progress of its own
            in_parts(
                len(self._blocks), SECONDS_PER_CELL * len(leaves) * len(self.predictions), count
            )
        total: Floats = sums.sum(axis=0)
        return total

    @property
    def means(self) -> Floats:
        """(n_rows, n_columns): a forest's vote fractions or mean; NaN where no tree counted."""
        means: Floats = self._totals / np.where(self._n_trees, self._n_trees, np.nan)[:, None]
        return means


def _rule(model: Model, alone: bool) -> scorer.Rule:
    kind = {"shares": scorer.SHARES, "mean": scorer.MEAN}.get(model.combine, scorer.VOTES)
    if model.combine == "sum":
        kind = {0: scorer.SUM, 2: scorer.SIGN}.get(model.data.n_classes, scorer.LARGEST)
    tie = 1e-12
    if model.imported:
        # As in `Model.decide`: scikit-learn gives a score of exactly 0 to the second class.
        tie = -math.ulp(0.0) if kind == scorer.SIGN else 0.0
    return scorer.Rule(scorer.ALONE if alone else kind, model.trees_per_round, tie)

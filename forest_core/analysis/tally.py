"""A running count of what trees say about some rows, in which any tree can sit any row out."""

import math
from collections.abc import Callable
from functools import partial
from typing import Literal

import numpy as np

from forest_core.arrays import Floats
from forest_core.kernels import scorer
from forest_core.kernels.layout import Terms
from forest_core.kernels.walker import Reached
from forest_core.model import Model
from forest_core.threads import in_parts, running

Loss = Literal["squared_error", "log_loss", "error_rate"]
Job = Callable[[], None]

_LOSSES = {
    "squared_error": scorer.SQUARED_ERROR,
    "log_loss": scorer.LOG_LOSS,
    "error_rate": scorer.MISTAKES,
}
_NO_TERMS = Terms(np.empty(0, np.uint32), np.empty(0, np.int32), np.empty(0))
# The standing of this many rows stays in the processor's cache from one tree to the next.
ROWS_PER_BLOCK = 8192
# For one tree and one row.
SECONDS_PER_CELL = 3e-9


class Tally:
    """Once every tree is counted for a row, its prediction is the model's.

    With `out_of_bag`, a tree counts only for the rows that it left out. With `alone`, it takes the
    place of the one before instead of joining it. The tally's rows start at `first_row` of those
    that the trees were given.
    """

    def __init__(
        self,
        model: Model,
        y: Floats,
        loss: Loss | None = None,
        *,
        out_of_bag: bool = False,
        alone: bool = False,
        first_row: int = 0,
    ) -> None:
        self._rule, self._n_added = _rule(model, out_of_bag, alone), 0
        self._terms = model.terms if self._rule.kind == scorer.SHARES else _NO_TERMS
        self._weights = np.ones(model.n_trees) if model.tree_weights is None else model.tree_weights
        self.predictions = np.full(len(y), np.nan)
        kind = _LOSSES[loss or ("error_rate" if model.data.classes else "squared_error")]
        distance = y - (y[0] + (y - y[0]).mean()) if kind == scorer.SQUARED_ERROR else y[:0]
        # Blocks depend only on the number of rows, so threads never change a sum.
        n_blocks = math.ceil(len(y) / ROWS_PER_BLOCK)
        edges = [len(y) * block // n_blocks for block in range(n_blocks + 1)]
        self._blocks = [
            (
                first_row + block.start,
                _new_standing(model.start, self.predictions[block]),
                _new_targets(y[block], kind, distance[block]),
            )
            for block in map(slice, edges, edges[1:])
        ]

    def add(self, reached: Reached) -> Floats:
        """Count the next whole rounds. Gives (n_rounds, 4) sums, as in `score_rounds`."""
        return add_to_each([self], reached)[0]

    def plan(self, reached: Reached) -> tuple[list[Job], Floats]:
        """The work of `add`, a job for each block, and the sums that each will fill in."""
        n_trees, ones = len(reached.values), np.ones(ROWS_PER_BLOCK, np.uint8)
        weights = self._weights[self._n_added : self._n_added + n_trees]
        self._n_added += n_trees
        sums = np.empty((len(self._blocks), n_trees // self._rule.trees_per_round, 4))
        jobs: list[Job] = []
        for (first_row, standing, targets), its in zip(self._blocks, sums, strict=True):
            ballots = scorer.Ballots(
                reached._replace(first_row=first_row), ones, weights, self._terms
            )
            jobs.append(partial(scorer.score_rounds, self._rule, ballots, standing, targets, its))
        return jobs, sums

    @property
    def means(self) -> Floats:
        """(n_rows, n_columns): a forest's vote fractions or mean; NaN where no tree counted."""
        standings = [standing for _, standing, _ in self._blocks]
        totals = np.hstack([one.totals for one in standings])
        weight = np.hstack([one.weight for one in standings])
        if self._rule.kind == scorer.MAJORITY:
            totals[0] = weight - totals[1]
        means: Floats = totals.T / np.where(weight, weight, np.nan)[:, None]
        return np.ascontiguousarray(means)


def add_to_each(tallies: list[Tally], reached: Reached) -> list[Floats]:
    """`Tally.add` for several at once, so that threads are called together only once."""
    planned = [tally.plan(reached) for tally in tallies]
    jobs = [job for its_jobs, _ in planned for job in its_jobs]
    n_cells = len(reached.values) * sum(len(tally.predictions) for tally in tallies)
    with running():  # too brief to have progress of its own
        in_parts(len(jobs), SECONDS_PER_CELL * n_cells, lambda part: [jobs[at]() for at in part])
    return [sums.sum(axis=0) for _, sums in planned]


def _new_standing(start: Floats, prediction: Floats) -> scorer.Standing:
    totals, n_rows = start[:, None].repeat(len(prediction), axis=1), len(prediction)
    return scorer.Standing(totals, np.zeros(n_rows), np.zeros(n_rows, np.uint32), prediction)


def _new_targets(y: Floats, loss: int, distance: Floats) -> scorer.Targets:
    spread = np.array([distance.sum(), (distance * distance).sum()])
    return scorer.Targets(y, loss, distance, spread, np.empty(len(y)))


def _rule(model: Model, out_of_bag: bool, alone: bool) -> scorer.Rule:
    votes = scorer.MAJORITY if model.data.n_classes == 2 else scorer.VOTES
    kind = {"shares": scorer.SHARES, "mean": scorer.MEAN}.get(model.combine, votes)
    if model.combine == "sum":
        kind = {0: scorer.SUM, 2: scorer.SIGN}.get(model.data.n_classes, scorer.LARGEST)
    tie = 1e-12
    if model.imported:
        # As in `Model.decide`: scikit-learn gives a score of exactly 0 to the second class.
        tie = -math.ulp(0.0) if kind == scorer.SIGN else 0.0
    return scorer.Rule(scorer.ALONE if alone else kind, model.trees_per_round, tie, out_of_bag)

"""Training, test and out-of-bag scores after every round, from one walk of each row."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from forest_core import cost
from forest_core.analysis.metrics import Metric, metric_name, score_of_loss
from forest_core.analysis.out_of_bag import drawn, runs_of_trees, why_no_bags
from forest_core.analysis.tally import Tally
from forest_core.arrays import Flags, Floats, Integers
from forest_core.dataset import Dataset
from forest_core.kernels.scorer import add_losses
from forest_core.model import Model
from forest_core.settings import Settings
from forest_core.threads import in_parts, running

# Rows and trees handled together: small enough for the processor's cache.
ROWS_PER_BLOCK = 2048
ROUNDS_PER_STEP = 32


class Curve(NamedTuple):
    """An entry per round or tree."""

    scores: Floats  # NaN where undefined
    n_rows: Integers  # how many rows each is over


@dataclass(frozen=True)
class Scores:
    """Entry k of a curve is for the first k + 1 rounds; of `single_trees`, for tree k + 1 alone."""

    metric: Metric
    train: Curve
    test: Curve | None
    oob: Curve | None
    single_trees: Curve | None  # None in gradient boosting, whose trees predict nothing alone
    single_trees_on: Literal["test", "oob"] | None


def scores(model: Model, test: Dataset | None = None) -> Scores:
    """Single trees are scored on the test rows or, without any, on the rows that they left out."""
    has_test, has_oob = bool(test and test.n_rows), why_no_bags(model) is None
    alone = model.combine != "sum"
    seen = _Walk(model, model.data, oob=has_oob, alone=alone and has_oob and not has_test).run()
    unseen = _Walk(model, test, alone=alone).run() if test and has_test else {}
    single = unseen.get("alone") or seen.get("alone")
    on: Literal["test", "oob"] = "test" if has_test else "oob"
    metric = metric_name(model.data)
    return Scores(metric, seen["all"], unseen.get("all"), seen.get("oob"), single, single and on)


def score_curve(model: Model, data: Dataset) -> Floats:
    """(n_rounds,): the score on `data` after each round."""
    return _Walk(model, data).run()["all"].scores


def scoring_seconds(data: Dataset, settings: Settings, n_rows: int) -> float:
    """A rough estimate for `n_rows` rows, as in `forest_core.cost`."""
    n_trees = settings.n_trees * cost.trees_per_round(data, settings)
    return cost.walking_seconds(data, settings, n_rows) + 1.5e-8 * n_trees * n_rows


class _Walk:
    """Rows go in blocks that depend only on their number, so threads never change a sum."""

    def __init__(self, model: Model, data: Dataset, oob: bool = False, alone: bool = False) -> None:
        self.model, self.data, self.oob, self.alone = model, data, oob, alone
        self.centre = np.nan if data.classes else float(data.y[0] + (data.y - data.y[0]).mean())
        n_blocks = 1 if data.n_rows < 512 else 2 * -(-data.n_rows // (2 * ROWS_PER_BLOCK))
        edges = [data.n_rows * block // n_blocks for block in range(n_blocks + 1)]
        self.blocks = list(map(slice, edges, edges[1:]))
        self.names = ["all"] + ["oob"] * oob + ["alone"] * alone
        self.tallies = [
            [Tally(model, block.stop - block.start) for _ in range(1 + oob)]
            for block in self.blocks
        ]

    def run(self) -> dict[str, Curve]:
        model, sums = self.model, []
        seconds = scoring_seconds(model.data, model.settings, self.data.n_rows) / model.n_trees
        for trees in runs_of_trees(model, self.data.n_rows):
            work = partial(self._score, trees, drawn(model, trees) == 0 if self.oob else None)
            # Progress is that of the runs of trees, not of the blocks within one.
            with running():
                parts = in_parts(len(self.blocks), seconds * len(trees), work)
            sums.append(np.sum([block for part in parts for block in part], axis=0))
        return dict(zip(self.names, map(self._curve, np.concatenate(sums, axis=1)), strict=True))

    def _score(self, trees: range, unseen: Flags | None, part: range) -> list[Floats]:
        return [self._score_block(trees, unseen, index) for index in part]

    def _score_block(self, trees: range, unseen: Flags | None, index: int) -> Floats:
        """(n_curves, n_rounds, 4), as `add_losses` fills it."""
        model, block, tallies = self.model, self.blocks[index], self.tallies[index]
        per_round, y = model.trees_per_round, self.data.y[block]
        sums = np.empty((len(self.names), len(trees) // per_round, 4))
        walked = model.leaves(self.data.X[block], trees)
        step = ROUNDS_PER_STEP * (ROWS_PER_BLOCK // len(y))
        for first in range(0, sums.shape[1], step):
            these = slice(first * per_round, (first + step) * per_round)
            leaves, counted = walked[these], None if unseen is None else unseen[these, block]
            runs = [tallies[0].add(leaves)]
            if counted is not None:
                runs.append(tallies[1].add(leaves, counted))
            if self.alone:
                votes = model.trees.nodes.value.take(leaves)
                runs.append(votes if counted is None else np.where(counted, votes, np.nan))
            for predictions, into in zip(runs, sums, strict=True):
                add_losses(y, self.centre, predictions, into[first : first + step])
        return sums

    def _curve(self, sums: Floats) -> Curve:
        n_rows, loss, total, squares = sums.T
        spread = squares - total * total / n_rows.clip(1)
        # Targets that are all alike leave only rounding, and have no r2.
        baseline = n_rows if self.data.classes else np.where(spread > 1e-12 * squares, spread, 0)
        return Curve(score_of_loss(loss, baseline), n_rows.astype(np.int64))

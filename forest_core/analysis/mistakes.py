"""Which trees go wrong on which rows."""

from typing import NamedTuple

import numpy as np

from forest_core.analysis.runs import reach_at_once
from forest_core.analysis.staged import count_rounds
from forest_core.analysis.tally import Tally
from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.kernels.reached import part_of
from forest_core.model import Model


class Mistakes(NamedTuple):
    """An error is 1 for a wrong class and 0 for a right one, or a prediction less its target."""

    trees: Floats  # (n_rounds, n_rows) each tree's; in gradient boosting, the model's so far
    model: Floats  # (n_rows,)


def mistakes(model: Model, rows: Dataset) -> Mistakes:
    reached, tally = reach_at_once(model, rows.X), Tally(model, rows.y)
    if model.combine == "sum":
        each, size = np.empty((count_rounds(model), rows.n_rows)), model.trees_per_round
        for line, first in zip(each, range(0, model.n_trees, size), strict=True):
            tally.add(part_of(reached, slice(first, first + size)))
            line[:] = tally.predictions
    else:
        each = reached.values
        tally.add(reached)

    def errors(predictions: Floats) -> Floats:
        return (predictions != rows.y).astype(np.float64) if rows.classes else predictions - rows.y

    return Mistakes(errors(each), errors(tally.predictions))

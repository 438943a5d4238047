"""Which trees go wrong on which rows."""

from typing import NamedTuple

import numpy as np

from forest_core.analysis.staged import count_rounds
from forest_core.analysis.tally import Tally
from forest_core.arrays import Floats
from forest_core.dataset import Dataset
from forest_core.model import Model


class Mistakes(NamedTuple):
    """An error is 1 for a wrong class and 0 for a right one, or a prediction less its target."""

    trees: Floats  # (n_rounds, n_rows) each tree's; in gradient boosting, the model's so far
    model: Floats  # (n_rows,)


def mistakes(model: Model, rows: Dataset) -> Mistakes:
    leaves, tally = model.leaves(rows.X), Tally(model, rows.y)
    if model.combine == "sum":
        each = np.empty((count_rounds(model), rows.n_rows))
        for line, its_leaves in zip(each, np.split(leaves, len(each)), strict=True):
            tally.add(its_leaves)
            line[:] = tally.predictions
    else:
        each = model.trees.nodes.value[leaves]
        tally.add(leaves)

    def errors(predictions: Floats) -> Floats:
        return (predictions != rows.y).astype(np.float64) if rows.classes else predictions - rows.y

    return Mistakes(errors(each), errors(tally.predictions))

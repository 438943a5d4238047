"""What each round of a model adds to its totals, for a few rows. For many, see `tally`.

A round is one tree, except in gradient boosting on over two classes, where it is one per class.
"""

import numpy as np

from forest_core.analysis.runs import CELLS_PER_RUN as CELLS_PER_RUN
from forest_core.analysis.standings import Loss as Loss
from forest_core.analysis.tally import SECONDS_PER_CELL as SECONDS_PER_CELL
from forest_core.arrays import Floats, Integers
from forest_core.model import Model


def count_rounds(model: Model) -> int:  # OLD
    return model.n_trees // model.trees_per_round


def leaf_terms(model: Model, leaves: Integers) -> Floats:
    """(n_rounds, n_rows, n_columns): what each round adds to the totals, from `model.leaves`."""
    n_trees, n_rows = leaves.shape
    values: Floats = model.trees.nodes.value[leaves]
    if not model.trees_vote:
        return values.reshape(model.n_rounds, model.trees_per_round, n_rows).transpose(0, 2, 1)
    n_classes = model.data.n_classes
    if model.combine == "shares":
        flat = leaves.ravel()
        shares = model.trees.class_weights(flat, n_classes) / model.trees.nodes.weight[flat, None]
        return shares.reshape(n_trees, n_rows, n_classes)
    votes: Floats = (values[..., None] == np.arange(n_classes)).astype(np.float64)
    return votes if model.tree_weights is None else votes * model.tree_weights[:, None, None]

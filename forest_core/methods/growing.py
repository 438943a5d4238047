"""Setting up the grower, which every method uses."""

import numpy as np

from forest_core.data.dataset import Dataset
from forest_core.kernels.layout import new_node_buffer
from forest_core.kernels.workspace import Grower, GrowthLimits, Sample, new_workspace
from forest_core.settings import Settings


def new_grower(data: Dataset, settings: Settings, n_trees: int, n_classes: int) -> Grower:
    """With room for the largest trees that there could be. `n_classes` is 0 to fit numbers."""
    n_leaves = settings.most_leaves(data)
    n_shares = min(data.n_rows, n_leaves * n_classes)
    return Grower(
        ranking=data.ranking,
        sample=Sample(data.y, np.ones(data.n_rows, np.int32), np.ones(data.n_rows), n_classes),
        limits=GrowthLimits(
            max_features=settings.max_features,
            max_depth=settings.max_depth or data.n_rows,
            min_samples_leaf=settings.min_samples_leaf,
            redraw=settings.when_stuck == "redraw",
        ),
        work=new_workspace(data.ranking, n_classes),
        buffer=new_node_buffer(
            n_trees * (2 * n_leaves - 1), n_trees * n_shares, data.category_bytes
        ),
        first_node=np.zeros(n_trees + 1, np.int64),
    )

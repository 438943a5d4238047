"""Setting up the grower, which every method uses."""

import numpy as np

from forest_core.arrays import Integers
from forest_core.data.dataset import Dataset
from forest_core.data.ranks import Ranking
from forest_core.kernels.layout import Plot, new_plot
from forest_core.kernels.workspace import Limits, Sample, Workspace, new_workspace
from forest_core.settings import Settings


def new_grower(
    data: Dataset, settings: Settings, n_trees: int, n_classes: int
) -> tuple[Ranking, Sample, Limits, Workspace, Plot, Integers]:
    """With room for the largest trees that there could be. `n_classes` is 0 to fit numbers."""
    n_leaves = settings.most_leaves(data)
    n_shares = min(data.n_rows, n_leaves * n_classes)
    return (
        data.ranking,
        Sample(data.y, np.ones(data.n_rows, np.int32), np.ones(data.n_rows), n_classes),
        Limits(
            settings.max_features,
            settings.max_depth or data.n_rows,
            settings.min_samples_leaf,
            settings.when_stuck == "redraw",
        ),
        new_workspace(data.ranking, n_classes),
        new_plot(n_trees * (2 * n_leaves - 1), n_trees * n_shares, data.category_bytes),
        np.zeros(n_trees + 1, np.int64),
    )

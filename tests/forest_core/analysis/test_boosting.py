import numpy as np
import pytest

from forest_core import ForestError
from forest_core.analysis.boosting import fitted_to
from forest_core.examples import EXAMPLES
from forest_core.training import fit


def trained(dataset, **settings):
    data, _ = EXAMPLES[dataset].load()
    return fit(data, EXAMPLES[dataset].settings(data, settings))


@pytest.mark.parametrize(
    ("dataset", "settings"),
    [
        ("hills", {"method": "gradient_boosting", "subsample": 0.5}),
        ("moons", {"method": "gradient_boosting"}),
        ("penguins", {"method": "gradient_boosting", "subsample": 0.8}),
        ("blobs", {"method": "adaboost", "max_depth": 2}),
        ("moons", {"method": "forest"}),
        ("sine", {"method": "forest"}),
    ],
)
def test_replayed_targets_give_the_impurity_that_training_saw_in_every_leaf(dataset, settings):
    model = trained(dataset, n_trees=12, **settings)
    draws, nodes = model.draw_counts(), model.trees.nodes
    for index, leaves in enumerate(model.leaves(model.data.X)):
        targets, weights, n_classes = fitted_to(model, index + 1)
        for leaf in np.unique(leaves):
            y, weight = targets[leaves == leaf], (weights * draws[index])[leaves == leaf]
            if n_classes:
                impurity = 1 - ((np.bincount(y.astype(int), weight) / weight.sum()) ** 2).sum()
            else:
                impurity = np.average((y - np.average(y, weights=weight)) ** 2, weights=weight)
            assert nodes.weight[leaf] == pytest.approx(weight.sum())
            assert nodes.impurity[leaf] == pytest.approx(impurity, abs=1e-10)


def test_a_tree_that_is_not_there_is_refused():
    with pytest.raises(ForestError, match="from 1 to 3"):
        fitted_to(trained("moons", method="adaboost", n_trees=3), 4)

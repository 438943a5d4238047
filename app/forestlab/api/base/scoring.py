"""The rows that a lab's model is scored on, and what scoring them costs."""

from forest_core import cost
from forest_core.analysis.runs import CELLS_PER_RUN
from forest_core.analysis.tally import SECONDS_PER_CELL
from forest_core.data.dataset import Dataset
from forestlab.api.base.host import Cost
from forestlab.api.base.model_request import Lab


def rows_for_testing(lab: Lab) -> Dataset | None:
    """None rather than a dataset with no rows."""
    test = lab.source.test
    return test if test and test.n_rows else None


def count_all_rows(lab: Lab) -> int:
    return lab.data.n_rows + (lab.source.test.n_rows if lab.source.test else 0)


def scoring_cost(lab: Lab, n_rows: int) -> Cost:
    """Sending rows down every tree, a run of trees at a time, and keeping up to three tallies."""
    per_round = n_rows * cost.trees_per_round(lab.data, lab.settings)
    cells = per_round * lab.settings.n_trees
    held = 16 * min(cells, max(CELLS_PER_RUN, per_round))
    held += n_rows * (200 + 24 * lab.data.n_features + 32 * lab.data.n_classes)
    return lab.walking_cost(n_rows) + Cost(3 * SECONDS_PER_CELL * cells + 3e-7 * n_rows, held)

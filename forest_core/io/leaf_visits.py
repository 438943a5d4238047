"""Sending each tree's sample down that tree, to see whether rows and trees belong together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.model import Model
from forest_core.threads import report_progress
from forest_core.trees import LEAF

VISITS_AT_ONCE = 2**19


class Visits(NamedTuple):
    """A batch of trees, with a visit for each row in each tree's sample.

    Where the samples are unknown, every row visits every tree once.
    """

    nodes: slice  # of these trees, in the model's arrays
    is_leaf: Flags  # (n_nodes,)
    tree: Integers  # (n_nodes,) numbered from 1
    leaf: Integers  # (n_visits,) counted from `nodes.start`
    row: Integers  # (n_visits,)
    draws: Integers  # (n_visits,)

    def total(self, amounts: Floats | Integers | Flags | None = None) -> Floats | Integers:
        """(n_nodes,) the sum of the visits' `amounts`, or their number. 0 except at leaves."""
        return np.bincount(self.leaf, amounts, len(self.is_leaf))

    def trees_with(self, faulty: Flags) -> list[int]:
        """The numbers of the trees that have a faulty leaf."""
        return list(np.unique(self.tree[faulty & self.is_leaf]).tolist())


def visit_leaves(model: Model) -> Iterator[Visits]:
    n_rows, at_once = model.data.n_rows, 1 + VISITS_AT_ONCE // model.data.n_rows
    for first in range(0, model.n_trees, at_once):
        report_progress(first / model.n_trees)
        trees = range(first, min(first + at_once, model.n_trees))
        nodes = slice(*model.trees.first_node[[trees.start, trees.stop]].tolist())
        leaves, counts = model.leaves(model.data.X, trees).ravel(), model.draw_counts(trees)
        draws = np.ones(len(leaves), np.int32) if counts is None else counts.ravel()
        drawn = np.flatnonzero(draws > 0)
        yield Visits(
            nodes=nodes,
            is_leaf=model.trees.splits.feature[nodes] == LEAF,
            tree=model.trees.tree_of_node[nodes] + 1,
            leaf=leaves[drawn].astype(np.intp) - nodes.start,
            row=drawn % n_rows,
            draws=draws[drawn],
        )

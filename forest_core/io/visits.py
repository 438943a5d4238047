"""Sending a model's training rows down its trees, to see whether they belong together."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.io.fields import refuse
from forest_core.kernels.layout import LEAF
from forest_core.model import Model
from forest_core.threads import report_progress

VISITS_AT_ONCE = 2**19


class Visits(NamedTuple):
    """An entry for each row in the sample of each of a run of trees.

    Where the samples are unknown, every row is there, once.
    """

    nodes: slice  # of those trees, in the model's arrays
    leaf: Integers  # counted from `nodes.start`
    row: Integers
    draws: Integers
    sample_known: bool

    def total(self, amounts: Floats | Integers | None = None) -> Floats | Integers:
        """Per node: the sum of the visits' `amounts`, or their number. 0 except at leaves."""
        return np.bincount(self.leaf, amounts, self.nodes.stop - self.nodes.start)


def visit_leaves(model: Model) -> Iterator[Visits]:
    n_rows, at_once = model.data.n_rows, 1 + VISITS_AT_ONCE // model.data.n_rows
    for first in range(0, model.n_trees, at_once):
        report_progress(first / model.n_trees)
        trees = range(first, min(first + at_once, model.n_trees))
        start, stop = model.trees.first_node[[trees.start, trees.stop]].tolist()
        leaves, counts = model.leaves(model.data.X, trees).ravel(), model.draw_counts(trees)
        draws = np.ones(len(leaves), np.int32) if counts is None else counts.ravel()
        drawn = np.flatnonzero(draws > 0)
        leaf = leaves[drawn].astype(np.intp) - start
        yield Visits(slice(start, stop), leaf, drawn % n_rows, draws[drawn], counts is not None)


def check_counts(model: Model) -> None:
    """Analyses rely on a node's rows being there, and size their work by its counts."""
    nodes = model.trees.nodes
    for visits in visit_leaves(model):
        rows, draws = nodes.rows[visits.nodes], nodes.draws[visits.nodes]
        expected = visits.total(visits.draws) if visits.sample_known else rows
        faulty = (visits.total() < rows) | (draws != expected)
        faulty &= model.trees.splits.feature[visits.nodes] == LEAF
        if faulty.any():
            tree = model.trees.tree_of_node[visits.nodes.start + faulty.argmax()] + 1
            refuse(f"the rows drawn for tree {tree} do not reach its leaves in the numbers stated")

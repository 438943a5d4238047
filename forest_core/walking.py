"""Many rows down a model's trees, in blocks and on every thread."""

from typing import TYPE_CHECKING

import numpy as np

from forest_core import cost
from forest_core.arrays import Floats, Integers
from forest_core.kernels.sifter import sift_trees
from forest_core.kernels.walker import add_up_trees, find_leaves
from forest_core.threads import in_parts

if TYPE_CHECKING:
    from forest_core.model import Model

# Rows sent down the trees together: enough to reuse a tree while it is in the processor's cache.
ROWS_PER_BLOCK = 8192
FEWEST_TO_SIFT = 512


def sum_terms(model: "Model", rows: Floats) -> Floats:
    totals = np.tile(model.start, (len(rows), 1))
    trees = model.trees.splits, model.terms, model.trees.roots

    def walk(block: slice) -> None:
        at, walking = np.empty((2, block.stop - block.start), np.uint32)
        add_up_trees(*trees, rows[block], totals[block], at, walking)

    def sift(block: slice) -> None:
        columns, sums = rows[block].T.copy(), totals[block].T.copy()
        lists = np.empty((2, columns.shape[1]), np.uint32)
        sift_trees(*trees, columns, sums, lists, np.empty((columns.shape[1], 4), np.int64))
        totals[block] = sums.T

    # Both give the same bits. Sifting pays for each node, and for turning rows into columns.
    enough_rows = max(FEWEST_TO_SIFT, model.trees.n_nodes / max(model.n_trees, 1) / 2)
    sifts = min(len(rows), ROWS_PER_BLOCK) >= enough_rows and model.n_trees >= rows.shape[1] / 4

    def add_up(part: range) -> None:
        for first in part[::ROWS_PER_BLOCK]:
            (sift if sifts else walk)(slice(first, min(first + ROWS_PER_BLOCK, part.stop)))

    seconds = cost.walking_seconds(model.data, model.settings, len(rows))
    in_parts(len(rows), seconds, add_up, ROWS_PER_BLOCK)
    return totals


def reach_leaves(model: "Model", rows: Floats, trees: range) -> Integers:
    roots = model.trees.roots[trees.start : trees.stop]
    leaves = np.empty((len(roots), len(rows)), np.uint32)

    def descend(part: range) -> None:
        these, walking = slice(part.start, part.stop), np.empty(len(rows), np.uint32)
        find_leaves(model.trees.splits, roots[these], rows, leaves[these], walking)

    seconds = cost.walking_seconds(model.data, model.settings, len(rows))
    in_parts(len(roots), seconds * len(roots) / model.n_trees, descend)
    return leaves

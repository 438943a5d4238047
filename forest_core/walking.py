"""Many rows down a model's trees, in blocks and on every thread."""

import math
from collections.abc import Iterator
from itertools import pairwise
from typing import TYPE_CHECKING

import numpy as np

from forest_core import cost
from forest_core.arrays import Floats, Integers
from forest_core.kernels.sifter import new_sieve, sift_leaves, sift_terms
from forest_core.kernels.walker import add_up_trees, find_leaves
from forest_core.threads import cut_into_parts, in_parts, report_progress

if TYPE_CHECKING:
    from forest_core.model import Model

# Rows sent down the trees together: enough to reuse a tree while it is in the processor's cache.
ROWS_PER_BLOCK = 8192
BLOCK_VALUES = 2**22
FEWEST_TO_SIFT = 128


def sum_terms(model: "Model", rows: Floats) -> Floats:
    totals = np.tile(model.start, (len(rows), 1))
    splits, terms = model.trees.splits, model.terms
    seconds = _seconds(model, rows)

    def runs_of_roots(block: slice) -> Iterator[Integers]:
        """Few enough at a time that the work can be followed and stopped."""
        for run in cut_into_parts(model.n_trees, seconds * (block.stop - block.start) / len(rows)):
            report_progress(run.start / model.n_trees)
            yield model.trees.roots[run.start : run.stop]

    def add_up(block: slice) -> None:
        if _should_sift(model, model.n_trees, rows[block]):
            sieve, sums = new_sieve(rows[block]), totals[block].T.copy()
            for roots in runs_of_roots(block):
                sift_terms(splits, terms, roots, sieve, sums)
            totals[block] = sums.T
        else:
            at, walking = np.empty((2, block.stop - block.start), np.uint32)
            for roots in runs_of_roots(block):
                add_up_trees(splits, terms, roots, rows[block], totals[block], at, walking)

    def add_up_part(part: range) -> None:
        for block in _blocks(model, part):
            add_up(block)

    in_parts(len(rows), seconds, add_up_part, max(ROWS_PER_BLOCK, int(_nodes_per_tree(model))))
    return totals


def reach_leaves(model: "Model", rows: Floats, trees: range) -> Integers:
    splits, all_roots = model.trees.splits, model.trees.roots[trees.start : trees.stop]
    leaves = np.empty((len(all_roots), len(rows)), np.uint32)

    def reach(part: range) -> None:
        these = slice(part.start, part.stop)
        roots = all_roots[these]
        for block in _blocks(model, range(len(rows))):
            found = np.empty((len(roots), block.stop - block.start), np.uint32)
            if _should_sift(model, len(roots), rows[block]):
                sift_leaves(splits, roots, new_sieve(rows[block]), found)
            else:
                find_leaves(splits, roots, rows[block], found, np.empty_like(found[0]))
            leaves[these, block] = found

    seconds = _seconds(model, rows)
    in_parts(len(all_roots), seconds * len(all_roots) / model.n_trees, reach)
    return leaves


def _seconds(model: "Model", rows: Floats) -> float:
    """For the query alone, making the estimate would take longer than the walk."""
    return cost.walking_seconds(model.data, model.settings, len(rows)) if len(rows) > 1 else 0.0


def _blocks(model: "Model", rows: range) -> list[slice]:
    """Even blocks, larger for large trees: each block pays once for every node."""
    most = max(
        ROWS_PER_BLOCK, min(2 * _nodes_per_tree(model), BLOCK_VALUES / model.data.n_features)
    )
    count = math.ceil(len(rows) / most)
    ends = [rows.start + len(rows) * block // max(count, 1) for block in range(count + 1)]
    return [slice(*pair) for pair in pairwise(ends)]


def _nodes_per_tree(model: "Model") -> float:
    return model.trees.n_nodes / model.n_trees


def _should_sift(model: "Model", n_trees: int, rows: Floats) -> bool:
    """Both ways give the same bits. Sifting pays for each node, and to turn rows into columns."""
    enough_rows = max(FEWEST_TO_SIFT, _nodes_per_tree(model) / 2)
    return len(rows) >= enough_rows and n_trees >= rows.shape[1] / 4

"""Many rows down a model's trees, in blocks and on every thread."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.abreast import Batch, new_batch, new_room, walk_abreast
from forest_core.kernels.keys import new_keyed
from forest_core.kernels.reached import Reached, new_reached, part_of
from forest_core.kernels.walker import add_leaves, walk_together
from forest_core.threads import even_blocks, in_parts, report_progress, running

# A block is the rows that go down a tree together: few enough values to stay in cache.
BLOCK_VALUES, MOST_BLOCK_VALUES = 2**17, 2**22
# A cell is one tree and one row. This many are a millisecond's work.
CELLS_IN_CACHE = 2**17
FEWEST_ABREAST = 32
ABREAST_SPEED = 4  # at least, as a multiple of what `cost` reckons with
# A tree with more nodes outgrows the cache, so it pays to send rows that are alike together. With
# one or two features it pays sooner, because such rows share most of their way down every tree.
LARGE_TREE = 16384
_NO_ROWS = np.empty(0)


class _Block:
    """Some rows, made ready for about `n_trees` trees. Either kernel gives the same leaves."""

    def __init__(self, model: Any, rows: Floats, n_trees: int, y: Floats = _NO_ROWS) -> None:
        self._trees, self._rows = model.trees, rows
        self._batch: Batch | None = None
        n_nodes, (n_rows, n_features) = _nodes_per_tree(model), rows.shape
        # Going abreast pays once for each node and once for each value.
        if n_rows < max(FEWEST_ABREAST, n_nodes / 16) or n_trees < n_features / 16:
            return
        # Grouping a wide row afresh would cost more than sending it down a shallow tree.
        y = y if n_features < 2 * math.log2(n_nodes) else _NO_ROWS
        is_category = np.array([bool(feature.categories) for feature in model.data.features])
        order, rising = np.arange(n_rows, dtype=np.uint32), False
        if n_nodes > LARGE_TREE / (4 if n_features <= 2 else 1) and n_trees >= 32:
            keyed = new_keyed(rows, order, is_category)
            rising, likeness = keyed.keys.shape[1] == 1 and not is_category[0], keyed.keys[:, 0]
            if not rising:
                self._batch = new_batch(keyed, _NO_ROWS)
                likeness = self.walk(0, new_reached(1, n_rows)).leaves[0]
            known, rest = likeness[: len(y)].argsort(), likeness[len(y) :].argsort()
            order = np.hstack([known, len(y) + rest]).astype(np.uint32)
        self._batch = new_batch(new_keyed(rows, order, is_category), y, rising)

    @property
    def goes_abreast(self) -> bool:
        return self._batch is not None

    def walk(self, first_tree: int, reached: Reached) -> Reached:
        """Fill in the rows' columns, for as many trees as `reached` has lines."""
        first_node = self._trees.first_node[first_tree : first_tree + len(reached.leaves) + 1]
        trees = self._trees.splits, self._trees.nodes.value, first_node
        if self._batch is None:
            walk_together(*trees, self._rows, np.empty((2, len(self._rows)), np.uint32), reached)
        else:
            room = new_room(self._batch, (first_node[1:] - first_node[:-1]).max())
            walk_abreast(*trees, self._batch, room, reached)
        return reached


class Walk:
    """Rows that are made ready once, and then go down one run of trees after another.

    If they start with the training rows, `count_draws` may say how often some trees drew those.
    """

    def __init__(
        self,
        model: Any,
        rows: Floats,
        n_trees: int,
        *,
        leaves: bool = False,
        values: bool = False,
        votes: bool = False,
        count_draws: Callable[[range], Integers] | None = None,
    ) -> None:
        n_drawable = model.data.n_rows if count_draws else 0
        self._widths = len(rows) * leaves, len(rows) * values, len(rows) * votes, n_drawable
        self._count_draws = count_draws
        recalled = False
        y = model.data.y if recalled else _NO_ROWS
        blocks = even_blocks(range(len(rows)), _rows_per_block(model))

        def prepare(part: range) -> list[tuple[int, _Block]]:
            return [
                (these.start, _Block(model, rows[these], n_trees, y[these]))
                for these in blocks[part.start : part.stop]
            ]

        with running():  # too brief to have progress of its own
            parts = in_parts(len(blocks), 3e-9 * rows.size, prepare)
        self._blocks = [block for part in parts for block in part]
        # Parts as long as they may be keep a block in cache for more trees.
        speed = ABREAST_SPEED if all(block.goes_abreast for _, block in self._blocks) else 1
        self._seconds_per_tree = _seconds(model, rows) / model.n_trees / speed

    def reach(self, trees: range) -> Reached:
        reached = new_reached(len(trees), *self._widths)

        def walk(part: range) -> None:
            lines = slice(part.start, part.stop)
            if self._count_draws:
                _note_left_out(self._count_draws, trees[lines], reached.left_out[lines])
            for first_row, block in self._blocks:
                block.walk(trees[lines].start, part_of(reached, lines, first_row))

        in_parts(len(trees), self._seconds_per_tree * len(trees), walk)
        return reached


def reach_leaves(model: Any, rows: Floats, trees: range) -> Integers:
    if len(rows) == 1:  # the query, for which planning would take longer than the walk
        return _Block(model, rows, len(trees)).walk(trees.start, new_reached(len(trees), 1)).leaves
    return Walk(model, rows, len(trees), leaves=True).reach(trees).leaves


def sum_terms(model: Any, rows: Floats) -> Floats:
    totals, terms = np.tile(model.start, (len(rows), 1)), model.contributions
    block_size = _rows_per_block(model)

    def add_up(part: range) -> None:
        for these in even_blocks(part, block_size):
            block, n_rows = _Block(model, rows[these], model.n_trees), these.stop - these.start
            run = min(model.n_trees, math.ceil(CELLS_IN_CACHE / n_rows))
            for first in range(0, model.n_trees, run):
                report_progress(first / model.n_trees)
                reached = new_reached(min(run, model.n_trees - first), n_rows)
                add_leaves(terms, block.walk(first, reached).leaves, totals[these])

    in_parts(len(rows), _seconds(model, rows), add_up, block_size)
    return totals


def _note_left_out(
    count_draws: Callable[[range], Integers], trees: range, left_out: Integers
) -> None:
    run = math.ceil(CELLS_IN_CACHE / left_out.shape[1])
    for first in range(0, len(trees), run):
        lines = slice(first, first + run)
        np.equal(count_draws(trees[lines]), 0, out=left_out[lines].view(bool))


def _seconds(model: Any, rows: Floats) -> float:
    """For the query alone, making the estimate would take longer than the walk."""
    return (
        4e-9 * len(rows) * model.n_trees * (2 + 1.3 * math.log2(_nodes_per_tree(model)))
        if len(rows) > 1
        else 0.0
    )


def _rows_per_block(model: Any) -> int:
    """More for large trees, since each block pays once for every node."""
    n_features = model.data.n_features
    wanted = max(BLOCK_VALUES / n_features, 4 * _nodes_per_tree(model), 8 * FEWEST_ABREAST)
    return math.ceil(min(wanted, MOST_BLOCK_VALUES / n_features))


def _nodes_per_tree(model: Any) -> float:
    return float(model.trees.n_nodes / model.n_trees)

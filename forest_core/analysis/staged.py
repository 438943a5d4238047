"""What a model says after each of its rounds, from one walk down its trees.

A round is one tree, except in gradient boosting on over two classes, where it is one per class.
"""

from collections.abc import Callable
from typing import TypeVar

import numpy as np

from forest_core import cost
from forest_core.arrays import Floats, Integers
from forest_core.model import Model
from forest_core.threads import in_parts

Result = TypeVar("Result")

# Rounds x rows x columns held at once by each thread: 2 MB.
CELLS_PER_BLOCK = 2**18
SECONDS_PER_CELL = 2e-8


def count_rounds(model: Model) -> int:
    return model.n_trees // model.trees_per_round


def leaf_terms(model: Model, leaves: Integers) -> Floats:
    """(n_rounds, n_rows, n_columns): what each round adds to the totals, from `model.leaves`."""
    n_trees, n_rows = leaves.shape
    values: Floats = model.trees.nodes.value[leaves]
    if not model.trees_vote:
        return values.reshape(count_rounds(model), model.trees_per_round, n_rows).transpose(0, 2, 1)
    n_classes = model.data.n_classes
    if model.combine == "shares":
        flat = leaves.ravel()
        shares = model.trees.class_weights(flat, n_classes) / model.trees.nodes.weight[flat, None]
        return shares.reshape(n_trees, n_rows, n_classes)
    votes: Floats = (values[..., None] == np.arange(n_classes)).astype(np.float64)
    return votes if model.tree_weights is None else votes * model.tree_weights[:, None, None]


def staged_totals(model: Model, rows: Floats) -> Floats:
    """(n_rounds, n_rows, n_columns): entry k is `model.first(k + 1).totals(rows)`."""
    terms = leaf_terms(model, model.leaves(rows))
    terms[0] += model.start
    return terms.cumsum(axis=0)


def staged_outputs(model: Model, rows: Floats) -> Floats:
    """(n_rounds, n_rows, n_outputs): entry k is `model.first(k + 1).evaluate(rows)`.

    All of it is held at once. For many rows use `measure_stages`.
    """
    totals = staged_totals(model, rows)
    if model.combine in ("sum", "weighted_vote"):
        return model.finish(totals)
    return totals / np.arange(1, len(totals) + 1)[:, None, None]


def measure_stages(
    model: Model, rows: Floats, measure: Callable[[slice, Floats], Result]
) -> list[Result]:
    """`measure(block, staged_outputs(model, rows[block]))` for each block of rows, in order.

    Blocks are small, and the same with any number of threads, so sums over them are too.
    """
    size = max(1, CELLS_PER_BLOCK // (count_rounds(model) * (model.data.n_classes or 1)))
    blocks = [slice(first, first + size) for first in range(0, len(rows), size)]

    def work(part: range) -> list[Result]:
        these = blocks[part.start : part.stop]
        return [measure(block, staged_outputs(model, rows[block])) for block in these]

    if not blocks:
        return []
    cells = count_rounds(model) * len(rows) * (model.data.n_classes or 1)
    seconds = cost.walking_seconds(model.data, model.settings, len(rows)) + SECONDS_PER_CELL * cells
    return [result for part in in_parts(len(blocks), seconds, work) for result in part]

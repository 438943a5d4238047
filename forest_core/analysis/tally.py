"""A running count of what trees say about some rows, in which any tree can sit any row out."""

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.layout import Terms
from forest_core.kernels.scorer import (
    LARGEST,
    LEADER,
    MEAN,
    SIGN,
    SUM,
    Rule,
    Standing,
    count_trees,
)
from forest_core.model import Model


class Tally:
    """Once every tree is counted for a row, its prediction is the model's."""

    def __init__(self, model: Model, n_rows: int) -> None:
        self._terms, self._rule = model.terms, _rule(model)
        self._one_each = model.combine != "shares"
        self.totals = np.tile(model.start, (n_rows, 1))
        self.n_trees = np.zeros(n_rows, np.int32)
        self.predictions = np.full(n_rows, np.nan)

    def add(self, leaves: Integers, counted: Flags | None = None) -> Floats:
        """Count whole rounds of `model.leaves`. Gives (n_rounds, n_rows) predictions, or NaN."""
        counted = np.ones(leaves.shape, bool) if counted is None else np.ascontiguousarray(counted)
        staged = np.empty((len(leaves) // self._rule.trees_per_round, leaves.shape[1]))
        standing = Standing(self.totals, self.n_trees, self.predictions)
        terms, leaves = _in_order(self._terms, leaves) if self._one_each else (self._terms, leaves)
        count_trees(terms, self._rule, leaves, counted, standing, staged)
        return staged

    @property
    def means(self) -> Floats:
        """(n_rows, n_columns): a forest's vote fractions or mean; NaN where no tree counted."""
        means: Floats = self.totals / np.where(self.n_trees, self.n_trees, np.nan)[:, None]
        return means


def _in_order(terms: Terms, leaves: Integers) -> tuple[Terms, Integers]:
    """Each leaf's one term, fetched ahead: met one by one, every term is a wait for memory."""
    first, flat = np.arange(leaves.size + 1, dtype=np.uint32), leaves.ravel().astype(np.intp)
    fetched = Terms(first, terms.column.take(flat), terms.amount.take(flat))
    return fetched, first[:-1].reshape(leaves.shape)


def _rule(model: Model) -> Rule:
    n_classes = model.data.n_classes
    if model.combine == "sum":
        kind = {0: SUM, 2: SIGN}.get(n_classes, LARGEST)
    else:
        kind = LEADER if n_classes else MEAN
    return Rule(kind, model.trees_per_round, 0.0 if model.imported else 1e-12)

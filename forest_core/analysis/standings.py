"""The two ways of keeping some rows' predictions up to date: by counting votes, or by sums."""

import math
from typing import Literal, NamedTuple

import numpy as np

from forest_core.arrays import Floats
from forest_core.kernels import scorer
from forest_core.kernels.counter import LAST_CLASS, VOTE, count_votes, new_count
from forest_core.kernels.layout import Terms
from forest_core.kernels.reached import Reached
from forest_core.model import Model

Loss = Literal["squared_error", "log_loss", "error_rate"]

_LOSSES = {
    "squared_error": scorer.SQUARED_ERROR,
    "log_loss": scorer.LOG_LOSS,
    "error_rate": scorer.MISTAKES,
}
_NO_TERMS = Terms(np.empty(0, np.uint32), np.empty(0, np.int32), np.empty(0))


class Counting(NamedTuple):
    out_of_bag: bool  # a tree counts only for the rows that it left out
    alone: bool  # a tree takes the place of the one before, instead of joining it


def votes_fit_in_bytes(model: Model) -> bool:
    return model.combine == "vote" and model.data.n_classes <= LAST_CLASS + 1


class CountedVotes:
    """For a model whose votes fit in bytes. Its loss is the error rate."""

    def __init__(self, model: Model, y: Floats, counting: Counting) -> None:
        self._count, self._counting = new_count(y, model.data.n_classes), counting

    def add(self, reached: Reached, sums: Floats) -> None:
        count_votes(reached, *self._counting, self._count, sums)

    def predictions(self) -> Floats:
        highest = self._count.highest
        return np.where(highest >= VOTE, LAST_CLASS - highest % VOTE, np.nan)

    def totals_and_weight(self) -> tuple[Floats, Floats]:
        votes = (self._count.marks // VOTE).astype(np.float64)
        return votes, votes.sum(axis=0)


class Sums:
    """For any model. `centre` is near the mean of all the targets, in every block."""

    def __init__(
        self, model: Model, y: Floats, counting: Counting, loss: Loss, centre: float
    ) -> None:
        self._rule, self._n_added = _rule(model, counting), 0
        self._terms = model.contributions if self._rule.kind == scorer.SHARES else _NO_TERMS
        self._weights = np.ones(model.n_trees) if model.tree_weights is None else model.tree_weights
        self._ones = np.ones(len(y), np.uint8)
        totals = model.start[:, None].repeat(len(y), axis=1)
        self._standing = scorer.Standing(totals, *np.zeros((5, len(y))))
        distance = y - centre
        spread = np.array([distance.sum(), (distance * distance).sum()])
        self._targets = scorer.Targets(y, _LOSSES[loss], distance, spread)

    def add(self, reached: Reached, sums: Floats) -> None:
        first, self._n_added = self._n_added, self._n_added + len(reached.values)
        weights = self._weights[first : self._n_added]
        ballots = scorer.Ballots(reached, self._ones, weights, self._terms)
        scorer.score_rounds(self._rule, ballots, self._standing, self._targets, sums)

    def predictions(self) -> Floats:
        return self._standing.prediction

    def totals_and_weight(self) -> tuple[Floats, Floats]:
        return self._standing.totals, self._standing.weight


def _rule(model: Model, counting: Counting) -> scorer.Rule:
    kind = {"shares": scorer.SHARES, "mean": scorer.MEAN}.get(model.combine, scorer.VOTES)
    if model.combine == "sum":
        kind = {0: scorer.SUM, 2: scorer.SIGN}.get(model.data.n_classes, scorer.LARGEST)
    tie = model.tie_rule.tolerance
    if model.tie_rule.last_wins:
        # As in `Model.decide`: scikit-learn gives a score of exactly 0 to the second class.
        tie = -math.ulp(0.0) if kind == scorer.SIGN else 0.0
    kind = scorer.ALONE if counting.alone else kind
    return scorer.Rule(kind, model.trees_per_round, tie, counting.out_of_bag)

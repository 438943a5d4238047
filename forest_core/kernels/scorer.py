"""Scoring a model after each of its rounds, by keeping every row's prediction up to date."""

from typing import NamedTuple

import numpy as np

from forest_core.arrays import Flags, Floats, Integers
from forest_core.kernels.compiling import kernel, step
from forest_core.kernels.layout import Terms
from forest_core.kernels.walker import add_leaf

# How a row's totals become its prediction.
LEADER, MEAN, SUM, SIGN, LARGEST = range(5)


class Rule(NamedTuple):
    kind: int
    trees_per_round: int
    tie: float  # totals this close, for their size, are equal


class Standing(NamedTuple):
    """What the trees so far say of each row."""

    totals: Floats  # (n_rows, n_columns)
    n_trees: Integers  # how many have been counted
    prediction: Floats  # a class position or a number; NaN until a tree is counted


@kernel
def count_trees(
    terms: Terms,
    rule: Rule,
    leaves: Integers,
    counted: Flags,
    standing: Standing,
    predictions: Floats,
) -> None:
    """Add `leaves` (n_trees, n_rows) where `counted`; note the `predictions` after each round."""
    for tree in range(len(leaves)):
        ends_round = (tree + 1) % rule.trees_per_round == 0
        noted = predictions[tree // rule.trees_per_round]
        for row in range(leaves.shape[1]):
            if counted[tree, row]:
                add_leaf(terms, leaves[tree, row], standing.totals[row])
                standing.n_trees[row] += 1
                if ends_round:
                    _predict(terms, rule, leaves[tree, row], standing, row)
            noted[row] = standing.prediction[row]


@step
def _predict(terms: Terms, rule: Rule, leaf: int, standing: Standing, row: int) -> None:
    totals = standing.totals[row]
    if rule.kind == LEADER:
        # Votes only add up, so only a class that this leaf added to can take the lead.
        leader = np.uint32(standing.prediction[row] if standing.n_trees[row] > 1 else 0)
        for term in range(terms.first[leaf], terms.first[leaf + 1]):
            label = np.uint32(terms.column[term])
            lead, tie = totals[label] - totals[leader], rule.tie * totals[leader]
            leader = label if (lead > tie) | ((lead >= -tie) & (label < leader)) else leader
        standing.prediction[row] = leader
    elif rule.kind == LARGEST:
        largest = 0
        for column in range(len(totals)):
            largest = column if totals[column] > totals[largest] + rule.tie else largest
        standing.prediction[row] = largest
    elif rule.kind == SIGN:
        standing.prediction[row] = totals[0] > rule.tie
    else:
        standing.prediction[row] = totals[0] / (standing.n_trees[row] if rule.kind == MEAN else 1)


@kernel
def add_losses(y: Floats, centre: float, predictions: Floats, sums: Floats) -> None:
    """Sum over the rows that each run of `predictions` (n_runs, n_rows) has not left as NaN.

    A row of `sums` gets their count and loss, then their distances from `centre` and the squares
    of those, for r2. `centre` is NaN for classes, where the loss is the number of mistakes.
    """
    for run in range(len(predictions)):
        predicted = predictions[run]
        n_rows, n_right, loss, total, squares = 0, 0, 0.0, 0.0, 0.0
        for row in range(len(y)):
            n_rows += not np.isnan(predicted[row])
            n_right += predicted[row] == y[row]
        if np.isnan(centre):
            loss = n_rows - n_right
        else:
            for row in range(len(y)):
                unscored = np.isnan(predicted[row])
                miss = 0.0 if unscored else predicted[row] - y[row]
                distance = 0.0 if unscored else y[row] - centre
                loss += miss * miss
                total += distance
                squares += distance * distance
        sums[run, 0], sums[run, 1], sums[run, 2], sums[run, 3] = n_rows, loss, total, squares

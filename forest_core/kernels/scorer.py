"""Scoring a model after each of its rounds, by keeping every row's prediction up to date."""

import math
from typing import Any, NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.compiling import kernel, step
from forest_core.kernels.layout import Terms
from forest_core.kernels.walker import add_leaf

# How a row's totals become its prediction. Leaves have one term each, except under SHARES.
# ALONE keeps no totals: the prediction is the latest tree's own.
VOTES, SHARES, MEAN, SUM, SIGN, LARGEST, ALONE = range(7)
MISTAKES, SQUARED_ERROR, LOG_LOSS = range(3)

# That of a score of one machine epsilon, where scikit-learn stops too.
LARGEST_LOG_LOSS = 52 * math.log(2)


class Rule(NamedTuple):
    kind: int
    trees_per_round: int
    tie: float  # totals this close, for their size, are equal


class Reached(NamedTuple):
    """Where whole rounds of trees send some rows, of which a `Standing` holds a run."""

    leaves: Integers  # (n_trees, n_rows)
    counted: Integers  # 1 where a tree counts for a row, or else 0; one line may serve all trees
    first_row: int


class Standing(NamedTuple):
    """What the trees so far say of each row."""

    totals: Floats  # (n_rows, n_columns)
    n_trees: Integers  # how many have been counted
    leader: Integers  # the class that is ahead, under VOTES and SHARES
    prediction: Floats  # a class position or a number; NaN until a tree is counted


class Targets(NamedTuple):
    y: Floats
    loss: int
    centre: float  # near the mean of `y`, so that an offset does not drown its spread


@kernel
def score_rounds(
    terms: Terms, rule: Rule, reached: Reached, standing: Standing, targets: Targets, sums: Floats
) -> None:
    """Count the trees, and after each round fill a line of `sums` (n_rounds, 4).

    It gets the number of rows with a prediction and their loss; then, for r2, the sum of their
    targets' distances from the centre and of the squares of those.
    """
    first, stop = reached.first_row, reached.first_row + len(targets.y)
    for tree in range(len(reached.leaves)):
        leaves = reached.leaves[tree, first:stop]
        counted = reached.counted[tree % len(reached.counted), first:stop]
        _add_tree(terms, rule, tree % rule.trees_per_round, leaves, counted, standing)
        if (tree + 1) % rule.trees_per_round == 0:
            _predict(rule, standing)
            _add_losses(targets, standing, sums[tree // rule.trees_per_round])


@step
def _add_tree(
    terms: Terms, rule: Rule, column: int, leaves: Integers, counted: Integers, standing: Standing
) -> None:
    """Which rows count is a coin toss, so one that does not has 0 added, and is not skipped."""
    totals = standing.totals
    if rule.kind == VOTES:
        for row in range(len(leaves)):
            label = np.uint32(terms.column[leaves[row]])
            totals[row, label] += terms.amount[leaves[row]] * counted[row]
            _challenge(rule.tie, label, standing, row)
    elif rule.kind == SHARES:
        for row in range(len(leaves)):
            if counted[row]:
                add_leaf(terms, leaves[row], totals[row])
                for term in range(terms.first[leaves[row]], terms.first[leaves[row] + 1]):
                    _challenge(rule.tie, np.uint32(terms.column[term]), standing, row)
    elif rule.kind == ALONE:
        for row in range(len(leaves)):
            standing.prediction[row], standing.n_trees[row] = terms.amount[leaves[row]], 0
    else:
        for row in range(len(leaves)):
            totals[row, np.uint32(column)] += terms.amount[leaves[row]] * counted[row]
    for row in range(len(leaves)):
        standing.n_trees[row] += counted[row]


@step
def _challenge(tie: float, label: Any, standing: Standing, row: int) -> None:
    """Votes only add up, so only a class that was just added to can take the lead."""
    leader = standing.leader[row]
    lead = standing.totals[row, label] - standing.totals[row, leader]
    margin = tie * standing.totals[row, leader]
    takes_lead = (lead > margin) | ((lead >= -margin) & (label < leader))
    standing.leader[row] = label if takes_lead else leader


@step
def _predict(rule: Rule, standing: Standing) -> None:
    totals, n_trees, leader, prediction = standing
    if rule.kind <= SHARES:
        for row in range(len(totals)):
            prediction[row] = leader[row]
    elif rule.kind == MEAN:
        for row in range(len(totals)):
            prediction[row] = totals[row, 0] / n_trees[row]
    elif rule.kind == SUM:
        for row in range(len(totals)):
            prediction[row] = totals[row, 0]
    elif rule.kind == SIGN:
        for row in range(len(totals)):
            prediction[row] = totals[row, 0] > rule.tie
    elif rule.kind == LARGEST:
        for row in range(len(totals)):
            best = 0
            for column in range(totals.shape[1]):
                best = column if totals[row, column] > totals[row, best] + rule.tie else best
            prediction[row] = best
    for row in range(len(totals)):
        prediction[row] += 0.0 if n_trees[row] else np.nan


@step
def _add_losses(targets: Targets, standing: Standing, sums: Floats) -> None:
    y, prediction = targets.y, standing.prediction
    n_rows, n_right, loss, total, squares = 0, 0, 0.0, 0.0, 0.0
    for row in range(len(y)):
        n_rows += not np.isnan(prediction[row])
        n_right += prediction[row] == y[row]
    if targets.loss == MISTAKES:
        loss = n_rows - n_right
    elif targets.loss == LOG_LOSS:
        for row in range(len(y)):
            loss += _log_loss(standing.totals[row], int(y[row]), int(prediction[row]))
    else:
        for row in range(len(y)):
            unscored = np.isnan(prediction[row])
            miss = 0.0 if unscored else prediction[row] - y[row]
            distance = 0.0 if unscored else y[row] - targets.centre
            loss += miss * miss
            total += distance
            squares += distance * distance
    sums[0], sums[1], sums[2], sums[3] = n_rows, loss, total, squares


@step
def _log_loss(scores: Floats, label: int, highest: int) -> float:
    """From gradient boosting's raw scores: the log odds of two classes, or one for each of more."""
    if len(scores) == 1:
        return min(math.log(1 + math.exp(scores[0] * (1 - 2 * label))), LARGEST_LOG_LOSS)
    odds = 0.0
    for column in range(len(scores)):
        odds += math.exp(scores[column] - scores[highest])
    return float(min(math.log(odds) + (scores[highest] - scores[label]), LARGEST_LOG_LOSS))

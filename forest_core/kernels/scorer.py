"""Scoring a model after each of its rounds, by keeping every row's prediction up to date."""

import math
from typing import Any, NamedTuple

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import kernel, step
from forest_core.kernels.layout import Terms
from forest_core.kernels.reached import Reached, line_of
from forest_core.kernels.walker import add_leaf

# How a row's totals become its prediction. Only SHARES needs the leaves and their terms; the rest
# need the leaves' values. ALONE keeps no totals: the prediction is the latest tree's own.
VOTES, SHARES, MEAN, SUM, SIGN, LARGEST, ALONE = range(7)
MISTAKES, SQUARED_ERROR, LOG_LOSS = range(3)

# That of a score of one machine epsilon, where scikit-learn stops too.
LARGEST_LOG_LOSS = 52 * math.log(2)


class Rule(NamedTuple):
    kind: int
    trees_per_round: int
    tie: float  # totals this close, for their size, are equal
    out_of_bag: bool  # whether a tree counts only for the rows that it left out


class Ballots(NamedTuple):
    """What whole rounds of trees say about some rows, of which a `Standing` holds a run."""

    reached: Reached
    ones: Integers  # one for each row
    weight: Floats  # of each tree's vote
    terms: Terms


class Standing(NamedTuple):
    """What the trees so far say of each row."""

    totals: Floats  # (n_columns, n_rows)
    weight: Floats  # of the trees that have been counted
    leader: Floats  # the class that is ahead, under VOTES and SHARES
    leading: Floats  # its total
    prediction: Floats  # a class position or a number; NaN until a tree is counted
    room: Floats  # to work in


class _Line(NamedTuple):
    """What one tree says of the rows of a `Standing`."""

    leaves: Integers
    values: Floats
    counted: Integers  # 1 where the tree counts for the row, or else 0
    weight: float


class Targets(NamedTuple):
    y: Floats
    loss: int
    distance: Floats  # from near the mean of `y`, so that an offset does not drown its spread
    spread: Floats  # the sum of `distance`, and of its squares


@kernel
def score_rounds(
    rule: Rule, ballots: Ballots, standing: Standing, targets: Targets, sums: Floats
) -> None:
    """Count the trees, and after each round fill a line of `sums` (n_rounds, 4).

    It gets the number of rows with a prediction and their loss; then, for r2, the sum of their
    targets' distances and of the squares of those.
    """
    for tree in range(len(ballots.weight)):
        leaves, values, _, left_out = line_of(ballots.reached, tree)
        counted = left_out if rule.out_of_bag else ballots.ones
        line = _Line(leaves, values, counted, ballots.weight[tree])
        _add_tree(rule, ballots.terms, line, tree % rule.trees_per_round, standing)
        if (tree + 1) % rule.trees_per_round:
            continue
        its_sums = sums[tree // rule.trees_per_round]
        # With its kind spelled out, a call is compiled apart and takes several rows at once.
        if rule.kind <= SHARES:
            _add_losses(VOTES, rule.tie, line, standing, targets, its_sums)
        elif rule.kind == MEAN:
            _add_losses(MEAN, rule.tie, line, standing, targets, its_sums)
        elif rule.kind == ALONE:
            _add_losses(ALONE, rule.tie, line, standing, targets, its_sums)
        else:
            _add_losses(rule.kind, rule.tie, line, standing, targets, its_sums)
        if tree + 1 == len(ballots.weight):
            for row in range(len(targets.y)):
                standing.prediction[row] = _predict(rule.kind, rule.tie, line, standing, row)


@step
def _add_tree(rule: Rule, terms: Terms, line: _Line, column: int, standing: Standing) -> None:
    """Which rows count is a coin toss, so one that does not has 0 added, and is not skipped."""
    totals, weight, room = standing.totals, standing.weight, standing.room
    if rule.kind == SHARES:
        for row in range(len(weight)):
            if line.counted[row]:
                _add_shares(terms, line.leaves[row], rule.tie, standing, row)
                weight[row] += 1
    elif rule.kind == VOTES:
        for row in range(len(weight)):
            room[row] = line.weight * line.counted[row]
            weight[row] += room[row]
        for row in range(len(weight)):
            label = np.uint32(line.values[row])
            room[row] = totals[label, row] = totals[label, row] + room[row]
        for row in range(len(weight)):
            _challenge(rule.tie, line.values[row], room[row], standing, row)
    elif rule.kind != ALONE:
        total = totals[column]
        for row in range(len(weight)):
            total[row] += line.counted[row] * line.values[row]
            weight[row] += line.counted[row]


@step
def _add_shares(terms: Terms, leaf: int, tie: float, standing: Standing, row: int) -> None:
    add_leaf(terms, leaf, standing.totals[:, row])
    for term in range(terms.first[leaf], terms.first[leaf + 1]):
        label = terms.column[term]
        _challenge(tie, float(label), standing.totals[label, row], standing, row)


@step
def _challenge(tie: float, label: float, total: float, standing: Standing, row: int) -> None:
    """Votes only add up, so only a class that was just added to can take the lead."""
    leader, leading = standing.leader[row], standing.leading[row]
    lead, margin = total - leading, tie * leading
    leads = (lead > margin) | ((lead >= -margin) & (label <= leader))
    standing.leader[row] = label if leads else leader
    standing.leading[row] = total if leads else leading


@step
def _predict(kind: int, tie: float, line: _Line, standing: Standing, row: int) -> Any:
    totals, weight = standing.totals, standing.weight[row]
    if kind == ALONE:
        return line.values[row] + (0.0 if line.counted[row] else np.nan)
    if kind == MEAN:
        return totals[0, row] / weight  # with no tree this is 0 / 0, so NaN
    if kind == SUM:
        return totals[0, row]
    if kind == SIGN:
        return 1.0 if totals[0, row] > tie else 0.0
    if kind == LARGEST:
        best = 0
        for column in range(len(totals)):
            best = column if totals[column, row] > totals[best, row] + tie else best
        return float(best)
    return standing.leader[row] + (0.0 if weight else np.nan)


@step
def _add_losses(
    kind: int, tie: float, line: _Line, standing: Standing, targets: Targets, sums: Floats
) -> None:
    y, n_rows, loss, total, squares = targets.y, 0, 0.0, targets.spread[0], targets.spread[1]
    if targets.loss == MISTAKES:
        n_right = 0
        for row in range(len(y)):
            prediction = _predict(kind, tie, line, standing, row)
            n_rows += not np.isnan(prediction)
            n_right += prediction == y[row]
        loss = n_rows - n_right
    elif targets.loss == LOG_LOSS:
        for row in range(len(y)):
            highest = int(_predict(kind, tie, line, standing, row))
            loss += _log_loss(standing.totals[:, row], int(y[row]), highest)
        n_rows = len(y)
    else:
        for row in range(len(y)):
            miss = _predict(kind, tie, line, standing, row) - y[row]
            n_rows += not np.isnan(miss)
            standing.room[row] = 0.0 if np.isnan(miss) else miss * miss
        loss = _fold(standing.room)
        if n_rows < len(y):
            total = squares = 0.0
            for row in range(len(y)):
                scored = line.counted[row] if kind == ALONE else standing.weight[row] > 0
                total += targets.distance[row] * scored
                squares += targets.distance[row] * targets.distance[row] * scored
    sums[0], sums[1], sums[2], sums[3] = n_rows, loss, total, squares


@step
def _fold(numbers: Floats) -> float:
    """The sum, by adding the back half onto the front until one is left. Overwrites `numbers`."""
    while len(numbers) > 1:
        front, back = numbers[: (len(numbers) + 1) // 2], numbers[(len(numbers) + 1) // 2 :]
        for index in range(len(back)):
            front[index] += back[index]
        numbers = front
    return float(numbers[0])


@step
def _log_loss(scores: Floats, label: int, highest: int) -> float:
    """From gradient boosting's raw scores: the log odds of two classes, or one for each of more."""
    if len(scores) == 1:
        return min(math.log(1 + math.exp(scores[0] * (1 - 2 * label))), LARGEST_LOG_LOSS)
    odds = 0.0
    for column in range(len(scores)):
        odds += math.exp(scores[column] - scores[highest])
    return float(min(math.log(odds) + (scores[highest] - scores[label]), LARGEST_LOG_LOSS))

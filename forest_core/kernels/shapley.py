"""Exact path-dependent Shapley values, by quadrature.

Let each feature of a row be known with chance t. At a split on a known feature the row goes its own
way; on an unknown one it goes both ways, in the proportions of the training rows. A feature's
Shapley value is what knowing it adds to the expected output, averaged over t from 0 to 1. That is a
polynomial in t, so a few Gauss-Legendre points give its average exactly.

All that is kept for a node is chances and means of leaves, so no error builds up in a deep tree.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats, Integers
from forest_core.kernels.jit import inline, kernel
from forest_core.kernels.layout import LEAF, Contributions, Splits
from forest_core.kernels.predict import entries_of, goes_left

# A split on the path to the node in hand.
STEP = np.dtype(
    [
        ("feature", np.uint32),
        ("right", np.uint32),  # the right child
        ("share", np.float64),  # of the node's training rows, that went left
        ("passed", np.float64),  # the feature's entry in `Scratch.passed`, above this split
        ("passed_right", np.float64),  # and in its right subtree
        ("left_base", np.float64),  # the left subtree's output when no feature is known
    ]
)
# The same split at one point t of the quadrature.
STEP_AT_T = np.dtype(
    [
        ("t", np.float64),
        ("reach", np.float64),  # the chance of getting here, times the point's weight
        ("chance", np.float64),  # of going left from here
        ("slope", np.float64),  # the feature's credit for each unit of `left` over the right's mean
        ("left", np.float64),  # the left subtree's expected output
    ]
)
# In `Scratch.passed`: the path has left the row's own way at this feature, so it is not known.
UNKNOWN = -1.0
# Unsigned positions spare the check for a negative index, but only if what is added is unsigned.
ONE = np.uint64(1)


class Scratch(NamedTuple):
    passed: Floats  # (n_features,) the share of rows that the path's splits on a feature let by
    steps: NDArray[Any]  # (depth + 1,) of STEP
    at_t: NDArray[Any]  # (depth + 1, n_points) of STEP_AT_T
    mean: Floats  # (n_points,) the expected output of the subtree that was finished last


def new_scratch(n_features: int, depth: int, points: Floats, weights: Floats) -> Scratch:
    at_t = np.zeros((depth + 1, len(points)), STEP_AT_T)
    at_t["t"], at_t["reach"] = points, weights
    return Scratch(np.ones(n_features), np.zeros(depth + 1, STEP), at_t, np.zeros(len(points)))


class Game(NamedTuple):
    """The output to share out: one column of the totals. `cover` is each node's training weight."""

    splits: Splits
    cover: Floats
    contributions: Contributions
    column: int


@kernel
def add_shapley_values(
    game: Game, roots: Integers, rows: Floats, scratch: Scratch, values: Floats, bases: Floats
) -> None:
    """Add to `values` (n_trees, n_rows, n_features), and give each tree's average in `bases`."""
    for tree in range(len(roots)):
        for row in range(len(rows)):
            bases[tree] = _visit_tree(game, roots[tree], rows[row], scratch, values[tree, row])


@inline
def _visit_tree(game: Game, root: int, row: Floats, scratch: Scratch, values: Floats) -> float:
    """Nodes lie in depth-first order, so the next one to visit is always the next in memory."""
    node, depth = np.uint64(root), np.uint64(0)
    while True:
        if game.splits.feature[node] != LEAF:
            _go_left(game, node, row, scratch, depth)
            node, depth = node + ONE, depth + ONE
            continue
        base = 0.0
        for entry in entries_of(game.contributions, node):
            is_wanted = game.contributions.column[entry] == game.column
            base += game.contributions.amount[entry] * is_wanted
        for point in _points(scratch):
            scratch.mean[point] = base
        node += ONE
        while depth and scratch.steps[depth - ONE]["right"] != node:
            depth -= ONE
            base = _go_up(scratch, depth, base, values)
        if not depth:
            return base
        _go_right(scratch, depth - ONE, base)


@inline
def _points(scratch: Scratch) -> range:
    return range(np.uint64(len(scratch.mean)))


@inline
def _go_left(game: Game, node: Any, row: Floats, scratch: Scratch, depth: Any) -> None:
    splits, step = game.splits, scratch.steps[depth]
    feature, right = np.uint32(splits.feature[node]), node + splits.right[node]
    share = game.cover[node + ONE] / (game.cover[node + ONE] + game.cover[right])
    passed = scratch.passed[feature]
    step["feature"], step["right"], step["share"], step["passed"] = feature, right, share, passed

    left = goes_left(splits, node, splits.threshold[node], row[feature])
    may_be_known = passed != UNKNOWN
    scratch.passed[feature] = passed * share if may_be_known & left else UNKNOWN
    step["passed_right"] = passed * (1 - share) if may_be_known & (not left) else UNKNOWN
    own_way = 1.0 * left if may_be_known else share
    pull = passed * (own_way - share)
    for point in _points(scratch):
        here = scratch.at_t[depth, point]
        # The path's splits on this feature let the row by if it is known, or else by luck.
        per_chance = 1 / (here["t"] + (1 - here["t"]) * abs(passed))
        here["chance"] = own_way - (1 - here["t"]) * pull * per_chance
        here["slope"] = here["reach"] * pull * per_chance * per_chance
        scratch.at_t[depth + ONE, point]["reach"] = here["reach"] * here["chance"]


@inline
def _go_right(scratch: Scratch, depth: Any, left_base: float) -> None:
    step = scratch.steps[depth]
    step["left_base"] = left_base
    scratch.passed[step["feature"]] = step["passed_right"]
    for point in _points(scratch):
        here = scratch.at_t[depth, point]
        here["left"] = scratch.mean[point]
        scratch.at_t[depth + ONE, point]["reach"] = here["reach"] * (1 - here["chance"])


@inline
def _go_up(scratch: Scratch, depth: Any, right_base: float, values: Floats) -> float:
    """Both subtrees are finished: credit the split's feature, and join their means."""
    step, credit = scratch.steps[depth], 0.0
    for point in _points(scratch):
        here = scratch.at_t[depth, point]
        gap = here["left"] - scratch.mean[point]
        credit += here["slope"] * gap
        scratch.mean[point] += here["chance"] * gap
    values[step["feature"]] += credit
    scratch.passed[step["feature"]] = step["passed"]
    return float(right_base + step["share"] * (step["left_base"] - right_base))

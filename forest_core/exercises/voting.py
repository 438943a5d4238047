"""Exercises on how a forest's votes are counted."""

import numpy as np

from forest_core.examples.generated import ROBOT_CLASSES
from forest_core.exercises.exercise import (
    Exercise,
    GivenTable,
    WorkingStep,
    ask_number,
    ask_one,
    ask_several,
    equals,
    listed,
)
from forest_core.exercises.rng import Rng
from forest_core.exercises.robot import OBSTACLE, ROBOT, ROWS, TIE_RULE, class_counts, robot_forest
from forest_core.model import Model
from forest_core.trees.tree import Node


def _leaves(model: Model, point: list[float]) -> list[Node]:
    trees = [model.tree(number + 1) for number in range(model.n_trees)]
    return [tree.nodes([tree.leaf(np.array(point, float))])[0] for tree in trees]


def close_vote(rng: Rng) -> Exercise | None:
    # A tie always has the same winner, so in half of the sets one vote decides.
    obstacle_lead = rng.pick_once([0, 0, 0, 1, 1, -1])
    n_trees = rng.pick([4, 6]) + abs(obstacle_lead)
    model, link = robot_forest(rng, n_trees=n_trees, max_depth=1)
    grid = [[float(across), float(up)] for across in range(1, 10) for up in range(1, 10)]
    n_obstacle = (n_trees + obstacle_lead) // 2
    close = np.flatnonzero(model.vote_fractions(grid)[:, 1] == n_obstacle / n_trees).tolist()
    if not close:
        return None
    point = grid[rng.pick(close)]
    leaves, soft = _leaves(model, point), model.with_voting("soft")
    share = soft.vote_fractions([point])[0, 1]
    if abs(share - 0.5) < 0.01:
        return None  # too close to call from rounded figures
    hard_decision, soft_decision = model.predict([point])[0], soft.predict([point])[0]
    counts = [class_counts(leaf) for leaf in leaves]
    voters = [number for number, leaf in enumerate(leaves, 1) if leaf.vote == 1]
    shares = listed((f"{pair[1]}/{sum(pair)}" for pair in counts), " + ")
    if obstacle_lead:
        outcome = f"That is {n_obstacle} of {n_trees} votes for {OBSTACLE}. {hard_decision} wins."
    else:
        outcome = (
            f"That is {n_obstacle} votes each. The tie goes to the first class, "
            f"{hard_decision}: a convention, not evidence."
        )
    return Exercise(
        "A close vote",
        f"A query reaches one leaf in each of {n_trees} trees. {TIE_RULE}",
        [
            GivenTable(
                "The draws in each leaf reached",
                ["Tree", *ROBOT_CLASSES],
                [[number, *pair] for number, pair in enumerate(counts, 1)],
            )
        ],
        [
            ask_several(f"Which trees vote {OBSTACLE}?", voters, range(1, n_trees + 1)),
            ask_one("What does the forest decide, by votes?", hard_decision, ROBOT_CLASSES),
            ask_number(f"The mean of the leaves’ shares of {OBSTACLE}", share),
            ask_one("What would it decide by those shares?", soft_decision, ROBOT_CLASSES),
        ],
        [
            WorkingStep(
                "Each leaf votes for its majority, however small.",
                [f"tree {n}: {ROBOT_CLASSES[int(leaf.vote)]}" for n, leaf in enumerate(leaves, 1)],
            ),
            WorkingStep(outcome),
            WorkingStep(
                "Averaging the leaves’ shares, as scikit-learn does, keeps what a vote throws "
                "away: how one-sided each leaf is.",
                [f"({shares}) / {n_trees} {equals(share)}"],
            ),
            WorkingStep(
                f"That is {'above' if share > 0.5 else 'below'} one half, so the shares say "
                f"{soft_decision}, {'as' if soft_decision == hard_decision else 'unlike'} the votes"
                f"{' did' * (soft_decision == hard_decision)}."
            ),
        ],
        link | {"point": point},
    )


def out_of_bag(rng: Rng) -> Exercise | None:
    n_trees, row = 7, rng.pick(ROWS)
    model, link = robot_forest(rng, n_trees=n_trees)
    draws, point = model.draw_counts(), ROBOT.X[row - 1].tolist()
    assert draws is not None
    voters = (np.flatnonzero(draws[:, row - 1] == 0) + 1).tolist()
    if len(voters) not in (3, 5):
        return None
    votes = [ROBOT_CLASSES[int(leaf.vote)] for leaf in _leaves(model, point)]
    counted = [votes[number - 1] for number in voters]
    if len(set(counted)) == 1:
        return None
    decision, truth = max(ROBOT_CLASSES, key=counted.count), ROBOT_CLASSES[int(ROBOT.y[row - 1])]
    whole = model.predict([point])[0]
    rows: list[list[str | int]] = [
        [number + 1, listed(np.repeat(ROWS, draws[number])), vote]
        for number, vote in enumerate(votes)
    ]
    return Exercise(
        "Out of bag",
        f"Row {row} is truly {truth}. Test the forest on it fairly, with no new data.",
        [
            GivenTable(
                f"Each tree’s sample, and its vote on row {row}", ["Tree", "Rows", "Vote"], rows
            )
        ],
        [
            ask_several(f"Which trees may vote on row {row}?", voters, range(1, n_trees + 1)),
            ask_number(f"How many of those vote {OBSTACLE}?", counted.count(OBSTACLE), 0),
            ask_one("What is the out-of-bag prediction?", decision, ROBOT_CLASSES),
        ],
        [
            WorkingStep(
                f"A tree that drew row {row} has seen the answer. Only those that left it out "
                "may vote.",
                [f"tree {number}: {votes[number - 1]}" for number in voters],
            ),
            WorkingStep(
                f"The majority of those is {decision}, which is "
                f"{'right' if decision == truth else 'wrong'}.",
                [listed(f"{counted.count(name)} {name}" for name in ROBOT_CLASSES)],
            ),
            WorkingStep(
                f"All {n_trees} trees together say {whole}, by {votes.count(whole)} votes to "
                f"{n_trees - votes.count(whole)}. That is no test, since "
                f"{n_trees - len(voters)} of them were trained on this row."
            ),
        ],
        link | {"point": point, "row": row, "view": "sample"},
    )

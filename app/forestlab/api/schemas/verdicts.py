"""What a model says about one point."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from forest_core.arrays import Floats, Integers
from forest_core.model import Model
from forest_core.trees.arrays import tidy_counts
from forestlab.api.base.fields import Counts, Label, Numbers, about


@dataclass
class Decision:
    prediction: Annotated[int | float, about("A class position, or the number.", 0)]
    label: Annotated[Label, about("The class's own label, or the number.", "Absent")]
    vote_counts: Annotated[
        list[int] | None, about("Trees voting for each class; null where trees don't vote.", [4, 1])
    ]
    vote_fractions: Annotated[
        list[float] | None,
        about(
            "Per class: the share of trees that agree, which is not a probability. With "
            "voting=soft, the mean leaf share; in boosting, the class's score.",
            [0.8, 0.2],
        ),
    ]
    start: Annotated[list[float] | None, about("What gradient boosting adds its trees to.", None)]
    tree_weights: Annotated[list[float] | None, about("Each tree's say in AdaBoost.", None)]


@dataclass
class Verdict(Decision):
    """With an entry per tree in each list, about the leaf that the point reaches."""

    votes: Numbers
    leaf_counts: list[list[int | float]] | None
    leaf_draws: Counts
    n_leaves: Counts


def describe_decision(model: Model, row: Floats, leaves: Integers) -> Decision:
    data, counts = model.data, None
    if model.trees_vote:
        votes = model.trees.nodes.value[leaves].astype(int)
        counts = np.bincount(votes, minlength=data.n_classes).tolist()
    totals = np.array([counts], float) if model.combine == "vote" else model.totals(row[None])
    outputs = model.finish(totals)
    prediction = model.decide(outputs)[0].item()
    return Decision(
        prediction=prediction,
        label=data.classes[prediction] if data.classes else prediction,
        vote_counts=counts,
        vote_fractions=outputs[0].tolist() if data.classes else None,
        start=model.start.tolist() if model.combine == "sum" else None,
        tree_weights=None if model.tree_weights is None else model.tree_weights.tolist(),
    )


def describe_verdict(model: Model, row: Floats) -> Verdict:
    trees, leaves = model.trees, model.leaves(row[None])[:, 0]
    votes, counts = trees.nodes.value[leaves], None
    if model.trees_vote:
        counts = tidy_counts(trees.class_weights(leaves, model.data.n_classes))
    return Verdict(
        **vars(describe_decision(model, row, leaves)),
        votes=votes.astype(int) if model.trees_vote else votes,
        leaf_counts=counts,
        leaf_draws=trees.nodes.draws[leaves],
        n_leaves=(np.diff(trees.first_node) + 1) // 2,
    )

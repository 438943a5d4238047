"""Bootstrap samples, and the votes of the trees that left a row out."""

from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np

from forest_core.analysis.out_of_bag import Bags, expected_left_out
from forest_core.arrays import Integers
from forest_core.model import Model
from forestlab.api.base.fields import Counts, Echo, Matrix, Numbers, about, array_schema


@dataclass
class BaggedRow:
    id: Annotated[int, about("From 1.", 4)]
    target: Annotated[int | float, about("A class position or a number.", 0)]
    n_trees: Annotated[int, about("How many of all the trees left it out.", 2)]
    prediction: Annotated[int | float | None, about("By those trees. Null if there are none.", 0)]
    vote_counts: Annotated[list[int] | None, about("Their votes, by class.", [2, 0])]
    vote_fractions: Annotated[list[float] | None, about("Their agreement, or mean leaf shares.")]


@dataclass
class LeftOut:
    by_tree: Annotated[Numbers, about("The share of all rows that each of all trees left out.")]
    mean: float
    n_draws: int
    expected: Annotated[float, about("(1 - 1/n)^draws, for n rows.", 0.352)]
    limit: Annotated[float, about("What that rises to as n grows: 1/e for n draws.", 0.368)]
    curve_rows: Annotated[Counts, about("A range of values of n.")]
    curve: Annotated[Numbers, about("The expected share at each.")]


@dataclass
class SampleReply:
    trees: Annotated[Counts, about("The trees listed, from 1.", [1, 2, 3, 4, 5])]
    rows: list[BaggedRow]
    draws: Annotated[Any, array_schema(2, "integer"), about("draws[tree][row], as listed.")]
    votes: Annotated[Matrix, about("votes[tree][row]: a class position or a number.")]
    left_out: LeftOut
    settings: Echo


@dataclass
class BaggedRowReply(BaggedRow):
    trees: Annotated[Counts, about("The trees that left it out, from 1.", [1, 3])]
    votes: Annotated[Numbers, about("What each of them says of it.", [0, 0])]
    settings: Echo


def describe_rows(model: Model, rows: Integers, bags: Bags) -> list[BaggedRow]:
    n_classes, described = model.data.n_classes, []
    plain = int if n_classes else float
    for at, row in enumerate(rows.tolist()):
        votes = bags.votes[bags.draws[:, at] == 0, at]
        one = BaggedRow(row + 1, plain(model.data.y[row]), len(votes), None, None, None)
        if n_classes:
            one.vote_counts = np.bincount(votes.astype(int), minlength=n_classes).tolist()
        if len(votes):
            one.prediction = plain(bags.out_of_bag.predictions[at])
            one.vote_fractions = bags.out_of_bag.outputs[at].tolist() if n_classes else None
        described.append(one)
    return described


def describe_left_out(model: Model, bags: Bags) -> LeftOut:
    """An imported forest may draw fewer rows than there are; the curve keeps its proportion."""
    n_rows = model.data.n_rows
    n_draws = n_rows if model.samples is None else model.samples.shape[1]
    sizes = np.unique(np.geomspace(2, max(1000, 2 * n_rows), 60).round().astype(int))
    return LeftOut(
        bags.left_out, float(bags.left_out.mean()), n_draws,
        float(expected_left_out(n_rows, n_draws)), float(np.exp(-n_draws / n_rows)),
        sizes, expected_left_out(sizes, sizes * n_draws / n_rows),
    )  # fmt: skip

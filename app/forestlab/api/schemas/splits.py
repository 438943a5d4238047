"""The splits open to one node."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from forest_core.analysis.node_rows import Division
from forest_core.analysis.splits import Cut, NodeSplits, positions
from forest_core.trees.tree import Node
from forestlab.api.base.fields import Counts, Echo, Numbers, NumbersOrNulls, about, array_schema

# Of the rows of a node, and of those times its features, how many are listed.
LISTED_ROWS = 600
LISTED_VALUES = 12_000
NOT_AS_TRAINED = (
    "The imported tree was grown on other rows, weights or another measure of impurity. These "
    "gains are of the rows stored with it, so its own split need not be the best of them."
)

Flags = Annotated[Any, array_schema(1, "boolean")]


@dataclass
class FeatureGains:
    feature: int
    candidate: Annotated[bool | None, about("Whether the node drew it. Null if unknown.", True)]
    thresholds: Annotated[
        Numbers,
        about(
            "Rising. Categories stand at 0, 1, 2... in the order of `categories`. If rows lack "
            "a number, a last threshold at its highest value sets those rows apart.",
            [1.5, 4.5, 7.5],
        ),
    ]
    gains: Annotated[Numbers, about("The fall in impurity at each.", [0.1667, 0.5, 0.1667])]
    allowed: Annotated[Flags, about("False where a side would be under min_samples_leaf.")]
    missing_left: Annotated[
        Flags | None, about("The better side for missing numbers. Null if the node has none.")
    ]
    categories: Annotated[list[str | None] | None, about("Null in the list stands for missing.")]
    n_cuts: Annotated[int, about("How many thresholds there are, listed or not.", 3)]
    best: Annotated[Cut | None, about("Null if no allowed threshold lowers impurity.")]
    values: Annotated[NumbersOrNulls, about("Where each listed row stands on the same scale.")]


@dataclass
class ListedRows:
    ids: Annotated[Counts, about("From 1.", [1, 2, 3, 4])]
    draws: Counts
    weights: Annotated[Numbers, about("The same as draws, except in AdaBoost.")]
    targets: Annotated[
        Numbers, about("Class positions or numbers; residuals in gradient boosting.")
    ]


@dataclass
class SplitsReply:
    tree: int
    n_nodes: int
    node: Node
    criterion: Literal["gini", "squared_error"]
    features: list[FeatureGains]
    winner: Annotated[Cut | None, about("The split that the tree made. Null at a leaf.")]
    best: Annotated[Cut | None, about("The best allowed split on any feature.")]
    excluded: Annotated[Cut | None, about("`best`, if it beats every candidate that was drawn.")]
    rows: ListedRows
    n_rows: Annotated[int, about("The node's distinct rows. Gains use all, listed or not.", 4)]
    thinned: Annotated[bool, about("Whether some thresholds or rows are not listed.", False)]
    notes: list[str]
    settings: Echo


@dataclass
class TrialReply(Division):
    feature: int
    threshold: float
    rule: Annotated[str, about("True of the rows that go left.", "x ≤ 1.5")]
    settings: Echo


def describe_splits(found: NodeSplits, every_row: bool, settings: Echo) -> SplitsReply:
    rows, n_rows = found.rows, len(found.rows.rows)
    most = n_rows if every_row else min(LISTED_ROWS, LISTED_VALUES // len(found.features) + 1)
    listed = np.linspace(0, n_rows - 1, min(n_rows, most)).round().astype(int)
    at, candidates = rows.rows[listed], rows.node.candidates
    drawn = set(candidates or ())
    features = [
        FeatureGains(
            **vars(cuts),
            candidate=None if candidates is None else cuts.feature in drawn,
            values=positions(rows, cuts, listed),
        )
        for cuts in found.features
    ]
    sample = rows.sample
    return SplitsReply(
        tree=rows.tree.number,
        n_nodes=rows.tree.n_nodes,
        node=rows.node,
        criterion="gini" if sample.n_classes else "squared_error",
        features=features,
        winner=found.winner,
        best=found.best,
        excluded=found.excluded,
        rows=ListedRows(at + 1, sample.draws[at], sample.weight[at], sample.target[at]),
        n_rows=n_rows,
        thinned=len(at) < n_rows or any(len(cuts.gains) < cuts.n_cuts for cuts in features),
        notes=[] if rows.as_trained else [NOT_AS_TRAINED],
        settings=settings,
    )

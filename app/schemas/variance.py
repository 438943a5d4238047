"""Replies about what changes from one training set to the next."""

from dataclasses import dataclass
from typing import Annotated

from app.schemas.common import Echo, Numbers, about
from app.schemas.maps import PackedMap

Sets = Annotated[int, about("How many fresh training sets were drawn.", 30)]


@dataclass
class MeasuredForest:
    max_features: int
    sigma2: Annotated[float, about("The variance of one tree's output.", 0.17)]
    rho: Annotated[
        float | None,
        about("The correlation of two trees that share a set. Null if trees never vary.", 0.2),
    ]
    observed: Annotated[
        Numbers, about("The variance of the average, for each of `tree_counts`.", [0.17, 0.1])
    ]
    predicted: Annotated[
        Numbers, about("rho * sigma2 + (1 - rho) * sigma2 / B, for the same B.", [0.17, 0.102])
    ]


@dataclass
class VarianceReply:
    settings: Echo
    sets: Sets
    tree_counts: Annotated[list[int], about("The numbers of trees averaged.", [1, 2])]
    forests: Annotated[list[MeasuredForest], about("One for each value of max_features.")]


@dataclass
class ErrorMap:
    mean: Annotated[float, about("The mean over fresh rows, not over the map's cells.", 0.04)]
    highest: Annotated[float, about("The largest cell.", 0.25)]
    map: PackedMap


@dataclass
class ModelErrors:
    n_trees: Annotated[int, about("Trees, or rounds of boosting.", 100)]
    variance: ErrorMap
    squared_bias: Annotated[
        ErrorMap | None,
        about("Null if the truth is unknown, as it is where a held feature is missing."),
    ]


@dataclass
class VarianceMapsReply:
    settings: Echo
    sets: Sets
    models: Annotated[
        list[ModelErrors], about("The first tree or round and then, if it has more, the model.")
    ]

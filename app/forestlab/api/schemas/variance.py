"""Replies about what changes from one training set to the next."""

from dataclasses import dataclass
from typing import Annotated

from forestlab.api.base.fields import Echo, Numbers, about
from forestlab.api.schemas.maps import PackedMap

Sets = Annotated[int, about("How many fresh training sets were drawn.", 30)]


@dataclass
class MeasuredForest:
    max_features: int
    sigma2: Annotated[float, about("The variance of one tree's output.", 0.17)]
    rho: Annotated[
        float | None,
        about("The correlation of two trees that share a set. Null if trees never vary.", 0.2),
    ]
    floor: Annotated[float, about("rho * sigma2, which no number of trees removes.", 0.034)]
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
    caption: Annotated[str, about("How the two change with max_features, in words.")]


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
    caption: Annotated[str, about("How to read the maps.")]


def forests_caption(forests: list[MeasuredForest]) -> str:
    first, last = forests[0], forests[-1]
    if first is last:
        return "With one feature there are no candidates to choose among."
    if first.rho is None or last.rho is None:
        return "Trees that never vary have no correlation."
    lowest = min(forests, key=lambda forest: forest.floor)
    return (
        f"From 1 candidate to {last.max_features}, ρ goes from {first.rho:.3f} to {last.rho:.3f} "
        f"and σ² from {first.sigma2:.3g} to {last.sigma2:.3g}. "
        f"The floor ρσ² is lowest with {lowest.max_features}."
    )


def maps_caption(models: list[ModelErrors], n_sets: int, has_classes: bool) -> str:
    outputs, truth = ("class fractions", "chances") if has_classes else ("predictions", "value")
    sentences = [
        f"Trained again on each of {n_sets} fresh sets.",
        f"Variance is how far the {outputs} swing from set to set.",
        f"Bias is how far their mean is from the true {truth}."
        if models[0].squared_bias
        else "Bias is unknown here, since the truth needs a usable value of every held feature.",
    ]
    if len(models) > 1:
        sentences.append("Each pair shares a scale.")
    if models[0].variance.map.is_slice:
        sentences.append("The maps are slices, with the other features held at the query.")
    return " ".join([*sentences, "Means are over fresh rows, not over the map."])

"""Boosting, round by round."""

from dataclasses import dataclass, replace
from typing import Annotated

import numpy as np

from forest_core.analysis.boosting import residuals_after, weights_after
from forest_core.analysis.staged import count_rounds
from forest_core.analysis.standings import Loss
from forest_core.errors import ForestError
from forest_core.kernels.painter import Grid
from forest_core.model import Model
from forest_core.trees.sampling import is_sampled
from forestlab.api.base.fields import Counts, Echo, Numbers, NumbersOrNulls, Value, about
from forestlab.api.schemas.datasets import listed_rows
from forestlab.api.schemas.maps import PackedMap, pack_map
from forestlab.api.schemas.verdicts import Decision

Notes = Annotated[list[str], about("What an imported model leaves unknown.")]


@dataclass
class LossCurves:
    train: Annotated[NumbersOrNulls, about("Entry k is after k + 1 rounds.", [96.1, 84.7])]
    test: Annotated[NumbersOrNulls | None, about("null without test rows.", [110.4, 105.2])]


@dataclass
class EarlyStopping:
    """A second model, trained without some of the training rows and scored on those."""

    best_round: Annotated[int, about("The first round with the lowest validation loss.", 2)]
    n_rows: Annotated[int, about("The training rows that were set aside.", 40)]
    validation: Annotated[NumbersOrNulls, about("The loss on them, by round.", [101.9, 99.3])]


@dataclass
class LossesReply(LossCurves):
    settings: Echo
    loss: Annotated[Loss, about("Each is a mean over rows.", "squared_error")]
    n_rounds: Annotated[int, about("AdaBoost can end before n_trees.", 2)]
    early_stopping: Annotated[EarlyStopping | None, about("null if imported, or with few rows.")]
    forest: Annotated[LossCurves | None, about("With forest=true: by tree count.")]
    notes: Notes


@dataclass
class RoundReply:
    settings: Echo
    round: int
    n_rounds: int
    tree: Annotated[int, about("The number of the tree described.", 1)]
    for_class: Annotated[int | None, about("The class whose score that tree changes.", None)]
    row_ids: Annotated[Counts, about("The rows that /datasets/{id} lists by default.", [1, 2])]
    residuals: Annotated[
        Numbers | None, about("Gradient boosting: what the tree was fitted to.", [-0.5, 0.5])
    ]
    mean_residual: Annotated[float | None, about("Their mean absolute size.", 0.5)]
    first_mean_residual: Annotated[float | None, about("The same in round 1.", 0.5)]
    weights: Annotated[
        Numbers | None, about("AdaBoost: the row weights, whose mean over all rows is 1.", None)
    ]
    drawn: Annotated[
        Counts, about("0 for a row known to have been left out, or else 1. See `notes`.", [1, 1])
    ]
    error: Annotated[float | None, about("AdaBoost: the share of weight that it missed.", None)]
    tree_weight: Annotated[float | None, about("AdaBoost: its say in the vote.", None)]
    before: Annotated[PackedMap | None, about("The model so far; null in AdaBoost's round 1.")]
    tree_map: PackedMap
    after: Annotated[PackedMap, about("The model with the whole of this round.")]
    notes: Notes


@dataclass
class WaterfallReply:
    settings: Echo
    point: list[Value]
    for_class: Annotated[int | None, about("The class that a step up favours.", 1)]
    against_class: Annotated[
        int | None, about("The class that a step down favours, if there is just one.", 0)
    ]
    start: Annotated[float, about("The total before any tree.", 0)]
    steps: Annotated[Numbers, about("What each round adds.", [-0.2, -0.18])]
    totals: Annotated[
        Numbers,
        about(
            "After each round: the number, the log odds of two classes, the raw score of one of "
            "more, or in AdaBoost the lead in tree weight of for_class over against_class.",
            [-0.2, -0.38],
        ),
    ]
    decision: Annotated[Decision, about("What the whole model says.")]


def import_notes(model: Model) -> list[str]:
    notes = []
    if model.origin and not model.origin.has_usual_gains:
        notes.append(
            "The imported model was fitted with row weights or another loss. Losses and residuals "
            "here are the lab's usual ones, not those that its trees saw."
        )
    if model.imported and is_sampled(model) and model.samples is None:
        notes.append("The imported model does not record which rows each round drew.")
    return notes


def describe_round(
    model: Model, grid: Grid, number: int, for_class: int | None, echo: Echo
) -> RoundReply:
    rows = listed_rows(model.data)
    column, for_class = _choose_tree(model, number, for_class)
    index = (number - 1) * model.trees_per_round + column
    residuals = mean_residual = first_mean_residual = weights = error = tree_weight = None
    if model.tree_weights is None:
        residuals, first = (residuals_after(model, done, rows)[column] for done in (number - 1, 0))
        mean_residual, first_mean_residual = (float(abs(r).mean()) for r in (residuals, first))
    else:
        every_weight = weights_after(model, number - 1)
        votes = model.trees.nodes.value[model.leaves(model.data.X, range(index, index + 1))[0]]
        error = float(np.average(votes != model.data.y, weights=every_weight))
        weights, tree_weight = every_weight[rows], float(model.tree_weights[index])
    before, draws = _model_before(model, number), model.tree(index + 1).draw_counts
    return RoundReply(
        settings=echo,
        round=number,
        n_rounds=count_rounds(model),
        tree=index + 1,
        for_class=for_class,
        row_ids=rows + 1,
        residuals=residuals,
        mean_residual=mean_residual,
        first_mean_residual=first_mean_residual,
        weights=weights,
        drawn=np.ones_like(rows) if draws is None else draws[rows],
        error=error,
        tree_weight=tree_weight,
        before=pack_map(before, grid) if before else None,
        tree_map=pack_map(model, grid, index + 1),
        after=pack_map(model.first(number), grid),
        notes=import_notes(model),
    )


def _choose_tree(model: Model, number: int, for_class: int | None) -> tuple[int, int | None]:
    """The tree's place within its round, and the class whose score it changes, if any."""
    n_rounds, n_classes = count_rounds(model), model.data.n_classes
    if number > n_rounds:
        raise ForestError(f"round must be from 1 to {n_rounds}, not {number}.", "round")
    scored = range(0) if model.trees_vote else range(n_classes == 2, n_classes)
    if for_class is None:
        return 0, scored[0] if scored else None
    if for_class not in scored:
        allowed = f"from 0 to {n_classes - 1}" if len(scored) > 1 else "left out here"
        raise ForestError(f"for_class must be {allowed}, not {for_class}.", "for_class")
    return scored.index(for_class), for_class


def _model_before(model: Model, number: int) -> Model | None:
    """Gradient boosting starts from a constant, and AdaBoost from nothing."""
    if number > 1:
        return model.first(number - 1)
    return None if model.trees_vote else replace(model.first(1), trees=model.trees.first(0))

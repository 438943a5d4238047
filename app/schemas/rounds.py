"""Boosting, round by round."""

from dataclasses import dataclass
from typing import Annotated

from app.schemas.common import Counts, Echo, Numbers, NumbersOrNulls, Value, about
from app.schemas.maps import PackedMap
from app.schemas.verdicts import Decision
from forest_core.analysis.tally import Loss
from forest_core.model import Model
from forest_core.sampling import is_sampled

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
    drawn: Annotated[Counts, about("0 for a row that subsampling left out, or else 1.", [1, 1])]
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

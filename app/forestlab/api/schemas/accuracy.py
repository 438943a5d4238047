"""Scores, mistakes and cross-validation, as the API describes them."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from forest_core.analysis.metrics import Metric, defined
from forest_core.analysis.out_of_bag import why_no_bags
from forest_core.analysis.scores import Curve, Scores
from forest_core.analysis.validation import Swept
from forest_core.data.dataset import Dataset
from forest_core.model import Model
from forestlab.api.base.fields import (
    Counts,
    Echo,
    Matrix,
    Numbers,
    NumbersOrNulls,
    about,
    array_schema,
)

# With fewer rows than this, one of them moves an accuracy by over three points.
FEWEST_ROWS = 30

Score = Annotated[float | None, about("Null where it is undefined.", 0.8)]
RowsUsed = Annotated[
    Literal["test", "oob"], about("The test rows or, without any, the out-of-bag rows.", "test")
]
Unscored = Annotated[int, about("Training rows that every tree drew, which are left out.", 0)]
Notes = Annotated[list[str], about("What to know before trusting these figures.")]
Positive = Annotated[int | None, about("The class looked for, by position.", 1)]


@dataclass
class ScoreCurve:
    n_trees: Annotated[Counts, about("Trees so far; rounds, in boosting.", [1, 2, 3])]
    train: NumbersOrNulls
    test: NumbersOrNulls | None
    oob: NumbersOrNulls | None
    oob_rows: Annotated[Counts | None, about("How many rows some tree has left out so far.")]


@dataclass
class SingleTrees:
    on: RowsUsed
    scores: NumbersOrNulls
    mean: Score


@dataclass
class ScoresReply:
    metric: Metric
    train: Score
    test: Score
    oob: Score
    oob_rows: Annotated[int | None, about("How many rows `oob` is over.", 300)]
    oob_unscored: Unscored | None
    curve: ScoreCurve
    single_trees: Annotated[SingleTrees | None, about("Null in gradient boosting.")]
    too_few_rows: Annotated[bool, about("If so, no score here says how good the model is.", False)]
    notes: Notes
    settings: Echo


@dataclass
class MistakesReply:
    rows: Annotated[Counts, about("The test rows listed, from 1, the hardest first.")]
    trees: Annotated[Counts, about("The trees listed, from 1; rounds, if `cumulative`.")]
    errors: Annotated[
        Matrix, about("errors[tree][row]: 1 for a wrong class, or the prediction less the target.")
    ]
    model_errors: Annotated[Numbers, about("The same for the whole model.")]
    cumulative: Annotated[bool, about("In gradient boosting a line is the model so far.", False)]
    thinned: Annotated[bool, about("Whether only evenly spaced trees or rows are listed.", False)]
    settings: Echo


@dataclass
class Outcome:
    threshold: Annotated[float, about("A row is flagged when its fraction is above this.", 0.5)]
    hits: int
    misses: int
    false_alarms: int
    correct_rejections: int
    precision: Score
    recall: Score


@dataclass
class ConfusionReply(Outcome):
    positive: Positive
    on: RowsUsed
    n_rows: int
    n_unscored: Unscored
    matrix: Annotated[
        Any,
        array_schema(2, "integer"),
        about("matrix[true][predicted], by the model's own rule.", [[130, 24], [33, 113]]),
    ]
    by_threshold: Annotated[list[Outcome], about("At 0, 0.01, ... 1.")]
    notes: Notes
    settings: Echo


@dataclass
class ReliabilityReply:
    positive: Positive
    on: RowsUsed
    n_unscored: Unscored
    n_rows: Annotated[Counts, about("In each bin. Empty bins are not listed.")]
    predicted: Annotated[Numbers, about("The class's mean fraction, or the mean prediction.")]
    observed: Annotated[Numbers, about("The class's frequency, or the mean target.")]
    low: Annotated[NumbersOrNulls, about("With `high`, a 95% interval for independent rows.")]
    high: NumbersOrNulls
    notes: Notes
    settings: Echo


@dataclass
class ValidationReply:
    metric: Metric
    sweep: Swept
    values: Annotated[list[int | None], about("Null is no depth limit.", [1, 2, 3, None])]
    scores: Annotated[NumbersOrNulls, about("Over all rows, each predicted while held out.")]
    fold_scores: Annotated[Matrix, about("fold_scores[value][fold]; null where undefined.")]
    train_scores: NumbersOrNulls
    best: Annotated[int | None, about("The position in `values` of the highest score.", 2)]
    n_rows: Annotated[int, about("Training rows used. Test rows never are.", 300)]
    by_group: Annotated[bool, about("Whether folds keep groups whole.", False)]
    notes: Notes
    settings: Echo


@dataclass
class LeakReply:
    metric: Metric
    random_folds: Score
    oob: Score
    group_folds: Score
    test: Score
    n_groups: int
    settings: Echo


def too_few_rows(train: Dataset, test: Dataset | None) -> bool:
    return max(train.n_rows, test.n_rows if test else 0) < FEWEST_ROWS


def cautions(data: Dataset, out_of_bag: bool) -> list[str]:
    """About a score that rests on these rows."""
    notes = []
    if data.n_rows < FEWEST_ROWS:
        kind = "An out-of-bag score" if out_of_bag else "A score"
        notes.append(f"{kind} on {data.n_rows} rows says little about the model.")
    if out_of_bag and data.groups is not None:
        notes.append("Out-of-bag scores flatter here: a row's group is in the bag when it is not.")
    return notes


def describe_scores(model: Model, test: Dataset | None, found: Scores, echo: Echo) -> ScoresReply:
    data, oob, single = model.data, found.oob, None
    if found.single_trees and found.single_trees_on:
        each = found.single_trees.scores
        known = each[~np.isnan(each)]
        single = SingleTrees(found.single_trees_on, each, known.mean() if len(known) else None)
    reason = why_no_bags(model)
    notes = [reason] if reason else cautions(data, out_of_bag=True)
    notes += (
        cautions(test, out_of_bag=False) if test and found.test else ["There are no test rows."]
    )

    def last(curve: Curve | None) -> float | None:
        return None if curve is None else defined(curve.scores[-1])

    return ScoresReply(
        metric=found.metric,
        train=last(found.train),
        test=last(found.test),
        oob=last(oob),
        oob_rows=int(oob.n_rows[-1]) if oob else None,
        oob_unscored=data.n_rows - int(oob.n_rows[-1]) if oob else None,
        curve=ScoreCurve(
            np.arange(len(found.train.scores)) + 1,
            found.train.scores,
            found.test and found.test.scores,
            oob and oob.scores,
            oob and oob.n_rows,
        ),
        single_trees=single,
        too_few_rows=too_few_rows(data, test),
        notes=notes,
        settings=echo,
    )

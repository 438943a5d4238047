"""How often a model is right, and how it goes wrong."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core import cost
from forest_core.analysis.held_out import confusion_matrix, detect, held_out, reliability
from forest_core.analysis.mistakes import mistakes
from forest_core.analysis.scores import scores
from forest_core.errors import ForestError
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import MOST_TREES, SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.scoring import count_all_rows, rows_for_testing, scoring_cost
from forestlab.api.schemas.accuracy import (
    ConfusionReply,
    MistakesReply,
    Outcome,
    ReliabilityReply,
    ScoresReply,
    cautions,
    describe_scores,
)
from forestlab.api.schemas.datasets import listed_rows

router = APIRouter(tags=["Accuracy"])


class MistakesQuery(SettingsQuery):
    max_trees: int = Field(100, ge=2, le=MOST_TREES, description="The most trees to list.")
    max_rows: int = Field(300, ge=1, le=2000, description="The most test rows to list.")


class ClassQuery(SettingsQuery):
    positive: int | None = Field(
        None, ge=0, description="The class to look for, by position. The default is the last."
    )


class ConfusionQuery(ClassQuery):
    threshold: float = Field(
        0.5, ge=0, le=1, description="Flag a row when that class's fraction is above this."
    )


class ReliabilityQuery(ClassQuery):
    bins: int = Field(10, ge=2, le=100, description="How many bins to sort the rows into.")


def _held_out_cost(lab: Lab) -> Cost:
    return scoring_cost(lab, (rows_for_testing(lab) or lab.data).n_rows)


def _held_out_cautions(lab: Lab) -> list[str]:
    return cautions(rows_for_testing(lab) or lab.data, out_of_bag=rows_for_testing(lab) is None)


def _positive(lab: Lab, query: ClassQuery) -> int | None:
    if not lab.data.classes and query.positive is not None:
        raise ForestError("positive names a class, and this target is a number.", "positive")
    last = lab.data.n_classes - 1 if lab.data.classes else None
    return last if query.positive is None else query.positive


@router.get("/scores", response_model=ScoresReply)
async def get_scores(request: Request, query: Annotated[SettingsQuery, Query()]) -> Response:
    """Training, test and out-of-bag scores by tree count, and the score of each tree alone."""
    lab = await open_lab(request, query)
    test = rows_for_testing(lab)

    def build() -> ScoresReply:
        model = lab.model()
        return describe_scores(model, test, scores(model, test), lab.echo)

    return await lab.answer(build, scoring_cost(lab, count_all_rows(lab)))


@router.get("/mistakes", response_model=MistakesReply)
async def get_mistakes(request: Request, query: Annotated[MistakesQuery, Query()]) -> Response:
    """A trees x test rows grid of errors."""
    lab = await open_lab(request, query)
    if (test := rows_for_testing(lab)) is None:
        raise ForestError("This dataset has no test rows to make mistakes on.", "dataset")
    rows = listed_rows(test, query.max_rows)

    def build() -> MistakesReply:
        model = lab.model()
        each, whole = mistakes(model, test.take(rows))
        trees = np.linspace(0, len(each) - 1, min(len(each), query.max_trees)).round().astype(int)
        order = np.lexsort([-np.abs(each).mean(axis=0), -np.abs(whole)])
        kind = np.uint8 if test.classes else np.float64
        return MistakesReply(
            rows[order] + 1, trees + 1, each[np.ix_(trees, order)].astype(kind),
            whole[order].astype(kind), model.combine == "sum",
            len(rows) < test.n_rows or len(trees) < len(each), lab.echo,
        )  # fmt: skip

    cells = len(rows) * lab.settings.n_trees * cost.trees_per_round(lab.data, lab.settings)
    grid = Cost(2e-7 * cells + 2e-5 * lab.settings.n_trees, 40 * cells, "max_rows or n_trees")
    return await lab.answer(build, lab.walking_cost(len(rows)) + grid)


@router.get("/confusion", response_model=ConfusionReply)
async def get_confusion(request: Request, query: Annotated[ConfusionQuery, Query()]) -> Response:
    """The confusion matrix, and one class's hits, misses and false alarms at any threshold."""
    lab = await open_lab(request, query)
    if (positive := _positive(lab, query)) is None:
        raise ForestError("This target is a number, so there are no classes to confuse.", "dataset")

    def build() -> ConfusionReply:
        rows = held_out(lab.model(), lab.source.test)
        found = detect(rows, positive, np.append(query.threshold, np.arange(101) / 100))
        chosen, *steps = map(Outcome, *(column.tolist() for column in vars(found).values()))
        return ConfusionReply(
            **vars(chosen), positive=positive, on=rows.on, n_rows=len(rows.y),
            n_unscored=rows.n_unscored, matrix=confusion_matrix(rows), by_threshold=steps,
            notes=_held_out_cautions(lab), settings=lab.echo,
        )  # fmt: skip

    return await lab.answer(build, _held_out_cost(lab))


@router.get("/reliability", response_model=ReliabilityReply)
async def get_reliability(
    request: Request, query: Annotated[ReliabilityQuery, Query()]
) -> Response:
    """A class's fraction against how often rows have it; or prediction against mean target."""
    lab = await open_lab(request, query)
    positive = _positive(lab, query)

    def build() -> ReliabilityReply:
        rows = held_out(lab.model(), lab.source.test)
        return ReliabilityReply(
            positive, rows.on, rows.n_unscored, **vars(reliability(rows, positive, query.bins)),
            notes=_held_out_cautions(lab), settings=lab.echo,
        )  # fmt: skip

    return await lab.answer(build, _held_out_cost(lab))

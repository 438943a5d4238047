"""Cross-validation, which trains afresh on parts of the training rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core import cost
from forest_core.analysis.metrics import metric_name
from forest_core.analysis.validation import (
    Swept,
    leak,
    sample_rows,
    sweep,
    sweep_settings,
    validation_seconds,
)
from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.settings import Settings
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.scoring import count_all_rows, scoring_cost
from forestlab.api.base.source import require_rows
from forestlab.api.schemas.accuracy import LeakReply, ValidationReply, cautions

router = APIRouter(tags=["Accuracy"])

USUAL_FOLDS = 5
# With `max_rows`, rows are halved until the estimate is within these seconds or few are left.
QUICK_SECONDS = 20
FEWEST_QUICK_ROWS = 200


class FoldsQuery(SettingsQuery):
    folds: int | None = Field(
        None, ge=2, le=20, description="The default is 5, or the rows or groups if they are fewer."
    )


class ValidationQuery(FoldsQuery):
    sweep: Swept = Field("max_depth", description="The setting to vary.")
    max_rows: int | None = Field(
        None, ge=20,
        description="To save time, use at most this many training rows, drawn at random, and "
        f"fewer if they would take over about {QUICK_SECONDS} s. The default is all rows.",
    )  # fmt: skip


async def _open_trainable(request: Request, query: FoldsQuery) -> Lab:
    lab = await open_lab(request, query)
    if lab.source.imported:
        raise ForestError(
            "Cross-validation trains afresh, which an imported model cannot.", "model"
        )
    require_rows(lab.data)
    return lab


def _count_folds(data: Dataset, query: FoldsQuery) -> int:
    n_units = data.n_rows if data.groups is None else np.count_nonzero(np.bincount(data.groups))
    return query.folds or int(np.clip(n_units, 2, USUAL_FOLDS))


def _cost(data: Dataset, tried: Sequence[Settings], query: FoldsQuery, lower: str) -> Cost:
    """Two threads may each hold a fold's rows and its model."""
    held = 3 * data.X.nbytes + 1.5 * max(cost.model_bytes(data, each) for each in tried)
    return Cost(validation_seconds(data, tried, query.folds or USUAL_FOLDS), 2 * held, lower)


def _plan_sweep(lab: Lab, query: ValidationQuery) -> tuple[int, Cost]:
    """How many rows to use, and the cost. The first rows stand in for a sample, uncopied."""
    n_rows = min(lab.data.n_rows, query.max_rows or lab.data.n_rows)
    while True:
        alike = replace(lab.data, X=lab.data.X[:n_rows], y=lab.data.y[:n_rows])
        tried = sweep_settings(alike, lab.settings, query.sweep)
        work = _cost(alike, tried, query, "n_trees, folds or max_rows")
        if not query.max_rows or work.seconds <= QUICK_SECONDS or n_rows < 2 * FEWEST_QUICK_ROWS:
            return n_rows, work
        n_rows //= 2


@router.get("/validation", response_model=ValidationReply)
async def get_validation(request: Request, query: Annotated[ValidationQuery, Query()]) -> Response:
    """Cross-validated scores over a range of depths, leaf sizes or candidate counts."""
    lab = await _open_trainable(request, query)
    n_rows, work = _plan_sweep(lab, query)

    def build() -> ValidationReply:
        data = sample_rows(lab.data, n_rows, lab.settings.seed)
        tried = sweep_settings(data, lab.settings, query.sweep)
        found = sweep(data, lab.settings, query.sweep, _count_folds(data, query))
        best = None if np.isnan(found.scores).all() else int(np.nanargmax(found.scores))
        notes = cautions(data, out_of_bag=False)
        if data.n_rows < lab.data.n_rows:
            notes.append(f"This uses a random {data.n_rows:,} of the {lab.data.n_rows:,} rows.")
        return ValidationReply(
            metric_name(data), query.sweep, [getattr(each, query.sweep) for each in tried],
            **vars(found), best=best, n_rows=data.n_rows, by_group=data.groups is not None,
            notes=notes, settings=lab.echo,
        )  # fmt: skip

    return await lab.answer(build, work, trains=False)


@router.get("/leak", response_model=LeakReply)
async def get_leak(request: Request, query: Annotated[FoldsQuery, Query()]) -> Response:
    """Random folds and out-of-bag, against folds that keep each group whole and the test rows."""
    lab = await _open_trainable(request, query)
    data, n_folds = lab.data, _count_folds(lab.data, query)
    if (groups := data.groups) is None:
        raise ForestError("This dataset has no groups, such as scenes, to leak between.", "dataset")

    def build() -> LeakReply:
        found = leak(lab.model(), lab.source.test, n_folds)
        return LeakReply(
            metric_name(data), **vars(found), n_groups=len(np.unique(groups)), settings=lab.echo
        )

    folds = _cost(data, [lab.settings] * 2, query, "n_trees")
    return await lab.answer(build, folds + scoring_cost(lab, count_all_rows(lab)))

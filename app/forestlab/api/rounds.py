"""Boosting, round by round. Every round is read from one trained model."""

from dataclasses import replace
from typing import Annotated

import numpy as np
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from forest_core.analysis.rounds import loss_by_round, require_boosting, usual_loss, waterfall
from forest_core.analysis.staged import count_rounds
from forest_core.analysis.standings import Loss
from forest_core.data.encoding import decode_row
from forestlab.api.base.comparison import comparable
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.queries import MapQuery, PointQuery
from forestlab.api.base.scoring import count_all_rows, rows_for_testing, scoring_cost
from forestlab.api.schemas.datasets import listed_rows
from forestlab.api.schemas.rounds import (
    EarlyStopping,
    LossCurves,
    LossesReply,
    RoundReply,
    WaterfallReply,
    describe_round,
    import_notes,
)
from forestlab.api.schemas.verdicts import describe_decision
from forestlab.tables.split import hold_out_groups, hold_out_rows

router = APIRouter(tags=["Boosting"])

VALIDATION_SHARE = 0.2
FEWEST_ROWS_TO_VALIDATE = 25

RoundNumber = Annotated[int, Path(ge=1, description="The round's number, from 1.", examples=[1])]


class LossesQuery(SettingsQuery):
    forest: bool = Field(
        False,
        description="Add a forest on the same rows. Votes have no log loss, so classes are then "
        "measured by error rate.",
    )


class RoundQuery(MapQuery):
    for_class: int | None = Field(
        None, ge=0,
        description="Where a round has a tree per class, whose to describe. The default is 0.",
    )  # fmt: skip


class WaterfallQuery(PointQuery):
    for_class: int | None = Field(
        None, ge=0,
        description="The class to follow. The default is class 1 of two, or the predicted one of "
        "more.",
    )  # fmt: skip


@router.get("/rounds", response_model=LossesReply)
async def get_losses(request: Request, query: Annotated[LossesQuery, Query()]) -> Response:
    """The loss after each round, and the round to stop at, which test rows have no part in."""
    lab = await _open_boosting(request, query)
    forest = (
        comparable(lab, query, n_trees=lab.settings.n_trees)["forest"] if query.forest else None
    )
    loss = usual_loss(lab.data, (forest or lab).settings)

    def build() -> LossesReply:
        return LossesReply(
            **vars(_curves(lab, loss)),
            settings=lab.echo,
            loss=loss,
            n_rounds=count_rounds(lab.model()),
            early_stopping=_stop_early(lab, loss),
            forest=_curves(forest, loss) if forest else None,
            notes=import_notes(lab.model()),
        )

    extra = _curves_cost(lab) + _without_validation_rows(lab).training_cost()
    if forest:
        extra += forest.training_cost() + _curves_cost(forest)
    return await lab.answer(build, extra)


@router.get("/rounds/{round}", response_model=RoundReply)
async def get_round(
    request: Request, round: RoundNumber, query: Annotated[RoundQuery, Query()]
) -> Response:
    """The model so far, what the round's tree was fitted to, that tree, and their sum."""
    lab = await _open_boosting(request, query)
    grid = lab.grid(query)
    # Row weights are scaled by their total, so AdaBoost needs even the rows that are not listed.
    is_weighted = lab.settings.method == "adaboost"
    n_walked = 2 * lab.data.n_rows if is_weighted else len(listed_rows(lab.data))
    maps = sum([lab.map_cost(grid)] * 3, Cost(3e-8 * lab.data.n_rows))
    return await lab.answer(
        lambda: describe_round(lab.model(), grid, round, query.for_class, lab.echo),
        maps + lab.walking_cost(n_walked),
    )


@router.get("/waterfall", response_model=WaterfallReply)
async def get_waterfall(request: Request, query: Annotated[WaterfallQuery, Query()]) -> Response:
    """From the starting value, through each round's share, to the prediction at `point`."""
    lab = await _open_boosting(request, query)
    row = lab.point(query)

    def build() -> WaterfallReply:
        model = lab.model()
        return WaterfallReply(
            **waterfall(model, row, query.for_class)._asdict(),
            settings=lab.echo,
            point=decode_row(lab.data.features, row),
            decision=describe_decision(model, row, model.leaves(row[None])[:, 0]),
        )

    return await lab.answer(build, lab.walking_cost(100))


async def _open_boosting(request: Request, query: SettingsQuery) -> Lab:
    lab = await open_lab(request, query)
    require_boosting(lab.settings)
    return lab


def _curves(lab: Lab, loss: Loss) -> LossCurves:
    model, test = lab.model(), rows_for_testing(lab)
    on_test = loss_by_round(model, test, loss) if test else None
    return LossCurves(loss_by_round(model, lab.data, loss), on_test)


def _curves_cost(lab: Lab) -> Cost:
    """Training, test and validation rows."""
    n_rows = count_all_rows(lab) + int(VALIDATION_SHARE * lab.data.n_rows)
    return scoring_cost(lab, n_rows) + Cost(bytes=2 * lab.source.nbytes)


def _without_validation_rows(lab: Lab) -> Lab:
    """A lab under which the validation model is cached. Its rows are still those of `lab`."""
    settings = {**lab.source.settings, "validation_share": VALIDATION_SHARE}
    return replace(lab, source=replace(lab.source, settings=settings))


def _stop_early(lab: Lab, loss: Loss) -> EarlyStopping | None:
    data = lab.data
    if data.n_rows < FEWEST_ROWS_TO_VALIDATE or lab.source.imported:
        return None
    if data.groups is None:
        held = hold_out_rows((data.y * bool(data.classes)).astype(int), VALIDATION_SHARE)
    else:
        held = hold_out_groups(np.unique(data.groups, return_inverse=True)[1], VALIDATION_SHARE)
    if not held.any():
        return None
    source = replace(_without_validation_rows(lab).source, train=data.take(~held))
    model = replace(lab, source=source).model()
    losses = loss_by_round(model, data.take(held), loss)[: count_rounds(lab.model())]
    return EarlyStopping(int(losses.argmin()) + 1, int(held.sum()), losses)

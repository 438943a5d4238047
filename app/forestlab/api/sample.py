"""Which rows each tree drew, and out-of-bag votes."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from forest_core.analysis.out_of_bag import bags
from forest_core.errors import ForestError
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import MOST_TREES, SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.schemas.sample import (
    BaggedRowReply,
    SampleReply,
    describe_left_out,
    describe_rows,
)

router = APIRouter(tags=["Sample"])

RowNumber = Annotated[int, Path(ge=1, description="A training row's number, from 1.", examples=[4])]


class SampleQuery(SettingsQuery):
    first_tree: int = Field(1, ge=1, description="The first tree to list, from 1.")
    max_trees: int = Field(100, ge=1, le=MOST_TREES, description="How many trees to list.")
    first_row: int = Field(1, ge=1, description="The first training row to list, from 1.")
    max_rows: int = Field(300, ge=1, le=2000, description="How many rows to list.")


def _cost(lab: Lab, n_listed: int) -> Cost:
    """Every tree's draws are replayed in full, whichever rows are listed."""
    n_trees = lab.settings.n_trees
    replay = 8e-9 * n_trees * lab.data.n_rows + n_listed * (2e-5 + 1e-7 * n_trees)
    return lab.walking_cost(n_listed) + Cost(replay, 60 * n_trees * n_listed)


def _check(number: int, most: int, field: str) -> None:
    if number > most:
        raise ForestError(f"{field} must be from 1 to {most:,}, not {number}.", field)


@router.get("/sample", response_model=SampleReply)
async def get_sample(request: Request, query: Annotated[SampleQuery, Query()]) -> Response:
    """A window on the trees x rows matrix of draw counts, and the share of rows left out."""
    lab = await open_lab(request, query)

    def build() -> SampleReply:
        model = lab.model()
        _check(query.first_tree, model.n_trees, "first_tree")
        _check(query.first_row, lab.data.n_rows, "first_row")
        rows = np.arange(lab.data.n_rows)[query.first_row - 1 :][: query.max_rows]
        trees = np.arange(model.n_trees)[query.first_tree - 1 :][: query.max_trees]
        found = bags(model, rows)
        votes = found.votes[trees].astype(int if lab.data.classes else float)
        return SampleReply(
            trees + 1, describe_rows(model, rows, found), found.draws[trees], votes,
            describe_left_out(model, found), lab.echo,
        )  # fmt: skip

    return await lab.answer(build, _cost(lab, min(query.max_rows, lab.data.n_rows)))


@router.get("/sample/rows/{row}", response_model=BaggedRowReply)
async def get_bagged_row(
    request: Request, row: RowNumber, query: Annotated[SettingsQuery, Query()]
) -> Response:
    """The trees that left a row out, their votes, and its out-of-bag prediction."""
    lab = await open_lab(request, query)

    def build() -> BaggedRowReply:
        model = lab.model()
        _check(row, lab.data.n_rows, "row")
        rows = np.array([row - 1])
        found = bags(model, rows)
        trees = np.flatnonzero(found.draws[:, 0] == 0)
        votes = found.votes[trees, 0].astype(int if lab.data.classes else float)
        (described,) = describe_rows(model, rows, found)
        return BaggedRowReply(**vars(described), trees=trees + 1, votes=votes, settings=lab.echo)

    return await lab.answer(build, _cost(lab, 1))

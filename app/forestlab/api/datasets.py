"""The datasets."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from forest_core.examples import EXAMPLES
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import DataQuery, given_settings
from forestlab.api.base.model_request import answer, open_source
from forestlab.api.schemas.datasets import (
    DatasetReply,
    DatasetSummary,
    describe_dataset,
    listed_rows,
    summarise_dataset,
)

router = APIRouter(tags=["Datasets"])


class RowsQuery(DataQuery):
    max_rows: int | None = Field(
        None, ge=1, le=10_000_000,
        description="List at most this many evenly spaced rows. By default 2,000, or fewer of "
        "very wide data.",
    )  # fmt: skip


@router.get("/datasets", response_model=list[DatasetSummary])
async def list_datasets(request: Request) -> Response:
    """The built-in datasets. Uploads are never listed."""
    sources = [await open_source(request, {"dataset": id}) for id in EXAMPLES]
    return await answer(request, lambda: list(map(summarise_dataset, sources)), Cost())


@router.get("/datasets/{id}", response_model=DatasetReply)
async def get_dataset(
    request: Request,
    id: Annotated[str, Path(examples=["robot"])],
    query: Annotated[RowsQuery, Query()],
) -> Response:
    """One dataset with its rows."""
    source = await open_source(request, {"dataset": id} | given_settings(query))
    values = 2 * len(listed_rows(source.train, query.max_rows)) * (source.train.n_features + 4)
    cost = Cost(2e-7 * values, 80 * values, "max_rows")
    return await answer(
        request, lambda: describe_dataset(source, query.max_rows), cost, source.uploaded
    )

"""Files to take away: the model, and its predictions."""

from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response

from forest_core import cost
from forest_core.io.writing import write_model
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import resolve_request
from forestlab.api.base.source import source_context

router = APIRouter(tags=["Downloads"])


class CsvResponse(Response):
    media_type = "text/csv"


@router.get("/model", response_model=dict[str, object])
async def download_model(request: Request, query: Annotated[SettingsQuery, Query()]) -> Response:
    """The model with its training and test rows, as a file for POST /models or `load`."""
    asked = await resolve_request(request, query)

    def build() -> Response:
        payload = write_model(replace(asked.model(), context=source_context(asked.source)))
        return Response(payload, headers=_attachment("model.json"), media_type="application/json")

    size = asked.source.nbytes + cost.model_bytes(asked.data, asked.settings)
    return await asked.answer(build, Cost(3e-8 * size, 2 * size))


@router.get("/predictions.csv", response_class=CsvResponse)
async def download_predictions(
    request: Request, query: Annotated[SettingsQuery, Query()]
) -> Response:
    """Every training and test row with its target, prediction and fractions, for a spreadsheet.

    Text that a spreadsheet would run as a formula has an apostrophe put in front.
    """
    asked = await resolve_request(request, query)
    test = asked.source.test

    def build() -> Response:
        from forestlab.api.base.prediction_table import write_predictions  # Arrow is slow to load

        payload = write_predictions(asked.model(), test)
        return CsvResponse(payload, headers=_attachment("predictions.csv"))

    n_rows = asked.data.n_rows + (test.n_rows if test else 0)
    cells = n_rows * (asked.data.n_features + asked.data.n_classes + 5)
    seconds = 0.1 + 3 * asked.predicting_cost(n_rows).seconds + 4e-7 * cells
    return await asked.answer(build, Cost(seconds, 80 * cells))


def _attachment(name: str) -> dict[str, str]:
    return {"Content-Disposition": f'attachment; filename="{name}"'}

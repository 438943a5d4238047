"""Predictions: one point with every tree's reasons, or many points at once."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import BaseModel, ConfigDict, Field, ValidationError

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.data.encoding import decode_row, encode_rows
from forest_core.errors import ForestError
from forest_core.trees.paths import TreePath, trace
from forestlab.api.base.fields import Echo, Label, Matrix, Numbers, Value, about
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import open_lab
from forestlab.api.base.queries import PointQuery
from forestlab.api.base.strict_route import QuickRoute
from forestlab.api.schemas.verdicts import Decision, describe_decision
from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE

router = APIRouter(tags=["Predictions"], route_class=QuickRoute)

MOST_POINTS = 200_000
MOST_BODY_MB = 50


@dataclass
class PredictionReply(Decision):
    settings: Echo
    point: Annotated[list[Value], about("The point as it was understood.", [5, 5])]
    trees: list[TreePath]


class Points(BaseModel):
    model_config = ConfigDict(extra="forbid", strict=True, allow_inf_nan=False)

    points: list[list[Value]] = Field(
        min_length=1, max_length=MOST_POINTS, examples=[[[5, 5], [10, 10]]], fail_fast=True,
        description="Rows of numbers, category names, or null for a missing value.",
    )  # fmt: skip


@dataclass
class BatchReply:
    settings: Echo
    predictions: Annotated[Numbers, about("Class positions, or numbers.", [0, 1])]
    labels: Annotated[list[Label] | None, about("The classes' own labels.", ["Absent", "Obstacle"])]
    vote_fractions: Annotated[Matrix | None, about("Per point and class.", [[0.8, 0.2], [0, 1]])]


@router.get("/predict", response_model=PredictionReply)
async def predict_point(request: Request, query: Annotated[PointQuery, Query()]) -> Response:
    """The decision at one point, with each tree's vote, path and leaf."""
    lab = await open_lab(request, query)
    row = lab.point(query)

    def build() -> PredictionReply:
        model = lab.model()
        leaves = model.leaves(row[None])[:, 0]
        return PredictionReply(
            **vars(describe_decision(model, row, leaves)),
            settings=lab.echo,
            point=decode_row(lab.data.features, row),
            trees=trace(model, row),
        )

    # Putting a step into words, with its candidates, takes far longer than taking it.
    steps = lab.walking_cost(1).seconds
    return await lab.answer(build, Cost(steps * (2000 + 10 * lab.settings.max_features)))


@router.post(
    "/predict",
    response_model=BatchReply,
    openapi_extra={
        "requestBody": {
            "required": True,
            "content": {"application/json": {"schema": Points.model_json_schema()}},
        }
    },
)
async def predict_points(request: Request, query: Annotated[SettingsQuery, Query()]) -> Response:
    """Predictions for up to 200,000 points, in a body of up to 50 MB."""
    body = await _read_body(request)
    lab = await open_lab(request, query)

    def build() -> BatchReply:
        rows = _parse_points(body, lab.data)
        model, classes = lab.model(), lab.data.classes
        outputs = model.evaluate(rows)
        decisions = model.decide(outputs)
        if classes is None:
            return BatchReply(lab.echo, decisions, None, None)
        return BatchReply(lab.echo, decisions, [classes[i] for i in decisions.tolist()], outputs)

    # The body is parsed with the rest of the work; its brackets say how many rows it can hold.
    n_rows = min(body.count(b"["), MOST_POINTS)
    cells = n_rows * lab.data.n_classes
    seconds = lab.walking_cost(n_rows).seconds + 3e-8 * len(body) + 1e-7 * cells
    return await lab.answer(build, Cost(seconds, 25 * len(body) + 40 * cells, "points or n_trees"))


async def _read_body(request: Request) -> bytes:
    too_large = ApiError(413, f"The body is over the limit of {MOST_BODY_MB} MB.", "points")
    if int(request.headers.get("content-length", 0)) > MOST_BODY_MB * MEGABYTE:
        raise too_large
    body = bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(body) > MOST_BODY_MB * MEGABYTE:
            raise too_large
    return bytes(body)


def _parse_points(body: bytes, data: Dataset) -> Floats:
    try:
        points = Points.model_validate_json(body).points
    except ValidationError as error:
        first = error.errors()[0]
        field, *place = first["loc"][:3] or ("points",)
        where = "".join(f"[{index}]" for index in place)
        raise ForestError(
            f'{field}{where}: {first["msg"]}. The body must be like {{"points": [[5, 5]]}}.',
            str(field),
        ) from None
    rows = encode_rows(data.features, points, "points")
    for column, feature in enumerate(data.features):
        if feature.categories is None and any(type(point[column]) is str for point in points):
            raise ForestError(
                f"points: {feature.name} must be a number or null, not text.", "points"
            )
    return rows

"""One tree, bagging, a forest and boosting, on the same rows and query."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from app.comparison import Name, comparable
from app.lab import Lab, open_lab
from app.queries import MapQuery
from app.schemas.common import Echo, Label, Value, about
from app.schemas.maps import PackedMap, pack_map
from app.work import Cost
from forest_core.analysis import metrics
from forest_core.coding import decode_row
from forest_core.dataset import Dataset
from forest_core.kernels.painter import Grid
from forest_core.model import Combine, Model

router = APIRouter(tags=["Boosting"])

Part = Literal["prediction", "scores", "map"]


class CompareQuery(MapQuery):
    part: list[Part] = Field(
        ["scores"], description="What to include. May be repeated. The prediction is always given."
    )


@dataclass
class Contender:
    name: Name
    settings: Annotated[Echo, about("Any other route gives this model for these settings.")]
    combine: Combine
    n_trees: int
    n_leaves: Annotated[int, about("In all of its trees.", 14)]
    prediction: Annotated[int | float, about("At the point: a class position, or the number.", 0)]
    label: Label
    fraction: Annotated[float | None, about("That class's vote fraction or score.", 0.8)]
    train: Annotated[float | None, about("null if undefined, or not asked for.", 1.0)] = None
    test: float | None = None
    map: PackedMap | None = None


@dataclass
class Comparison:
    settings: Echo
    point: list[Value]
    metric: metrics.Metric
    models: Annotated[list[Contender], about("Boosting is left out if there is only one class.")]


@router.get("/compare", response_model=Comparison)
async def compare(request: Request, query: Annotated[CompareQuery, Query()]) -> Response:
    """Four ways to use trees. Bagging is a forest in which every feature is a candidate."""
    lab = await open_lab(request, query)
    labs, grid, test = comparable(lab, query), lab.grid(query), lab.source.test
    n_scored = (lab.data.n_rows + (test.n_rows if test else 0)) * ("scores" in query.part)
    total = Cost()
    for each in labs.values():
        total += each.training_cost() + each.walking_cost(100 + n_scored)
        total += Cost(2e-8 * n_scored * lab.data.n_classes, 8 * n_scored * lab.data.n_classes)
        total += each.map_cost(grid) if "map" in query.part else Cost()

    def build() -> Comparison:
        models = [_describe(name, each, grid, query.part) for name, each in labs.items()]
        point = decode_row(lab.data.features, grid.point)
        return Comparison(lab.echo, point, metrics.metric_name(lab.data), models)

    return await lab.answer(build, total, trains=False)


def _describe(name: Name, lab: Lab, grid: Grid, parts: list[Part]) -> Contender:
    model, classes = lab.model(), lab.data.classes
    outputs = model.evaluate(grid.point[None])
    prediction = model.decide(outputs)[0].item()
    contender = Contender(
        name=name,
        settings=lab.echo,
        combine=model.combine,
        n_trees=model.n_trees,
        n_leaves=(model.trees.n_nodes + model.n_trees) // 2,
        prediction=prediction,
        label=classes[prediction] if classes else prediction,
        fraction=float(outputs[0, prediction]) if classes else None,
    )
    if "scores" in parts:
        contender.train, contender.test = _score(model, lab.data), _score(model, lab.source.test)
    if "map" in parts:
        contender.map = pack_map(model, grid)
    return contender


def _score(model: Model, data: Dataset | None) -> float | None:
    if data is None or not data.n_rows:
        return None
    predictions = model.decide(model.evaluate(data.X))
    return metrics.defined(metrics.score(metrics.metric_name(data), data.y, predictions))

"""One tree, bagging, a forest and boosting, on the same rows and query."""

from dataclasses import dataclass, replace
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core.analysis import metrics
from forest_core.data.encoding import decode_row
from forest_core.kernels.painter import Grid
from forest_core.model import Combine
from forestlab.api.base.comparison import Name, comparable, cut_short
from forestlab.api.base.fields import Echo, Label, Value, about
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import given_settings
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.queries import MapQuery
from forestlab.api.base.scoring import count_all_rows, rows_for_testing
from forestlab.api.schemas.maps import PackedMap, pack_map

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
    notes: Annotated[list[str], about("Says if the forests were cut short.")]


@router.get("/compare", response_model=Comparison)
async def compare(request: Request, query: Annotated[CompareQuery, Query()]) -> Response:
    """Four ways to use trees. Bagging is a forest in which every feature is a candidate."""
    lab = await open_lab(request, query)
    whole, grid = comparable(lab, query), lab.grid(query)
    labs = whole if "n_trees" in given_settings(query) else cut_short(whole)
    n_trees, usual = (each["forest"].settings.n_trees for each in (labs, whole))
    note = f"To save time, bagging and the forest have {n_trees} trees here, not {usual}."

    def build() -> Comparison:
        models = [_describe(name, each, grid, query.part) for name, each in labs.items()]
        point, metric = decode_row(lab.data.features, grid.point), metrics.metric_name(lab.data)
        return Comparison(lab.echo, point, metric, models, [note] * (n_trees < usual))

    # Each model is let go, or left to the cache, before the next is trained.
    costs = [_cost(each, grid, query.part) for each in labs.values()]
    total = replace(sum(costs, Cost()), bytes=max(each.bytes for each in costs))
    return await lab.answer(build, total, trains=False)


def _cost(lab: Lab, grid: Grid, parts: list[Part]) -> Cost:
    n_scored = count_all_rows(lab) * ("scores" in parts)
    cells = n_scored * (lab.data.n_classes or 1)
    total = lab.training_cost() + lab.walking_cost(100 + n_scored) + Cost(2e-8 * cells, 32 * cells)
    return total + lab.map_cost(grid) if "map" in parts else total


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
        contender.train = metrics.defined(metrics.score_model(model, lab.data))
        if test := rows_for_testing(lab):
            contender.test = metrics.defined(metrics.score_model(model, test))
    if "map" in parts:
        contender.map = pack_map(model, grid)
    return contender

"""Variance and bias, measured by training again on fresh rows from a dataset's generator."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core import cost
from forest_core.analysis.bias import ErrorPart, measure_bias_variance
from forest_core.analysis.fresh import draw_fresh_sets, seconds_per_set
from forest_core.analysis.variance import TREE_COUNTS, forests_to_measure, measure_variance
from forest_core.errors import ForestError
from forest_core.examples.example import Recipe
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.queries import MapQuery
from forestlab.api.schemas.maps import on_grid, pack_numbers
from forestlab.api.schemas.variance import (
    ErrorMap,
    MeasuredForest,
    ModelErrors,
    VarianceMapsReply,
    VarianceReply,
    forests_caption,
    maps_caption,
)

router = APIRouter(tags=["Variance"])

# Without `sets`, as many are drawn as fit in this many estimated seconds, within these bounds.
USUAL_SECONDS = 2.0
FEWEST_SETS, MOST_SETS = 10, 40

Sets = Annotated[
    int | None,
    Field(
        ge=2, le=200,
        description=f"How many training sets to draw. The default is {MOST_SETS}, or for large "
        f"models as few as {FEWEST_SETS}.",
    ),
]  # fmt: skip


class VarianceQuery(SettingsQuery):
    sets: Sets = None


class VarianceMapsQuery(MapQuery):
    sets: Sets = None
    resolution: int = Field(100, ge=2, le=200, description="Cells along each axis.")


@router.get("/variance", response_model=VarianceReply)
async def get_variance(request: Request, query: Annotated[VarianceQuery, Query()]) -> Response:
    """rho and sigma^2 for each `max_features`, and the variance of the average beside the formula.

    It needs a forest on a generated dataset. The figures do not depend on `n_trees`.
    """
    lab = await open_lab(request, query)
    recipe = _recipe(lab)
    variants = forests_to_measure(lab.settings, lab.data.n_features)
    seconds = sum(seconds_per_set(lab.data, settings) for settings in variants)
    n_sets = query.sets or _usual_sets(seconds)

    def build() -> VarianceReply:
        fresh = draw_fresh_sets(recipe, n_sets, lab.echo.get("add_column", ()))
        forests = [MeasuredForest(**vars(one)) for one in measure_variance(fresh, lab.settings)]
        return VarianceReply(lab.echo, n_sets, list(TREE_COUNTS), forests, forests_caption(forests))

    memory = n_sets * lab.source.nbytes + 3 * cost.model_bytes(lab.data, variants[0])
    work = Cost(n_sets * seconds, memory, "sets or n_rows")
    return await lab.answer(build, work, trains=False)


@router.get("/variance/maps", response_model=VarianceMapsReply)
async def get_variance_maps(
    request: Request, query: Annotated[VarianceMapsQuery, Query()]
) -> Response:
    """Maps of squared bias and of variance: the first tree alone, and the whole model.

    It needs a generated dataset, and works for every method.
    """
    lab = await open_lab(request, query)
    recipe, grid = _recipe(lab), lab.grid(query)
    painting = lab.map_cost(grid)
    seconds = seconds_per_set(lab.data, lab.settings) + 2 * painting.seconds
    n_sets = query.sets or _usual_sets(seconds)

    def pack(part: ErrorPart) -> ErrorMap:
        return ErrorMap(part.mean, float(part.cells.max()), on_grid(pack_numbers(part.cells), grid))

    def build() -> VarianceMapsReply:
        fresh = draw_fresh_sets(recipe, n_sets, lab.echo.get("add_column", ()))
        models = []
        for one in measure_bias_variance(fresh, lab.settings, grid):
            bias = None if one.squared_bias is None else pack(one.squared_bias)
            models.append(ModelErrors(one.n_trees, pack(one.variance), bias))
        caption = maps_caption(models, n_sets, bool(lab.data.classes))
        return VarianceMapsReply(lab.echo, n_sets, models, caption)

    memory = n_sets * (lab.source.nbytes + painting.bytes)
    memory += 3 * cost.model_bytes(lab.data, lab.settings)
    work = Cost(n_sets * seconds + 0.05, memory, "n_trees, sets or n_rows")
    return await lab.answer(build, work, trains=False)


def _recipe(lab: Lab) -> Recipe:
    recipe = lab.source.example.recipe
    if recipe is None or lab.source.imported:
        raise ForestError(
            "Variance is measured across fresh training sets, and only a generated dataset, such "
            "as xor or sine, can draw those.",
            "model" if lab.source.imported else "dataset",
        )
    if "edits" in lab.echo:
        raise ForestError(
            "Fresh training sets would not hold the drawn points. Leave out edits.", "edits"
        )
    return recipe


def _usual_sets(seconds_each: float) -> int:
    return min(max(int(USUAL_SECONDS / seconds_each), FEWEST_SETS), MOST_SETS)

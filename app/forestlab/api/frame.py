"""Everything on the lab's first screen in one request, so that moving a control costs just one."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core.data.encoding import decode_row
from forest_core.kernels.painter import Grid
from forest_core.model import Combine
from forestlab.api.base.fields import Echo, Value, about
from forestlab.api.base.host import Cost
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.queries import MapQuery
from forestlab.api.base.strict_route import QuickRoute
from forestlab.api.schemas.datasets import DatasetReply, describe_dataset, listed_rows
from forestlab.api.schemas.maps import (
    PackedMap,
    Plane,
    Thumbnails,
    pack_disagreement,
    pack_map,
    pack_thumbnails,
)
from forestlab.api.schemas.trees import SHOWN_NODES, ShownPath, TreeInfo, describe_tree, show_path
from forestlab.api.schemas.verdicts import Verdict, describe_verdict

router = APIRouter(tags=["Page"], route_class=QuickRoute)

THUMBNAIL_RESOLUTION = 40
Part = Literal[
    "dataset", "map", "tree_map", "disagreement", "thumbnails", "verdict", "tree", "path"
]


class FrameQuery(MapQuery):
    part: list[Part] = Field([], description="What to include. May be repeated.")
    tree: int = Field(1, ge=1, description="The picked tree; the last, if there are fewer.")
    first: int = Field(1, ge=1, description="The first tree to give a thumbnail of.")
    count: int = Field(24, ge=1, le=120, description="How many thumbnails.")
    levels: int = Field(8, ge=1, le=100_000, description="Levels to list of a large tree.")


@dataclass
class Frame:
    """A part that was not asked for is null, as is every part of a model when there are no rows."""

    settings: Echo
    point: list[Value]
    x_feature: int
    y_feature: int | None
    method: str
    imported: bool
    n_trees: Annotated[int, about("All trees: boosting can have several in a round.", 5)] = 0
    trees_per_round: int = 1
    combine: Combine = "vote"
    picked: int = 1
    dataset: DatasetReply | None = None
    map: PackedMap | None = None
    tree_map: PackedMap | None = None
    disagreement: Plane | None = None
    thumbnails: Thumbnails | None = None
    verdict: Verdict | None = None
    tree: TreeInfo | None = None
    path: ShownPath | None = None


@router.get("/frame", response_model=Frame)
async def get_frame(request: Request, query: Annotated[FrameQuery, Query()]) -> Response:
    """The parts of the first screen, packed small."""
    lab = await open_lab(request, query)
    grid = lab.grid(query)
    return await lab.answer(lambda: _build(lab, grid, query), _cost(lab, grid, query))


def _cost(lab: Lab, grid: Grid, query: FrameQuery) -> Cost:
    parts, data = set(query.part), lab.data
    n_maps = ("map" in parts) + ("tree_map" in parts) + 2 * ("disagreement" in parts)
    n_maps += "thumbnails" in parts
    total = sum([lab.map_cost(grid)] * n_maps, Cost()) if n_maps else Cost()
    if "dataset" in parts:
        total += Cost(4e-7 * len(listed_rows(data)) * (data.n_features + 4))
    if parts & {"tree", "path"}:
        total += Cost(3e-8 * data.n_rows * (2 + data.n_classes))
    return total + Cost(100 * lab.walking_cost(1).seconds)


def _build(lab: Lab, grid: Grid, query: FrameQuery) -> Frame:
    parts, row = query.part, grid.point
    frame = Frame(
        settings=lab.echo,
        point=decode_row(lab.data.features, row),
        x_feature=grid.x_feature,
        y_feature=None if grid.y_feature < 0 else grid.y_feature,
        method=lab.settings.method,
        imported=lab.source.imported is not None,
    )
    if "dataset" in parts:
        frame.dataset = describe_dataset(lab.source)
    if not lab.data.n_rows:
        return frame
    model = lab.model()
    tree = model.tree(min(query.tree, model.n_trees))
    frame.n_trees, frame.trees_per_round = model.n_trees, model.trees_per_round
    frame.combine, frame.picked = model.combine, tree.number
    if "map" in parts:
        frame.map = pack_map(model, grid)
    if "tree_map" in parts:
        frame.tree_map = pack_map(model, grid, tree.number)
    if "disagreement" in parts:
        frame.disagreement = pack_disagreement(model, grid)
    if "thumbnails" in parts:
        small = lab.grid(query, THUMBNAIL_RESOLUTION)
        frame.thumbnails = pack_thumbnails(model, small, query.first, query.count)
    if "verdict" in parts:
        frame.verdict = describe_verdict(model, row)
    # A tree with no more nodes than those levels could hold is listed whole.
    is_whole = tree.n_nodes <= SHOWN_NODES and tree.n_nodes.bit_length() <= query.levels
    if "tree" in parts:
        frame.tree = describe_tree(tree, levels=tree.n_nodes if is_whole else query.levels)
    if "path" in parts:
        frame.path = show_path(tree, row, with_nodes=not is_whole)
    return frame

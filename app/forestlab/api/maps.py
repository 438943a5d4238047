"""The vote map."""

from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core.data.encoding import decode_row
from forest_core.maps import paint_model
from forestlab.api.base.fields import Cube, Echo, Numbers, Value, about
from forestlab.api.base.host import Cost
from forestlab.api.base.model_request import open_lab
from forestlab.api.base.queries import MapQuery
from forestlab.api.base.strict_route import QuickRoute
from forestlab.api.schemas.maps import PackedMap, pack_map

router = APIRouter(tags=["Predictions"], route_class=QuickRoute)


class VoteMapQuery(MapQuery):
    tree: int | None = Field(None, ge=1, description="Map this tree alone, numbered from 1.")
    encoding: Literal["plain", "packed"] = Field(
        "plain", description="packed gives only each cell's winner and its fraction, in base64."
    )


@dataclass
class VoteMapReply:
    settings: Echo
    x: Annotated[Numbers, about("Ascending. Positions on a category's axis.", [0, 10])]
    y: Annotated[Numbers, about("[0] when there is a single feature.", [0, 10])]
    values: Annotated[
        Cube,
        about(
            "values[class][j][i] is the vote fraction at (x[i], y[j]). Numbers have one plane.",
            [[[1, 0.4], [0.2, 0]], [[0, 0.6], [0.8, 1]]],
        ),
    ]
    x_feature: int
    y_feature: int | None
    is_slice: Annotated[bool, about("Whether other features are held at `point`.", False)]
    point: list[Value]


@dataclass
class PackedMapReply(PackedMap):
    settings: Echo


@router.get("/vote-map", response_model=VoteMapReply | PackedMapReply)
async def vote_map(request: Request, query: Annotated[VoteMapQuery, Query()]) -> Response:
    """The model over two features, with any others held at `point`."""
    lab = await open_lab(request, query)
    grid = lab.grid(query)

    def build() -> VoteMapReply | PackedMapReply:
        if query.encoding == "packed":
            return PackedMapReply(
                **vars(pack_map(lab.model(), grid, query.tree)), settings=lab.echo
            )
        return VoteMapReply(
            lab.echo,
            *paint_model(lab.model(), grid, query.tree),
            grid.x_feature,
            None if grid.y_feature < 0 else grid.y_feature,
            lab.data.n_features > 2,
            decode_row(lab.data.features, grid.point),
        )

    painting = lab.map_cost(grid)
    writing = Cost(1e-9 * painting.bytes, painting.bytes, "resolution")
    return await lab.answer(build, painting + writing if query.encoding == "plain" else painting)

"""Single trees."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from forest_core import cost
from forestlab.api.base.fields import Echo
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import open_lab
from forestlab.api.schemas.trees import SHOWN_IDS, SHOWN_NODES, TreeInfo, describe_tree

router = APIRouter(tags=["Trees"])

TreeNumber = Annotated[int, Path(ge=1, description="The tree's number, from 1.", examples=[1])]


class TreeQuery(SettingsQuery):
    root: int = Field(0, ge=0, description="List only the subtree under this node.")
    levels: int | None = Field(
        None, ge=1, le=100_000,
        description=f"List only this many levels, at most {SHOWN_NODES} nodes, and only the first "
        f"{SHOWN_IDS:,} rows drawn and left out.",
    )  # fmt: skip


@dataclass
class TreeReply(TreeInfo):
    settings: Echo


@router.get("/trees/{tree}", response_model=TreeReply)
async def get_tree(
    request: Request, tree: TreeNumber, query: Annotated[TreeQuery, Query()]
) -> Response:
    """A tree's nodes, and the rows that it drew."""
    lab = await open_lab(request, query)

    def build() -> TreeReply:
        info = describe_tree(lab.model().tree(tree), query.root, query.levels)
        return TreeReply(**vars(info), settings=lab.echo)

    nodes = 2 * cost.most_leaves(lab.data, lab.settings)
    listed = min(nodes, SHOWN_NODES) if query.levels else nodes
    extra = Cost(1e-5 * listed + 2e-7 * lab.data.n_rows, 2000 * listed, "levels")
    return await lab.answer(build, extra)

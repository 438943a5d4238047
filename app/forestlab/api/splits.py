"""The split explorer."""

from typing import Annotated

from fastapi import APIRouter, Path, Query, Request, Response
from pydantic import Field

from forest_core.analysis.node_rows import NodeRows
from forest_core.analysis.splits import explore_splits, scanning_seconds, try_split
from forest_core.settings import BOOSTING
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.schemas.splits import SplitsReply, TrialReply, describe_splits
from forestlab.api.trees import TreeNumber

router = APIRouter(tags=["Trees"])

NodeNumber = Annotated[int, Path(ge=0, description="The node, from 0 at the root.", examples=[0])]

# How many thresholds are listed, over all features, unless a request says otherwise.
USUAL_CUTS = 100_000


class SplitsQuery(SettingsQuery):
    max_cuts: int | None = Field(
        None, ge=3, le=1_000_000,
        description="List at most this many thresholds of each feature, evenly spaced, with the "
        f"best among them. The default shares {USUAL_CUTS:,} between the features.",
    )  # fmt: skip
    every_row: bool = Field(False, description="List all of a large node's rows, not a sample.")


class TrialQuery(SettingsQuery):
    feature: int = Field(ge=0, description="The feature's position, from 0.", examples=[0])
    threshold: float = Field(description="On the scale of the splits route.", examples=[4.5])


def _cost(lab: Lab, n_features: int) -> Cost:
    """Boosting has to replay the earlier trees to find what one was fitted to."""
    n_rows = lab.data.n_rows
    n_replayed = n_rows * (lab.settings.method in BOOSTING)
    residuals = n_replayed * lab.data.n_classes
    replay = lab.walking_cost(n_replayed) + Cost(3e-8 * residuals, 32 * residuals)
    return replay + Cost(4e-7 * n_rows + scanning_seconds(n_rows, n_features), 600 * n_rows)


@router.get("/trees/{tree}/nodes/{node}/splits", response_model=SplitsReply)
async def get_splits(
    request: Request, tree: TreeNumber, node: NodeNumber, query: Annotated[SplitsQuery, Query()]
) -> Response:
    """A node's rows, and the gain at every threshold of every feature, candidate or not."""
    lab = await open_lab(request, query)
    n_rows, n_features = lab.data.X.shape
    max_cuts = query.max_cuts or max(3, USUAL_CUTS // n_features)

    def build() -> SplitsReply:
        found = explore_splits(lab.model(), tree, node, max_cuts)
        return describe_splits(found, query.every_row, lab.echo)

    listed = n_features * (min(n_rows, max_cuts) + n_rows * query.every_row)
    listing = Cost(5e-7 * listed, 120 * listed, "max_cuts, or leave out every_row")
    return await lab.answer(build, _cost(lab, n_features) + listing)


@router.get("/trees/{tree}/nodes/{node}/trial", response_model=TrialReply)
async def get_trial(
    request: Request, tree: TreeNumber, node: NodeNumber, query: Annotated[TrialQuery, Query()]
) -> Response:
    """The arithmetic of splitting a node at any threshold: each side's rows and impurity."""
    lab = await open_lab(request, query)

    def build() -> TrialReply:
        rule, division = try_split(
            NodeRows(lab.model(), tree, node), query.feature, query.threshold
        )
        return TrialReply(
            **vars(division), feature=query.feature, threshold=query.threshold, rule=rule,
            settings=lab.echo,
        )  # fmt: skip

    return await lab.answer(build, _cost(lab, 1))

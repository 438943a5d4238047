"""Which features a model leans on, by two measures, and which take the root."""

from typing import Annotated

import numpy as np
from fastapi import APIRouter, Query, Request, Response
from pydantic import Field

from forest_core import cost
from forest_core.analysis.importance import (
    candidate_counts,
    impurity_importance,
    root_bytes,
    root_seconds,
    root_shares,
    roots_by_candidates,
    split_counts,
)
from forest_core.analysis.metrics import defined, metric_name
from forest_core.analysis.out_of_bag import why_no_bags
from forest_core.analysis.permutation import (
    permutation_importance,
    seconds_per_row,
    shuffling_bytes,
)
from forest_core.errors import ForestError
from forestlab.api.base.host import Cost
from forestlab.api.base.link_settings import SettingsQuery
from forestlab.api.base.model_request import Lab, open_lab
from forestlab.api.base.scoring import rows_for_testing
from forestlab.api.base.source import require_rows
from forestlab.api.schemas.importance import ImportanceReply, RootsReply, ScoredOn
from forestlab.api.schemas.importance_captions import (
    added_caption,
    impurity_caption,
    permutation_caption,
    roots_caption,
)

router = APIRouter(tags=["Importance"])

# Estimated seconds that a request may take without having asked for more.
USUAL_SECONDS = 4.0
LONGEST_ROOT_SECONDS = 10.0
FEWEST_SCORED_ROWS = 1000
WHY_NOT = {
    "test": "this dataset has no test rows",
    "oob": "only a forest whose bootstrap samples are known has out-of-bag rows",
}


class ImportanceQuery(SettingsQuery):
    scored_on: ScoredOn | None = Field(
        None,
        description="The rows to shuffle and score: test, out-of-bag or training rows. The default "
        "is the first of those that there is.",
    )
    repeats: int = Field(5, ge=1, le=100, description="How often each column is shuffled.")
    max_rows: int | None = Field(
        None, ge=2, le=10_000_000,
        description="Score a random sample of this many rows. The default is all of them, or as "
        f"many thousands as take a few seconds, and at least {FEWEST_SCORED_ROWS:,}.",
    )  # fmt: skip


@router.get("/importance", response_model=ImportanceReply)
async def get_importance(request: Request, query: Annotated[ImportanceQuery, Query()]) -> Response:
    """Impurity and permutation importance. Both describe the fitted model, not causes."""
    lab = await open_lab(request, query)
    choices = _rows_to_score(lab)
    scored_on = query.scored_on or choices[0]
    if scored_on not in choices:
        raise ForestError(
            f"scored_on must be {' or '.join(choices)} here: {WHY_NOT[scored_on]}.", "scored_on"
        )
    rows = {"test": lab.source.test, "oob": None, "train": lab.data}[scored_on]
    n_rows = (rows or lab.data).n_rows
    per_row = seconds_per_row(lab.data, lab.settings, query.repeats)
    affordable = max(FEWEST_SCORED_ROWS, int(round(USUAL_SECONDS / per_row, -3)))
    n_asked = min(n_rows, query.max_rows or affordable)

    def build() -> ImportanceReply:
        model = lab.model()
        found = permutation_importance(model, rows, query.repeats, n_asked)
        known, reason = bool(np.isfinite(found.spread).all()), None
        if not found.n_rows:
            reason = "No row was left out by any tree, so there is nothing to score."
        elif not known:
            reason = "R² is undefined on these rows, because their targets do not vary."
        reply = ImportanceReply(
            lab.echo, _names(lab), impurity_importance(model), split_counts(model),
            found.mean if known else None, found.spread if known else None, reason,
            metric_name(lab.data), defined(found.score), query.repeats, scored_on, choices,
            n_rows, found.n_rows,
        )  # fmt: skip
        reply.captions = {
            "impurity": impurity_caption(reply),
            "permutation": permutation_caption(reply, grouped=lab.data.groups is not None),
            "added": added_caption(reply),
        }
        return reply

    model_bytes = cost.model_bytes(lab.data, lab.settings)
    replayed = lab.settings.n_trees * n_rows * (rows is None)
    seconds = n_asked * per_row + 1e-8 * replayed + 3e-8 * model_bytes / cost.NODE_BYTES + 1e-3
    memory = shuffling_bytes(lab.data, lab.settings, query.repeats, n_asked) + model_bytes / 2
    extra = Cost(seconds, memory, "repeats, max_rows or n_trees")
    # This knows the real depth of trees that are far deeper than their settings suggest.
    return await lab.answer(build, extra + lab.walking_cost(2 * n_asked))


@router.get("/importance/roots", response_model=RootsReply)
async def get_roots(request: Request, query: Annotated[SettingsQuery, Query()]) -> Response:
    """Which features take the root, for a range of `max_features` with all else the same."""
    lab = await open_lab(request, query)
    own = [lab.settings.max_features]
    counts, note = candidate_counts(lab.data.n_features, *own), None
    if lab.source.imported:
        counts, note = own, "An imported model cannot be grown again with other candidates."
    elif root_seconds(lab.data, lab.settings, counts) > LONGEST_ROOT_SECONDS:
        counts, note = own, "Growing these trees again with other candidates would take too long."

    def build() -> RootsReply:
        if note:
            shares = root_shares(lab.model())[None]
        else:
            require_rows(lab.data)
            shares = roots_by_candidates(lab.data, lab.settings, counts)
        reply = RootsReply(lab.echo, _names(lab), counts, shares, note)
        reply.caption = roots_caption(reply, *own)
        return reply

    if note:
        return await lab.answer(build)
    work = Cost(root_seconds(lab.data, lab.settings, counts), root_bytes(lab.data, lab.settings))
    return await lab.answer(build, work, trains=False)


def _rows_to_score(lab: Lab) -> list[ScoredOn]:
    imported = lab.source.imported
    exists: dict[ScoredOn, bool] = {
        "test": rows_for_testing(lab) is not None,
        "oob": why_no_bags(imported) is None if imported else lab.settings.bootstrap,
        "train": True,
    }
    return [kind for kind in exists if exists[kind]]


def _names(lab: Lab) -> list[str]:
    return [feature.name for feature in lab.data.features]

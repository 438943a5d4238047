"""Training, test and out-of-bag scores after every round, from one walk of each row."""

from dataclasses import dataclass
from functools import partial
from typing import Literal, NamedTuple

import numpy as np

from forest_core.analysis.metrics import Metric, metric_name, score_of_loss
from forest_core.analysis.out_of_bag import drawn, why_no_bags
from forest_core.analysis.runs import reach_in_runs
from forest_core.analysis.tally import Tally, add_to_each
from forest_core.arrays import Floats, Integers
from forest_core.data.dataset import Dataset
from forest_core.model import Model


class Curve(NamedTuple):
    """An entry per round or tree."""

    scores: Floats  # NaN where undefined
    n_rows: Integers  # how many rows each is over


@dataclass(frozen=True)
class Scores:
    """Entry k of a curve is for the first k + 1 rounds; of `single_trees`, for tree k + 1 alone."""

    metric: Metric
    train: Curve
    test: Curve | None
    oob: Curve | None
    single_trees: Curve | None  # None in gradient boosting, whose trees predict nothing alone
    single_trees_on: Literal["test", "oob"] | None


class _Wanted(NamedTuple):
    """A curve to draw, on the rows that start at `first_row` among those that are walked."""

    data: Dataset
    first_row: int = 0
    oob: bool = False
    alone: bool = False


def scores(model: Model, test: Dataset | None = None) -> Scores:
    """Single trees are scored on the test rows or, without any, on the rows that they left out."""
    data, rows = model.data, model.data.X
    wanted = {"train": _Wanted(data)}
    if why_no_bags(model) is None:
        wanted["oob"] = _Wanted(data, oob=True)
    if test and test.n_rows:
        # The more rows go down a tree together, the less each costs.
        rows, wanted["test"] = np.vstack([rows, test.X]), _Wanted(test, data.n_rows)
    on: Literal["test", "oob"] = "test" if "test" in wanted else "oob"
    if model.combine != "sum" and on in wanted:
        wanted["alone"] = wanted[on]._replace(alone=True)
    found = _curves(model, rows, wanted)
    single = found.get("alone")
    return Scores(
        metric_name(data), found["train"], found.get("test"), found.get("oob"), single,
        single and on,
    )  # fmt: skip


def _curves(model: Model, rows: Floats, wanted: dict[str, _Wanted]) -> dict[str, Curve]:
    tallies = [
        Tally(model, one.data.y, out_of_bag=one.oob, alone=one.alone, first_row=one.first_row)
        for one in wanted.values()
    ]
    count_draws = partial(drawn, model) if "oob" in wanted else None
    runs = [add_to_each(tallies, reached) for reached in reach_in_runs(model, rows, count_draws)]
    curves = (_curve(model.data, sums) for sums in np.concatenate(runs, axis=1))
    return dict(zip(wanted, curves, strict=True))


def _curve(data: Dataset, sums: Floats) -> Curve:
    n_rows, loss, total, squares = sums.T
    spread = squares - total * total / n_rows.clip(1)
    # Targets that are all alike leave only rounding, and have no r2.
    baseline = n_rows if data.classes else np.where(spread > 1e-12 * squares, spread, 0)
    return Curve(score_of_loss(loss, baseline), n_rows.astype(np.int64))

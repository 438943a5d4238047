"""Datasets as the API describes them."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

import numpy as np

from forest_core.arrays import Integers
from forest_core.data.dataset import Dataset, Task, padded_range
from forest_core.data.encoding import decode_row
from forest_core.settings import methods_for
from forestlab.api.base.fields import Label, Value, about
from forestlab.api.base.source import Source

SEED_PRESETS = [17, 42, 99]
LISTED_ROWS = 2000
# Wide data lists fewer rows by default, so that a reply stays near this many values.
LISTED_VALUES = 100_000


@dataclass
class FeatureInfo:
    name: Annotated[str, about("The column's name.", "height (cm)")]
    kind: Literal["number", "category"]
    categories: list[str] | None
    range: Annotated[tuple[float, float], about("The span that maps cover.", [0, 10])]
    has_missing: bool


@dataclass
class DatasetSummary:
    id: Annotated[str, about("The value for the dataset parameter.", "robot")]
    title: str
    description: str
    credit: str | None
    task: Task
    n_rows: Annotated[int, about("Training rows.", 12)]
    n_test_rows: Annotated[int, about("Rows held out from training.", 0)]
    target: str
    features: list[FeatureInfo]
    classes: Annotated[list[Label] | None, about("By position.", ["Absent", "Obstacle"])]
    target_range: tuple[float, float] | None
    methods: list[str]
    has_groups: bool
    defaults: Annotated[
        dict[str, Any],
        about("Settings, query point and axes.", {"n_trees": 5, "seed": 17, "point": [5, 5]}),
    ]
    seed_presets: list[int]
    notes: list[str]
    uploaded: bool


@dataclass
class Row:
    id: Annotated[int, about("From 1. Test rows are numbered apart from training rows.", 1)]
    values: Annotated[list[Value], about("One per feature; null if missing.", [1, 1])]
    target: Annotated[int | float, about("A class position or a number.", 0)]
    group: int | None


@dataclass
class DatasetReply(DatasetSummary):
    rows: list[Row]
    test_rows: list[Row]
    thinned: Annotated[bool, about("Whether only evenly spaced rows are listed.", False)]


def summarise_dataset(source: Source) -> DatasetSummary:
    data, example = source.train, source.example
    defaults = {**source.settings, "point": decode_row(data.features, source.point)}
    defaults["x_feature"] = example.axes[0]
    defaults["y_feature"] = example.axes[1] if data.n_features > 1 else None
    if source.imported:
        defaults["n_trees"] = source.imported.settings.n_trees
    else:
        defaults |= example.settings(data, {}).in_force(data)
    return DatasetSummary(
        id=example.id,
        title=example.title,
        description=example.description,
        credit=example.credit,
        task=data.task,
        n_rows=data.n_rows,
        n_test_rows=source.test.n_rows if source.test else 0,
        target=data.target,
        features=[
            FeatureInfo(
                f.name, f.kind, (f.categories and list(f.categories)) or None, span, missing
            )
            for f, span, missing in zip(data.features, source.ranges, data.has_missing, strict=True)
        ],
        classes=list(data.classes) if data.classes else None,
        target_range=None if data.classes else padded_range(data.y),
        methods=[source.imported.settings.method] if source.imported else methods_for(data),
        has_groups=data.groups is not None,
        defaults=defaults,
        seed_presets=SEED_PRESETS,
        notes=list(source.notes),
        uploaded=source.uploaded,
    )


def describe_dataset(source: Source, max_rows: int | None = None) -> DatasetReply:
    rows, test_rows = (_rows(data, max_rows) for data in (source.train, source.test))
    summary = summarise_dataset(source)
    thinned = len(rows) < summary.n_rows or len(test_rows) < summary.n_test_rows
    return DatasetReply(**vars(summary), rows=rows, test_rows=test_rows, thinned=thinned)


def listed_rows(data: Dataset, max_rows: int | None = None) -> Integers:
    """The positions of the rows to draw: all of them, or an evenly spaced sample."""
    count = min(data.n_rows, max_rows or min(LISTED_ROWS, LISTED_VALUES // data.n_features + 1))
    return np.arange(count) * (data.n_rows - 1) // max(count - 1, 1)


def _rows(data: Dataset | None, max_rows: int | None) -> list[Row]:
    if data is None:
        return []
    listed = listed_rows(data, max_rows)
    values: list[Any] = data.X[listed].tolist()
    if any(feature.categories for feature in data.features):
        values = [decode_row(data.features, row) for row in data.X[listed]]
    targets = data.y[listed].astype(int if data.classes else float).tolist()
    groups = [None] * len(listed) if data.groups is None else data.groups[listed].tolist()
    return list(map(Row, (listed + 1).tolist(), values, targets, groups))

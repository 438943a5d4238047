"""Changes to a dataset that are short enough to travel in a link."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset, Feature
from forest_core.data.encoding import LARGEST_TARGET
from forest_core.errors import ForestError
from forest_core.settings import resolve_settings
from forest_core.training import fit

MOST_EDITS = 500
EDIT_FORMS = "aX,Y,TARGET (add), mROW,X,Y (move), tROW,TARGET (relabel) or dROW (delete)"
ADDED_COLUMNS = {"noise": "Random noise", "id": "Unique ID", "copy": "Copy of a strong feature"}


def apply_edits(data: Dataset, edits: str) -> Dataset:
    """Apply edits such as `a1.5,2,0_m3,4,4_t3,1_d7`, in order.

    Rows are numbered from 1 as they stand when the edit is made. A target is a class position or
    a number.
    """
    if data.n_features != 2 or any(feature.categories for feature in data.features):
        raise ForestError("edits need a dataset of exactly two numeric features.", "edits")
    steps = edits.split("_")
    if len(steps) > MOST_EDITS:
        raise ForestError(f"edits holds {len(steps)} steps; the most is {MOST_EDITS}.", "edits")
    # An added row is a group of its own. `kept` lists the rows of `table` that stand now.
    table = np.zeros((data.n_rows + len(steps), 3))
    table[: data.n_rows] = np.column_stack([data.X, data.y])
    kept = list(range(data.n_rows))
    for added, step in enumerate(steps, data.n_rows):
        match step[:1], _numbers(step):
            case "a", [x, y, target] if _is_target(data, target):
                table[added] = x, y, target
                kept.append(added)
            case "m", [row, x, y] if _is_position(row - 1, len(kept)):
                table[kept[int(row) - 1], :2] = x, y
            case "t", [row, target] if _is_position(row - 1, len(kept)) and _is_target(
                data, target
            ):
                table[kept[int(row) - 1], 2] = target
            case "d", [row] if _is_position(row - 1, len(kept)):
                del kept[int(row) - 1]
            case _:
                raise ForestError(
                    f"edits: {step!r:.40} is not {EDIT_FORMS}, with a row and a class that exist.",
                    "edits",
                )
    groups = data.groups
    if groups is not None:
        groups = np.append(groups, groups.max() + 1 + np.arange(len(steps)))[kept]
    return replace(data, X=table[kept, :2].copy(), y=table[kept, 2].copy(), groups=groups)


def _numbers(step: str) -> list[float]:
    try:
        numbers = [float(text) for text in step[1:].split(",")]
    except ValueError:
        return []
    return numbers if all(map(math.isfinite, numbers)) else []


def _is_position(number: float, count: int) -> bool:
    return number.is_integer() and 0 <= number < count


def _is_target(data: Dataset, target: float) -> bool:
    return _is_position(target, data.n_classes) if data.classes else abs(target) <= LARGEST_TARGET


def add_columns(
    train: Dataset, test: Dataset | None, kinds: Sequence[str]
) -> tuple[Dataset, Dataset | None]:
    """Append columns that say nothing new about the target, to both sets of rows."""
    X = train.X if test is None else np.vstack([train.X, test.X])
    features, columns = list(train.features), [X]
    for place, kind in enumerate(kinds):
        feature, column = _new_column(kind, train, X, np.random.default_rng([place, len(X)]))
        repeats = kinds[:place].count(kind)
        features.append(replace(feature, name=feature.name + f" {repeats + 1}" * bool(repeats)))
        columns.append(column)
    X = np.column_stack(columns)
    return (
        replace(train, X=X[: train.n_rows], features=tuple(features)),
        test and replace(test, X=X[train.n_rows :], features=tuple(features)),
    )


def _new_column(
    kind: str, train: Dataset, X: Floats, generator: np.random.Generator
) -> tuple[Feature, Floats]:
    if kind == "noise":
        return Feature("added noise"), generator.standard_normal(len(X)).round(2)
    if kind == "id":
        # Shuffled, because in a file sorted by its target a row number would not be useless.
        return Feature("added ID"), generator.permutation(len(X)).astype(np.float64) + 1
    stump = fit(train, resolve_settings(train, {"method": "tree", "max_depth": 1}))
    strongest = max(int(stump.trees.splits.feature[0]), 0)
    original = train.features[strongest]
    return replace(original, name=f"copy of {original.name}"), X[:, strongest]

"""Columns that say nothing new about the target, added to see how importance treats them."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset, Feature
from forest_core.methods import resolve_settings
from forest_core.training import fit

ADDED_COLUMNS = {"noise": "Random noise", "id": "Unique ID", "copy": "Copy of a strong feature"}


def add_columns(
    train: Dataset, test: Dataset | None, kinds: Sequence[str]
) -> tuple[Dataset, Dataset | None]:
    """Append a column of each kind, from `ADDED_COLUMNS`, to both sets of rows."""
    X = train.X if test is None else np.vstack([train.X, test.X])
    features, columns = list(train.features), [X]
    for position, kind in enumerate(kinds):
        feature, column = _new_column(kind, train, X, np.random.default_rng([position, len(X)]))
        repeats = kinds[:position].count(kind)
        features.append(replace(feature, name=feature.name + f" {repeats + 1}" * bool(repeats)))
        columns.append(column)
    X = np.column_stack(columns)
    return (
        replace(train, X=X[: train.n_rows], features=tuple(features)),
        test and replace(test, X=X[train.n_rows :], features=tuple(features)),
    )


def _new_column(
    kind: str, train: Dataset, X: Floats, rng: np.random.Generator
) -> tuple[Feature, Floats]:
    if kind == "noise":
        return Feature("added noise"), rng.standard_normal(len(X)).round(2)
    if kind == "id":
        # Shuffled, because in a file sorted by its target a row number would not be useless.
        return Feature("added ID"), rng.permutation(len(X)).astype(np.float64) + 1
    stump = fit(train, resolve_settings(train, {"method": "tree", "max_depth": 1}))
    strongest = max(int(stump.trees.splits.feature[0]), 0)
    original = train.features[strongest]
    return replace(original, name=f"copy of {original.name}"), X[:, strongest]

"""The rows that a request is about, and how to show them."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset
from forest_core.data.edits import add_columns, apply_edits
from forest_core.errors import ForestError
from forest_core.examples import EXAMPLES, Example
from forest_core.io.context import Context
from forest_core.io.reading import read_model
from forest_core.maps import Range
from forest_core.model import Model
from forestlab.api.base.link_settings import RECIPE_SETTINGS
from forestlab.api.base.store import Kind, Store, is_upload_id, unreadable
from forestlab.api.base.stored_dataset import load_dataset
from forestlab.errors import ApiError

FEW_VALUES = 10


@dataclass(frozen=True, eq=False)
class Source:
    """`settings` are the data settings in force, which identify these rows."""

    example: Example
    train: Dataset
    test: Dataset | None
    settings: Mapping[str, Any]
    notes: tuple[str, ...] = ()
    uploaded: bool = False
    imported: Model | None = None
    unedited: "Source | None" = field(default=None, repr=False)

    @cached_property
    def key(self) -> str:
        return repr(sorted(self.settings.items()))

    @property
    def nbytes(self) -> int:
        """Training rows are held three times over: as values, as levels and as distinct values."""
        rows = 3 * self.train.X.nbytes + (self.test.X.nbytes if self.test else 0)
        if self.imported is None:
            return rows
        samples = self.imported.samples
        return rows + 2 * self.imported.trees.nbytes + (0 if samples is None else samples.nbytes)

    @cached_property
    def ranges(self) -> list[Range]:
        """The span to draw of each feature. Drawing points does not move the axes."""
        ranges = list(self.train.ranges)
        if self.imported and self.imported.context.ranges:
            kept = zip(self.train.features, ranges, self.imported.context.ranges, strict=True)
            return [own if feature.categories else saved for feature, own, saved in kept]
        n_original = self.train.n_features - len(self.settings.get("add_column", ()))
        if self.unedited is not None:
            ranges[:n_original] = self.unedited.ranges
        elif self.example.span is not None:
            low, high = self.example.span
            for feature, values in enumerate(self.train.X.T[:n_original]):
                if low <= values.min(initial=low) and values.max(initial=high) <= high:
                    ranges[feature] = (low, high)
        return ranges

    @cached_property
    def point(self) -> Floats:
        """The default query, coded."""
        point, chosen = self.train.typical_row.copy(), np.array(self.example.point or ())
        if self.unedited is not None:
            chosen = self.unedited.point
        point[: len(chosen)] = chosen
        return point


def builtin_source(given: Mapping[str, Any]) -> Source:
    """A built-in dataset, before any edits or added columns."""
    example = EXAMPLES[given["dataset"]]
    settings = {"dataset": example.id}
    if example.recipe is not None:
        example = example.regenerated(**{n: given[n] for n in RECIPE_SETTINGS if n in given})
        settings |= {name: getattr(example.recipe, name) for name in RECIPE_SETTINGS}
    return Source(example, *example.load(), settings)


def stored_source(store: Store, kind: Kind, id: str) -> Source:
    if kind == "datasets":
        return uploaded_source(store, id)
    payload = store.get(kind, id)
    try:
        return model_source(read_model(payload), id)
    except ForestError as error:
        if isinstance(error, ApiError):  # the client has gone
            raise
        raise unreadable(kind) from error


def model_source(model: Model, id: str) -> Source:
    context = model.context
    rows = model.data, context.test
    example = Example(
        id, context.title, context.description, lambda: rows, context.credit,
        model.settings.method, point=context.point, axes=context.axes,
    )  # fmt: skip
    return Source(example, *rows, {"model": id}, context.notes, uploaded=True, imported=model)


def source_context(source: Source) -> Context:
    """What a saved model needs in order to open as this source does."""
    example = source.example
    return Context(
        example.title, example.description, example.credit, source.notes, source.test,
        tuple(source.point.tolist()), example.axes, tuple(source.ranges),
    )  # fmt: skip


def uploaded_source(store: Store, id: str) -> Source:
    stored = load_dataset(store, id)
    rows = stored.train, stored.test
    example = Example(
        id,
        stored.title,
        "Uploaded data. Anyone with this link can see it.",
        lambda: rows,
        seed=0,
        axes=_first_axes(stored.train),
    )
    return Source(example, *rows, {"dataset": id}, stored.notes, uploaded=True)


def _first_axes(data: Dataset) -> tuple[int, int]:
    """The first two columns, passing over those whose few values would stack the rows up."""
    if data.n_features <= 2:
        return 0, 1
    stacks = data.ranking.is_category | (np.diff(data.ranking.first_value) <= FEW_VALUES)
    first, second = np.argsort(stacks, kind="stable")[:2].tolist()
    return first, second


def altered(source: Source, given: Mapping[str, Any]) -> Source:
    """With the drawn points and added columns that a request names."""
    changes = {name: given[name] for name in ("edits", "add_column") if given.get(name)}
    train, test = source.train, source.test
    if "edits" in changes:
        train = apply_edits(train, changes["edits"])
    if "add_column" in changes:
        require_rows(train)
        train, test = add_columns(train, test, changes["add_column"])
    settings = {**source.settings, **changes}
    return replace(source, train=train, test=test, settings=settings, unedited=source)


def require_rows(data: Dataset) -> None:
    if not data.n_rows:
        raise ForestError("This dataset has no rows yet. Draw some points with edits.", "edits")


def check_data_settings(given: Mapping[str, Any]) -> None:
    """Refuse an unknown dataset, and settings that the named one has no use for."""
    if "model" in given:
        stray = [name for name in given if name not in ("model", "n_trees")]
        problem = "does not apply to an imported model: it has its own data and settings"
    else:
        example = EXAMPLES.get(given["dataset"])
        if example is None and not is_upload_id(given["dataset"]):
            raise ApiError(
                404,
                f"There is no dataset {given['dataset']!r:.60}. "
                f"Use an upload's ID, or one of: {', '.join(EXAMPLES)}.",
                "dataset",
            )
        stray = [] if example and example.recipe else [n for n in RECIPE_SETTINGS if n in given]
        problem = "applies only to generated datasets"
    if stray:
        raise ForestError(f"{stray[0]} {problem}.", stray[0])

"""A model from a file that nobody has vouched for.

Kernels check no bounds, so every value that one of them, a loop or an allocation depends on is
checked here first, and each array is made afresh in the exact type that they were compiled for.
"""

import os
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import orjson

from forest_core.arrays import Floats, Integers
from forest_core.context import Context, Origin
from forest_core.cost import trees_per_round
from forest_core.data.dataset import MAX_CATEGORIES, Dataset, Feature, Label
from forest_core.data.encoding import LARGEST_TARGET
from forest_core.errors import ForestError
from forest_core.io.fields import LARGEST_COUNT, LONGEST_NAME, LONGEST_TEXT, Fields, refuse
from forest_core.io.limits import Allowance, Limits
from forest_core.io.nodes import LARGEST_VALUE, read_trees
from forest_core.io.visits import check_counts
from forest_core.io.writing import FORMAT, REPLAY_SETTINGS, VERSION
from forest_core.model import Model
from forest_core.settings import MODEL_SETTINGS, Settings, methods_for

MOST_NOTES = 1000
# Other libraries allow what this engine's own controls do not.
FILE_SETTINGS = MODEL_SETTINGS | {
    "learning_rate": replace(MODEL_SETTINGS["learning_rate"], minimum=0, maximum=1_000_000),
    "subsample": replace(MODEL_SETTINGS["subsample"], minimum=0),
}


def load(path: str | os.PathLike[str]) -> Model:
    """Read a file from `Model.save` or from the lab's model download."""
    return read_model(Path(path).read_bytes())


def read_model(payload: bytes, limits: Limits | None = None) -> Model:
    file, allowance = _open(payload), Allowance(limits or Limits())
    data, test = _read_data(file, allowance)
    origin = _read_origin(file.part("origin")) if file.has("origin") else None
    settings = _read_settings(file.part("settings"), data, origin is not None)
    allowance.require(
        settings.n_trees, allowance.limits.rounds, "trees or rounds",
        f"Save its first ones with: model.first({allowance.limits.rounds:.0f}).save(path)",
    )  # fmt: skip
    trees = read_trees(file, data, settings, origin is not None, allowance)
    is_adaboost = settings.method == "adaboost"
    model = Model(
        data, settings, trees,
        start=_read_start(file, data, settings),
        tree_weights=_read_tree_weights(file, len(trees)) if is_adaboost else None,
        origin=origin,
        samples=_read_samples(file.part("samples"), data, len(trees), allowance)
        if origin and settings.bootstrap
        else None,
        context=_read_context(file.part("view"), data, test),
    )  # fmt: skip
    seconds = model.walking_seconds(data.n_rows + (test.n_rows if test else 0))
    allowance.require(seconds, allowance.limits.seconds, "seconds of work in scoring its rows")
    check_counts(model)
    return model


def _open(payload: bytes) -> Fields:
    advice = 'Make one with forest_core.from_sklearn(model, X, y).save("model.json").'
    try:
        document = orjson.loads(payload)
    except orjson.JSONDecodeError as error:
        raise ForestError(
            f"The file is not JSON ({error.msg}), so it is not a Forest Lab model. "
            f"Pickle and joblib files are never loaded, as they can run code. {advice}",
            "file",
        ) from None
    if not isinstance(document, dict) or document.get("format") != FORMAT:
        raise ForestError(f"The file is JSON, but not a Forest Lab model. {advice}", "file")
    file = Fields(document)
    if (version := file.count("version")) > VERSION:
        raise ForestError(
            f"The file has format version {version}, and this Forest Lab reads up to version "
            f"{VERSION}. Upgrade Forest Lab to open it.",
            "file",
        )
    return file


def _read_origin(origin: Fields) -> Origin:
    return Origin(
        origin.text("library"), origin.text("estimator"), origin.text("criterion"),
        origin.text("loss") if origin.has("loss") else None, origin.flag("weighted"),
    )  # fmt: skip


def _read_settings(given: Fields, data: Dataset, imported: bool) -> Settings:
    values: dict[str, Any] = {}
    for name, setting in FILE_SETTINGS.items():
        if not (imported and name in REPLAY_SETTINGS):
            value = given.raw(name)
            try:
                # Whatever is nested is wrong, and may be too deep to show.
                values[name] = setting.check([] if isinstance(value, list | dict) else value)
            except ForestError:
                given.refuse(name, f"must be {setting.allowed}")
    settings = Settings(**values)
    if settings.method not in methods_for(data) or (imported and settings.method == "adaboost"):
        given.refuse("method", f"cannot be {settings.method} for this target or origin")
    if settings.max_features > data.n_features:
        given.refuse("max_features", f"is more than the {data.n_features} features")
    for name in ("n_trees", "bootstrap", "subsample"):
        neutral = getattr(Settings(), name)
        if settings.method not in MODEL_SETTINGS[name].methods and values[name] != neutral:
            given.refuse(name, f"must be {str(neutral).lower()} for method={settings.method}")
    return settings


def _read_data(file: Fields, allowance: Allowance) -> tuple[Dataset, Dataset | None]:
    listed = file.items("features")
    allowance.require(len(listed), allowance.limits.features, "features")
    features = tuple(_read_feature(Fields(one, f"features[{at}]")) for at, one in enumerate(listed))
    classes = _read_classes(file, allowance) if file.has("classes") else None
    empty = Dataset(
        np.empty((0, len(features))), np.empty(0), features, classes, file.text("target")
    )
    train = _read_rows(file.part("train"), empty, allowance)
    return train, _read_rows(file.part("test"), empty, allowance) if file.has("test") else None


def _read_feature(feature: Fields) -> Feature:
    if not feature.has("categories"):
        return Feature(feature.text("name"))
    categories = feature.texts("categories", 1, MAX_CATEGORIES, LONGEST_NAME)
    if len(set(categories)) < len(categories):
        feature.refuse("categories", "repeats a name")
    return Feature(feature.text("name"), categories)


def _read_classes(file: Fields, allowance: Allowance) -> tuple[Label, ...]:
    classes = file.items("classes")
    allowance.require(len(classes), allowance.limits.classes, "classes")
    kinds = set(map(type, classes))
    if not (kinds <= {int, float} or kinds == {bool}):
        file.texts("classes", 1, LARGEST_COUNT, LONGEST_NAME)
    if len(set(classes)) < len(classes):
        file.refuse("classes", "repeats a label")
    return tuple(classes)


def _read_rows(rows: Fields, empty: Dataset, allowance: Allowance) -> Dataset:
    n_rows, groups = rows.count("n_rows"), None
    allowance.require(n_rows, allowance.limits.rows, "rows")
    allowance.take(8 * n_rows * (empty.n_features + 2))
    X = _read_coded(rows, "X", n_rows, empty)
    if empty.classes:
        y = rows.integers("y", n_rows, 0, empty.n_classes - 1, np.int32).astype(np.float64)
    else:
        y = rows.numbers("y", n_rows, -LARGEST_TARGET, LARGEST_TARGET)
    if rows.has("groups"):
        groups = rows.integers("groups", n_rows, 0, LARGEST_COUNT, np.int64)
        if groups.max() > 100 * n_rows:  # arrays are made with an entry for each number
            groups = np.unique(groups, return_inverse=True)[1]
    return replace(empty, X=X, y=y, groups=groups)


def _read_coded(fields: Fields, key: str, n_rows: int, data: Dataset) -> Floats:
    X = fields.numbers(key, n_rows * data.n_features, nulls=True).reshape(n_rows, -1)
    for feature, column in zip(data.features, X.T, strict=True):
        if feature.categories:
            allowed = np.isin(column, np.arange(len(feature.categories))) | np.isnan(column)
            if not allowed.all():
                fields.refuse(
                    key, f"has a value of {feature.name!r} that is none of its categories"
                )
    return X


def _read_start(file: Fields, data: Dataset, settings: Settings) -> Floats:
    if settings.method == "gradient_boosting":
        return file.numbers("start", trees_per_round(data, settings), -LARGEST_VALUE, LARGEST_VALUE)
    return file.numbers("start", data.n_classes or 1, 0, 0)


def _read_tree_weights(file: Fields, n_trees: int) -> Floats:
    """Training never passes these bounds. Scores divide by the weights, and rows get their exp."""
    weights = file.numbers("tree_weights", n_trees, 1e-20, 100)
    if weights[0] < 1e-10:
        refuse("the first of tree_weights is as good as 0")
    return weights


def _read_samples(samples: Fields, data: Dataset, n_trees: int, allowance: Allowance) -> Integers:
    n_draws = samples.count("n_draws", most=max(100 * data.n_rows, 100_000))
    allowance.take(4 * n_trees * n_draws)
    rows = samples.integers("rows", n_trees * n_draws, 0, data.n_rows - 1, np.int32)
    return rows.reshape(n_trees, n_draws)


def _read_context(view: Fields, data: Dataset, test: Dataset | None) -> Context:
    x_feature, y_feature = view.integers("axes", 2, 0, max(data.n_features - 1, 1), int).tolist()
    if x_feature == y_feature or x_feature >= data.n_features:
        view.refuse("axes", "must be two different features, or [0, 1] if there is only one")
    ranges = None
    if view.has("ranges"):
        ends = view.numbers("ranges", 2 * data.n_features).tolist()
        ranges = tuple(zip(ends[::2], ends[1::2], strict=True))
        if any(low >= high for low, high in ranges):
            view.refuse("ranges", "must hold a low and then a higher end for each feature")
    return Context(
        title=view.text("title"),
        description=view.text("description", LONGEST_TEXT),
        credit=view.text("credit", LONGEST_TEXT) if view.has("credit") else None,
        notes=view.texts("notes", 0, MOST_NOTES, LONGEST_TEXT),
        test=test,
        point=tuple(_read_coded(view, "point", 1, data)[0].tolist()) if view.has("point") else None,
        axes=(x_feature, y_feature),
        ranges=ranges,
    )

"""A model as a file. docs/model-format.md describes each field."""

from dataclasses import asdict
from typing import Any

import numpy as np
import orjson

from forest_core.data.dataset import Dataset
from forest_core.errors import ForestError
from forest_core.io.fields import pack
from forest_core.kernels.layout import LEAF
from forest_core.model import Model
from forest_core.threads import report_progress

FORMAT = "forestlab-model"
VERSION = 1
# Only this engine's own trees have these.
REPLAY_SETTINGS = ("seed", "when_stuck")
# Longer arrays are packed: as lists they take several times the room, and far longer to read.
LONGEST_LIST = 100_000


def write_model(model: Model) -> bytes:
    data, context = model.data, model.context
    settings = asdict(model.settings)
    document = {
        "format": FORMAT,
        "version": VERSION,
        "origin": model.origin,
        "settings": settings | dict.fromkeys(REPLAY_SETTINGS if model.imported else ()),
        "target": data.target,
        "classes": data.classes,
        "features": data.features,
        "view": {
            "title": context.title,
            "description": context.description,
            "credit": context.credit,
            "notes": context.notes,
            "point": context.point,
            "axes": context.axes,
            "ranges": context.ranges and np.array(context.ranges, np.float64),
        },
        "start": model.start,
        "tree_weights": model.tree_weights,
        "n_trees": model.n_trees,
        "n_nodes": np.diff(model.trees.first_node),
        "nodes": _nodes(model),
        "shares": model.trees.shares._asdict(),
        "samples": None
        if model.samples is None
        else {"n_draws": model.samples.shape[1], "rows": model.samples},
        "train": _rows(data),
        "test": context.test and _rows(context.test),
    }
    try:
        return orjson.dumps(_encode(document), option=orjson.OPT_SERIALIZE_NUMPY)
    except orjson.JSONEncodeError as error:
        raise ForestError(f"A name or a label cannot be written as JSON: {error}.") from None


def _encode(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _encode(item) for key, item in value.items()}
    if not isinstance(value, np.ndarray):
        return value
    report_progress(0.0)
    return pack(value.ravel()) if value.size > LONGEST_LIST else value.ravel()


def _rows(data: Dataset) -> dict[str, Any]:
    y = data.y.astype(np.int32) if data.classes else data.y
    return {"n_rows": data.n_rows, "X": data.X, "y": y, "groups": data.groups}


def _nodes(model: Model) -> dict[str, Any]:
    trees = model.trees
    splits, nodes = trees.splits, trees.nodes._asdict()
    is_split = splits.feature != LEAF
    position = np.arange(trees.n_nodes) - np.repeat(trees.roots, np.diff(trees.first_node))
    if model.imported:
        nodes["stream"] = nodes["n_candidates"] = None
    return {
        "left": np.where(is_split, position + 1, LEAF),
        "right": np.where(is_split, position + splits.right, LEAF),
        "feature": splits.feature,
        "threshold": np.where(is_split & np.isfinite(splits.threshold), splits.threshold, np.nan),
        "missing_left": splits.missing_left.view(np.uint8),
        "left_categories": splits.left_categories[np.isnan(splits.threshold)],
        **nodes,
    }

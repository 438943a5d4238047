"""An uploaded dataset as bytes: a NumPy archive of plain arrays and one JSON description."""

import io
import json
from dataclasses import dataclass
from typing import Any
from zipfile import BadZipFile

import numpy as np
from numpy.typing import NDArray

from forest_core.arrays import Floats
from forest_core.data.dataset import Dataset, Feature
from forestlab.api.base.store import Store, unreadable

FORMAT_VERSION = 1


@dataclass(frozen=True)
class StoredDataset:
    title: str
    train: Dataset
    test: Dataset | None
    notes: tuple[str, ...]


def dump_dataset(stored: StoredDataset) -> bytes:
    description = {
        "version": FORMAT_VERSION,
        "title": stored.title,
        "notes": stored.notes,
        "features": [(feature.name, feature.categories) for feature in stored.train.features],
        "classes": stored.train.classes,
        "target": stored.train.target,
    }
    arrays: dict[str, Any] = {"description": np.bytes_(json.dumps(description))}
    for part, rows in (("train", stored.train), ("test", stored.test)):
        if rows is not None:
            arrays |= {f"{part}_X": _narrowed(rows.X), f"{part}_y": rows.y}
            if rows.groups is not None:
                arrays[f"{part}_groups"] = rows.groups
    buffer = io.BytesIO()
    np.savez(buffer, allow_pickle=False, **arrays)
    return buffer.getvalue()


def _narrowed(X: Floats) -> NDArray[np.floating[Any]]:
    """Half the bytes when nothing is lost by it, as with counts and categories."""
    with np.errstate(over="ignore"):
        narrow = X.astype(np.float32)
    return narrow if ((narrow == X) | np.isnan(narrow)).all() else X


def load_dataset(store: Store, id: str) -> StoredDataset:
    payload = store.get("datasets", id)
    try:
        with np.load(io.BytesIO(payload), allow_pickle=False) as archive:
            arrays = dict(archive)
    except (BadZipFile, ValueError, EOFError) as error:
        raise unreadable("datasets") from error
    description = json.loads(arrays["description"].item())
    if description["version"] != FORMAT_VERSION:
        raise unreadable("datasets")

    def rows(part: str) -> Dataset:
        classes = description["classes"]
        return Dataset(
            X=arrays[f"{part}_X"].astype(np.float64, copy=False),
            y=arrays[f"{part}_y"],
            features=tuple(
                Feature(name, None if categories is None else tuple(categories))
                for name, categories in description["features"]
            ),
            classes=None if classes is None else tuple(classes),
            target=description["target"],
            groups=arrays.get(f"{part}_groups"),
        )

    test = rows("test") if "test_X" in arrays else None
    return StoredDataset(description["title"], rows("train"), test, tuple(description["notes"]))

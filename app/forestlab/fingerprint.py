"""A name for this exact engine, so that a cache can tell when its replies are out of date."""

import hashlib
from functools import cache
from pathlib import Path

import numpy as np

import forest_core


@cache
def engine_fingerprint() -> str:
    """Changes with any of the code or data that a reply can depend on. It reads all of them."""
    digest = hashlib.sha256(np.__version__.encode())
    for package in (Path(forest_core.__file__).parent, Path(__file__).parent):
        for path in sorted([*package.rglob("*.py"), *package.rglob("*.csv")]):
            digest.update(path.read_bytes())
    return digest.hexdigest()[:16]

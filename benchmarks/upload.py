"""From a CSV file to the first map, over HTTP, against pandas and scikit-learn in this process."""

import io
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

import httpx
import numpy as np
import pandas as pd
import psutil
from sklearn.datasets import make_classification
from sklearn.ensemble import RandomForestClassifier
from sklearn.model_selection import train_test_split

from benchmarks.harness import THREADS, Result, best_ms, serving

N_ROWS, N_FEATURES, RESOLUTION = 50_000, 20, 200
WORK = f"upload to first map, {N_ROWS:,} x {N_FEATURES}"


def _make_file() -> bytes:
    X, y = make_classification(N_ROWS, N_FEATURES, n_informative=10, random_state=0)
    table = pd.DataFrame(X).add_prefix("x").assign(label=np.where(y, "yes", "no"))
    return str(table.to_csv(index=False)).encode()


def _ours(client: httpx.Client, file: bytes) -> None:
    """Every upload has an ID of its own, so no run finds anything in a cache."""
    upload = client.post("datasets", files={"file": ("table.csv", file)}).raise_for_status().json()
    query = {"dataset": upload["id"], "part": "map", "resolution": RESOLUTION}
    client.get("frame", params=query).raise_for_status()


def _theirs(file: bytes) -> None:
    table = pd.read_csv(io.BytesIO(file))
    y = table.pop("label")
    X, _, y, _ = train_test_split(table.to_numpy(), y, test_size=0.2, stratify=y, random_state=0)
    forest = RandomForestClassifier(100, n_jobs=THREADS, random_state=0).fit(X, y)
    axes = [np.linspace(values.min(), values.max(), RESOLUTION) for values in X.T[:2]]
    grid = np.tile(np.median(X, axis=0), (RESOLUTION**2, 1))
    grid[:, :2] = np.stack(np.meshgrid(*axes), axis=-1).reshape(-1, 2)
    forest.predict_proba(grid)


def _peak_megabytes(pid: int) -> float:
    """Linux keeps the peak. Elsewhere this is what the process holds now."""
    with suppress(FileNotFoundError):
        return int(Path(f"/proc/{pid}/status").read_text().split("VmHWM:")[1].split()[0]) / 1024
    return float(psutil.Process(pid).memory_info().rss / 2**20)


def run() -> Iterator[Result]:
    file = _make_file()
    with (
        serving() as server,
        httpx.Client(base_url=f"{server.url}/api/v1", timeout=300, trust_env=False) as client,
    ):
        ours, theirs = best_ms(lambda: _ours(client, file), lambda: _theirs(file))
        peak = _peak_megabytes(server.pid)
    note = f"{len(file) / 2**20:.0f} MB of CSV, 100 trees"
    yield Result(WORK, ours, "pandas + scikit-learn", theirs, target=4, note=note)
    yield Result(f"{WORK}: server's peak memory", peak, "limit", 1024, target=1, unit="MB")

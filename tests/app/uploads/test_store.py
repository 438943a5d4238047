import os
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

from forest_core.data.dataset import Dataset, Feature
from forestlab.api.base import stored_dataset as stored
from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE
from forestlab.server import store as store_module
from forestlab.server.config import Config
from forestlab.server.store import FileStore


@pytest.fixture(params=["folder", "memory", "s3"])
def open_store(request, tmp_path):
    if request.param == "s3":
        place = request.getfixturevalue("bucket").url
    else:
        place = f"memory://{tmp_path}" if request.param == "memory" else str(tmp_path)
    return lambda **limits: FileStore(Config(data_dir=place, **limits))


def status_of(action, *arguments):
    with pytest.raises(ApiError) as refusal:
        action(*arguments)
    return refusal.value.status


def test_servers_share_uploads_and_deletions(open_store):
    one, other = open_store(), open_store()
    id, token = one.put("datasets", b"rows")
    assert other.get("datasets", id) == b"rows"
    assert not other.exists("models", id)
    other.delete("datasets", id, token)
    assert not one.exists("datasets", id)
    assert status_of(one.get, "datasets", id) == 404


def test_only_the_uploader_can_delete(open_store):
    store = open_store()
    mine, theirs = store.put("datasets", b"rows"), store.put("datasets", b"rows")
    assert mine.id != theirs.id
    for token in ("", "é", mine.id, theirs.delete_token):
        assert status_of(store.delete, "datasets", mine.id, token) == 403
    assert store.exists("datasets", mine.id)


def test_the_token_is_not_stored(tmp_path):
    id, token = FileStore(Config(data_dir=str(tmp_path))).put("models", b"trees")
    assert token.encode() not in (tmp_path / "models" / id).read_bytes()


def test_only_an_id_reaches_a_file(open_store):
    store = open_store()
    id, _ = store.put("models", b"trees")
    for text in ("", ".", "*", f"../models/{id}"):
        assert not store.exists("datasets", text)
        assert status_of(store.get, "datasets", text) == 404


def test_a_full_quota_refuses_and_evicts_nothing(open_store):
    store, payload = open_store(quota_mb=1), bytes(400_000)
    first, second = store.put("datasets", payload), store.put("models", payload)
    assert status_of(store.put, "datasets", payload) == 507
    assert store.get("datasets", first.id) == store.get("models", second.id) == payload
    store.delete("datasets", *first)
    assert store.exists("datasets", store.put("datasets", payload).id)


def test_racing_uploads_cannot_pass_the_quota_together(tmp_path):
    store = FileStore(Config(data_dir=str(tmp_path), quota_mb=1))
    with ThreadPoolExecutor(8) as pool:
        attempts = [pool.submit(store.put, "datasets", bytes(400_000)) for _ in range(16)]
    assert {type(attempt.exception()) for attempt in attempts} <= {ApiError, type(None)}
    assert sum(file.stat().st_size for file in tmp_path.glob("*/*")) <= MEGABYTE


def test_switching_off_stops_only_new_uploads(open_store):
    receipt = open_store().put("datasets", b"rows")
    closed = open_store(uploads=False)
    assert status_of(closed.put, "datasets", b"rows") == 403
    assert closed.get("datasets", receipt.id) == b"rows"
    closed.delete("datasets", *receipt)


KILLED_WHILE_WRITING = """
import os, signal, sys
from fsspec.implementations.local import LocalFileOpener
from forestlab.server.config import Config
from forestlab.server.store import FileStore

def write_half(file, data):
    file.f.write(data[: len(data) // 2])
    file.f.flush()
    if len(data) > 1000:
        os.kill(os.getpid(), signal.SIGKILL)

store = FileStore(Config(data_dir=sys.argv[1]))
print(store.put("datasets", b"finished").id, flush=True)
LocalFileOpener.write = write_half
store.put("datasets", bytes(100_000))
"""


@pytest.mark.skipif(os.name != "posix", reason="needs SIGKILL")
def test_kill_9_keeps_finished_uploads_and_shows_no_half_of_one(tmp_path, monkeypatch):
    child = subprocess.run(
        [sys.executable, "-c", KILLED_WHILE_WRITING, str(tmp_path)],
        cwd=Path(__file__).parents[3],
        capture_output=True,
        text=True,
    )
    assert child.returncode == -9
    store, id = FileStore(Config(data_dir=str(tmp_path))), child.stdout.strip()
    assert [file.name for file in (tmp_path / "datasets").iterdir()] == [id]
    assert store.get("datasets", id) == b"finished"

    [draft] = (tmp_path / "incoming").iterdir()
    store.put("datasets", b"soon after")
    assert draft.exists(), "another server might still be writing it"
    later = time.time() + 2 * store_module.ABANDONED_AFTER_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    store.put("datasets", b"much later")
    assert not draft.exists()


def example(first=0.1):
    features = (Feature("年龄"), Feature("site", ("a", "b")))
    X = np.array([[first, 0], [np.nan, 1], [-2, np.nan]])
    rows = Dataset(X, np.array([0.0, 1, 1]), features, (False, True), "ok", np.array([0, 1, 1]))
    return stored.StoredDataset("title", rows, rows.take(np.array([2])), ("a note",))


@pytest.mark.parametrize("first", [0.5, 0.1, 1e308, 5e-324])
def test_a_dataset_comes_back_to_the_bit(open_store, first):
    store, original = open_store(), example(first)
    loaded = stored.load_dataset(store, store.put("datasets", stored.dump_dataset(original)).id)
    assert (loaded.title, loaded.notes) == ("title", ("a note",))
    for before, after in ((original.train, loaded.train), (original.test, loaded.test)):
        assert (after.features, after.target) == (before.features, "ok")
        assert repr(after.classes) == "(False, True)"
        for name in ("X", "y", "groups"):
            assert getattr(after, name).tobytes() == getattr(before, name).tobytes()


def test_a_newer_or_damaged_dataset_is_refused(open_store, monkeypatch):
    store = open_store()
    damaged = stored.dump_dataset(example())[:-50]
    with monkeypatch.context() as patch:
        patch.setattr(stored, "FORMAT_VERSION", stored.FORMAT_VERSION + 1)
        newer = stored.dump_dataset(example())
    for payload in (newer, damaged):
        assert status_of(stored.load_dataset, store, store.put("datasets", payload).id) == 409

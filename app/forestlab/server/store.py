"""Immutable uploads under secret IDs, in a folder or at any fsspec URL.

    <data dir>/datasets/<id>     format mark, SHA-256 of the delete token, payload
    <data dir>/models/<id>       the same
    <data dir>/incoming/<time>-<id>

An upload is one file, written whole under `incoming` and then moved, so a reader on any server sees
all of it or none of it. There is no index that could fall out of step.
"""

import hashlib
import logging
import os
import re
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import get_args

from fsspec.core import url_to_fs
from fsspec.implementations.local import LocalFileSystem

from forestlab.api.base.store import Kind, Receipt, is_upload_id, not_found, unreadable
from forestlab.errors import ApiError
from forestlab.limits import MEGABYTE
from forestlab.server.config import Config

FORMAT_MARK = b"forestlab upload 1\n"
HEADER_BYTES = len(FORMAT_MARK) + hashlib.sha256().digest_size
INCOMING = "incoming"
ABANDONED_AFTER_SECONDS = 3600
# A file takes at least one disk block, so the quota bounds the number of files too.
BLOCK_BYTES = 4096

log = logging.getLogger("forestlab.store")


@contextmanager
def _reporting_outages() -> Iterator[None]:
    """Each fsspec driver has errors of its own, with no common base class."""
    try:
        yield
    except (ApiError, MemoryError):
        raise
    except Exception as error:
        # Only its type: the message can hold the secret ID of an upload.
        cause = type(error).__name__
        log.error("The upload store failed with %s.", cause)
        raise ApiError(503, f"The server cannot reach its uploads ({cause}). Try again.") from error


class FileStore:
    """Every method may block on the disk or the network."""

    def __init__(self, config: Config) -> None:
        self._config = config
        # A cached listing would hide what another server has added or deleted.
        self._files, root = url_to_fs(config.data_dir, use_listings_cache=False)
        self._root: str = root.rstrip("/")

    def require_open(self) -> None:
        """Refuse if uploads are off. Earlier ones can still be read and deleted."""
        if not self._config.uploads:
            raise ApiError(403, "Uploads are switched off on this server.")

    @_reporting_outages()
    def put(self, kind: Kind, payload: bytes) -> Receipt:
        self.require_open()
        receipt = Receipt(secrets.token_hex(16), secrets.token_hex(24))
        draft = f"{self._root}/{INCOMING}/{int(time.time())}-{receipt.id}"
        try:
            for folder in (INCOMING, kind):
                self._files.makedirs(f"{self._root}/{folder}", exist_ok=True)
            self._clear_abandoned()
            self._require_room(max(HEADER_BYTES + len(payload), BLOCK_BYTES))
            with self._draft(draft, FORMAT_MARK + _digest(receipt.delete_token), payload):
                # Drafts count, so uploads racing on several servers cannot pass the quota together.
                self._require_room(0)
                self._files.mv(draft, self._path(kind, receipt.id))
        except OSError as error:
            if not isinstance(self._files, LocalFileSystem):
                raise
            cause = error.strerror or type(error).__name__
            raise ApiError(507, f"The server could not store the upload: {cause}.") from error
        return receipt

    @_reporting_outages()
    def exists(self, kind: Kind, id: str) -> bool:
        return self._size(kind, id) is not None

    @_reporting_outages()
    def get(self, kind: Kind, id: str) -> bytes:
        self._token_digest(kind, id)
        return self._read(kind, id, HEADER_BYTES, None)

    @_reporting_outages()
    def delete(self, kind: Kind, id: str, token: str) -> None:
        if not secrets.compare_digest(self._token_digest(kind, id), _digest(token)):
            message = "Only the uploader can delete this: the delete token does not match."
            raise ApiError(403, message, "delete_token")
        with suppress(FileNotFoundError):
            self._files.rm_file(self._path(kind, id))

    def _path(self, kind: Kind, id: str) -> str:
        return f"{self._root}/{kind}/{id}"

    def _size(self, kind: Kind, id: str) -> int | None:
        """None if there is no such upload. fsspec's `exists` would say so of an outage too."""
        with suppress(FileNotFoundError, NotADirectoryError):
            if is_upload_id(id):
                return int(self._files.size(self._path(kind, id)))
        return None

    def _read(self, kind: Kind, id: str, start: int, end: int | None) -> bytes:
        try:
            return bytes(self._files.cat_file(self._path(kind, id), start=start, end=end))
        except FileNotFoundError:
            raise not_found(kind) from None

    def _token_digest(self, kind: Kind, id: str) -> bytes:
        size = self._size(kind, id)
        if size is None:
            raise not_found(kind)
        # An object store refuses to read past the end of an object.
        header = self._read(kind, id, 0, HEADER_BYTES) if size > HEADER_BYTES else b""
        if not header.startswith(FORMAT_MARK):
            raise unreadable(kind)
        return header.removeprefix(FORMAT_MARK)

    @contextmanager
    def _draft(self, path: str, header: bytes, payload: bytes) -> Iterator[None]:
        """Write a file, and remove it again if that or the block fails."""
        try:
            with self._files.open(path, "wb") as file:
                file.write(header)
                file.write(payload)
                if isinstance(self._files, LocalFileSystem):
                    # Otherwise a power cut could keep the move and lose the contents.
                    file.flush()
                    os.fsync(file.fileno())
            yield
        except Exception:
            with suppress(OSError):
                self._files.rm_file(path)
            raise

    def _sizes(self, folder: str) -> dict[str, int]:
        try:
            entries = self._files.ls(f"{self._root}/{folder}", detail=True)
        except FileNotFoundError:
            return {}
        return {entry["name"]: entry["size"] for entry in entries if entry["type"] == "file"}

    def _require_room(self, wanted: int) -> None:
        # Drafts first and keyed by ID, so that one which is moved meanwhile counts exactly once.
        listings = [self._sizes(folder) for folder in (INCOMING, *get_args(Kind))]
        sizes = {path[-32:]: size for listing in listings for path, size in listing.items()}
        used = sum(max(size, BLOCK_BYTES) for size in sizes.values())
        if used + wanted > self._config.quota_mb * MEGABYTE:
            raise ApiError(
                507,
                f"This upload does not fit in the server's quota of {self._config.quota_mb:g} MB. "
                "Delete an earlier upload, or ask the operator for more room.",
            )

    def _clear_abandoned(self) -> None:
        """Remove the drafts of servers that were killed while writing."""
        for path in self._sizes(INCOMING):
            started = re.search(r"/(\d+)-[0-9a-f]{32}$", path)
            if started and time.time() - int(started[1]) > ABANDONED_AFTER_SECONDS:
                with suppress(FileNotFoundError):
                    self._files.rm_file(path)


def _digest(token: str) -> bytes:
    return hashlib.sha256(token.encode(errors="replace")).digest()

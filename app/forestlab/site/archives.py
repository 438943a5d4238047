"""The form in which the engine's files travel."""

import json
from pathlib import Path

import brotli


def archive(disk: Path) -> bytes:
    """The files under `disk`, in the form that static/js/site/python.js extracts."""
    files = {
        f"/{path.relative_to(disk).as_posix()}": path.read_bytes() for path in files_under(disk)
    }
    index = json.dumps([[name, len(content)] for name, content in files.items()])
    return b"".join([index.encode(), b"\n", *files.values()])


def files_under(path: Path) -> list[Path]:
    found = sorted([path, *path.rglob("*")])
    return [file for file in found if file.is_file() and "__pycache__" not in file.parts]


def compress(content: bytes, quality: int = 5) -> bytes:
    """Brotli makes the engine a quarter smaller than gzip does."""
    return bytes(brotli.compress(content, quality=quality, lgwin=24))


def save(path: Path, content: bytes, quality: int) -> None:
    path.write_bytes(content)
    path.with_suffix(".br").write_bytes(compress(content, quality))

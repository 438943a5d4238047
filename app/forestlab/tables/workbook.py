"""Workbooks, read in a process of their own.

The reader allocates a sheet's whole rectangle, so a tiny file with one distant cell can ask for
gigabytes. A child process can be capped and timed, and holds up none of the server's threads.
"""

import io
import json
import subprocess
import sys
import zipfile
from pathlib import Path
from typing import NamedTuple

from forest_core.errors import ForestError
from forest_core.wording import quote, quoted
from forestlab.limits import MEGABYTE, Limits
from forestlab.tables import limits

ZIP_MARK = b"PK\x03\x04"
OLD_EXCEL_MARK = b"\xd0\xcf\x11\xe0"
PROGRAM = Path(__file__).with_name("sheet_to_csv.py")


class Sheet(NamedTuple):
    csv: bytes
    name: str
    all_names: list[str]


def is_workbook(data: bytes) -> bool:
    return data.startswith((ZIP_MARK, OLD_EXCEL_MARK))


def read_sheet(data: bytes, name: str | None, config: Limits) -> Sheet:
    """The named sheet, or else the visible one with the most cells."""
    if data.startswith(ZIP_MARK):
        _check_unpacked_size(data, config)
    first_line, _, text = _convert(data, name, config).partition(b"\n")
    summary = json.loads(first_line)
    if "Cell limit" in summary.get("error", ""):
        most = limits.most_cells(config)
        raise limits.too_large(f"The sheet, up to its farthest cell, spans over {most:,} cells")
    if "error" in summary:
        raise _unreadable(summary["error"])
    if "excess" in summary:
        height, width = summary["excess"]
        limits.check_shape(height, width, config)
    if summary["sheet"] is None:
        wanted = f"sheet {quote(name)}" if name else "visible sheet"
        message = f"The workbook has no {wanted}. It holds {quoted(summary['sheets']) or 'none'}."
        raise ForestError(message, "sheet")
    return Sheet(text, summary["sheet"], summary["sheets"])


def _check_unpacked_size(data: bytes, config: Limits) -> None:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            size = sum(entry.file_size for entry in archive.infolist())
    except (zipfile.BadZipFile, ValueError, NotImplementedError) as error:
        raise _unreadable(str(error)) from error
    if size > config.max_unpacked_mb * MEGABYTE:
        raise limits.too_large(f"The workbook unpacks to more than {config.max_unpacked_mb:g} MB")


def _convert(data: bytes, name: str | None, config: Limits) -> bytes:
    order = {
        "sheet": name and name[:255],
        "most_rows": config.max_rows + limits.SPARE_ROWS,
        "most_cells": limits.most_cells(config),
        "most_bytes": int(config.max_unpacked_mb * MEGABYTE),
        "most_memory": int(config.max_work_mb * MEGABYTE),
    }
    # -P keeps this package's modules from hiding the standard library's.
    command = [sys.executable, "-P", "-X", "utf8", str(PROGRAM), json.dumps(order)]
    try:
        child = subprocess.run(
            command, input=data, capture_output=True, timeout=config.max_work_seconds, check=False
        )
    except subprocess.TimeoutExpired as error:
        excess = f"Reading the workbook takes more than {config.max_work_seconds:g} seconds"
        raise limits.too_large(excess) from error
    if child.returncode == 0:
        return child.stdout
    if b"memory" in child.stderr.lower():
        raise limits.too_large(
            f"The sheet, up to its farthest cell, takes more than {config.max_work_mb:g} MB to "
            f"read or {config.max_unpacked_mb:g} MB as text"
        )
    raise _unreadable("it is damaged")


def _unreadable(cause: str) -> ForestError:
    message = f"The file cannot be read as a workbook ({cause[:200]}). Save it as xlsx or CSV."
    return ForestError(message, "file")
